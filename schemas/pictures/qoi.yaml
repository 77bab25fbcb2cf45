format: qoi
doc: A picture in the Quite OK Image format. Its coded pixels stay bytes.
detect:
  magic: qoif
endian: big
summary: 'f"{width}x{height}"'

types:
  Qoi:
    fields:
      _: { magic: qoif }
      width: u32
      height: u32
      channels: Channels
      colorspace: Colorspace
      chunks: bytes[_io.peek.index_of([0, 0, 0, 0, 0, 0, 0, 1]) ?? fail("the picture has no end marker, so it may be cut short")]
      _1: { magic: [0, 0, 0, 0, 0, 0, 0, 1] }
      trailer: { if: not _io.eof, type: 'bytes[]' }

enums:
  Channels: { type: u8, values: { rgb: 3, rgba: 4 } }
  Colorspace: { type: u8, values: [srgb, linear] }
