//! Reads a tree from JSON, at any depth.
//!
//! `serde_json` tells no positions, but it lends each scalar as a slice of the source. That gives its span, and its
//! digits as they are written.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Content, Entry, Spans, TextId, TreeBuf, span_of};
use crate::error::source::Diagnostic;
use crate::interp::{Limits, with_stack};

pub(super) enum Failure {
    /// It is not JSON.
    Syntax(Syntax),
    /// It has a key twice, or passes a limit.
    Refused(Diagnostic),
}

pub(super) struct Syntax {
    pub(super) mistake: Diagnostic,
    /// The most lists and maps that were open at once before it.
    pub(super) depth: usize,
}

impl<'s> TreeBuf<'s> {
    pub(super) fn from_json(source: &'s str, limits: &Limits) -> Result<Self, Failure> {
        if u32::try_from(source.len()).is_err() {
            let message = "the text is larger than the fixed limit of 4 GiB";
            return Err(Failure::Refused(Diagnostic::new(span_of(None), message)));
        }
        let mut reader = Reader { buf: TreeBuf { source, ..TreeBuf::default() }, limits: *limits, ..Reader::default() };
        let mut parser = serde_json::Deserializer::from_str(source);
        parser.disable_recursion_limit();
        match (&mut reader).deserialize(&mut parser).and_then(|root| parser.end().map(|()| root)) {
            Ok((content, value)) => {
                (reader.buf.root.content, reader.buf.root_spans) = (content, Spans { key: value, value });
                Ok(reader.buf)
            }
            Err(error) => Err(reader.refusal.map(Failure::Refused).unwrap_or_else(|| {
                let line: usize = source.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
                let at = (0..line + error.column()).rfind(|&at| source.is_char_boundary(at)).unwrap_or(0) as u32;
                let mistake = Diagnostic::new(span_of(Some([at, at])), format!("this is not JSON: {error}"));
                Failure::Syntax(Syntax { mistake, depth: reader.deepest as usize })
            })),
        }
    }
}

#[derive(Default)]
struct Reader<'s> {
    buf: TreeBuf<'s>,
    limits: Limits,
    /// The end of the last token.
    at: usize,
    depth: u64,
    deepest: u64,
    count: u64,
    /// The entries of all that is open.
    pending: Vec<(Entry, Spans)>,
    /// For each name, one more than the number of the last map that had it.
    last_used: Vec<usize>,
    /// For each name, the one that came after it last time; and the last name.
    successors: Vec<TextId>,
    last_name: usize,
    refusal: Option<Diagnostic>,
}

impl<'s> Reader<'s> {
    /// Moves to the next token that is not a comma or a colon.
    fn peek(&mut self) -> Option<u8> {
        let rest = &self.buf.source.as_bytes()[self.at..];
        let skipped = rest.iter().position(|byte| !byte.is_ascii_whitespace() && !b",:".contains(byte))?;
        self.at += skipped;
        Some(rest[skipped])
    }

    fn locate(&mut self, token: &'s RawValue) -> [u32; 2] {
        let start = token.get().as_ptr().addr() - self.buf.source.as_ptr().addr();
        self.at = start + token.get().len();
        [start as u32, self.at as u32]
    }

    /// Records have their names in one order, so most need no hashing.
    fn name(&mut self, text: &str) -> TextId {
        let expected = self.successors.get(self.last_name).copied().filter(|&name| self.buf.text(name) == text);
        let name = expected.unwrap_or_else(|| self.buf.intern(text));
        self.successors.resize(self.buf.texts.len(), name);
        self.successors[std::mem::replace(&mut self.last_name, name.0 as usize)] = name;
        name
    }

    fn refuse<E: de::Error>(&mut self, range: [u32; 2], message: String, help: String) -> E {
        self.refusal = Some(Diagnostic::new(span_of(Some(range)), message).with_help(help));
        E::custom("refused")
    }

    fn check_limits<E: de::Error>(&mut self) -> Result<(), E> {
        let Limits { depth, memory, .. } = self.limits;
        let (message, option) = if self.depth > depth.saturating_add(1) {
            (format!("the tree nests deeper than the limit of {depth} levels"), "Limits::depth")
        } else if self.count > memory / size_of::<(Entry, Spans)>() as u64 {
            (format!("the tree's values pass the limit of {memory} bytes of memory"), "Limits::memory")
        } else {
            return Ok(());
        };
        let help = format!("if the tree is meant to be like this, raise the limit with `{option}`");
        Err(self.refuse([self.at as u32; 2], message, help))
    }

