"""Arrays for NumPy: a view on the file's bytes where a dtype can describe them, and else a copy."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from . import _native
from ._native import Array
from ._reading import plain

if TYPE_CHECKING:
    from numpy import dtype
    from numpy.typing import NDArray

STEP = re.compile(r'\[(\d+|"(?:[^"\\]|\\.)*")\]|([^.\[]+)')
INTEGER_SIZES = (1, 2, 4, 8)


class Column(NamedTuple):
    """One value of a record. `kind` is NumPy's letters for the byte order and the kind, such as `<f`."""

    start: int
    size: int
    kind: str
    bits: tuple[int, int] | None

    @property
    def has_dtype(self) -> bool:
        return self.bits is None and (self.kind[1] in "SV" or self.size in INTEGER_SIZES)


# A record: a struct's parts go by name, and an array's by number.
Layout = Union[Column, dict[Union[str, int], "Layout"]]


def array(value: Array | list[Any]) -> NDArray[Any]:
    """An array as a NumPy array, which is structured if the items are structs.

    Where all items have one size and only stored values, this is a read-only view on the file's bytes as they are
    now. An enum is then its number, and text is as it is stored. Bit fields, and integers of 3, 5, 6 or 7 bytes, make
    it a copy. Any other array is built from the values of `plain`.
    """
    import numpy as np

    if not isinstance(value, (Array, list)):
        raise TypeError(f"expected an array, not {value.__class__.__name__}")
    table = _native.table(value) if isinstance(value, Array) else None
    if not table or not table[2]:
        return _from_values(plain(value))
    loan, stride, columns = table
    rows = np.asarray(loan).reshape(-1, stride)
    layout = _layout(columns, plain(value[0], strict=False))
    found = _dtype(layout, stride)
    return _copy(rows, layout) if found is None else _view(rows, *found)


def _layout(columns: list[tuple[str, int, int, str, tuple[int, int] | None]], first: Any) -> Layout:
    top: dict[str | int, Any] = {}
    for path, start, size, kind, bits in columns:
        holder, key, sample = top, "", first
        for inside, name in STEP.findall(path[1:] if path.startswith('_["') else path):
            holder, key = holder.setdefault(key, {}), name or json.loads(inside)
            sample = sample[key]
        holder[key] = Column(start, size, "|S" if kind[1] == "V" and isinstance(sample, str) else kind, bits)
    layout: Layout = top[""]
    return layout


def _dtype(layout: Layout, record_size: int | None = None) -> tuple[dtype[Any], int] | None:
    """A dtype for a part of a record, and where that starts."""
    import numpy as np

    if isinstance(layout, Column):
        return (np.dtype(f"{layout.kind}{layout.size}"), layout.start) if layout.has_dtype else None
    parts = [part for part in map(_dtype, layout.values()) if part]
    if len(parts) < len(layout):
        return None
    if 0 in layout:
        item, start = parts[0]
        is_dense = all(part == (item, start + index * item.itemsize) for index, part in enumerate(parts))
        return (np.dtype((item, (len(parts),))), start) if is_dense else None
    start = 0 if record_size else min(offset for _, offset in parts)
    fields: Any = {
        "names": list(layout),
        "formats": [part for part, _ in parts],
        "offsets": [offset - start for _, offset in parts],
        "itemsize": record_size or max(offset + part.itemsize for part, offset in parts) - start,
    }
    return np.dtype(fields), start


def _view(rows: NDArray[Any], item: dtype[Any], start: int) -> NDArray[Any]:
    import numpy as np

    return np.ndarray((len(rows),), item, buffer=rows, offset=start, strides=(rows.shape[1],))


def _copy(rows: NDArray[Any], layout: Layout) -> NDArray[Any]:
    import numpy as np

    if not isinstance(layout, Column):
        parts = {key: _copy(rows, part) for key, part in layout.items()}
        return np.stack(list(parts.values()), axis=1) if 0 in parts else _records(parts, len(rows))
    if layout.has_dtype:
        return _view(rows, np.dtype(f"{layout.kind}{layout.size}"), layout.start)
    order, kind = layout.kind[0], layout.kind[1]
    low, high = layout.bits or (0, 8 * layout.size)
    wide = np.zeros((len(rows), 8), np.uint8)
    wide[:, : layout.size] = rows[:, layout.start : layout.start + layout.size][:, :: 1 if order == "<" else -1]
    # The field's top bit goes to the top first, so that the shift back extends its sign.
    raised = wide.view("<u8")[:, 0] << np.uint64(64 - high)
    numbers = raised.view(f"{kind}8")
    numbers = numbers >> numbers.dtype.type(64 - high + low)
    result: NDArray[Any] = numbers.astype(f"{kind}{min(size for size in INTEGER_SIZES if size >= layout.size)}")
    return result


def _records(fields: dict[Any, NDArray[Any]], count: int) -> NDArray[Any]:
    import numpy as np

    records = np.empty(count, [(name, column.dtype, column.shape[1:]) for name, column in fields.items()])
    for name, column in fields.items():
        records[name] = column
    return records


def _from_values(values: list[Any]) -> NDArray[Any]:
    """What has no one type, such as lists of several lengths, stays Python's objects."""
    import numpy as np

    kinds = set(map(type, values))
    if kinds == {dict} and all(value.keys() == values[0].keys() for value in values):
        return _records({name: _from_values([value[name] for value in values]) for name in values[0]}, len(values))
    if kinds == {list} and len(set(map(len, values))) == 1:
        items = _from_values([item for value in values for item in value])
        return items.reshape(len(values), len(values[0]), *items.shape[1:])
    if kinds == {int}:
        least, most = min(values), max(values)
        for integer in (np.int64, np.uint64):
            if np.iinfo(integer).min <= least and most <= np.iinfo(integer).max:
                return np.array(values, integer)
    if kinds in ({float}, {bool}, set()):
        return np.array(values)
    return np.fromiter(values, object, len(values))
