import gc
import io
import json
import math
import pickle
import struct
import zipfile

import pytest
from samples import EXAMPLES, LEVEL, ONE_OF_EACH_FORMAT, decode, schema

import schema_decode as sd


def test_fields_and_items_are_what_struct_reads(level):
    stored = list(struct.iter_unpack("<4H6f", LEVEL.read_bytes()[32:]))
    assert [(item.xrot, item["zpos"]) for item in level.objects] == [(item[1], item[6]) for item in stored]
    assert [item.xpos for item in level.objects[::-2]] == [item[4] for item in stored[::-2]]
    assert [item.xpos for item in reversed(level.objects)] == [item[4] for item in reversed(stored)]
    assert (len(level.objects), level.objects[-3].type) == (6, "Spring")


def test_a_struct_has_its_fields_and_no_methods():
    root = sd.load(b"\x01\x02\x03", schema("items: u8, keys: u8, secret: { type: u8, hidden: true }"))
    assert (list(root), dir(root), len(root)) == (["items", "keys"], ["items", "keys"], 2)
    assert (root.items, root.keys, root.secret, "keys" in root, "nope" in root) == (1, 2, 3, True, False)
    assert root == {"items": 1, "keys": 2}


def test_what_is_not_there_raises_as_in_python(level):
    with pytest.raises(AttributeError, match=r"objects\[0\] has no field `xpso`"):
        _ = level.objects[0].xpso
    with pytest.raises(KeyError):
        level["nope"]
    for index in (6, -7, 2**70):
        with pytest.raises(IndexError):
            level.objects[index]
    with pytest.raises(TypeError):
        level.objects["a"]


def test_repr(level):
    assert repr(level.objects[3]).startswith("<Object at objects[3]: type='Spring', clip=0, flag=0, xrot=2731, ")
    assert repr(level) == "<SetFile: objectnum=6, objects=<Object[6]>, trailing=b''>"
    assert repr(sd.load(bytes(99), schema("all: 'u8[]'")).all) == f"<u8[99] at all: {'0, ' * 16}…>"


def test_each_kind_of_value():
    kinds = schema("a: u64, b: u128, c: s128, d: bool, e: f32, f: 'char[2]', g: 'bytes[1]', h: u8*")
    data = b"\xff" * 24 + bytes(15) + b"\x80\x02" + struct.pack("<f", math.inf) + "é".encode() + bytes(5)
    want = dict(a=2**64 - 1, b=2**128 - 1, c=-(2**127), d=True, e=math.inf, f="é", g=b"\0", h=None)
    root = sd.load(data, kinds)
    assert {name: root[name] for name in root} == sd.plain(root) == want


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, io.BytesIO])
def test_sources(wrap, level):
    assert sd.load(wrap(LEVEL.read_bytes()), "sadx_set") == level
    assert sd.load(wrap(LEVEL.read_bytes()), name="SET0200S.BIN").level.stage == "Windy Valley"


def test_bad_sources(tmp_path):
    with pytest.raises(FileNotFoundError, match="nope.bin"):
        sd.load(tmp_path / "nope.bin")
    with pytest.raises(OSError):
        sd.load(tmp_path)
    for source in (3, io.StringIO("text")):
        with pytest.raises(TypeError, match="expected a path"):
            sd.load(source)
    with pytest.raises(sd.SchemaError, match="cannot tell what format"):
        sd.load(b"\x07what")


def test_options():
    item = sd.load(LEVEL, type="Object", offset=0x80, layout="be32")
    assert item.xpos == struct.unpack_from(">f", LEVEL.read_bytes(), 0x88)[0]
    with pytest.raises(sd.SchemaError, match="no layout `be`"):
        sd.load(LEVEL, layout="be")
    with pytest.raises(sd.DataError, match="sd.Limits.values"):
        sd.query(sd.load(LEVEL, limits=sd.Limits(values=500)), "(0..9999).map(_ + objectnum).sum")


def test_deep_opens_a_file_in_an_archive():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(EXAMPLES / "data/room.wad", "room.wad")
    assert "'PWAD'" in str(sd.plain(sd.load(data.getvalue(), "zip", deep=True)))


