format: elf
doc: |
  A program, library or object file of Unix. It follows the System V ABI, in both widths and byte orders.
  Code depends on where it is loaded, so a section that is loaded cannot change its size.
detect:
  magic: [0x7F, ELF]
layouts:
  le64: { endian: little, pointer: 8, class: 2, data: 1 }
  le32: { endian: little, pointer: 4, class: 1, data: 1 }
  be64: { endian: big, pointer: 8, class: 2, data: 2 }
  be32: { endian: big, pointer: 4, class: 1, data: 2 }
summary: 'f"{type} for {machine}"'
functions:
  pinned: 'size => max(size, 0)' # an edit cannot solve this for the size

types:
  File:
    fields:
      _: { magic: [0x7F, ELF] }
      class: { type: Class, valid: _.to_i == _layout.class }
      data: { type: Data, valid: _.to_i == _layout.data }
      ident_version: u8
      os_abi: OsAbi
      abi_version: u8
      type: { offset: 16, type: Type }
      machine: Machine
      version: u32
      entry: Address
      phoff: { type: usize, hidden: true }
      shoff: { type: usize, hidden: true }
      flags: { type: u32, show: hex }
      ehsize: u16
      phentsize: u16
      phnum: u16
      shentsize: u16
      shnum: u16
      shstrndx: u16
      segments: { if: phnum > 0, type: 'Segment[phnum]', at: phoff, target_align: _layout.pointer }
      sections: { if: shoff != 0, type: 'Section[section_count]', at: shoff, key: name, target_align: _layout.pointer }

      first: { hidden: true, type: Section, at: shoff, doc: It has the numbers that are too large for the header. }
      section_count: { hidden: true, value: if shnum == 0 then first.size else shnum }
      section_names: { hidden: true, value: 'if shstrndx == 0 then null else sections[if shstrndx == 0xFFFF then first.link else shstrndx].strings' }

  Segment:
    size: _root.phentsize
    fields:
      type: SegmentType
      flags: { if: _layout.pointer == 8, type: SegmentFlags }
      offset: Address
      vaddr: Address
      paddr: Address
      filesz: usize
      memsz: usize
      flags32: { if: _layout.pointer == 4, type: SegmentFlags }
      align: usize
      interpreter: { if: type == INTERP and filesz > 0, type: Text, at: pinned(offset), size: pinned(filesz) }
      notes: { if: type == NOTE and _root.sections == null, type: Notes(align), at: pinned(offset), size: pinned(filesz) }
      dynamic: { if: type == DYNAMIC and _root.sections == null, type: DynamicTable(null), at: pinned(offset), size: pinned(filesz) }

  Section:
    size: _root.shentsize
    fields:
      name_offset: { type: u32, hidden: true }
      name: { type: Text, in: _root.section_names, at: name_offset }
      type: SectionType
      flags: SectionFlags
      addr: Address
      offset: Address
      size: usize
      link: u32
      info: u32
      addralign: usize
      entsize: usize
      body:
        if: type != NOBITS and type != NULL and type != STRTAB
        at: start
        size: extent
        target_align: max(addralign, 1)
        switch: if flags.COMPRESSED then SectionType::PROGBITS else type
        cases:
          [SYMTAB, DYNSYM]: { type: 'Symbol(linked.strings)[]', key: name }
          DYNAMIC: DynamicTable(linked.strings)
          REL: Relocation(false)[]
          RELA: Relocation(true)[]
          NOTE: Notes(addralign)
          [INIT_ARRAY, FINI_ARRAY, PREINIT_ARRAY, RELR]: Address[]
          GNU_versym: u16[]
          GNU_verneed: { first_of: ['NeededFile(linked.strings)[info]', 'bytes[]'] }
          _: bytes[]

      strings: { if: type == STRTAB, type: 'bytes[]', at: start, size: extent, target_align: 1, hidden: true }
      linked: { hidden: true, value: 'if link > 0 and link < _root.sections.size then _root.sections[link] else null' }
      is_loaded: { hidden: true, value: flags.ALLOC and _root.type != REL }
      start: { hidden: true, value: if is_loaded then pinned(offset) else offset }
      extent: { hidden: true, value: if is_loaded then pinned(size) else size }

  Symbol:
    params: { strings: any }
    fields:
      name_offset: { type: u32, hidden: true }
      name: { type: Text, in: strings, at: name_offset }
      before: { if: _layout.pointer == 4, type: Extent, inline: true }
      type: SymbolType:4
      binding: Binding:4
      visibility: Visibility:2
      other: u8:6
      section: SectionIndex
      after: { if: _layout.pointer == 8, type: Extent, inline: true }

  Extent:
    fields: { value: Address, size: usize }

  DynamicTable:
    params: { strings: any }
    type: Dynamic(strings)[]
    until: _.tag == NULL or _io.eof

  Dynamic:
    params: { strings: any }
    fields:
      tag: DynamicTag
      value: Address
      name: { if: '[DynamicTag::NEEDED, DynamicTag::SONAME, DynamicTag::RPATH, DynamicTag::RUNPATH].contains(tag)', type: Text, in: strings, at: value }

  Relocation:
    params: { has_addend: bool }
    fields:
      offset: Address
      info: Address
      addend: { if: has_addend, type: isize }
      type: { value: if _layout.pointer == 8 then info & 0xFFFFFFFF else info & 0xFF }
      symbol: { if: index > 0 and index < (symbols.size ?? 0), value: 'symbols[index].name' }

      index: { hidden: true, value: if _layout.pointer == 8 then info >> 32 else info >> 8 }
      symbols: { hidden: true, value: _parent.linked.body }

  Notes:
    params: { align: u64 }
    first_of: ['Note(if align == 8 then 8 else 4)[]', 'bytes[]']

  Note:
    params: { align: u8 }
    fields:
      namesz: { type: u32, hidden: true }
      descsz: { type: u32, hidden: true }
      type: u32
      name: { type: 'char[namesz]', encoding: latin1 }
      _: pad[-(_slot - _start) % align]
      desc: bytes[descsz]
      _1: pad[min(-descsz % align, _io.size - _slot)]

  NeededFile:
    params: { strings: any }
    fields:
      version: u16
      count: u16
      file_offset: { type: u32, hidden: true }
      file: { type: Text, in: strings, at: file_offset }
      aux: { type: u32, hidden: true }
      next: { type: u32, hidden: true }
      versions: { type: 'NeededVersion(strings)[count]', at: _start + aux }
      _: pad[max(next - 16, 0)]

  NeededVersion:
    params: { strings: any }
    fields:
      hash: { type: u32, show: hex }
      flags: u16
      index: u16
      name_offset: { type: u32, hidden: true }
      name: { type: Text, in: strings, at: name_offset }
      _: pad[4]

  Address: { type: usize, show: hex }
  Text: { first_of: [cstring, { type: 'char[]', encoding: latin1 }] }

