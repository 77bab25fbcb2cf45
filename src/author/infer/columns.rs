//! Splitting rows into typed columns, by dynamic programming over their code lengths.
//!
//! Each type is a code that is short for values that are typical of it: small integers, floats with modest exponents,
//! letters and then zeros. The rows `00 00 80 3f` and `00 00 20 41` take 22 bits as `f32`, and 70 as `u32`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::entropy::adaptive;
use super::sample::{is_printable, log2};
use crate::bytes::{Endian, unsigned};

/// What it costs to declare a field, and how much more for each row. Without the second, a long table would be cut up
/// wherever its values are a little uneven.
const FIELD_BITS: f32 = 10.0;
const FIELD_BITS_A_ROW: f32 = 0.3;
const DICTIONARY_BITS_A_ROW: f32 = 0.7;
/// What it costs to say that some bytes have no type.
const NOISE_BITS: f32 = 6.0;
const LONGEST_TEXT: usize = 256;
/// How many rows are looked at, apart from those that alone have something in a column.
const ROWS_TRIED: usize = 192;

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
    Text,
    Zeros,
    /// Nothing is shorter than the bytes themselves.
    Noise,
}

#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) offset: usize,
    pub(super) size: usize,
    pub(super) kind: Kind,
}

impl Column {
    pub(super) fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.size
    }

    pub(super) fn overlaps(&self, other: &Range<usize>) -> bool {
        self.offset < other.end && other.start < self.range().end
    }

    /// Each aligned unsigned integer that lies in some integer columns, the widest first.
    pub(super) fn integers_in(columns: &[Column]) -> Vec<Column> {
        let end = columns.last().map_or(0, |last| last.range().end);
        let all = [4, 2, 1].into_iter().flat_map(|size| (0..end / size).map(move |index| (index * size, size)));
        let is_numeric = |integer: &Column| {
            let parts = || columns.iter().filter(|column| column.overlaps(&integer.range()));
            let covered: usize =
                parts().map(|part| part.range().filter(|at| integer.range().contains(at)).count()).sum();
            let has_values = parts().any(|part| part.kind != Kind::Zeros);
            covered == integer.size && has_values && parts().all(|part| !matches!(part.kind, Kind::Float | Kind::Text))
        };
        all.map(|(offset, size)| Column { offset, size, kind: Kind::Unsigned }).filter(is_numeric).collect()
    }

    pub(super) fn type_name(&self) -> String {
        match self.kind {
            Kind::Unsigned => format!("u{}", 8 * self.size),
            Kind::Signed => format!("s{}", 8 * self.size),
            Kind::Float => format!("f{}", 8 * self.size),
            Kind::Text => format!("char[{}]", self.size),
            Kind::Zeros => format!("pad[{}]", self.size),
            Kind::Noise => format!("bytes[{}]", self.size),
        }
    }
}

/// Rows from all over a table, and for each byte some in which it is not zero.
pub(super) fn representative<'r>(rows: &[&'r [u8]]) -> Vec<&'r [u8]> {
    // An odd step does not fall in with rows that alternate.
    let mut chosen = Vec::from_iter(rows.iter().copied().step_by(rows.len().div_ceil(ROWS_TRIED) | 1));
    let mut unseen = Vec::from_iter((0..rows[0].len()).filter(|&at| chosen.iter().all(|row| row[at] == 0)));
    for row in rows {
        if unseen.iter().any(|&at| row[at] != 0) {
            unseen.retain(|&at| row[at] == 0);
            chosen.push(row);
        }
    }
    chosen
}

