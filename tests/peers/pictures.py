"""What the checks of picture formats share. Pillow is their peer."""

import io
import tempfile
from pathlib import Path

from kit import DECODE, SAMPLES, run
from PIL import Image


def gradient(mode="RGB", size=(5, 3)):
    """A picture whose rows, columns and channels all differ."""
    width, height = size
    pixels = [(x * 50 % 256, y * 90 % 256, 255 - (x + y) * 30 % 256, 250 - x * 7 % 250) for y in range(height) for x in range(width)]
    picture = Image.frombytes("RGBA", size, bytes(channel for pixel in pixels for channel in pixel))
    return picture.convert("RGB").quantize(16) if mode == "P" else picture.convert(mode)


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(file):
    """A sample, or a file's bytes, decoded whole."""
    picture = Image.open(io.BytesIO(file) if isinstance(file, bytes) else SAMPLES / file)
    picture.load()
    return picture


def rgba(picture):
    return picture.size, picture.convert("RGBA").tobytes()


def drawn(sample, path="image"):
    """What `decode extract` makes of an `image` field."""
    with tempfile.TemporaryDirectory() as folder:
        run(DECODE, "extract", SAMPLES / sample, "--get", path, "-o", folder)
        (file,) = Path(folder).rglob("*.png")
        return opened(file.read_bytes())


def assert_close(ours, theirs, within):
    """Readers round in different ways when they widen a channel to eight bits."""
    (size, pixels), (other_size, other_pixels) = rgba(ours), rgba(theirs)
    assert size == other_size
    assert max(abs(a - b) for a, b in zip(pixels, other_pixels, strict=True)) <= within


def exif():
    """A maker, with an exposure and a position in directories of their own."""
    tags = Image.Exif()
    tags[271], tags[274] = "Ring Optics", 1
    tags.get_ifd(0x8769).update({33434: 0.004, 36867: "2024:05:06 07:08:09"})
    tags.get_ifd(0x8825).update({1: "N", 2: (52.0, 30.0, 7.5)})
    return tags


def assert_exif(picture, maker):
    tags = picture.getexif()
    assert (tags[271], tags.get_ifd(0x8769)[36867], tags.get_ifd(0x8825)[2]) == (maker, "2024:05:06 07:08:09", (52, 30, 7.5))


MAKER = 'ifd.entries.find(_.tag.name == "Make").value'
