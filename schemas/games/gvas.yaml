format: gvas
doc: A saved game of Unreal Engine 4 or 5. A value that a game stores in its own way stays bytes.
detect:
  magic: GVAS
summary: class_name

types:
  SaveGame:
    fields:
      _: { magic: GVAS }
      save_game_version: s32
      package_version: s32
      package_version_ue5: { if: save_game_version >= 3, type: s32 }
      engine: EngineVersion
      custom_version_format: { if: save_game_version >= 2, type: s32 }
      custom_versions: { if: save_game_version >= 2, type: 'CustomVersion[u32]' }
      class_name: String
      serialization_control: { if: (package_version_ue5 ?? 0) >= 1011, type: u8 }
      object: { type: Properties, inline: true }
      trailing: bytes[]

      has_type_trees: { hidden: true, value: (package_version_ue5 ?? 0) >= 1012 }
      has_large_coordinates: { hidden: true, value: (package_version_ue5 ?? 0) >= 1004 or engine.major >= 5 }

  EngineVersion:
    fields: { major: u16, minor: u16, patch: u16, changelist: u32, branch: String }

  CustomVersion:
    fields: { key: 'bytes[16]', version: s32 }

  Properties:
    fields:
      properties:
        type: Property[]
        while: not _io.peek(9).starts_with([5, 0, 0, 0, 0x4E, 0x6F, 0x6E, 0x65, 0])
        key: name
      _: { magic: [5, 0, 0, 0, None, 0] }

  Property: { switch: _root.has_type_trees, cases: { false: TaggedProperty, true: TypedProperty } }

  TaggedProperty:
    fields:
      name: String
      type: String
      size: { type: s32, hidden: true }
      array_index: s32
      subtype:
        if: '["StructProperty", "ByteProperty", "EnumProperty", "ArrayProperty", "SetProperty", "MapProperty", "OptionalProperty"].contains(type)'
        type: String
      value_type: { if: type == "MapProperty", type: String }
      struct_guid: { if: type == "StructProperty", type: 'bytes[16]', hidden: true }
      is_true: { if: type == "BoolProperty", type: bool }
      has_guid: { type: bool, hidden: true }
      guid: { if: has_guid, type: 'bytes[16]' }
      value: { if: type != "BoolProperty", type: 'Whole(type, subtype, value_type, null, null)', size: size }

  TypedProperty:
    doc: Since Unreal Engine 5.4.
    fields:
      name: String
      type: TypeName
      size: { type: s32, hidden: true }
      flags: TagFlags
      array_index: { if: flags.has_array_index, type: s32 }
      guid: { if: flags.has_guid, type: 'bytes[16]' }
      extensions: { if: flags.has_extensions, type: u8 }
      overridable: { if: (extensions ?? 0) & 2 != 0, type: 'bytes[5]' }
      value:
        if: type.name != "BoolProperty"
        type: Whole(type.name, type.first.name, type.second.name, type.first.first.name, type.second.first.name)
        size: size

  TypeName:
    fields:
      name: String
      parameters: TypeName[u32]
      first: { hidden: true, value: 'if parameters.size > 0 then parameters[0] else null' }
      second: { hidden: true, value: 'if parameters.size > 1 then parameters[1] else null' }

  Whole:
    doc: A property's value, or its bytes if it does not read as its type says.
    params: { type: any, subtype: any, value_type: any, item_struct: any, value_struct: any }
    first_of:
      - switch: type
        cases:
          ArrayProperty: { switch: subtype, cases: { ByteProperty: 'bytes[u32]', StructProperty: Structs(item_struct), _: 'Value(subtype, null)[u32]' } }
          SetProperty: Set(subtype, item_struct)
          MapProperty: Map(subtype, item_struct, value_type, value_struct)
          ByteProperty: { switch: _io.size, cases: { 1: u8, _: String } }
          TextProperty: Text
          _: Value(type, subtype)
      - bytes[]

  Value:
    params: { type: any, struct: any }
    switch: type
    cases:
      BoolProperty: bool
      ByteProperty: u8
      Int8Property: s8
      Int16Property: s16
      IntProperty: s32
      Int64Property: s64
      UInt16Property: u16
      UInt32Property: u32
      UInt64Property: u64
      FloatProperty: f32
      DoubleProperty: f64
      [StrProperty, NameProperty, EnumProperty, ObjectProperty]: String
      SoftObjectProperty: SoftObjectPath
      StructProperty: Struct(struct ?? "")

  Struct:
    params: { name: any }
    switch: name
    cases:
      [Vector, Rotator]: Coordinate[3]
      Vector2D: Coordinate[2]
      [Quat, Vector4]: Coordinate[4]
      LinearColor: f32[4]
      Color: u8[4]
      IntPoint: s32[2]
      IntVector: s32[3]
      Guid: bytes[16]
      [DateTime, Timespan]: s64
      [SoftObjectPath, SoftClassPath]: SoftObjectPath
      GameplayTagContainer: String[u32]
      '""': { first_of: [Properties, 'bytes[16]'] }
      _: Properties

  Structs:
    doc: Before 5.4, the items share one tag.
    params: { struct: any }
    fields:
      count: u32
      name: { if: not _root.has_type_trees, type: String }
      type: { if: name != null, type: String }
      size: { if: name != null, type: u64, hidden: true }
      struct_name: { if: name != null, type: String }
      _: { if: name != null, type: 'pad[17]' }
      items: { type: 'Struct(struct_name ?? struct)[count]', size: size ?? _io.size - _slot }

  Set:
    params: { type: any, struct: any }
    fields: { removed: 'Value(type, struct)[u32]', items: 'Value(type, struct)[u32]' }

  Map:
    params: { key_type: any, key_struct: any, value_type: any, value_struct: any }
    fields:
      removed: Value(key_type, key_struct)[u32]
      entries: Entry[u32]

  Entry:
    fields:
      key: Value(_parent.key_type, _parent.key_struct)
      value: Value(_parent.value_type, _parent.value_struct)

  Text:
    fields:
      flags: u32
      history: { type: s8, valid: [-1, 0] }
      has_string: { if: history == -1 and not _io.eof, type: u32 }
      namespace: { if: history == 0, type: String }
      key: { if: history == 0, type: String }
      string: { if: history == 0 or (has_string ?? 0) != 0, type: String }

  SoftObjectPath: { type: 'String[if (_root.package_version_ue5 ?? 0) >= 1007 then 3 else 2]' }
  Coordinate: { switch: _root.has_large_coordinates, cases: { false: f32, true: f64 } }

  String:
    doc: A length below 0 counts units of UTF-16.
    let: { length: s32 }
    switch: if length == 0 then 0 else length / length.abs
    cases:
      0: { value: '""' }
      1: { first_of: [cstring, { type: cstring, encoding: latin1 }], size: length }
      -1: { type: cstring, encoding: utf-16le, size: (0 - length) * 2 }

flags:
  TagFlags: { type: u8, values: [has_array_index, has_guid, has_extensions, is_native, is_true, is_skipped] }
