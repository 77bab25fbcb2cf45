format: dex
doc: |
  The code of an Android app. It follows the Dalvik executable format.
  Annotations and debug data stay unread, so nothing can change its size.
detect:
  names: ['*.dex']
  magic: "dex\n"
resizable: false
functions:
  string: 'index => if index == 0xFFFFFFFF then null else _root.strings[index].text'
  type_name: 'index => if index == 0xFFFFFFFF then null else string(_root.types[index])'

types:
  File:
    fields:
      _: { magic: "dex\n" }
      version: char[4]
      checksum: { type: u32, show: hex, checksum: adler32(all.slice(12)) }
      signature: { type: 'bytes[20]', write: sha1(all.slice(32)) }
      file_size: u32
      header_size: u32
      endian_tag: { type: u32, show: hex, valid: 0x12345678 }
      link: Section
      map: MapItem[u32]*
      string_ids: Section
      type_ids: Section
      proto_ids: Section
      field_ids: Section
      method_ids: Section
      class_defs: Section
      data: Section
      strings: { type: 'String*[string_ids.size]', at: string_ids.off, warn: 'if is_sorted then null else "the strings are no longer in order, which Android asks for"' }
      types: { type: 'StringIndex[type_ids.size]', at: type_ids.off }
      protos: { type: 'Proto[proto_ids.size]', at: proto_ids.off }
      fields: { type: 'FieldId[field_ids.size]', at: field_ids.off }
      methods: { type: 'MethodId[method_ids.size]', at: method_ids.off }
      classes: { type: 'Class[class_defs.size]', at: class_defs.off, key: name }

      all: { hidden: true, type: 'bytes[file_size]', at: 0 }
      is_sorted: { hidden: true, value: '(1..strings.size).all(strings[_ - 1].text._bytes < strings[_].text._bytes)' }

  Section:
    fields: { size: u32, off: { type: u32, show: hex } }

  MapItem:
    fields: { type: { type: u16, show: hex }, _: 'pad[2]', size: u32, offset: { type: u32, show: hex } }

  String:
    doc: Java spells NUL, and letters beyond 16 bits, in its own way. Such a text is read as Latin-1.
    fields:
      utf16_size: uleb128
      text: { first_of: [cstring, { type: cstring, encoding: latin1 }] }

  Proto:
    fields:
      shorty: StringIndex
      return_type: { type: u32, show: type_name(_) }
      parameters: TypeList*

  FieldId:
    fields: { name: { value: string(name_idx) }, class: TypeIndex, type: TypeIndex, name_idx: u32 }

  MethodId:
    fields: { name: { value: string(name_idx) }, class: TypeIndex, proto_idx: u16, name_idx: u32 }

  Class:
    fields:
      name: { value: type_name(class_idx) }
      class_idx: u32
      access_flags: AccessFlags
      superclass: { type: u32, show: type_name(_) }
      interfaces: TypeList*
      source_file: StringIndex
      annotations_off: u32
      data: ClassData*
      static_values_off: u32

  ClassData:
    fields:
      static_fields_size: uleb128
      instance_fields_size: uleb128
      direct_methods_size: uleb128
      virtual_methods_size: uleb128
      static_fields: Field[static_fields_size]
      instance_fields: Field[instance_fields_size]
      direct_methods: Method[direct_methods_size]
      virtual_methods: Method[virtual_methods_size]

  Field:
    fields:
      name: { value: '_root.fields[field_idx].name' }
      field_idx_diff: { type: uleb128, hidden: true }
      field_idx: { value: (_previous.field_idx ?? 0) + field_idx_diff }
      access_flags: { type: uleb128, show: AccessFlags(_) }

  Method:
    fields:
      name: { value: '_root.methods[method_idx].name' }
      method_idx_diff: { type: uleb128, hidden: true }
      method_idx: { value: (_previous.method_idx ?? 0) + method_idx_diff }
      access_flags: { type: uleb128, show: AccessFlags(_) }
      code_off: { type: uleb128, hidden: true }
      code: { if: code_off != 0, type: Code, at: code_off }

  Code:
    fields:
      registers_size: u16
      ins_size: u16
      outs_size: u16
      tries_size: u16
      debug_info_off: u32
      insns_size: u32
      insns: bytes[insns_size * 2]

  TypeList: { type: 'TypeIndex[u32]' }
  TypeIndex: { type: u16, show: type_name(_) }
  StringIndex: { type: u32, show: string(_) }

flags:
  AccessFlags:
    type: u32
    values:
      { public: 0x1, private: 0x2, protected: 0x4, static: 0x8, final: 0x10, synchronized: 0x20, volatile: 0x40,
        transient: 0x80, native: 0x100, interface: 0x200, abstract: 0x400, strict: 0x800, synthetic: 0x1000,
        annotation: 0x2000, enum: 0x4000, constructor: 0x10000, declared_synchronized: 0x20000 }
