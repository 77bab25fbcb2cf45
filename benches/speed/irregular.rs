//! Workloads whose items vary in size and are full of computed fields: varints, recursion and a string table.
//! Each has a generator, and hand-written code that prints the same JSON.

use std::io::{self, Write};

use crate::by_hand::{int, list, number, text};
use crate::workloads::{Generator, Workload};

pub const IRREGULAR: [Workload; 3] = [
    Workload { name: "varints", array: "entries", last: "entries.last.kind", generate: make_varints },
    Workload { name: "nested", array: "documents", last: "documents.last.tag", generate: make_nested },
    Workload { name: "symbols", array: "symbols", last: "symbols.last.name", generate: make_symbols },
];

const NUMBER: u8 = 0;
const TEXT: u8 = 1;
const LIST: u8 = 2;

fn word(generator: &mut Generator) -> Vec<u8> {
    (0..generator.up_to(40)).map(|_| b'a' + (generator.bits() % 26) as u8).collect()
}

/// Groups of seven bits, the highest first.
fn varint(number: u32) -> Vec<u8> {
    let group = |index: u32| (number >> (7 * index)) as u8 & 0x7F | if index > 0 { 0x80 } else { 0 };
    (0..=number.max(1).ilog2() / 7).rev().map(group).collect()
}

fn make_varints(generator: &mut Generator, scale: f64) -> io::Result<()> {
    (0..(6e5 * scale) as u32).try_for_each(|_| {
        let key = generator.bits() >> 24;
        let (number, text) = (generator.bits() >> (generator.bits() % 32), word(generator));
        let value = if key.is_multiple_of(2) { varint(number) } else { [varint(text.len() as u32), text].concat() };
        generator.out.write_all(&[varint(key), value].concat())
    })
}

fn make_node(generator: &mut Generator, depth: u32) -> io::Result<()> {
    match if depth == 0 { LIST } else { (generator.bits() % if depth < 5 { 3 } else { 2 }) as u8 } {
        NUMBER => {
            let number = generator.bits();
            generator.out.write_all(&[NUMBER]).and_then(|()| generator.put(number))
        }
        TEXT => {
            let text = word(generator);
            generator.out.write_all(&[&[TEXT << 6 | text.len() as u8][..], &text].concat())
        }
        _ => {
            let count = generator.up_to(6);
            generator.out.write_all(&[LIST << 6 | count as u8])?;
            (0..count).try_for_each(|_| make_node(generator, depth + 1))
        }
    }
}

fn make_nested(generator: &mut Generator, scale: f64) -> io::Result<()> {
    (0..(6e4 * scale) as u32).try_for_each(|_| make_node(generator, 0))
}

fn make_symbols(generator: &mut Generator, scale: f64) -> io::Result<()> {
    let (mut names, mut symbols, count) = (Vec::new(), Vec::new(), (6e5 * scale) as u32);
    for _ in 0..count {
        symbols.extend((names.len() as u32).to_le_bytes());
        symbols.extend((u64::from(generator.bits()) << 4).to_le_bytes());
        names.extend(word(generator).into_iter().chain([0]));
    }
    let header = [&[1][..], &count.to_le_bytes(), &(names.len() as u32).to_le_bytes()].concat();
    generator.out.write_all(&[header, names, symbols].concat())
}

/// None for a workload that is not one of these.
pub fn by_hand<W: Write>(workload: &str, data: &[u8], out: &mut W) -> Option<io::Result<()>> {
    match workload {
        "varints" => Some(to_the_end("{\"entries\":[", data, out, entry)),
        "nested" => Some(to_the_end("{\"documents\":[", data, out, node)),
        "symbols" => Some(symbols(data, out)),
        _ => None,
    }
}

fn take<'d>(data: &mut &'d [u8], count: usize) -> &'d [u8] {
    data.split_off(..count).expect("the file is whole")
}

fn to_the_end<W: Write>(
    start: &str,
    mut data: &[u8],
    out: &mut W,
    item: fn(&mut &[u8], &mut W) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(start.as_bytes())?;
    while !data.is_empty() {
        item(&mut data, out)?;
        out.write_all(if data.is_empty() { b"" } else { b"," })?;
    }
    out.write_all(b"]}")
}

fn print_varint(key: &str, data: &mut &[u8], out: &mut impl Write) -> io::Result<u64> {
    out.write_all(key.as_bytes())?;
    let (mut sum, mut before) = (0, "{\"groups\":[{\"byte\":");
    loop {
        let byte = take(data, 1)[0];
        sum = sum * 128 + u64::from(byte % 128);
        int(before, byte, out)?;
        int(if byte >= 0x80 { ",\"more\":true,\"sum\":" } else { ",\"more\":false,\"sum\":" }, sum, out)?;
        if byte < 0x80 {
            return int("}],\"value\":", sum, out).and_then(|()| out.write_all(b"}")).map(|()| sum);
        }
        before = "},{\"byte\":";
    }
}

fn entry(data: &mut &[u8], out: &mut impl Write) -> io::Result<()> {
    let kind = print_varint("{\"key\":", data, out)? & 1;
    int(",\"kind\":", kind, out)?;
    let value = print_varint(if kind == 0 { ",\"number\":" } else { ",\"length\":" }, data, out)?;
    if kind == 1 {
        text(",\"text\":", take(data, value as usize), out)?;
    }
    out.write_all(b"}")
}

fn node<W: Write>(data: &mut &[u8], out: &mut W) -> io::Result<()> {
    let tag = take(data, 1)[0];
    int("{\"tag\":", tag, out)?;
    match (tag >> 6, tag & 0x3F) {
        (NUMBER, _) => int(",\"kind\":\"number\",\"number\":", number(take(data, 4)), out)?,
        (TEXT, length) => {
            int(",\"kind\":\"text\",\"length\":", length, out)?;
            text(",\"text\":", take(data, length.into()), out)?;
        }
        (_, length) => {
            int(",\"kind\":\"list\",\"length\":", length, out)?;
            for index in 0..length {
                out.write_all(if index == 0 { b",\"children\":[" } else { b"," })?;
                node(data, out)?;
            }
            out.write_all(b"]")?;
        }
    }
    out.write_all(b"}")
}

fn symbols<W: Write>(data: &[u8], out: &mut W) -> io::Result<()> {
    let size = number(&data[5..]);
    let (names, symbols) = data[9..].split_at(size as usize);
    int("{\"is_wide\":true,\"count\":", number(&data[1..]), out)?;
    int(",\"size\":", size, out)?;
    out.write_all(b",\"symbols\":")?;
    list(symbols.chunks_exact(12), out, |symbol, out| {
        let name = &names[number(symbol) as usize..];
        int("{\"name_at\":", number(symbol), out)?;
        int(",\"address\":", u64::from(number(&symbol[4..])) | u64::from(number(&symbol[8..])) << 32, out)?;
        text(",\"name\":", &name[..memchr::memchr(0, name).unwrap_or(name.len())], out)?;
        out.write_all(b"}")
    })?;
    out.write_all(b"}")
}
