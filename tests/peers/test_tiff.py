import io

import numpy as np
import pytest
import tifffile
from kit import SAMPLES, assigned, encoded, tree
from pictures import drawn, gradient, opened, rgba, saved

PIXELS = np.asarray(gradient())


def written(**options):
    file = io.BytesIO()
    tifffile.imwrite(file, PIXELS, description="a picture", software="ab", metadata=None, **options)
    return file.getvalue()


def samples():
    return {
        "big-endian.tif": written(byteorder=">", rowsperstrip=2),
        "bigtiff-be.tif": written(byteorder=">", bigtiff=True, tile=(16, 16), compression="zlib"),
        "bigtiff.tif": written(bigtiff=True, rowsperstrip=1),
        "lzw.tif": saved(gradient(), "tiff", compression="tiff_lzw", description="a picture"),
        "pages.tif": saved(gradient("P"), "tiff", save_all=True, append_images=[gradient("1")], description="a picture"),
    }


@pytest.mark.parametrize("name", samples())
def test_values(name):
    with tifffile.TiffFile(SAMPLES / "tiff" / name) as file:
        entries = tree(f"tiff/{name}")["ifd"]["entries"]
        assert [(entry["tag"], entry["count"]) for entry in entries] == [(tag.name, tag.count) for tag in file.pages[0].tags]
        assert [entry["value"] for entry in entries[:2]] == [[5], [3]]


@pytest.mark.parametrize("name", ["big-endian.tif", "bigtiff.tif", "pages.tif"])
def test_pixels(name):
    assert rgba(drawn(f"tiff/{name}", "ifd.image")) == rgba(opened(f"tiff/{name}"))


@pytest.mark.parametrize("name", [name for name in samples() if name != "lzw.tif"])
def test_a_description_grows(name):
    edited = assigned(f"tiff/{name}", "ifd.entries.find(_.tag == ImageDescription).value=a picture of a gradient")
    with tifffile.TiffFile(io.BytesIO(edited)) as new, tifffile.TiffFile(SAMPLES / "tiff" / name) as old:
        assert new.pages[0].description == "a picture of a gradient"
        assert [page.asarray().tolist() for page in new.pages] == [page.asarray().tolist() for page in old.pages]


def test_a_text_outgrows_its_entry():
    values = tree("tiff/big-endian.tif")
    next(entry for entry in values["ifd"]["entries"] if entry["tag"] == "Software").update(value="a longer name", count=14)
    picture = opened(encoded("tiff/big-endian.tif", values))
    assert (picture.tag_v2[305], rgba(picture)) == ("a longer name", rgba(gradient()))
