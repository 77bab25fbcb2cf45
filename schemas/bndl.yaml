format: bndl
doc: |
  Criterion's first Bundle, the container of the prototypes of Burnout Paradise.
  It is checked on version 5 from the Xbox 360. Versions 3 and 4 and the other platforms follow libbndl.
detect:
  magic: bndl
imports: [paradise, paradise_world]
resizable: false
layouts:
  pc: { endian: little, platform: 1, blocks: 4 }
  x360: { endian: big, platform: 2, blocks: 5 }
  ps3: { endian: big, platform: 3, blocks: 6 }

types:
  Bundle:
    fields:
      _: { magic: bndl }
      version: { type: u32, valid: [3, 4, 5] }
      resource_count: u32
      sections: { type: 'Size[_layout.blocks]', hidden: true, doc: They follow each other from the start of the file. }
      _1: pad[4 * _layout.blocks]
      ids_offset: { type: u32, hidden: true }
      resources_offset: { type: u32, hidden: true }
      imports_offset: { type: u32, hidden: true }
      data_offset: { type: u32, hidden: true }
      platform: { type: Platform, valid: _.to_i == _layout.platform }
      flags: { type: Flags, if: version >= 4 }
      compressed_count: { type: u32, if: version >= 4, hidden: true }
      unpacked_sizes_offset: { type: u32, if: version >= 4, hidden: true }
      main_alignment: { type: u32, if: version >= 5 }
      graphics_alignment: { type: u32, if: version >= 5 }
      resources: { type: 'Resource[resource_count]', at: resources_offset, key: id }

      is_compressed: { hidden: true, value: 'flags.compressed ?? false' }
      names_xml:
        hidden: true
        doc: A text file among the resources, after its length.
        value: resources.find(_.id == 0xC039284A).blocks[0].slice(4).split(0).first.to_s
      names:
        hidden: true
        value: names_xml.split('<Resource ').map(_.match('id="([0-9A-Fa-f]{1,16})".*? name="([^"]*)"')).filter(_ != null)

  Resource:
    show: f"{paradise.type_names[type] ?? type}, {unpacked_sizes.map(_.bytes).sum} bytes" + (if name == null then "" else ", " + name)
    fields:
      id: { type: u64, at: _root.ids_offset + 8 * _index, show: hex }
      name: { if: listing != null, value: 'listing[2]' }
      _: pad[4]
      imports_offset: { type: u32, hidden: true }
      type: { type: u32, show: 'paradise.type_names[_]' }
      sizes: { type: 'Size[_layout.blocks]', hidden: true }
      offsets: { type: 'Size[_layout.blocks]', hidden: true }
      _1: pad[4 * _layout.blocks]

      listing: { hidden: true, value: '_root.names.find(_[1].to_i(16) == id)' }
      unpacked_sizes:
        hidden: true
        type: Size[_layout.blocks]
        at: if _root.is_compressed then _root.unpacked_sizes_offset + 8 * _layout.blocks * _index else sizes._offset
      blocks:
        hidden: true
        for: i in 0.._layout.blocks
        type: bytes[]
        at: if sizes[i].bytes == 0 then 0 else _root.sections.slice(0, i).map(_.bytes).sum + offsets[i].bytes
        size: sizes[i].bytes
        codec:
          switch: _root.is_compressed and sizes[i].bytes > 0
          cases: { true: zlib, false: none }
      import_count: { type: u32, at: imports_offset, if: imports_offset != 0, hidden: true }
      imports:
        switch: imports_offset
        cases:
          0: { value: [] }
          _: { type: 'Import[import_count]', at: imports_offset + 8 }
      data:
        in: blocks[0]
        type: bytes[]
        # Most types changed before the game's release.
        holds: { switch: type, cases: { 0xB000: paradise_world.ZoneList } }
      buffers:
        doc: The blocks after the first, which hold pixels, vertices and the like.
        if: sizes.slice(1).any(_.bytes > 0)
        for: i in 1.._layout.blocks
        type: bytes[]
        in: blocks[i]

  Size:
    fields: { bytes: u32, alignment: u32 }
  Import:
    fields:
      id: { type: u64, show: hex }
      offset: { type: u32, show: hex }
      _: pad[4]

enums:
  Platform: { type: u32, values: { PC: 1, Xbox360: 2, PS3: 3 } }

flags:
  Flags: { type: u32, values: { compressed: 0x1 } }
