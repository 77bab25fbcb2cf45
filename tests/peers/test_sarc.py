import oead
import pytest
from kit import assigned, built, encoded, tree

FILES = {"levels/a.txt": b"ring", "b.txt": b"spring"}


def archive(order):
    writer = oead.SarcWriter(order)
    for name, data in FILES.items():
        writer.files[name] = data
    return bytes(writer.write()[1])


def samples():
    big = archive(oead.Endianness.Big)
    return {"big.sarc": big, "little.sarc": archive(oead.Endianness.Little), "packed.szs": bytes(oead.yaz0.compress(big))}


@pytest.mark.parametrize("name", ["big.sarc", "little.sarc", "packed.szs"])
def test_values(name):
    assert {file["name"]: bytes.fromhex(file["data"]) for file in tree(f"sarc/{name}")["files"]} == FILES


def test_edit():
    first = 'files.find(_.name == "b.txt")'
    edited = assigned("sarc/packed.szs", f"{first}.data={'ab' * 9}", f"{first}.name=a/longer/name.txt")
    plain = bytes(oead.yaz0.decompress(edited))
    found = oead.Sarc(plain)
    assert [bytes(found.get_file(name).data) for name in ("a/longer/name.txt", "levels/a.txt")] == [b"\xab" * 9, b"ring"]


def files_in(data):
    return {file.name: bytes(file.data) for file in oead.Sarc(data).get_files()}


def test_a_name_before_others_changes_its_length():
    assert files_in(assigned("sarc/big.sarc", "files[0].name=x")) == {"x": b"ring", "b.txt": b"spring"}


def test_new_files():
    values, new = tree("sarc/big.sarc"), {"name": "new.txt", "data": "0102"}
    values["files"].append(new)
    assert files_in(encoded("sarc/big.sarc", values)) == {**FILES, "new.txt": b"\1\2"}
    alone = built("sarc", {"files": [new]})
    assert bytes(oead.Sarc(alone).get_file("new.txt").data) == b"\1\2"


def test_an_archive_is_built_from_its_own_tree():
    assert files_in(built("sarc", tree("sarc/big.sarc"))) == FILES
