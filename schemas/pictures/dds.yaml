format: dds
doc: |
  A DirectDraw Surface texture, also with the DX10 header.
  `data` has each face or layer in turn, each with its mip levels. Of an array or a volume, `image` is the first.
detect:
  magic: 'DDS '
summary: 'f"{width}x{height}, {format}"'
constants:
  tagged: { DXT1: BC1, DXT2: BC2, DXT3: BC2, DXT4: BC3, DXT5: BC3, ATI1: BC4, BC4U: BC4, ATI2: BC5, BC5U: BC5, q: RGBA16F, t: RGBA32F, $: LE64_FFFF_FFFF0000_FFFF00000000_FFFF000000000000 }
  # The pixel formats of DXGI's, by their names without the last words.
  dxgi:
    {
      BC1: BC1, BC2: BC2, BC3: BC3, BC4: BC4, BC5: BC5, BC7: BC7, R8G8B8A8: RGBA8, B8G8R8A8: BGRA8, B8G8R8X8: BGRX8, R8: L8,
      A8: LE8_0_0_0_FF, R8G8: LE16_FF_FF00_0_0, R16: LE16_FFFF_FFFF_FFFF_0, R16G16: LE32_FFFF_FFFF0000_0_0,
      B5G6R5: LE16_F800_7E0_1F_0, B5G5R5A1: LE16_7C00_3E0_1F_8000, R10G10B10A2: LE32_3FF_FFC00_3FF00000_C0000000,
      R16G16B16A16: LE64_FFFF_FFFF0000_FFFF00000000_FFFF000000000000, R16G16B16A16_FLOAT: RGBA16F, R32G32B32A32_FLOAT: RGBA32F,
    }

types:
  Dds:
    fields:
      _: { magic: 'DDS ' }
      size: { type: u32, valid: _ == 124 }
      flags: Flags
      height: u32
      width: u32
      pitch_or_linear_size: u32
      depth: u32
      mip_map_count: u32
      reserved: bytes[44]
      pixel_format: PixelFormat
      caps: Caps
      caps2: Caps2
      _1: pad[12]
      dx10: { if: pixel_format.four_cc == "DX10", type: Dx10 }
      palette: { if: pixel_format.flags.palette_indexed8, type: 'bytes[1024]' }
      data: bytes[]
      format: { hidden: true, value: dx10.format ?? pixel_format.format }
      image:
        image:
          width: width
          height: height
          format: format
          data: data
          palette: palette
          palette_format: RGBA8
          levels: if depth > 1 and caps2.volume then 1 else mip_map_count
          faces: if caps2.to_i & 0xFE00 == 0xFE00 then 6 else 1

  PixelFormat:
    fields:
      size: u32
      flags: PixelFlags
      four_cc: { type: 'char[4]', encoding: latin1, doc: Or the number of a Direct3D 9 format. }
      rgb_bit_count: u32
      r_bit_mask: Mask
      g_bit_mask: Mask
      b_bit_mask: Mask
      a_bit_mask: Mask
      alpha: { hidden: true, value: if flags.alpha_pixels or flags.alpha then a_bit_mask else 0 }
      format:
        hidden: true
        value: >-
          if flags.four_cc then tagged[four_cc] ?? f"FourCC {four_cc}"
          else if flags.palette_indexed8 then "CI8"
          else if flags.luminance and rgb_bit_count == 8 and alpha == 0 then "L8"
          else if flags.luminance and rgb_bit_count == 16 and alpha != 0 then "LA8"
          else if flags.luminance then f"LE{rgb_bit_count}_{r_bit_mask:X}_{r_bit_mask:X}_{r_bit_mask:X}_{alpha:X}"
          else if flags.rgb or flags.alpha then f"LE{rgb_bit_count}_{r_bit_mask:X}_{g_bit_mask:X}_{b_bit_mask:X}_{alpha:X}"
          else "unknown"
  Mask: { type: u32, show: hex }

  Dx10:
    fields:
      dxgi_format: DxgiFormat
      resource_dimension: Dimension
      misc_flag: MiscFlags
      array_size: u32
      alpha_mode: AlphaMode
      format: { hidden: true, value: 'dxgi[dxgi_format.to_s.replace("_SRGB", "").replace("_UNORM", "").replace("_TYPELESS", "")] ?? dxgi_format.to_s' }

