format: webp
doc: A WebP picture or animation, lossy or lossless. It follows RFC 9649. The coded pixels stay bytes.
detect:
  magic: { at: 8, bytes: WEBPVP8 }

types:
  WebP:
    fields:
      _: { magic: RIFF }
      size: u32
      _1: { magic: WEBP }
      chunks: { type: 'Chunk[]', size: size - 4, key: id }
      trailer: { if: not _io.eof, type: 'bytes[]' }

  Chunk:
    fields:
      id: { type: 'char[4]', encoding: latin1 }
      size: u32
      data:
        size: size
        switch: id
        cases:
          'VP8 ': Lossy
          VP8L: Lossless
          VP8X: Extended
          ALPH: Alpha
          ANIM: Animation
          ANMF: Frame
          EXIF: { first_of: [PrefixedExif, { type: 'bytes[]', holds: tiff }] }
          'XMP ': { first_of: ['char[]', 'bytes[]'] }
          _: bytes[]
      _: { align: 2, type: 'pad[0]' }

  Lossy:
    fields:
      frame_type: u24:1
      version: u24:3
      show_frame: u24:1
      first_partition_size: u24:19
      _: { magic: [0x9D, 0x01, 0x2A] }
      width: u16:14
      horizontal_scale: u16:2
      height: u16:14
      vertical_scale: u16:2
      bitstream: bytes[]
  Lossless:
    fields:
      _: { magic: [0x2F] }
      width_minus_one: u32:14
      height_minus_one: u32:14
      alpha_is_used: u32:1
      version: u32:3
      bitstream: bytes[]
  Extended:
    fields: { flags: Features, canvas_width_minus_one: u24, canvas_height_minus_one: u24 }
  Alpha:
    fields: { compression: 'u8:2', filtering: 'u8:2', preprocessing: 'u8:2', _: 'u8:2', bitstream: 'bytes[]' }
  Animation:
    fields: { background_color: { type: u32, show: hex }, loop_count: u16 }
  Frame:
    fields:
      x: { type: u24, doc: 'Half the distance from the left, as `y` is from the top.' }
      y: u24
      width_minus_one: u24
      height_minus_one: u24
      duration: { type: u24, doc: In milliseconds. }
      flags: FrameFlags
      chunks: { type: 'Chunk[]', key: id }
  PrefixedExif:
    doc: Some writers keep the start of JPEG's segment.
    fields:
      _: { magic: [Exif, 0, 0] }
      exif: { type: 'bytes[]', holds: tiff }

flags:
  Features: { type: u32, values: { animation: 0x02, xmp: 0x04, exif: 0x08, alpha: 0x10, icc_profile: 0x20 } }
  FrameFlags: { type: u8, values: [dispose_to_background, do_not_blend] }
