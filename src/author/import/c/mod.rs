//! Imports a C header: preprocesses it, reads its declarations, and lays them out as gcc does.

mod comments;
mod declare;
mod expression;
mod lex;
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

pub(super) fn import(text: &str) -> Result<Schema> {
    let (tokens, comments) = lex::lex(text)?;
    let declarations = split::declarations(preprocess::run(&tokens)?)?;
    let read = |width| Header::read(&declarations, &comments, width);
    let mut header = read(Width::Bits32);
    if header.disagreements > 0 {
        header = std::cmp::min_by_key(header, read(Width::Bits64), |header| header.disagreements);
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
