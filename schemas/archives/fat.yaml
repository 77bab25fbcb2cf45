format: fat
doc: >
  Disk images with a FAT12, FAT16 or FAT32 file system. A directory has its `entries`, and the contents of its files
  and subdirectories by name under `files`.
detect:
  magic: [{ at: 0x36, bytes: FAT12 }, { at: 0x36, bytes: FAT16 }, { at: 0x36, bytes: 'FAT  ' }, { at: 0x52, bytes: FAT32 }]
  fit: '[0xEB, 0xE9].contains(boot.jmp_boot[0]) and boot.media >= 0xF0'
  size: (if boot.tot_sec16 != 0 then boot.tot_sec16 else boot.tot_sec32) * boot.byts_per_sec
summary: 'f"FAT{fat_type}, {count_of_clusters} clusters of {cluster_size} bytes"'
encoding: cp437
resizable: false

functions:
  # Entries from 0xFF7, 0xFFF7 or 0x0FFFFFF7 up end a chain, and no cluster has such a number.
  cluster: 'n => if n >= 2 and n < _root.count_of_clusters + 2 then n else null'
  clusters: 'first => chain(cluster(first), n => cluster(_root.fats[_root.active_fat][n] & 0x0FFFFFFF))'
  checksum: 'name => name.fold(0, (sum, byte) => ((sum << 7 | sum >> 1) + byte) & 0xFF)'
  cased: '(text, is_lower) => (if is_lower then text.lower else text).trim'

