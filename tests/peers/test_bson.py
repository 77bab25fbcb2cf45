import bson
from kit import assigned, tree

VALUE = {"level": {"name": "ring"}, "count": 7, "weight": 1.5, "big": 2**40, "nothing": None}


def samples():
    return {"ring.bson": bson.encode(VALUE)}


def test_values():
    values = {element["name"]: element.get("value") for element in tree("bson/ring.bson")["documents"][0]["elements"]}
    assert {**values, "level": {"name": values["level"]["elements"][0]["value"]}} == VALUE


def test_edit():
    edited = assigned("bson/ring.bson", "documents[0].elements[0].value.elements[0].value=spring")
    assert bson.decode(edited) == {**VALUE, "level": {"name": "spring"}}
