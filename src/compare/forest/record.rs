//! Takes a file's values into a forest.

use std::convert::Infallible;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attributes, Forest, NodeId};
use crate::compare::diff::{self, Change, Op};
use crate::edit::reference::{Step, steps};
use crate::edit::{Origin, Origins};
use crate::error::Error;
use crate::schema::Schema;
use crate::value::{Content, Document, Key, Kind, Opening, Options, PathLog, TextId, Value, Walk};

/// A file, and how to read it.
#[derive(Clone)]
pub(crate) struct Input<'i> {
    pub(crate) schema: &'i Schema,
    pub(crate) bytes: &'i [u8],
    pub(crate) options: Options<'i>,
}

/// An error, and the number of the input that it is about.
pub(crate) struct InputError(pub(crate) usize, pub(crate) Error);

/// An input, with the contents that have been opened in it.
#[derive(Clone)]
pub(crate) struct Version<'i> {
    pub(crate) input: Input<'i>,
    number: usize,
    pub(super) entered: FxHashSet<String>,
    /// The bytes that turned out to hold nothing that can be read.
    opaque: FxHashSet<String>,
}

impl<'i> Version<'i> {
    pub(crate) fn all<const N: usize>(inputs: &[Input<'i>; N]) -> [Version<'i>; N] {
        let (entered, opaque) = <(FxHashSet<_>, FxHashSet<_>)>::default();
        std::array::from_fn(|number| Version {
            input: inputs[number].clone(),
            number,
            entered: entered.clone(),
            opaque: opaque.clone(),
        })
    }

    /// An edit of this one.
    pub(super) fn becomes<'b>(&'b self, bytes: &'b [u8], entered: FxHashSet<String>) -> Version<'b> {
        let input = Input { bytes, ..self.input.clone() };
        Version { input, number: self.number, entered, opaque: FxHashSet::default() }
    }

    /// The same file with other bytes, and the same contents opened.
    pub(crate) fn with_bytes<'b>(&'b self, bytes: &'b [u8]) -> Version<'b> {
        self.becomes(bytes, self.entered.clone())
    }

    pub(crate) fn layout(&self) -> Result<String, InputError> {
        Ok(self.document()?.layout().to_owned())
    }

    pub(crate) fn has_opened(&self) -> bool {
        !self.entered.is_empty()
    }

    pub(crate) fn error(&self, error: impl Into<Error>) -> InputError {
        InputError(self.number, error.into())
    }

    pub(super) fn options(&self) -> Options<'i> {
        let path_log = Arc::new(PathLog::entering(&Vec::from_iter(self.entered.iter().cloned())));
        Options { opening: Opening::Entered, path_log, ..self.input.options.clone() }
    }

    fn document(&self) -> Result<Document<'i>, InputError> {
        let options = self.options().for_edit_of(self.input.bytes.len());
        Document::new(self.input.schema, self.input.bytes, &options).map_err(|error| self.error(error))
    }

    /// The changes from this version to `new` that no tree holds: those in padding, unread bytes and hidden fields.
    pub(crate) fn hidden_changes(&self, new: &Version) -> Result<Vec<Change>, InputError> {
        let documents = (self.document()?, new.document()?);
        let changes = diff::compare(documents.0.root(), documents.1.root(), &diff::Options::default());
        let mut changes = changes.map_err(|limit| new.error(limit))?;
        changes.retain(|change| change.op == Op::Bytes);
        Ok(changes)
    }
}

/// Records the versions and runs `work` on their roots, again and again until it asks for no more contents.
pub(crate) fn with_contents<const N: usize, T>(
    versions: &mut [Version; N],
    mut work: impl FnMut(&mut Forest, [NodeId; N]) -> (T, Vec<NodeId>),
) -> Result<(Forest, [NodeId; N], T), InputError> {
    loop {
        let (mut forest, mut roots) = (Forest::default(), Vec::new());
        for version in versions.iter_mut() {
            roots.push(forest.record(version)?);
        }
        let roots: [NodeId; N] = std::array::from_fn(|at| roots[at]);
        let (result, wanted) = work(&mut forest, roots);
        let mut has_opened = false;
        for (node, path) in wanted.iter().filter_map(|node| forest.holders.get_key_value(node)) {
            // A version's root is added after all its other groups.
            let owner = roots.partition_point(|root| root.group < node.group);
            has_opened |= versions[owner].entered.insert(path.clone());
        }
        if !has_opened {
            return Ok((forest, roots, result));
        }
    }
}

