import gzip
import io

from kit import assigned, tree

TEXT = b"ring ring ring spring\n" * 4


def samples():
    out = io.BytesIO()
    with gzip.GzipFile("notes.txt", "wb", fileobj=out, mtime=1_700_000_000) as file:
        file.write(TEXT)
    return {"notes.txt.gz": out.getvalue(), "two-members.gz": gzip.compress(b"one", mtime=0) + gzip.compress(b"two", mtime=0)}


def test_values():
    (member,) = tree("gzip/notes.txt.gz")["members"]
    assert (member["name"], member["mtime"], member["data"]) == ("notes.txt", 1_700_000_000, TEXT.hex())


def test_edit():
    assert gzip.decompress(assigned("gzip/two-members.gz", f"members[0].data={TEXT.hex()}")) == TEXT + b"two"
