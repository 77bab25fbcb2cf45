import math
import random
import struct
import warnings
import zlib

import pytest
from samples import EXAMPLES, LEVEL, ONE_OF_EACH_FORMAT, schema

import schema_decode as sd


def objects(level):
    data = sd.dumps(level)
    found = list(struct.iter_unpack("<4H6f", data[32:]))
    assert struct.unpack_from("<I", data) == (len(found),)
    return found


def test_assignments_change_only_their_bytes(level):
    want, item = bytearray(LEVEL.read_bytes()), level.objects[3]
    item.xpos = 12.5
    level.objects[3].ypos += 1
    item["type"] = "DashPanel"
    item.zpos = -math.inf
    want[0x80] = 3
    struct.pack_into("<3f", want, 0x88, 12.5, 5, -math.inf)
    assert (sd.dumps(item), item.ypos) == (want, 5)


def test_a_refused_edit_changes_nothing(level):
    item = level.objects[0]
    for _ in "before the first edit", "after it":
        for name, new in [
            ("xrot", 65536),
            ("xrot", 1.5),
            ("clip", 8),
            ("type", "Rng"),
            ("xpos", b"12"),
            ("xpos", None),
        ]:
            with pytest.raises(sd.EditError, match=rf"objects\[0\].{name}"):
                setattr(item, name, new)
        item.xpos = item.xpos
    with pytest.raises(AttributeError):
        item.xpso = 1
    with pytest.raises(TypeError, match="complex"):
        item.xpos = 1j
    with pytest.raises(sd.EditError, match="computed"):
        level.level.title = "x"
    assert sd.dumps(level) == LEVEL.read_bytes()


def test_an_array_is_edited_like_a_list(level):
    want = objects(level)
    level.objects.append(level.objects[3])
    level.objects.insert(0, {**sd.plain(level.objects[1]), "xrot": 9})
    del level.objects[2:4]
    level.objects[-2] = level.objects[1]
    want.append(want[3])
    want.insert(0, (want[1][0], 9, *want[1][2:]))
    del want[2:4]
    want[-2] = want[1]
    assert objects(level) == want
    level.objects = [item for item in level.objects if item.type != "Ring"]
    assert objects(level) == [item for item in want if item[0] & 0xFFF]


def test_a_swap_does_not_repeat_an_item_in_silence(level):
    before, items = objects(level), level.objects
    items[0], items[3] = sd.plain(items[3]), sd.plain(items[0])
    items[1] = items[0]
    assert objects(level)[:4] == [before[3], before[3], before[2], before[0]]
    with pytest.raises(sd.EditError, match=r"objects\[4\] has been replaced"):
        items[4], items[5] = items[5], items[4]


def test_a_value_that_an_edit_has_removed_says_so(level):
    last = level.objects[5]
    del level.objects[5]
    with pytest.raises(sd.DataError, match="removed"):
        _ = last.xpos


def test_the_answer_to_a_query_stays_the_same_item(level):
    for item in sd.query(level, "objects.filter(_.type == Ring)"):
        item.type = "Switch"
        item.xrot = 7
    assert [(item[0] & 0xFFF, item[1]) for item in objects(level)[:4]] == [(9, 7)] * 3 + [(1, 2731)]


def test_text_and_bytes_stay_what_they_are():
    root = sd.load(b"\1a\1b", schema("n: u8, text: 'char[n]', m: u8, data: 'bytes[m]'"))
    root.text, root.data = "_ + 1", b"@\0\xff"
    assert sd.dumps(root) == b"\5_ + 1\3@\0\xff"
    with pytest.raises(sd.EditError):
        root.data = {"$file": str(LEVEL)}


def test_a_checksum_follows():
    root = sd.load(
        b"\0" + struct.pack("<I", zlib.crc32(b"\0")), schema("a: u8, sum: { type: u32, checksum: crc32(a) }")
    )
    for number in (1, 2):
        root.a = number
        assert sd.dumps(root)[1:] == struct.pack("<I", zlib.crc32(bytes([number])))


def test_a_file_that_no_longer_fits_is_a_warning_at_the_callers_line(level):
    with pytest.warns(sd.EditWarning, match="no longer fits") as caught:
        level.objectnum = 9
    assert caught[0].filename == __file__


def test_a_batch_is_all_or_nothing(level):
    before, items = objects(level), level.objects
    with pytest.raises(sd.EditError), sd.batch(level):
        items[0].xpos = 1
        items[1].xrot = -1
    with pytest.raises(ZeroDivisionError), sd.batch(level):
        items[0].xpos = 1
        items[1].xpos = 1 / 0
    assert objects(level) == before
    with sd.batch(level):
        items[0], items[3] = items[3], items[0]
    assert objects(level) == [before[3], *before[1:3], before[0], *before[4:]]


def test_in_a_batch_the_last_assignment_to_a_value_counts(level):
    with sd.batch(level):
        level.objects[0].xpos = 1
        level.objects[0].xpos = 2
    assert objects(level)[0][4] == 2


def test_set(level):
    before = objects(level)
    sd.set(level, "objects[*].ypos=_ + 10")
    assert [item[5] for item in objects(level)] == [item[5] + 10 for item in before]


def test_encode(level):
    tree = sd.plain(level)
    assert sd.encode(tree, "sadx_set", like=LEVEL) == LEVEL.read_bytes()
    assert list(struct.iter_unpack(">4H6f", sd.encode(tree, "sadx_set", layout="be32")[32:])) == objects(level)
    with pytest.raises(sd.EditError, match="xpos"):
        sd.encode({"objects": [{**tree["objects"][0], "xpos": "far"}]}, "sadx_set")


def numbers(value, depth=0):
    keys = list(value) if isinstance(value, sd.Struct) else range(min(len(value), 3))
    for key in keys:
        try:
            part = value[key]
        except sd.DataError:
            continue
        if type(part) is int:
            yield value, key
        elif isinstance(part, sd.Value) and depth < 4:
            yield from numbers(part, depth + 1)


def outcome(root, edit, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            edit(*arguments)
        except sd.EditError:
            return "refused"
    return sd.dumps(root), [str(warning.message) for warning in caught]


@pytest.mark.parametrize("path", ONE_OF_EACH_FORMAT + [EXAMPLES / "data/room.wad"], ids=lambda path: path.name)
def test_an_assignment_does_what_set_does(path):
    """A second assignment may overwrite a number in place, and must not then skip anything that `set` does."""
    chosen = sd.Schema("wad" if path.suffix == ".wad" else path.parent.name)
    count = len(list(numbers(sd.load(path, chosen))))
    for index in random.Random(path.name).sample(range(count), min(count, 4)):
        ours, theirs = sd.load(path, chosen), sd.load(path, chosen)
        parent, key = list(numbers(ours))[index]
        outcome(ours, sd.set, ours)
        new, place = parent[key] ^ 1, sd.locate(parent, key).path
        assert outcome(ours, parent.__setitem__, key, new) == outcome(theirs, sd.set, theirs, f"{place}={new}"), place
