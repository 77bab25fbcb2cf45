format: gzip
doc: A file that gzip has packed. It follows RFC 1952.
detect:
  names: ['*.gz', '*.tgz']
  magic: [0x1F, 0x8B, 8]

types:
  File:
    fields:
      members: { type: 'Member[]', until: '_io.peek(2) != [0x1F, 0x8B].to_bytes' }
      trailing: { if: not _io.eof, type: 'bytes[]' }

  Member:
    fields:
      _: { magic: [0x1F, 0x8B, 8] }
      flags: { type: Flags, default: 0 }
      mtime: { type: u32, show: unix_time, default: 0 }
      extra_flags: { type: u8, default: 0, doc: 2 for the slowest packing and 4 for the fastest. }
      os: { type: OperatingSystem, default: unknown }
      extra: { if: flags.extra, type: 'bytes[u16]' }
      name: { if: flags.name, type: cstring, encoding: latin1 }
      comment: { if: flags.comment, type: cstring, encoding: latin1 }
      header_crc: { if: flags.header_crc, type: u16, show: hex, checksum: crc32(header) & 0xFFFF }
      data: { type: 'bytes[]', codec: deflate, holds: auto }
      crc: { type: u32, show: hex, checksum: crc32(data) }
      size: { type: u32, checksum: data.size & 0xFFFFFFFF }

      header: { hidden: true, type: 'bytes[header_crc._offset - _start]', at: _start }

enums:
  OperatingSystem:
    type: u8
    values:
      { fat: 0, amiga: 1, vms: 2, unix: 3, vm_cms: 4, atari_tos: 5, hpfs: 6, macintosh: 7, z_system: 8, cp_m: 9,
        tops_20: 10, ntfs: 11, qdos: 12, acorn_riscos: 13, unknown: 255 }

flags:
  Flags: { type: u8, values: [text, header_crc, extra, name, comment] }
