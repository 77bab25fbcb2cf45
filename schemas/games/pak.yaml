format: pak
doc: An archive of Quake, Quake II and Half-Life.
detect:
  magic: PACK
encoding: latin1
target_align: 1

types:
  Pack:
    fields:
      _: { magic: PACK }
      directory_offset: { type: u32, hidden: true, valid: _ <= _io.size }
      directory_size: { type: u32, hidden: true, valid: _ % 64 == 0 }
      entries: { type: 'Entry[]', at: directory_offset, size: directory_size, key: name }

  Entry:
    fields:
      name: char[56]
      position: { type: u32, hidden: true }
      size: u32
      data: { type: 'bytes[size]', in: _root, at: position, holds: auto }
