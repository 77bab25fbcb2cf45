import io

from kit import assigned, tree
from vgio.quake.pak import PakFile

FILES = {"maps/start.txt": b"ring", "sound/jump.txt": b"spring"}


def samples():
    out = io.BytesIO()
    with PakFile(out, "w") as pak:
        for name, data in FILES.items():
            pak.writestr(name, data)
    return {"pak0.pak": out.getvalue()}


def test_values():
    assert {entry["name"]: bytes.fromhex(entry["data"]) for entry in tree("pak/pak0.pak")["entries"]} == FILES


def test_edit():
    pak = PakFile(io.BytesIO(assigned("pak/pak0.pak", f"entries[0].data={b'more rings'.hex()}")))
    assert {name: pak.read(name) for name in pak.namelist()} == {**FILES, "maps/start.txt": b"more rings"}
