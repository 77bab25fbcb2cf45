//! The rules of the native language, and the names of its built-in types.

use crate::ir::{Endian, VarInt};
use crate::schema::syntax::{BuiltIn, Prelude, Rules};

pub(crate) static RULES: Rules = Rules {
    language: "a native schema",
    separator: ".",
    prelude: Prelude { find, common: COMMON, advice },
    lexical: false,
    static_types: false,
    strict: false,
    late_errors: false,
};

#[rustfmt::skip]
const COMMON: &[&str] = &[
    "u8", "u16", "u24", "u32", "u64", "s8", "s16", "s24", "s32", "s64", "f16", "f32", "f64", "bool", "usize", "uleb128",
    "sleb128", "vlq", "bits", "char", "cstring", "bytes", "pad", "void", "float", "double", "u128", "s128", "f80", "guid",
    "uuid",
];

fn find(name: &str) -> Option<BuiltIn> {
    let suffixed = |suffix, endian| number(name.strip_suffix(suffix)?, Some(endian));
    Some(match name {
        "uleb128" => BuiltIn::VarInt(VarInt::Uleb128),
        "sleb128" => BuiltIn::VarInt(VarInt::Sleb128),
        "vlq" => BuiltIn::VarInt(VarInt::Vlq),
        "guid" => BuiltIn::Uuid(Endian::Little),
        "uuid" => BuiltIn::Uuid(Endian::Big),
        "bool" => BuiltIn::Bool,
        "char" => BuiltIn::Char,
        "cstring" => BuiltIn::CString,
        "bytes" => BuiltIn::Bytes,
        "pad" => BuiltIn::Pad,
        "bits" => BuiltIn::Bits,
        "void" => BuiltIn::Void,
        "size_t" => number("usize", None)?,
        _ => number(name, None).or_else(|| suffixed("le", Endian::Little)).or_else(|| suffixed("be", Endian::Big))?,
    })
}

/// `u32`, `int16_t`, `float` and their like.
fn number(name: &str, endian: Option<Endian>) -> Option<BuiltIn> {
    let name = name.strip_suffix("_t").unwrap_or(name);
    let name = match name {
        "byte" | "uchar" => "u8",
        "short" => "s16",
        "ushort" => "u16",
        "int" => "s32",
        "uint" => "u32",
        "half" => "f16",
        "float" => "f32",
        "double" => "f64",
        "usize" | "uintptr" => return Some(BuiltIn::Int { size: None, signed: false, endian }),
        "isize" | "ssize" | "intptr" | "ptrdiff" => return Some(BuiltIn::Int { size: None, signed: true, endian }),
        _ => name,
    };
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let size = digits.parse::<u8>().ok().filter(|bits| bits % 8 == 0 && !digits.starts_with('0'))? / 8;
    Some(match (letters, size) {
        ("u" | "uint", 1..=8 | 16) => BuiltIn::Int { size: Some(size), signed: false, endian },
        ("s" | "i" | "int" | "sint", 1..=8 | 16) => BuiltIn::Int { size: Some(size), signed: true, endian },
        ("f" | "float", 2 | 4 | 8 | 10) => BuiltIn::Float { size, endian },
        _ => return None,
    })
}

fn advice(name: &str) -> Option<String> {
    let (stem, suffix) = name.split_at(name.len() - if name.ends_with("le") || name.ends_with("be") { 2 } else { 0 });
    let sized = stem.split_at_checked(1).and_then(|(letter, size)| Some((letter, size.parse::<u32>().ok()?)));
    Some(match (sized, name) {
        (Some((letter @ ("u" | "s" | "i" | "f"), bytes @ 1..=8)), _) => {
            format!("sizes are in bits here: write `{letter}{}{suffix}`", bytes * 8)
        }
        (Some(("b" | "u", bits @ 1..=64)), _) => {
            format!("write `bits[{bits}]`, or a bit field such as `u{}:{bits}`", bits.next_power_of_two().max(8))
        }
        (_, "str" | "strz" | "string" | "text") => {
            "write `char[n]` for a fixed field, or `cstring` for text up to a NUL".to_owned()
        }
        (_, "BYTE") => "write `u8`".to_owned(),
        (_, "WORD" | "word") => "on Windows that is `u16`".to_owned(),
        (_, "DWORD" | "dword") => "on Windows that is `u32`".to_owned(),
        (_, "QWORD" | "qword") => "on Windows that is `u64`".to_owned(),
        (_, "wchar_t" | "wchar" | "char16_t" | "WCHAR") => {
            "write `char[n]`, where `n` counts bytes, or `cstring`, with `encoding: utf-16`".to_owned()
        }
        (_, "null" | "none") => "for no bytes and no value, write `pad[0]`".to_owned(),
        (_, "long" | "ulong") => "its size differs between compilers: write `s32`, `s64`, `u32` or `u64`".to_owned(),
        _ => return None,
    })
}
