format: bzip2
doc: A file that bzip2 has packed. Its blocks are bit streams, so only the header is shown.
detect:
  names: ['*.bz2', '*.tbz2']
  magic: [BZh1, BZh2, BZh3, BZh4, BZh5, BZh6, BZh7, BZh8, BZh9]

types:
  File:
    fields:
      block_size: { value: '(packed[3] - 0x30) * 100_000' }
      data: { type: 'bytes[]', codec: bzip2, holds: auto }
      trailing: { if: not _io.eof, type: 'bytes[]' }

      packed: { hidden: true, type: 'bytes[]', at: 0 }
