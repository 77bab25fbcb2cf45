import gc
import random
import struct

import numpy as np
import pytest
from samples import schema

import schema_decode as sd

VERTICES = schema(
    "all: 'Vertex[]'",
    """Vertex: { fields: { _: 'pad[2]', id: u16be, at: Point, uv: 'Point[2]', m: 's8[2][2]', name: 'char[4]' } }
Point: { fields: { x: f32, y: f16 } }""",
)


def vertices():
    return b"".join(
        b"..\0%c" % n + struct.pack("<fefefe4b4s", n, 1, 2, 3, 4, n / 2, 1, -2, 3, -4, b"ab") for n in range(9)
    )


def test_plain_records_are_a_view_on_the_bytes():
    data = vertices()
    found = sd.array(sd.load(data, VERTICES).all)
    assert np.shares_memory(found, np.frombuffer(data, np.uint8)) and not found.flags.writeable
    assert found["id"].tolist() == found["at"]["x"].tolist() == (2 * found["uv"]["y"][:, 1]).tolist() == list(range(9))
    assert (found["m"][8].tolist(), found["name"][8], found.tobytes()) == ([[1, -2], [3, -4]], b"ab", data)


@pytest.mark.parametrize(("kind", "shape"), [("'f32[]'", (6,)), ("'f32[2][3]'", (2, 3))])
def test_numbers(kind, shape):
    found = sd.array(sd.load(struct.pack("<6f", *range(6)), schema(f"all: {kind}")).all)
    assert (found.shape, found.dtype, found.ravel().tolist()) == (shape, np.float32, list(range(6)))


def test_a_view_outlives_its_file_and_does_not_follow_edits():
    root = sd.load(vertices(), VERTICES)
    views = []
    for number in (70, 71, 72):
        root.all[0].id = number
        views.append(sd.array(root.all))
    del root
    gc.collect()
    assert [view["id"][0] for view in views] == [70, 71, 72]


@pytest.mark.parametrize("order", ["le", "be"])
def test_bit_fields_and_odd_sizes_have_their_values(order):
    fields = f"a: 'u16{order}:5', b: 'u16{order}:11', c: 's32{order}:7', d: 's32{order}:25', e: 's24{order}[2]', f: u8"
    items = sd.load(
        random.Random(1).randbytes(13 * 40), schema("all: 'Item[]'", f"Item: {{ fields: {{ {fields} }} }}")
    ).all
    found = sd.array(items)
    assert {name: found[name].tolist() for name in "abcdef"} == {
        name: [sd.plain(item[name]) for item in items] for name in "abcdef"
    }


def test_an_enum_is_its_number(level):
    assert sd.array(level.objects)["type"].tolist() == [0, 0, 0, 1, 6, 8]


def test_items_of_several_sizes_are_copied():
    root = sd.load(b"\x81\x01a\0\x02bc\0", schema("all: 'Item[]'", "Item: { fields: { n: uleb128, name: cstring } }"))
    found = sd.array(root.all)
    assert (found.tolist(), found["n"].dtype) == ([(129, "a"), (2, "bc")], np.int64)
    assert sd.array([2**63, 1]).tolist() == [2**63, 1] and sd.array([2**63, -1]).tolist() == [2**63, -1]


def test_damage_is_not_hidden():
    with pytest.raises(sd.DataError):
        sd.array(sd.load(bytes(7), schema("all: 'u32[2]'")).all)
    with pytest.raises(TypeError):
        sd.array(sd.load(bytes(1), schema("a: u8")))


def test_an_edited_copy_goes_back():
    root = sd.load(
        struct.pack("<BhfBhf", 2, 1, 0.1, 3, 4, 5), schema("all: 'P[]'", "P: { fields: { a: u8, b: s16, c: f32 } }")
    )
    copy = sd.array(root.all).copy()
    copy["b"] -= 2
    root.all = copy
    root.all[1].a = np.uint8(9)
    assert sd.dumps(root) == struct.pack("<BhfBhf", 2, -1, 0.1, 9, 2, 5)
