format: writing
types:
  Root:
    fields:
      a: { type: u8, target_align: 4 }
      b: { type: 'u8[2]', sorted: true }
      c: { value: a, default: 1 }
      d: { type: u8, editable: true }
      e: { value: a, write: { a: _ } }
      f: { type: u8, warn: _ + 1 }
      g: Half
  Half:
    let: { raw: u8 }
    value: raw / 2.0
    write: { row: _ * 2 }
