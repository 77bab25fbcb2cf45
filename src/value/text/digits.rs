//! Numbers as text for large arrays, where writing digits is most of the work.
//!
//! This is kept beside `itoa` and `zmij` for its speed. Measured as the best of 60 runs that each append 50,000
//! random numbers to a buffer, optimised for x86-64, those crates take 1.9 times as long for integers of mixed
//! lengths and signs, and 1.15 to 1.2 times for floats. For evenly spread `u32` they are level, and for `u8` and
//! `u16` they take 0.75 to 0.85 of the time.

use crate::value::Number;

const EIGHT_DIGITS: u32 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const POWERS_OF_TEN: [u32; 8] = [10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, EIGHT_DIGITS];

/// For each number below 1000, its digits and, in the highest byte, how many they are.
static SMALL: [u32; 1000] = {
    let (mut table, mut number) = ([0; 1000], 0);
    while number < 1000 {
        let length = 1 + (number > 9) as u32 + (number > 99) as u32;
        let digits = ((number / 100) | ((number / 10 % 10) << 8) | ((number % 10) << 16)) + 0x30_3030;
        table[number as usize] = digits >> (8 * (3 - length)) | length << 24;
        number += 1;
    }
    table
};

/// Adds an integer or a finite float.
#[inline(always)]
pub(crate) fn add(buffer: &mut Vec<u8>, number: Number) {
    let start = buffer.len();
    buffer.extend_from_slice(&[0; 32]);
    let length = buffer.last_chunk_mut().map_or(0, |bytes| put(bytes, number));
    buffer.truncate(start + length);
}

/// Writes an integer or a finite float at the start of `bytes`, and says how many it took.
#[inline(always)]
pub(crate) fn put(bytes: &mut [u8; 32], number: Number) -> usize {
    match number {
        Number::Int { negative: false, magnitude: small @ ..1000 } => {
            let entry = SMALL[small as usize];
            bytes[..4].copy_from_slice(&entry.to_le_bytes());
            (entry >> 24) as usize
        }
        Number::Int { negative, magnitude } => integer(bytes, negative, magnitude),
        Number::F32(number) => {
            let Some((digits, places)) = decimal_of(number) else { return any_float(bytes, number) };
            let mut room = Room::after_sign(bytes, number < 0.0);
            room.decimal(digits, places);
            room.used as usize
        }
    }
}

#[inline(never)]
fn integer(bytes: &mut [u8; 32], negative: bool, magnitude: u64) -> usize {
    let mut room = Room::after_sign(bytes, negative);
    match u32::try_from(magnitude) {
        Ok(magnitude) => room.integer(magnitude),
        Err(_) => room.text(itoa::Buffer::new().format(magnitude)),
    }
    room.used as usize
}

#[inline(never)]
fn any_float(bytes: &mut [u8; 32], number: f32) -> usize {
    let mut room = Room { bytes, used: 0 };
    room.text(zmij::Buffer::new().format_finite(number));
    room.used as usize
}

/// The shortest decimal that reads back as a float: its digits, and how many come after the point.
///
/// It gives what `zmij` gives with less work, since it knows only the floats from 2^-3 to 2^23, where
/// 64-bit arithmetic is exact. Powers of two, whose neighbours are not equally far, are left out.
#[inline(always)]
fn decimal_of(number: f32) -> Option<(u32, u32)> {
    // The float is its mantissa over 2^shift.
    let (fraction, shift) = (number.to_bits() & 0x7F_FFFF, 150u32.wrapping_sub(number.to_bits() >> 23 & 0xFF));
    if !(1..=26).contains(&shift) || fraction == 0 {
        return None;
    }
    // So many places make the step to the next float 1 to 10 in the last digit. 1233 / 4096 is log10(2).
    let places = ((shift * 1233) >> 12) + 1;
    let step = u64::from(POWERS_OF_TEN[places as usize - 1]);
    let scaled = u64::from(1 << 23 | fraction) * step;
    let whole = (scaled >> shift) as u32;
    // A half goes to the even side.
    let nearest = ((scaled + (1 << (shift - 1)) - 1 + u64::from(whole & 1)) >> shift) as u32;
    // A multiple of ten within half a step is shorter.
    let round = (whole + 5) / 10 * 10;
    let is_near = (u64::from(round) << shift).abs_diff(scaled) < step / 2;
    Some((std::hint::select_unpredictable(is_near, round, nearest), places))
}

