"""The operations that change a file. A new value reaches the library as a tree in JSON."""

from __future__ import annotations

import base64
import contextlib
import json
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from . import _native
from ._errors import EditWarning
from ._loading import Inputs, Limits, Path, Source, as_schema, name_of, path_or_bytes, settings
from ._native import Array, Schema, Struct, Value


def dumps(value: Value) -> bytes:
    """The bytes of the whole file that `value` is in, with all edits so far."""
    return _native.dumps(value)


def set(value: Value, *assignments: str) -> None:
    """Carries out each `PATH=VALUE` as `decode set` does, such as `objects[*].ypos=_ + 10`.

    Paths start at the root of `value`'s file. If one assignment is refused, none is made.
    """
    _warn(_native.carry_out(value, list(assignments)))


@contextlib.contextmanager
def batch(value: Value) -> Iterator[None]:
    """Gathers the assignments to `value`'s file, and makes them as one edit when the `with` block ends.

    Until then, every value reads as it did before. After an exception, none of them is made.
    """
    _native.begin_batch(value)
    try:
        yield
    except BaseException:
        _native.end_batch(value, False)
        raise
    _warn(_native.end_batch(value, True), level=4)


def encode(
    tree: object,
    schema: Schema | Path,
    *,
    like: Source | None = None,
    name: str | None = None,
    layout: str | None = None,
    type: str | None = None,
    offset: int = 0,
    base: int = 0,
    deep: bool = False,
    inputs: Inputs | None = None,
    limits: Limits | None = None,
) -> bytes:
    """The file that reads as `tree`, which is like a result of `plain`. Counts, offsets and checksums are worked out.

    With an original to be `like`, all that the tree does not say is kept from there. The rest is as for `load`.
    """
    chosen = settings(name_of(like) if name is None else name, layout, type, offset, base, deep, inputs, limits)
    original = None if like is None else path_or_bytes(like)
    data, notes = _native.encode(_json(tree), as_schema(schema), original, chosen)
    _warn(notes)
    return data


def assign(parent: Value, key: str | int, new: object) -> None:
    """`parent[key] = new`."""
    _warn(_native.assign(parent, key, _json(new)))


def remove_entry(parent: Struct, key: str) -> None:
    """`del parent[key]`, for an array whose items have names."""
    entries = _native.plain(parent, False)
    del entries[key]
    _warn(_native.assign(parent, None, _json(entries)))


def as_list(array: Array, method: str, arguments: tuple[Any, ...]) -> None:
    """Applies a list's method to a copy of the items, and makes the result the array's content."""
    items = _native.plain(array, False)
    getattr(items, method)(*arguments)
    _warn(_native.assign(array, None, _json(items)))


def _warn(messages: list[str], level: int = 3) -> None:
    for message in messages:
        warnings.warn(message, EditWarning, stacklevel=level)


def _json(value: object) -> str:
    return json.dumps(_tree(value))


def _tree(value: object) -> object:
    """What JSON can spell."""
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, (bytes, bytearray, memoryview)):
        # As hex, they would also pass for a text or a number.
        return {"$file": "data:;base64," + base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {key: _tree(part) for key, part in value.items()}
    if isinstance(value, Value):
        _native.check_current(value)
        return _tree(_native.plain(value, False))
    if isinstance(value, (Sequence, Set)):
        return [_tree(item) for item in value]
    if hasattr(value, "dtype"):
        return _tree(_from_numpy(value))
    raise TypeError(f"a {value.__class__.__name__} cannot be written to a file")


def _from_numpy(value: Any) -> object:
    if not value.dtype.names:
        return value.tolist()
    return list(value) if value.shape else {name: value[name] for name in value.dtype.names}