/// The columns that code `span` of each row in the fewest bits, and how many bits they save.
pub(super) fn split(rows: &[&[u8]], span: Range<usize>, endian: Endian) -> (Vec<Column>, f32) {
    let field_bits = FIELD_BITS + FIELD_BITS_A_ROW * rows.len() as f32;
    let noise_bits = 8.0 * rows.len() as f32;
    // For each end: the fewest bits up to there, and the last column.
    let mut best: Vec<(f32, Option<Column>)> = vec![(f32::INFINITY, None); span.end + 1];
    best[span.start].0 = 0.0;
    // The cheapest run of noise that reaches the current offset: its bits, and its start.
    let mut noise = (f32::INFINITY, span.start);
    for offset in span.clone() {
        let before = best[offset].0;
        let opening = before + field_bits + NOISE_BITS + misalignment(offset, 4);
        if opening < noise.0 {
            noise = (opening, offset);
        }
        noise.0 += noise_bits;
        let mut offer = |column: Column, bits: f32| {
            if bits < best[column.range().end].0 {
                best[column.range().end] = (bits, Some(column));
            }
        };
        offer(
            Column { offset: noise.1, size: offset + 1 - noise.1, kind: Kind::Noise },
            noise.0 + misalignment(offset + 1, 4),
        );
        for (size, kind, bits) in choices(rows, offset..span.end, endian) {
            offer(Column { offset, size, kind }, before + field_bits + bits);
        }
    }
    let last = best[span.end].1;
    let mut columns = Vec::from_iter(std::iter::successors(last, |column| best[column.offset].1));
    columns.reverse();
    let columns = columns.into_iter().flat_map(|column| narrowed(rows, column, endian)).collect();
    (columns, noise_bits * span.len() as f32 - best[span.end].0)
}

/// An integer column as the narrower ones that it is made of, if any.
///
/// Fields that change together share one dictionary, and so pass for one. Its entries tell them apart: one number
/// would use all of its low half, and in `0x0402`, `0x0301` and `0x0104` five bits of that are never set.
fn narrowed(rows: &[&[u8]], column: Column, endian: Endian) -> Vec<Column> {
    if column.kind != Kind::Unsigned || !matches!(column.size, 2 | 4) {
        return vec![column];
    }
    let mut entries = Vec::from_iter(rows.iter().map(|row| unsigned(&row[column.range()], endian)));
    entries.sort_unstable();
    entries.dedup();
    let all = entries.iter().fold(0, |all, entry| all | entry);
    let has_boundary = |width: u32| {
        let unused = (all << (64 - width)).leading_zeros();
        let witnesses = entries.iter().filter(|&entry| entry >> width != 0).count();
        (2..width).contains(&unused) && (unused as usize * witnesses) as f32 > FIELD_BITS
    };
    let size = column.size / 2;
    let is_bytes = size == 2 && has_boundary(8) && has_boundary(24);
    if !is_bytes && !has_boundary(8 * size as u32) {
        return vec![column];
    }
    [0, size].map(|at| narrowed(rows, Column { offset: column.offset + at, size, ..column }, endian)).concat()
}

/// A field that is not on a multiple of its size is the less likely.
fn misalignment(offset: usize, size: usize) -> f32 {
    if offset.is_multiple_of(size.min(4)) { 0.0 } else { 6.0 }
}

/// Each size and kind that a column at the start of `span` can have, with the bits that its values take.
fn choices(rows: &[&[u8]], span: Range<usize>, endian: Endian) -> Vec<(usize, Kind, f32)> {
    let (offset, mut found) = (span.start, Vec::new());
    let zeros = span.clone().take(LONGEST_TEXT).take_while(|&at| rows.iter().all(|row| row[at] == 0)).count();
    found.extend((1..=zeros).map(|size| (size, Kind::Zeros, 3.0 + misalignment(offset + size, 4) / 3.0)));
    for size in [1, 2, 4, 8].into_iter().filter(|&size| size <= span.len() && size > zeros) {
        let values = Vec::from_iter(rows.iter().map(|row| unsigned(&row[offset..offset + size], endian)));
        let prior = misalignment(offset, size) * (1.0 + rows.len() as f32 / 4.0)
            + match size {
                4 => 0.0,
                8 if !offset.is_multiple_of(8) => continue,
                8 => 6.0,
                _ => 3.0,
            };
        let (distinct, repeats) = dictionary(&values);
        // A dictionary would let a float's top bytes learn how it clusters, so narrow integers pay for theirs.
        let repeats = repeats + DICTIONARY_BITS_A_ROW * rows.len() as f32 * (4 / size.min(4) - 1).pow(2) as f32;
        let mut offer = |kind, code: &dyn Fn(&[u64]) -> f32| {
            found.push((size, kind, prior + code(&values).min(repeats + code(&distinct))));
        };
        if size >= 4 {
            offer(Kind::Float, &|values| float_bits(values, size) + if size == 8 { 12.0 } else { 0.0 });
        }
        // Ids of 64 bits may end in zeros, but half of them is a field by itself.
        let unused = values.iter().map(|value| value.trailing_zeros()).min().filter(|_| size == 8).unwrap_or(0);
        if size == 8 && (unused > 16 || values.iter().all(|&value| value >> 40 == 0)) {
            continue;
        }
        offer(Kind::Unsigned, &|values| integer_bits(values.iter().map(|value| value >> unused), size));
        // Ids and offsets lie close together. So do the bits of floats, which are all larger than this.
        if let (4, [least, .., ..0x1000_0000]) = (size, &distinct[..]) {
            offer(Kind::Unsigned, &|values| 32.0 + integer_bits(values.iter().map(|value| value - least), size));
        }
        if values.iter().any(|&value| signed(value, size) < 0) {
            let zigzag = |&value: &u64| (signed(value, size) << 1 ^ signed(value, size) >> 63) as u64;
            offer(Kind::Signed, &|values| 4.0 + values.len() as f32 + integer_bits(values.iter().map(zigzag), size));
        }
    }
    texts(rows, span, &mut found);
    found
}

