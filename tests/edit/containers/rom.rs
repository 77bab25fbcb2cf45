//! The two sums that a Nintendo 64 checks before it starts a ROM.

use schema_decode::{Options, Schema};

/// As the boot code of a chip has them.
fn sums(rom: &[u8], chip: u32) -> [u8; 8] {
    let word = |at: usize| u32::from_be_bytes(rom[at..at + 4].try_into().unwrap());
    let seed = match chip {
        6103 => 0xA388_6759,
        6105 => 0xDF26_F436,
        6106 => 0x1FEA_617A,
        _ => 0xF8CA_4DDCu32,
    };
    let [mut total, mut carries, mut parity, mut rotated_total, mut first, mut second] = [seed; 6];
    for at in (0x1000..rom.len()).step_by(4) {
        let (value, carry) = (word(at), total.checked_add(word(at)).is_none());
        let rotated = value.rotate_left(value & 31);
        (total, carries, parity) = (total.wrapping_add(value), carries.wrapping_add(carry.into()), parity ^ value);
        rotated_total = rotated_total.wrapping_add(rotated);
        first ^= if first > value { rotated } else { total ^ value };
        second = second.wrapping_add(value ^ if chip == 6105 { word(0x750 + at % 0x100) } else { rotated_total });
    }
    let combine = |a: u32, b: u32, c: u32| match chip {
        6103 => (a ^ b).wrapping_add(c),
        6106 => a.wrapping_mul(b).wrapping_add(c),
        _ => a ^ b ^ c,
    };
    (u64::from(combine(total, carries, parity)) << 32 | u64::from(combine(rotated_total, first, second))).to_be_bytes()
}

#[test]
fn the_sums_follow_the_chip_of_the_original() {
    let schema = Schema::parse("value: { type: ARRAY, array_type: u8, count: 4, offset: 0x1174 }").unwrap();
    let mut rom = Vec::from_iter((0..0x500u32).flat_map(|n| n.wrapping_mul(0x9E37_79B9).to_be_bytes()));
    rom[..4].copy_from_slice(&[0x80, 0x37, 0x12, 0x40]);
    let edit = |rom: &[u8]| schema.set(rom, &["value[0]=_ ^ 1"], &Options::default()).unwrap();
    let unknown = edit(&rom);
    assert!(unknown.bytes[0x10..0x18] == rom[0x10..0x18] && unknown.warnings[0].contains("stale"));
    for chip in [6102, 6103, 6105, 6106] {
        let old = sums(&rom, chip);
        rom[0x10..0x18].copy_from_slice(&old);
        let new = edit(&rom);
        assert!(new.warnings.is_empty() && new.bytes[0x10..0x18] != old);
        assert_eq!(new.bytes[0x10..0x18], sums(&new.bytes, chip));
        let swapped = |rom: &[u8]| Vec::from_iter(rom.chunks(2).flat_map(|pair| [pair[1], pair[0]]));
        assert_eq!(swapped(&edit(&swapped(&rom)).bytes), new.bytes);
    }
}

#[test]
fn a_matrix_is_split_into_its_halves() {
    let schema = Schema::parse("turn: { type: MTX, offset: 0 }").unwrap();
    let turn = "turn=[[1.5, -2.25, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]";
    let new = crate::set(&schema, &[0; 64], turn).unwrap();
    assert_eq!((&new[..4], &new[32..36]), (&[0, 1, 0xFF, 0xFD][..], &[0x80, 0, 0xC0, 0][..]));
}
