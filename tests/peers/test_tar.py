import io
import tarfile

import pytest
from kit import assigned, built, encoded, tree

FILES = {"notes.txt": b"ring ring", "levels/" + "long" * 20 + "/" + "name" * 10: b"spring"}
FORMS = {"gnu.tar": tarfile.GNU_FORMAT, "pax.tar": tarfile.PAX_FORMAT, "ustar.tar": tarfile.USTAR_FORMAT}


def archive(form):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=form) as tar:
        for name, body in FILES.items():
            info = tarfile.TarInfo(name)
            info.size, info.mtime, info.uid = len(body), 1_700_000_000, 7 if form == tarfile.USTAR_FORMAT else 9_000_000
            tar.addfile(info, io.BytesIO(body))
    return out.getvalue().rstrip(b"\0").ljust(len(out.getvalue().rstrip(b"\0")) // 512 * 512 + 1536, b"\0")


def samples():
    return {name: archive(form) for name, form in FORMS.items()}


def read(data):
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


@pytest.mark.parametrize("name", FORMS)
def test_values(name):
    files = [entry for entry in tree(f"tar/{name}")["entries"] if entry["type"] == "file"]
    assert {entry["path"]: bytes.fromhex(entry["data"]) for entry in files} == FILES


@pytest.mark.parametrize("name", FORMS)
def test_edit(name):
    edited = assigned(f"tar/{name}", f"entries.find(_.type == file).data={'ab' * 600}")
    assert read(edited) == {**FILES, "notes.txt": b"\xab" * 600}


def test_a_new_entry():
    values = tree("tar/ustar.tar")
    values["entries"].append({"name": "new.txt", "data": b"hello".hex()})
    assert read(encoded("tar/ustar.tar", values)) == {**FILES, "new.txt": b"hello"}


def test_a_longer_pax_path():
    values = tree("tar/pax.tar")
    path = next(record for entry in values["entries"] if entry["type"] == "pax" for record in entry["data"] if record["keyword"] == "path")
    path["value"] += "-longer"
    assert list(read(encoded("tar/pax.tar", values)))[1] == path["value"]


def test_built_from_nothing():
    data = built("tar", {"entries": [{"name": "new.txt", "data": b"new".hex()}]})
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        assert archive.extractfile("new.txt").read() == b"new"
    assert data.endswith(bytes(1024))
