"""The interpreter, its threads and the command."""

import doctest
import os
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import EXAMPLES, LEVEL, decode, schema

import schema_decode as sd
from schema_decode import _native


def test_a_panic_is_an_exception(level):
    with pytest.raises(RuntimeError, match="a bug in schema_decode: on purpose"):
        _native.panic(level)
    with pytest.raises(RuntimeError, match="load it again"):
        _ = level.objectnum
    assert sd.load(LEVEL).objectnum == 6


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let a mapped file shrink")
def test_a_mapped_file_that_shrinks_is_an_exception(tmp_path):
    path = tmp_path / "big.bin"
    path.write_bytes(b"\1" * (20 << 20))
    numbers = sd.load(path, schema("all: 'u8[]'")).all
    assert numbers[0] == 1
    path.write_bytes(b"")
    with pytest.raises(OSError, match="shrank"):
        numbers[-1]


def test_a_long_chain_does_not_overflow_a_threads_stack():
    data = b"".join(struct.pack("<I", 4 * n) for n in [*range(1, 5000), 0])
    with ThreadPoolExecutor() as pool:
        node = pool.submit(sd.plain, sd.load(data, schema("next: Root*"))).result()
    length = 0
    while node:
        node, length = node["next"], length + 1
    assert length == 5000


def test_other_threads_run_during_a_long_call(level):
    """With so long an interval, threads take turns only where one lets go of the GIL."""
    started, seen, interval = threading.Event(), [], sys.getswitchinterval()
    thread = threading.Thread(target=lambda: (started.wait(), seen.append(True)))
    thread.start()
    sys.setswitchinterval(1000)
    try:
        started.set()
        deadline = time.monotonic() + 60
        while not seen and time.monotonic() < deadline:
            sd.query(level, "(0..9999).map(_ + objectnum).sum")
        assert seen
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_share_a_file(level):
    def count_up(item):
        for _ in range(20):
            item.zrot += 1
            sd.plain(level)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count_up, level.objects))
    assert [item.zrot for item in level.objects] == [20] * 6


def test_the_command_is_installed():
    program = shutil.which("decode", path=sysconfig.get_path("scripts"))
    assert subprocess.check_output([program, LEVEL, "--get", "objects[3].type"]) == b"Spring\n"
    assert decode("--version").stdout.decode().split() == ["decode", sd.__version__]
    assert [decode(*words).returncode for words in ([LEVEL, "-s", "png"], ["--nope"])] == [1, 2]


def test_all_that_is_public_is_documented():
    assert [name for name in [*sd.__all__, "set"] if not getattr(sd, name).__doc__] == []


def test_the_manuals_examples(monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (EXAMPLES.parent / "docs/python.md").read_text("utf-8"), re.S))
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert (failed, tried > 0) == (0, True)
