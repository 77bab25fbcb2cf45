format: nds
doc: A cartridge of the Nintendo DS, with its files by name. It follows GBATEK.
detect:
  names: ['*.nds', '*.srl']
  magic: { at: 0x15C, bytes: [0x56, 0xCF] }
encoding: latin1
target_align: 0x200
fill: 0xFF
summary: title

types:
  Rom:
    fields:
      title: char[12]
      game_code: char[4]
      maker_code: char[2]
      unit_code: u8
      encryption_seed: u8
      capacity: { type: u8, show: 'if _ < 16 then f"{128 << _} KiB" else null' }
      region: { offset: 0x1D, type: u8 }
      version: u8
      autostart: u8
      arm9: Program
      arm7: Program
      names: { type: Extent, hidden: true }
      allocations: { type: Extent, hidden: true }
      arm9_overlay_table: { type: Extent, hidden: true }
      arm7_overlay_table: { type: Extent, hidden: true }
      port_settings: u32[2]
      banner: Banner*
      secure_area_checksum: { type: u16, show: hex }
      used_size: { offset: 0x80, type: u32 }
      header_size: u32
      logo: { offset: 0xC0, type: 'bytes[0x9C]' }
      logo_checksum: { type: u16, show: hex, write: crc16_modbus(logo) }
      header_checksum: { type: u16, show: hex, checksum: crc16_modbus(header) }
      arm9_overlays: { type: 'Overlay[]', at: arm9_overlay_table.offset, size: arm9_overlay_table.size }
      arm7_overlays: { type: 'Overlay[]', at: arm7_overlay_table.offset, size: arm7_overlay_table.size }
      root: { if: names.size > 0, type: Directory(0) }

      header: { hidden: true, type: 'bytes[0x15E]', at: 0 }
      name_table: { hidden: true, type: 'bytes[names.size]', at: names.offset }
      files: { hidden: true, type: 'Allocation[]', at: allocations.offset, size: allocations.size }
      used: { hidden: true, type: 'bytes[if used_size <= _io.size then used_size else 0]', at: 0 }

  Extent:
    fields: { offset: u32, size: u32 }

  Allocation:
    fields: { start: u32, end: u32 }

  Program:
    fields:
      offset: { type: u32, hidden: true }
      entry_address: { type: u32, show: hex }
      ram_address: { type: u32, show: hex }
      size: u32
      code: { type: 'bytes[size]', at: offset }

  Overlay:
    fields:
      id: u32
      ram_address: { type: u32, show: hex }
      ram_size: u32
      bss_size: u32
      static_initializers: u32[2]
      file_id: u32
      compressed_size: u32:24
      flags: u32:8
      code: File(file_id)

  Directory:
    params: { number: u16 }
    type: DirectoryRecord
    in: _root.name_table
    at: number * 8

  DirectoryRecord:
    let: { entries_offset: u32, first_file_id: u16 }
    type: Entry(first_file_id)[]
    at: entries_offset
    while: _io.peek(1).any(_ != 0)
    key: name

  Entry:
    params: { first_file_id: u16 }
    fields:
      name_size: { type: 'u8:7', hidden: true }
      is_directory: { type: 'bool:1', hidden: true }
      name: char[name_size]
      directory_id: { if: is_directory, type: u16, hidden: true }
      entries: { if: is_directory, type: Directory(directory_id & 0xFFF) }
      data: { if: not is_directory, type: File(last_file_id) }

      last_file_id: { hidden: true, value: (_previous.last_file_id ?? first_file_id - 1) + (if is_directory then 0 else 1) }

  File:
    params: { id: u16 }
    type: bytes[_root.files[id].end - _root.files[id].start]
    in: _root
    at: _root.files[id].start
    holds: auto

  Banner:
    fields:
      version: u16
      checksum: { type: u16, show: hex, write: 'crc16_modbus(icon, palette, titles)' }
      icon: { offset: 0x20, type: 'bytes[0x200]' }
      palette: bytes[0x20]
      titles: { type: 'Title[6]', doc: 'Japanese, English, French, German, Italian and Spanish.' }

  Title: { first_of: [{ type: 'char[0x100]', encoding: utf-16le }, 'bytes[0x100]'] }
