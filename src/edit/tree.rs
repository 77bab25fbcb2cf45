//! What is asked for, as the JSON form writes it, and the numbers, bytes and text that it spells.

use std::convert::Infallible;

use super::refusal::{Refusal, Result};
use crate::bytes::encoding::Encoding;
use crate::error::source::Span;
use crate::interp::Val;
use crate::ir::Enum;
use crate::output::text::{push_hex, push_scalar};
pub(super) use crate::schema::yaml::{Kind as Form, Node as Tree};
use crate::value::{Key, Kind, Value, Walk};

/// A tree is made no deeper than this; what lies below stands as a reference, which matches anything.
const DEEPEST: usize = 128;

pub(super) fn expected(what: &str, tree: &Tree) -> Refusal {
    Refusal::new(format!("expected {what}, found {}", tree.describe())).at(tree.span)
}

/// An integer, an enum's name, or flags in a list or with `|` between them.
pub(super) fn integer(tree: &Tree, names: Option<&Enum>) -> Result<i128> {
    if names.is_some_and(|names| names.flags) {
        if let Some(flags) = tree.as_list() {
            return flags.iter().try_fold(0, |all, flag| Ok(all | integer(flag, names)?));
        }
        if let Some(text) = tree.as_str().filter(|text| text.contains('|')) {
            return text.split('|').try_fold(0, |all, flag| Ok(all | integer(&scalar(flag.trim(), tree.span), names)?));
        }
    }
    let whole = || tree.as_float().filter(|number| number.fract() == 0.0 && number.abs() <= 2f64.powi(53));
    let named = names.zip(tree.as_str()).and_then(|(names, name)| names.value_of(name));
    named.or_else(|| tree.as_int()).or_else(|| Some(whole()? as i128)).ok_or_else(|| match (names, tree.as_str()) {
        (Some(names), Some(name)) => Refusal::new(format!("`{}` has no value `{name}`", names.name))
            .suggesting(name, names.members().map(|(name, _)| name))
            .at(tree.span),
        (Some(names), None) => expected(&format!("a value of `{}`", names.name), tree),
        (None, _) => expected("an integer", tree),
    })
}

pub(super) fn truth(tree: &Tree) -> Result<bool> {
    let number = || tree.as_int().filter(|number| (0..=1).contains(number)).map(|number| number == 1);
    tree.as_bool().or_else(number).ok_or_else(|| expected("true or false", tree))
}

/// The float of `size` bytes that is nearest to the tree's number.
pub(super) fn float(tree: &Tree, size: u64) -> Result<Val> {
    let wide = match tree.as_str() {
        Some("NaN" | "nan") => Some(f64::NAN),
        Some("Infinity" | "inf") => Some(f64::INFINITY),
        Some("-Infinity" | "-inf") => Some(f64::NEG_INFINITY),
        _ => tree.as_float().or_else(|| Some(tree.as_int()? as f64)),
    };
    let wide = wide.ok_or_else(|| expected("a number", tree))?;
    // Rounding the digits twice could give a neighbour of the nearest `f32`.
    let single = tree.as_str().and_then(|text| text.parse().ok()).unwrap_or(wide as f32);
    let half = half::f16::from_f64(wide);
    let (val, is_infinite) = match size {
        2 => (Val::F16(half.to_bits()), half.is_infinite()),
        4 => (Val::F32(single), single.is_infinite()),
        _ => (Val::F64(wide), wide.is_infinite()),
    };
    if is_infinite && tree.as_str().is_some_and(|text| text.contains(|c: char| c.is_ascii_digit())) {
        return Err(Refusal::new(format!("{} is too large for `f{}`", tree.describe(), size * 8)).at(tree.span));
    }
    Ok(val)
}

/// A float's size and bits, and whether it is a NaN.
pub(super) fn float_bits(val: Val) -> Option<(u64, u64, bool)> {
    match val {
        Val::F16(bits) => Some((2, bits.into(), half::f16::from_bits(bits).is_nan())),
        Val::F32(number) => Some((4, number.to_bits().into(), number.is_nan())),
        Val::F64(number) => Some((8, number.to_bits(), number.is_nan())),
        _ => None,
    }
}

