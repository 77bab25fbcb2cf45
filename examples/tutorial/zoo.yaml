format: zoo
endian: little
detect: { magic: ZOO1 }

types:
  Root:
    fields:
      _: { magic: ZOO1 }
      int_04: { type: u32, doc: Seen as 2 }
      count: { type: u32, doc: The number of `items` }
      items: { type: "Item[count]*", doc: "40 rows of 16 bytes, at 0x10" }

  Item:
    fields:
      name_00: { type: char*, doc: "40 texts, such as 'lynx 0'" }
      kind_04: { type: Kind04, doc: "Only 0 (12×), 1 (13×), 2 (15×)" }
      float_08: { type: f32, doc: From -92.25 to 151.5 }
      float_0c: { type: f32, doc: From -85.75 to 147.25 }

enums:
  Kind04: { type: u32, values: {} }
