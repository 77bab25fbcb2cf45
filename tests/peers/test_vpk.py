import tempfile
from pathlib import Path

import vpk
from kit import assigned, tree

FILES = {"maps/a.txt": b"ring", "maps/b.txt": b"spring"}


def samples():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in/maps").mkdir(parents=True)
        for name, data in FILES.items():
            Path(folder, "in", name).write_bytes(data)
        vpk.new(f"{folder}/in").save(f"{folder}/a.vpk")
        return {"pak01.vpk": Path(folder, "a.vpk").read_bytes()}


def test_values():
    files = tree("vpk/pak01.vpk")["tree"]["items"][0]["items"][0]["items"]
    assert {file["path"]: bytes.fromhex(file["data"]) for file in files} == FILES


def test_edit(tmp_path):
    path = 'tree.items[0].items[0].items.find(_.name == "a").data'
    (tmp_path / "a.vpk").write_bytes(assigned("vpk/pak01.vpk", f"{path}={b'more rings'.hex()}"))
    package = vpk.open(str(tmp_path / "a.vpk"))
    assert package.verify() and all(package[name].verify() for name in FILES)
    assert {name: package[name].read() for name in FILES} == {**FILES, "maps/a.txt": b"more rings"}
