format: icons
types:
  Icon:
    fields:
      _: pad[2]
      pixels: { type: 'bytes[4]', hidden: true }
      image: { image: { format: L8, width: 2, height: 2, data: pixels } }
