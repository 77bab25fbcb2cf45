//! What a header's words can be by themselves: a magic, the data's size, or a checksum.

use std::ops::Range;

use super::checksums::hash_of;
use super::draft::{Draft, Field};
use super::sample::{Sample, is_printable};
use crate::author::yaml_text::{Yaml, offset};
use crate::bytes::unsigned;

/// How far into the data these words are looked for.
const REACH: usize = 64;
/// How many words are tried as checksums, each by hashing all the data several times.
const CHECKSUMS_TRIED: usize = 3;

impl Draft {
    /// The fields that need no table to be known, with their bytes.
    pub(super) fn landmarks(&mut self, samples: &[Sample]) -> Vec<(Range<usize>, Field)> {
        let shortest = samples.iter().map(|sample| sample.bytes.len()).min().unwrap_or(0);
        let mut found = Vec::from_iter(self.magic(samples).map(|magic| (0..4, magic)));
        let (mut tried, endian) = (0, self.endian);
        for at in (4 * found.len()..shortest.min(REACH).saturating_sub(3)).step_by(4) {
            let value = |sample: &Sample| unsigned(&sample.bytes[at..at + 4], endian);
            let counts_from =
                |start: usize| samples.iter().all(|sample| value(sample) + start as u64 == sample.bytes.len() as u64);
            if let Some(start) = [0, at + 4].into_iter().find(|&start| shortest >= 32 && counts_from(start)) {
                if found.iter().all(|(_, field)| field.name != "size") {
                    let (size, doc) = match start {
                        0 => ("_io.size".to_owned(), "The size of the data"),
                        _ => (format!("_io.size - {start}"), "The size of all that follows"),
                    };
                    found.push((at..at + 4, Field::new("size", "u32").with("checksum", size).with("doc", doc)));
                    self.saved += 32.0;
                }
            } else if value(&samples[0]) > 0xFFFF && tried < CHECKSUMS_TRIED && self.depth == 0 {
                tried += 1;
                let starts = (at + 4..=REACH.min(shortest - 1)).filter(|&start| start == at + 4 || start % 16 == 0);
                let ranges = starts.map(|start| (start, None)).chain((at > 0).then_some((0, Some(at))));
                let checksum = ranges.into_iter().find_map(|(start, end)| {
                    let covered = samples
                        .iter()
                        .map(|sample| (value(sample), &sample.bytes[start..end.unwrap_or(sample.bytes.len())]));
                    let ends = end.map_or(offset(start as u64), |end| format!("0, {}", offset(end as u64)));
                    Some(format!("{}(all.slice({ends}))", hash_of(&Vec::from_iter(covered), 4)?.name()))
                });
                if let Some(checksum) = checksum {
                    found.push((at..at + 4, checksum_field(checksum, samples.len())));
                    (tried, self.saved) = (CHECKSUMS_TRIED, self.saved + 32.0);
                }
            }
        }
        found
    }

    /// Four letters that each sample starts with. Other bytes are a magic only if several samples agree on them.
    fn magic(&mut self, samples: &[Sample]) -> Option<Field> {
        let first = samples[0].bytes.get(..4).filter(|_| self.depth == 0)?;
        let is_text = first.iter().all(|&byte| is_printable(byte));
        let is_word = first.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() >= 3;
        let goes_on = samples[0].bytes.get(4..8).is_some_and(|next| next.iter().all(|&byte| is_printable(byte)));
        let is_likely = if samples.len() > 1 { !first[1..3].contains(&0) } else { is_text && is_word && !goes_on };
        if !is_likely || samples.iter().any(|sample| !sample.bytes.starts_with(first)) {
            return None;
        }
        let bytes = match is_text && first[0].is_ascii_alphabetic() {
            true => Yaml::text(String::from_utf8_lossy(first)),
            false => {
                Yaml::Raw(format!("[{}]", Vec::from_iter(first.iter().map(|byte| format!("{byte:#04X}"))).join(", ")))
            }
        };
        self.magic = Some(bytes.clone());
        Some(Field { name: "_".to_owned(), keys: vec![("magic", bytes)] })
    }
}

pub(super) fn checksum_field(checksum: String, samples: usize) -> Field {
    let doc = if samples > 1 { format!("It matches in all {samples}") } else { "It matches".to_owned() };
    Field::new("checksum", "u32").with("checksum", checksum).with("show", "hex").with("doc", doc)
}
