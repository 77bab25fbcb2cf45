format: sfo
doc: The PARAM.SFO that describes a game or a save of the PSP, PS3, Vita or PS4.
detect:
  magic: [0, PSF]

types:
  File:
    fields:
      _: { magic: [0, PSF] }
      version: { type: u32, show: hex }
      key_table_start: { type: u32, hidden: true }
      data_table_start: { type: u32, hidden: true }
      entries: { type: 'Entry[u32]', key: key }

      data_table: { hidden: true, type: 'bytes[]', at: data_table_start, target_align: 4 }

  Entry:
    fields:
      key_offset: { type: u16, hidden: true }
      key: { type: cstring, at: _parent.key_table_start + key_offset, target_align: 1 }
      format: Format
      length: { type: u32, hidden: true, write: 'if format == utf8 and (_ > 0 or value != "") then value.to_bytes.size + 1 else _' }
      max_length: { type: u32, doc: The room that the value has. }
      data_offset: { type: u32, hidden: true }
      value:
        in: _parent.data_table
        at: data_offset
        target_align: 4
        switch: if max_length == 0 then Format(0) else format
        cases:
          utf8: { first_of: ['char[max(max_length, 0)]', 'bytes[max_length]'], valid: _.to_bytes.size < max_length or _.to_bytes.size == length }
          int32: u32
          _: bytes[max_length]

enums:
  Format: { type: u16, values: { utf8_special: 0x0004, utf8: 0x0204, int32: 0x0404 } }