enums:
  Class: { type: u8, values: { ELF32: 1, ELF64: 2 } }
  Data: { type: u8, values: { LSB: 1, MSB: 2 } }
  OsAbi: { type: u8, values: { SYSV: 0, HPUX: 1, NETBSD: 2, GNU: 3, SOLARIS: 6, AIX: 7, IRIX: 8, FREEBSD: 9, OPENBSD: 12, ARM: 97, STANDALONE: 255 } }
  Type: { type: u16, values: [NONE, REL, EXEC, DYN, CORE] }
  Machine:
    type: u16
    values:
      { NONE: 0, SPARC: 2, I386: 3, M68K: 4, MIPS: 8, PARISC: 15, PPC: 20, PPC64: 21, SPU: 23, S390: 22, ARM: 40, SH: 42,
        SPARCV9: 43, IA_64: 50, X86_64: 62, AVR: 83, XTENSA: 94, MSP430: 105, AARCH64: 183, CUDA: 190, AMDGPU: 224,
        RISCV: 243, BPF: 247, LOONGARCH: 258 }
  SegmentType:
    type: u32
    values:
      { NULL: 0, LOAD: 1, DYNAMIC: 2, INTERP: 3, NOTE: 4, SHLIB: 5, PHDR: 6, TLS: 7, GNU_EH_FRAME: 0x6474E550,
        GNU_STACK: 0x6474E551, GNU_RELRO: 0x6474E552, GNU_PROPERTY: 0x6474E553 }
  SectionType:
    type: u32
    values:
      { NULL: 0, PROGBITS: 1, SYMTAB: 2, STRTAB: 3, RELA: 4, HASH: 5, DYNAMIC: 6, NOTE: 7, NOBITS: 8, REL: 9, SHLIB: 10,
        DYNSYM: 11, INIT_ARRAY: 14, FINI_ARRAY: 15, PREINIT_ARRAY: 16, GROUP: 17, SYMTAB_SHNDX: 18, RELR: 19,
        GNU_ATTRIBUTES: 0x6FFFFFF5, GNU_HASH: 0x6FFFFFF6, GNU_verdef: 0x6FFFFFFD, GNU_verneed: 0x6FFFFFFE,
        GNU_versym: 0x6FFFFFFF }
  SectionIndex: { type: u16, values: { UNDEF: 0, ABS: 0xFFF1, COMMON: 0xFFF2, XINDEX: 0xFFFF } }
  SymbolType: { type: u8, values: { NOTYPE: 0, OBJECT: 1, FUNC: 2, SECTION: 3, FILE: 4, COMMON: 5, TLS: 6, GNU_IFUNC: 10 } }
  Binding: { type: u8, values: { LOCAL: 0, GLOBAL: 1, WEAK: 2, GNU_UNIQUE: 10 } }
  Visibility: { type: u8, values: [DEFAULT, INTERNAL, HIDDEN, PROTECTED] }
  DynamicTag:
    type: usize
    values:
      { NULL: 0, NEEDED: 1, PLTRELSZ: 2, PLTGOT: 3, HASH: 4, STRTAB: 5, SYMTAB: 6, RELA: 7, RELASZ: 8, RELAENT: 9, STRSZ: 10,
        SYMENT: 11, INIT: 12, FINI: 13, SONAME: 14, RPATH: 15, SYMBOLIC: 16, REL: 17, RELSZ: 18, RELENT: 19, PLTREL: 20,
        DEBUG: 21, TEXTREL: 22, JMPREL: 23, BIND_NOW: 24, INIT_ARRAY: 25, FINI_ARRAY: 26, INIT_ARRAYSZ: 27,
        FINI_ARRAYSZ: 28, RUNPATH: 29, FLAGS: 30, RELRSZ: 35, RELR: 36, RELRENT: 37, GNU_HASH: 0x6FFFFEF5,
        VERSYM: 0x6FFFFFF0, RELACOUNT: 0x6FFFFFF9, RELCOUNT: 0x6FFFFFFA, FLAGS_1: 0x6FFFFFFB, VERDEF: 0x6FFFFFFC,
        VERDEFNUM: 0x6FFFFFFD, VERNEED: 0x6FFFFFFE, VERNEEDNUM: 0x6FFFFFFF }

flags:
  SegmentFlags: { type: u32, values: [X, W, R] }
  SectionFlags:
    type: usize
    values:
      { WRITE: 0x1, ALLOC: 0x2, EXECINSTR: 0x4, MERGE: 0x10, STRINGS: 0x20, INFO_LINK: 0x40, LINK_ORDER: 0x80,
        OS_NONCONFORMING: 0x100, GROUP: 0x200, TLS: 0x400, COMPRESSED: 0x800 }
