format: sarc
doc: An archive of Nintendo's games since the 3DS, also under Yaz0.
detect:
  names: ['*.sarc', '*.szs', '*.ssarc', '*.pack']
  magic: SARC
layouts:
  le: { endian: little }
  be: { endian: big }

types:
  File:
    fields:
      is_packed: { hidden: true, value: '_io.size >= 4 and magic == "Yaz0"' }
      magic: { hidden: true, type: 'bytes[4]', at: 0 }
      archive: { switch: is_packed, cases: { true: { type: Archive, codec: yaz0 }, false: Archive }, inline: true }
      padding: { hidden: true, if: is_packed, type: 'bytes[]' }

  Archive:
    fields:
      _: { magic: SARC }
      header_size: { type: u16, valid: 0x14, default: 0x14 }
      _1: { type: u16, valid: 0xFEFF }
      file_size: { type: u32, write: _io.size }
      data_offset: { type: u32, hidden: true }
      version: { type: u16, default: 0x100, show: hex }
      _2: pad[2]
      _3: { magic: SFAT }
      _4: { type: u16, valid: 0xC }
      count: u16
      hash_key: { type: u32, default: 101 }
      files: { type: 'Node[count]', key: hash, sorted: true }
      _5: { magic: SFNT }
      names_header: { type: 'bytes[4]', hidden: true, default: '(if _layout.endian == "big" then [0, 8, 0, 0] else [8, 0, 0, 0]).to_bytes' }

  Node:
    fields:
      hash:
        type: u32
        show: hex
        write: { first_of: ['if name == null then _ else name_hash(name, _parent.hash_key, 0)', 'name_hash(name, _parent.hash_key, 256)', _] }
      name_words: { type: 'u32:24', hidden: true }
      has_name: { type: 'u32:8', hidden: true, default: 1 }
      start: { type: u32, hidden: true }
      end: { type: u32, hidden: true }
      name: { if: has_name != 0, type: cstring, at: _parent.names_header._end + name_words * 4, target_align: 4 }
      data: { type: 'bytes[end - start]', at: _parent.data_offset + start, holds: auto }

functions:
  # Most games take a name's bytes for signed, which is an `excess` of 256.
  name_hash: '(name, key, excess) => name.to_bytes.fold(0, (hash, byte) => (hash * key + byte - byte / 128 * excess) & 0xFFFFFFFF)'
