format: codecs
x-data: 00
types:
  Root:
    fields:
      a: { type: 'bytes[]', codec: 'aes_cbc("0123456789abcdef")' }
      b: { type: 'bytes[]', codec: 'aes_ecb("short")' }
      c: { type: 'bytes[]', codec: [rc4(5), lzmaa] }
      d: { type: 'bytes[]', codec: 'lzss(windw: 256)' }
      e: { type: 'bytes[]', codec: 'lzss(window: 1000)' }
      f: { type: 'bytes[]', codec: 'lzw(8, bits: 8)' }
      g: { type: 'bytes[]', codec: zlib(9) }
