import plistlib

from kit import assigned, tree

VALUE = {"größe": [1.5, 70_000, -3, True], "name": "ring", "note": "a text of more than fifteen letters"}


def samples():
    return {"ring.plist": plistlib.dumps(VALUE, fmt=plistlib.FMT_BINARY)}


def test_values():
    assert tree("bplist/ring.plist")["root"] == VALUE


def test_edit():
    assert plistlib.loads(assigned("bplist/ring.plist", "root.name=spring")) == {**VALUE, "name": "spring"}
