format: gb
doc: A cartridge of the Game Boy or the Game Boy Color. It follows the Pan Docs.
detect:
  names: ['*.gb', '*.gbc']
  magic: { at: 0x104, bytes: [0xCE, 0xED, 0x66, 0x66, 0xCC, 0x0D] }
  size: if rom_size <= 8 then 0x8000 << rom_size else null
encoding: latin1
resizable: false
summary: title

types:
  Rom:
    fields:
      vectors: bytes[0x100]
      entry_point: bytes[4]
      logo: bytes[48]
      title: char[15]
      cgb_flag: CgbFlag
      new_licensee_code: char[2]
      sgb_flag: u8
      cartridge_type: CartridgeType
      rom_size: { type: u8, show: 'if _ <= 8 then f"{32 << _} KiB" else null' }
      ram_size: { type: u8, show: 'if _ <= 5 then f"{[0, 2, 8, 32, 128, 64][_]} KiB" else null' }
      destination: Destination
      old_licensee_code: { type: u8, show: hex }
      version: u8
      header_checksum: { type: u8, show: hex, checksum: '(0 - 25 - sum8(all.slice(0x134, 0x14D))) & 0xFF' }
      global_checksum:
        type: u16be
        show: hex
        doc: The console never checks it, so many cartridges have it wrong.
        write: sum16(all.slice(0, 0x14E), all.slice(0x150))
      program: bytes[]

      all: { hidden: true, type: 'bytes[]', at: 0 }

enums:
  CgbFlag: { type: u8, values: { none: 0, enhanced: 0x80, color_only: 0xC0 } }
  Destination: { type: u8, values: [japan, overseas] }
  CartridgeType:
    type: u8
    values:
      { ROM_ONLY: 0x00, MBC1: 0x01, MBC1_RAM: 0x02, MBC1_RAM_BATTERY: 0x03, MBC2: 0x05, MBC2_BATTERY: 0x06, ROM_RAM: 0x08,
        ROM_RAM_BATTERY: 0x09, MMM01: 0x0B, MBC3_TIMER_BATTERY: 0x0F, MBC3_TIMER_RAM_BATTERY: 0x10, MBC3: 0x11,
        MBC3_RAM: 0x12, MBC3_RAM_BATTERY: 0x13, MBC5: 0x19, MBC5_RAM: 0x1A, MBC5_RAM_BATTERY: 0x1B, MBC5_RUMBLE: 0x1C,
        MBC5_RUMBLE_RAM: 0x1D, MBC5_RUMBLE_RAM_BATTERY: 0x1E, MBC6: 0x20, MBC7: 0x22, POCKET_CAMERA: 0xFC, HuC3: 0xFE, HuC1: 0xFF }
