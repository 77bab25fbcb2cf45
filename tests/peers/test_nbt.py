import gzip
import io

import nbtlib
from kit import assigned, tree


def written(order):
    out = io.BytesIO()
    nbtlib.File(nbtlib.parse_nbt('{Level: {name: "ring", pos: [1.5d, 2.0d], ids: [I; 7, 8], none: []}}')).write(out, order)
    return out.getvalue()


def samples():
    return {"level.dat": gzip.compress(written("big"), mtime=0), "little.nbt": written("little"), "plain": written("big")}


def test_values():
    for name in ("level.dat", "little.nbt", "plain"):
        name, pos, ids, _ = (tag["value"] for tag in tree(f"nbt/{name}")["value"]["tags"][0]["value"]["tags"])
        assert (name, pos["items"], ids) == ("ring", [1.5, 2.0], [7, 8])


def test_edit():
    edited = gzip.decompress(assigned("nbt/level.dat", "value.tags[0].value.tags[0].value=spring"))
    assert nbtlib.File.parse(io.BytesIO(edited))["Level"]["name"] == "spring"
