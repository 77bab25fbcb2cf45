//! What to say of a type or an enum that is declared nowhere.

use crate::error::source::Diagnostic;
use crate::schema::resolve::Resolver;
use crate::schema::resolve::declarations::Wanted;
use crate::schema::resolve::scope::Scope;
use crate::schema::syntax::{Dialect, Name};

/// The built-in names to suggest.
#[rustfmt::skip]
const NATIVE: &[&str] = &[
    "u8", "u16", "u24", "u32", "u64", "s8", "s16", "s24", "s32", "s64", "f16", "f32", "f64", "bool", "usize", "uleb128",
    "sleb128", "vlq", "bits", "char", "cstring", "bytes", "pad", "void", "float", "double",
];
const KAITAI: &[&str] = &["u1", "u2", "u4", "u8", "s1", "s2", "s4", "s8", "f4", "f8", "str", "strz"];

impl<'m> Resolver<'m> {
    pub(super) fn report_unknown(&mut self, path: &[Name], wanted: Wanted, scope: &Scope<'m>) {
        let (at, mut known) = self.declarations.unknown_part(path, wanted, scope.home);
        let Name { text, span } = &path[at];
        let noun = if wanted == Wanted::Enum && at + 1 == path.len() { "enum" } else { "type" };
        let error = Diagnostic::new(
            *span,
            match at {
                0 => format!("unknown {noun} `{text}`"),
                _ => format!("`{}` has no {noun} `{text}`", path[at - 1].text),
            },
        );
        let is_bare_type = path.len() == 1 && wanted == Wanted::Type;
        if is_bare_type {
            known.extend(scope.generics.iter().map(|binding| binding.name));
            known.extend_from_slice(if scope.is_kaitai() { KAITAI } else { NATIVE });
        }
        let imported = self.declarations.imported_spelling(scope.home.module, text).filter(|_| at == 0);
        let help = imported.map(|spelling| format!("did you mean `{spelling}`?"));
        self.report(match help.or_else(|| advice(text, scope.dialect).filter(|_| is_bare_type)) {
            Some(help) => error.with_help(help),
            None => error.suggesting(text, known),
        });
    }
}

/// What to write for a type's name that comes from another language.
fn advice(name: &str, dialect: Dialect) -> Option<String> {
    let (stem, suffix) = name.split_at(name.len() - if name.ends_with("le") || name.ends_with("be") { 2 } else { 0 });
    let sized = stem.split_at_checked(1).and_then(|(letter, size)| Some((letter, size.parse::<u32>().ok()?)));
    Some(match (dialect, sized, name) {
        (Dialect::Native, Some((letter @ ("u" | "s" | "i" | "f"), bytes @ 1..=8)), _) => {
            format!("sizes are in bits here: write `{letter}{}{suffix}`", bytes * 8)
        }
        (Dialect::Native, Some(("b" | "u", bits @ 1..=64)), _) => {
            format!("write `bits[{bits}]`, or a bit field such as `u{}:{bits}`", bits.next_power_of_two().max(8))
        }
        (Dialect::Native, _, "str" | "strz" | "string" | "text") => {
            "write `char[n]` for a fixed field, or `cstring` for text up to a NUL".to_owned()
        }
        (Dialect::Native, _, "BYTE") => "write `u8`".to_owned(),
        (Dialect::Native, _, "WORD" | "word") => "on Windows that is `u16`".to_owned(),
        (Dialect::Native, _, "DWORD" | "dword") => "on Windows that is `u32`".to_owned(),
        (Dialect::Native, _, "QWORD" | "qword") => "on Windows that is `u64`".to_owned(),
        (Dialect::Native, _, "wchar_t" | "wchar" | "char16_t" | "WCHAR") => {
            "write `char[n]`, where `n` counts bytes, or `cstring`, with `encoding: utf-16`".to_owned()
        }
        (Dialect::Native, _, "null" | "none") => "for no bytes and no value, write `pad[0]`".to_owned(),
        (Dialect::Native, _, "long" | "ulong") => {
            "its size differs between compilers: write `s32`, `s64`, `u32` or `u64`".to_owned()
        }
        (Dialect::Kaitai, Some((letter @ ("u" | "s" | "f"), bits @ (16 | 32 | 64))), _) => {
            format!("sizes are in bytes in a `.ksy`: write `{letter}{}{suffix}`", bits / 8)
        }
        _ => return None,
    })
}
