import io

import pycdlib
from kit import assigned, tree

FILES = {"notes.txt": b"ring ring", "spring.txt": b"spring"}


def samples():
    disc, out = pycdlib.PyCdlib(), io.BytesIO()
    disc.new(vol_ident="RINGS", joliet=3, rock_ridge="1.09")
    disc.add_directory("/LEVELS", rr_name="levels", joliet_path="/levels")
    for name, body in FILES.items():
        disc.add_fp(io.BytesIO(body), len(body), f"/LEVELS/{name.upper()};1", rr_name=name, joliet_path=f"/levels/{name}")
    disc.write_fp(out)
    return {"rings.iso": out.getvalue()}


def test_values():
    primary, joliet, _ = tree("iso9660/rings.iso")["descriptors"]
    files = primary["root"]["entries"][2]["entries"][2:]
    assert {file["name"]: bytes.fromhex(file["data"]) for file in files} == FILES
    assert [file["name"] for file in joliet["root"]["entries"][2]["entries"]] == [".", "..", *FILES]


def test_edit():
    disc = pycdlib.PyCdlib()
    disc.open_fp(io.BytesIO(assigned("iso9660/rings.iso", f"descriptors[0].root.entries[2].entries[2].data={'ab' * 3000}")))
    for name, body in {**FILES, "notes.txt": b"\xab" * 3000}.items():
        for path in ({"rr_path": f"/levels/{name}"}, {"joliet_path": f"/levels/{name}"}):
            out = io.BytesIO()
            disc.get_file_from_iso_fp(out, **path)
            assert out.getvalue() == body
