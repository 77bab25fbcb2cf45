"""No registry has an encoder, so the sample follows the Pan Docs. It has none of the logo, and is picked by its name."""

from kit import assigned, tree


def rom(title):
    data = bytearray(0x180)
    data[0x134 : 0x134 + len(title)], data[0x147] = title, 0x1B
    for byte in data[0x134:0x14D]:
        data[0x14D] = (data[0x14D] - byte - 1) % 256
    data[0x14E:0x150] = sum(data).to_bytes(2, "big")
    return bytes(data)


def samples():
    return {"ring.gb": rom(b"RING")}


def test_values():
    values = tree("gb/ring.gb")
    assert (values["title"], values["cartridge_type"]) == ("RING", "MBC5_RAM_BATTERY")


def test_edit():
    assert assigned("gb/ring.gb", "title=SPRING") == rom(b"SPRING")
