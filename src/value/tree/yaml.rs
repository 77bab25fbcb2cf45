//! Reads a tree from YAML, and from text that may be either that or JSON.

use super::json::Failure;
use super::{Content, Entry, Spans, TreeBuf};
use crate::error::source::{Diagnostic, FileId};
use crate::interp::Limits;
use crate::schema::yaml::{self, Kind, Node};

impl<'s> TreeBuf<'s> {
    /// Reads JSON or YAML. Where it is neither, the mistake is that of the parser that got further.
    pub(crate) fn parse(source: &'s str, limits: &Limits) -> Result<Self, Diagnostic> {
        match TreeBuf::from_json(source, limits) {
            Ok(tree) => Ok(tree),
            Err(Failure::Refused(mistake)) => Err(mistake),
            Err(Failure::Syntax(json)) => TreeBuf::from_yaml(source).map_err(|yaml| {
                let is_cut_short = source.len() > yaml::MAX_BYTES || json.depth >= yaml::MAX_DEPTH;
                if is_cut_short && json.depth > 0 { json.mistake } else { yaml }
            }),
        }
    }

    pub(crate) fn from_yaml(source: &'s str) -> Result<Self, Diagnostic> {
        let root = yaml::parse_values(source, FileId::default())?;
        let mut buf = TreeBuf { source, ..TreeBuf::default() };
        (buf.root, buf.root_spans) = buf.add_yaml(None, &root);
        Ok(buf)
    }

    fn add_yaml(&mut self, key: Option<&Node>, node: &Node) -> (Entry, Spans) {
        let range = |node: &Node| [node.span.start, node.span.end];
        let written = &self.source[node.span.start as usize..node.span.end as usize];
        let content = match &node.kind {
            Kind::Null(_) => Content::Null,
            Kind::Scalar { text, .. } if text == written => {
                Content::of_word(text).unwrap_or(Content::Verbatim(node.span.start, node.span.end))
            }
            Kind::Scalar { text, .. } => self.add_text(text),
            Kind::List(items) => {
                let (entries, spans): (_, Vec<_>) = items.iter().map(|item| self.add_yaml(None, item)).unzip();
                self.add_entries(true, entries, spans.into())
            }
            Kind::Map(pairs) => {
                let (entries, spans): (_, Vec<_>) =
                    pairs.iter().map(|(key, value)| self.add_yaml(Some(key), value)).unzip();
                self.add_entries(false, entries, spans.into())
            }
        };
        let name = key.map(|key| self.intern(key.as_str().unwrap_or_default()));
        (Entry { name, content }, Spans { key: range(key.unwrap_or(node)), value: range(node) })
    }
}
