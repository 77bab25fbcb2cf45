format: jpeg
doc: |
  A JPEG picture, with JFIF, Exif or XMP. It follows ITU-T T.81.
  A scan's entropy-coded `data` stays bytes, with its restart markers.
detect:
  magic: [[0xFF, 0xD8, 0xFF]]
  size: >-
    if segments.size > 5 and segments.slice(0, 5).all(_._bytes[0] == 0xFF) and segments.last.marker == Marker::EOI
    then segments._end else null
endian: big
bits: msb
encoding: latin1
functions:
  is_fill: next => next.size == 2 and (next[0] != 0xFF or next[1] == 0xFF or next[1] == 0)
  # In a scan, 0xFF is followed by stuffed bits, a restart marker or more fill.
  ends_scan: code => code >= 0xC0 and code != 0xFF and code & 0xF8 != 0xD0
  scan_size: rest => rest.indexes_of(0xFF).find(_ + 1 < rest.size and ends_scan(rest[_ + 1])) ?? rest.size

types:
  Jpeg:
    fields:
      segments: { type: 'Segment[]', while: not _io.eof and _previous.marker != Marker::EOI, key: marker }
      trailer: { if: not _io.eof, type: 'bytes[]', holds: auto, doc: 'Further pictures, or a video.' }

  Segment:
    fields:
      fill: { if: 'is_fill(_io.peek(2))', type: 'u8[]', while: 'is_fill(_io.peek(2))' }
      _: { magic: [0xFF] }
      marker: Marker
      length: { if: marker.to_i > 1 and (marker.to_i < 0xD0 or marker.to_i > 0xD9), type: u16 }
      body: { if: length != null, size: length - 2, first_of: [Body(marker), 'bytes[]'] }
      data: { if: marker == SOS, type: 'bytes[scan_size(_io.peek)]' }

  Body:
    params: { marker: Marker }
    switch: marker
    cases:
      [SOF0, SOF1, SOF2, SOF3, SOF5, SOF6, SOF7, SOF9, SOF10, SOF11, SOF13, SOF14, SOF15, SOF55]: Frame
      DQT: QuantizationTable[]
      DHT: HuffmanTable[]
      [DRI, DNL]: u16
      SOS: Scan
      COM: Text
      APP0: Jfif
      APP1: { first_of: [Exif, Xmp] }
      APP2: { first_of: [IccProfile, MultiPicture] }
      APP13: Photoshop
      APP14: Adobe
      _: bytes[]

  Text: { first_of: [{ type: 'char[]', encoding: utf-8 }, 'char[]'] }
  Frame:
    fields:
      precision: u8
      height: u16
      width: u16
      components: { type: 'Component[u8]', key: id }
  Component:
    fields: { id: u8, horizontal_sampling: 'u8:4', vertical_sampling: 'u8:4', quantization_table: u8 }
  QuantizationTable:
    fields:
      precision: u8:4
      id: u8:4
      elements: { switch: precision, cases: { 0: 'u8[64]', _: 'u16[64]' }, doc: In zigzag order. }
  HuffmanTable:
    fields:
      class: TableClass:4
      id: u8:4
      counts: u8[16]
      values: bytes[counts.sum]
  Scan:
    fields:
      components: ScanComponent[u8]
      spectral_start: u8
      spectral_end: u8
      approximation_high: u8:4
      approximation_low: u8:4
  ScanComponent:
    fields: { id: u8, dc_table: 'u8:4', ac_table: 'u8:4' }

  Jfif:
    fields:
      _: { magic: [JFIF, 0] }
      major_version: u8
      minor_version: u8
      units: Units
      x_density: u16
      y_density: u16
      thumbnail_width: u8
      thumbnail_height: u8
      thumbnail: { if: not _io.eof, type: 'bytes[]' }
  Exif:
    fields:
      _: { magic: [Exif, 0] }
      _1: pad[1]
      exif: { type: 'bytes[]', holds: tiff }
  Xmp:
    fields:
      _: { magic: ['http://ns.adobe.com/xap/1.0/', 0] }
      xmp: { type: 'char[]', encoding: utf-8 }
  IccProfile:
    fields:
      _: { magic: [ICC_PROFILE, 0] }
      part: u8
      parts: u8
      profile: bytes[]
  MultiPicture:
    fields:
      _: { magic: [MPF, 0] }
      index:
        type: bytes[]
        holds: tiff
        warn: 'f"the first picture now has {_root.segments._sizeof} bytes, and the multi-picture index has not followed"'
  Photoshop:
    fields:
      _: { magic: [Photoshop 3.0, 0] }
      resources: { type: 'Resource[]', key: id }
  Resource:
    fields:
      signature: char[4]
      id: { type: u16, show: hex }
      name: char[u8]
      size: { align: 2, type: u32 }
      data: { size: size, switch: id, cases: { 0x404: { first_of: ['IptcDataSet[]', 'bytes[]'] }, _: 'bytes[]' } }
      _: pad[size & 1]
  IptcDataSet:
    fields:
      _: { magic: [0x1C] }
      record: u8
      number: u8
      size: u16
      value: { size: size, switch: record == 2 and number != 0, cases: { true: Text, false: 'bytes[]' } }
  Adobe:
    fields:
      _: { magic: Adobe }
      version: u16
      flags: u16[2]
      transform: Transform

enums:
  TableClass: { type: u8, values: [dc, ac] }
  Units: { type: u8, values: [aspect_ratio, per_inch, per_centimetre] }
  Transform: { type: u8, values: [none, ycbcr, ycck] }
  Marker:
    type: u8
    values:
      {
        TEM: 0x01, SOF0: 0xC0, SOF1: 0xC1, SOF2: 0xC2, SOF3: 0xC3, DHT: 0xC4, SOF5: 0xC5, SOF6: 0xC6, SOF7: 0xC7, JPG: 0xC8,
        SOF9: 0xC9, SOF10: 0xCA, SOF11: 0xCB, DAC: 0xCC, SOF13: 0xCD, SOF14: 0xCE, SOF15: 0xCF,
        SOI: 0xD8, EOI: 0xD9, SOS: 0xDA, DQT: 0xDB, DNL: 0xDC, DRI: 0xDD, DHP: 0xDE, EXP: 0xDF,
        APP0: 0xE0, APP1: 0xE1, APP2: 0xE2, APP3: 0xE3, APP4: 0xE4, APP5: 0xE5, APP6: 0xE6, APP7: 0xE7,
        APP8: 0xE8, APP9: 0xE9, APP10: 0xEA, APP11: 0xEB, APP12: 0xEC, APP13: 0xED, APP14: 0xEE, APP15: 0xEF,
        SOF55: 0xF7, LSE: 0xF8, COM: 0xFE,
      }
