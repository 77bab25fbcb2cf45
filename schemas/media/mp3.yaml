format: mp3
doc: |
  MPEG audio of layer I, II or III, with ID3 and APE tags. Each frame's coded sound stays bytes.
  So does whatever lies between frames, and a stream with a free bit rate.
detect:
  magic: [[ID3, 2], [ID3, 3], [ID3, 4], [0xFF, 0xFB], [0xFF, 0xFA], [0xFF, 0xF3], [0xFF, 0xF2], [0xFF, 0xE3], [0xFF, 0xFD], [0xFF, 0xFC], [0xFF, 0xF5]]
  names: ['*.mp3', '*.mp2', '*.mpga']
  size: >-
    if id3v2 == null and (frames.size < 2 or frames[0].layer == null or frames[1].layer == null) then null
    else [frames.find((_._bytes[0] != 0xFF or _._sizeof == 1) and not _._bytes.starts_with("APETAGEX"))]
    .map(if _ == null then _io.size else _._offset + (if _._bytes.starts_with("TAG") then 128 else 0))[0]
imports: [id3]
endian: big
bits: msb
constants:
  # In kbit/s, for layers III, II and I.
  mpeg1_bitrates:
    - [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320]
    - [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384]
    - [0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448]
  mpeg2_bitrates:
    - [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160]
    - [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160]
    - [0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256]
  sample_rates: [[11025, 12000, 8000], [0, 0, 0], [22050, 24000, 16000], [44100, 48000, 32000]]

types:
  Mp3:
    fields:
      id3v2: { if: '_io.peek(3) == "ID3"', type: id3.Tag }
      padding: { hidden: true, type: 'u8[]', while: '_io.peek(1) == [0]', default: [] }
      rest: { hidden: true, value: _io.peek }
      id3v1_size: { hidden: true, value: 'if rest.size >= 128 and rest.slice(rest.size - 128).starts_with("TAG") then 128 else 0' }
      frames: { type: 'Item[]', size: _io.size - _io.pos - id3v1_size }
      id3v1: { if: not _io.eof, type: id3.Version1 }
  Item: { first_of: [Frame, ApeTag, id3.Tag, Junk] }
  Junk: bytes[(_io.peek.slice(1).index_of(0xFF) ?? _io.size - _io.pos - 1) + 1]

  Frame:
    fields:
      _: { type: 'u16:11', valid: 0x7FF }
      version: { type: 'Version:2', valid: _.name != null }
      layer: { type: 'Layer:2', valid: _.name != null }
      unprotected: u16:1
      bitrate_index: { type: 'u8:4', valid: _ > 0 and _ < 15, show: 'f"{bitrate} kbit/s"' }
      sample_rate_index: { type: 'u8:2', valid: _ < 3, show: 'f"{sample_rate} Hz"' }
      padding: u8:1
      private: bool:1
      mode: Mode:2
      mode_extension: u8:2
      copyright: bool:1
      original: bool:1
      emphasis: u8:2
      crc:
        if: unprotected == 0
        type: u16
        show: hex
        write: { first_of: ['if layer == III then crc16_cms(bitrate_index._bytes, mode._bytes, data._bytes.slice(0, side_info_size)) else _'] }
        warn: if layer == III then null else f"the CRC of a frame of layer {layer} does not follow an edit (contents {crc32(bitrate_index._bytes, mode._bytes, data):08X})"
      data:
        size: length - (if unprotected == 0 then 6 else 4)
        switch: layer == III and _io.pos < 8 and ["Xing", "Info"].any(_io.peek(xing_offset + 4).ends_with(_))
        cases: { true: { first_of: [Xing(xing_offset), 'bytes[]'] }, false: 'bytes[]' }

      bitrate: { hidden: true, value: '(if version == mpeg1 then mpeg1_bitrates else mpeg2_bitrates)[layer.to_i - 1][bitrate_index]' }
      sample_rate: { hidden: true, value: 'sample_rates[version.to_i][sample_rate_index]' }
      side_info_size: { hidden: true, value: 'if version == mpeg1 then (if mode == mono then 17 else 32) else if mode == mono then 9 else 17' }
      xing_offset: { hidden: true, value: side_info_size - (if unprotected == 0 then 2 else 0) }
      length:
        hidden: true
        value: >-
          if layer == I then (12000 * bitrate / sample_rate + padding) * 4
          else (if layer == III and version != mpeg1 then 72000 else 144000) * bitrate / sample_rate + padding

  Xing:
    doc: A silent first frame that describes the stream.
    params: { offset: u8 }
    fields:
      _: pad[offset]
      id: char[4]
      flags:
        type: XingFlags
        warn: >-
          [_root.frames.filter(_._bytes[0] == 0xFF)]
          .map(sound => f"the sound now has {sound.size} frames in {sound.map(_._sizeof).sum} bytes, and Xing's counts do not follow")[0]
      frame_count: { if: flags.frame_count, type: u32 }
      byte_count: { if: flags.byte_count, type: u32 }
      seek_table: { if: flags.seek_table, type: 'bytes[100]' }
      quality: { if: flags.quality, type: u32 }
      encoder: { type: 'char[9]', encoding: latin1 }
      rest: bytes[]

  ApeTag:
    endian: little
    fields:
      _: { magic: APETAGEX }
      version: u32
      size: u32
      count: u32
      _1: pad[12]
      items: { type: 'ApeItem[count]', size: size - 32, key: key }
      _2: { magic: APETAGEX }
      _3: pad[4]
      footer_size: { hidden: true, type: u32, write: size }
      footer_count: { hidden: true, type: u32, write: count }
      _4: pad[12]
  ApeItem:
    fields:
      size: u32
      flags: u32
      key: cstring
      value: { size: size, switch: flags & 6, cases: { 0: 'char[]', _: 'bytes[]' } }

enums:
  Version: { type: u16, values: { mpeg2_5: 0, mpeg2: 2, mpeg1: 3 } }
  Layer: { type: u16, values: { III: 1, II: 2, I: 3 } }
  Mode: { type: u8, values: [stereo, joint_stereo, dual_channel, mono] }
flags:
  XingFlags: { type: u32, values: [frame_count, byte_count, seek_table, quality] }
