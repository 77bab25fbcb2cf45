format: ktx
doc: |
  A Khronos texture, KTX 1 or KTX 2. A level's `image` is its first face or layer, with the rows as they are stored.
  ETC, ASTC and Basis Universal blocks stay bytes.
detect:
  magic: [[0xAB, 'KTX 11', 0xBB], [0xAB, 'KTX 20', 0xBB]]
constants:
  gl_blocks:
    {
      0x83F0: BC1, 0x83F1: BC1, 0x83F2: BC2, 0x83F3: BC3, 0x8C4C: BC1, 0x8C4D: BC1, 0x8C4E: BC2, 0x8C4F: BC3,
      0x8DBB: BC4, 0x8DBD: BC5, 0x8E8C: BC7, 0x8E8D: BC7,
    }
  gl_bytes: { RED: L8, LUMINANCE: L8, LUMINANCE_ALPHA: LA8, RG: LE16_FF_FF00_0_0, RGB: RGB8, RGBA: RGBA8, BGR: BGR8, BGRA: BGRA8 }
  gl_channels: { RED: 1, LUMINANCE: 1, LUMINANCE_ALPHA: 2, RG: 2, RGB: 3, RGBA: 4, BGR: 3, BGRA: 4 }
  vk_formats:
    {
      4: LE16_F800_7E0_1F_0, 9: L8, 15: L8, 16: LE16_FF_FF00_0_0, 23: RGB8, 29: RGB8, 30: BGR8, 36: BGR8, 37: RGBA8, 43: RGBA8,
      44: BGRA8, 50: BGRA8, 97: RGBA16F, 109: RGBA32F, 131: BC1, 132: BC1, 133: BC1, 134: BC1, 135: BC2, 136: BC2, 137: BC3,
      138: BC3, 139: BC4, 141: BC5, 145: BC7, 146: BC7,
    }

