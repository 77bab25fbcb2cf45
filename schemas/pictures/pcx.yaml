format: pcx
doc: A ZSoft PC Paintbrush picture. Its run-length coded pixels stay bytes.
detect:
  magic: [[10, 0, 1], [10, 2, 1], [10, 3, 1], [10, 4, 1], [10, 5, 0], [10, 5, 1]]
  names: ['*.pcx']
summary: 'f"{x_max - x_min + 1}x{y_max - y_min + 1}, {planes * bits_per_pixel}-bit"'

types:
  Pcx:
    fields:
      _: { magic: [10] }
      version: { type: u8, valid: _ <= 5 }
      encoding: { type: Encoding, valid: _.name != null }
      bits_per_pixel: { type: u8, valid: [1, 2, 4, 8] }
      x_min: u16
      y_min: u16
      x_max: u16
      y_max: u16
      horizontal_dpi: u16
      vertical_dpi: u16
      colormap: Rgb[16]
      _1: pad[1]
      planes: { type: u8, valid: [1, 2, 3, 4] }
      bytes_per_line: u16
      palette_info: u16
      horizontal_screen_size: u16
      vertical_screen_size: u16
      _2: pad[54]
      has_palette:
        hidden: true
        value: bits_per_pixel == 8 and planes == 1 and _io.size >= 128 + 769 and _io.peek[_io.size - 128 - 769] == 12
      pixels: bytes[_io.size - 128 - (if has_palette then 769 else 0)]
      _3: { if: has_palette, magic: [12] }
      palette: { if: has_palette, type: 'Rgb[256]' }
      image:
        if: encoding == none and planes == 1
        image:
          width: x_max - x_min + 1
          height: y_max - y_min + 1
          format: f"CI{bits_per_pixel}"
          data: pixels
          pitch: bytes_per_line
          palette: if bits_per_pixel == 8 then palette._bytes else if bits_per_pixel == 1 then null else colormap._bytes
          palette_format: RGB8
  Rgb: u8[3]

enums:
  Encoding: { type: u8, values: [none, run_length] }
