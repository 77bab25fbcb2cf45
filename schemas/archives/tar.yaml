format: tar
doc: A tape archive, in the V7, ustar, pax or GNU form. It follows POSIX.1-2017 and GNU tar's manual.
detect:
  names: ['*.tar']
  magic: { at: 257, bytes: ustar }
  fit: entries.size > 0
  size: entries._end + min(1024, _io.size - entries._end)

types:
  Archive:
    fields:
      entries: { type: 'Entry[]', while: '_io.peek(512).any(_ != 0)', key: path }
      end: { if: _io.pos <= _io.size, type: 'bytes[]', hidden: true, default: '(0..1024).map(0).to_bytes', doc: Two blocks of zeros or more. }

  Entry:
    fields:
      path:
        doc: The whole name, which an entry before this one may give.
        value: given_path ?? (if (prefix ?? "") == "" then name else prefix + "/" + name)
      name:
        type: Text(100)
        warn: if (given_path ?? _).starts_with(_) then null else f"`{_}` is named `{given_path}` by the entry before it"
      mode: { type: Number(8), default: 0o644, show: 'f"{_:o}"' }
      uid: { type: Number(8), default: 0 }
      gid: { type: Number(8), default: 0 }
      size: Number(12)
      mtime: { type: Number(12), default: 0, show: unix_time }
      checksum:
        type: char[8]
        radix: 8
        doc: The sum of the header's bytes, with these eight as spaces. Some old programs took bytes for signed.
        checksum: if _ != sum and _ == sum - 256 * header.count(_ >= 0x80) then _ else sum
      type: { type: Type, default: file }
      linkname: { type: Text(100), default: '""' }
      magic: { type: 'bytes[8]', hidden: true, default: '"ustar\u000000".to_bytes' }
      uname: { type: Text(32), default: '""' }
      gname: { type: Text(32), default: '""' }
      devmajor: { type: Number(8), default: 0 }
      devminor: { type: Number(8), default: 0 }
      prefix: { if: 'magic[5] == 0', type: Text(155), default: '""' }
      sparse_map: { if: 'type == gnu_sparse and header[482] != 0', offset: 512, type: 'Block[]', until: '_[504] == 0' }
      _: { type: 'pad[0]', align: 512 }
      data:
        if: type.to_i < 0x31 or type.to_i > 0x36
        size: given_size ?? size
        switch: type
        cases:
          [pax, pax_global]: { first_of: ['PaxRecord[]', 'bytes[]'] }
          [gnu_long_name, gnu_long_link]: Text(size)
          _: { type: 'bytes[]', holds: auto }
      _1: { type: 'pad[0]', align: 512 }

      header: { hidden: true, type: 'bytes[512]', at: _start }
      sum: { hidden: true, value: 'sum32(header.slice(0, 148), header.slice(156)) + 8 * 0x20' }
      given_path: { hidden: true, value: _previous.next_path }
      given_size: { hidden: true, value: _previous.next_size }
      next_size: { hidden: true, value: 'if type == pax then data.find(_.keyword == "size").value.to_i else null' }
      next_path:
        hidden: true
        value: |
          if type == gnu_long_name then data
          else if type == pax then data.find(_.keyword == "path").value
          else if type == gnu_long_link then given_path
          else null

  PaxRecord:
    doc: '`30 mtime=1700000000.123456789`, and a newline. The length counts all of it.'
    fields:
      length: { type: 'char[_io.peek(20).index_of(0x20)]', radix: 10, hidden: true }
      _: { magic: ' ' }
      keyword: char[_io.peek.index_of(0x3D)]
      _1: { magic: '=' }
      value: { size: length - (_slot - _start) - 1, first_of: ['char[]', 'bytes[]'] }
      _2: { magic: "\n" }

  Number:
    doc: Octal digits, or for GNU tar a binary number after a set top bit.
    params: { width: u8 }
    switch: _io.peek(1).any(_ >= 0x80)
    cases:
      false: { type: 'char[width]', radix: 8 }
      true: { switch: width, cases: { 8: Binary8, 12: Binary12 } }

  Block: { type: 'bytes[512]' }
  Binary8: { let: { _: u8, number: s56be }, value: number, write: { number: _ } }
  Binary12: { let: { _: u32, number: s64be }, value: number, write: { number: _ } }

  Text:
    params: { width: u32 }
    first_of: ['char[width]', { type: 'char[width]', encoding: latin1 }]

enums:
  Type:
    type: u8
    values:
      { old_file: 0, file: 0x30, hard_link: 0x31, symbolic_link: 0x32, character_device: 0x33, block_device: 0x34,
        directory: 0x35, fifo: 0x36, contiguous_file: 0x37, gnu_dump_directory: 0x44, gnu_long_link: 0x4B,
        gnu_long_name: 0x4C, gnu_sparse: 0x53, gnu_volume_label: 0x56, pax_global: 0x67, pax: 0x78 }
