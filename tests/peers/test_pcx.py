from kit import assigned, tree
from pictures import drawn, gradient, opened, rgba, saved


def samples():
    mapped = saved(gradient("P", (6, 3)), "pcx")
    return {
        "1-bit.pcx": saved(gradient("1"), "pcx"),
        "mapped.pcx": mapped,
        "plain.pcx": b"\x0a\5\0" + mapped[3:128] + gradient("P", (6, 3)).tobytes() + mapped[-769:],
        "rgb.pcx": saved(gradient(), "pcx"),
    }


def test_values():
    values, picture = tree("pcx/mapped.pcx"), opened("pcx/mapped.pcx")
    assert (values["x_max"] + 1, values["y_max"] + 1) == picture.size
    assert [level for color in values["palette"] for level in color] == picture.getpalette()
    assert rgba(drawn("pcx/plain.pcx")) == rgba(picture)


def test_the_pixels_and_a_color_are_set():
    picture = opened(assigned("pcx/mapped.pcx", "pixels=c601c601c601", "palette[1]=[1, 2, 3]"))
    assert picture.convert("RGB").tobytes() == b"\1\2\3" * 18
