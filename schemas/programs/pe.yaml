format: pe
doc: >
  Windows and UEFI programs and libraries, of 32 and 64 bits. An RVA is an address relative to the image's base, and the
  section table maps it to the file.
detect:
  magic: MZ
  names: ['*.exe', '*.dll', '*.sys', '*.efi', '*.ocx', '*.scr', '*.cpl', '*.pyd', '*.mui']
  size: 'max(sections.map(_.pointer_to_raw_data + _.size_of_raw_data).max, certificates._end ?? 0)'
summary: 'f"{optional_header.magic}, {file_header.machine}, {optional_header.subsystem}"'
encoding: latin1
resizable: false

functions:
  section_at: 'rva => _root.sections.find(s => rva >= s.virtual_address and rva < s.virtual_address + s.size_of_raw_data)'
  mapped: >
    (rva, s) => if s != null then rva - s.virtual_address + s.pointer_to_raw_data
    else if rva > 0 and rva < _root.optional_header.size_of_headers then rva else null
  # Null for an address that is in no section, or only in the part that the loader fills with zeros.
  offset_of: 'rva => mapped(rva, section_at(rva))'
  table_offset: 'directory => offset_of(directory.virtual_address ?? 0)'
  read_tables: >
    () => [_root.tables.export_table, _root.tables.import_table, _root.tables.delay_import_descriptor,
    _root.tables.resource_table, _root.tables.base_relocation_table, _root.tables.debug]
  swapped: 'word => word >> 8 | (word & 0xFF) << 8'
  image_checksum: '(file, at) => swapped(0xFFFF - internet(file.slice(0, at), file.slice(at + 4))) + file.size'

