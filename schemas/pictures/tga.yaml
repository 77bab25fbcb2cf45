format: tga
doc: A Truevision TGA picture, of version 1 or 2. Run-length coded pixels stay bytes.
detect:
  names: ['*.tga', '*.targa', '*.icb', '*.vda', '*.vst']
  fit: has_footer or is_plain and pixels._end == _io.size
encoding: latin1
summary: 'f"{width}x{height}, {pixel_depth}-bit {image_type}"'
target_align: 1
constants:
  colors: { 15: LE16_7C00_3E0_1F_0, 16: LE16_7C00_3E0_1F_0, 24: BGR8, 32: BGRA8 }
  greys: { 8: L8, 16: LA8 }

types:
  Tga:
    fields:
      id_length: u8
      color_map_type: { type: u8, valid: [0, 1] }
      image_type: { type: ImageType, valid: _.name != null }
      color_map_first: u16
      color_map_length: u16
      color_map_entry_size: u8
      x_origin: u16
      y_origin: u16
      width: { type: u16, valid: _ > 0 }
      height: { type: u16, valid: _ > 0 }
      pixel_depth: { type: u8, valid: [1, 8, 15, 16, 24, 32] }
      alpha_bits: u8:4
      right_to_left: bool:1
      top_to_bottom: bool:1
      _: u8:2
      id: char[id_length]
      color_map: { if: color_map_type == 1, type: 'bytes[color_map_length * ((color_map_entry_size + 7) / 8)]' }
      pixels: bytes[if is_plain then pitch * height else pixels_end - _io.pos]
      footer: { if: has_footer, at: _io.size - 26, type: Footer }
      image:
        if: is_plain and not right_to_left and (image_type != color_mapped or color_map_first == 0)
        image:
          width: width
          height: height
          format: >-
            if image_type == true_color then colors[pixel_depth] else if image_type == black_and_white
            then greys[pixel_depth] ?? "CI1" else f"CI{pixel_depth}"
          data: pixels
          order: if top_to_bottom then "rows" else "bottom_up"
          pitch: pitch
          palette: color_map
          palette_format: colors[color_map_entry_size]

      is_plain: { hidden: true, value: image_type.to_i >= 1 and image_type.to_i <= 3 }
      pitch: { hidden: true, value: 'if pixel_depth == 1 then (width + 7) / 8 else width * ((pixel_depth + 7) / 8)' }
      file: { hidden: true, at: 0, type: 'bytes[]' }
      has_footer: { hidden: true, value: file.ends_with("TRUEVISION-XFILE.\0") }
      pixels_end: { hidden: true, value: '[footer.extension._offset ?? _io.size, footer._offset ?? _io.size].min' }

  Footer:
    fields:
      extension: Extension*
      developer_fields: DeveloperField[u16]*
      _: { magic: [TRUEVISION-XFILE., 0] }
  DeveloperField:
    fields: { tag: u16, data: 'bytes[size]*', size: u32 }
  Extension:
    fields:
      size: u16
      author_name: char[41]
      author_comments: char[4][81]
      month: u16
      day: u16
      year: u16
      time: u16[3]
      job_name: char[41]
      job_time: u16[3]
      software_id: char[41]
      software_version: u16
      software_letter: char
      key_color: { type: u32, show: hex }
      pixel_aspect_ratio: u16[2]
      gamma: u16[2]
      color_correction: u16[256][4]*
      postage_stamp: PostageStamp*
      scan_lines: ScanLine[_root.height]*
      attributes_type: Attributes
  PostageStamp:
    fields: { width: u8, height: u8, pixels: 'bytes[width * height * ((_root.pixel_depth + 7) / 8)]' }
  ScanLine:
    fields: { offset: u32, start: { hidden: true, at: offset, type: 'bytes[0]' } }

enums:
  ImageType:
    type: u8
    values: { color_mapped: 1, true_color: 2, black_and_white: 3, rle_color_mapped: 9, rle_true_color: 10, rle_black_and_white: 11 }
  Attributes: { type: u8, values: [no_alpha, ignored, retained, alpha, premultiplied_alpha] }