impl Forest {
    /// Fails if the file is damaged. A content that is stays bytes.
    pub(crate) fn record(&mut self, version: &mut Version) -> Result<NodeId, InputError> {
        loop {
            let document = version.document()?;
            let (origins, mut walk) = (Origins::new(&document, &version.input.options), Walk::sharing(document.root()));
            let mut recorder = Recorder {
                forest: self,
                version,
                origins,
                references: Vec::new(),
                opaque: Vec::new(),
                errors_in_contents: 0,
            };
            let root = recorder.content(&mut walk, document.root(), document.root().kind());
            let Recorder { references, opaque, .. } = recorder;
            let root = self.add(root);
            self.mark(root, Attributes::of(document.root(), &document.root().kind()));
            if let Some(error) = walk.limit().cloned().or(walk.finish().errors.pop().filter(|_| opaque.is_empty())) {
                return Err(version.error(error));
            }
            if opaque.is_empty() {
                self.link(root, references);
                return Ok(root);
            }
            version.entered.retain(|path| !opaque.contains(path));
            version.opaque.extend(opaque);
        }
    }

    /// A reference whose path was cut short stays as it is in JSON.
    fn link(&mut self, root: NodeId, references: Vec<(usize, String)>) {
        let mut structs = FxHashMap::default();
        for (link, path) in references {
            let step = |node: NodeId, step: &Step| match *step {
                Step::Name(ref name) => {
                    let name = TextId(self.buf.texts.get_index_of(name.as_str())? as u32);
                    structs.entry(node).or_insert_with(|| self.fields(node)).get(self, Some(name))
                }
                Step::Index(index) => (index < self.tree(node).len()).then(|| self.part(node, index)),
            };
            match steps(&path).and_then(|steps| steps.iter().try_fold(root, step)) {
                Some(target) => self.aim(link, target),
                None => {
                    let (name, path) = (self.buf.intern("$ref"), self.buf.add_text(&path));
                    self.push(link, Some(name), path);
                }
            }
        }
    }
}

impl Attributes {
    fn of(value: Value, kind: &Kind) -> Attributes {
        let is_fixed = matches!(kind, Kind::Array) && value.has_fixed_length();
        Attributes { is_map: matches!(kind, Kind::Map), is_fixed, ..Attributes::default() }
    }
}

/// An item's key; in hex if that is how it is shown.
fn key_of(item: Value) -> String {
    let key = item.key().unwrap_or_default();
    let is_hex = |_: &u64| item.label().is_some_and(|label| label.starts_with("0x"));
    key.parse().ok().filter(is_hex).map_or(key, |number| format!("0x{number:X}"))
}

struct Recorder<'r, 'd> {
    forest: &'r mut Forest,
    version: &'r Version<'r>,
    origins: Origins<'d>,
    /// Each link's group, and the path of its target.
    references: Vec<(usize, String)>,
    /// The contents that were entered, and are not whole.
    opaque: Vec<String>,
    errors_in_contents: usize,
}

impl<'d> Recorder<'_, 'd> {
    fn content(&mut self, walk: &mut Walk<'d>, value: Value<'d>, kind: Kind) -> Content {
        let buf = &mut self.forest.buf;
        match kind {
            Kind::Struct | Kind::Array | Kind::Map => {
                let (group, has_key) = (buf.add_group(matches!(kind, Kind::Array)), value.has_key());
                let Ok(()) = walk.children::<Infallible>(value, |walk, key, child| {
                    let name = match key {
                        Key::Name(name) => Some(self.forest.buf.intern(name)),
                        Key::Index(_) => has_key.then(|| self.forest.buf.intern(&key_of(child))),
                    };
                    self.part(walk, group, name, child, matches!(kind, Kind::Struct));
                    Ok(())
                });
                self.forest.buf.groups[group].entries.shrink_to_fit();
                Content::Group(group)
            }
            Kind::Ref(path) => {
                self.references.push((buf.add_group(false), path));
                Content::Group(buf.groups.len() - 1)
            }
            Kind::Enum { name: Some(name), value } => {
                let name = buf.intern(name);
                self.forest.symbols.insert((name, value));
                Content::Symbol(name)
            }
            scalar => buf.add_scalar(scalar),
        }
    }

    fn part(&mut self, walk: &mut Walk<'d>, group: usize, name: Option<TextId>, value: Value<'d>, is_field: bool) {
        let kind = value.kind();
        let origin = self.origins.of(value, &kind);
        if origin == Origin::Computed && is_field {
            return;
        }
        let is_bytes = matches!(kind, Kind::Bytes(_));
        let path = ((is_bytes || self.version.has_opened()) && value.is_holder()).then(|| value.path());
        let is_content = path.as_ref().is_some_and(|path| self.version.entered.contains(path));
        let attributes = Attributes { is_derived: origin != Origin::Given, is_content, ..Attributes::of(value, &kind) };
        let has_failed = is_bytes || matches!(kind, Kind::Error(_));
        let errors = walk.error_count() - self.errors_in_contents;
        let content = self.content(walk, value, kind);
        let node = self.forest.push(group, name, content);
        self.forest.mark(node, attributes);
        match path {
            Some(path) if is_content && (has_failed || walk.error_count() - self.errors_in_contents > errors) => {
                self.errors_in_contents = walk.error_count() - errors;
                self.opaque.push(path);
            }
            Some(path) if is_bytes && !self.version.opaque.contains(&path) => {
                _ = self.forest.holders.insert(node, path)
            }
            _ => {}
        }
    }
}