types:
  Image:
    fields:
      _: { magic: MZ }
      dos_header: bytes[0x3A]
      e_lfanew: { type: u32, show: hex }
      dos_stub: { type: 'bytes[e_lfanew - 0x40]', if: e_lfanew > 0x40 }
      _1: { magic: [PE, 0, 0], offset: e_lfanew }
      file_header: FileHeader
      optional_header: OptionalHeader
      sections:
        type: Section[file_header.number_of_sections]
        offset: optional_header._offset + file_header.size_of_optional_header
        key: name
      tables: { value: optional_header.data_directories, hidden: true }
      exports: { type: ExportDirectory, at: table_offset(tables.export_table), if: table_offset(tables.export_table) != null }
      imports:
        if: table_offset(tables.import_table) != null
        at: table_offset(tables.import_table)
        type: ImportDirectory[]
        while: '_io.peek(16).slice(12).any(_ != 0)'
        key: name
      delay_imports:
        if: table_offset(tables.delay_import_descriptor) != null
        at: table_offset(tables.delay_import_descriptor)
        type: DelayImportDirectory[]
        while: '_io.peek(8).slice(4).any(_ != 0)'
        key: name
      resources:
        if: table_offset(tables.resource_table) != null
        at: table_offset(tables.resource_table)
        type: ResourceDirectory(table_offset(tables.resource_table), null)
      base_relocations:
        if: table_offset(tables.base_relocation_table) != null
        at: table_offset(tables.base_relocation_table)
        size: tables.base_relocation_table.size
        type: RelocationBlock[]
        while: '_io.peek(8).slice(4).any(_ != 0)'
      debug:
        if: table_offset(tables.debug) != null
        at: table_offset(tables.debug)
        type: DebugDirectory[tables.debug.size / 28]
      certificates:
        if: (tables.certificate_table.size ?? 0) > 0 and tables.certificate_table.virtual_address < _io.size
        at: tables.certificate_table.virtual_address # an offset in the file, and no RVA
        size: tables.certificate_table.size
        type: Certificate[]
        while: '_io.peek(4).any(_ != 0)'
      whole: { type: 'bytes[]', at: 0, hidden: true }

  Address: { type: u32, show: hex }
  Rva<T>: { type: T*, to: offset_of(_) }
  Word: { switch: _root.optional_header.magic, cases: { pe32_plus: u64, _: u32 }, show: hex }

  FileHeader:
    fields:
      machine: Machine
      number_of_sections: u16
      time_date_stamp: { type: u32, show: unix_time }
      pointer_to_symbol_table: Address
      number_of_symbols: u32
      size_of_optional_header: u16
      characteristics: Characteristics

  OptionalHeader:
    fields:
      magic: Magic
      major_linker_version: u8
      minor_linker_version: u8
      size_of_code: u32
      size_of_initialized_data: u32
      size_of_uninitialized_data: u32
      address_of_entry_point: Address
      base_of_code: Address
      base_of_data: { type: Address, if: magic != pe32_plus }
      image_base: Word
      section_alignment: u32
      file_alignment: u32
      major_operating_system_version: u16
      minor_operating_system_version: u16
      major_image_version: u16
      minor_image_version: u16
      major_subsystem_version: u16
      minor_subsystem_version: u16
      win32_version_value: u32
      size_of_image: u32
      size_of_headers: u32
      check_sum:
        type: Address
        write: if _ == 0 then 0 else image_checksum(_root.whole, _root.e_lfanew + 88)
        warn: 'if _root.certificates != null then f"the image is signed, and has changed to the checksum 0x{_:X}" else null'
      subsystem: Subsystem
      dll_characteristics: DllCharacteristics
      size_of_stack_reserve: Word
      size_of_stack_commit: Word
      size_of_heap_reserve: Word
      size_of_heap_commit: Word
      loader_flags: u32
      number_of_rva_and_sizes: u32
      data_directories: DataDirectories(number_of_rva_and_sizes)

  DataDirectories:
    params: { count: u32 }
    fields:
      export_table: { type: DataDirectory, if: count > 0 }
      import_table: { type: DataDirectory, if: count > 1 }
      resource_table: { type: DataDirectory, if: count > 2 }
      exception_table: { type: DataDirectory, if: count > 3 }
      certificate_table: { type: DataDirectory, if: count > 4 }
      base_relocation_table: { type: DataDirectory, if: count > 5 }
      debug: { type: DataDirectory, if: count > 6 }
      architecture: { type: DataDirectory, if: count > 7 }
      global_ptr: { type: DataDirectory, if: count > 8 }
      tls_table: { type: DataDirectory, if: count > 9 }
      load_config_table: { type: DataDirectory, if: count > 10 }
      bound_import: { type: DataDirectory, if: count > 11 }
      iat: { type: DataDirectory, if: count > 12 }
      delay_import_descriptor: { type: DataDirectory, if: count > 13 }
      clr_runtime_header: { type: DataDirectory, if: count > 14 }
      reserved: { type: DataDirectory, if: count > 15 }

  DataDirectory: { fields: { virtual_address: Address, size: u32 } }

  Section:
    fields:
      name: char[8]
      virtual_size: u32
      virtual_address: Address
      size_of_raw_data: u32
      pointer_to_raw_data: Address
      pointer_to_relocations: Address
      pointer_to_linenumbers: Address
      number_of_relocations: u16
      number_of_linenumbers: u16
      characteristics: SectionCharacteristics
      raw_data:
        hidden: true
        if: pointer_to_raw_data > 0 and pointer_to_raw_data < _io.size
        at: pointer_to_raw_data
        type: bytes[min(size_of_raw_data, _io.size - pointer_to_raw_data)]
      data:
        doc: Left out where one of the tables below lies in the section. `raw_data` is always there.
        if: raw_data != null and not read_tables().any(section_at(_.virtual_address ?? 0)._offset == _start)
        in: raw_data
        type: bytes[]

  ExportDirectory:
    fields:
      export_flags: u32
      time_date_stamp: { type: u32, show: unix_time }
      major_version: u16
      minor_version: u16
      name: Rva<cstring>
      ordinal_base: u32
      address_table_entries: u32
      number_of_name_pointers: u32
      export_address_table: Rva<Address[address_table_entries]>
      name_pointer_rva: Address
      ordinal_table: { type: 'Rva<u16[number_of_name_pointers]>', hidden: true }
      symbols:
        if: offset_of(name_pointer_rva) != null
        at: offset_of(name_pointer_rva)
        type: Export[number_of_name_pointers]
        key: name

  Export:
    fields:
      name:
        type: Rva<cstring>
        warn: 'if _ < (_previous.name ?? "") then f"the loader cannot find {_} unless the exports are in order" else null'
      ordinal: { value: '_parent.ordinal_base + _parent.ordinal_table[_index]' }
      rva: { value: '_parent.export_address_table[_parent.ordinal_table[_index]]', show: hex }
      directory: { value: _root.tables.export_table, hidden: true }
      forwarder:
        if: rva >= directory.virtual_address and rva < directory.virtual_address + directory.size
        at: offset_of(rva)
        type: cstring

  ImportDirectory:
    fields:
      import_lookup_table_rva: Address
      time_date_stamp: u32
      forwarder_chain: u32
      name: Rva<cstring>
      import_address_table_rva: Address
      symbols: LookupTable(offset_of(import_lookup_table_rva) ?? offset_of(import_address_table_rva))

  DelayImportDirectory:
    fields:
      attributes: u32
      name: Rva<cstring>
      module_handle: Address
      delay_import_address_table: Address
      delay_import_name_table: Address
      bound_delay_import_table: Address
      unload_delay_import_table: Address
      time_stamp: u32
      symbols: LookupTable(offset_of(delay_import_name_table))

  LookupTable:
    params: { start: u32 }
    if: start != null
    at: start
    type: Import[]
    while: _io.peek(if _root.optional_header.magic == pe32_plus then 8 else 4).any(_ != 0)
    key: name ?? ordinal

  Import:
    fields:
      entry: { type: Word, hidden: true }
      by_ordinal: { value: entry >> (8 * entry._sizeof - 1) == 1, hidden: true }
      ordinal: { value: entry & 0xFFFF, if: by_ordinal }
      hint_name: { type: HintName, inline: true, at: offset_of(entry), if: not by_ordinal and offset_of(entry) != null }

  HintName: { fields: { hint: u16, name: cstring } }

  ResourceDirectory:
    doc: The three levels are by type, by name and by language.
    params: { start: u32, kind: any }
    fields:
      characteristics: u32
      time_date_stamp: u32
      major_version: u16
      minor_version: u16
      number_of_name_entries: u16
      number_of_id_entries: u16
      entries: { type: 'ResourceEntry(start, kind)[number_of_name_entries + number_of_id_entries]', key: name ?? type ?? id }

  ResourceEntry:
    params: { start: u32, kind: any }
    fields:
      id: u32:31
      is_named: { type: 'bool:1', hidden: true }
      offset: { type: 'u32:31', hidden: true }
      is_directory: { type: 'bool:1', hidden: true }
      name: { type: ResourceName, at: start + id, if: is_named }
      type: { value: ResourceType(id), if: kind == null and not is_named }
      directory: { type: 'ResourceDirectory(start, kind ?? id)', at: start + offset, if: is_directory }
      leaf: { type: ResourceData(kind), inline: true, at: start + offset, if: not is_directory }

  ResourceName:
    let: { length: u16 }
    type: char[length * 2]
    encoding: utf-16le

  ResourceData:
    params: { kind: any }
    fields:
      data_rva: Address
      size: u32
      codepage: u32
      reserved: u32
      data:
        if: offset_of(data_rva) != null
        at: offset_of(data_rva)
        type: bytes[size]
        holds: { switch: kind, cases: { 16: VersionBlock, _: auto } }

  VersionBlock:
    size: max(length + (-length & 3), 4)
    fields:
      length: u16
      value_length: u16
      type: u16
      key: { type: cstring, encoding: utf-16le }
      text: { type: cstring, encoding: utf-16le, align: 4, if: type == 1 and value_length > 0 }
      value: { type: 'bytes[value_length]', align: 4, if: type != 1 and value_length > 0 }
      children:
        if: text == null and _io.pos + 8 < _start + length
        align: 4
        type: VersionBlock[]
        while: _io.pos + 6 < _start + length
        key: key

  RelocationBlock:
    fields:
      page_rva: Address
      block_size: u32
      entries: Relocation[(block_size - 8) / 2]

  Relocation: { fields: { offset: { type: 'u16:12', show: hex }, type: 'RelocationType:4' } }

  DebugDirectory:
    fields:
      characteristics: u32
      time_date_stamp: { type: u32, show: unix_time }
      major_version: u16
      minor_version: u16
      type: DebugType
      size_of_data: u32
      address_of_raw_data: Address
      pointer_to_raw_data: Address
      data:
        if: pointer_to_raw_data > 0 and pointer_to_raw_data + size_of_data <= _io.size
        at: pointer_to_raw_data
        size: size_of_data
        first_of: [CodeView, 'bytes[]']

  CodeView: { fields: { _: { magic: RSDS }, guid: guid, age: u32, path: 'char[_io.size - _io.pos]' } }

  Certificate:
    size: length + (-length & 7)
    fields:
      length: u32
      revision: { type: u16, show: hex }
      certificate_type: u16
      certificate: bytes[length - 8]

