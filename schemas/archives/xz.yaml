format: xz
doc: |
  A file that xz has packed. It follows the .xz file format 1.2.
  The codec writes the headers, the index and the checks, so they are shown here as computed.
detect:
  names: ['*.xz', '*.txz']
  magic: [0xFD, 7zXZ, 0]

types:
  File:
    fields:
      check: { value: 'Check(packed[7] & 0xF)' }
      filters: { value: if first.size > 0 then first.filters else null, doc: Those of the first block. }
      blocks: { value: index.records, doc: Those of the last stream. }
      data: { type: 'bytes[]', codec: xz, holds: auto }
      trailing: { if: not _io.eof, type: 'bytes[]' }

      packed: { hidden: true, type: 'bytes[]', at: 0 }
      first: { hidden: true, type: BlockHeader, in: 'packed.slice(12).to_bytes' }
      footer_at: { hidden: true, value: 'packed.indexes_of([packed[6], packed[7], 0x59, 0x5A]).last - 8' }
      footer: { hidden: true, type: Footer, in: 'packed.slice(footer_at).to_bytes' }
      index: { hidden: true, type: Index, in: 'packed.slice(footer_at - (footer.backward_size + 1) * 4).to_bytes' }

  BlockHeader:
    fields:
      size: u8
      last_filter: u8:2
      _: u8:4
      has_compressed_size: bool:1
      has_uncompressed_size: bool:1
      compressed_size: { if: has_compressed_size, type: uleb128 }
      uncompressed_size: { if: has_uncompressed_size, type: uleb128 }
      filters: { if: size > 0, type: 'Filter[last_filter + 1]' }

  Filter:
    fields: { id: FilterId, properties: 'bytes[uleb128]' }

  Index:
    fields: { _: { magic: [0] }, records: 'Record[uleb128]' }

  Record:
    fields: { unpadded_size: uleb128, uncompressed_size: uleb128 }

  Footer:
    fields: { crc: u32, backward_size: u32 }

enums:
  Check: { type: u8, values: { none: 0, crc32: 1, crc64: 4, sha256: 10 } }
  FilterId:
    type: u8
    values: { delta: 3, x86: 4, powerpc: 5, ia64: 6, arm: 7, arm_thumb: 8, sparc: 9, arm64: 10, riscv: 11, lzma2: 0x21 }
