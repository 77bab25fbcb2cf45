from dpkt import pcap
from frames import capture, frames, read
from kit import assigned, tree


def samples():
    return {"two-packets.pcap": capture(pcap)}


def test_values():
    udp, tcp = (packet["frame"]["payload"]["payload"] for packet in tree("pcap/two-packets.pcap")["packets"])
    assert (udp["destination_port"], udp["data"], tcp["sequence_number"]) == (53, b"ring".hex(), 7)


def test_edit():
    edited = assigned("pcap/two-packets.pcap", f"packets[0].frame.payload.payload.data={b'a spring!'.hex()}")
    assert read(pcap, edited) == frames(b"a spring!")