/// Text in an encoding, or with none, bytes from pairs of hex digits.
pub(super) fn content(tree: &Tree, encoding: Option<Encoding>) -> Result<Vec<u8>> {
    let text = tree.as_str().filter(|_| !tree.is_null());
    let Some(encoding) = encoding else {
        return text.and_then(hex).ok_or_else(|| expected("bytes as pairs of hex digits", tree));
    };
    let text = text.ok_or_else(|| expected("text", tree))?;
    encoding.encode(text).ok_or_else(|| {
        let lacking = text.chars().find(|c| encoding.encode(&c.to_string()).is_none()).unwrap_or_default();
        Refusal::new(format!("{} has no character `{lacking}`", encoding.name())).at(tree.span)
    })
}

fn hex(text: &str) -> Option<Vec<u8>> {
    let mut digits = text.strip_prefix("0x").unwrap_or(text).chars().filter(|c| !c.is_whitespace());
    let mut bytes = Vec::with_capacity(text.len() / 2);
    while let Some(high) = digits.next() {
        bytes.push((high.to_digit(16)? << 4 | digits.next()?.to_digit(16)?) as u8);
    }
    Some(bytes)
}

/// What stands for a value that failed a check is what was found; for other errors there is nothing.
pub(super) fn found(tree: &Tree) -> Option<&Tree> {
    if tree.get("$error").is_some() { tree.get("found") } else { Some(tree) }
}

/// The items of a list, or the values of a map.
pub(super) fn items(tree: &Tree, is_map: bool) -> Result<Vec<&Tree>> {
    match &tree.kind {
        Form::List(items) if !is_map => Ok(items.iter().collect()),
        Form::Map(entries) if is_map => Ok(entries.iter().map(|(_, value)| value).collect()),
        _ => Err(expected(if is_map { "a map" } else { "a list" }, tree)),
    }
}

pub(super) fn scalar(text: &str, span: Span) -> Tree {
    Tree { kind: Form::Scalar { text: text.to_owned(), plain: false }, span }
}

/// A value as the tree that its JSON would be read into.
pub(super) fn of(value: Value) -> Tree {
    copy(&mut Walk::new(value), value, 0)
}

fn copy<'d>(walk: &mut Walk<'d>, value: Value<'d>, depth: usize) -> Tree {
    let span = Span::default();
    let entry = |key: &str, text: &str| (scalar(key, span), scalar(text, span));
    let mut text = String::new();
    let kind = match value.kind() {
        Kind::Null => Form::Null("null".into()),
        Kind::Ref(path) => Form::Map(vec![entry("$ref", &path)]),
        Kind::Struct | Kind::Array | Kind::Map if depth == DEEPEST => Form::Map(vec![entry("$ref", "")]),
        Kind::Error(error) => {
            let found = value.found().map(|found| (scalar("found", span), copy(walk, found, depth + 1)));
            Form::Map([entry("$error", &error.message)].into_iter().chain(found).collect())
        }
        kind @ (Kind::Struct | Kind::Array | Kind::Map) => {
            let (mut items, mut entries) = (Vec::new(), Vec::new());
            let Ok(()) = walk.children::<Infallible>(value, |walk, key, child| {
                match (key, copy(walk, child, depth + 1)) {
                    (Key::Name(name), child) => entries.push((scalar(name, span), child)),
                    (Key::Index(_), child) => items.push(child),
                }
                Ok(())
            });
            if matches!(kind, Kind::Array) { Form::List(items) } else { Form::Map(entries) }
        }
        other => {
            match other {
                Kind::Text(content) => text.push_str(&content),
                Kind::Bytes(bytes) => push_hex(&mut text, &bytes, ""),
                Kind::Enum { value, .. } | Kind::Flags { value, .. } => text = value.to_string(),
                number => push_scalar(&mut text, &number),
            }
            Form::Scalar { text, plain: false }
        }
    };
    Tree { kind, span }
}
