format: zstd
doc: |
  A file that Zstandard has packed. It follows RFC 8878.
  The codec writes the frames, so they are shown here as computed.
detect:
  names: ['*.zst', '*.tzst']
  magic: [[0x28, 0xB5, 0x2F, 0xFD], [0x50, 0x2A, 0x4D, 0x18]]
  size: data._end

types:
  File:
    fields:
      frames: { value: layout }
      data: { if: 'layout.all((_.frame.dictionary_id ?? 0) == 0)', type: 'bytes[]', codec: zstd, holds: auto }
      trailing: { if: not _io.eof, type: 'bytes[]' }

      packed: { hidden: true, type: 'bytes[]', at: 0 }
      layout: { hidden: true, type: 'Frame[]', in: packed.to_bytes, until: 'not starts_frame(_io.peek(4))' }

  Frame:
    fields:
      magic: { type: u32, show: hex }
      user_data: { if: magic != 0xFD2FB528, type: 'bytes[u32]' }
      frame: { if: magic == 0xFD2FB528, type: PackedFrame, inline: true }

  PackedFrame:
    fields:
      dictionary_id_flag: { type: 'u8:2', hidden: true }
      has_checksum: bool:1
      _: u8:2
      single_segment: bool:1
      content_size_flag: { type: 'u8:2', hidden: true }
      window_descriptor: { if: not single_segment, type: u8, show: '(8 + _ % 8) << (7 + _ / 8)' }
      dictionary_id: { if: dictionary_id_flag > 0, switch: dictionary_id_flag, cases: { 1: u8, 2: u16, 3: u32 } }
      content_size:
        if: content_size_flag > 0 or single_segment
        switch: content_size_flag
        cases: { 0: u8, 1: From256, 2: u32, 3: u64 }
      blocks: { type: 'Block[]', until: _.is_last }
      checksum: { if: has_checksum, type: u32, show: hex }

  From256: { let: { stored: u16 }, value: stored + 256 }

  Block:
    fields:
      is_last: { value: header & 1 == 1 }
      type: { value: BlockType(header >> 1 & 3) }
      size: { value: header >> 3 }
      header: { type: u24, hidden: true }
      _: pad[if type == rle then 1 else size]

functions:
  starts_frame: 'magic => magic.ends_with([0xB5, 0x2F, 0xFD]) or magic.ends_with([0x2A, 0x4D, 0x18])'

enums:
  BlockType: { type: u8, values: [raw, rle, compressed] }
