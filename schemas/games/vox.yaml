format: vox
doc: A voxel model of MagicaVoxel, with its palette, scene and materials.
detect:
  magic: 'VOX '

types:
  File:
    fields:
      _: { magic: 'VOX ' }
      version: u32
      main: Chunk

  Chunk:
    fields:
      id: char[4]
      content_size: u32
      children_size: u32
      content:
        if: content_size > 0
        size: content_size
        switch: id
        cases:
          PACK: u32
          SIZE: Size
          XYZI: Voxel[u32]
          RGBA: Color[]
          nTRN: Transform
          nGRP: Group
          nSHP: Shape
          [MATL, LAYR, rCAM]: Described
          rOBJ: Dictionary
          NOTE: String[u32]
          _: bytes[]
      children: { if: children_size > 0, type: 'Chunk[]', size: children_size }

  Size:
    fields: { x: u32, y: u32, z: u32 }

  Voxel:
    fields: { x: u8, y: u8, z: u8, color_index: u8 }

  Color:
    fields: { r: u8, g: u8, b: u8, a: u8 }

  Described:
    fields: { id: s32, attributes: Dictionary }

  Transform:
    fields: { node: { type: Described, inline: true }, child_id: s32, _: 'pad[4]', layer_id: s32, frames: 'Dictionary[u32]' }

  Group:
    fields: { node: { type: Described, inline: true }, child_ids: 's32[u32]' }

  Shape:
    fields: { node: { type: Described, inline: true }, models: 'Described[u32]' }

  Dictionary: { type: 'Pair[u32]', key: key }

  Pair:
    fields: { key: String, value: String }

  String: { first_of: ['char[u32]', 'bytes[u32]'] }
