"""Read, compare and edit binary files with short YAML schemas.

    import schema_decode as sd

    level = sd.load("SET0100S.BIN")
    level.objects[3].xpos += 10
    data = sd.dumps(level)

Operations are functions of the module, so that no field's name can clash with one.
"""

from ._arrays import array
from ._comparing import Change, Diff, diff
from ._editing import batch, dumps, encode
from ._editing import set as set
from ._errors import DataError, EditError, EditWarning, Error, SchemaError
from ._loading import Limits, load
from ._native import VERSION, Array, Schema, Struct, Value
from ._reading import Location, locate, plain, png, query, render

__version__ = VERSION

# `set` is left out, so that `import *` does not hide the built-in one.
__all__ = [
    "Array",
    "Change",
    "DataError",
    "Diff",
    "EditError",
    "EditWarning",
    "Error",
    "Limits",
    "Location",
    "Schema",
    "SchemaError",
    "Struct",
    "Value",
    "array",
    "batch",
    "diff",
    "dumps",
    "encode",
    "load",
    "locate",
    "plain",
    "png",
    "query",
    "render",
]
