import struct

from kit import assigned, tree
from palworld_save_tools.gvas import GvasFile

NO_GUID = "00000000-0000-0000-0000-000000000000"


def text(words):
    return struct.pack("<i", len(words) + 1) + words.encode() + b"\0"


def by_hand(versions, engine, body):
    """Versions 4 and 5.4 have no encoder in a registry."""
    header = struct.pack(f"<4s{len(versions)}i3HI", b"GVAS", *versions, *engine, 0) + text("main") + struct.pack("<2i", 3, 0)
    return header + text("/Script/Game.Save") + body + text("None") + bytes(4)


def samples():
    name = {"type": "StrProperty", "id": None, "value": "ring"}
    items = {"prop_name": "Items", "prop_type": "StructProperty", "type_name": "Item", "id": NO_GUID, "values": [{"Name": name}]}
    properties = {
        "Items": {"type": "ArrayProperty", "array_type": "StructProperty", "id": None, "value": items},
        "Coins": {"type": "IntProperty", "id": None, "value": 300},
        "Done": {"type": "BoolProperty", "id": None, "value": True},
        "Title": {"type": "StrProperty", "id": None, "value": "リング"},
        "Place": {"type": "StructProperty", "struct_type": "Vector", "struct_id": NO_GUID, "id": None, "value": {"x": 1.5, "y": 2, "z": 3}},
    }
    header = {
        "magic": 0x53415647, "save_game_version": 3, "package_file_version_ue4": 522, "package_file_version_ue5": 1008,
        "engine_version_major": 5, "engine_version_minor": 1, "engine_version_patch": 1, "engine_version_changelist": 0,
        "engine_version_branch": "main", "custom_version_format": 3, "custom_versions": [], "save_game_class_name": "/Script/Game.Save",
    }  # fmt: skip
    coins = text("Coins") + text("IntProperty")
    return {
        "a-5.1.sav": GvasFile.load({"header": header, "properties": properties, "trailer": "AAAAAA=="}).write(),
        "b-4.27.sav": by_hand([2, 522], [4, 27, 2], coins + struct.pack("<2iBi", 4, 0, 0, 300)),
        "c-5.4.sav": by_hand([3, 522, 1012], [5, 4, 0], b"\0" + coins + struct.pack("<2iBi", 0, 4, 0, 300)),
    }


def values(name):
    return {item["name"]: item.get("value", item.get("is_true")) for item in tree(f"gvas/{name}")["properties"]}


def test_values():
    found = values("a-5.1.sav")
    assert found.pop("Items")["items"][0]["properties"][0]["value"] == "ring"
    assert found == {"Coins": 300, "Done": True, "Title": "リング", "Place": [1.5, 2, 3]}
    assert values("b-4.27.sav") == values("c-5.4.sav") == {"Coins": 300}


def test_edit():
    edited = assigned("gvas/a-5.1.sav", "properties[0].value.items[0].properties[0].value=spring", "properties[3].value=バネのリング")
    properties = GvasFile.read(edited).properties
    assert (properties["Items"]["value"]["values"][0]["Name"]["value"], properties["Title"]["value"]) == ("spring", "バネのリング")
