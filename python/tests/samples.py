"""Files and schemas that the tests share."""

import subprocess
import sys
import textwrap
from pathlib import Path

import schema_decode as sd

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
LEVEL = EXAMPLES / "data/SET0100S.BIN"
FORMATS = sorted(path for path in (EXAMPLES / "formats").glob("*/*") if path.is_file())
ONE_OF_EACH_FORMAT = list({path.parent: path for path in FORMATS}.values())


def schema(fields, rest=""):
    """A schema whose root has these fields. `rest` goes on with further types."""
    return sd.Schema.parse(f"format: t\ntypes:\n  Root: {{ fields: {{ {fields} }} }}\n{textwrap.indent(rest, '  ')}\n")


def decode(*words):
    return subprocess.run([sys.executable, "-m", "schema_decode", *map(str, words)], capture_output=True)
