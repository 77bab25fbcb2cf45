import tempfile
from pathlib import Path

from kit import encoded, tree
from pyvox.models import Model, Size, Vox, Voxel
from pyvox.parser import VoxParser
from pyvox.writer import VoxWriter


def samples():
    with tempfile.TemporaryDirectory() as folder:
        VoxWriter(f"{folder}/a.vox", Vox([Model(Size(2, 3, 4), [Voxel(0, 1, 2, 7)])])).write()
        return {"ring.vox": Path(folder, "a.vox").read_bytes()}


def test_values():
    chunks = {chunk["id"]: chunk["content"] for chunk in tree("vox/ring.vox")["main"]["children"]}
    assert (chunks["SIZE"], chunks["XYZI"]) == ({"x": 2, "y": 3, "z": 4}, [{"x": 0, "y": 1, "z": 2, "color_index": 7}])


def test_edit(tmp_path):
    values = tree("vox/ring.vox")
    next(chunk for chunk in values["main"]["children"] if chunk["id"] == "XYZI")["content"].append({"x": 1, "y": 1, "z": 1, "color_index": 9})
    (tmp_path / "a.vox").write_bytes(encoded("vox/ring.vox", values))
    assert VoxParser(tmp_path / "a.vox").parse().models[0].voxels == [Voxel(0, 1, 2, 7), Voxel(1, 1, 1, 9)]
