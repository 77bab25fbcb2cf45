import struct
import zlib

from kit import assigned, encoded, tree
from pictures import MAKER, assert_exif, exif, gradient, opened, rgba, saved
from PIL import Image, PngImagePlugin


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def in_pieces():
    whole = saved(gradient(), "png")
    stream = whole[41:-16]
    return whole[:33] + b"".join(chunk(b"IDAT", stream[at : at + 16]) for at in range(0, len(stream), 16)) + whole[-12:]


def samples():
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Title", "Größe")
    notes.add_text("Comment", "packed words", zip=True)
    notes.add_itxt("Author", "リング", "ja", "作者", zip=True)
    notes.add(b"prVt", b"\1\2")
    frames = [gradient("RGBA").transpose(Image.Transpose.ROTATE_180)]
    return {
        "annotated.png": saved(gradient(), "png", pnginfo=notes, dpi=(72, 72), icc_profile=b"a profile", exif=exif()),
        "apng.png": saved(gradient("RGBA"), "png", save_all=True, append_images=frames, duration=40, loop=3),
        "indexed.png": saved(gradient("P"), "png", transparency=2),
        "pieces.png": in_pieces() + b"after the end",
    }


def data(values, kind):
    return next(chunk["data"] for chunk in values["chunks"] if chunk["type"] == kind)


def test_values():
    values, picture = tree("png/annotated.png"), opened("png/annotated.png")
    assert (data(values, "IHDR")["width"], data(values, "IHDR")["height"]) == picture.size
    assert {data(values, kind)["keyword"]: data(values, kind)["text"] for kind in ["tEXt", "zTXt", "iTXt"]} == picture.text
    assert bytes.fromhex(data(values, "iCCP")["profile"]) == picture.info["icc_profile"]
    assert data(tree("png/apng.png"), "acTL") == {"num_frames": opened("png/apng.png").n_frames, "num_plays": 3}


def test_texts_grow_and_a_chunk_is_added():
    values = tree("png/annotated.png")
    data(values, "zTXt")["text"] = "many more packed words"
    values["chunks"].insert(1, {"type": "tEXt", "data": {"keyword": "Source", "text": "new"}})
    picture = opened(encoded("png/annotated.png", values))
    assert (picture.text["Comment"], picture.text["Source"]) == ("many more packed words", "new")
    assert rgba(picture) == rgba(gradient())


def test_exif_grows():
    edited = assigned("png/annotated.png", f'chunks.find(_.type == "eXIf").data.{MAKER}=A longer maker\'s name')
    assert_exif(opened(edited), "A longer maker's name")


def test_a_row_is_set_across_chunks():
    row = bytes(range(15))
    picture = opened(assigned("png/pieces.png", "scanlines[2].filter=none", f"scanlines[2].data={row.hex()}"))
    assert picture.tobytes() == gradient().tobytes()[:30] + row
