format: java_class
doc: A compiled Java class. It follows chapter 4 of the Java Virtual Machine Specification.
detect:
  names: ['*.class']
  magic: [0xCA, 0xFE, 0xBA, 0xBE]
endian: big
summary: class_name(this_class)
functions:
  constant: 'index => if (index ?? 0) > 0 and index < _root.constant_pool_count then _root.constant_pool[index - 1].info else null'
  class_name: 'index => constant(constant(index))'

types:
  ClassFile:
    fields:
      _: { magic: [0xCA, 0xFE, 0xBA, 0xBE] }
      minor_version: u16
      major_version: u16
      constant_pool_count: u16
      constant_pool: Constant[constant_pool_count - 1]
      access_flags: ClassFlags
      this_class: ClassIndex
      super_class: ClassIndex
      interfaces: ClassIndex[u16]
      fields: { type: 'Member<FieldFlags>[u16]', key: name }
      methods: { type: 'Member<MethodFlags>[u16]', key: name + descriptor }
      attributes: Attributes

  Constant:
    doc: A long or a double counts as two, so the one after it is empty.
    fields:
      tag: { if: _previous.tag != Tag::Long and _previous.tag != Tag::Double, type: Tag }
      info:
        if: tag != null
        switch: tag
        cases:
          Utf8: Utf8
          Integer: s32
          Float: f32
          Long: s64
          Double: f64
          [Class, String, MethodType, Module, Package]: TextIndex
          [Fieldref, Methodref, InterfaceMethodref]: Reference
          NameAndType: NameAndType
          MethodHandle: MethodHandle
          [Dynamic, InvokeDynamic]: Dynamic

  Utf8:
    doc: Java spells NUL, and letters beyond 16 bits, in its own way. Such a text stays bytes.
    first_of: ['char[u16]', 'bytes[u16]']

  Reference:
    fields: { class_index: ClassIndex, name_and_type_index: u16 }

  NameAndType:
    fields: { name_index: TextIndex, descriptor_index: TextIndex }

  MethodHandle:
    fields: { reference_kind: u8, reference_index: u16 }

  Dynamic:
    fields: { bootstrap_method_attr_index: u16, name_and_type_index: u16 }

  Member<Flags>:
    fields:
      access_flags: Flags
      name: { value: constant(name_index) }
      descriptor: { value: constant(descriptor_index) }
      name_index: u16
      descriptor_index: u16
      attributes: Attributes

  Attributes: { type: 'Attribute[u16]' }

  Attribute:
    fields:
      name: { value: constant(name_index) }
      name_index: u16
      length: u32
      info:
        size: length
        switch: name
        cases:
          Code: Code
          [SourceFile, Signature]: TextIndex
          ConstantValue: u16
          NestHost: ClassIndex
          [Exceptions, NestMembers, PermittedSubclasses]: ClassIndex[u16]
          LineNumberTable: LineNumber[u16]
          [LocalVariableTable, LocalVariableTypeTable]: LocalVariable[u16]
          InnerClasses: InnerClass[u16]
          BootstrapMethods: BootstrapMethod[u16]
          _: bytes[]

  Code:
    fields:
      max_stack: u16
      max_locals: u16
      code: bytes[u32]
      exception_table: Handler[u16]
      attributes: Attributes

  Handler:
    fields: { start_pc: u16, end_pc: u16, handler_pc: u16, catch_type: ClassIndex }

  LineNumber:
    fields: { start_pc: u16, line_number: u16 }

  LocalVariable:
    fields: { start_pc: u16, length: u16, name_index: TextIndex, descriptor_index: TextIndex, index: u16 }

  InnerClass:
    fields: { inner_class: ClassIndex, outer_class: ClassIndex, inner_name_index: TextIndex, access_flags: ClassFlags }

  BootstrapMethod:
    fields: { method_ref: u16, arguments: 'u16[u16]' }

  TextIndex: { type: u16, show: constant(_) }
  ClassIndex: { type: u16, show: if _ == 0 then null else class_name(_) }

enums:
  Tag:
    type: u8
    values:
      { Utf8: 1, Integer: 3, Float: 4, Long: 5, Double: 6, Class: 7, String: 8, Fieldref: 9, Methodref: 10,
        InterfaceMethodref: 11, NameAndType: 12, MethodHandle: 15, MethodType: 16, Dynamic: 17, InvokeDynamic: 18,
        Module: 19, Package: 20 }

flags:
  ClassFlags:
    type: u16
    values:
      { public: 0x1, private: 0x2, protected: 0x4, static: 0x8, final: 0x10, super: 0x20, interface: 0x200, abstract: 0x400,
        synthetic: 0x1000, annotation: 0x2000, enum: 0x4000, module: 0x8000 }
  FieldFlags:
    type: u16
    values:
      { public: 0x1, private: 0x2, protected: 0x4, static: 0x8, final: 0x10, volatile: 0x40, transient: 0x80,
        synthetic: 0x1000, enum: 0x4000 }
  MethodFlags:
    type: u16
    values:
      { public: 0x1, private: 0x2, protected: 0x4, static: 0x8, final: 0x10, synchronized: 0x20, bridge: 0x40, varargs: 0x80,
        native: 0x100, abstract: 0x400, strict: 0x800, synthetic: 0x1000 }
