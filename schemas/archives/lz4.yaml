format: lz4
doc: |
  A file that lz4 has packed. It follows the LZ4 frame format 1.6, and the legacy frames of Linux kernels.
  The codec writes the frames, so they are shown here as computed.
detect:
  names: ['*.lz4']
  magic: [[0x04, 0x22, 0x4D, 0x18], [0x02, 0x21, 0x4C, 0x18]]
constants:
  legacy: [0x02, 0x21, 0x4C, 0x18]

types:
  File:
    fields:
      body: { switch: _io.peek.starts_with(legacy), cases: { true: Legacy, false: Frames }, inline: true }
      trailing: { if: not _io.eof, type: 'bytes[]' }

  Frames:
    fields:
      frames: { value: layout }
      data: { type: 'bytes[]', codec: lz4_frame, holds: auto }

      packed: { hidden: true, type: 'bytes[]', at: 0 }
      layout: { hidden: true, type: 'Frame[]', in: packed.to_bytes, until: 'not _io.peek(4).ends_with([0x4D, 0x18])' }

  Frame:
    fields:
      magic: { type: u32, show: hex }
      user_data: { if: magic != 0x184D2204, type: 'bytes[u32]' }
      frame: { if: magic == 0x184D2204, type: PackedFrame, inline: true }

  PackedFrame:
    fields:
      flags: Flags
      block_max_size: { type: u8, show: 1 << (8 + 2 * (_ >> 4)) }
      content_size: { if: flags.content_size, type: u64 }
      dictionary_id: { if: flags.dictionary_id, type: u32 }
      header_checksum: { type: u8, show: hex }
      blocks: { type: 'Block[]', until: _.size == 0 and not _.is_stored }
      content_checksum: { if: flags.content_checksum, type: u32, show: hex }

  Block:
    fields:
      size: u32:31
      is_stored: bool:1
      _: pad[size]
      checksum: { if: _parent.flags.block_checksum and (size > 0 or is_stored), type: u32, show: hex }

  Legacy:
    fields:
      _: { magic: [0x02, 0x21, 0x4C, 0x18] }
      blocks: { type: 'LegacyBlock[]', until: _io.size - _io.pos <= 4 }

  LegacyBlock:
    fields:
      size: u32
      data: { type: 'bytes[]', size: size, codec: lz4_block }

flags:
  Flags:
    type: u8
    values:
      { dictionary_id: 0x01, content_checksum: 0x04, content_size: 0x08, block_checksum: 0x10, block_independence: 0x20,
        version_1: 0x40 }
