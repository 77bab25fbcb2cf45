//! YAML as a tree in which every node knows its bytes in the file.

mod build;
mod explain;
mod loose;
mod places;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use build::MAX_TREE_NODES;
pub(crate) use build::{MAX_BYTES, MAX_DEPTH, parse, parse_loosely, parse_values};
pub(crate) use places::places;

use crate::bytes::text_file::integer;
use crate::error::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// Nothing, `~` or `null`, with its spelling: an enum may have a member named `NULL`.
    Null(String),
    /// It is `plain` when written with no quotes and not as a block.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    /// In the order written. No key occurs twice.
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// The place of what is about the whole node, however long that is.
    pub(crate) fn start(&self) -> Span {
        Span { end: self.span.start, ..self.span }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null(_))
    }

    /// Whether this is a scalar written with no quotes and not as a block.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Null(_) | Kind::Scalar { plain: true, .. })
    }

    /// The spelling of any scalar, even `12` or `null`; none where nothing is written.
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            Kind::Null(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// `-12`, `1_000`, `0x1F`, `0b01` or `0o7`, quoted or not.
    pub(crate) fn as_int(&self) -> Option<i128> {
        integer(self.as_str()?)
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self.as_str()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    /// Any decimal number, `.inf` or `.nan`.
    pub(crate) fn as_float(&self) -> Option<f64> {
        let text = self.as_str()?.to_ascii_lowercase();
        match text.as_str() {
            ".inf" | "+.inf" => Some(f64::INFINITY),
            "-.inf" => Some(f64::NEG_INFINITY),
            ".nan" => Some(f64::NAN),
            _ if text.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit()) => {
                text.replace('_', "").parse().ok()
            }
            _ => None,
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, or else this node alone.
    pub(crate) fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub(crate) fn as_map(&self) -> Option<&[(Node, Node)]> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The key and the value of a map's entry.
    pub(crate) fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.as_map()?.iter().find(|(candidate, _)| candidate.as_str() == Some(key))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// What a message calls this node, after "found".
    pub(crate) fn describe(&self) -> String {
        match (&self.kind, self.as_str()) {
            (Kind::List(_), _) => "a list".into(),
            (Kind::Map(_), _) => "a map".into(),
            (_, None | Some("")) => "nothing".into(),
            (_, Some(text)) if text.len() > 60 || text.contains('\n') => "a long text".into(),
            (_, Some(text)) => format!("`{text}`"),
        }
    }
}
