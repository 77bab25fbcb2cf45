//! The texts of schemas and queries, places in them, and complaints about those places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One text in [`Sources`].
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(pub(crate) u32);

/// A range of bytes in one text.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The span from the start of this one to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }
}

/// A place in the text of a schema, a query or a tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Location<'s> {
    /// What messages call the text.
    pub file: &'s str,
    /// Where it was read from, if from a file.
    pub path: Option<&'s Path>,
    /// All of the text.
    pub text: &'s str,
    /// The bytes of it that are meant.
    pub span: std::ops::Range<usize>,
    /// The line that they start in, counted from 1.
    pub line: usize,
    /// The character of that line that they start at, counted from 1.
    pub column: usize,
}

/// A text, under the name that messages show.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    /// Where it was read from; none for a bundled schema or a text in memory.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: Arc<str>,
}

/// Every text that went into a schema.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub(crate) fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    pub(crate) fn get(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize)
    }

    pub(crate) fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (file, span) = (self.get(span.file)?, span.start as usize..span.end as usize);
        let before = file.text.get(..span.start).unwrap_or_default();
        let (line, column) = (before.matches('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count());
        Some(Location {
            file: &file.name,
            path: file.path.as_deref(),
            text: &file.text,
            span,
            line: line + 1,
            column: column + 1,
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter()
    }
}

/// One mistake in a schema or a query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagnostic {
    pub(crate) span: Span,
    pub(crate) message: String,
    /// A likely fix.
    pub(crate) help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Diagnostic { span, message: message.into(), help: None }
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the candidate that `word` is most likely a slip for, if there is one.
    pub(crate) fn suggesting<'c>(self, word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Self {
        match closest(word, candidates) {
            Some(best) => self.with_help(format!("did you mean `{best}`?")),
            None => self,
        }
    }
}

/// The candidate nearest in spelling to `word`, if any is near enough to be a slip.
pub(crate) fn closest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let most = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= most && length <= 100)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= most && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
