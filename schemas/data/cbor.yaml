format: cbor
doc: CBOR, a binary form of JSON. It follows RFC 8949. A value keeps its width, so an edit must fit that.
detect:
  names: ['*.cbor']
  magic: [0xD9, 0xD9, 0xF7]
  fit: more == null and _io.size >= 8 and first >> 5 == 5 and second >> 5 == 3
endian: big

types:
  File:
    fields:
      value: Item
      more: { if: not _io.eof, type: 'Item[]' }
      first: { hidden: true, type: u8, at: 0 }
      second: { hidden: true, type: u8, at: 'if first == 0xB8 then 2 else if first == 0xB9 then 3 else 1' }

  Item:
    switch: if _io.eof then 0 else _io.peek(1).first
    cases:
      0x00..=0x17: u8
      0x18..=0x1B: Argument
      [0x20..=0x3B]: Negative
      0x40..=0x5B: ByteString
      0x60..=0x7B: TextString
      0x80..=0x9B: Array
      0xA0..=0xBB: Map
      [0x5F, 0x7F, 0x9F]: Indefinite<Item>
      0xBF: Indefinite<Pair>
      0xC0..=0xDB: Tag
      0xE0..=0xFB: Simple

  Argument:
    doc: The number in an item's first byte, or in up to eight after it.
    let: { small: 'u8:5', major: 'u8:3' }
    switch: small
    cases: { 0..=23: { value: small }, 24: u8, 25: u16, 26: u32, 27: u64 }

  Negative: { let: { argument: Argument }, value: -1 - argument, write: { argument: -1 - _ } }
  ByteString:
    let: &head { small: 'u8:5', major: 'u8:3', large: { if: small >= 24, switch: small, cases: { 24: u8, 25: u16, 26: u32, 27: u64 } } }
    type: bytes[large ?? small]
  TextString: { let: *head, first_of: ['char[large ?? small]', 'bytes[large ?? small]'] }
  Array: { let: *head, type: 'Item[large ?? small]' }
  Map: { let: *head, type: 'Pair[large ?? small]', key: key }

  Pair:
    fields: { key: Item, value: Item }

  Indefinite<T>:
    fields:
      _: u8
      items: { type: 'T[]', while: '_io.peek(1) != [0xFF]' }
      _1: { magic: [0xFF] }

  Tag:
    fields: { tag: Argument, content: Item }

  Simple:
    let: { first: u8 }
    switch: first
    cases:
      [0xF4, 0xF5]: { value: first == 0xF5 }
      [0xF6, 0xF7]: { value: null }
      0xF8: u8
      0xF9: f16
      0xFA: f32
      0xFB: f64
      _: { value: first - 0xE0 }
