import io
import zipfile

from kit import encoded, tree

FILES = {"notes.txt": b"ring ring ring", "levels/größe.txt": b"spring"}


def samples():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in FILES.items():
            archive.writestr(zipfile.ZipInfo(name, (2023, 11, 14, 22, 13, 20)), data, zipfile.ZIP_DEFLATED)
    return {"notes.zip": out.getvalue(), "unnamed": out.getvalue()}


def test_values():
    assert {entry["name"]: bytes.fromhex(entry["data"]) for entry in tree("zip/notes.zip")["entries"]} == FILES


def test_edit():
    entries = [tree("zip/notes.zip")["entries"][1], {"name": "new.txt", "data": b"hello".hex()}]
    archive = zipfile.ZipFile(io.BytesIO(encoded("zip/notes.zip", {"entries": entries})))
    assert {name: archive.read(name) for name in archive.namelist()} == {"levels/größe.txt": b"spring", "new.txt": b"hello"}
