import json

from kit import assigned, tree
from pygltflib import GLTF2, Buffer, BufferView, Node


def samples():
    model = GLTF2(nodes=[Node(name="ring")], buffers=[Buffer(byteLength=4)], bufferViews=[BufferView(buffer=0, byteLength=4)])
    model.set_binary_blob(b"\1\2\3\4")
    return {"ring.glb": b"".join(model.save_to_bytes())}


def test_values():
    text, data = tree("glb/ring.glb")["chunks"]
    assert (json.loads(text["json"])["nodes"][0]["name"], data["data"]) == ("ring", "01020304")


def test_edit():
    edited = assigned("glb/ring.glb", 'chunks[0].json=_.replace("ring", "a spring!")')
    model = GLTF2.load_from_bytes(edited)
    assert (model.nodes[0].name, model.binary_blob(), len(edited) % 4) == ("a spring!", b"\1\2\3\4", 0)
