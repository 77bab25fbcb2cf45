format: pieces
x-data: 0102 0304
types:
  Root:
    fields:
      a: bytes[2]
      b: bytes[2]
      short: { type: 'u24[2]', in: '[b, a]' }
      texts: { type: u8, in: '["a", "b"]' }
