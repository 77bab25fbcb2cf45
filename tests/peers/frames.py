"""Packets for the captures, as dpkt writes them, with their checksums."""

import io

import dpkt


def frames(text=b"ring"):
    udp = dpkt.udp.UDP(sport=1234, dport=53, ulen=8 + len(text), data=text)
    tcp = dpkt.tcp.TCP(sport=4321, dport=80, seq=7, data=b"GET /")
    ip4 = dpkt.ip.IP(src=bytes([192, 0, 2, 1]), dst=bytes([192, 0, 2, 2]), p=17, data=udp)
    ip6 = dpkt.ip6.IP6(src=bytes(15) + b"\1", dst=bytes(15) + b"\2", nxt=6, plen=len(tcp), data=tcp)
    return [bytes(dpkt.ethernet.Ethernet(data=ip4)), bytes(dpkt.ethernet.Ethernet(type=0x86DD, data=ip6))]


def capture(module):
    out = io.BytesIO()
    writer = module.Writer(out)
    for frame in frames():
        writer.writepkt(frame, ts=1_700_000_000)
    return out.getvalue()


def read(module, data):
    return [frame for _, frame in module.Reader(io.BytesIO(data))]
