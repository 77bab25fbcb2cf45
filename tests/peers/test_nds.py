from kit import assigned, tree
from ndspy.fnt import Folder
from ndspy.rom import NintendoDSRom


def samples():
    rom = NintendoDSRom()
    rom.name, rom.arm9, rom.arm7, rom.nintendoLogo = b"RING", b"nine" * 4, b"seven!!!", bytes(0x9C)
    rom.filenames = Folder(files=["notes.txt"], folders=[("levels", Folder(files=["a.txt", "b.txt"], firstID=1))])
    rom.files = [b"ring", b"first", b"second"]
    return {"ring.nds": rom.save()}


def test_values():
    values = tree("nds/ring.nds")
    notes, levels = values["root"]
    assert (values["title"], values["arm7"]["code"], notes["data"]) == ("RING", b"seven!!!".hex(), b"ring".hex())
    assert [(file["name"], file["data"]) for file in levels["entries"]] == [("a.txt", b"first".hex()), ("b.txt", b"second".hex())]


def test_edit():
    rom = NintendoDSRom(assigned("nds/ring.nds", f"root[1].entries[0].data={'ab' * 600}", "title=SPRING"))
    assert (rom.name, rom.files) == (b"SPRING", [b"ring", b"\xab" * 600, b"second"])
