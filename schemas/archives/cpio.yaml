format: cpio
doc: A cpio archive, as in an initramfs or an RPM. The new, the portable and the binary form are read.
detect:
  names: ['*.cpio']
  magic: ['070701', '070702', '070707', [0xC7, 0x71], [0x71, 0xC7]]

types:
  Archive:
    fields:
      entries:
        type: Entry[]
        until: _.name == "TRAILER!!!" or _io.eof
        key: name
        warn: >-
          if entries.any(_.magic != entries.first.magic) then "the entries differ in their `magic`, so few programs read them all"
          else if entries.last.name != "TRAILER!!!" then "the last entry must be named `TRAILER!!!`"
          else null
      trailing: { if: '_io.peek.any(_ != 0)', type: 'bytes[]', holds: auto }
      _: pad[_io.size - _slot]

  Entry:
    switch: _io.peek(6)
    cases:
      ['070701', '070702']: New
      '070707': Portable
      _: # A new entry has no bytes to look at, so its fields tell.
        first_of: [New, Portable, { type: Binary, endian: 'if _io.peek(1).starts_with([0xC7]) then little else big' }]

  New:
    fields:
      magic: { type: 'char[6]', valid: ['"070701"', '"070702"'], default: '"070701"' }
      ino: { type: Hex, default: 0 }
      mode: { type: Hex, default: 0o100644, show: 'f"{_:o}"' }
      uid: { type: Hex, default: 0 }
      gid: { type: Hex, default: 0 }
      nlink: { type: Hex, default: 1 }
      mtime: { type: Hex, default: 0, show: unix_time }
      filesize: Hex
      devmajor: { type: Hex, default: 0 }
      devminor: { type: Hex, default: 0 }
      rdevmajor: { type: Hex, default: 0 }
      rdevminor: { type: Hex, default: 0 }
      namesize: Hex
      check: { type: Hex, checksum: 'if magic == "070702" and mode & 0o170000 == 0o100000 then sum32(data) else _' }
      name: { type: Name, size: namesize }
      _: { type: 'pad[0]', align: 4 }
      data: { type: 'bytes[filesize]', holds: auto }
      _1: { type: 'pad[0]', align: 4 }

  Portable:
    fields:
      magic: { type: 'char[6]', valid: '"070707"' }
      dev: Octal(6)
      ino: Octal(6)
      mode: { type: Octal(6), show: 'f"{_:o}"' }
      uid: Octal(6)
      gid: Octal(6)
      nlink: Octal(6)
      rdev: Octal(6)
      mtime: { type: Octal(11), show: unix_time }
      namesize: Octal(6)
      filesize: Octal(11)
      name: { type: Name, size: namesize }
      data: { type: 'bytes[filesize]', holds: auto }

  Binary:
    fields:
      magic: { type: u16, valid: 0o070707, show: 'f"{_:06o}"' }
      dev: u16
      ino: u16
      mode: { type: u16, show: 'f"{_:o}"' }
      uid: u16
      gid: u16
      nlink: u16
      rdev: u16
      mtime: { type: Long, show: unix_time }
      namesize: u16
      filesize: Long
      name: { type: Name, size: namesize }
      _: { type: 'pad[0]', align: 2 }
      data: { type: 'bytes[filesize]', holds: auto }
      _1: { type: 'pad[0]', align: 2 }

  Hex: { type: 'char[8]', radix: 16 }
  Octal: { params: { digits: u8 }, type: 'char[digits]', radix: 8 }
  Name: { first_of: [cstring, { type: cstring, encoding: latin1 }] }
  Long:
    doc: The high half comes first, in either byte order.
    let: { high: u16, low: u16 }
    value: high << 16 | low
    write: { high: _ >> 16, low: _ & 0xFFFF }
