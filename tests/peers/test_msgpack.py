import msgpack
from kit import assigned, tree

VALUE = {"name": "ring", "sizes": [1, -2, 300, 2**40, 1.5, None, True], "data": b"\1\2"}


def samples():
    return {"ring.msgpack": msgpack.packb(VALUE), "unnamed": msgpack.packb({"name": "ring" * 10})}


def test_values():
    assert {pair["key"]: pair["value"] for pair in tree("msgpack/ring.msgpack")["value"]} == {**VALUE, "data": "0102"}


def test_edit():
    assert msgpack.unpackb(assigned("msgpack/ring.msgpack", "value[0].value=spring")) == {**VALUE, "name": "spring"}
