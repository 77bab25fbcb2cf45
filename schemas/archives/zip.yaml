format: zip
doc: |
  A ZIP archive, also as JAR, APK, DOCX or EPUB. It follows PKWARE's APPNOTE, with ZIP64 and data descriptors.
  Entries are found by the central directory. Archives on several disks are not read.
detect:
  names: ['*.zip', '*.jar', '*.apk', '*.docx', '*.xlsx', '*.epub', '*.whl']
  magic: [[PK, 3, 4], [PK, 5, 6]]
  end: { at: 22, bytes: [PK, 5, 6] }
  size: _io.size + directory.end.comment_size
imports: [otr]
target_align: 1
constants:
  earliest_time: 0x00210000 # 1980-01-01
  in_zip64: 0xFFFFFFFF # stands for a number that a ZIP64 record has

types:
  Archive:
    fields:
      directory: { type: Directory<Details>(true), inline: true }

  Details:
    fields:
      method: { type: Method, default: deflate }
      modified: { type: u32, show: dos_time, default: earliest_time }
      size: { value: _parent.uncompressed_size }
      compressed_size: { value: _parent.compressed_size }

  Directory<T>:
    doc: T has the `method` and the time of an entry, and shows as much as it likes.
    params: { shows_comment: bool }
    fields:
      entries: { type: 'Entry<T>[]', at: directory_offset, size: directory_size, key: name }
      file: { hidden: true, type: 'bytes[]', at: 0 }
      comment_size:
        hidden: true
        doc: The end record takes 22 bytes, and only the archive's comment may follow it.
        value: >-
          (0..[file.size - 21, 0x10000].min).find(file.slice(file.size - 22 - _).starts_with([0x50, 0x4B, 5, 6]))
          ?? fail("the ZIP file has no end record, so it may be cut short")
      end: { hidden: true, type: EndRecord, at: file.size - 22 - comment_size }
      locator:
        hidden: true
        if: end._offset >= 20 and file.slice(end._offset - 20).starts_with([0x50, 0x4B, 6, 7])
        type: Zip64Locator
        at: file.size - 42 - comment_size
      end64:
        hidden: true
        doc: Readers look for it right before the locator, so where it is there, it stays there.
        if: locator != null
        type: Zip64EndRecord
        at: >-
          if locator._offset >= 56 and file.slice(locator._offset - 56).starts_with([0x50, 0x4B, 6, 6])
          then file.size - 98 - comment_size else locator.offset
      directory_size: { hidden: true, value: 'if end.size == in_zip64 then end64.size else end.size' }
      directory_offset: { hidden: true, value: 'if end.offset == in_zip64 then end64.offset else end.offset' }
      stored_comment:
        hidden: true
        if: shows_comment
        in: end.comment
        first_of: ['char[]', { type: 'char[]', encoding: cp437 }]
      comment: { if: '(stored_comment ?? "") != ""', value: stored_comment, editable: true }

  EndRecord:
    fields:
      magic: { magic: [PK, 5, 6] }
      _: pad[4]
      entries_on_disk: { type: u16, checksum: 'entry_count(_, _parent.entries.size, _parent.locator)' }
      entry_count: { type: u16, checksum: 'entry_count(_, _parent.entries.size, _parent.locator)' }
      size: u32
      offset: u32
      comment_size: { type: u16, default: 0, write: comment.size }
      comment:
        type: bytes[]
        default: []
        write: >-
          if not _parent.shows_comment or (_parent.comment ?? "") == _parent.stored_comment then _
          else (_parent.comment ?? "").to_bytes

  Zip64Locator:
    fields:
      offset: { offset: 8, type: u64, write: _parent.end64._offset }
      _: pad[4]

  Zip64EndRecord:
    fields:
      magic: { magic: [PK, 6, 6] }
      entries_on_disk: { offset: 0x18, type: u64, write: _parent.entries.size }
      entry_count: { type: u64, write: _parent.entries.size }
      size: { type: u64, write: _parent.directory_size }
      offset: { type: u64, write: _parent.directory_offset }

  Entry<T>:
    doc: A record of the central directory.
    fields:
      _: { magic: [PK, 1, 2] }
      version_made_by: { hidden: true, type: u16, default: 20 }
      version_needed: { hidden: true, type: u16, default: 20, write: 'version_for(_, details.method)' }
      flags:
        hidden: true
        type: u16
        doc: Bit 0 is for encryption, bit 3 for a data descriptor, and bit 11 for a name in UTF-8.
        default: 0
        write: >-
          if name._bytes != local.name and name._bytes == name.to_bytes and name._bytes.any(byte => byte >= 0x80)
          then _ | 0x800 else _
      details: { type: T, inline: true }
      crc: { hidden: true, type: u32, checksum: crc32(local.contents) }
      compressed_size32: { hidden: true, type: u32 }
      uncompressed_size32: { hidden: true, type: u32, write: 'narrow(_, local.contents.size)' }
      name_size: { hidden: true, type: u16 }
      extra_size: { hidden: true, type: u16, default: 0 }
      comment_size: { hidden: true, type: u16, default: 0 }
      header_offset32: { hidden: true, offset: 0x2A, type: u32 }
      name: { first_of: ['char[name_size]', { type: 'char[name_size]', encoding: cp437 }] }
      extra: { hidden: true, type: 'bytes[extra_size]', default: [] }
      _1: pad[comment_size]

      zip64: { hidden: true, type: Zip64, in: extra, at: 'extra_field(extra, 1, 0)' }
      compressed_size: { hidden: true, value: 'if compressed_size32 == in_zip64 then zip64.compressed_size else compressed_size32' }
      uncompressed_size: { hidden: true, value: 'if uncompressed_size32 == in_zip64 then zip64.size else uncompressed_size32' }
      header_offset: { hidden: true, value: 'if header_offset32 == in_zip64 then zip64.header_offset else header_offset32' }
      local: { hidden: true, type: LocalEntry, in: _root, at: header_offset }
      size_check: { hidden: true, value: uncompressed_size, checksum: local.contents.size }
      is_resource:
        hidden: true
        doc: One of Torch's has no magic, but it starts with a byte order and has a tag. That of lights is not letters.
        value: >-
          local.contents.size >= 0x40 and local.contents[0] <= 1
          and (local.contents.slice(4, 8).all(_ >= 0x20 and _ < 0x7F) or lights.contains(local.contents.slice(4, 8)))
      lights: { hidden: true, value: '[[0x46, 0x66, 0x96, 0x97], [0x97, 0x96, 0x66, 0x46]]' }
      data:
        in: local.contents
        switch: is_resource
        cases: { true: otr, false: { type: 'bytes[]', holds: auto } }

  Zip64:
    doc: The extra field with those of an entry's numbers that are too large for their own fields.
    fields:
      size: { if: _parent.uncompressed_size32 == in_zip64, type: u64, write: _parent.local.contents.size }
      compressed_size: { if: _parent.compressed_size32 == in_zip64, type: u64 }
      header_offset: { if: _parent.header_offset32 == in_zip64, type: u64 }

  LocalEntry:
    doc: An entry's bytes, and copies of what the directory says. Only an edit uses those.
    fields:
      magic: { magic: [PK, 3, 4] }
      version_needed: { type: u16, default: 20, write: 'version_for(_, _parent.method)' }
      flags: { type: u16, write: _ & ~0x800 | _parent.flags & 0x800 }
      method: { type: Method, write: _parent.method }
      modified: { type: u32, write: _parent.modified }
      crc: { type: u32, write: 'if is_streamed and _ == 0 then 0 else _parent.crc' }
      compressed_size: { type: u32, write: 'if is_streamed and _ == 0 then 0 else narrow(_, _parent.compressed_size)' }
      size: { type: u32, write: 'if is_streamed and _ == 0 then 0 else narrow(_, contents.size)' }
      name_size: u16
      extra_size: { type: u16, default: 0 }
      name: { type: 'bytes[name_size]', default: [], write: _parent.name._bytes }
      extra: { type: 'bytes[extra_size]', default: [] }
      contents:
        type: bytes[]
        size: _parent.compressed_size
        codec:
          switch: if flags & 1 == 1 then fail("the entry is encrypted") else _parent.method
          cases: { stored: none, deflate: deflate, bzip2: bzip2, zstd: zstd, xz: xz }
      descriptor: { if: flags & 8 != 0, type: 'Descriptor(extra_field(extra, 1, 0) != null or _parent.uncompressed_size >= in_zip64)' }

      is_streamed: { value: flags & 8 != 0 }
      zip64_at: { value: 'extra_field(extra, 1, 0)' }
      zip64: { if: zip64_at != null, type: LocalZip64, in: extra, at: zip64_at }

  LocalZip64:
    fields:
      size: { type: u64, write: 'if _parent.is_streamed and _ == 0 then 0 else _parent.contents.size' }
      compressed_size: { type: u64, write: 'if _parent.is_streamed and _ == 0 then 0 else _parent._parent.compressed_size' }

  Descriptor:
    doc: Follows the bytes of an entry that was written as a stream.
    params: { is_wide: bool }
    fields:
      _: { if: '_io.peek(4) == [0x50, 0x4B, 7, 8]', type: 'pad[4]' }
      crc: { type: u32, write: _parent._parent.crc }
      compressed_size: { switch: is_wide, cases: { true: u64, false: u32 }, write: _parent._parent.compressed_size }
      size: { switch: is_wide, cases: { true: u64, false: u32 }, write: _parent.contents.size }

functions:
  version_for: (stored, method) => if method == Method::bzip2 then max(stored, 46) else stored
  narrow: (stored, value) => if stored == in_zip64 then stored else value
  entry_count: (stored, count, locator) => if stored == 0xFFFF or count > 0xFFFF and locator != null then 0xFFFF else count
  # Where the data of the extra field with an id starts, searching from `at`.
  extra_field: >-
    (extra, id, at) => if at + 4 > extra.size then null
      else if extra[at] + 256 * extra[at + 1] == id then at + 4
      else extra_field(extra, id, at + 4 + extra[at + 2] + 256 * extra[at + 3])

enums:
  Method:
    type: u16
    values: { stored: 0, shrink: 1, implode: 6, deflate: 8, deflate64: 9, bzip2: 12, lzma: 14, zstd: 93, xz: 95, ppmd: 98, aes: 99 }
