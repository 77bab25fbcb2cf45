format: msgpack
doc: MessagePack, a binary form of JSON. A value keeps its format, so an edit must fit that.
detect:
  names: ['*.msgpack', '*.mpk', '*.mp']
  fit: more == null and _io.size >= 8 and (first >> 4 == 8 or first == 0xDE) and value.all(_.key._bytes.size > 1)
endian: big

types:
  File:
    fields:
      value: Value
      more: { if: not _io.eof, type: 'Value[]' }
      first: { hidden: true, type: u8, at: 0 }

  Value:
    switch: if _io.eof then 0 else _io.peek(1).first
    cases:
      0x00..=0x7F: u8
      0xE0..=0xFF: s8
      _: Tagged

  Tagged:
    let: { format: u8 }
    switch: format
    cases:
      0x80..=0x8F: { type: 'Pair[format - 0x80]', key: key }
      0x90..=0x9F: Value[format - 0x90]
      0xA0..=0xBF: { first_of: ['char[format - 0xA0]', 'bytes[format - 0xA0]'] }
      0xC0: { value: null }
      [0xC2, 0xC3]: { value: format == 0xC3 }
      0xC4: bytes[u8]
      0xC5: bytes[u16]
      0xC6: bytes[u32]
      0xC7: Extension<u8>
      0xC8: Extension<u16>
      0xC9: Extension<u32>
      0xCA: f32
      0xCB: f64
      0xCC: u8
      0xCD: u16
      0xCE: u32
      0xCF: u64
      0xD0: s8
      0xD1: s16
      0xD2: s32
      0xD3: s64
      0xD4..=0xD8: FixedExtension(1 << (format - 0xD4))
      0xD9: { first_of: ['char[u8]', 'bytes[u8]'] }
      0xDA: { first_of: ['char[u16]', 'bytes[u16]'] }
      0xDB: { first_of: ['char[u32]', 'bytes[u32]'] }
      0xDC: Value[u16]
      0xDD: Value[u32]
      0xDE: { type: 'Pair[u16]', key: key }
      0xDF: { type: 'Pair[u32]', key: key }

  Pair:
    fields: { key: Value, value: Value }

  Extension<Size>:
    fields: { size: Size, type: s8, data: 'bytes[size]' }

  FixedExtension:
    params: { size: u8 }
    fields: { type: s8, data: 'bytes[size]' }
