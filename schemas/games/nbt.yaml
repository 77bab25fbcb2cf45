format: nbt
doc: Minecraft's Named Binary Tag, plain or packed. Bedrock's little-endian form is read too.
detect:
  names: ['*.nbt', 'level.dat', 'level.dat_old', 'servers.dat', '*.schem', '*.schematic', '*.litematic', '*.mcstructure']
  magic: [[0x1F, 0x8B, 8], [0x0A, 0]]
layouts:
  java: { endian: big }
  bedrock: { endian: little }

types:
  File:
    fields:
      first: { hidden: true, type: u8, at: 0 }
      header: { if: '_layout.name == "bedrock" and _io.peek(9).slice(1, 4) == [0, 0, 0].to_bytes and _io.peek(9).last == 10', type: BedrockHeader }
      content:
        type: Root
        codec: { switch: first, cases: { 0x1F: gzip, 0x78: zlib, _: none } }
        inline: true

  BedrockHeader:
    fields: { version: u32, size: { type: u32, checksum: _io.size - 8 } }

  Root:
    fields:
      type: { type: TagType, valid: [Compound, List] }
      name: String
      value: Payload(type)

  Compound:
    fields:
      tags: { type: 'Tag[]', while: '_io.peek(1) != [0]', key: name }
      _: { magic: [0] }

  Tag:
    fields: { type: TagType, name: String, value: Payload(type) }

  List:
    fields: { item_type: TagType, count: s32, items: 'Payload(item_type)[if count < 0 then 0 else count]' }

  Payload:
    params: { type: TagType }
    switch: type
    cases:
      Byte: s8
      Short: s16
      Int: s32
      Long: s64
      Float: f32
      Double: f64
      Byte_Array: bytes[u32]
      String: String
      List: List
      Compound: Compound
      Int_Array: s32[u32]
      Long_Array: s64[u32]

  String:
    doc: Java spells NUL, and letters beyond 16 bits, in its own way. Such a text stays bytes.
    first_of: ['char[u16]', 'bytes[u16]']

enums:
  TagType: { type: u8, values: [End, Byte, Short, Int, Long, Float, Double, Byte_Array, String, List, Compound, Int_Array, Long_Array] }