types:
  Volume:
    fields:
      boot: BootSector
      fat_size: { value: if boot.fat_sz16 != 0 then boot.fat_sz16 else boot.fat_sz32, hidden: true }
      root_start: { value: (boot.rsvd_sec_cnt + boot.num_fats * fat_size) * boot.byts_per_sec, hidden: true }
      data_start:
        hidden: true
        value: root_start + ceil(boot.root_ent_cnt * 32.0 / boot.byts_per_sec) * boot.byts_per_sec
      cluster_size: { value: boot.sec_per_clus * boot.byts_per_sec }
      count_of_clusters:
        value: ((if boot.tot_sec16 != 0 then boot.tot_sec16 else boot.tot_sec32) * boot.byts_per_sec - data_start) / cluster_size
      fat_type: { value: if boot.fat_sz16 == 0 then 32 else if count_of_clusters < 4085 then 12 else 16 }
      active_fat: { value: if (boot.ext_flags ?? 0) & 0x80 != 0 then boot.ext_flags & 0x0F else 0, hidden: true }
      fs_info: { type: FsInfo, at: boot.fs_info * boot.byts_per_sec, if: 'fat_type == 32 and boot.fs_info % 0xFFFF != 0' }
      fats:
        hidden: true
        for: i in 0..boot.num_fats
        at: (boot.rsvd_sec_cnt + i * fat_size) * boot.byts_per_sec
        size: fat_size * boot.byts_per_sec
        switch: fat_type
        cases: { 12: 'bits[_io.size * 8 / 12][12]', 16: 'u16[]', 32: 'u32[]' }
      root:
        switch: fat_type
        cases:
          32: Subdirectory(boot.root_clus)
          _: { type: Directory, at: root_start, size: boot.root_ent_cnt * 32 }

  BootSector:
    fields:
      jmp_boot: bytes[3]
      oem_name: char[8]
      byts_per_sec: { type: u16, valid: [128, 256, 512, 1024, 2048, 4096] }
      sec_per_clus: { type: u8, valid: [1, 2, 4, 8, 16, 32, 64, 128] }
      rsvd_sec_cnt: { type: u16, valid: _ > 0 }
      num_fats: { type: u8, valid: 1..=4 }
      root_ent_cnt: u16
      tot_sec16: u16
      media: { type: u8, show: hex }
      fat_sz16: u16
      sec_per_trk: u16
      num_heads: u16
      hidd_sec: u32
      tot_sec32: u32
      fat_sz32: { type: u32, if: fat_sz16 == 0 }
      ext_flags: { type: u16, if: fat_sz16 == 0, show: hex }
      fs_ver: { type: u16, if: fat_sz16 == 0 }
      root_clus: { type: u32, if: fat_sz16 == 0 }
      fs_info: { type: u16, if: fat_sz16 == 0 }
      bk_boot_sec: { type: u16, if: fat_sz16 == 0 }
      _: { type: 'pad[12]', if: fat_sz16 == 0 }
      drv_num: { type: u8, show: hex }
      reserved1: u8
      boot_sig: { type: u8, show: hex }
      vol_id: { type: u32, show: hex }
      vol_lab: char[11]
      fil_sys_type: char[8]
      boot_code: bytes[510 - _io.pos]
      signature_word: { type: u16, show: hex }

  FsInfo:
    fields:
      lead_sig: { type: u32, show: hex }
      struc_sig: { type: u32, offset: 484, show: hex }
      free_count: u32
      nxt_free: u32
      trail_sig: { type: u32, offset: 508, show: hex }

  Clusters:
    params: { first: u32 }
    for: n in clusters(first)
    in: _root
    at: _root.data_start + (n - 2) * _root.cluster_size
    type: bytes[_root.cluster_size]

  Subdirectory:
    params: { first: u32 }
    let: { pieces: Clusters(first) }
    type: Directory
    in: pieces

  File:
    params: { entry: Entry }
    let: { pieces: Clusters(entry.first_cluster) }
    type: bytes[entry.file_size]
    in: pieces
    holds: auto

  Directory:
    fields:
      entries: { type: 'Entry[]', while: '_io.peek(1) > [0]', key: name }
      files:
        for: entry in entries.filter(not _.is_free and not _.attr.volume_id and _.name != "." and _.name != "..")
        name: entry.name
        switch: entry.attr.directory
        cases: { true: Subdirectory(entry.first_cluster), false: File(entry) }

  Entry:
    doc: A short entry, with the long entries before it.
    fields:
      name: { value: long_name ?? short_name }
      long_entries: { type: 'LongEntry[]', while: '_io.peek(12)[11] & 0x3F == 0x0F', hidden: true }
      base_name: char[8]
      extension: char[3]
      attr: Attributes
      nt_res: { type: u8, show: hex, doc: '0x08 shows the base name in lower case, and 0x10 the extension.' }
      crt_time_tenth: u8
      crt_time: { type: u32, show: dos_time }
      lst_acc_date: u16
      fst_clus_hi: u16
      wrt_time: { type: u32, show: dos_time }
      fst_clus_lo: u16
      file_size: u32
      is_free: { value: 'base_name._bytes[0] == 0xE5' }
      first_cluster: { value: (if _root.fat_type == 32 then fst_clus_hi << 16 else 0) + fst_clus_lo, hidden: true }
      name_sum: { value: checksum(base_name._bytes + extension._bytes), hidden: true }
      own_entries: { value: long_entries.filter(_.ord != 0xE5 and _.chksum == name_sum), hidden: true }
      long_name:
        hidden: true
        if: own_entries.size > 0
        value: own_entries.reverse.flat_map(_.name1 + _.name2 + _.name3).to_bytes.to_s("utf-16le").split("\0").first
      short_name:
        hidden: true
        value: >
          if attr.volume_id then (base_name + extension).trim
          else cased(base_name.replace("\x05", "σ"), nt_res & 0x08 != 0)
          + (if extension.trim == "" then "" else "." + cased(extension, nt_res & 0x10 != 0))

  LongEntry:
    fields:
      ord: u8
      name1: bytes[10]
      attr: u8
      type: u8
      chksum: { type: u8, write: { first_of: [_parent.name_sum, _] } }
      name2: bytes[12]
      fst_clus_lo: u16
      name3: bytes[4]

flags:
  Attributes: { type: u8, values: [read_only, hidden, system, volume_id, directory, archive] }
