format: depot
doc: One of each thing that a patch can change.
target_align: 1
types:
  Depot:
    fields:
      largest: u64
      least: s64
      narrow: f32[3]
      wide: f64
      truth: bool
      short: bytes[2]
      long: bytes[48]
      colour: Colour
      options: Options
      notes: cstring
      keyed: { type: 'Pair[u8]', key: id }
      named: { type: 'Pair[u8]', name: 'f"no. {_.id}"' }
      plain: Pair[u8]
      marks: u8[u8]
      first: Link*
  Pair:
    fields: { id: u8, value: u8 }
  Link:
    fields: { value: u8, next: Link* }
enums:
  Colour: { type: u8, values: { red: 0, 'null': 1 } }
flags:
  Options: { type: u8, values: { bold: 1, wide: 2 } }
