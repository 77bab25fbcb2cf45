#!/usr/bin/env python3
"""Fills a corpus folder for each fuzz target from the project's schemas, samples and tests.

usage: fuzz/seed.py DECODE [CORPUS]     DECODE is the built program; CORPUS is fuzz/corpus by default
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(sys.argv[1]).resolve()
CORPUS = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "fuzz/corpus"
LARGEST_UNPACKED = 4096


def add(target: str, *parts: bytes) -> None:
    content = b"\0".join(parts)
    (CORPUS / target).mkdir(parents=True, exist_ok=True)
    (CORPUS / target / hashlib.sha1(content).hexdigest()).write_bytes(content)


def run(*args: str | Path, data: bytes = b"") -> bytes | None:
    done = subprocess.run([PROGRAM, *args], input=data, capture_output=True, check=False)
    return done.stdout if done.returncode == 0 else None


def add_folder(root: Path) -> None:
    """Leaves out the original's checksum, which would stop every change to that file."""
    files = [(file.relative_to(root).as_posix(), file.read_bytes()) for file in sorted(root.rglob("*")) if file.is_file()]
    parts = [f"{name}\n".encode() + (re.sub(rb"crc32: \w+", b"crc32: null", data) if name == "decode.yaml" else data) for name, data in files]
    add("folder", b"\n==> ".join(parts))


def add_decoded(schema: str | Path, source: bytes, data: bytes) -> bool:
    """Seeds with the tree, the table, some patches, the snapshot and the unpacked folder of `data`. Returns whether it fits the schema."""
    tree = run("--schema", schema, "--format", "json", "--compact", "-", data=data)
    if tree is None:
        return False
    add("encode", source, tree, data)
    if table := run("--schema", schema, "--format", "csv", "-", data=data):
        add("csv", source, table, data)
        add("csv", source, b"sep=;\n" + table.replace(b",", b";").replace(b".", b","), data)
    for name in re.findall(rb'"(\w+)":\d', tree)[:2]:
        add("encode", source, name + b"=_ + 1", data)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data")
        file.write_bytes(data)
        changed = bytearray(data)
        for at in range(len(data) // 2, len(data), max(len(data) // 8, 1)):
            changed[at] ^= 1
            patch = Path(folder, "data.patch")
            run("diff", "--schema", schema, file, "-", "-o", patch, data=bytes(changed))
            if patch.exists() and len(data) <= 4096:
                add("patch", source, patch.read_bytes(), data)
        run("snapshot", "--schema", schema, file)
        for snapshot in Path(folder).rglob("*.snap"):
            add("snapshot", snapshot.read_bytes(), snapshot.read_bytes().replace(b"1", b"2"))
        if len(data) <= LARGEST_UNPACKED and run("unpack", "--schema", schema, file, "-o", Path(folder, "out")) is not None:
            add_folder(Path(folder, "out"))
    return True


samples = [file.read_bytes() for file in ROOT.glob("examples/[df]*/**/*") if file.is_file()]

for data in samples:
    add("scan", data)
    add("infer", data)

for schema in ROOT.glob("schemas/**/*.yaml"):
    name = schema.stem.encode()
    for data in samples:
        if add_decoded(schema.stem, name, data):
            add("decode", name, data)
            add("engine", name, data)
            add("schema", schema.read_bytes(), data)

for schema in ROOT.glob("examples/data/*.yaml"):
    add("schema", schema.read_bytes(), (ROOT / "examples/data/course.z64").read_bytes())

for schema in [*ROOT.glob("tests/**/*.yaml"), *ROOT.glob("tests/**/*.ksy")]:
    text = schema.read_bytes()
    digits = re.search(rb"^(?:x-|# )data:([0-9a-fA-F ]*)$", text, re.MULTILINE)
    data = bytes.fromhex(digits[1].decode().replace(" ", "")) if digits else bytes(range(64))
    add("schema", text, data)
    add("engine", text, data)
    add_decoded(schema, text, data)

for source in [*ROOT.glob("tests/import/c/*"), *ROOT.glob("tests/import/table/*")]:
    add("import", source.read_bytes())

for codec in ("none", "xor", "rol", "ror", "swap16", "swap32", "swap64"):
    add("codec", codec.encode(), b"\x03", b"a rose is a rose is a rose, and a rose..")
for line in (ROOT / "src/bytes/codec/vectors.txt").read_text().splitlines():
    if " | " in line and not line.startswith("#"):
        stages, _, stream = line.split(" | ")
        key = bytes(range(1, 17)) if "key=" in stages else b""
        add("codec", "+".join(stage.split()[0] for stage in stages.split("+")).encode(), key, bytes.fromhex(stream))
