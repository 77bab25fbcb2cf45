format: png
doc: |
  A PNG picture, or an animated APNG. It follows the third edition of the specification.
  The `data` of all IDAT chunks is one zlib stream, which the hidden `scanlines` unpacks.
detect:
  magic: [[0x89, PNG, 0x0D, 0x0A, 0x1A, 0x0A]]
endian: big
encoding: latin1
summary: 'f"{header.width}x{header.height}, {header.bit_depth}-bit {header.color_type}"'
constants:
  channels: { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }

types:
  Png:
    fields:
      _: { magic: [0x89, PNG, 0x0D, 0x0A, 0x1A, 0x0A] }
      chunks: { type: 'Chunk[]', until: _.type == "IEND", key: type }
      trailer: { if: not _io.eof, type: 'bytes[]', holds: auto }
      header: { hidden: true, value: 'chunks.find(_.type == "IHDR").data.as<Header>' }
      scanlines:
        hidden: true
        doc: Still filtered. An interlaced picture has the rows of its seven passes, as bytes.
        in: chunks.filter(_.type == "IDAT").map(_.data)
        codec: zlib
        switch: header.interlace_method
        cases: { none: 'Scanline[header.height]', _: 'bytes[]' }

  Chunk:
    fields:
      length: u32
      type: char[4]
      data: { size: length, first_of: [Data(type), 'bytes[]'] }
      crc: { type: u32, show: hex, checksum: 'crc32(stored)' }
      stored: { hidden: true, type: 'bytes[length + 4]', at: type._offset }

  Data:
    params: { type: any }
    switch: type
    cases:
      IHDR: Header
      PLTE: Rgb[]
      tRNS: Samples
      bKGD: Samples
      sBIT: u8[]
      hIST: u16[]
      gAMA: Scaled
      cHRM: Chromaticities
      sRGB: RenderingIntent
      iCCP: Profile
      cICP: CodePoints
      cLLI: LightLevel
      pHYs: PhysicalSize
      tIME: Time
      tEXt: Text
      zTXt: CompressedText
      iTXt: InternationalText
      eXIf: { type: 'bytes[]', holds: auto } # Naming `tiff` here would load it for every PNG.
      acTL: AnimationControl
      fcTL: FrameControl
      fdAT: FrameData
      _: bytes[]

  Header:
    fields:
      width: u32
      height: u32
      bit_depth: u8
      color_type: ColorType
      compression_method: u8
      filter_method: u8
      interlace_method: Interlace
      row_size: { hidden: true, value: '(width * channels[color_type.to_i] * bit_depth + 7) / 8' }
  Scanline:
    fields: { filter: Filter, data: 'bytes[_root.header.row_size]' }
  Rgb: u8[3]
  Samples:
    switch: _root.chunks[0].data.as<Header>.color_type
    cases: { indexed: 'u8[]', _: 'u16[]' }
  Scaled: { type: u32, show: _ / 100000.0 }
  Point:
    fields: { x: Scaled, y: Scaled }
  Chromaticities:
    fields: { white_point: Point, red: Point, green: Point, blue: Point }
  Profile:
    fields:
      name: cstring
      compression_method: { type: u8, default: 0 }
      profile: { type: 'bytes[]', codec: zlib }
  CodePoints:
    fields: { color_primaries: u8, transfer_function: u8, matrix_coefficients: u8, video_full_range: bool }
  LightLevel:
    fields: { max_content: u32, max_frame_average: u32 }
  PhysicalSize:
    fields: { pixels_per_unit_x: u32, pixels_per_unit_y: u32, unit: Unit }
  Time:
    fields: { year: u16, month: u8, day: u8, hour: u8, minute: u8, second: u8 }
  Text:
    fields: { keyword: cstring, text: 'char[]' }
  CompressedText:
    fields:
      keyword: cstring
      compression_method: { type: u8, default: 0 }
      text: { type: 'char[]', codec: zlib }
  InternationalText:
    fields:
      keyword: cstring
      compressed: bool
      compression_method: { type: u8, default: 0 }
      language: cstring
      translated_keyword: { type: cstring, encoding: utf-8 }
      text: { type: 'char[]', encoding: utf-8, codec: { switch: compressed, cases: { true: zlib, false: none } } }
  AnimationControl:
    fields: { num_frames: u32, num_plays: u32 }
  FrameControl:
    fields:
      sequence_number: u32
      width: u32
      height: u32
      x_offset: u32
      y_offset: u32
      delay_num: u16
      delay_den: u16
      dispose_op: DisposeOp
      blend_op: BlendOp
  FrameData:
    fields: { sequence_number: u32, frame_data: 'bytes[]' }

enums:
  ColorType: { type: u8, values: { greyscale: 0, truecolor: 2, indexed: 3, greyscale_alpha: 4, truecolor_alpha: 6 } }
  Interlace: { type: u8, values: [none, adam7] }
  Filter: { type: u8, values: [none, sub, up, average, paeth] }
  RenderingIntent: { type: u8, values: [perceptual, relative_colorimetric, saturation, absolute_colorimetric] }
  Unit: { type: u8, values: [unknown, metre] }
  DisposeOp: { type: u8, values: [none, background, previous] }
  BlendOp: { type: u8, values: [source, over] }
