import struct
import tempfile
from pathlib import Path

from kit import assigned, built, tree
from omg.wadio import WadIO

LUMPS = {"E1M1": b"", "NOTES": b"ring", "THINGS": struct.pack("<5h", 64, -32, 90, 1, 7)}


def samples():
    with tempfile.TemporaryDirectory() as folder:
        wad = WadIO(f"{folder}/a.wad")
        for name, data in LUMPS.items():
            wad.insert(name, data)
        wad.save()
        return {"room.wad": Path(folder, "a.wad").read_bytes()}


def test_values():
    _, notes, things = tree("wad/room.wad")["lumps"]
    assert (notes["data"], things["data"]) == (b"ring".hex(), [{"x": 64, "y": -32, "angle": 90, "type": 1, "flags": ["easy", "medium", "hard"]}])


def test_edit(tmp_path):
    (tmp_path / "a.wad").write_bytes(assigned("wad/room.wad", f"lumps[1].data={b'spring'.hex()}"))
    wad = WadIO(str(tmp_path / "a.wad"))
    assert {name: wad.read(name) for name in LUMPS} == {**LUMPS, "NOTES": b"spring"}


def test_a_tree_alone_may_have_empty_lumps(tmp_path):
    (tmp_path / "a.wad").write_bytes(built("wad", tree("wad/room.wad")))
    wad = WadIO(str(tmp_path / "a.wad"))
    assert {name: wad.read(name) for name in LUMPS} == LUMPS
