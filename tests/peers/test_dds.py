import struct

import pytest
from kit import assigned
from pictures import assert_close, drawn, gradient, opened, saved


def dx10(dxgi_format, data):
    header = saved(gradient("RGB", (8, 4)), "dds", pixel_format="BC5")[:128]
    return header + struct.pack("<5I", dxgi_format, 3, 0, 1, 0) + data


def samples():
    picture = gradient("RGBA", (8, 4))
    blocks = bytes(at * 73 % 256 for at in range(2, 34))
    return {
        "bc1.dds": saved(picture, "dds", pixel_format="DXT1"),
        "bc3.dds": saved(picture, "dds", pixel_format="DXT5"),
        "dx10-bc4.dds": dx10(80, blocks[:16]),
        "dx10-bc5.dds": saved(picture.convert("RGB"), "dds", pixel_format="BC5"),
        "dx10-bc7.dds": dx10(99, blocks),
        "dx10-rgba.dds": dx10(28, picture.tobytes()),
        **{f"plain-{mode.lower()}.dds": saved(gradient(mode), "dds") for mode in ["L", "LA", "RGB", "RGBA"]},
    }


@pytest.mark.parametrize("name", samples())
def test_pixels(name):
    assert_close(drawn(f"dds/{name}"), opened(f"dds/{name}"), within=2)


def test_a_pixel_is_set():
    assert opened(assigned("dds/plain-l.dds", "data=" + "07" * 15)).tobytes() == b"\7" * 15