enums:
  Magic: { type: u16, values: { pe32: 0x10B, pe32_plus: 0x20B, rom: 0x107 } }
  Machine:
    type: u16
    values: { unknown: 0, i386: 0x14C, r4000: 0x166, sh4: 0x1A6, arm: 0x1C0, thumb: 0x1C2, armnt: 0x1C4, powerpc: 0x1F0,
      powerpcbe: 0x1F2, ia64: 0x200, ebc: 0xEBC, riscv32: 0x5032, riscv64: 0x5064, loongarch64: 0x6264, amd64: 0x8664,
      arm64ec: 0xA641, arm64: 0xAA64 }
  Subsystem:
    type: u16
    values: { unknown: 0, native: 1, windows_gui: 2, windows_cui: 3, os2_cui: 5, posix_cui: 7, native_windows: 8,
      windows_ce_gui: 9, efi_application: 10, efi_boot_service_driver: 11, efi_runtime_driver: 12, efi_rom: 13, xbox: 14,
      windows_boot_application: 16 }
  ResourceType:
    type: u32
    values: { cursor: 1, bitmap: 2, icon: 3, menu: 4, dialog: 5, string: 6, fontdir: 7, font: 8, accelerator: 9, rcdata: 10,
      messagetable: 11, group_cursor: 12, group_icon: 14, version: 16, dlginclude: 17, plugplay: 19, vxd: 20,
      anicursor: 21, aniicon: 22, html: 23, manifest: 24 }
  RelocationType: { type: u16, values: { absolute: 0, high: 1, low: 2, highlow: 3, highadj: 4, thumb_mov32: 7, dir64: 10 } }
  DebugType:
    type: u32
    values: { unknown: 0, coff: 1, codeview: 2, fpo: 3, misc: 4, exception: 5, fixup: 6, omap_to_src: 7, omap_from_src: 8,
      borland: 9, clsid: 11, vc_feature: 12, pogo: 13, iltcg: 14, repro: 16, ex_dllcharacteristics: 20 }

