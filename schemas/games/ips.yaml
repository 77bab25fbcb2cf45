format: ips
doc: A patch for a ROM, in the International Patching System.
detect:
  magic: PATCH
endian: big

types:
  Patch:
    fields:
      _: { magic: PATCH }
      records: { type: 'Record[]', while: _io.peek(3) != "EOF" }
      _1: { magic: EOF }
      truncate_to: { if: _io.size - _io.pos == 3, type: u24 }
      trailing: { if: not _io.eof, type: 'bytes[]' }

  Record:
    fields:
      offset: { type: u24, show: hex }
      size: { type: u16, doc: 0 for a run of one byte. }
      data: { if: size > 0, type: 'bytes[size]' }
      run_length: { if: size == 0, type: u16 }
      run_byte: { if: size == 0, type: u8, show: hex }
