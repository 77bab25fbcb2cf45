format: macho
doc: |
  A program, library or object file of macOS and iOS. Universal files are read too.
  Code depends on where it is loaded, so nothing can change its size.
detect:
  magic:
    - [0xCF, 0xFA, 0xED, 0xFE]
    - [0xCE, 0xFA, 0xED, 0xFE]
    - [0xFE, 0xED, 0xFA, 0xCF]
    - [0xFE, 0xED, 0xFA, 0xCE]
    - [0xCA, 0xFE, 0xBA, 0xBE]
    - [0xCA, 0xFE, 0xBA, 0xBF]
resizable: false
layouts:
  le64: { endian: little, pointer: 8, magic: 0xFEEDFACF, fat_magic: null }
  le32: { endian: little, pointer: 4, magic: 0xFEEDFACE, fat_magic: null }
  be64: { endian: big, pointer: 8, magic: 0xFEEDFACF, fat_magic: 0xCAFEBABF }
  be32: { endian: big, pointer: 4, magic: 0xFEEDFACE, fat_magic: 0xCAFEBABE }

types:
  File:
    fields:
      magic: { type: u32, show: hex, valid: _ == _layout.magic or _ == _layout.fat_magic }
      body: { switch: magic == _layout.magic, cases: { true: Image, false: Universal }, inline: true }

  Universal:
    fields:
      count: { type: u32, valid: _ < 40, doc: A Java class has its version here. }
      architectures: { type: 'Architecture[count]', key: cputype }

  Architecture:
    fields:
      cputype: CpuType
      cpusubtype: { type: u32, show: hex }
      offset: usize
      size: usize
      align: u32
      _: { if: _layout.pointer == 8, type: 'pad[4]' }
      data: { type: 'bytes[size]', at: offset, holds: { switch: is_archive, cases: { false: macho, true: auto } } }

      is_archive: { hidden: true, value: data.starts_with("!<arch>") }

  Image:
    fields:
      cputype: CpuType
      cpusubtype: { type: u32, show: hex }
      filetype: FileType
      ncmds: u32
      sizeofcmds: u32
      flags: Flags
      _: { if: _layout.pointer == 8, type: 'pad[4]' }
      commands: { type: 'Command[ncmds]', size: sizeofcmds }

  Command:
    fields:
      cmd: CommandType
      cmdsize: u32
      body:
        size: cmdsize - 8
        switch: cmd
        cases:
          [SEGMENT, SEGMENT_64]: Segment
          SYMTAB: SymbolTable
          DYSYMTAB: DynamicSymbolTable
          [LOAD_DYLIB, ID_DYLIB, LOAD_WEAK_DYLIB, REEXPORT_DYLIB, LAZY_LOAD_DYLIB, LOAD_UPWARD_DYLIB]: Library
          [LOAD_DYLINKER, ID_DYLINKER, RPATH, DYLD_ENVIRONMENT]: Name
          UUID: uuid
          MAIN: EntryPoint
          BUILD_VERSION: BuildVersion
          [VERSION_MIN_MACOSX, VERSION_MIN_IPHONEOS]: MinimumVersion
          [DYLD_INFO, DYLD_INFO_ONLY]: DyldInfo
          [CODE_SIGNATURE, FUNCTION_STARTS, DATA_IN_CODE, DYLD_EXPORTS_TRIE, DYLD_CHAINED_FIXUPS]: LinkEditData
          _: bytes[]

  Segment:
    fields:
      segname: char[16]
      vmaddr: Address
      vmsize: Address
      fileoff: Address
      filesize: usize
      maxprot: Protection
      initprot: Protection
      nsects: u32
      flags: { type: u32, show: hex }
      sections: { type: 'Section[nsects]', key: sectname }

  Section:
    fields:
      sectname: char[16]
      segname: char[16]
      addr: Address
      size: usize
      offset: { type: u32, show: hex }
      align: u32
      reloff: u32
      nreloc: u32
      flags: { type: u32, show: hex }
      reserved: 'u32[if _layout.pointer == 8 then 3 else 2]'
      data:
        if: offset > 0 and _parent.filesize > 0 and not [0x01, 0x0C, 0x12].contains(flags & 0xFF)
        type: bytes[size]
        in: _root
        at: offset

  SymbolTable:
    fields:
      symoff: u32
      nsyms: u32
      stroff: u32
      strsize: u32
      symbols: { type: 'Symbol[nsyms]', in: _root, at: symoff, key: name }
      strings: { hidden: true, type: 'bytes[strsize]', in: _root, at: stroff }

  Symbol:
    fields:
      strx: { type: u32, hidden: true }
      name: { if: strx < _parent.strsize, type: Text, in: _parent.strings, at: strx }
      is_external: bool:1
      type: SymbolType:3
      is_private: bool:1
      stab: u8:3
      sect: u8
      desc: { type: u16, show: hex }
      value: Address

  DynamicSymbolTable:
    fields:
      { ilocalsym: u32, nlocalsym: u32, iextdefsym: u32, nextdefsym: u32, iundefsym: u32, nundefsym: u32, tocoff: u32,
        ntoc: u32, modtaboff: u32, nmodtab: u32, extrefsymoff: u32, nextrefsyms: u32, indirectsymoff: u32,
        nindirectsyms: u32, extreloff: u32, nextrel: u32, locreloff: u32, nlocrel: u32 }

  Library:
    fields:
      name: Name
      timestamp: { type: u32, show: unix_time }
      current_version: Version
      compatibility_version: Version

  Name:
    doc: Its offset counts from the command's start. It has all the room up to the command's end.
    let: { offset: u32 }
    type: char[]
    at: offset - 8

  EntryPoint:
    fields: { entryoff: { type: u64, show: hex }, stacksize: u64 }

  BuildVersion:
    fields: { platform: Platform, minos: Version, sdk: Version, tools: 'Tool[u32]' }

  Tool:
    fields: { tool: u32, version: Version }

  MinimumVersion:
    fields: { version: Version, sdk: Version }

  DyldInfo:
    fields: { rebase: LinkEditData, bind: LinkEditData, weak_bind: LinkEditData, lazy_bind: LinkEditData, export: LinkEditData }

  LinkEditData:
    fields:
      dataoff: u32
      datasize: u32
      data: { if: datasize > 0, type: 'bytes[datasize]', in: _root, at: dataoff }

  Version: { type: u32, show: 'f"{_ >> 16}.{_ >> 8 & 0xFF}.{_ & 0xFF}"' }
  Address: { type: usize, show: hex }
  Text: { first_of: [cstring, { type: 'char[]', encoding: latin1 }] }

