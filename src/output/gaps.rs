//! What is left to work out: the bytes that no field reads, those that several do, and those that are opaque.

use std::io::{self, Write};

use super::theme::{self, paint};
use super::{Out, Style, Subject};
use crate::bytes::encoding::push_hex;
use crate::value::text::{counted, escaped, table};
use crate::value::{Audit, Finding, Opaque, Share, Walk};

const BYTES_SHOWN: usize = 8;
/// How many rows an abridged list has for one region.
const ROWS_SHOWN: usize = 40;

pub(super) fn write<'d>(subject: Subject<'_, 'd>, style: Style, walk: &mut Walk<'d>, out: &mut Out) -> io::Result<()> {
    subject.write_heading(style.colour, out)?;
    let Some(regions) = Audit::of(subject.value, walk) else { return Ok(()) };
    let has_bytes = regions.iter().any(|region| region.has_bytes);
    let mut unpacked = (0, Share::default());
    for region in regions {
        let mut rows = Vec::from_iter(region.findings.iter().map(|finding| row(finding, region.bytes)));
        if let Some(name) = region.name {
            if rows.is_empty() {
                unpacked.0 += u64::from(region.share.size > 0);
                unpacked.1.add(region.share, 1);
                continue;
            }
            writeln!(out, "\n{}", paint(style.colour, theme::TITLE, format_args!("In {}", escaped(name))))?;
        }
        let left_out = if style.abridged { rows.len().saturating_sub(ROWS_SHOWN) } else { 0 };
        rows.truncate(rows.len() - left_out);
        if !rows.is_empty() {
            rows.insert(0, ["offset", "size", "times", "what", "bytes"].map(String::from));
            out.write_all(table(&rows, 3).as_bytes())?;
        }
        if left_out > 0 {
            writeln!(out, "{}", style.left_out(left_out as u64, "more row"))?;
        }
        if region.name.is_some() || region.share.size > 0 || region.bytes.is_empty() {
            writeln!(out, "{}", region.share.sentence())?;
        }
    }
    if let (count @ 1.., share) = unpacked {
        writeln!(out, "\nIn {} with nothing to list, {}", counted(count, "block"), share.sentence())?;
    }
    if has_bytes { write_opaque(&Opaque::all_in(subject.value), style, out) } else { Ok(()) }
}

fn write_opaque(fields: &[Opaque], style: Style, out: &mut Out) -> io::Result<()> {
    if fields.is_empty() {
        return Ok(());
    }
    let size = counted(fields.iter().map(|field| field.size).sum(), "byte");
    writeln!(
        out,
        "\n{}",
        paint(style.colour, theme::TITLE, format_args!("Opaque, and covered only as bytes: {size}"))
    )?;
    let shown = &fields[..if style.abridged { fields.len().min(ROWS_SHOWN) } else { fields.len() }];
    let rows = shown.iter().map(|field| [field.size.to_string(), field.times.to_string(), escaped(&field.path).into()]);
    let heading = ["size", "times", "what"].map(String::from);
    out.write_all(table(&Vec::from_iter([heading].into_iter().chain(rows)), 2).as_bytes())?;
    match fields.len() - shown.len() {
        0 => Ok(()),
        left_out => writeln!(out, "{}", style.left_out(left_out as u64, "more row")),
    }
}

fn row(Finding { what, times, example, is_zero }: &Finding, data: &[u8]) -> [String; 5] {
    let (example_bytes, mut bytes) = (&data[example.start as usize..example.end as usize], String::new());
    if *is_zero {
        bytes.push_str("all zero");
    } else {
        push_hex(&mut bytes, &example_bytes[..BYTES_SHOWN.min(example_bytes.len())], " ");
        bytes.push_str(if example_bytes.len() > BYTES_SHOWN { " …" } else { "" });
    }
    [format!("{:#X}", example.start), example_bytes.len().to_string(), times.to_string(), escaped(what).into(), bytes]
}

impl Share {
    /// Rounded down, so that only data with no gap is at 100%.
    pub(super) fn percent(&self) -> String {
        let covered = u128::from(self.size - self.gaps.1);
        match (covered * 1000).checked_div(self.size.into()) {
            None | Some(1000) => "100%".to_owned(),
            Some(tenths) => format!("{}.{}%", tenths / 10, tenths % 10),
        }
    }

    pub(super) fn sentence(&self) -> String {
        let padding = if self.padding > 0 { format!(", {} as padding", self.padding) } else { String::new() };
        let tally = |(count, size): (u64, u64), noun: &str| match count {
            0 => format!("no {noun}s"),
            _ => format!("{} in {}", counted(size, "byte"), counted(count, noun)),
        };
        let covered =
            format!("{} of {} covered ({})", self.size - self.gaps.1, counted(self.size, "byte"), self.percent());
        format!("{covered}{padding}; {}; {}", tally(self.gaps, "gap"), tally(self.overlaps, "overlap"))
    }
}
