import io

import numpy
from kit import encoded, tree
from stl import Mesh, Mode


def samples():
    mesh, out = Mesh(numpy.zeros(1, dtype=Mesh.dtype)), io.BytesIO()
    mesh.vectors[0] = [[0, 0, 0], [1.5, 0, 0], [0, 2, 0]]
    mesh.save("ring", fh=out, mode=Mode.BINARY)
    return {"binary": out.getvalue(), "text.stl": b"solid ring\nendsolid ring\n"}


def test_values():
    assert tree("stl/binary")["triangles"][0]["vertices"][1] == {"x": 1.5, "y": 0, "z": 0}


def test_edit():
    values = tree("stl/binary")
    values["triangles"] *= 2
    assert Mesh.from_file("ring", fh=io.BytesIO(encoded("stl/binary", values))).vectors[1][2].tolist() == [0, 2, 0]
