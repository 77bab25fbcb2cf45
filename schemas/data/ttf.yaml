format: ttf
doc: A TrueType or OpenType font, or a collection of them. It follows OpenType 1.9.
detect:
  names: ['*.ttf', '*.otf', '*.ttc', '*.otc']
  magic: [[0, 1, 0, 0, 0], 'true', OTTO, ttcf]
endian: big
target_align: 4
functions:
  sum_of_words: 'bytes => (0..4).map(at => (0..(bytes.size + 3 - at) / 4).fold(0, (sum, word) => sum + bytes[4 * word + at]) << (24 - 8 * at)).sum & 0xFFFFFFFF'

types:
  File: { switch: _io.peek(4) == "ttcf", cases: { true: Collection, false: Font } }

  Collection:
    fields: { _: { magic: ttcf }, major_version: u16, minor_version: u16, fonts: 'Font*[u32]' }

  Font:
    fields:
      sfnt_version: { type: u32, show: hex }
      num_tables: { type: u16, valid: _ > 0 }
      search_range: { type: u16, write: { first_of: ['16 << floor(log2(num_tables))', _] } }
      entry_selector: { type: u16, write: { first_of: ['floor(log2(num_tables))', _] } }
      range_shift: { type: u16, write: { first_of: ['16 * num_tables - (16 << floor(log2(num_tables)))', _] } }
      tables: { type: 'Table[num_tables]', key: tag }

      head: { hidden: true, value: tables.find(_.tag == "head").content }
      maxp: { hidden: true, value: tables.find(_.tag == "maxp").content }
      loca: { hidden: true, value: tables.find(_.tag == "loca").content }
      file: { hidden: true, type: 'bytes[]', at: 0 }

  Table:
    fields:
      tag: { type: 'char[4]', encoding: latin1 }
      checksum:
        type: u32
        show: hex
        write: { first_of: ['sum_of_words(raw) - (if tag == "head" then content.checksum_adjustment else 0) & 0xFFFFFFFF', _] }
      offset: u32
      length: u32
      content:
        at: offset
        size: length
        switch: tag
        cases:
          head: Head(_parent.file)
          hhea: { first_of: [HorizontalHeader, 'bytes[]'] }
          maxp: MaximumProfile
          name: { first_of: [Naming, 'bytes[]'] }
          cmap: { first_of: [CharacterMaps, 'bytes[]'] }
          'OS/2': { first_of: [Metrics, 'bytes[]'] }
          loca: { switch: _parent.head.index_to_loc_format, cases: { 0: 'u16[]', _: 'u32[]' } }
          glyf: Glyphs(_parent.loca ?? [0], if _parent.head.index_to_loc_format == 0 then 2 else 1)
          _: bytes[]

      raw: { hidden: true, type: 'bytes[length]', at: offset }

  Head:
    params: { file: any }
    fields:
      version: { type: u32, show: hex }
      font_revision: Fixed
      checksum_adjustment: { type: u32, show: hex, write: { first_of: ['0xB1B0AFBA - sum_of_words(file) + _ & 0xFFFFFFFF', _] } }
      magic_number: { type: u32, show: hex }
      flags: { type: u16, show: bin }
      units_per_em: u16
      created: { type: s64, doc: Seconds since 1904. }
      modified: s64
      bounds: { type: Bounds, inline: true }
      mac_style: u16
      lowest_rec_ppem: u16
      font_direction_hint: s16
      index_to_loc_format: s16
      glyph_data_format: s16

  HorizontalHeader:
    fields:
      { version: Fixed, ascender: s16, descender: s16, line_gap: s16, advance_width_max: u16, min_left_side_bearing: s16,
        min_right_side_bearing: s16, x_max_extent: s16, caret_slope_rise: s16, caret_slope_run: s16, caret_offset: s16,
        _: 'pad[8]', metric_data_format: s16, number_of_h_metrics: u16 }

  MaximumProfile:
    fields: { version: { type: u32, show: hex }, num_glyphs: u16, limits: 'u16[]' }

  Metrics:
    fields:
      version: u16
      x_avg_char_width: s16
      weight_class: u16
      width_class: u16
      type: { type: u16, show: hex }
      script_metrics: s16[10]
      family_class: s16
      panose: bytes[10]
      unicode_range: bytes[16]
      vendor_id: { type: 'char[4]', encoding: latin1 }
      selection: { type: u16, show: bin }
      first_char_index: u16
      last_char_index: u16
      rest: bytes[]

  Naming:
    fields:
      version: u16
      count: u16
      storage_offset: u16
      records: NameRecord[count]

  NameRecord:
    fields:
      platform_id: Platform
      encoding_id: u16
      language_id: u16
      name_id: NameId
      length: { type: u16, hidden: true }
      offset: { type: u16, hidden: true }
      text:
        at: _parent.storage_offset + offset
        size: length
        target_align: 1
        switch: platform_id == macintosh
        cases:
          true: { type: 'char[]', encoding: macintosh }
          false: { first_of: [{ type: 'char[]', encoding: utf-16be }, 'bytes[]'] }

  CharacterMaps:
    fields: { version: u16, maps: 'EncodingRecord[u16]' }

  EncodingRecord:
    fields: { platform_id: Platform, encoding_id: u16, subtable: { type: Subtable*, target_align: 1 } }

  Subtable:
    fields:
      format: u16
      mapping: { switch: format, cases: { 4: Segments, [12, 13]: Groups, _: { value: null } }, inline: true }

  Segments:
    fields:
      length: u16
      language: u16
      seg_count_x2: u16
      _: pad[6]
      end_code: u16[seg_count_x2 / 2]
      _1: pad[2]
      start_code: u16[seg_count_x2 / 2]
      id_delta: s16[seg_count_x2 / 2]
      id_range_offset: u16[seg_count_x2 / 2]

  Groups:
    fields: { _: 'pad[2]', length: { type: u32, write: groups._end - _start + 2 }, language: u32, groups: 'Group[u32]' }

  Group:
    fields: { start_char_code: u32, end_char_code: u32, start_glyph_id: u32 }

  Glyphs:
    params: { offsets: any, unit: u8 }
    for: glyph in 0..offsets.size - 1
    at: offsets[glyph] * unit
    size: max(offsets[glyph + 1] - offsets[glyph], 0) * unit
    first_of: [Glyph, 'bytes[]']

  Glyph:
    fields:
      number_of_contours: { type: s16, doc: '-1 for one that is made of others.' }
      bounds: { type: Bounds, inline: true }
      outline: bytes[]

  Bounds:
    fields: { x_min: s16, y_min: s16, x_max: s16, y_max: s16 }

  Fixed: { type: s32, show: _ / 65536.0 }

enums:
  Platform: { type: u16, values: [unicode, macintosh, iso, windows, custom] }
  NameId:
    type: u16
    values:
      [copyright, family, subfamily, unique_id, full_name, version, postscript_name, trademark, manufacturer, designer,
       description, vendor_url, designer_url, license, license_url, reserved, typographic_family, typographic_subfamily]
