format: streams
x-data: 789ccbcf4b050002910143 789c2b29cf070002bc015beeee 0102 aabb 7801010900f6ff6c6576656c
types:
  Root:
    fields:
      ends_itself: { type: 'char[]', codec: zlib }
      leaves_a_gap: { type: 'char[]', size: 13, codec: zlib }
      key: bytes[2]
      short_key: { type: 'bytes[]', size: 2, codec: aes_ecb(key) }
      cut: { type: 'char[]', codec: zlib }
