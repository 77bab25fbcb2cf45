format: nes
doc: A cartridge of the NES, with an iNES or a NES 2.0 header.
detect:
  magic: [NES, 0x1A]
summary: 'f"mapper {mapper}"'

types:
  Rom:
    fields:
      _: { magic: [NES, 0x1A] }
      prg_banks: { type: u8, doc: Of 16 KiB. }
      chr_banks: { type: u8, doc: Of 8 KiB. }
      is_mirrored_vertically: bool:1
      has_battery: bool:1
      has_trainer: bool:1
      has_four_screens: bool:1
      mapper_low: u8:4
      console: Console:2
      header_version: u8:2
      mapper_high: u8:4
      nes2: { if: header_version == 2, type: Nes2, inline: true }
      ines: { if: header_version != 2, type: 'bytes[8]' }
      mapper: { value: (nes2.mapper_top ?? 0) << 8 | mapper_high << 4 | mapper_low }
      trainer: { if: has_trainer, type: 'bytes[512]' }
      prg_rom: 'bytes[rom_size(prg_banks, nes2.prg_banks_high ?? 0, 0x4000)]'
      chr_rom: 'bytes[rom_size(chr_banks, nes2.chr_banks_high ?? 0, 0x2000)]'
      trailing: { if: not _io.eof, type: 'bytes[]' }
      vectors: { if: prg_rom.size >= 6, value: last_vectors, doc: Those of the last bank. }

      last_vectors: { hidden: true, type: Vectors, at: prg_rom._end - 6 }

  Nes2:
    fields:
      mapper_top: u8:4
      submapper: u8:4
      prg_banks_high: u8:4
      chr_banks_high: u8:4
      prg_ram_shift: u8:4
      prg_nvram_shift: u8:4
      chr_ram_shift: u8:4
      chr_nvram_shift: u8:4
      timing: Timing
      system_type: u8
      miscellaneous_roms: u8
      expansion_device: u8

  Vectors:
    fields: { nmi: { type: u16, show: hex }, reset: { type: u16, show: hex }, irq: { type: u16, show: hex } }

functions:
  rom_size: '(low, high, bank) => if high == 15 then (low % 4 * 2 + 1) << low / 4 else (low + high * 256) * bank'

enums:
  Console: { type: u8, values: [nes, vs_system, playchoice_10, extended] }
  Timing: { type: u8, values: [ntsc, pal, multiple, dendy] }
