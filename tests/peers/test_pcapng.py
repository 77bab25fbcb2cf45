from dpkt import pcapng
from frames import capture, frames, read
from kit import assigned, tree


def samples():
    return {"two-packets.pcapng": capture(pcapng)}


def test_values():
    udp, tcp = (block["body"]["frame"]["payload"]["payload"] for block in tree("pcapng/two-packets.pcapng")["blocks"][2:])
    assert (udp["destination_port"], udp["data"], tcp["sequence_number"]) == (53, b"ring".hex(), 7)


def test_edit():
    edited = assigned("pcapng/two-packets.pcapng", f"blocks[2].body.frame.payload.payload.data={b'a spring!'.hex()}")
    assert read(pcapng, edited) == frames(b"a spring!")
