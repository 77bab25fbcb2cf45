import struct
import zlib

import numpy as np
import pytest
from kit import SAMPLES, assigned, tree
from pictures import drawn, gradient, rgba
from pyktx2.parser import parse_bytes

SIZES = [(4, 2), (2, 1)]


def padded(data):
    return data + bytes(-len(data) % 4)


def key_values(order):
    return b"".join(struct.pack(f"{order}I", len(pair)) + padded(pair) for pair in [b"KTXorientation\0rd\0", b"KTXwriter\0a program\0"])


def version1(order):
    pairs = key_values(order)
    file = b"\xabKTX 11\xbb\r\n\x1a\n" + struct.pack(f"{order}13I", 0x04030201, 0x1401, 1, 0x1907, 0x8051, 0x1907, 4, 2, 0, 0, 1, 2, len(pairs)) + pairs
    for width, height in SIZES:
        rows = b"".join(padded(gradient(size=(width, height)).crop((0, y, width, y + 1)).tobytes()) for y in range(height))
        file += struct.pack(f"{order}I", len(rows)) + rows
    return file


def version2(scheme, pack):
    pairs, levels = key_values("<"), [(np.asarray(gradient("RGBA", size)) / 255).astype("<f2").tobytes() for size in SIZES]
    channels = b"".join(struct.pack("<HBB4xff", 16 * at, 15, 0xC0 | channel, -1, 1) for at, channel in enumerate([0, 1, 2, 15]))
    descriptor = struct.pack("<IIHH4B4xB7x", 92, 0, 2, 88, 0, 1, 1, 0, 8) + channels
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I16x", 97, 2, 4, 2, 0, 0, 1, 2, scheme, 128, 92, 220, len(pairs))
    large, small = map(pack, levels)
    start = 220 + len(pairs) + 4
    index = struct.pack("<6Q", start + len(small), len(large), len(levels[0]), start, len(small), len(levels[1]))
    return header + index + descriptor + pairs + bytes(4) + small + large


def samples():
    return {
        "plain.ktx2": version2(0, bytes),
        "version1-big.ktx": version1(">"),
        "version1.ktx": version1("<"),
        "zlib.ktx2": version2(3, zlib.compress),
    }


@pytest.mark.parametrize("name", samples())
def test_pixels(name):
    for level, size in enumerate(SIZES):
        assert rgba(drawn(f"ktx/{name}", f"levels[{level}].image")) == rgba(gradient("RGBA" if name.endswith("2") else "RGB", size))


def test_a_value_grows():
    old = parse_bytes((SAMPLES / "ktx/plain.ktx2").read_bytes())
    assert {pair["key"]: f"{pair['value']}\0".encode() for pair in tree("ktx/plain.ktx2")["key_values"]} == old.kv
    new = parse_bytes(assigned("ktx/plain.ktx2", "key_values[0].value=rdi and more"))
    assert (new.kv, new.levelImages) == ({**old.kv, "KTXorientation": b"rdi and more\0"}, old.levelImages)
