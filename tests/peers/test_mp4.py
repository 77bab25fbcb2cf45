import re
import struct

import pytest
from kit import encoded, tree
from media import TONE, VIDEO, ffmpeg, played, probed
from pictures import gradient, opened, rgba, saved

TITLE = ["-metadata", "title=A tone"]
MOVIES = ["audio.m4a", "dash.mp4", "fragments.mp4", "large-size.mp4", "quicktime.mov"]


def with_large_size(file):
    """FFmpeg leaves a `free` box as room for the longer header."""
    at = file.index(b"\0\0\0\x08free")
    (size,) = struct.unpack_from(">I", file, at + 8)
    return file[:at] + struct.pack(">I4sQ", 1, b"mdat", size + 8) + file[at + 16 :]


def samples():
    fragments = [*TONE, *TITLE, "-frag_duration", "100000", "-movflags"]
    return {
        "audio.m4a": ffmpeg("a.m4a", *TONE, *TITLE, "-movflags", "faststart"),
        "dash.mp4": ffmpeg("a.mp4", *fragments, "dash+global_sidx"),
        "fragments.mp4": ffmpeg("a.mp4", *fragments, "empty_moov"),
        "large-size.mp4": with_large_size(ffmpeg("a.mp4", *VIDEO, *TONE, *TITLE, "-movflags", "faststart")),
        "picture.avif": saved(gradient(), "avif"),
        "quicktime.mov": ffmpeg("a.mov", *VIDEO, *TONE, *TITLE, "-c:v", "mpeg4", "-movflags", "faststart"),
    }


def bodies(value, kind):
    """Those of all boxes of a type, at any depth."""
    if isinstance(value, dict) and value.get("type") == kind:
        return [value["body"]]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [body for part in parts for body in bodies(part, kind)]


def test_values():
    values, theirs = tree("mp4/large-size.mp4"), probed("mp4/large-size.mp4")
    (video,), (sound,) = bodies(values, "avc1"), bodies(values, "mp4a")
    assert (video["width"], str(sound["sample_rate"] >> 16)) == (theirs["streams"][0]["width"], theirs["streams"][1]["sample_rate"])
    packets = [packet for packet in theirs["packets"] if packet["stream_index"] == 0]
    assert bodies(values, "stsz")[0]["entries"] == [int(packet["size"]) for packet in packets]
    assert bodies(values, "stco")[0]["entries"][0] == int(packets[0]["pos"])


@pytest.mark.parametrize("name", MOVIES)
def test_a_title_grows_before_the_samples(name):
    values = tree(f"mp4/{name}")
    (title,) = bodies(values, "©nam")
    if name.endswith(".mov"):
        title["text"] = "A much longer title"
    else:
        title[0]["body"]["value"] = "A much longer title"
    file = encoded(f"mp4/{name}", values)
    assert (probed(file)["format"]["tags"]["title"], played(file)) == ("A much longer title", played(f"mp4/{name}"))


def test_a_fragment_gains_a_box():
    values = tree("mp4/dash.mp4")
    bodies(values, "moof")[0].append({"type": "free", "body": "0000"})
    file = encoded("mp4/dash.mp4", values)
    assert played(file) == played("mp4/dash.mp4")
    first, second = (match.start() for match in re.finditer(b"moof", file))
    assert struct.unpack_from(">I", file, file.index(b"sidx") + 36) == (second - first,)


def test_a_picture_gains_a_brand():
    values = tree("mp4/picture.avif")
    bodies(values, "ftyp")[0]["compatible_brands"].append("isom")
    assert rgba(opened(encoded("mp4/picture.avif", values))) == rgba(opened("mp4/picture.avif"))
