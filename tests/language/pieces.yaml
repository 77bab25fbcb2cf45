format: pieces
x-data: 02 0300 00ff 141516 000000 111213 171819
types:
  Root:
    fields:
      first: u8
      fat: u8[4]
      sectors:
        hidden: true
        for: 'n in chain(first, n => if fat[n] == 255 then null else fat[n])'
        at: 5 + n * 3
        type: bytes[3]
      words: { type: 'u16[4]', in: sectors }
      straddles: { value: '[words[1]._offset, words[1]._end]' }
      mixed: { type: 'bytes[]', in: '[sectors[2], null, "ab".to_bytes, words._bytes.slice(2, 4)]' }
      nothing: { type: 'u8[]', in: '[sectors[0].slice(0, 0)]' }
