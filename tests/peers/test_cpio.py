import pytest
from kit import assigned, encoded, made, run, tree

FILES = {"notes.txt": b"ring ring", "b.txt": b"spring"}
FORMS = ["newc", "crc", "odc", "bin"]


def samples():
    command = "touch -d @1700000000 *; ls *.txt | cpio -o --reproducible -H {} -O a.cpio"
    return {f"{form}.cpio": made("a.cpio", "sh", "-c", command.format(form), files=FILES) for form in FORMS}


@pytest.mark.parametrize("form", FORMS)
def test_values(form):
    entries = tree(f"cpio/{form}.cpio")["entries"][:-1]
    assert {entry["name"]: bytes.fromhex(entry["data"]) for entry in entries} == FILES
    assert entries[0]["mtime"] == 1_700_000_000


@pytest.mark.parametrize("form", FORMS)
def test_edit(form, tmp_path):
    edited = assigned(f"cpio/{form}.cpio", f"entries[0].data={b'a longer text'.hex()}", "entries[0].name=longer.txt")
    run("cpio", "-i", given=edited, folder=tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"longer.txt": b"a longer text", "notes.txt": b"ring ring"}


@pytest.mark.parametrize("form", FORMS)
def test_a_new_entry(form, tmp_path):
    values = tree(f"cpio/{form}.cpio")
    values["entries"].insert(1, {**values["entries"][0], "name": "new.txt", "data": b"new".hex()})
    run("cpio", "-i", given=encoded(f"cpio/{form}.cpio", values), folder=tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {**FILES, "new.txt": b"new"}
