"""Diffs."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._native import Value


@dataclass(frozen=True)
class Change:
    """One difference, as `decode diff --format json` gives it. So bytes are in hex."""

    op: str
    """`changed`, `added`, `removed` or `moved`; or `bytes`, for bytes that no field reads."""
    path: str | None
    """The value's path. `bytes` have none."""
    old: Any
    new: Any
    offset: int | None
    """Where `bytes` start."""
    within: str | None
    """The unpacked block that `offset` counts in, unless that is the file."""


class Diff(list[Change]):
    """A list of changes, which prints as `decode diff` does."""

    _text = ""

    def __str__(self) -> str:
        return self._text


def diff(
    old: Value, new: Value, *, ignore: str | Iterable[str] = (), tolerance: float = 0.0, fields_only: bool = False
) -> Diff:
    """The changes from one value to another, with the items of arrays aligned.

    It raises `DataError` if either has a part that cannot be read, since that may hide a change.

    Args:
        ignore: Paths whose changes are left out, such as `xpos` or `objects[*].flags`.
        tolerance: How far apart two floats may be.
        fields_only: Leave out padding and the bytes that no field reads, which are compared between two roots.
    """
    if not tolerance >= 0:
        raise ValueError("`tolerance` must be 0 or more")
    paths = [ignore] if isinstance(ignore, str) else list(ignore)
    listed, text = _native.diff(old, new, paths, tolerance, fields_only)
    changes = Diff(Change(*map(change.get, Change.__dataclass_fields__)) for change in json.loads(listed))
    changes._text = text.rstrip("\n")
    return changes
