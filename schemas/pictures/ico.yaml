format: ico
doc: A Windows icon or cursor. Each of its pictures is a PNG or a bitmap with a mask.
detect:
  magic: [[0, 0, 1, 0], [0, 0, 2, 0]]
  names: ['*.ico', '*.cur']
imports: [bmp]
target_align: 1

types:
  Ico:
    fields:
      _: { magic: [0, 0] }
      type: { type: Type, valid: _ == icon or _ == cursor }
      count: { type: u16, valid: _ > 0 }
      entries: Entry[count]

  Entry:
    fields:
      width: { type: u8, doc: 0 is for 256 or more. }
      height: u8
      color_count: u8
      _: pad[1]
      planes: { if: _root.type == icon, type: u16 }
      bit_count: { if: _root.type == icon, type: u16 }
      hotspot: { if: _root.type == cursor, type: 'u16[2]' }
      size: { type: u32, valid: _ >= 12 }
      offset: { type: u32, show: hex, valid: _ >= 22 }
      data:
        at: offset
        type: bytes[size]
        holds: { switch: 'data.starts_with([0x89, 0x50])', cases: { true: png, false: Dib } }

  Dib:
    doc: Its header's height counts the rows of both `pixels` and `mask`.
    fields:
      header: bmp.Header
      colors: 'bmp.Colors(header, header.colors)'
      pixels: bytes[header.pitch * (header.height / 2)]
      mask: bytes[]
      image:
        image:
          width: header.width
          height: header.height / 2
          format: if header.format == "BGRX8" then "BGRA8" else header.format
          data: pixels
          order: bottom_up
          pitch: header.pitch
          palette: colors._bytes
          palette_format: BGRX8
      transparency:
        if: mask.size >= mask_pitch * (header.height / 2)
        image: { width: header.width, height: header.height / 2, format: CI1, data: mask, order: bottom_up, pitch: mask_pitch }
      mask_pitch: { hidden: true, value: (header.width + 31) / 32 * 4 }

enums:
  Type: { type: u16, values: { icon: 1, cursor: 2 } }
