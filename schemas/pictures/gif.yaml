format: gif
doc: A GIF picture or animation. It follows GIF89a. The LZW-coded pixels stay bytes, in their sub-blocks.
detect:
  magic: [GIF87a, GIF89a]
  size: if blocks.size > 1 and blocks.all(_.introducer.name != null) then blocks._end else null
encoding: latin1
summary: 'f"{width}x{height}"'

types:
  Gif:
    fields:
      _: { magic: GIF }
      version: char[3]
      width: u16
      height: u16
      color_table_size: u8:3
      sorted: bool:1
      color_resolution: u8:3
      has_color_table: bool:1
      background_color_index: u8
      pixel_aspect_ratio: u8
      color_table: { if: has_color_table, type: 'Rgb[2 << color_table_size]' }
      blocks: { type: 'Block[]', while: not _io.eof and _previous.introducer != Introducer::trailer }
      rest: { if: not _io.eof, type: 'bytes[]', holds: auto }
  Rgb: u8[3]

  Block:
    fields:
      introducer: Introducer
      image: { if: introducer == Introducer::image, type: Image }
      label: { if: introducer == extension, type: Label }
      body:
        if: label != null
        switch: label
        cases:
          graphic_control: { first_of: [GraphicControl, Data] }
          application: { first_of: [Looping, Application] }
          comment: SubBlocks<Text>
          _: Data

  Image:
    fields:
      left: u16
      top: u16
      width: u16
      height: u16
      color_table_size: u8:3
      _: u8:2
      sorted: bool:1
      interlaced: bool:1
      has_color_table: bool:1
      color_table: { if: has_color_table, type: 'Rgb[2 << color_table_size]' }
      lzw_minimum_code_size: u8
      data: { type: Data, inline: true }
  GraphicControl:
    fields:
      _: { magic: [4] }
      has_transparent_color: bool:1
      user_input: bool:1
      disposal_method: Disposal:3
      _1: u8:3
      delay_time: { type: u16, doc: In hundredths of a second. }
      transparent_color_index: u8
      _2: { magic: [0] }
  Looping:
    fields:
      _: { magic: [11, NETSCAPE2.0, 3, 1] }
      loop_count: { type: u16, doc: 0 is for ever. }
      _1: { magic: [0] }
  Application:
    fields:
      identifier: char[u8]
      data: { type: Data, inline: true }

  Data: SubBlocks<Bytes>
  Bytes: bytes[u8]
  Text: char[u8]
  SubBlocks<T>:
    fields:
      sub_blocks: { type: 'T[]', while: '_io.peek(1) != [0]' }
      _: { magic: [0] }

enums:
  Introducer: { type: u8, values: { extension: 0x21, image: 0x2C, trailer: 0x3B } }
  Label: { type: u8, values: { plain_text: 0x01, graphic_control: 0xF9, comment: 0xFE, application: 0xFF } }
  Disposal: { type: u8, values: [unspecified, keep, restore_background, restore_previous] }
