format: vpk
doc: An archive of Valve's Source engine. A file that lies in a numbered archive beside it has only its place.
detect:
  magic: [0x34, 0x12, 0xAA, 0x55]
target_align: 1
constants:
  in_this_file: 0x7FFF

types:
  Package:
    fields:
      _: { magic: [0x34, 0x12, 0xAA, 0x55] }
      version: { type: u32, valid: [1, 2] }
      tree_size: u32
      sizes: { if: version == 2, type: Sizes, inline: true }
      tree: { type: Names<Extension>, size: tree_size }
      file_data: { hidden: true, type: 'bytes[sizes.file_data_size ?? _io.size - _slot]' }
      archive_md5s: { if: version == 2, type: 'bytes[sizes.archive_md5_size]' }
      md5s: { if: sizes.other_md5_size == 48, type: Digests }
      signature: { if: not _io.eof, type: 'bytes[]' }

      all: { hidden: true, type: 'bytes[]', at: 0 }

  Sizes:
    fields: { file_data_size: u32, archive_md5_size: u32, other_md5_size: u32, signature_size: u32 }

  Digests:
    fields:
      tree: { type: 'bytes[16]', write: 'md5(_parent.all.slice(28, 28 + _parent.tree_size))' }
      archive_md5s: { type: 'bytes[16]', write: md5(_parent.archive_md5s) }
      whole_file: { type: 'bytes[16]', write: 'md5(_parent.all.slice(0, _start + 32))' }

  Names<T>:
    doc: An empty name ends them.
    fields:
      items: { type: 'T[]', while: '_io.peek(1) != [0]', key: name }
      _: { magic: [0] }

  Extension:
    fields:
      name: Text
      folders: { type: Names<Folder>, inline: true }

  Folder:
    fields:
      name: Text
      files: { type: Names<File>, inline: true }

  File:
    fields:
      path: { value: '(_parent._parent.name.trim + "/" + name + "." + _parent._parent._parent._parent.name).match("^/?(.*?)(\\. )?$")[1]' }
      name: Text
      crc: { type: u32, show: hex, checksum: 'if data == null and length > 0 then _ else crc32(preload, data ?? "")' }
      preload_size: { type: u16, hidden: true }
      archive_index: u16
      offset: u32
      length: u32
      _: { magic: [0xFF, 0xFF] }
      preload: bytes[preload_size]
      data: { if: archive_index == in_this_file and length > 0, type: 'bytes[length]', in: _root.file_data, at: offset, holds: auto }

  Text: { first_of: [cstring, { type: cstring, encoding: latin1 }] }
