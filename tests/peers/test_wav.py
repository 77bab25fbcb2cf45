import io
import struct
import wave

import pytest
from kit import SAMPLES, assigned, encoded, run, tree
from media import ffmpeg, played, probed

TONE = ["-f", "lavfi", "-i", "sine=r=8000:d=0.005", "-metadata", "title=A tone"]


def samples():
    big = struct.pack(">4s4sI2H2I2H4sI4h", b"WAVE", b"fmt ", 16, 1, 1, 8000, 16000, 2, 16, b"data", 8, 0, 300, -300, 1)
    return {
        "16-bit.wav": ffmpeg("a.wav", *TONE, "-ac", "2"),
        "broadcast.wav": ffmpeg("a.wav", *TONE, "-c:a", "pcm_f32le", "-write_bext", "1"),
        "extensible.wav": ffmpeg("a.wav", *TONE, "-c:a", "pcm_s24le", "-ac", "6"),
        "piped.wav": run("ffmpeg", *TONE, "-c:a", "pcm_mulaw", "-fflags", "+bitexact", "-f", "wav", "-"),
        "rf64.wav": ffmpeg("a.wav", *TONE, "-rf64", "always"),
        "rifx.wav": b"RIFX" + struct.pack(">I", len(big)) + big,
    }


def data(values, name):
    return next(chunk["data"] for chunk in values["chunks"] if chunk["id"] == name)


@pytest.mark.parametrize("name", samples())
def test_the_format(name):
    ours, (theirs,) = data(tree(f"wav/{name}"), "fmt "), probed(f"wav/{name}")["streams"]
    assert [ours["channels"], str(ours["samples_per_sec"]), ours["bits_per_sample"]] == [
        theirs[key] for key in ["channels", "sample_rate", "bits_per_sample"]
    ]


def test_the_samples():
    with wave.open(str(SAMPLES / "wav/16-bit.wav")) as sound:
        assert data(tree("wav/16-bit.wav", "--deep"), "data") == list(struct.unpack("<80h", sound.readframes(99)))


@pytest.mark.parametrize("name", ["16-bit.wav", "rf64.wav"])
@pytest.mark.parametrize("title", ["A longer title", "A longer title!"])
def test_a_title_grows(name, title):
    file = assigned(f"wav/{name}", f'chunks.find(_.id == "LIST").data.chunks[0].text={title}')
    assert (probed(file)["format"]["tags"]["title"], played(file)) == (title, played(f"wav/{name}"))


def test_the_sound_gets_shorter():
    values = tree("wav/16-bit.wav")
    values["chunks"][-1]["data"] = "0100020003000400"
    with wave.open(io.BytesIO(encoded("wav/16-bit.wav", values))) as sound:
        assert sound.readframes(99).hex() == "0100020003000400"
    file = assigned("wav/rf64.wav", "chunks.last.data=01000200")
    assert struct.unpack_from("<3Q", file, 20) == (len(file) - 8, 4, 2)
