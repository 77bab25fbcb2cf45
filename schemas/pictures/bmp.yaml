format: bmp
doc: |
  A Windows or OS/2 bitmap. It reads every header from BITMAPCOREHEADER to BITMAPV5HEADER.
  Run-length coded pixels stay bytes.
detect:
  magic: BM
  names: ['*.bmp', '*.dib']
  size: if reserved == [0, 0] and pixels_offset < file_size then file_size else null
summary: 'f"{header.width}x{header.height.abs}, {header.bit_count}-bit"'
constants:
  formats: { 1: CI1, 2: CI2, 4: CI4, 8: CI8, 16: LE16_7C00_3E0_1F_0, 24: BGR8, 32: BGRX8 }

types:
  Bmp:
    fields:
      _: { magic: BM }
      file_size: { type: u32, write: { first_of: [_io.size, _] }, doc: 'Readers ignore it, and some writers get it wrong.' }
      reserved: u16[2]
      pixels_offset: { type: u32, show: hex }
      header: Header
      colors: 'Colors(header, min(header.colors, (pixels_offset - header._end) / header.color_size))'
      pixels:
        at: pixels_offset
        type: bytes[if header.is_plain then min(header.pitch * header.height.abs, _io.size - pixels_offset) else header.image_size]
        holds: { switch: header.compression, cases: { jpeg: jpeg, png: png } }
      profile: { if: '(header.profile_size ?? 0) > 0', at: 14 + header.profile_offset, type: 'bytes[header.profile_size]' }
      image:
        if: header.is_plain
        image:
          width: header.width
          height: if header.height < 0 then -header.height else header.height
          format: header.format
          data: pixels
          order: if header.height < 0 then "rows" else "bottom_up"
          pitch: header.pitch
          palette: colors._bytes
          palette_format: if header.color_size == 3 then "BGR8" else "BGRX8"

  Header:
    doc: Each version adds to the one before. OS/2's second has from 16 to 64 bytes, and fields of its own after the 40th.
    fields:
      size: { type: u32, valid: _ >= 12 and _ <= 124 and _ % 4 == 0 }
      width: { switch: size, cases: { 12: u16, _: s32 } }
      height: { switch: size, cases: { 12: u16, _: s32 }, doc: Negative where the top row comes first. }
      planes: u16
      bit_count: { type: u16, valid: [0, 1, 2, 4, 8, 16, 24, 32, 64] }
      compression: { if: size >= 20, type: Compression }
      image_size: { if: size >= 24, type: u32, write: { first_of: [_parent.pixels.size, _] } }
      x_pixels_per_meter: { if: size >= 28, type: s32 }
      y_pixels_per_meter: { if: size >= 32, type: s32 }
      colors_used: { if: size >= 36, type: u32 }
      colors_important: { if: size >= 40, type: u32 }
      os2: { if: '[44, 48, 60, 64].contains(size)', type: 'bytes[size - 40]' }
      is_masked: { hidden: true, value: os2 == null and (compression == bitfields or compression == alpha_bitfields) }
      has_masks: { hidden: true, value: os2 == null and size >= 52 or is_masked }
      red_mask: { if: has_masks, type: Mask }
      green_mask: { if: has_masks, type: Mask }
      blue_mask: { if: has_masks, type: Mask }
      alpha_mask: { if: os2 == null and (size >= 56 or compression == alpha_bitfields), type: Mask }
      color_space: { if: size >= 108, type: ColorSpace }
      endpoints: { if: size >= 108, type: 's32[3][3]' }
      gamma: { if: size >= 108, type: 'u32[3]' }
      intent: { if: size >= 124, type: Intent }
      profile_offset: { if: size >= 124, type: u32 }
      profile_size: { if: size >= 124, type: u32 }
      _: { if: size >= 124, type: 'pad[4]' }

      is_plain: { hidden: true, value: compression == null or compression == rgb or is_masked }
      pitch: { hidden: true, value: (width * bit_count + 31) / 32 * 4 }
      color_size: { hidden: true, value: if size == 12 then 3 else 4 }
      colors: { hidden: true, value: 'if (colors_used ?? 0) > 0 then colors_used else if bit_count > 0 and bit_count <= 8 then 1 << bit_count else 0' }
      format:
        hidden: true
        value: >-
          if is_masked then f"LE{bit_count}_{red_mask:X}_{green_mask:X}_{blue_mask:X}_{alpha_mask ?? 0:X}"
          else formats[bit_count] ?? "unknown"
  Mask: { type: u32, show: hex }

  Colors:
    params: { header: Header, count: u32 }
    type: Color(header.color_size)[count]
  Color:
    params: { size: u8 }
    fields: { blue: u8, green: u8, red: u8, _: 'pad[size - 3]' }

enums:
  Compression: { type: u32, values: [rgb, rle8, rle4, bitfields, jpeg, png, alpha_bitfields] }
  ColorSpace:
    type: u32
    values: { calibrated: 0, srgb: 0x73524742, windows: 0x57696E20, linked: 0x4C494E4B, embedded: 0x4D424544 }
  Intent: { type: u32, values: { saturation: 1, relative_colorimetric: 2, perceptual: 4, absolute_colorimetric: 8 } }