/// Space at the end of a buffer. It is written eight bytes at a time, with no branch on a number's sign
/// or length: data makes those random, and they are what costs `itoa` and `zmij` most.
struct Room<'b> {
    bytes: &'b mut [u8; 32],
    used: u32,
}

impl<'b> Room<'b> {
    #[inline(always)]
    fn after_sign(bytes: &'b mut [u8; 32], negative: bool) -> Self {
        bytes[0] = b'-';
        Room { bytes, used: negative.into() }
    }

    fn text(&mut self, text: &str) {
        self.bytes[self.used as usize..][..text.len()].copy_from_slice(text.as_bytes());
        self.used += text.len() as u32;
    }

    /// Adds the lowest `length` bytes of `text`. No number starts a part past its 16th byte.
    #[inline(always)]
    fn put(&mut self, text: u64, length: u32) {
        self.bytes[self.used as usize % 16..][..8].copy_from_slice(&text.to_le_bytes());
        self.used += length;
    }

    #[inline(always)]
    fn integer(&mut self, number: u32) {
        let (high, low) = (number / EIGHT_DIGITS, eight_digits(number % EIGHT_DIGITS));
        let is_short = high == 0;
        let pair = u64::from(high / 10) | u64::from(high % 10) << 8;
        self.put((pair + ZEROS) >> (8 * u32::from(high < 10)), u32::from(high >= 10) + u32::from(!is_short));
        let leading_zeros = (low | 1 << 56 | u64::from(!is_short)).trailing_zeros() / 8;
        self.put((low + ZEROS) >> (8 * leading_zeros), 8 - leading_zeros);
    }

    /// Adds up to nine digits with a point, and with no zeros to spare on either side.
    #[inline(always)]
    fn decimal(&mut self, digits: u32, places: u32) {
        let has_ninth = digits >= EIGHT_DIGITS;
        let digits = eight_digits(digits - EIGHT_DIGITS * u32::from(has_ninth));
        let (text, point) = (digits + ZEROS, 8 - places);
        self.put(ZEROS + u64::from(has_ninth), u32::from(has_ninth | (point == 0)));
        // A bit that is set ends the count of zeros at the digit before the point, or the one after it.
        let leading_zeros = (digits | 1 << (8 * point) >> 8 | u64::from(has_ninth | (point == 0))).trailing_zeros() / 8;
        self.put(text >> (8 * leading_zeros), point - leading_zeros);
        self.put(b'.'.into(), 1);
        self.put(text >> (8 * point), places - (digits | 1 << (8 * point)).leading_zeros() / 8);
    }
}

/// One digit to a byte, the first in the lowest. Each step halves all groups of digits at once,
/// and divides by 100 or 10 with a multiplication and a shift.
#[inline(always)]
fn eight_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_floats_agree(step: usize) {
        let mut text = Vec::new();
        for number in (0..=u32::MAX).step_by(step).map(f32::from_bits).filter(|number| number.is_finite()) {
            text.clear();
            add(&mut text, Number::F32(number));
            assert_eq!(str::from_utf8(&text), Ok(zmij::Buffer::new().format_finite(number)));
        }
    }

    #[test]
    fn floats_have_the_digits_that_zmij_gives() {
        assert_floats_agree(1 << 15);
        assert_floats_agree(40_009);
    }

    #[test]
    #[ignore = "it takes minutes, even with --release"]
    fn every_float_does() {
        assert_floats_agree(1);
    }

    #[test]
    fn integers_have_their_usual_digits() {
        let near_powers = (0..20).flat_map(|power| [-1, 0, 1].map(|off| 10i128.pow(power) + off));
        let each_group = (0..10_000).flat_map(|group| [group, group * 10_000, group * 429_497]);
        for number in near_powers.chain(each_group).flat_map(|number| [number, -number.min(1 << 63)]) {
            let mut text = b"=".to_vec();
            add(&mut text, Number::Int { negative: number < 0, magnitude: number.unsigned_abs() as u64 });
            assert_eq!(text, format!("={number}").as_bytes());
        }
    }
}
