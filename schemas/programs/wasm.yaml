format: wasm
doc: A WebAssembly module. It follows the core specification 2.0; a section with later features stays bytes.
detect:
  names: ['*.wasm']
  magic: [0, asm]

types:
  Module:
    fields:
      _: { magic: [0, asm] }
      version: u32
      sections: { if: version == 1, type: 'Section[]' }
      component: { if: version != 1, type: 'bytes[]' }

  Section:
    fields:
      id: { type: SectionId, valid: _.name != null }
      size: uleb128
      content:
        size: size
        switch: id
        cases:
          custom: Custom
          type: Vector<FunctionType>
          import: Vector<Import>
          function: Vector<uleb128>
          table: Vector<Table>
          memory: Vector<Limits>
          global: Vector<Global>
          export: Vector<Export>
          [start, data_count]: uleb128
          element: Vector<Element>
          code: Vector<Code>
          data: Vector<Data>
          _: bytes[]

  Vector<T>: { first_of: ['T[uleb128]', 'bytes[]'] }
  Name: { type: 'char[uleb128]' }

  Custom:
    fields:
      name: Name
      content: { switch: name, cases: { name: { first_of: ['NameSubsection[]', 'bytes[]'] }, producers: Vector<Producers>, _: 'bytes[]' } }

  NameSubsection:
    fields:
      id: NameKind
      size: uleb128
      names: { size: size, switch: id, cases: { module: Name, [function, type, table, memory, global, element, data]: 'Naming[uleb128]', _: 'bytes[]' } }

  Naming:
    fields: { index: uleb128, name: Name }

  Producers:
    fields: { field: Name, values: 'Producer[uleb128]' }

  Producer:
    fields: { name: Name, version: Name }

  FunctionType:
    fields: { _: { magic: [0x60] }, parameters: 'KnownType[uleb128]', results: 'KnownType[uleb128]' }

  Import:
    fields:
      module: Name
      name: Name
      kind: ExternalKind
      description: { switch: kind, cases: { function: uleb128, table: Table, memory: Limits, global: GlobalType, tag: 'uleb128[2]' } }

  Export:
    fields: { name: Name, kind: ExternalKind, index: uleb128 }

  Table:
    fields: { element_type: KnownType, limits: Limits }

  Limits:
    fields:
      flags: LimitFlags
      min: uleb128
      max: { if: flags.has_max, type: uleb128 }

  GlobalType:
    fields: { type: KnownType, is_mutable: bool }

  Global:
    fields:
      global_type: { type: GlobalType, inline: true }
      init: Expression

  Element:
    fields:
      mode: { type: uleb128, valid: 0..=7 }
      table: { if: mode & 3 == 2, type: uleb128 }
      offset: { if: mode & 1 == 0, type: Expression }
      kind: { if: mode & 3 != 0, type: u8 }
      functions: { if: mode < 4, type: 'uleb128[uleb128]' }
      expressions: { if: mode >= 4, type: 'Expression[uleb128]' }

  Code:
    fields:
      size: uleb128
      function: { type: Function, size: size, inline: true }

  Function:
    fields: { locals: 'Locals[uleb128]', body: 'bytes[]' }

  Locals:
    fields: { count: uleb128, type: KnownType }

  Data:
    fields:
      mode: { type: uleb128, valid: 0..=2 }
      memory: { if: mode == 2, type: uleb128 }
      offset: { if: mode != 1, type: Expression }
      init: bytes[uleb128]

  Expression: { type: 'Instruction[]', until: _.opcode == end }

  Instruction:
    doc: One of those that a constant expression may have.
    fields:
      opcode: { type: Opcode, valid: _.name != null }
      operand:
        if: opcode.to_i > 0x0B and opcode.to_i < 0x6A or opcode.to_i >= 0xD0
        switch: opcode
        cases: { [i32_const, i64_const]: sleb128, f32_const: f32, f64_const: f64, ref_null: ValueType, [global_get, ref_func]: uleb128 }

  KnownType: { type: ValueType, valid: _.name != null }

enums:
  SectionId: { type: u8, values: [custom, type, import, function, table, memory, global, export, start, element, code, data, data_count, tag] }
  NameKind: { type: u8, values: [module, function, local, label, type, table, memory, global, element, data] }
  ExternalKind: { type: u8, values: [function, table, memory, global, tag] }
  ValueType: { type: u8, values: { i32: 0x7F, i64: 0x7E, f32: 0x7D, f64: 0x7C, v128: 0x7B, funcref: 0x70, externref: 0x6F, exnref: 0x69 } }
  Opcode:
    type: u8
    values:
      { end: 0x0B, global_get: 0x23, i32_const: 0x41, i64_const: 0x42, f32_const: 0x43, f64_const: 0x44, i32_add: 0x6A,
        i32_sub: 0x6B, i32_mul: 0x6C, i64_add: 0x7C, i64_sub: 0x7D, i64_mul: 0x7E, ref_null: 0xD0, ref_func: 0xD2 }

flags:
  LimitFlags: { type: u8, values: [has_max, shared, is_64] }
