//! Imports a C header: preprocesses it, reads its declarations, and lays them out as gcc does.

mod attribute;
mod comments;
mod constants;
mod declare;
mod expression;
mod integer;
mod lex;
mod macros;
mod pack;
mod predefined;
mod preprocess;
mod record;
mod rename;
mod split;
#[cfg(test)]
mod tests;

use super::ImportError;
use super::model::{Schema, Width};
use declare::Header;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/c.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Result<T> = std::result::Result<T, ImportError>;

fn child<'i>(pair: &Pair<'i>, rule: Rule) -> Option<Pair<'i>> {
    children(pair, rule).next()
}

fn children<'i>(pair: &Pair<'i>, rule: Rule) -> impl Iterator<Item = Pair<'i>> + use<'i> {
    pair.clone().into_inner().filter(move |inner| inner.as_rule() == rule)
}

pub(super) fn import(text: &str, width: Option<Width>) -> Result<Schema> {
    let (tokens, comments) = lex::lex(text)?;
    let read = |width| Header::read(&tokens, &comments, width);
    let mut header = read(width.unwrap_or(Width::Bits32))?;
    if header.disagreements > 0
        && width.is_none()
        && let Ok(wide) = read(Width::Bits64)
    {
        header = std::cmp::min_by_key(header, wide, |header| header.disagreements);
    }

    let first_failure = header.failures.first().cloned();
    let mut schema = rename::finish(header);
    if schema.structs.is_empty() {
        return Err(first_failure.unwrap_or_else(|| {
            ImportError::new("found no struct or union")
                .help("looked for definitions such as `struct Name { … };`; `#include` is not followed")
        }));
    }
    let has_bit_fields = schema.fields().any(|field| !field.bits.is_empty());
    schema.notes.push(format!(
        "took the machine to be {}-bit and little-endian; for a big-endian one, write `endian: big`{}",
        schema.widths[0].bits(),
        if has_bit_fields { ", and `bits: msb` in each struct with bit fields" } else { "" },
    ));
    Ok(schema)
}
