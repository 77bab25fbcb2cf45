"""Runs the program under test, which `DECODE` names, for the checks against other programs."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "examples/formats"
DECODE = os.environ.get("DECODE", str(ROOT / "target/debug/decode"))


def run(*words, given=b"", folder=None):
    """What any program prints. It must succeed."""
    done = subprocess.run([str(word) for word in words], input=given, cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def tree(sample, *options):
    """The values of a sample such as `png/rgb.png`, or of any absolute path."""
    return json.loads(run(DECODE, SAMPLES / sample, "--strict", "--format", "json", *options))


def assigned(sample, *assignments):
    """A sample's bytes after `decode set`."""
    return run(DECODE, "set", SAMPLES / sample, *assignments, "-o", "-")


def encoded(sample, values, *options):
    """The bytes that `decode encode --like` makes of an edited tree."""
    return run(DECODE, "encode", "-", "--like", SAMPLES / sample, *options, "-o", "-", given=json.dumps(values).encode())


def made(name, *words, files=None):
    """The file `name` that a command leaves in a folder which holds only `files`."""
    with tempfile.TemporaryDirectory() as folder:
        for path, content in (files or {}).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        run(*words, folder=folder)
        return Path(folder, name).read_bytes()


def built(schema, values):
    """The bytes that `decode encode` makes of a tree alone."""
    return run(DECODE, "encode", "-", "--schema", schema, "-o", "-", given=json.dumps(values).encode())
