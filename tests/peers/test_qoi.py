from kit import assigned, tree
from pictures import gradient, opened, saved


def samples():
    return {"rgb.qoi": saved(gradient(), "qoi"), "rgba.qoi": saved(gradient("RGBA"), "qoi")}


def test_values():
    for name in samples():
        values, picture = tree(f"qoi/{name}"), opened(f"qoi/{name}")
        assert (values["width"], values["height"], values["channels"].upper()) == (*picture.size, picture.mode)


def test_the_pixels_become_one_run():
    assert opened(assigned("qoi/rgb.qoi", "chunks=fe010203cd")).tobytes() == b"\1\2\3" * 15
