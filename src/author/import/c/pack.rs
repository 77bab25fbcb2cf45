//! The state of `#pragma pack`.

use super::lex::Token;
use super::{Result, integer};
use crate::author::import::ImportError;

#[derive(Default)]
pub(super) struct Packing {
    /// The greatest alignment that a member may have.
    pub(super) current: Option<u64>,
    /// What each `push` saved, and its label.
    stack: Vec<(Option<u64>, Option<String>)>,
}

impl Packing {
    /// Applies `pack(n)`, `pack()`, `pack(push, label, n)` or `pack(pop, label)`, from the tokens after `pack`.
    /// Gives a note where gcc would warn.
    pub(super) fn apply(&mut self, tokens: &[Token]) -> Result<Option<&'static str>> {
        const MALFORMED: Option<&str> = Some("ignored this `#pragma pack`, as gcc does");
        let words = Vec::from_iter(tokens.iter().map(|token| token.text.as_str()).filter(|&word| word != ","));
        let ["(", words @ .., ")"] = &words[..] else { return Ok(MALFORMED) };
        let (numbers, names): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let alignment = match numbers.first().map(|number| integer::literal(number, 8)).transpose()?.map(|n| n.value) {
            None => None,
            Some(0) => Some(None),
            Some(bytes @ (1 | 2 | 4 | 8 | 16)) => Some(Some(bytes as u64)),
            Some(bytes) => return Err(ImportError::new(format!("`#pragma pack` takes 1, 2, 4, 8 or 16, not {bytes}"))),
        };
        let label = names.get(1).copied();
        match (&names[..], alignment) {
            ([], _) => self.current = alignment.flatten(),
            (["show"], _) => {}
            (["push"] | ["push", _], _) => {
                self.stack.push((self.current, label.map(String::from)));
                self.current = alignment.unwrap_or(self.current);
                if alignment.is_none() && label.is_some_and(|name| name.to_uppercase() == name) {
                    return Ok(Some("took the name in this `#pragma pack` for a label, as gcc does"));
                }
            }
            (["pop"] | ["pop", _], None) => return Ok(self.pop(label)),
            _ => return Ok(MALFORMED),
        }
        Ok(None)
    }

    /// Pops down to the latest `push` with this label. With no such label, gcc still pops one.
    fn pop(&mut self, label: Option<&str>) -> Option<&'static str> {
        let found = self.stack.iter().rposition(|(_, own)| label.is_none() || own.as_deref() == label);
        self.stack.truncate(found.map_or(usize::MAX, |index| index + 1));
        self.current = self.stack.pop().map_or(self.current, |(saved, _)| saved);
        found.is_none().then_some("this `#pragma pack(pop)` has no matching `push`")
    }
}
