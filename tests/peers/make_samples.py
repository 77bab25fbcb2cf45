#!/usr/bin/env python3
"""Makes `examples/formats/NAME` afresh by `samples()` of `test_NAME.py`, for the formats named or else for all."""

import importlib
import shutil
import sys
from pathlib import Path

from kit import SAMPLES

for name in sys.argv[1:] or sorted(path.stem.removeprefix("test_") for path in Path(__file__).parent.glob("test_*.py")):
    files = importlib.import_module(f"test_{name}").samples()
    shutil.rmtree(SAMPLES / name, ignore_errors=True)
    (SAMPLES / name).mkdir(parents=True)
    for file, content in files.items():
        (SAMPLES / name / file).write_bytes(content)
