format: iso9660
doc: A CD or DVD image. It follows ECMA-119, with Joliet's and Rock Ridge's names.
detect:
  names: ['*.iso']
  magic: { at: 0x8001, bytes: CD001 }
  size: descriptors.find(_.type == primary).volume.volume_space_size * sector
encoding: latin1
target_align: 2048
constants:
  sector: 2048

types:
  Image:
    fields:
      system_area: { type: 'bytes[16 * sector]', hidden: true }
      descriptors: { type: 'Descriptor[]', until: _.type == terminator }

  Descriptor:
    size: sector
    fields:
      type: DescriptorType
      _: { magic: CD001 }
      version: u8
      boot: { if: type == boot_record, type: BootRecord, inline: true }
      volume: { if: type == primary or type == supplementary, type: 'Volume(type == primary)', inline: true }

  BootRecord:
    fields:
      boot_system_identifier: char[32]
      boot_identifier: char[32]
      catalog_location: u32

  Volume:
    params: { is_primary: bool }
    fields:
      volume_flags: u8
      system_identifier: Text(32, is_joliet)
      volume_identifier: Text(32, is_joliet)
      _: pad[8]
      volume_space_size: { type: u32, write: 'max(_, (_io.size + sector - 1) / sector)' }
      _1: { type: u32be, write: volume_space_size }
      escape_sequences: char[32]
      volume_set_size: Both16
      volume_sequence_number: Both16
      logical_block_size: Both16
      path_table_size: Both32
      l_path_table_location: u32
      _2: pad[4]
      m_path_table_location: u32be
      _3: pad[4]
      root: { type: 'Record(is_primary, is_joliet, true)', size: 34 }
      volume_set_identifier: Text(128, is_joliet)
      publisher_identifier: Text(128, is_joliet)
      data_preparer_identifier: Text(128, is_joliet)
      application_identifier: Text(128, is_joliet)
      _4: pad[3 * 37]
      created: Date
      modified: Date
      expires: Date
      effective: Date

      is_joliet: { hidden: true, value: 'not is_primary and escapes.starts_with("%/")' }
      escapes: { hidden: true, type: 'char[3]', at: _start + 81 }
      l_path_table: { hidden: true, type: 'Path[]', at: l_path_table_location * sector, size: path_table_size }
      m_path_table: { hidden: true, type: 'Path[]', at: m_path_table_location * sector, size: path_table_size, endian: big }

  Path:
    fields:
      identifier_length: u8
      _: pad[1]
      location: u32
      parent_number: u16
      _1: pad[identifier_length + identifier_length % 2]
      directory: { type: 'bytes[1]', in: _root, at: location * sector }

  Record:
    doc: A file or a directory. Only the primary volume shows the files' bytes, since the others share them.
    params: { is_primary: bool, is_joliet: bool, is_root: bool }
    fields:
      name: { value: 'rock_ridge_name ?? (if identifier == "" then "." else if identifier == "\u0001" then ".." else identifier.match("^(.*?)\\.?(;1)?$")[1])' }
      length: { type: u8, hidden: true }
      extended_attribute_length: { type: u8, hidden: true }
      location: u32
      _: { type: u32be, write: location }
      size: u32
      _1: { type: u32be, write: size }
      recorded: { type: RecordedDate }
      flags: FileFlags
      _2: pad[6]
      identifier_length: { type: u8, hidden: true }
      identifier: Text(identifier_length, is_joliet and identifier_length > 1)
      _3: pad[1 - identifier_length % 2]
      system_use: { type: 'SystemUse[]', size: length - (_slot - _start), while: '_io.size - _io.pos >= 4 and _io.peek(3)[2] >= 4', hidden: true }

      entries:
        if: flags.directory and (is_root or identifier != "" and identifier != "\u0001")
        type: Listed(is_primary, is_joliet)[]
        in: _root
        at: start
        size: size
        key: name
      data: { if: is_primary and not flags.directory and size > 0, type: 'bytes[size]', in: _root, at: start, holds: auto }
      shared_data: { if: not is_primary and not flags.directory, type: 'bytes[size]', in: _root, at: start, hidden: true }
      start: { hidden: true, value: (location + extended_attribute_length) * sector }
      rock_ridge_name: { hidden: true, value: 'system_use.find(_.signature == "NM").data.slice(1).to_s' }

  Listed:
    doc: No record crosses the end of a sector, so zeros may follow one.
    params: { is_primary: bool, is_joliet: bool }
    fields:
      record: { type: 'Record(is_primary, is_joliet, false)', inline: true }
      _: 'pad[if _io.peek(1).any(_ != 0) then 0 else _io.peek.find_index(_ != 0) ?? _io.size - _slot]'

  SystemUse:
    fields: { signature: 'char[2]', length: u8, version: u8, data: 'bytes[length - 4]' }

  RecordedDate:
    show: 'f"{years_since_1900 + 1900}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"'
    fields: { years_since_1900: u8, month: u8, day: u8, hour: u8, minute: u8, second: u8, quarter_hours_from_gmt: s8 }

  Date:
    fields: { digits: 'char[16]', quarter_hours_from_gmt: s8 }

  Text:
    params: { size: u8, is_wide: bool }
    switch: is_wide
    cases:
      false: char[size]
      true: { first_of: [{ type: 'char[size]', encoding: utf-16be }, 'char[size]'] }

  Both16: { let: { little: u16, big: u16be }, value: little, write: { little: _, big: _ } }
  Both32: { let: { little: u32, big: u32be }, value: little, write: { little: _, big: _ } }

enums:
  DescriptorType: { type: u8, values: { boot_record: 0, primary: 1, supplementary: 2, partition: 3, terminator: 255 } }

flags:
  FileFlags: { type: u8, values: { hidden: 1, directory: 2, associated: 4, record: 8, protection: 0x10, multi_extent: 0x80 } }
