"""The operations that leave a file as it is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._native import Value


def query(value: Value, expression: str) -> Any:
    """The answer to an expression of the schema's language, such as `objects.count(_.type == Ring)`.

    `_` is `value`. A name is looked for among its fields, and then among the root's.
    """
    return _native.query(value, expression)


def plain(value: object, *, strict: bool = True) -> Any:
    """All of a value as dicts and lists: its JSON form, but with bytes as bytes and every float as a float.

    A value that cannot be read raises `DataError`. Without `strict` it is a `{"$error": MESSAGE}` in its place.
    """
    if isinstance(value, Value):
        return _native.plain(value, strict)
    return [plain(item, strict=strict) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True)
class Location:
    """Where a value lies, and what the schema calls it."""

    path: str
    """The expression that leads to it from the root."""
    type: str
    """Its type as the schema writes it."""
    offset: int | None
    """Where its bytes start. A computed value has none."""
    size: int | None
    within: str | None
    """The unpacked block or the input that `offset` counts in, unless that is the file."""


def locate(value: Value, key: str | int | None = None) -> Location:
    """Where a struct or an array lies, or with a `key` one of its fields or items."""
    path, type_name, span, within = _native.locate(value, key)
    offset, size = (span[0], span[1] - span[0]) if span else (None, None)
    return Location(path, type_name, offset, size, within)


def render(
    value: Value,
    format: Literal["tree", "json", "jsonl", "yaml", "csv", "hex", "gaps", "html"] = "tree",
    *,
    depth: int | None = None,
) -> str:
    """The text that `decode --format` prints, with any errors in their places. `depth` folds the tree."""
    return _native.render(value, format, depth)


def png(value: Value) -> bytes:
    """The largest level of one of the schema's `image` fields, as a PNG file."""
    return _native.png(value)
