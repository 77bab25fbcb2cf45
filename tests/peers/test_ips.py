from ips_util import Patch
from kit import assigned, tree


def samples():
    patch = Patch()
    patch.add_record(2, b"ring")
    patch.add_rle_record(12, b"!", 3)
    return {"ring.ips": bytes(patch.encode())}


def test_values():
    assert tree("ips/ring.ips")["records"] == [{"offset": 2, "size": 4, "data": b"ring".hex()}, {"offset": 12, "size": 0, "run_length": 3, "run_byte": 33}]


def test_edit(tmp_path):
    (tmp_path / "a.ips").write_bytes(assigned("ips/ring.ips", f"records[0].data={b'spring'.hex()}"))
    assert Patch.load(tmp_path / "a.ips").apply(b"." * 16) == b"..spring....!!!."
