format: wad
doc: An archive of Doom, with its maps' things, lines, sides, vertexes and sectors.
detect:
  magic: [IWAD, PWAD]
encoding: latin1
target_align: 1

types:
  Wad:
    fields:
      identification: { type: 'char[4]', valid: [IWAD, PWAD], default: '"PWAD"' }
      count: u32
      lumps: Lump[count]*

      is_hexen: { hidden: true, value: lumps.any(_.name == "BEHAVIOR") }

  Lump:
    fields:
      position: { type: u32, hidden: true, default: 0 }
      size: u32
      name: char[8]
      data:
        if: size > 0
        at: position
        size: size
        switch: if _root.is_hexen and (name == "THINGS" or name == "LINEDEFS") then "" else name
        cases:
          THINGS: Table<Thing>
          LINEDEFS: Table<Linedef>
          SIDEDEFS: Table<Sidedef>
          VERTEXES: Table<Vertex>
          SECTORS: Table<Sector>
          PNAMES: { first_of: ['Name[u32]', 'bytes[]'] }
          _: { type: 'bytes[]', holds: auto }

  Table<T>: { first_of: ['T[]', 'bytes[]'] }
  Name: { type: 'char[8]' }

  Thing:
    fields: { x: s16, y: s16, angle: s16, type: u16, flags: ThingFlags }

  Linedef:
    fields: { start_vertex: u16, end_vertex: u16, flags: LineFlags, special: u16, tag: u16, front_sidedef: u16, back_sidedef: u16 }

  Sidedef:
    fields: { x_offset: s16, y_offset: s16, upper_texture: Name, lower_texture: Name, middle_texture: Name, sector: u16 }

  Vertex:
    fields: { x: s16, y: s16 }

  Sector:
    fields: { floor_height: s16, ceiling_height: s16, floor_texture: Name, ceiling_texture: Name, light_level: s16, special: u16, tag: u16 }

flags:
  ThingFlags: { type: u16, values: [easy, medium, hard, ambush, multiplayer] }
  LineFlags:
    type: u16
    values: [blocking, blocks_monsters, two_sided, upper_unpegged, lower_unpegged, secret, blocks_sound, never_mapped, mapped]
