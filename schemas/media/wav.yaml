format: wav
doc: |
  A WAVE sound, as RIFF, RIFX, RF64 or BW64. Plain samples open as numbers, with the channels interleaved.
  A size that passes the end of the file is taken to mean all the rest, as programs that write to a pipe leave it.
detect:
  magic: { at: 8, bytes: WAVE }
  size: if format == null then null else if size != 0xFFFFFFFF then size + 8 else chunks.find(_.id == "data")._end
imports: [id3]
encoding: latin1
layouts:
  little: { endian: little }
  big: { endian: big }
summary: 'f"{format.samples_per_sec} Hz, {format.bits_per_sample}-bit {format.coding}"'

types:
  Wave:
    fields:
      id: { type: 'char[4]', valid: '(_ == "RIFX") == (_layout.name == "big")' }
      size: u32
      _: { magic: WAVE }
      chunks:
        type: Chunk[]
        size: if size < 4 or size - 4 > _io.size - 12 then _io.size - 12 else size - 4
        while: _io.size - _io.pos >= 8
        key: id
      trailer: { if: not _io.eof, type: 'bytes[]' }
      format: { hidden: true, value: 'chunks.find(_.id == "fmt ").data.as<Format>' }

  Chunk:
    fields:
      id: char[4]
      size: { type: u32, default: 0 }
      data:
        size: >-
          if id == "data" and size == 0xFFFFFFFF and _root.id != "RIFF" then _root.chunks[0].data.as<Sizes>.data_size
          else if size > _io.size - _start - 8 then _io.size - _io.pos else size
        first_of: [Data(id), 'bytes[]']
      _: { if: size & 1 == 0 or not _io.eof, align: 2, type: 'pad[0]' }

  Data:
    params: { id: any }
    switch: id
    cases:
      'fmt ': Format
      data: { type: 'bytes[]', holds: { switch: _root.format.is_plain, cases: { true: Samples } } }
      ds64: Sizes
      fact: u32
      LIST: List
      'cue ': CuePoint[u32]
      [labl, note]: Label
      smpl: Sampler
      bext: Broadcast
      PEAK: Peaks
      [iXML, axml, _PMX]: Text
      ['id3 ', 'ID3 ']: { type: id3.Tag, endian: big }
      _: bytes[]

  Format:
    fields:
      format_tag: FormatTag
      channels: u16
      samples_per_sec: u32
      avg_bytes_per_sec: u32
      block_align: u16
      bits_per_sample: { if: not _io.eof, type: u16 }
      extra_size: { if: not _io.eof, type: u16 }
      extensible: { if: format_tag == FormatTag::extensible, type: Extensible }
      extra: { if: not _io.eof, type: 'bytes[]' }
      coding: { hidden: true, value: extensible.sub_format ?? format_tag }
      sample: { hidden: true, value: 'f"{coding} {block_align / max(channels, 1)}"' }
      is_plain: { hidden: true, value: coding == pcm or coding == ieee_float }
  Extensible:
    fields:
      valid_bits_per_sample: u16
      channel_mask: Speakers
      sub_format: { type: FormatTag, doc: The start of a GUID. }
      sub_format_rest: bytes[14]
  Samples:
    switch: _root.format.sample
    cases:
      'pcm 1': u8[]
      'pcm 2': s16[]
      'pcm 3': s24[]
      'pcm 4': s32[]
      'ieee_float 4': f32[]
      'ieee_float 8': f64[]
      _: bytes[]

  Sizes:
    doc: In RF64, these stand for the sizes that are 0xFFFFFFFF.
    fields:
      riff_size: { type: u64, write: _root.chunks._end - _root.size._end }
      data_size: u64
      sample_count: { type: u64, write: if _root.format.is_plain and _ != 0 then data_size / _root.format.block_align else _ }
      table: bytes[]
  List:
    fields:
      type: char[4]
      chunks: { switch: type, cases: { INFO: { type: 'Info[]', key: id }, _: 'Chunk[]' } }
  Info:
    fields:
      id: char[4]
      size: { type: u32, default: 0 }
      text: { size: size, type: Text }
      _: { if: size & 1 == 0 or not _io.eof, align: 2, type: 'pad[0]' }
  Text: { first_of: [{ type: cstring, encoding: utf-8 }, cstring, { type: 'char[]', encoding: utf-8 }, 'char[]'] }
  CuePoint:
    fields: { id: u32, position: u32, chunk: 'char[4]', chunk_start: u32, block_start: u32, sample_offset: u32 }
  Label:
    fields: { cue_point: u32, text: Text }
  Sampler:
    fields:
      manufacturer: u32
      product: u32
      sample_period: u32
      midi_unity_note: u32
      midi_pitch_fraction: u32
      smpte_format: u32
      smpte_offset: u32
      loop_count: u32
      sampler_data_size: u32
      loops: Loop[loop_count]
      sampler_data: bytes[sampler_data_size]
  Loop:
    fields: { cue_point: u32, type: LoopType, start: u32, end: u32, fraction: u32, play_count: u32 }
  Broadcast:
    fields:
      description: char[256]
      originator: char[32]
      originator_reference: char[32]
      origination_date: char[10]
      origination_time: char[8]
      time_reference: u64
      version: u16
      umid: bytes[64]
      loudness: s16[5]
      _: pad[180]
      coding_history: char[]
  Peaks:
    fields: { version: u32, time: { type: u32, show: unix_time }, peaks: 'Peak[]' }
  Peak:
    fields: { value: f32, position: u32 }

enums:
  FormatTag:
    type: u16
    values: { pcm: 1, ms_adpcm: 2, ieee_float: 3, alaw: 6, mulaw: 7, ima_adpcm: 0x11, gsm610: 0x31, mpeg: 0x50, mpeg_layer3: 0x55, extensible: 0xFFFE }
  LoopType: { type: u32, values: [forward, alternating, backward] }
flags:
  Speakers:
    type: u32
    values:
      [
        front_left, front_right, front_center, low_frequency, back_left, back_right, front_left_of_center, front_right_of_center,
        back_center, side_left, side_right, top_center, top_front_left, top_front_center, top_front_right, top_back_left,
        top_back_center, top_back_right,
      ]
