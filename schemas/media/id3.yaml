format: id3
doc: |
  The ID3 tags of sound files, for other schemas to import. It reads versions 1, 1.1 and 2.2 to 2.4.
  A frame that is compressed, encrypted or unsynchronised stays bytes.
endian: big
encoding: latin1

types:
  Tag:
    fields:
      _: { magic: ID3 }
      version: u8
      revision: u8
      flags: TagFlags
      size: Synchsafe
      body: { size: size, first_of: [Frames, 'bytes[]'] }
      footer: { if: flags.footer, type: Footer }
  Footer:
    fields:
      _: { magic: 3DI }
      _1: pad[3]
      size: { type: Synchsafe, write: _parent.size }
  Synchsafe:
    doc: Seven bits to a byte.
    let: { raw: u32 }
    value: raw & 0x7F | raw >> 1 & 0x3F80 | raw >> 2 & 0x1FC000 | raw >> 3 & 0xFE00000
    write: { raw: _ & 0x7F | (_ & 0x3F80) << 1 | (_ & 0x1FC000) << 2 | (_ & 0xFE00000) << 3 }

  Frames:
    fields:
      version: { hidden: true, value: _parent.version }
      _: { type: 'pad[0]', valid: 'not _parent.flags.unsynchronisation or version == 4 or not _io.peek.contains([0xFF, 0])' }
      extended_size: { if: _parent.flags.extended_header, type: Synchsafe }
      extended_header: { if: extended_size != null, type: 'bytes[if version == 4 then extended_size - 4 else extended_size]' }
      frames: { type: 'Frame(version)[]', while: '_io.size - _io.pos >= 6 and _io.peek(1) != [0]', key: id }
      padding: { hidden: true, type: 'bytes[]', default: [] }

  Frame:
    params: { version: u8 }
    fields:
      id: char[if version == 2 then 3 else 4]
      size: { switch: version, cases: { 2: u24, 3: u32, _: Synchsafe } }
      flags: { if: version > 2, type: u16, show: hex, default: 0 }
      content:
        size: size
        switch: (flags ?? 0) & 0xFF
        cases: { 0: { first_of: [Content(id), 'bytes[]'] }, _: 'bytes[]' }
  Content:
    params: { id: any }
    switch: if id.starts_with("T") or id.starts_with("W") and not id.starts_with("WXX") then id.slice(0, 1) else id
    cases:
      T: Texts
      W: char[]
      [WXXX, WXX]: Link
      [COMM, COM, USLT, ULT]: Comment
      [APIC, PIC]: Picture(id)
      [PRIV, UFID, UFI]: Owned
      [POPM, POP]: Rating
      _: bytes[]

  Texts:
    doc: In TXXX, the first text is the name of the others.
    fields: { encoding: Encoding, text: 'Text(encoding)[]' }
  Link:
    fields: { encoding: Encoding, description: Text(encoding), url: 'char[]' }
  Comment:
    fields: { encoding: Encoding, language: 'char[3]', description: Text(encoding), text: 'Text(encoding)[]' }
  Picture:
    params: { id: any }
    fields:
      encoding: Encoding
      mime_type: { switch: id, cases: { PIC: 'char[3]', _: cstring } }
      picture_type: PictureType
      description: Text(encoding)
      data: { type: 'bytes[]', holds: auto }
  Owned:
    fields: { owner: cstring, data: 'bytes[]' }
  Rating:
    fields: { email: cstring, rating: u8, counter: 'bytes[]' }
  Text:
    params: { encoding: Encoding }
    switch: encoding
    cases:
      latin1: { first_of: [cstring, 'char[]'] }
      utf16: { first_of: [cstring, 'char[]'], encoding: utf-16 }
      utf16be: { first_of: [cstring, 'char[]'], encoding: utf-16be }
      utf8: { first_of: [cstring, 'char[]'], encoding: utf-8 }

  Version1:
    fields:
      _: { magic: TAG }
      title: char[30]
      artist: char[30]
      album: char[30]
      year: char[4]
      has_track: { hidden: true, value: '_io.peek(30)[28] == 0' }
      comment: char[if has_track then 28 else 30]
      _1: { if: has_track, type: 'pad[1]' }
      track: { if: has_track, type: u8 }
      genre: u8

flags:
  TagFlags: { type: u8, values: { footer: 0x10, experimental: 0x20, extended_header: 0x40, unsynchronisation: 0x80 } }
enums:
  Encoding: { type: u8, values: [latin1, utf16, utf16be, utf8] }
  PictureType:
    type: u8
    values:
      [
        other, file_icon, other_file_icon, front_cover, back_cover, leaflet, media, lead_artist, artist, conductor, band, composer,
        lyricist, recording_location, during_recording, during_performance, screen_capture, bright_fish, illustration,
        band_logotype, publisher_logotype,
      ]