/// Each value once, and the bits that say for each row which earlier value it repeats, if any.
fn dictionary(values: &[u64]) -> (Vec<u64>, f32) {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let groups = Vec::from_iter(sorted.chunk_by(|a, b| a == b));
    let log_factorial = |count: usize| (2..=count).map(log2).sum::<f32>();
    // The ways to deal the rows out to groups of those sizes, whose order the first rows give.
    let ways = log_factorial(values.len()) - groups.iter().map(|group| log_factorial(group.len())).sum::<f32>();
    let sizes: f32 = groups.iter().map(|group| log2(group.len()) + 0.5).sum();
    (groups.iter().map(|group| group[0]).collect(), ways - log_factorial(groups.len()) + sizes)
}

pub(super) fn signed(value: u64, size: usize) -> i64 {
    (value << (64 - 8 * size)) as i64 >> (64 - 8 * size)
}

/// An Elias gamma code whose lengths adapt: a value's number of bits, and then those below the highest.
fn integer_bits(values: impl Iterator<Item = u64> + Clone, size: usize) -> f32 {
    let lengths = values.map(|value| (u64::BITS - value.leading_zeros()) as u8);
    let rest: f32 = lengths.clone().map(|length| f32::from(length.saturating_sub(1))).sum();
    rest + adaptive(lengths, |_| 1.0 / (8 * size + 1) as f32)
}

/// The sign, the exponent, how many bits of the mantissa are used, and then those.
fn float_bits(values: &[u64], size: usize) -> f32 {
    /// The symbols of 2 to the power 0, and of the number zero.
    const ONE: i64 = 80;
    const ZERO: u8 = 0;
    let (width, bias) = if size == 4 { (23, 127) } else { (52, 1023) };
    let (mut signs, mut exponents, mut lengths, mut bits) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
    for &value in values {
        let magnitude = value & (u64::MAX >> (65 - 8 * size));
        let exponent = (magnitude >> width) as i64 - bias;
        if magnitude == 0 {
            exponents.push(ZERO);
        } else if (-70..=40).contains(&exponent) {
            let length = width - magnitude.trailing_zeros().min(width);
            signs.push(u8::from(magnitude != value));
            exponents.push((ONE + exponent) as u8);
            lengths.push(length as u8);
            bits += length.saturating_sub(1) as f32;
        } else {
            bits += 8.0 * size as f32 + 16.0;
        }
    }
    let likely_exponent = |symbol: u8| match symbol {
        ZERO => 0.1,
        _ => 0.08 * (-(i64::from(symbol) - ONE - 3).abs() as f32 / 4.0).exp2(),
    };
    let likely_length = |length: u8| 0.25 * (f32::from(length) - width as f32).exp2() + 0.5 / width as f32;
    bits + adaptive(signs, |_| 0.5) + adaptive(exponents, likely_exponent) + adaptive(lengths, likely_length)
}

