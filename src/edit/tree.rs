//! What is asked for, as the JSON form writes it, and the numbers, bytes and text that it spells.

use std::borrow::Cow;

use super::refusal::{Refusal, Result};
use crate::bytes::encoding::Encoding;
use crate::bytes::text_file::magnitude;
use crate::interp::Val;
use crate::ir::Enum;
pub(super) use crate::value::{Content, Tree, TreeBuf, TreeId};

pub(super) fn expected(what: &str, tree: Tree) -> Refusal {
    Refusal::new(format!("expected {what}, found {}", tree.describe())).at(tree.span())
}

/// An integer, an enum's name, or flags in a list or with `|` between them.
pub(super) fn integer(tree: Tree, names: Option<&Enum>) -> Result<i128> {
    if names.is_some_and(|names| names.flags) {
        if tree.is_list() {
            return tree.parts().try_fold(0, |all, flag| Ok(all | integer(flag, names)?));
        }
        if let Some(text) = tree.as_text().filter(|text| text.contains('|')) {
            let flag = |name: &str| integer(TreeBuf::build(|buf| buf.add_text(name.trim())).root(), names);
            let all = text.split('|').try_fold(0, |all, name| Ok(all | flag(name)?));
            return all.map_err(|refusal: Refusal| refusal.moved_to(tree.span()));
        }
    }
    let whole = || tree.as_f64().filter(|number| number.fract() == 0.0 && number.abs() <= 2f64.powi(53));
    let named = names.and_then(|names| names.value_of(&tree.spelling()?));
    named.or_else(|| tree.as_int()).or_else(|| Some(whole()? as i128)).ok_or_else(|| match (names, tree.spelling()) {
        (Some(names), Some(name)) => Refusal::new(format!("`{}` has no value `{name}`", names.name))
            .suggesting(&name, names.members().map(|(name, _)| name))
            .at(tree.span()),
        (Some(names), None) => expected(&format!("a value of `{}`", names.name), tree),
        (None, _) => expected("an integer", tree),
    })
}

/// The bits of a `u128` or an `s128`.
pub(super) fn integer128(tree: Tree, signed: bool) -> Result<i128> {
    let label = if signed { "s128" } else { "u128" };
    let spelling = tree.spelling().unwrap_or_default();
    let bits = match magnitude(&spelling) {
        Some((false, magnitude)) if !signed => Some(magnitude.cast_signed()),
        Some(_) => tree.as_int().filter(|&value| signed || value == 0),
        None if spelling.bytes().all(|byte| byte.is_ascii_digit()) && !spelling.is_empty() => None,
        None => Some(integer(tree, None)?).filter(|&value| signed || value >= 0),
    };
    bits.ok_or_else(|| Refusal::new(format!("{spelling} does not fit in `{label}`")).at(tree.span()))
}

pub(super) fn truth(tree: Tree) -> Result<bool> {
    let number = || tree.as_int().filter(|number| (0..=1).contains(number)).map(|number| number == 1);
    tree.as_bool().or_else(number).ok_or_else(|| expected("true or false", tree))
}

/// The float of `size` bytes that is nearest to the tree's number.
pub(super) fn float(tree: Tree, size: u64) -> Result<Val> {
    let parsed = match size {
        2 => tree.as_f64().map(half::f16::from_f64).map(|half| (Val::F16(half.to_bits()), half.is_infinite())),
        4 => tree.as_f32().map(|single| (Val::F32(single), single.is_infinite())),
        _ => tree.as_f64().map(|wide| (Val::F64(wide), wide.is_infinite())),
    };
    let (val, is_infinite) = parsed.ok_or_else(|| expected("a number", tree))?;
    if is_infinite && tree.spelling().is_some_and(|text| text.contains(|c: char| c.is_ascii_digit())) {
        return Err(
            Refusal::new(format!("{} is too large for `f{}`", tree.describe(), size.min(8) * 8)).at(tree.span())
        );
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
pub(super) fn content(tree: Tree, encoding: Option<Encoding>) -> Result<Vec<u8>> {
    content_like(tree, encoding, &[])
}

/// The same, for text that takes the place of `old` and keeps its byte order mark.
pub(super) fn content_like(tree: Tree, encoding: Option<Encoding>, old: &[u8]) -> Result<Vec<u8>> {
    let text = || tree.spelling().filter(|_| !tree.is_null());
    let Some(encoding) = encoding else {
        let bytes = tree.as_bytes().map(<[u8]>::to_vec).or_else(|| hex(&text()?));
        return bytes.ok_or_else(|| expected("bytes as pairs of hex digits", tree));
    };
    let text: Cow<str> = text().ok_or_else(|| expected("text", tree))?;
    encoding.encode_like(&text, old).ok_or_else(|| {
        if let Encoding::Uuid(_) = encoding {
            return expected(&format!("a {} such as 00112233-4455-6677-8899-aabbccddeeff", encoding.name()), tree);
        }
        let lacking = text.chars().find(|c| encoding.encode(&c.to_string()).is_none()).unwrap_or_default();
        Refusal::new(format!("{} has no character `{lacking}`", encoding.name())).at(tree.span())
    })
}

pub(super) fn hex(text: &str) -> Option<Vec<u8>> {
    let mut digits = text.strip_prefix("0x").unwrap_or(text).chars().filter(|c| !c.is_whitespace());
    let mut bytes = Vec::with_capacity(text.len() / 2);
    while let Some(high) = digits.next() {
        bytes.push((high.to_digit(16)? << 4 | digits.next()?.to_digit(16)?) as u8);
    }
    Some(bytes)
}

/// What stands for a value that failed a check is what was found; for other errors there is nothing.
pub(super) fn found(tree: Tree<'_>) -> Option<Tree<'_>> {
    if tree.get("$error").is_some() { tree.get("found") } else { Some(tree) }
}

/// The items of a list, or the values of a map.
pub(super) fn items(tree: Tree<'_>, is_map: bool) -> Result<Vec<Tree<'_>>> {
    match (is_map, tree.is_map(), tree.is_list()) {
        (true, true, _) | (false, _, true) => Ok(tree.parts().collect()),
        _ => Err(expected(if is_map { "a map" } else { "a list" }, tree)),
    }
}
