from asn1crypto.x509 import Name
from kit import assigned, tree


def samples():
    return {"name.der": Name.build({"country_name": "JP", "common_name": "ring"}).dump()}


def test_values():
    oid, text = tree("der/name.der")["values"][0]["content"][1]["content"][0]["content"]
    assert (oid["content"], text["content"]) == ({"id": "2.5.4.3", "name": "commonName"}, "ring")


def test_edit():
    edited = assigned("der/name.der", "values[0].content[1].content[0].content[1].content=spring")
    assert Name.load(edited, strict=True).native["common_name"] == "spring"