flags:
  Flags:
    type: u32
    values: { caps: 0x1, height: 0x2, width: 0x4, pitch: 0x8, pixel_format: 0x1000, mip_map_count: 0x20000, linear_size: 0x80000, depth: 0x800000 }
  PixelFlags:
    type: u32
    values: { alpha_pixels: 0x1, alpha: 0x2, four_cc: 0x4, palette_indexed8: 0x20, rgb: 0x40, yuv: 0x200, luminance: 0x20000, bump_dudv: 0x80000 }
  Caps: { type: u32, values: { complex: 0x8, texture: 0x1000, mipmap: 0x400000 } }
  Caps2:
    type: u32
    values:
      { cubemap: 0x200, positive_x: 0x400, negative_x: 0x800, positive_y: 0x1000, negative_y: 0x2000, positive_z: 0x4000, negative_z: 0x8000, volume: 0x200000 }
  MiscFlags: { type: u32, values: { texture_cube: 0x4 } }

enums:
  Dimension: { type: u32, values: [unknown, buffer, texture_1d, texture_2d, texture_3d] }
  AlphaMode: { type: u32, values: [unknown, straight, premultiplied, opaque, custom] }
  DxgiFormat:
    type: u32
    values:
      [
        UNKNOWN, R32G32B32A32_TYPELESS, R32G32B32A32_FLOAT, R32G32B32A32_UINT, R32G32B32A32_SINT, R32G32B32_TYPELESS,
        R32G32B32_FLOAT, R32G32B32_UINT, R32G32B32_SINT, R16G16B16A16_TYPELESS, R16G16B16A16_FLOAT, R16G16B16A16_UNORM,
        R16G16B16A16_UINT, R16G16B16A16_SNORM, R16G16B16A16_SINT, R32G32_TYPELESS, R32G32_FLOAT, R32G32_UINT, R32G32_SINT,
        R32G8X24_TYPELESS, D32_FLOAT_S8X24_UINT, R32_FLOAT_X8X24_TYPELESS, X32_TYPELESS_G8X24_UINT, R10G10B10A2_TYPELESS,
        R10G10B10A2_UNORM, R10G10B10A2_UINT, R11G11B10_FLOAT, R8G8B8A8_TYPELESS, R8G8B8A8_UNORM, R8G8B8A8_UNORM_SRGB,
        R8G8B8A8_UINT, R8G8B8A8_SNORM, R8G8B8A8_SINT, R16G16_TYPELESS, R16G16_FLOAT, R16G16_UNORM, R16G16_UINT,
        R16G16_SNORM, R16G16_SINT, R32_TYPELESS, D32_FLOAT, R32_FLOAT, R32_UINT, R32_SINT, R24G8_TYPELESS,
        D24_UNORM_S8_UINT, R24_UNORM_X8_TYPELESS, X24_TYPELESS_G8_UINT, R8G8_TYPELESS, R8G8_UNORM, R8G8_UINT, R8G8_SNORM,
        R8G8_SINT, R16_TYPELESS, R16_FLOAT, D16_UNORM, R16_UNORM, R16_UINT, R16_SNORM, R16_SINT, R8_TYPELESS, R8_UNORM,
        R8_UINT, R8_SNORM, R8_SINT, A8_UNORM, R1_UNORM, R9G9B9E5_SHAREDEXP, R8G8_B8G8_UNORM, G8R8_G8B8_UNORM,
        BC1_TYPELESS, BC1_UNORM, BC1_UNORM_SRGB, BC2_TYPELESS, BC2_UNORM, BC2_UNORM_SRGB, BC3_TYPELESS, BC3_UNORM,
        BC3_UNORM_SRGB, BC4_TYPELESS, BC4_UNORM, BC4_SNORM, BC5_TYPELESS, BC5_UNORM, BC5_SNORM, B5G6R5_UNORM,
        B5G5R5A1_UNORM, B8G8R8A8_UNORM, B8G8R8X8_UNORM, R10G10B10_XR_BIAS_A2_UNORM, B8G8R8A8_TYPELESS,
        B8G8R8A8_UNORM_SRGB, B8G8R8X8_TYPELESS, B8G8R8X8_UNORM_SRGB, BC6H_TYPELESS, BC6H_UF16, BC6H_SF16, BC7_TYPELESS,
        BC7_UNORM, BC7_UNORM_SRGB,
      ]