enums:
  CpuType:
    type: u32
    values: { X86: 7, X86_64: 0x1000007, ARM: 12, ARM64: 0x100000C, ARM64_32: 0x200000C, POWERPC: 18, POWERPC64: 0x1000012 }
  FileType:
    type: u32
    values: { OBJECT: 1, EXECUTE: 2, FVMLIB: 3, CORE: 4, PRELOAD: 5, DYLIB: 6, DYLINKER: 7, BUNDLE: 8, DYLIB_STUB: 9, DSYM: 10, KEXT_BUNDLE: 11, FILESET: 12 }
  SymbolType: { type: u8, values: { UNDF: 0, ABS: 1, INDR: 5, PBUD: 6, SECT: 7 } }
  Platform: { type: u32, values: { MACOS: 1, IOS: 2, TVOS: 3, WATCHOS: 4, BRIDGEOS: 5, MACCATALYST: 6, IOSSIMULATOR: 7 } }
  CommandType:
    type: u32
    values:
      { SEGMENT: 0x1, SYMTAB: 0x2, THREAD: 0x4, UNIXTHREAD: 0x5, DYSYMTAB: 0xB, LOAD_DYLIB: 0xC, ID_DYLIB: 0xD,
        LOAD_DYLINKER: 0xE, ID_DYLINKER: 0xF, LOAD_WEAK_DYLIB: 0x80000018, SEGMENT_64: 0x19, UUID: 0x1B, RPATH: 0x8000001C,
        CODE_SIGNATURE: 0x1D, SEGMENT_SPLIT_INFO: 0x1E, REEXPORT_DYLIB: 0x8000001F, LAZY_LOAD_DYLIB: 0x20,
        ENCRYPTION_INFO: 0x21, DYLD_INFO: 0x22, DYLD_INFO_ONLY: 0x80000022, LOAD_UPWARD_DYLIB: 0x80000023,
        VERSION_MIN_MACOSX: 0x24, VERSION_MIN_IPHONEOS: 0x25, FUNCTION_STARTS: 0x26, DYLD_ENVIRONMENT: 0x27,
        MAIN: 0x80000028, DATA_IN_CODE: 0x29, SOURCE_VERSION: 0x2A, ENCRYPTION_INFO_64: 0x2C, LINKER_OPTION: 0x2D,
        BUILD_VERSION: 0x32, DYLD_EXPORTS_TRIE: 0x80000033, DYLD_CHAINED_FIXUPS: 0x80000034 }

flags:
  Protection: { type: u32, values: [READ, WRITE, EXECUTE] }
  Flags:
    type: u32
    values:
      [NOUNDEFS, INCRLINK, DYLDLINK, BINDATLOAD, PREBOUND, SPLIT_SEGS, LAZY_INIT, TWOLEVEL, FORCE_FLAT, NOMULTIDEFS,
       NOFIXPREBINDING, PREBINDABLE, ALLMODSBOUND, SUBSECTIONS_VIA_SYMBOLS, CANONICAL, WEAK_DEFINES, BINDS_TO_WEAK,
       ALLOW_STACK_EXECUTION, ROOT_SAFE, SETUID_SAFE, NO_REEXPORTED_DYLIBS, PIE, DEAD_STRIPPABLE_DYLIB, HAS_TLV_DESCRIPTORS]
