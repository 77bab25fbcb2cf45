format: sqlite
doc: An SQLite 3 database, with the rows of every table and index. It follows the Database File Format.
detect:
  magic: [SQLite format 3, 0]
  size: page_count * (if page_size == 1 then 0x10000 else page_size)
endian: big
resizable: false
functions:
  page_start: 'number => (number - 1) * _root.page_bytes'

types:
  Database:
    fields:
      _: { magic: [SQLite format 3, 0] }
      page_size: u16
      write_version: u8
      read_version: u8
      reserved_space: u8
      payload_fractions: u8[3]
      change_counter: u32
      page_count: u32
      freelist_trunk: u32
      freelist_count: u32
      schema_cookie: u32
      schema_format: u32
      default_cache_size: s32
      largest_root_page: u32
      text_encoding: TextEncoding
      user_version: s32
      incremental_vacuum: u32
      application_id: { type: u32, show: hex }
      version_valid_for: { offset: 92, type: u32 }
      sqlite_version: u32
      schema: Page(1)
      trees:
        doc: The tables and indexes, by name.
        for: row in schema.rows.filter((_.values[3] ?? 0) > 0)
        name: row.values[1]
        type: Page(row.values[3])
        at: page_start(row.values[3])
        warn: if has_indexes then f"indexes do not follow an edit, so run REINDEX (contents {crc32(all):08X})" else null

      page_bytes: { hidden: true, value: if page_size == 1 then 0x10000 else page_size }
      usable: { hidden: true, value: page_bytes - reserved_space }
      has_indexes: { hidden: true, value: 'schema.rows.any(_.values[0] == "index")' }
      all: { hidden: true, type: 'bytes[]', at: 0 }

  Page:
    params: { number: u32 }
    fields:
      page: { value: number }
      type: PageType
      first_freeblock: { type: u16, hidden: true }
      cell_count: u16
      content_start: { type: u16, hidden: true }
      fragmented_bytes: { type: u8, hidden: true }
      right_page: { if: is_interior, type: u32, hidden: true }
      cells: { type: 'Cell(type)*[cell_count]', width: u16, base: page_start(number) }
      right: { if: is_interior, type: Page(right_page), at: page_start(right_page) }

      is_interior: { hidden: true, value: type == table_interior or type == index_interior }
      rows: { hidden: true, value: 'if is_interior then [cells.map(_.left), [right]].flat_map(_).flat_map(_.rows) else cells' }

  Cell:
    params: { type: PageType }
    fields:
      left_page: { if: type == table_interior or type == index_interior, type: u32, hidden: true }
      payload_size: { if: type != table_interior, type: vlq, hidden: true }
      rowid: { if: type == table_interior or type == table_leaf, type: Varint }
      local: { if: type != table_interior, type: 'bytes[local_size]', hidden: true }
      overflow_page: { if: type != table_interior and local_size < payload_size, type: u32, hidden: true }
      left: { if: left_page != null, type: Page(left_page), at: page_start(left_page) }
      record:
        if: type != table_interior
        type: Record
        in: 'if overflow_page == null then local else [[local], overflow.map(_.content)].flat_map(_)'
        inline: true

      max_local: { hidden: true, value: if type == table_leaf then _root.usable - 35 else (_root.usable - 12) * 64 / 255 - 23 }
      min_local: { hidden: true, value: (_root.usable - 12) * 32 / 255 - 23 }
      even_local: { hidden: true, value: min_local + (payload_size - min_local) % (_root.usable - 4) }
      local_size:
        hidden: true
        value: if payload_size <= max_local then payload_size else if even_local <= max_local then even_local else min_local
      overflow:
        hidden: true
        for: index in 0..(payload_size - local_size + _root.usable - 5) / (_root.usable - 4)
        type: Overflow(min(_root.usable - 4, payload_size - local_size - index * (_root.usable - 4)))
        at: page_start(_previous.next ?? overflow_page)

  Overflow:
    params: { size: u32 }
    fields: { next: u32, content: 'bytes[size]' }

  Record:
    fields:
      header_size: { type: vlq, hidden: true }
      serial_types: { type: 'vlq[]', size: header_size - _slot, hidden: true }
      values:
        for: serial in serial_types
        switch: if serial < 12 then serial else 12 + serial % 2
        cases:
          0: { value: null }
          1: s8
          2: s16
          3: s24
          4: s32
          5: s48
          6: s64
          7: f64
          [8, 9]: { value: serial - 8 }
          12: bytes[(serial - 12) / 2]
          13: { type: Text, size: (serial - 13) / 2 }

  Text:
    switch: _root.text_encoding
    cases:
      utf16le: { type: 'char[]', encoding: utf-16le }
      utf16be: { type: 'char[]', encoding: utf-16be }
      _: { first_of: ['char[]', 'bytes[]'] }

  Varint:
    doc: A ninth byte gives all its eight bits.
    switch: _io.peek(8).all(_ >= 0x80)
    cases: { false: vlq, true: LongVarint }

  LongVarint:
    let: { high: 'u8[8]', low: u8 }
    value: 'high.fold(if high[0] >= 0xC0 then -1 else 0, (sum, byte) => sum * 128 + (byte & 0x7F)) * 256 + low'

enums:
  TextEncoding: { type: u32, values: { utf8: 1, utf16le: 2, utf16be: 3 } }
  PageType: { type: u8, values: { index_interior: 2, table_interior: 5, index_leaf: 10, table_leaf: 13 } }
