from kit import encoded, made, tree
from media import TONE, ffmpeg, played, tagged
from pictures import gradient, saved

CUES = b'FILE "a.wav" WAVE\n  TRACK 01 AUDIO\n    INDEX 01 00:00:00\n'


def samples():
    files = {"a.wav": ffmpeg("a.wav", *TONE), "a.png": saved(gradient(), "png"), "a.cue": CUES}
    return {
        "cover.flac": made("a.flac", "flac", "-P8", "-TTITLE=Größe", "--picture=a.png", "a.wav", files=files),
        "cuesheet.flac": made("a.flac", "flac", "--no-padding", "--cuesheet=a.cue", "a.wav", files=files),
    }


def data(values, kind):
    return next(block["data"] for block in values["blocks"] if block["type"] == kind)


def test_values():
    values, sound = tree("flac/cover.flac"), tagged("flac/cover.flac")
    info = data(values, "streaminfo")
    assert (info["sample_rate"], info["total_samples"]) == (sound.info.sample_rate, sound.info.total_samples)
    assert data(values, "vorbis_comment")["comments"] == [f"{key}={value}" for key, value in sound.tags]
    assert bytes.fromhex(data(values, "picture")["data"]) == sound.pictures[0].data
    tracks = data(tree("flac/cuesheet.flac"), "cuesheet")["tracks"]
    assert [track["number"] for track in tracks] == [track.track_number for track in tagged("flac/cuesheet.flac").cuesheet.tracks]


def test_a_comment_is_added_and_the_last_block_removed():
    values = tree("flac/cover.flac")
    data(values, "vorbis_comment")["comments"].append("ARTIST=Ring")
    values["blocks"].pop()
    values["blocks"][-1]["is_last"] = True
    file = encoded("flac/cover.flac", values)
    assert (tagged(file)["artist"], played(file)) == (["Ring"], played("flac/cover.flac"))
