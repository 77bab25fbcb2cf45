from google.protobuf.descriptor_pb2 import FileDescriptorProto
from kit import assigned, tree


def message(name):
    return FileDescriptorProto(name="rings.proto", message_type=[{"name": name, "field": [{"name": "count", "number": 300}]}])


def samples():
    return {"rings.pb": message("Ring").SerializeToString()}


def test_values():
    name, ring = tree("protobuf/rings.pb")["records"]
    assert (name["value"], ring["field"], ring["value"][0]["value"], ring["value"][1]["value"][1]["value"]) == ("rings.proto", 4, "Ring", 300)


def test_edit():
    edited = assigned("protobuf/rings.pb", f"records[1].value[0].value={'Ring' * 50}")
    assert FileDescriptorProto.FromString(edited) == message("Ring" * 50)