types:
  Ktx:
    fields:
      _: { magic: [0xAB, 'KTX '] }
      version: char[2]
      _1: { magic: [0xBB, 0x0D, 0x0A, 0x1A, 0x0A] }
      endianness: { if: version == "11", type: Endianness }
      ktx1: { if: version == "11", type: Ktx1, inline: true, endian: if endianness == big then "big" else "little" }
      ktx2: { if: version != "11", type: Ktx2, inline: true }

  Ktx1:
    fields:
      gl_type: Gl
      gl_type_size: u32
      gl_format: Gl
      gl_internal_format: Gl
      gl_base_internal_format: Gl
      pixel_width: u32
      pixel_height: u32
      pixel_depth: u32
      number_of_array_elements: u32
      number_of_faces: u32
      number_of_mipmap_levels: u32
      bytes_of_key_value_data: u32
      key_values: { type: KeyValues, size: bytes_of_key_value_data }
      levels: Level1(_index)[if number_of_mipmap_levels == 0 then 1 else number_of_mipmap_levels]
      format: { hidden: true, value: 'if gl_type == UNSIGNED_BYTE then gl_bytes[gl_format.to_s] else gl_blocks[gl_internal_format.to_i]' }
  Level1:
    params: { level: u32 }
    fields:
      image_size: u32
      faces: Face(image_size)[if _parent.number_of_array_elements == 0 then _parent.number_of_faces else 1]
      width: { hidden: true, value: 'max(_parent.pixel_width >> level, 1)' }
      image:
        if: _parent.format != null
        image:
          width: width
          height: max(_parent.pixel_height >> level, 1)
          format: _parent.format
          data: faces[0].data
          pitch: (width * (gl_channels[_parent.gl_format.to_s] ?? 0) + 3) / 4 * 4 * (if _parent.gl_type == UNSIGNED_BYTE then 1 else 0)
  Face:
    params: { size: u32 }
    fields: { data: 'bytes[size]', _: { if: not _io.eof, type: 'pad[-size & 3]' } }

  Ktx2:
    fields:
      vk_format: VkFormat
      type_size: u32
      pixel_width: u32
      pixel_height: u32
      pixel_depth: u32
      layer_count: u32
      face_count: u32
      level_count: u32
      supercompression_scheme: Supercompression
      dfd_byte_offset: u32
      dfd_byte_length: u32
      kvd_byte_offset: u32
      kvd_byte_length: u32
      sgd_byte_offset: u64
      sgd_byte_length: u64
      levels: Level2(_index)[if level_count == 0 then 1 else level_count]
      data_format: { at: dfd_byte_offset, size: dfd_byte_length, first_of: [DataFormat, 'bytes[]'], target_align: 4 }
      key_values: { if: kvd_byte_length > 0, at: kvd_byte_offset, size: kvd_byte_length, type: KeyValues, target_align: 4 }
      global_data: { if: sgd_byte_length > 0, at: sgd_byte_offset, type: 'bytes[sgd_byte_length]', target_align: 8 }
      is_basis: { hidden: true, value: supercompression_scheme == basis_lz }
  Level2:
    params: { level: u32 }
    fields:
      byte_offset: u64
      byte_length: u64
      uncompressed_byte_length: { type: u64, write: if _parent.is_basis then _ else data.size }
      data:
        at: byte_offset
        size: byte_length
        type: bytes[]
        codec: { switch: _parent.supercompression_scheme, cases: { zstandard: zstd, zlib: zlib, _: none } }
        # 48 is a multiple of 4 and of every size of a texel block up to 16 bytes.
        target_align: if _parent.supercompression_scheme == none then 48 else 1
      image:
        if: vk_formats[_parent.vk_format.to_i] != null and _parent.supercompression_scheme.name != null
        image:
          width: max(_parent.pixel_width >> level, 1)
          height: max(_parent.pixel_height >> level, 1)
          format: vk_formats[_parent.vk_format.to_i]
          data: data

  DataFormat:
    doc: The basic descriptor block. Others may follow it.
    fields:
      total_size: u32
      vendor_and_type: { type: u32, valid: 0 }
      version_number: u16
      descriptor_block_size: u16
      color_model: ColorModel
      color_primaries: u8
      transfer_function: Transfer
      flags: u8
      texel_block_dimensions: u8[4]
      bytes_planes: u8[8]
      samples: { type: 'Sample[]', size: descriptor_block_size - 24 }
      other_blocks: { if: not _io.eof, type: 'bytes[]' }
  Sample:
    fields: { bit_offset: u16, bit_length: u8, channel_type: u8, positions: 'u8[4]', lower: u32, upper: u32 }

  KeyValues: { first_of: [{ type: 'KeyValue[]', key: key }, 'bytes[]'] }
  KeyValue:
    fields:
      byte_length: u32
      pair: { type: Pair, size: byte_length, inline: true }
      _: { align: 4, type: 'pad[0]' }
  Pair:
    fields:
      key: cstring
      value: { first_of: [{ type: cstring, valid: _._end == _io.size }, 'bytes[]'] }

