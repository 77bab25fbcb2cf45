import bz2

from kit import assigned, tree

TEXT = b"ring ring ring spring\n" * 4


def samples():
    return {"notes.txt.bz2": bz2.compress(TEXT, 3)}


def test_values():
    assert tree("bzip2/notes.txt.bz2") == {"block_size": 300_000, "data": TEXT.hex()}


def test_edit():
    assert bz2.decompress(assigned("bzip2/notes.txt.bz2", "data=6869")) == b"hi"
