import lzma

from kit import assigned, tree

TEXT = b"ring ring ring spring\n" * 4


def samples():
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2}]
    return {
        "notes.txt.xz": lzma.compress(TEXT),
        "x86.xz": lzma.compress(TEXT, check=lzma.CHECK_SHA256, filters=filters),
        "zero.xz": lzma.compress(b""),
    }


def test_values():
    values = tree("xz/x86.xz")
    assert (values["check"], [item["id"] for item in values["filters"]]) == ("sha256", ["x86", "lzma2"])
    assert (values["blocks"][0]["uncompressed_size"], values["data"]) == (len(TEXT), TEXT.hex())


def test_edit():
    assert lzma.decompress(assigned("xz/notes.txt.xz", "data=6869")) == b"hi"