enums:
  Endianness: { type: u32le, values: { little: 0x04030201, big: 0x01020304 } }
  Supercompression: { type: u32, values: [none, basis_lz, zstandard, zlib] }
  Transfer: { type: u8, values: [unspecified, linear, srgb] }
  ColorModel:
    type: u8
    values: { rgbsda: 1, bc1a: 128, bc2: 129, bc3: 130, bc4: 131, bc5: 132, bc6h: 133, bc7: 134, etc1: 160, etc2: 161, astc: 162, etc1s: 163, uastc: 166 }
  Gl:
    doc: OpenGL's names, without `GL_` and `COMPRESSED_`.
    type: u32
    values:
      {
        ALPHA: 0x1906, RED: 0x1903, RGB: 0x1907, RGBA: 0x1908, LUMINANCE: 0x1909, LUMINANCE_ALPHA: 0x190A, BGR: 0x80E0,
        BGRA: 0x80E1, RG: 0x8227, UNSIGNED_BYTE: 0x1401, UNSIGNED_SHORT: 0x1403, FLOAT: 0x1406, HALF_FLOAT: 0x140B,
        UNSIGNED_SHORT_4_4_4_4: 0x8033, UNSIGNED_SHORT_5_5_5_1: 0x8034, UNSIGNED_SHORT_5_6_5: 0x8363, LUMINANCE8: 0x8040,
        RGB8: 0x8051, RGBA8: 0x8058, R8: 0x8229, RG8: 0x822B, RGBA32F: 0x8814, RGBA16F: 0x881A, SRGB8: 0x8C41,
        SRGB8_ALPHA8: 0x8C43, RGB565: 0x8D62, RGB_S3TC_DXT1: 0x83F0, RGBA_S3TC_DXT1: 0x83F1, RGBA_S3TC_DXT3: 0x83F2,
        RGBA_S3TC_DXT5: 0x83F3, SRGB_S3TC_DXT1: 0x8C4C, SRGB_ALPHA_S3TC_DXT1: 0x8C4D, SRGB_ALPHA_S3TC_DXT3: 0x8C4E,
        SRGB_ALPHA_S3TC_DXT5: 0x8C4F, RED_RGTC1: 0x8DBB, RG_RGTC2: 0x8DBD, RGBA_BPTC_UNORM: 0x8E8C,
        SRGB_ALPHA_BPTC_UNORM: 0x8E8D, ETC1_RGB8: 0x8D64, RGB8_ETC2: 0x9274, RGBA8_ETC2_EAC: 0x9278,
        RGBA_ASTC_4x4: 0x93B0, RGBA_ASTC_6x6: 0x93B4, RGBA_ASTC_8x8: 0x93B7,
      }
  VkFormat:
    type: u32
    values:
      {
        UNDEFINED: 0, R5G6B5_UNORM_PACK16: 4, R8_UNORM: 9, R8_SRGB: 15, R8G8_UNORM: 16, R8G8B8_UNORM: 23, R8G8B8_SRGB: 29,
        B8G8R8_UNORM: 30, B8G8R8_SRGB: 36, R8G8B8A8_UNORM: 37, R8G8B8A8_SRGB: 43, B8G8R8A8_UNORM: 44, B8G8R8A8_SRGB: 50,
        R16G16B16A16_UNORM: 91, R16G16B16A16_SFLOAT: 97, R32G32B32A32_SFLOAT: 109, B10G11R11_UFLOAT_PACK32: 122,
        E5B9G9R9_UFLOAT_PACK32: 123, BC1_RGB_UNORM_BLOCK: 131, BC1_RGB_SRGB_BLOCK: 132, BC1_RGBA_UNORM_BLOCK: 133,
        BC1_RGBA_SRGB_BLOCK: 134, BC2_UNORM_BLOCK: 135, BC2_SRGB_BLOCK: 136, BC3_UNORM_BLOCK: 137, BC3_SRGB_BLOCK: 138,
        BC4_UNORM_BLOCK: 139, BC4_SNORM_BLOCK: 140, BC5_UNORM_BLOCK: 141, BC5_SNORM_BLOCK: 142, BC6H_UFLOAT_BLOCK: 143,
        BC6H_SFLOAT_BLOCK: 144, BC7_UNORM_BLOCK: 145, BC7_SRGB_BLOCK: 146, ETC2_R8G8B8_UNORM_BLOCK: 147,
        ETC2_R8G8B8_SRGB_BLOCK: 148, ETC2_R8G8B8A1_UNORM_BLOCK: 149, ETC2_R8G8B8A1_SRGB_BLOCK: 150,
        ETC2_R8G8B8A8_UNORM_BLOCK: 151, ETC2_R8G8B8A8_SRGB_BLOCK: 152, ASTC_4x4_UNORM_BLOCK: 157,
        ASTC_4x4_SRGB_BLOCK: 158,
      }
