format: paradise_graphics
doc: |
  Burnout Paradise's textures, materials, meshes and models.
  Names in lower case are ours, where the game's are not known.
imports: [paradise]
align: natural
target_align: 16

types:
  Texture:
    params: { pixels: any }
    first_of: [RemasteredTexture(pixels), PcTexture(pixels)]
  RemasteredTexture:
    params: { pixels: any }
    fields:
      _: pad[4]
      usage: u32
      dimension: { type: Dimension, valid: _.name != null }
      _1: pad[16]
      Format: DXGI_FORMAT
      flags: { type: u32, show: hex }
      Width: { type: u16, warn: 'part_of_a_block(Format, _)' }
      Height: { type: u16, warn: 'part_of_a_block(Format, _)' }
      Depth: u16
      ArraySize: u16
      MostDetailedMip: u8
      MipLevels: u8
      _2: pad[18]
      image:
        if: Depth <= 1 and (ArraySize <= 1 or dimension == CUBE)
        image:
          format: pixel_formats[Format.to_s] ?? Format.to_s
          width: Width
          height: Height
          data: pixels
          levels: MipLevels
          faces: if dimension == CUBE then 6 else 1
  PcTexture:
    params: { pixels: any }
    size: 0x20
    fields:
      _: pad[12]
      Pool: { type: u16, valid: 1 }
      unknown_E: u8[2]
      Format: D3DFORMAT
      Width: { type: u16, warn: 'part_of_a_block(Format, _)' }
      Height: { type: u16, warn: 'part_of_a_block(Format, _)' }
      Depth: u8
      MipLevels: u8
      texture_type: { type: u8, doc: 1 is a cube. }
      flags: { type: u8, show: hex }
      image:
        if: Depth <= 1
        image:
          format: pixel_formats[Format.to_s] ?? Format.to_s
          width: Width
          height: Height
          data: pixels
          levels: MipLevels
          faces: if texture_type == 1 then 6 else 1

  Imported:
    doc: A pointer that the game fills in with the resource that the bundle's imports name for it.
    params: { imports: any }
    fields:
      stored: { type: usize, show: hex }
      id:
        value: imports.find(i => i.offset == _start).id
        show: hex
        warn: if _ == null then "no import of the resource fills this pointer" else null

  TextureState:
    doc: As in Remastered, where the sampler follows Direct3D 11.
    params: { imports: any }
    fields:
      addressU: AddressMode
      addressV: AddressMode
      addressW: AddressMode
      magFilter: u32
      minFilter: u32
      mipFilter: u32
      minLod: f32
      maxLod: f32
      maxAnisotropy: u32
      mipLodBias: f32
      comparisonFunction: s32
      unknown_2C: paradise.Hash32[3]
      texture: Imported(imports)

  MaterialAssembly:
    params: { imports: any, is_pc: bool }
    fields:
      mappMaterials:
        switch: is_pc
        cases:
          true: { type: 'Technique(imports)[mu8NumMaterials]*', target_align: 4 }
          false: { type: 'Imported(imports)[mu8NumMaterials]*', target_align: 4 }
      muNameHash: paradise.Hash32
      mu8NumMaterials: u8
      mi8NumSamplers: s8
      mi8NumInternalSamplers: s8
      mi8NumExternalSamplers: s8
      mpaSamplers: { type: 'Sampler(imports)[mi8NumSamplers]*', target_align: 4 }
      shader: { type: Imported(imports), if: is_pc }
      mpVertexShaderConstants: { type: ShaderConstantsInternal*, target_align: 4 }
      mpPixelShaderConstants: { type: ShaderConstantsInternal*, target_align: 4 }
      mpCPUShaderConstants: void*
      _: { type: 'pad[4]', if: is_pc }
  Technique:
    doc: It is inferred from Remastered's materials. The game fills the two tables as it loads one.
    params: { imports: any }
    fields:
      mpMaterialState: Imported(imports)
      hash: paradise.Hash32
      constant_handles: { type: 'u16[pixel_constant_count + vertex_constant_count]*', target_align: 2 }
      vertex_constant_count: u8
      pixel_constant_count: u8
      sampler_count: u32
      sampler_indexes: { type: 'u8[sampler_count]*', target_align: 1 }
      unknown_18: u32[2]
  Sampler:
    params: { imports: any }
    fields:
      purpose: { type: char*, target_align: 1 }
      id: paradise.Hash32
      channel: s16
      scope: s16
      ePurpose: s32
      state: Imported(imports)
  ShaderConstantsInternal:
    fields:
      muNumConstantsInstances: u32
      mpauConstantsInstanceSize: { type: 'u32[muNumConstantsInstances]*', target_align: 4 }
      mppaConstantsInstanceData: { type: 'ShaderConstant[muNumConstantsInstances]*', target_align: 4 }
      mpauNamesHash: { type: 'paradise.Hash32[muNumConstantsInstances]*', target_align: 4 }
  ShaderConstant:
    fields:
      values: paradise.Vector4[_parent.mpauConstantsInstanceSize[_index]]*

  MaterialState:
    doc: Only Remastered's is read, which follows Direct3D 11.
    first_of: [RemasteredMaterialState, 'bytes[]']
  RemasteredMaterialState:
    size: 0xC0
    fields:
      blend_offset: { type: u32, hidden: true, valid: 0xC, default: 0xC }
      depth_stencil_offset: { type: u32, hidden: true, valid: 0x48, default: 0x48 }
      rasterizer_offset: { type: u32, hidden: true, valid: 0x88, default: 0x88 }
      blend: BlendState
      depth_stencil: DepthStencilState
      rasterizer: RasterizerState
  BlendState:
    fields:
      RenderTarget: RenderTargetBlend[8]
      BlendFactor: f32[4]
      AlphaToCoverageEnable: bool
      IndependentBlendEnable: bool
      unknown_34: u32[2]
  RenderTargetBlend:
    fields:
      {
        BlendEnable: 'u32:1', SrcBlend: 'u32:5', DestBlend: 'u32:5', BlendOp: 'u32:3', SrcBlendAlpha: 'u32:5',
        DestBlendAlpha: 'u32:5', BlendOpAlpha: 'u32:3', RenderTargetWriteMask: 'u32:4',
      }
  DepthStencilState:
    fields:
      DepthFunc: u32
      FrontFace: StencilOperations
      BackFace: StencilOperations
      StencilRef: u32
      StencilReadMask: paradise.Hash32
      StencilWriteMask: paradise.Hash32
      DepthEnable: bool
      DepthWriteMask: u8
      StencilEnable: bool
      unknown_34: u32[3]
  StencilOperations:
    fields: { StencilFailOp: u32, StencilDepthFailOp: u32, StencilPassOp: u32, StencilFunc: u32 }
  RasterizerState:
    fields:
      FillMode: u32
      CullMode: u32
      FrontCounterClockwise: u32
      DepthBias: s32
      DepthBiasClamp: f32
      SlopeScaledDepthBias: f32
      unknown_18: paradise.Hash32[2]

  VertexDescriptor:
    doc: Only Remastered's is read.
    first_of: [RemasteredVertexDescriptor, 'bytes[]']
  RemasteredVertexDescriptor:
    fields:
      unknown_0: u32
      semantics: { type: u32, show: hex, valid: _ != 0, doc: A bit for each element's semantic. }
      unknown_8: u32
      element_count: u32
      elements: VertexElement[element_count]
      spare: bytes[]
  VertexElement:
    fields: { semantic: Semantic, unknown_1: 'u8[3]', format: DXGI_FORMAT, offset: u32, unknown_C: u32, stride: u32 }

  Renderable:
    doc: |
      As on PC. The indexes and the vertices are in the resource's second block.
      A new one must be laid out as the game's are, or its imports would miss their pointers.
    params: { imports: any }
    fields:
      mBoundingSphere: paradise.Vector4
      mu16VersionNumber: { type: u16, valid: 11 }
      mu16NumMeshes: u16
      mppMeshes: RenderableMesh(imports)*[mu16NumMeshes]*
      mpObjectScopeTextureInfo: void*
      mu16Flags: { type: u16, show: hex }
      index_buffer: BufferPointer
      vertex_buffer: BufferPointer
  BufferPointer: { type: Buffer*, target_align: 4 }
  Buffer:
    doc: As a struct it is written in its turn, before the meshes. A bare `first_of` would wait for them.
    fields: { header: { first_of: [RemasteredBuffer, PcBuffer], inline: true } }
  PcBuffer: { fields: { unknown: 'u32[4]' } }
  RemasteredBuffer:
    fields:
      _: pad[8]
      kind: { type: BufferKind, valid: _.name != null }
      offset: u32
      size: u32
      index_size: { type: u32, if: kind == INDEXES }
      _1: { type: 'pad[8]', if: kind == VERTICES }
  RenderableMesh:
    params: { imports: any }
    fields:
      bounding_box: paradise.Matrix44
      mDrawIndexedParameters: DrawIndexedParameters(imports.any(i => i.offset == _start + 0x58))
      mpMaterialAssembly: Imported(imports)
      mu8NumVertexDescriptors: u8
      mu8InstanceCount: u8
      mu8NumVertexBuffers: u8
      mu8Flags: u8
      index_buffer: BufferPointer
      vertex_buffers: BufferPointer[mu8NumVertexBuffers]
      vertex_descriptors: Imported(imports)[mu8NumVertexDescriptors]
      _: pad[4 * max(0, 6 - mu8NumVertexDescriptors)]
  DrawIndexedParameters:
    params: { is_original: bool }
    fields:
      primitive_type: u32
      base_vertex: s32
      start_index: u32
      index_count: u32
      minimum_index: { type: u32, if: is_original }
      primitive_count: { type: u32, if: is_original }

  Model:
    params: { imports: any }
    fields:
      mppRenderables: { type: 'Imported(imports)[mu8NumRenderables]*', target_align: 4 }
      mpu8StateRenderableIndices: { type: 'u8[mu8NumStates]*', target_align: 4 }
      mpfLodDistances: { type: 'f32[mu8NumRenderables]*', target_align: 4 }
      miGameExplorerIndex: s32
      mu8NumRenderables: u8
      mu8Flags: u8
      mu8NumStates: u8
      mu8VersionNumber: { type: u8, valid: 2 }

  WheelGraphicsSpec:
    params: { imports: any }
    fields:
      muVersion: u32
      mpWheelModel: Imported(imports)
      mpCaliperModel: Imported(imports)

functions:
  part_of_a_block: |
    (format, length) => if length % 4 == 0 or format.to_s.match('^(BC|DXT)') == null then null
      else f"{length} is no multiple of 4, which Direct3D asks of a texture in {format}"

constants:
  pixel_formats:
    {
      BC1_UNORM: DXT1, BC1_UNORM_SRGB: DXT1, BC2_UNORM: DXT3, BC2_UNORM_SRGB: DXT3, BC3_UNORM: DXT5, BC3_UNORM_SRGB: DXT5,
      BC4_UNORM: BC4, BC5_UNORM: BC5, BC7_UNORM: BC7, BC7_UNORM_SRGB: BC7, R8G8B8A8_UNORM: RGBA8, R8G8B8A8_UNORM_SRGB: RGBA8,
      B8G8R8A8_UNORM: BGRA8, B8G8R8X8_UNORM: BGRX8, R8_UNORM: L8, A8_UNORM: LE8_0_0_0_FF, R16G16B16A16_FLOAT: RGBA16F,
      R32G32B32A32_FLOAT: RGBA32F,
      A8R8G8B8: BGRA8, X8R8G8B8: BGRX8, A8B8G8R8: RGBA8, R5G6B5: LE16_F800_7E0_1F_0, A1R5G5B5: LE16_7C00_3E0_1F_8000,
      A4R4G4B4: LE16_F00_F0_F_F000, A8: LE8_0_0_0_FF,
    }

enums:
  Dimension: { type: s32, values: { 1D: 6, 2D: 7, 3D: 8, CUBE: 9 } }
  DXGI_FORMAT:
    type: u32
    values:
      {
        R32G32B32A32_FLOAT: 2, R32G32B32_FLOAT: 6, R16G16B16A16_FLOAT: 10, R32G32_FLOAT: 16, R8G8B8A8_UNORM: 28,
        R8G8B8A8_UNORM_SRGB: 29, R8G8B8A8_UINT: 30, R16G16_FLOAT: 34, R8_UNORM: 61, A8_UNORM: 65, BC1_UNORM: 71, BC1_UNORM_SRGB: 72,
        BC2_UNORM: 74, BC2_UNORM_SRGB: 75, BC3_UNORM: 77, BC3_UNORM_SRGB: 78, BC4_UNORM: 80, BC5_UNORM: 83, B8G8R8A8_UNORM: 87,
        B8G8R8X8_UNORM: 88, BC7_UNORM: 98, BC7_UNORM_SRGB: 99,
      }
  D3DFORMAT:
    type: u32
    values:
      {
        A8R8G8B8: 21, X8R8G8B8: 22, R5G6B5: 23, A1R5G5B5: 25, A4R4G4B4: 26, A8: 28, A8B8G8R8: 32, L8: 50,
        DXT1: 0x31545844, DXT3: 0x33545844, DXT5: 0x35545844,
      }
  AddressMode: { type: u32, values: { WRAP: 1, MIRROR: 2, CLAMP: 3, BORDER: 4, MIRROR_ONCE: 5 } }
  Semantic: { type: u8, values: { POSITION: 1, NORMAL: 3, TEXCOORD0: 5, TEXCOORD1: 6, BLENDINDICES: 13, BLENDWEIGHT: 14, TANGENT: 15 } }
  BufferKind: { type: u32, values: { VERTICES: 2, INDEXES: 3 } }
