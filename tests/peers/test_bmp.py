import struct

import pytest
from kit import encoded, tree
from pictures import assert_close, drawn, gradient, opened, rgba, saved

COLORS = bytes(range(0, 256, 4))


def bitmap(size, bits, compression=0, more=b"", colors=b"", height=3, pixels=None, after=b""):
    """Five pixels wide. `more` is what follows the first 40 bytes of the header."""
    pixels = pixels or bytes(at * 37 % 256 for at in range((5 * bits + 31) // 32 * 4 * 3))
    header = struct.pack("<IiiHHII16x", size, 5, height, 1, bits, compression, len(pixels)) + more
    start = (struct.pack("<I4H", 12, 5, 3, 1, bits) if size == 12 else header.ljust(size, b"\0")) + colors
    return struct.pack("<2sI4xI", b"BM", 14 + len(start + pixels + after), 14 + len(start)) + start + pixels + after


def samples():
    masks = struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    return {
        "24-bit.bmp": saved(gradient(), "bmp"),
        "1-bit.bmp": saved(gradient("1"), "bmp"),
        "8-bit.bmp": saved(gradient("P"), "bmp"),
        "555.bmp": bitmap(40, 16),
        "565.bmp": bitmap(40, 16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)),
        "core.bmp": bitmap(12, 4, colors=COLORS[:48]),
        "os2.bmp": bitmap(64, 4, colors=COLORS),
        "rle.bmp": bitmap(40, 4, 2, colors=COLORS, pixels=b"\5\x12\0\0" * 3 + b"\0\1"),
        "v2.bmp": bitmap(52, 32, 3, masks[:12]),
        "v3.bmp": bitmap(56, 32, 3, masks),
        "v4-top-down.bmp": bitmap(108, 32, height=-3),
        "v5.bmp": bitmap(124, 32, 3, masks + struct.pack("<4s48x3I", b"DEBM", 4, 124 + 60, 9), after=b"a profile"),
    }


@pytest.mark.parametrize("name", [name for name in samples() if name != "rle.bmp"])
def test_pixels(name):
    assert_close(drawn(f"bmp/{name}"), opened(f"bmp/{name}"), within=1)


def test_a_row_is_added():
    values = tree("bmp/24-bit.bmp")
    values["header"]["height"] = 4
    values["pixels"] += "ff" * 16
    del values["image"]
    file = encoded("bmp/24-bit.bmp", values)
    assert rgba(opened(file)) == ((5, 4), b"\xff" * 20 + rgba(gradient())[1])
    assert struct.unpack_from("<I28xI", file, 2) == (len(file), 64)