/// What a letter costs in a name or a sentence; none for a byte that is no letter.
pub(super) fn letter_bits(byte: u8) -> Option<f32> {
    match byte {
        b'_' | b' ' => Some(4.5),
        _ if byte.is_ascii_alphanumeric() => Some(4.5),
        _ if is_printable(byte) => Some(7.0),
        0x80.. => Some(18.0),
        _ => None,
    }
}

/// Adds each size at which the rows are letters and then zeros. What lies after the first zero may be leftovers.
///
/// A letter is predicted from those that followed the same start in earlier rows, as in a trie, and failing that
/// from the other letters at its place.
fn texts(rows: &[&[u8]], span: Range<usize>, found: &mut Vec<(usize, Kind, f32)>) {
    const END_BITS: f32 = 3.0;
    if rows.iter().all(|row| row[span.start] == 0) {
        return;
    }
    // A field seldom starts in the middle of its texts.
    let before = span.start.saturating_sub(2)..span.start + 1;
    let is_inside = |row: &&&[u8]| row[before.clone()].iter().all(|&byte| is_printable(byte));
    let inside = rows.iter().filter(is_inside).count();
    let late = if span.start >= 2 && 4 * inside > 3 * rows.len() { 8.0 * inside as f32 } else { 0.0 };
    // For each row, the node of the trie that its letters so far lead to; none once it has ended.
    let (mut nodes, mut bits, mut longest, mut ascii_lead) = (vec![Some(0); rows.len()], late, 0, 0);
    for (before, at) in span.clone().take(LONGEST_TEXT).enumerate() {
        let (mut children, mut visits) = (FxHashMap::default(), vec![(0.0_f32, 0.0_f32); rows.len()]);
        // The letters that were new to their nodes, and how many those are.
        let (mut novel, mut novelties) = ([0.0_f32; 256], 0.0);
        for (row, node) in rows.iter().zip(&mut nodes) {
            let Some(parent) = *node else {
                bits += if row[at] == 0 { 0.0 } else { 11.0 };
                continue;
            };
            let Some(prior) = letter_bits(row[at]).or((row[at] == 0).then_some(END_BITS)) else { return };
            let next = children.len();
            let (child, seen) = children.entry((parent, row[at])).or_insert((next, 0.0_f32));
            // The more kinds of letter have followed, the likelier is another kind.
            let (visited, kinds) = &mut visits[parent];
            let novelty = if *kinds > 1.0 { *kinds / 2.0 } else { 0.1 };
            let as_novel = &mut novel[usize::from(row[at])];
            let backoff = (*as_novel + 8.0 * (-prior).exp2()) / (novelties + 8.0);
            bits -= ((*seen + novelty * backoff) / (*visited + novelty)).log2();
            if *seen == 0.0 {
                (*as_novel, novelties) = (*as_novel + 1.0, novelties + 1.0);
            }
            (*kinds, *visited) = (*kinds + f32::from(*seen == 0.0), *visited + 1.0);
            (*seen, *node) = (*seen + 1.0, (row[at] != 0).then_some(*child));
            ascii_lead += i32::from(is_printable(row[at])) - 3 * i32::from(!row[at].is_ascii());
        }
        let size = before + 1;
        longest = if nodes.iter().any(Option::is_some) { size } else { longest };
        if longest >= 3 && ascii_lead > 0 && (size <= longest + 1 || (at + 1).is_multiple_of(2) || at + 1 == span.end) {
            let prior = misalignment(span.start, 4) * (1.0 + rows.len() as f32 / 4.0)
                + misalignment(at + 1, 4)
                + f32::from(!size.is_power_of_two());
            // A field is seldom cut where its texts go on.
            let next =
                rows.iter().zip(&nodes).filter(|(_, node)| node.is_some()).filter_map(|(row, _)| row.get(at + 1));
            let goes_on = next.clone().all(|&byte| byte == 0 || is_printable(byte));
            let cut = if goes_on { 8.0 * next.filter(|&&byte| byte != 0).count() as f32 } else { 0.0 };
            found.push((size, Kind::Text, bits + prior + cut));
        }
    }
}
