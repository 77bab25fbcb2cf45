"""The blank dict that `plain` copies for each of many structs with the same fields."""

from __future__ import annotations

# CPython shares at most so many keys, and gives each new instance of a class room for one less than the last.
MOST_SHARED_KEYS = 30


def blank(keys: list[str]) -> dict[str, None]:
    """A dict of `keys` whose copies are small: those of an instance's `__dict__` share their keys (PEP 412)."""
    record = type("Record", (), {})
    fields: dict[str, None] = {}
    for _ in range(MOST_SHARED_KEYS):
        fields = vars(record())
        for key in keys:
            fields[key] = None
    return fields
