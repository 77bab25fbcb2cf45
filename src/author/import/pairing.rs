//! Pairs pointers with count fields by their names: `Gate *gates` and `numGates` give `Gate[numGates]*`.

use super::model::{Count, Field, Schema, Type};
use super::names::stems;

const COUNT_WORDS: [&str; 6] = ["count", "cnt", "num", "number", "n", "nb"];
const SIZE_WORDS: [&str; 3] = ["size", "len", "length"];
const LIST_WORDS: [&str; 3] = ["table", "array", "list"];
const FILLER_WORDS: [&str; 5] = ["of", "p", "ptr", "pointer", "offset"];

pub(super) fn pair_pointers_with_counts(schema: &mut Schema) {
    for (owner, def) in &mut schema.structs {
        let counters: Vec<_> = def.fields.iter().enumerate().filter_map(Counter::new).collect();
        let pointers = def.fields.iter().filter(|field| field.ty.has_pointer()).count();
        for (index, field) in def.fields.iter_mut().enumerate() {
            let Type::Pointer(target) = &field.ty else { continue };
            if field.at.is_some() || matches!(**target, Type::Array(..)) {
                continue;
            }
            let wanted = subject(&stems(&field.name));
            let is_bytes = matches!(**target, Type::Void | Type::Char | Type::Int { size: 1, .. });
            let usable = || counters.iter().filter(|counter| is_bytes || counter.counts_items);
            let exact = usable().find(|counter| !wanted.is_empty() && counter.subject == wanted);
            let beside = || {
                let neighbours = usable().filter(|counter| {
                    counter.index.abs_diff(index) == 1
                        && counter.subject.iter().all(|word| wanted.contains(word))
                        && (!counter.subject.is_empty() || pointers == 1 && !is_bytes)
                });
                neighbours.max_by_key(|counter| counter.subject.len())
            };
            let Some(counter) = exact.or_else(beside) else { continue };
            let count = Count::Field(counter.name.clone());
            field.ty = match (&**target, counter.counts_bytes) {
                (Type::Void, true) => Type::Bytes(count).pointer(),
                (Type::Void | Type::Char, false) => continue,
                (item, _) => item.clone().array(count).pointer(),
            };
            schema.notes.push(format!("{owner}.{}: took {} for its count", field.name, counter.name));
        }
    }
}

/// An integer field that is named like a count or a size.
struct Counter {
    index: usize,
    name: String,
    subject: Vec<String>,
    counts_items: bool,
    counts_bytes: bool,
}

impl Counter {
    fn new((index, field): (usize, &Field)) -> Option<Self> {
        let is_integer = matches!(field.ty, Type::Int { .. } | Type::Usize);
        let words = stems(&field.name);
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let counts_bytes = has(&SIZE_WORDS);
        // A bare "size" is too often in bytes to be taken for a count.
        let counts_items = has(&COUNT_WORDS) || counts_bytes && has(&LIST_WORDS);
        (is_integer && field.only.is_none() && (counts_items || counts_bytes)).then(|| Self {
            index,
            name: field.name.clone(),
            subject: subject(&words),
            counts_items,
            counts_bytes,
        })
    }
}

/// The words that say what is counted or pointed to.
fn subject(words: &[String]) -> Vec<String> {
    let lists: [&[&str]; 4] = [&COUNT_WORDS, &SIZE_WORDS, &LIST_WORDS, &FILLER_WORDS];
    let is_plain = |word: &&String| !lists.iter().any(|list| list.contains(&word.as_str()));
    words.iter().filter(is_plain).cloned().collect()
}