def test_a_schema_is_found_in_decode_path_and_read_again_when_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("DECODE_PATH", str(tmp_path))
    for kind, want in [("u8", 1), ("u16", 0x201)]:
        (tmp_path / "mine.yaml").write_text(f"format: mine\ntypes:\n  Root: {{ fields: {{ n: {kind} }} }}\n")
        assert sd.load(b"\1\2", "mine").n == sd.load(b"\1\2", tmp_path / "mine.yaml").n == want


def test_a_mistake_in_a_schema_has_its_line():
    with pytest.raises(sd.SchemaError, match=r":3:\d+: .*u33"):
        schema("a: u33")


def test_damage_spoils_only_its_value():
    root = sd.load(LEVEL.read_bytes()[:-2], "sadx_set")
    with pytest.raises(sd.DataError, match=r"^objects\[5\].attrib3 at 0xDC") as raised:
        sd.plain(root)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.path, copy.offset, str(copy)) == ("objects[5].attrib3", 0xDC, str(raised.value))
    assert root.objects[5].xpos == 640
    assert list(sd.plain(root, strict=False)["objects"][5]["attrib3"]) == ["$error"]


def test_queries(level):
    assert sd.query(level, "objects.count(_.type == Ring)") == 3
    assert sd.query(level.objects[3], "xpos + objectnum") == 216
    assert sd.query(level.objects, "_.map(_.xpos).max") == 640
    assert sd.plain(sd.query(level, "objects.filter(_.xpos > 300)")) == sd.plain(level.objects)[4:]
    with pytest.raises(sd.SchemaError, match="objcts"):
        sd.query(level, "objcts")


def test_locate_and_render(level):
    assert sd.locate(level.objects[3], "xpos") == sd.Location("objects[3].xpos", "f32", 0x88, 4, None)
    assert sd.render(level.objects, "csv") == decode(LEVEL, "--get", "objects", "--format", "csv").stdout.decode()
    with pytest.raises(ValueError, match="xml"):
        sd.render(level, "xml")


def test_png():
    image = sd.load(
        b"\x10\x20", schema("b: 'bytes[2]', it: { image: { format: L8, width: 2, height: 1, data: b } }")
    ).it
    drawn = sd.load(sd.png(image))
    assert (drawn.header.width, drawn.header.height) == (2, 1)


def test_diff(level):
    changed = EXAMPLES / "data/mod/SET0100S.BIN"
    changes = sd.diff(level, sd.load(changed))
    want = json.loads(decode("diff", LEVEL, changed, "--format", "json").stdout)
    assert [(it.op, it.path, it.new) for it in changes] == [(it["op"], it["path"], it["new"]) for it in want]
    assert "~ objects[1].ypos  12.5 → 32.5  at 0x4C" in str(changes)
    assert len(sd.diff(level, sd.load(changed), ignore="ypos")) == len(changes) - 1
    assert not sd.diff(level, level)


def is_its_json(value, form):
    if isinstance(value, dict):
        return list(value) == list(form) and all(map(is_its_json, value.values(), form.values()))
    if isinstance(value, list):
        return len(value) == len(form) and all(map(is_its_json, value, form))
    if isinstance(value, float):
        return json.dumps(value) == form if isinstance(form, str) else math.isclose(value, form, rel_tol=1e-7)
    return (value.hex() if isinstance(value, bytes) else value) == form


@pytest.mark.parametrize("path", ONE_OF_EACH_FORMAT, ids=lambda path: path.name)
def test_plain_is_the_json_form(path):
    root = sd.load(path, path.parent.name)
    assert is_its_json(sd.plain(root, strict=False), json.loads(sd.render(root, "json")))


def test_the_dicts_of_a_long_array_are_ordinary_and_apart():
    rows = schema("rows: 'Row[]'", "Row: { fields: { class: u16, b: u16 } }")
    found = sd.plain(sd.load(struct.pack("<60000H", *range(60000)), rows).rows)
    found[900]["c"] = found[901].pop("b")
    want = [{"class": n, "b": n + 1} for n in range(0, 60000, 2)]
    want[900]["c"] = want[901].pop("b")
    assert (found, {type(row) for row in found}, gc.isenabled()) == (want, {dict}, True)
