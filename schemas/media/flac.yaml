format: flac
doc: A FLAC sound, with its tags and pictures. It follows RFC 9639. The coded frames stay bytes.
detect:
  magic: fLaC
imports: [id3]
endian: big
bits: msb

types:
  Flac:
    fields:
      id3v2: { if: '_io.peek(3) == "ID3"', type: id3.Tag }
      _: { magic: fLaC }
      blocks: { type: 'Block[]', until: _.is_last, key: type }
      frames: bytes[]

  Block:
    fields:
      is_last: bool:1
      type: BlockType:7
      length: u24
      data: { size: length, first_of: [Data(type), 'bytes[]'] }
  Data:
    params: { type: BlockType }
    switch: type
    cases:
      streaminfo: StreamInfo
      application: Application
      seek_table: SeekPoint[]
      vorbis_comment: VorbisComment
      cuesheet: Cuesheet
      picture: Picture
      _: bytes[]

  StreamInfo:
    fields:
      minimum_block_size: u16
      maximum_block_size: u16
      minimum_frame_size: u24
      maximum_frame_size: u24
      sample_rate: u64:20
      channels_minus_one: u64:3
      bits_per_sample_minus_one: u64:5
      total_samples: u64:36
      md5: { type: 'bytes[16]', doc: Of the decoded sound. }
  Application:
    fields: { id: { type: 'char[4]', encoding: latin1 }, data: 'bytes[]' }
  SeekPoint:
    fields: { sample_number: u64, offset: { type: u64, doc: From the first frame. }, samples: u16 }
  VorbisComment:
    endian: little
    fields: { vendor: Text, comments: 'Text[u32]' }
  Text: { first_of: ['char[u32]', { type: 'char[u32]', encoding: latin1 }] }
  Cuesheet:
    fields:
      media_catalog_number: char[128]
      lead_in_samples: u64
      is_cd: bool:1
      _: u8:7
      _1: pad[258]
      tracks: Track[u8]
  Track:
    fields:
      offset: u64
      number: u8
      isrc: char[12]
      is_data: bool:1
      pre_emphasis: bool:1
      _: u8:6
      _1: pad[13]
      index_points: IndexPoint[u8]
  IndexPoint:
    fields: { offset: u64, number: u8, _: 'pad[3]' }
  Picture:
    fields:
      _: pad[3]
      picture_type: id3.PictureType
      media_type: Text
      description: Text
      width: u32
      height: u32
      color_depth: u32
      colors: u32
      data: { type: 'bytes[u32]', holds: auto }

enums:
  BlockType: { type: u8, values: [streaminfo, padding, application, seek_table, vorbis_comment, cuesheet, picture] }
