from kit import assigned, tree
from pictures import MAKER, assert_exif, exif, gradient, opened, rgba, saved
from PIL import Image


def samples():
    frames = [gradient().transpose(Image.Transpose.ROTATE_180)]
    return {
        "alpha-exif.webp": saved(gradient("RGBA"), "webp", exif=exif(), xmp=b"<x:xmpmeta />"),
        "animated.webp": saved(gradient(), "webp", save_all=True, append_images=frames, duration=70, loop=2, lossless=True),
        "lossless.webp": saved(gradient(), "webp", lossless=True),
        "lossy.webp": saved(gradient(), "webp"),
    }


def test_values():
    lossy, lossless = (tree(f"webp/{name}.webp")["chunks"][0]["data"] for name in ["lossy", "lossless"])
    assert (lossy["width"], lossy["height"]) == opened("webp/lossy.webp").size
    assert (lossless["width_minus_one"] + 1, lossless["height_minus_one"] + 1) == opened("webp/lossless.webp").size
    _, animation, *frames = (chunk["data"] for chunk in tree("webp/animated.webp")["chunks"])
    picture = opened("webp/animated.webp")
    assert (animation["loop_count"], len(frames), frames[0]["duration"]) == (picture.info["loop"], picture.n_frames, 70)


def test_exif_and_xmp_grow():
    for xmp in ["<x:xmpmeta></x:xmpmeta>", "<x:xmpmeta> </x:xmpmeta>"]:
        edits = f'chunks.find(_.id == "EXIF").data.{MAKER}=A longer maker', f'chunks.find(_.id == "XMP ").data={xmp}'
        picture = opened(assigned("webp/alpha-exif.webp", *edits))
        assert_exif(picture, "A longer maker")
        assert (picture.info["xmp"], rgba(picture)) == (xmp.encode(), rgba(opened("webp/alpha-exif.webp")))
