format: ogg
doc: |
  An Ogg stream of Vorbis, Opus, FLAC or Theora. It follows RFC 3533.
  The codecs' first headers and comments are read. Other packets stay bytes, as do the parts of one that spans pages.
detect:
  magic: OggS
imports: [flac]

types:
  Ogg:
    fields:
      pages: { type: 'Page[]', while: '_io.peek(4) == "OggS"' }
      trailer: { if: not _io.eof, type: 'bytes[]' }

  Page:
    fields:
      _: { magic: OggS }
      version: u8
      header_type: HeaderType
      granule_position: s64
      serial_number: { type: u32, show: hex }
      sequence_number: u32
      crc:
        type: u32
        show: hex
        checksum: crc32_ogg("OggS", version, header_type, granule_position, serial_number, sequence_number, "\0\0\0\0", page_segments, sizes, packets)
      page_segments: u8
      sizes: { hidden: true, type: 'Lacing[]', size: page_segments }
      packets:
        for: size in sizes
        size: size
        switch: granule_position <= 0 and not (_index == 0 and header_type.continued)
        cases: { true: Header, false: 'bytes[]' }
  Lacing:
    doc: A packet's size, as a sum that ends with the first value under 255. Without one, it goes on in the next page.
    let: { values: { type: 'u8[]', until: _ < 255 or _io.eof } }
    value: values.sum
    write: { values: '(0..=_ / 255).map(i => min(_ - i * 255, 255))' }

  Header:
    first_of: [VorbisIdentification, VorbisComment, OpusHead, OpusTags, FlacHead, FlacComment, TheoraIdentification, TheoraComment, 'bytes[]']
  VorbisIdentification:
    fields:
      _: { magic: [1, vorbis] }
      vorbis_version: u32
      audio_channels: u8
      audio_sample_rate: u32
      bitrate_maximum: s32
      bitrate_nominal: s32
      bitrate_minimum: s32
      blocksize_0: u8:4
      blocksize_1: u8:4
      framing: u8
  VorbisComment:
    fields: { _: { magic: [3, vorbis] }, tags: { type: flac.VorbisComment, inline: true }, framing: 'bytes[]' }
  OpusHead:
    fields:
      _: { magic: OpusHead }
      version: u8
      channel_count: u8
      pre_skip: u16
      input_sample_rate: u32
      output_gain: s16
      mapping_family: u8
      channel_mapping: { if: not _io.eof, type: 'bytes[]' }
  OpusTags:
    fields: { _: { magic: OpusTags }, tags: { type: flac.VorbisComment, inline: true }, rest: 'bytes[]' }
  FlacHead:
    endian: big
    fields:
      _: { magic: [0x7F, FLAC] }
      mapping_version: u8[2]
      header_packets: u16
      _1: { magic: fLaC }
      block: flac.Block
  FlacComment: { type: flac.Block, endian: big, valid: _.type == flac.BlockType::vorbis_comment }
  TheoraIdentification:
    endian: big
    fields:
      _: { magic: [0x80, theora] }
      version: u8[3]
      macroblock_columns: u16
      macroblock_rows: u16
      picture_width: u24
      picture_height: u24
      picture_x: u8
      picture_y: u8
      frame_rate: u32[2]
      pixel_aspect_ratio: u24[2]
      color_space: u8
      nominal_bitrate: u24
      rest: bytes[]
  TheoraComment:
    fields: { _: { magic: [0x81, theora] }, tags: { type: flac.VorbisComment, inline: true } }

flags:
  HeaderType: { type: u8, values: [continued, first_page, last_page] }
