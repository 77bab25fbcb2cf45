format: mp4
doc: |
  An MP4, QuickTime, M4A, HEIF or AVIF file. It follows ISO/IEC 14496-12, with fragments and iTunes' tags.
  The coded samples in `mdat` stay bytes, and the offsets that lead to them follow an edit.
detect:
  magic: [{ at: 4, bytes: ftyp }, { at: 4, bytes: styp }, { at: 4, bytes: moov }, { at: 4, bytes: moof }, { at: 4, bytes: mdat }, { at: 3, bytes: [8, wide] }]
endian: big
bits: msb
encoding: latin1
target_align: 1

types:
  Mp4:
    fields: { boxes: Boxes(""), trailer: { if: not _io.eof, type: 'bytes[]' } }

  Boxes:
    params: { parent: any }
    type: Box(parent)[]
    while: _io.size - _io.pos >= 8 and (parent != "" or _io.peek(8).max > 0)
    key: type
  Box:
    params: { parent: any }
    fields:
      size: { type: u32, default: 8, doc: '1 is for `large_size`, and 0 for all the rest.' }
      type: { switch: 'parent == "ilst" and _io.peek(1) == [0]', cases: { true: u32, false: 'char[4]' } }
      large_size: { if: size == 1, type: u64 }
      body:
        size: if size == 1 then large_size - 16 else if size == 0 then _io.size - _io.pos else size - 8
        # Bytes would hide the offsets in these from an edit.
        switch: '["moov", "trak", "mdia", "minf", "stbl", "stco", "co64", "iloc"].contains(type.to_s)'
        cases: { true: 'Body(type.to_s, parent)', false: { first_of: ['Body(type.to_s, parent)', 'bytes[]'] } }

  Body:
    params: { type: any, parent: any }
    switch: if parent == "ilst" then "item" else if parent == "udta" and type.starts_with("©") then "text" else type
    cases:
      [moov, trak, edts, mdia, minf, dinf, stbl, udta, ilst, item, mvex, moof, traf, mfra, sinf, schi, iprp, ipco, wave, tapt, gmhd]: Boxes(type)
      [ftyp, styp]: FileType
      mvhd: MovieHeader
      tkhd: TrackHeader
      mdhd: MediaHeader
      hdlr: Handler
      elst: Table<Edit>
      [stsd, dref]: Entries(type)
      [avc1, avc3, hvc1, hev1, av01, vp08, vp09, mp4v, jpeg, 'png ', encv, s263, apch, apcn, apcs, apco, ap4h]: VisualSampleEntry
      [mp4a, alac, Opus, fLaC, 'ac-3', 'ec-3', enca, samr, sowt, twos, lpcm, in24, fl32, ima4, '.mp3']: AudioSampleEntry
      avcC: AvcConfiguration
      pasp: u32[2]
      btrt: BitRate
      stts: Table<TimeToSample>
      ctts: Table<CompositionOffset>
      stss: Table<u32>
      stsc: Table<SampleToChunk>
      stsz: SampleSizes
      stco: ChunkOffsets<u32>
      co64: ChunkOffsets<u64>
      saio: AuxiliaryOffsets
      meta: Meta
      keys: Table<Key>
      data: Value
      [mean, name]: { switch: parent, cases: { udta: Text, _: Name } }
      text: { switch: parent, cases: { udta: QuickTimeText, _: 'bytes[]' } }
      trex: TrackExtends
      mfhd: FragmentHeader
      tfhd: TrackFragmentHeader
      [tfdt, mehd]: Duration
      trun: TrackRun
      sidx: SegmentIndex
      tfra: RandomAccess
      mfro: RandomAccessSize
      iloc: ItemLocations
      iinf: ItemInfos
      infe: ItemInfo
      ispe: ImageExtents
      uuid: UserBox
      _: bytes[]

  Full:
    doc: How most boxes start.
    fields: { version: u8, flags: { type: u24, show: hex } }
  Wide:
    params: { version: u8 }
    switch: version
    cases: { 0: u32, _: u64 }
  Sized:
    params: { size: u8 }
    switch: size
    cases: { 1: u8, 2: u16, 3: u24, 4: u32, 8: u64 }
  Time: { params: { version: u8 }, type: Wide(version), doc: Seconds since 1904. }
  Fixed: { type: s32, show: _ / 65536.0 }
  Text: { first_of: [{ type: 'char[]', encoding: utf-8 }, 'char[]'] }
  Place: { type: 'bytes[0]', doc: A place in the file. The offset that leads to it follows when bytes move. }
  Table<T>:
    fields: { full: &full { type: Full, inline: true }, entries: 'T[u32]' }
  Entries:
    params: { type: any }
    fields: { full: *full, entries: { type: 'Box(type)[u32]', key: type } }

  FileType:
    fields: { major_brand: 'char[4]', minor_version: u32, compatible_brands: 'char[][4]' }
  MovieHeader:
    fields:
      full: *full
      creation_time: Time(version)
      modification_time: Time(version)
      timescale: u32
      duration: Wide(version)
      rate: Fixed
      volume: s16
      _: pad[10]
      matrix: s32[9]
      _1: pad[24]
      next_track_id: u32
  TrackHeader:
    fields:
      full: *full
      creation_time: Time(version)
      modification_time: Time(version)
      track_id: u32
      _: pad[4]
      duration: Wide(version)
      _1: pad[8]
      layer: s16
      alternate_group: s16
      volume: s16
      _2: pad[2]
      matrix: s32[9]
      width: Fixed
      height: Fixed
  MediaHeader:
    fields:
      full: *full
      creation_time: Time(version)
      modification_time: Time(version)
      timescale: u32
      duration: Wide(version)
      language: { type: u16, show: 'if _ < 0x400 then "Macintosh" else [10, 5, 0].map(n => _ >> n & 31 | 0x60).to_bytes.to_s("latin1")' }
      quality: u16
  Handler:
    fields:
      full: *full
      component_type: { type: 'char[4]', doc: "Only QuickTime has one, and a count before the name." }
      handler_type: char[4]
      _: pad[12]
      name:
        switch: component_type == ""
        cases: { true: { first_of: [{ type: cstring, encoding: utf-8 }, Text] }, false: { first_of: ['char[u8]', Text] } }
  Edit:
    fields:
      segment_duration: Wide(_parent.version)
      media_time: { switch: _parent.version, cases: { 0: s32, _: s64 } }
      media_rate: Fixed

  VisualSampleEntry:
    fields:
      _: pad[6]
      data_reference_index: u16
      _1: pad[16]
      width: u16
      height: u16
      resolution: Fixed[2]
      _2: pad[4]
      frame_count: u16
      compressor_name: { type: 'char[u8]', size: 32 }
      depth: u16
      color_table: s16
      boxes: Boxes("entry")
  AudioSampleEntry:
    fields:
      _: pad[6]
      data_reference_index: { type: u16, valid: _ > 0 }
      version: u16
      _1: pad[6]
      channel_count: u16
      sample_size: u16
      _2: pad[4]
      sample_rate: { type: u32, show: _ / 65536.0 }
      quicktime: { if: version > 0, type: 'bytes[if version == 1 then 16 else 36]' }
      boxes: Boxes("entry")
  AvcConfiguration:
    fields:
      version: u8
      profile: u8
      profile_compatibility: u8
      level: u8
      _: u8:6
      length_size_minus_one: u8:2
      _1: u8:3
      sequence_count: u8:5
      sequence_parameter_sets: ParameterSet[sequence_count]
      picture_parameter_sets: ParameterSet[u8]
      extension: bytes[]
  ParameterSet: bytes[u16]
  BitRate:
    fields: { buffer_size: u32, max_bitrate: u32, avg_bitrate: u32 }

  TimeToSample:
    fields: { sample_count: u32, sample_delta: u32 }
  CompositionOffset:
    fields: { sample_count: u32, sample_offset: s32 }
  SampleToChunk:
    fields: { first_chunk: u32, samples_per_chunk: u32, sample_description_index: u32 }
  SampleSizes:
    fields: { full: *full, sample_size: u32, sample_count: u32, entries: { if: sample_size == 0, type: 'u32[sample_count]' } }
  ChunkOffsets<T>:
    fields:
      full: *full
      entries: T[u32]
      chunks: { hidden: true, for: offset in entries, in: _root, at: offset, type: Place }
  AuxiliaryOffsets:
    fields:
      full: *full
      type: { if: flags & 1 == 1, type: 'u32[2]' }
      entries: { type: 'Wide(version)[u32]', warn: 'f"the boxes now have {_root.boxes._sizeof} bytes, and the offsets in `saio` have not followed"' }

  Meta:
    fields:
      full: { if: '_io.peek(4) == [0, 0, 0, 0]', type: u32, doc: QuickTime has no version and flags here. }
      boxes: Boxes("meta")
  Key:
    fields: { size: u32, namespace: 'char[4]', name: 'char[size - 8]' }
  Name:
    fields: { full: *full, name: Text }
  Value:
    fields:
      type: ValueType
      locale: u32
      value:
        switch: type
        cases:
          utf8: Text
          [jpeg, png, bmp]: { type: 'bytes[]', holds: auto }
          signed: { switch: _io.size - 8, cases: { 1: s8, 2: s16, 4: s32, 8: s64, _: 'bytes[]' } }
          _: bytes[]
  QuickTimeText:
    fields: { size: { type: u16, valid: _ > 0 }, language: u16, text: { type: Text, size: size } }
  UserBox:
    fields: { user_type: uuid, data: 'bytes[]' }

  TrackExtends:
    fields:
      full: *full
      track_id: u32
      default_sample_description_index: u32
      default_sample_duration: u32
      default_sample_size: u32
      default_sample_flags: u32
  FragmentHeader:
    fields: { full: *full, sequence_number: u32 }
  Duration:
    fields: { full: *full, time: Wide(version) }
  TrackFragmentHeader:
    fields:
      full: *full
      track_id: u32
      base_data_offset: { if: flags & 0x1 != 0, type: u64 }
      sample_description_index: { if: flags & 0x2 != 0, type: u32 }
      default_sample_duration: { if: flags & 0x8 != 0, type: u32 }
      default_sample_size: { if: flags & 0x10 != 0, type: u32 }
      default_sample_flags: { if: flags & 0x20 != 0, type: u32 }
      base: { hidden: true, if: base_data_offset != null, in: _root, at: base_data_offset, type: Place }
  TrackRun:
    fields:
      full: *full
      sample_count: u32
      data_offset: { if: flags & 0x1 != 0, type: s32 }
      first_sample_flags: { if: flags & 0x4 != 0, type: u32 }
      samples: { if: flags & 0xF00 != 0, type: 'Sample(flags)[sample_count]' }
      # Writers count from the start of the `moof`, whether or not `tfhd` says where that is.
      data: { hidden: true, if: data_offset != null, in: _root, at: _parent._parent._parent._offset - _root._offset + data_offset, type: Place }
  Sample:
    params: { has: u32 }
    fields:
      duration: { if: has & 0x100 != 0, type: u32 }
      size: { if: has & 0x200 != 0, type: u32 }
      flags: { if: has & 0x400 != 0, type: u32, show: hex }
      composition_time_offset: { if: has & 0x800 != 0, type: s32 }
  SegmentIndex:
    fields:
      full: *full
      reference_id: u32
      timescale: u32
      earliest_presentation_time: Wide(version)
      first_offset: Wide(version)
      _: pad[2]
      references: Reference[u16]
      segments: { hidden: true, in: _root, at: references._end - _root._offset + first_offset, type: Segments(references) }
  Segments:
    params: { references: any }
    for: reference in references
    type: bytes[reference.referenced_size]
  Reference:
    fields:
      reference_type: u32:1
      referenced_size: u32:31
      subsegment_duration: u32
      starts_with_sap: u32:1
      sap_type: u32:3
      sap_delta_time: u32:28
  RandomAccess:
    fields:
      full: *full
      track_id: u32
      _: u32:26
      traf_number_size: u32:2
      trun_number_size: u32:2
      sample_number_size: u32:2
      entries: AccessPoint[u32]
  AccessPoint:
    fields:
      time: Wide(_parent.version)
      moof_offset: Wide(_parent.version)
      traf_number: Sized(_parent.traf_number_size + 1)
      trun_number: Sized(_parent.trun_number_size + 1)
      sample_number: Sized(_parent.sample_number_size + 1)
      moof: { hidden: true, in: _root, at: moof_offset, type: Place }
  RandomAccessSize:
    fields: { full: *full, mfra_size: { type: u32, write: _parent._parent.size } }

  ItemLocations:
    fields:
      full: *full
      offset_size: u8:4
      length_size: u8:4
      base_offset_size: u8:4
      index_size: u8:4
      count: Sized(if version < 2 then 2 else 4)
      items: { type: 'ItemLocation[count]', key: item_id }
  ItemLocation:
    fields:
      item_id: Sized(if _parent.version < 2 then 2 else 4)
      construction_method: { if: _parent.version > 0, type: u16 }
      data_reference_index: u16
      base_offset: { if: _parent.base_offset_size > 0, type: Sized(_parent.base_offset_size) }
      extents: Extent(_parent)[u16]
  Extent:
    params: { box: ItemLocations }
    fields:
      index: { if: box.version > 0 and box.index_size > 0, type: Sized(box.index_size) }
      offset: { if: box.offset_size > 0, type: Sized(box.offset_size) }
      length: { if: box.length_size > 0, type: Sized(box.length_size) }
      data:
        hidden: true
        if: (_parent.construction_method ?? 0) == 0 and _parent.data_reference_index == 0
        in: _root
        at: (offset ?? 0) + (_parent.base_offset ?? 0)
        type: Place
  ItemInfos:
    fields: { full: *full, count: Sized(if version == 0 then 2 else 4), boxes: 'Box("iinf")[count]' }
  ItemInfo:
    fields:
      full: *full
      item_id: Sized(if version < 3 then 2 else 4)
      item_protection_index: u16
      item_type: { if: version >= 2, type: 'char[4]' }
      names: cstring[]
  ImageExtents:
    fields: { full: *full, image_width: u32, image_height: u32 }

enums:
  ValueType: { type: u32, values: { implicit: 0, utf8: 1, utf16: 2, jpeg: 13, png: 14, signed: 21, unsigned: 22, float32: 23, float64: 24, bmp: 27 } }
