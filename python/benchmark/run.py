"""Times `sd.plain` of whole files beside construct and Kaitai Struct's Python, in one run.

It needs the packages construct, kaitaistruct and numpy, and npm for Kaitai's compiler. All three readers must give the
same values before any is timed. Times are the least of several runs, taken in turns.
"""

from __future__ import annotations

import argparse
import enum
import functools
import gc
import os
import random
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import construct as cs
import numpy as np

import schema_decode as sd

HERE = Path(__file__).resolve().parent
Reader = Callable[[bytes], Any]


def records(rng: random.Random, size: int) -> bytes:
    """Structs of four integers and six floats."""
    count = size // 32
    items = (rng.randbytes(8) + struct.pack("<6f", *(rng.uniform(-1e3, 1e3) for _ in range(6))) for _ in range(count))
    return struct.pack("<I", count) + b"".join(items)


def records_in_construct() -> Any:
    integers = {"id": cs.Int16ul, "pitch": cs.Int16sl, "yaw": cs.Int16sl, "roll": cs.Int16sl}
    record = cs.Struct(**integers, **dict.fromkeys(["x", "y", "z", "scale_x", "scale_y", "scale_z"], cs.Float32l))
    return cs.Struct(count=cs.Int32ul, records=record[cs.this.count])


def tlv(rng: random.Random, size: int) -> bytes:
    """Sized chunks of text, numbers, bit fields and further chunks."""

    def chunk(depth: int) -> bytes:
        kind = 1 + rng.randrange(10 if depth < 3 else 9) // 3
        if kind == 1:
            body = " ".join(rng.choices(["mesh", "bone", "light", "crème", "地図"], k=rng.randint(1, 12))).encode()
        elif kind == 4:
            body = b"".join(chunk(depth + 1) for _ in range(rng.randint(1, 6)))
        else:
            body = rng.randbytes(4 * rng.randint(1, 24) if kind == 2 else 6)
        return struct.pack("<BH", kind, len(body)) + body

    data = bytearray()
    while len(data) < size:
        data += chunk(0)
    return bytes(data)


def tlv_in_construct() -> Any:
    flags = cs.BitStruct(
        visible=cs.Flag, mode=cs.BitsInteger(3), level=cs.BitsInteger(12), value=cs.Bytewise(cs.Int32ul)
    )
    bodies = {
        "text": cs.Struct(value=cs.GreedyString("utf8")),
        "numbers": cs.Struct(values=cs.GreedyRange(cs.Int32ul)),
        "flags": flags,
        "group": cs.LazyBound(lambda: group),
    }
    chunk = cs.Struct(
        kind=cs.Enum(cs.Int8ul, text=1, numbers=2, flags=3, group=4),
        len_body=cs.Int16ul,
        body=cs.FixedSized(cs.this.len_body, cs.Switch(cs.this.kind, bodies)),
    )
    group: Any = cs.Struct(chunks=cs.GreedyRange(chunk))
    return group


WORKLOADS = {"records": (records, records_in_construct), "tlv": (tlv, tlv_in_construct)}


def in_kaitai(name: str, packages: Path) -> Reader:
    command = ["node", str(HERE / "compile.js"), str(HERE / f"{name}.ksy")]
    module: dict[str, Any] = {}
    exec(subprocess.check_output(command, env={**os.environ, "NODE_PATH": str(packages / "node_modules")}), module)
    reader: Reader = module[name.title()].from_bytes
    return reader


def in_ours(schema: sd.Schema, data: bytes) -> Any:
    return sd.plain(sd.load(data, schema))


def comparable(value: Any) -> Any:
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (int, float, str)):
        return value
    fields = dict.items(value) if isinstance(value, dict) else vars(value).items()
    return {name: comparable(part) for name, part in fields if not name.startswith("_")}


def seconds(read: Reader, data: bytes) -> float:
    """The time to free the result does not count."""
    gc.collect()
    start = time.perf_counter()
    _result = read(data)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=8)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        packages = ["kaitai-struct-compiler@0.11.0", "js-yaml@4"]
        subprocess.run([shutil.which("npm") or "npm", "install", "--silent", "--prefix", folder, *packages], check=True)
        kaitai = {name: in_kaitai(name, Path(folder)) for name in WORKLOADS}
    for name, (generate, in_construct) in WORKLOADS.items():
        schema = sd.Schema(HERE / f"{name}.ksy")
        readers: dict[str, Reader] = {
            "sd.plain": functools.partial(in_ours, schema),
            "Kaitai": kaitai[name],
            "construct, compiled": in_construct().compile().parse,
        }
        sample, data = generate(random.Random(1), 50_000), generate(random.Random(1), int(options.megabytes * 1e6))
        for label, read in readers.items():
            if comparable(read(sample)) != in_ours(schema, sample):
                raise SystemExit(f"{name}: {label} gives other values")
        runs = [[seconds(read, data) for read in readers.values()] for _ in range(options.runs)]
        least = [min(times) for times in zip(*runs)]
        for label, taken in zip(readers, least):
            print(f"{name:8} {label:20} {taken:7.3f} s {taken / least[0]:6.1f} x")
        if name == "records":
            items = sd.load(data, schema).records
            is_view = np.shares_memory(sd.array(items), np.frombuffer(data, np.uint8))
            taken = seconds(lambda data: sd.array(sd.load(data, HERE / "records.ksy").records), data)
            print(f"{name:8} {'sd.array':20} {taken:7.4f} s, {'a view' if is_view else 'a copy'}")


if __name__ == "__main__":
    main()
