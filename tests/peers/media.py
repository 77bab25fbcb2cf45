"""What the checks of sound and video formats share. FFmpeg and Mutagen are their peers."""

import io
import json

import mutagen
from kit import SAMPLES, made

TONE = ["-f", "lavfi", "-i", "sine=r=8000:d=0.1"]
VIDEO = ["-f", "lavfi", "-i", "testsrc=s=16x16:r=10:d=0.3"]


def ffmpeg(name, *words):
    return made(name, "ffmpeg", *words, "-fflags", "+bitexact", "-flags", "+bitexact", name)


def content(file):
    return file if isinstance(file, bytes) else (SAMPLES / file).read_bytes()


def played(file):
    """A hash of each frame that FFmpeg decodes from a sample, or from a file's bytes."""
    words = ["ffmpeg", "-xerror", "-err_detect", "crccheck+explode", "-i", "in", "-map", "0", "-f", "framemd5", "out"]
    frames = [line for line in made("out", *words, files={"in": content(file)}).splitlines() if not line.startswith(b"#")]
    assert frames
    return frames


def probed(file):
    words = ["ffprobe", "-of", "json", "-show_format", "-show_streams", "-show_packets", "-o", "out", "in"]
    return json.loads(made("out", *words, files={"in": content(file)}))


def tagged(file):
    return mutagen.File(io.BytesIO(content(file)))
