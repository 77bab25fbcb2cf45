from kit import encoded, tree
from pictures import drawn, gradient, opened, rgba, saved


def samples():
    picture, sizes = gradient("RGBA", (8, 8)), [(4, 4), (8, 8)]
    indexed = saved(gradient("P", (8, 8)), "ico", sizes=[(8, 8)], bitmap_format="bmp")
    return {
        "bitmaps.ico": saved(picture, "ico", sizes=sizes, bitmap_format="bmp"),
        "cursor.cur": b"\0\0\2\0" + indexed[4:],
        "pngs.ico": saved(picture, "ico", sizes=sizes),
    }


def test_values():
    for name in ["ico/bitmaps.ico", "ico/pngs.ico"]:
        assert {(entry["width"], entry["height"]) for entry in tree(name)["entries"]} == opened(name).info["sizes"]
    assert rgba(drawn("ico/bitmaps.ico", "entries[1].data.image")) == rgba(opened("ico/bitmaps.ico"))


def test_the_first_picture_is_replaced():
    values, small = tree("ico/pngs.ico"), gradient("RGBA", (4, 4))
    values["entries"][0]["data"] = saved(small, "png", compress_level=0).hex()
    icon = opened(encoded("ico/pngs.ico", values))
    assert [rgba(icon.ico.getimage(size)) for size in [(4, 4), (8, 8)]] == [rgba(small), rgba(opened("ico/pngs.ico"))]
