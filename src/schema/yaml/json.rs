//! Reads JSON into the same tree as YAML, at any depth. The YAML parser stops at a few hundred levels.

use super::{Kind, Node};
use crate::Limits;
use crate::error::source::{Diagnostic, FileId, Span};

/// Each key and each value counts for this many bytes against the limit on memory.
const BYTES_PER_NODE: u64 = 32;

/// A tree that may be too deep to drop by recursion.
pub(crate) struct DeepTree(pub(crate) Node);

impl Drop for DeepTree {
    fn drop(&mut self) {
        dismantle(vec![std::mem::replace(&mut self.0, Node { kind: Kind::List(Vec::new()), span: Span::default() })]);
    }
}

fn dismantle(mut nodes: Vec<Node>) {
    while let Some(node) = nodes.pop() {
        match node.kind {
            Kind::List(items) => nodes.extend(items),
            Kind::Map(entries) => nodes.extend(entries.into_iter().map(|(_, value)| value)),
            _ => {}
        }
    }
}

/// Parses a tree of values. What is not plain JSON is read as YAML, which also explains any mistake.
pub(crate) fn parse_tree(text: &str, file: FileId, limits: &Limits) -> Result<DeepTree, Diagnostic> {
    let mut reader = Reader { text, file, limits, at: 0, count: 0, open: Vec::new(), done: Vec::new() };
    let outcome = if u32::try_from(text.len()).is_ok() { reader.document() } else { Err(None) };
    dismantle(reader.done);
    match outcome {
        Ok(root) => Ok(DeepTree(root)),
        Err(Some(refusal)) => Err(refusal),
        Err(None) => super::build::parse_up_to(text, file, super::build::MAX_TREE_NODES).map(DeepTree),
    }
}

/// The error is none where the text is not JSON.
type Read<T> = Result<T, Option<Diagnostic>>;

/// A list or a map whose end is still to come.
#[derive(Copy, Clone)]
struct Open {
    is_map: bool,
    start: usize,
    /// Where its children start among the finished nodes.
    first: usize,
}

struct Reader<'t> {
    text: &'t str,
    file: FileId,
    limits: &'t Limits,
    at: usize,
    count: u64,
    open: Vec<Open>,
    /// The children of all that is open; for a map, keys and values in turn.
    done: Vec<Node>,
}

impl Reader<'_> {
    fn document(&mut self) -> Read<Node> {
        self.value()?;
        while let Some(&open) = self.open.last() {
            if self.take(if open.is_map { b'}' } else { b']' }) {
                self.close(open)?;
                continue;
            }
            if self.done.len() > open.first && !self.take(b',') {
                return Err(None);
            }
            if open.is_map && (self.peek() != Some(b'"') || self.value().map(|()| !self.take(b':'))?) {
                return Err(None);
            }
            self.value()?;
        }
        if self.peek().is_some() { Err(None) } else { self.done.pop().ok_or(None) }
    }

    fn peek(&mut self) -> Option<u8> {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        self.text.as_bytes().get(self.at).copied()
    }

    fn take(&mut self, symbol: u8) -> bool {
        let is_there = self.peek() == Some(symbol);
        self.at += usize::from(is_there);
        is_there
    }

    fn since(&self, start: usize) -> Span {
        Span { file: self.file, start: start as u32, end: self.at as u32 }
    }

    /// Reads a scalar, or opens a list or a map.
    fn value(&mut self) -> Read<()> {
        let (first, start) = (self.peek().ok_or(None)?, self.at);
        self.count += 1;
        self.check_limits()?;
        let kind = match first {
            b'[' | b'{' => {
                self.at += 1;
                self.open.push(Open { is_map: first == b'{', start, first: self.done.len() });
                return Ok(());
            }
            b'"' => {
                let mut texts = serde_json::Deserializer::from_str(&self.text[start..]).into_iter();
                let text = texts.next().and_then(Result::ok).ok_or(None)?;
                self.at += texts.byte_offset();
                Kind::Scalar { text, plain: false }
            }
            _ => {
                let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                self.at += self.text[start..].bytes().take_while(is_part).count();
                match &self.text[start..self.at] {
                    "null" => Kind::Null("null".into()),
                    word if matches!(word, "true" | "false") || word.ends_with(|c: char| c.is_ascii_digit()) => {
                        Kind::Scalar { text: word.into(), plain: true }
                    }
                    _ => return Err(None),
                }
            }
        };
        self.done.push(Node { kind, span: self.since(start) });
        Ok(())
    }

    fn close(&mut self, open: Open) -> Read<()> {
        if open.is_map {
            super::build::check_keys(&self.done[open.first..])?;
        }
        let children = self.done.drain(open.first..).collect();
        let kind = if open.is_map { Kind::Map(pairs(children)) } else { Kind::List(children) };
        self.open.pop();
        self.done.push(Node { kind, span: self.since(open.start) });
        Ok(())
    }

    fn check_limits(&self) -> Result<(), Diagnostic> {
        let Limits { depth, memory, .. } = *self.limits;
        let (message, option) = if self.open.len() as u64 > depth.saturating_add(1) {
            (format!("the tree nests deeper than the limit of {depth} levels"), "--max-depth")
        } else if self.count > memory / BYTES_PER_NODE {
            (format!("the tree's values pass the limit of {memory} bytes of memory"), "--max-memory")
        } else {
            return Ok(());
        };
        let help = format!("if the tree is meant to be like this, raise the limit with `{option}`");
        Err(Diagnostic::new(self.since(self.at), message).with_help(help))
    }
}

fn pairs(children: Vec<Node>) -> Vec<(Node, Node)> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut children = children.into_iter();
    entries.extend(std::iter::from_fn(|| children.next().zip(children.next())));
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_same_tree_as_yaml() {
        let file = FileId::default();
        let shown = |tree: Result<&Node, &Diagnostic>| format!("{tree:?}");
        let json = r#"{"a": [1, -2.5e3, true, null, [], {}], "é\n": "\u00e9\"", "b": {"c": "12"}}"#;
        for text in [json, "[1, 2,]", "{a: 1}", "a: 1", "[1 2]", "[1", r#"{"a": 1, "a": 2}"#, "[1] # one", "12", ""] {
            let tree = parse_tree(text, file, &Limits::default());
            assert_eq!(
                shown(tree.as_ref().map(|tree| &tree.0)),
                shown(crate::schema::yaml::parse(text, file).as_ref())
            );
        }
    }
}
