import io

import pytest
from kit import encoded, tree
from media import TONE, VIDEO, content, ffmpeg, played, tagged
from mutagen.ogg import OggPage

TITLE = ["-metadata", "title=A tone"]


def samples():
    return {
        "a-tone.opus": ffmpeg("a.opus", *TONE, *TITLE, "-b:a", "8k"),
        "flac.oga": ffmpeg("a.oga", *TONE, *TITLE, "-c:a", "flac"),
        "theora.ogv": ffmpeg("a.ogv", *VIDEO, *TITLE, "-s", "32x32", "-frames", "2"),
        "vorbis.ogg": ffmpeg("a.ogg", *TONE, *TITLE),
    }


@pytest.mark.parametrize("name", samples())
def test_packets(name):
    file = io.BytesIO(content(f"ogg/{name}"))
    for ours in tree(f"ogg/{name}")["pages"]:
        theirs = OggPage(file)
        assert (ours["granule_position"], len(ours["packets"])) == (theirs.position, len(theirs.packets))
        assert all(a == b.hex() for a, b in zip(ours["packets"], theirs.packets, strict=True) if isinstance(a, str))


@pytest.mark.parametrize("name", samples())
@pytest.mark.parametrize("album", ["short", "long " * 120])
def test_a_comment_is_added(name, album):
    values = tree(f"ogg/{name}")
    packet = values["pages"][1]["packets"][0]
    packet.get("data", packet)["comments"].append(f"album={album}")
    file = encoded(f"ogg/{name}", values)
    assert (tagged(file)["title"], tagged(file)["album"], played(file)) == (["A tone"], [album], played(f"ogg/{name}"))
