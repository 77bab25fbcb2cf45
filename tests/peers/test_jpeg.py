from kit import assigned, encoded, tree
from pictures import MAKER, assert_exif, exif, gradient, opened, rgba, saved


def samples():
    picture = gradient(size=(40, 9))
    plain = saved(gradient("CMYK"), "jpeg", optimize=True, icc_profile=b"a profile", xmp=b"<x:xmpmeta/>")
    return {
        "exif.jpg": saved(gradient("L"), "jpeg", exif=exif(), comment="a comment", optimize=True),
        "padded.jpg": plain.replace(b"\xff\xdb", b"\0\0\xff\xff\xdb", 1) + b"after the end",
        "progressive.jpg": saved(picture, "jpeg", progressive=True),
        "restarts.jpg": saved(picture, "jpeg", restart_marker_blocks=1, optimize=True),
    }


def bodies(values, marker):
    return [segment["body"] for segment in values["segments"] if segment["marker"] == marker]


def test_values():
    for name, marker, scans in [("progressive", "SOF2", 10), ("restarts", "SOF0", 1), ("padded", "SOF0", 1)]:
        values, picture = tree(f"jpeg/{name}.jpg"), opened(f"jpeg/{name}.jpg")
        (frame,) = bodies(values, marker)
        assert (frame["width"], frame["height"]) == picture.size
        assert [tuple(component.values()) for component in frame["components"]] == picture.layer
        assert sorted(bodies(values, "DQT")[0][0]["elements"]) == sorted(picture.quantization[0])
        assert (len(bodies(values, "SOS")), values["segments"][-1]["marker"]) == (scans, "EOI")


def test_exif_and_a_comment_grow():
    maker = f"segments.find(_.marker == APP1).body.exif.{MAKER}=A longer maker"
    picture = opened(assigned("jpeg/exif.jpg", maker, "segments.find(_.marker == COM).body=a longer comment"))
    assert_exif(picture, "A longer maker")
    assert (picture.info["comment"], rgba(picture)) == (b"a longer comment", rgba(opened("jpeg/exif.jpg")))


def test_exif_is_removed():
    values = tree("jpeg/exif.jpg")
    values["segments"] = [segment for segment in values["segments"] if segment["marker"] != "APP1"]
    picture = opened(encoded("jpeg/exif.jpg", values))
    assert (dict(picture.getexif()), rgba(picture)) == ({}, rgba(opened("jpeg/exif.jpg")))
