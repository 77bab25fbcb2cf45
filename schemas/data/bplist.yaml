format: bplist
doc: Apple's binary property list. Equal values are stored once, so an edit to one changes all of them.
detect:
  magic: bplist0
endian: big
target_align: 1

types:
  File:
    fields:
      _: { magic: bplist }
      version: char[2]
      root: { type: Object, at: 'offsets[trailer.top_object]' }
      trailer: { type: Trailer, at: _io.size - 32 }
      offsets: { hidden: true, type: 'Unsigned(trailer.offset_size)[trailer.object_count]', at: trailer.offset_table }

  Trailer:
    fields:
      sort_version: { offset: 5, type: u8 }
      offset_size: u8
      reference_size: u8
      object_count: u64
      top_object: u64
      offset_table: u64

  Object:
    let:
      small: u8:4
      kind: Kind:4
      large: { if: small == 15 and kind.to_i >= 4 and kind != uid, type: Object }
      count: { value: large ?? small }
    switch: kind
    cases:
      simple: { value: if small == 0 then null else small == 9 }
      int: { switch: small, cases: { 0: u8, 1: u16, 2: u32, 3: s64, 4: s128 } }
      real: { switch: small, cases: { 2: f32, 3: f64 } }
      date: Date
      data: bytes[count]
      ascii_string: { type: 'char[count]', encoding: latin1 }
      unicode_string: { type: 'char[count * 2]', encoding: utf-16be }
      uid: Uid(small + 1)
      [array, set]: Reference[count]
      dictionary: Dictionary(count)

  Reference:
    let: { number: Unsigned(_root.trailer.reference_size) }
    type: Object
    at: _root.offsets[number]

  Dictionary:
    params: { count: u64 }
    let: { keys: 'Reference[count]' }
    type: Reference[count]
    name: keys[_index]

  Date:
    fields: { seconds_since_2001: f64 }

  Uid:
    params: { size: u8 }
    fields: { uid: Unsigned(size) }

  Unsigned:
    params: { size: u8 }
    switch: size
    cases: { 1: u8, 2: u16, 3: u24, 4: u32, 8: u64 }

enums:
  Kind:
    type: u8
    values: { simple: 0, int: 1, real: 2, date: 3, data: 4, ascii_string: 5, unicode_string: 6, uid: 8, array: 10, set: 12, dictionary: 13 }
