from kit import encoded, tree
from pictures import gradient, opened, rgba, saved
from PIL import Image


def samples():
    frames = [gradient("P").transpose(Image.Transpose.ROTATE_180)]
    return {
        "animated.gif": saved(gradient("P"), "gif", save_all=True, append_images=frames, duration=70, loop=2, comment="two frames"),
        "interlaced.gif": saved(gradient("P", (40, 17)), "gif", interlace=True),
    }


def body(values, label):
    return next(block["body"] for block in values["blocks"] if block.get("label") == label)


def test_values():
    values, picture = tree("gif/animated.gif"), opened("gif/animated.gif")
    assert (values["width"], values["height"]) == picture.size
    assert [level for color in values["color_table"] for level in color] == picture.getpalette()
    assert body(values, "graphic_control")["delay_time"] * 10 == picture.info["duration"]
    assert body(values, "application")["loop_count"] == picture.info["loop"]
    assert sum("image" in block for block in values["blocks"]) == picture.n_frames


def test_a_comment_grows():
    values = tree("gif/animated.gif")
    body(values, "comment")["sub_blocks"] = ["two frames, ", "and more words"]
    picture = opened(encoded("gif/animated.gif", values))
    assert (picture.info["comment"], rgba(picture), picture.n_frames) == (b"two frames, and more words", rgba(gradient("P")), 2)
