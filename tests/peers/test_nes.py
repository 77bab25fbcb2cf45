"""No registry has an encoder, so the samples follow the specification."""

import struct

from kit import SAMPLES, assigned, tree


def samples():
    vectors = struct.pack("<3H", 0x8010, 0x8000, 0x8020)
    return {
        "ines.nes": b"NES\x1a\1\0\x13\x40".ljust(16 + 0x4000 - 6, b"\0") + vectors,
        "nes2.nes": b"NES\x1a\x18\0\x10\x08\x21\x0f".ljust(16 + 64 - 6, b"\0") + vectors,
    }


def test_values():
    old, new = tree("nes/ines.nes"), tree("nes/nes2.nes")
    assert (old["mapper"], old["has_battery"], old["vectors"]["reset"]) == (0x41, True, 0x8000)
    assert (new["mapper"], new["submapper"], len(new["prg_rom"])) == (0x101, 2, 2 * 64)


def test_edit():
    old = (SAMPLES / "nes/ines.nes").read_bytes()
    assert assigned("nes/ines.nes", f"chr_rom={'ab' * 0x2000}") == old[:5] + b"\1" + old[6:] + b"\xab" * 0x2000
