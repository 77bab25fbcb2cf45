"""No registry has an encoder, so the sample follows the PS3 developers' wiki."""

import struct

from kit import assigned, tree


def param(title):
    index = struct.pack("<2H3I", 0, 0x404, 4, 4, 0) + struct.pack("<2H3I", 9, 0x204, len(title) + 1, 16, 4)
    return struct.pack("<4s4I", b"\0PSF", 0x101, 52, 68, 2) + index + b"BOOTABLE\0TITLE\0\0" + struct.pack("<I16s", 1, title)


def samples():
    return {"PARAM.SFO": param(b"Ring")}


def test_values():
    assert {entry["key"]: entry["value"] for entry in tree("sfo/PARAM.SFO")["entries"]} == {"BOOTABLE": 1, "TITLE": "Ring"}


def test_edit():
    assert assigned("sfo/PARAM.SFO", "entries[1].value=Spring") == param(b"Spring")