flags:
  Characteristics:
    type: u16
    values: { relocs_stripped: 0x1, executable_image: 0x2, line_nums_stripped: 0x4, local_syms_stripped: 0x8,
      aggressive_ws_trim: 0x10, large_address_aware: 0x20, bytes_reversed_lo: 0x80, machine_32bit: 0x100,
      debug_stripped: 0x200, removable_run_from_swap: 0x400, net_run_from_swap: 0x800, system: 0x1000, dll: 0x2000,
      up_system_only: 0x4000, bytes_reversed_hi: 0x8000 }
  DllCharacteristics:
    type: u16
    values: { high_entropy_va: 0x20, dynamic_base: 0x40, force_integrity: 0x80, nx_compat: 0x100, no_isolation: 0x200,
      no_seh: 0x400, no_bind: 0x800, appcontainer: 0x1000, wdm_driver: 0x2000, guard_cf: 0x4000,
      terminal_server_aware: 0x8000 }
  SectionCharacteristics:
    type: u32
    values: { cnt_code: 0x20, cnt_initialized_data: 0x40, cnt_uninitialized_data: 0x80, gprel: 0x8000,
      mem_discardable: 0x2000000, mem_not_cached: 0x4000000, mem_not_paged: 0x8000000, mem_shared: 0x10000000,
      mem_execute: 0x20000000, mem_read: 0x40000000, mem_write: 0x80000000 }
