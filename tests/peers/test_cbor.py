import cbor2
from kit import assigned, tree

VALUE = {"name": "ring", "sizes": [1, -2, 300, -(2**40), 1.5, None, True], "data": b"\1\2"}


def samples():
    return {"ring.cbor": cbor2.dumps(VALUE), "tagged": b"\xd9\xd9\xf7" + cbor2.dumps([VALUE], indefinite_containers=True)}


def test_values():
    assert {pair["key"]: pair["value"] for pair in tree("cbor/ring.cbor")["value"]} == {**VALUE, "data": "0102"}


def test_edit():
    assert cbor2.loads(assigned("cbor/ring.cbor", "value[0].value=spring")) == {**VALUE, "name": "spring"}
