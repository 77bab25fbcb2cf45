import struct

import pytest
from kit import assigned, tree
from pictures import drawn, gradient, opened, rgba, saved


def extended():
    start = saved(gradient(), "tga", rle=True)[:-26]
    return start + struct.pack("<H493s", 495, b"An author") + struct.pack("<II18s", len(start), 0, b"TRUEVISION-XFILE.")


def samples():
    return {
        "alpha.tga": saved(gradient("RGBA"), "tga", id_section=b"an id"),
        "grey.tga": saved(gradient("LA"), "tga", orientation=1),
        "mapped.tga": saved(gradient("P"), "tga"),
        "rle.tga": extended(),
        "version1.tga": saved(gradient(), "tga")[:-26],
    }


@pytest.mark.parametrize("name", ["alpha", "grey", "mapped", "version1"])
def test_pixels(name):
    assert rgba(drawn(f"tga/{name}.tga")) == rgba(opened(f"tga/{name}.tga"))


def test_the_id_grows():
    file = assigned("tga/rle.tga", "id=a new id")
    assert (opened(file).info["id_section"], rgba(opened(file))) == (b"a new id", rgba(gradient()))
    (extension,) = struct.unpack("<I", file[-26:-22])
    assert file[extension + 2 :].startswith(tree("tga/rle.tga")["footer"]["extension"]["author_name"].encode())
