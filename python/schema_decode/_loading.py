"""From what a caller has, a path or bytes, to a file's root."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any, Union

from . import _native
from ._native import Schema

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, bytes, bytearray, memoryview, IO[bytes]]
Inputs = Mapping[str, Union[Source, list[Source]]]


@dataclass(frozen=True)
class Limits:
    """Bounds on what a file may cost. Past one, the value is a `DataError` that names it. None is the default."""

    depth: int | None = None
    """How deep values may nest."""
    values: int | None = None
    """How many values one call may read or compute."""
    unpacked: int | None = None
    """How many bytes may be unpacked, in all."""
    pixels: int | None = None
    """How many pixels one picture may have."""
    memory: int | None = None
    """How many bytes may be spent on values that have to be kept."""


def load(
    source: Source,
    schema: Schema | Path | None = None,
    *,
    name: str | None = None,
    layout: str | None = None,
    type: str | None = None,
    offset: int = 0,
    base: int = 0,
    deep: bool = False,
    inputs: Inputs | None = None,
    limits: Limits | None = None,
) -> Any:
    """The root of a file. Its values are read when they are asked for.

    Args:
        source: A path, bytes, or a file that is open for reading bytes.
        schema: A `Schema`, or the name or path of one. By default it is picked by the file's magic or name.
        name: The file's name, for data that has none. Some schemas are picked by it, or read it.
        layout: One of the schema's layouts, in place of the one that fits.
        type: One of the schema's types, to read in place of its root.
        offset: Where the root starts. Pointers still count from the start of the data.
        base: The address at which the data was loaded, for pointers in a memory dump.
        deep: Show what each bytes value holds, such as a file in an archive, in place of its bytes.
        inputs: A source, or a list of them, for each of the schema's `inputs`.
        limits: Bounds on the time and the memory that the file can take.
    """
    chosen = settings(name_of(source) if name is None else name, layout, type, offset, base, deep, inputs, limits)
    return _native.load(path_or_bytes(source), None if schema is None else as_schema(schema), chosen)


def settings(
    name: str,
    layout: str | None,
    type: str | None,
    offset: int,
    base: int,
    deep: bool,
    inputs: Inputs | None,
    limits: Limits | None,
) -> dict[str, object]:
    if offset < 0 or base < 0:
        raise ValueError("`offset` and `base` cannot be negative")
    files = [
        (key, path_or_bytes(source))
        for key, sources in (inputs or {}).items()
        for source in (sources if isinstance(sources, list) else [sources])
    ]
    return {
        "name": name,
        "layout": layout,
        "root_type": type,
        "offset": offset,
        "base": base,
        "deep": bool(deep),
        "inputs": files,
        "limits": limits or Limits(),
    }


def as_schema(schema: Schema | Path) -> Schema:
    return schema if isinstance(schema, Schema) else Schema(schema)


def name_of(source: Source | None) -> str:
    path = source if isinstance(source, (str, os.PathLike)) else getattr(source, "name", None)
    if not isinstance(path, (str, os.PathLike)):
        return ""
    return os.fsencode(os.path.basename(path)).decode(errors="replace")


def path_or_bytes(source: Source) -> str | bytes:
    if isinstance(source, (str, os.PathLike)):
        return os.fsdecode(source)
    if isinstance(source, bytes):
        return source
    try:
        # What can change is copied.
        return memoryview(source).tobytes()  # type: ignore[arg-type]
    except TypeError:
        content = source.read() if hasattr(source, "read") else None
    if not isinstance(content, bytes):
        raise TypeError(f"expected a path, bytes or a file in binary mode, not {source.__class__.__name__}")
    return content