    /// Makes a list or a map of the pending entries from `first` on.
    fn close<E: de::Error>(&mut self, is_array: bool, first: usize) -> Result<Content, E> {
        self.peek();
        self.at += 1;
        self.last_used.resize(self.buf.texts.len(), 0);
        let stamp = self.buf.groups.len() + 1;
        let mut names = self.pending[first..].iter().filter_map(|(entry, spans)| Some((entry.name?, spans.key)));
        let twice = names.find(|(name, _)| std::mem::replace(&mut self.last_used[name.0 as usize], stamp) == stamp);
        if let Some((name, key)) = twice {
            let message = format!("duplicate key `{}`", self.buf.text(name));
            return Err(self.refuse(key, message, "rename or remove one".to_owned()));
        }
        let entries = self.pending[first..].iter().map(|(entry, _)| *entry).collect();
        let spans = self.pending.drain(first..).map(|(_, spans)| spans).collect();
        Ok(self.buf.add_entries(is_array, entries, spans))
    }
}

/// The text of a string token.
fn unquote<E: de::Error>(token: &str) -> Result<Cow<'_, str>, E> {
    match token.contains('\\') {
        true => serde_json::from_str(token).map(Cow::Owned).map_err(E::custom),
        false => Ok(token[1..token.len() - 1].into()),
    }
}

impl<'s> DeserializeSeed<'s> for &mut Reader<'s> {
    type Value = (Content, [u32; 2]);

    fn deserialize<D: Deserializer<'s>>(self, parser: D) -> Result<Self::Value, D::Error> {
        let first = self.peek();
        self.count += 1;
        self.check_limits()?;
        if let Some(b'[' | b'{') = first {
            let start = self.at as u32;
            (self.at, self.depth) = (self.at + 1, self.depth + 1);
            self.deepest = self.deepest.max(self.depth);
            let content = with_stack(self.depth, || parser.deserialize_any(&mut *self))?;
            self.depth -= 1;
            return Ok((content, [start, self.at as u32]));
        }
        let token = <&RawValue>::deserialize(parser)?;
        let [start, end] = self.locate(token);
        let content = match first {
            Some(b'n') => Content::Null,
            Some(b'"') => match unquote(token.get())? {
                Cow::Borrowed(_) => Content::Verbatim(start + 1, end - 1),
                Cow::Owned(text) => self.buf.add_text(&text),
            },
            _ => Content::of_word(token.get()).unwrap_or(Content::Verbatim(start, end)),
        };
        Ok((content, [start, end]))
    }
}

impl<'s> Visitor<'s> for &mut Reader<'s> {
    type Value = Content;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'s>>(self, mut items: A) -> Result<Content, A::Error> {
        let first = self.pending.len();
        while let Some((content, value)) = items.next_element_seed(&mut *self)? {
            self.pending.push((Entry { name: None, content }, Spans { key: value, value }));
        }
        self.close(true, first)
    }

    fn visit_map<A: MapAccess<'s>>(self, mut fields: A) -> Result<Content, A::Error> {
        let first = self.pending.len();
        while let Some(token) = fields.next_key::<&RawValue>()? {
            let (key, name) = (self.locate(token), Some(self.name(&unquote(token.get())?)));
            let (content, value) = fields.next_value_seed(&mut *self)?;
            self.pending.push((Entry { name, content }, Spans { key, value }));
        }
        self.close(false, first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Tree;

    fn shown(tree: Tree) -> String {
        let parts: Vec<_> = tree.parts().map(shown).collect();
        format!("{:?} {:?} {:?} {:?} {parts:?}", tree.name(), tree.key_span(), tree.span(), tree.kind())
    }

    #[test]
    fn gives_the_same_tree_as_yaml() {
        let text = r#"{"a": [1, -2.5e3, true, null, [ ], {}], "é\n": "\u00e9\"", "b" : {"c": "12", "d": -0}}"#;
        let json = TreeBuf::from_json(text, &Limits::default()).ok().unwrap();
        assert_eq!(shown(json.root()), shown(TreeBuf::from_yaml(text).unwrap().root()));
    }

    #[test]
    fn numbers_are_exact() {
        let text = "[18446744073709551615, -170141183460469231731687303715884105727, 1.00000005960464477539062501]";
        let tree = TreeBuf::parse(text, &Limits::default()).unwrap();
        let part = |index| tree.root().part(index).unwrap();
        assert_eq!([part(0).as_int(), part(1).as_int()], [Some(u64::MAX.into()), Some(-i128::MAX)]);
        assert_eq!(part(2).as_f32(), Some(1f32.next_up()));
    }

    #[test]
    fn a_mistake_too_deep_for_yaml_has_its_place() {
        let text = "[".repeat(500) + "\n1 2";
        let mistake = TreeBuf::parse(&text, &Limits::default()).err().unwrap();
        assert_eq!(&text[mistake.span.start as usize..], "2");
    }
}
