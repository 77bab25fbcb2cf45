import io
import json
import subprocess

import pytest
from kit import DECODE, assigned, built, encoded, made, tree
from media import TONE, content, ffmpeg, played, probed, tagged
from mutagen import apev2, id3
from pictures import gradient, saved

BARE = ["-id3v2_version", "0", "-write_xing", "0"]


def with_tags(tags, **options):
    file = io.BytesIO(ffmpeg("a.mp3", *TONE, *BARE))
    tags.save(file, **options)
    return file.getvalue()


def samples():
    tags, ape = id3.ID3(), apev2.APEv2()
    tags.add(id3.TIT2(encoding=id3.Encoding.UTF16, text="Größe"))
    tags.add(id3.COMM(encoding=id3.Encoding.LATIN1, lang="eng", desc="note", text="a comment"))
    tags.add(id3.APIC(mime="image/png", type=3, data=saved(gradient(), "png")))
    ape["Title"] = "A tone"
    version2 = b"ID3\2\0\0\0\0\0\x0dTT2\0\0\7\0A tone"
    return {
        "id3v2.4.mp3": ffmpeg("a.mp3", *TONE, "-metadata", "title=Größe"),
        "layer2.mp2": ffmpeg("a.mp2", *TONE, "-ar", "44100", "-b:a", "32k"),
        "with-ape.mp3": with_tags(ape),
        "with-id3v2.2.mp3": version2 + ffmpeg("a.mp3", *TONE, *BARE, "-ar", "22050"),
        "with-id3v2.3-and-1.mp3": with_tags(tags, v1=2, v2_version=3, padding=lambda _: 20),
    }


@pytest.mark.parametrize("name", samples())
def test_frames(name):
    frames = [frame["data"] for frame in tree(f"mp3/{name}")["frames"] if "data" in frame]
    sizes = [len(data) // 2 + 4 for data in frames if isinstance(data, str)]
    assert sizes[:-1] == [int(packet["size"]) for packet in probed(f"mp3/{name}")["packets"] if "pos" in packet][: len(sizes) - 1] != []


@pytest.mark.parametrize("name", ["id3v2.4.mp3", "with-id3v2.2.mp3", "with-id3v2.3-and-1.mp3"])
def test_a_title_grows(name):
    values, title = tree(f"mp3/{name}"), "Größer " * 30
    text = values["id3v2"]["body"]["frames"][0]["content"]
    assert text["text"] == tagged(f"mp3/{name}")["TIT2"].text
    text["text"] = [title]
    file = encoded(f"mp3/{name}", values)
    assert (tagged(file)["TIT2"].text, played(file)) == ([title], played(f"mp3/{name}"))


def test_frames_are_written_from_a_tree_alone():
    assert built("mp3", tree("mp3/layer2.mp2")) == content("mp3/layer2.mp2")


def lame(*options):
    return made("a.mp3", "lame", *options, "a.wav", "a.mp3", files={"a.wav": ffmpeg("a.wav", *TONE)})


def test_the_crc_of_a_frame_follows_its_header(tmp_path):
    (tmp_path / "a.mp3").write_bytes(lame("-p", "-t"))
    assert assigned(tmp_path / "a.mp3", "frames[*].copyright=true") == lame("-p", "-t", "-c")


@pytest.mark.parametrize("options", [[], ["-p"]])
def test_a_lost_frame_brings_a_warning_of_xings_counts(tmp_path, options):
    (tmp_path / "a.mp3").write_bytes(lame("--resample", "44.1", *options))
    values = tree(tmp_path / "a.mp3")
    assert values["frames"][0]["data"]["frame_count"] == len(values["frames"]) - 1
    del values["frames"][2]
    words = [DECODE, "encode", "-", "--like", tmp_path / "a.mp3", "-o", tmp_path / "b.mp3"]
    done = subprocess.run(words, input=json.dumps(values), text=True, capture_output=True, check=True)
    assert f"now has {len(values['frames'])} frames" in done.stderr


def test_the_other_tags_are_set():
    assert tagged(assigned("mp3/with-id3v2.3-and-1.mp3", "id3v1.artist=Ring"))["TPE1"].text == ["Ring"]
    file = assigned("mp3/with-ape.mp3", "frames.last.items[0].value=A longer title")
    assert apev2.APEv2(io.BytesIO(file))["Title"] == "A longer title"
