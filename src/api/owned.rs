//! A document that borrows nothing.

use std::sync::Arc;

use indexmap::IndexMap;

use super::route::Step;
use super::{Bookmark, Document, Value};
use crate::edit::{Edited, Overwrite, Targets};
use crate::error::Error;
use crate::schema::Schema;
use crate::value::{self, InputFile, Options};

/// A [`Document`] together with its schema and its bytes, to keep in a struct or to send to another thread.
///
/// ```
/// use schema_decode::{Kind, Options, OwnedDocument, Schema};
///
/// let schema = Schema::parse("{ format: pair, types: { Pair: { fields: { a: u8, b: u8 } } } }")?;
/// let owned = OwnedDocument::new(schema, vec![1, 2], &Options::default())?;
/// let b = owned.document().query("b")?.bookmark();
///
/// let thread = std::thread::spawn(move || matches!(owned.document().at(b).unwrap().kind(), Kind::Int(2)));
/// assert!(thread.join().unwrap());
/// # Ok::<(), schema_decode::Error>(())
/// ```
pub struct OwnedDocument(
    /// None only while its bytes are changed in place.
    Option<Cell>,
);

self_cell::self_cell!(
    struct Cell {
        owner: Source,
        #[covariant]
        dependent: Document,
    }
);

struct Source {
    schema: Arc<Schema>,
    bytes: Bytes,
    /// Its inputs have no bytes: those are in `inputs`.
    options: Options<'static>,
    inputs: Arc<[Box<[u8]>]>,
}

enum Bytes {
    Given(Box<dyn AsRef<[u8]> + Send + Sync>),
    Edited(Vec<u8>),
}

impl Source {
    fn decoded(self) -> Result<Cell, Error> {
        Cell::try_new(self, |source| source.schema.decode_with(source.bytes(), &source.options()))
    }

    fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Given(bytes) => (**bytes).as_ref(),
            Bytes::Edited(bytes) => bytes,
        }
    }

    fn options(&self) -> Options<'_> {
        let inputs = self.options.inputs.iter().zip(self.inputs.iter());
        self.options.with_inputs(inputs.map(|(input, bytes)| InputFile { bytes, ..input.clone() }).collect())
    }
}

impl OwnedDocument {
    /// Like [`Schema::decode_with`]. `bytes` may be a `Vec` or a mapped file; the files in [`Options::inputs`] are copied.
    pub fn new(
        schema: impl Into<Arc<Schema>>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        options: &Options,
    ) -> Result<OwnedDocument, Error> {
        let name =
            |file: &InputFile| InputFile { input: file.input.clone(), file_name: file.file_name.clone(), bytes: &[] };
        let inputs = options.inputs.iter().map(|file| file.bytes.into()).collect();
        let options = options.with_inputs(options.inputs.iter().map(name).collect());
        let source = Source { schema: schema.into(), bytes: Bytes::Given(Box::new(bytes)), options, inputs };
        Ok(OwnedDocument(Some(source.decoded()?)))
    }

    fn cell(&self) -> &Cell {
        self.0.as_ref().expect("an edit in place puts the cell back")
    }

    /// The document itself.
    pub fn document(&self) -> &Document<'_> {
        self.cell().borrow_dependent()
    }

    /// The value of the whole file.
    pub fn root(&self) -> Value<'_> {
        self.document().root()
    }

    /// Its schema.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.cell().borrow_owner().schema
    }

    /// Its data.
    pub fn bytes(&self) -> &[u8] {
        self.cell().borrow_owner().bytes()
    }

    /// The options that it was made with, to decode or edit other bytes alike.
    pub fn options(&self) -> Options<'_> {
        self.cell().borrow_owner().options()
    }

    /// [`Schema::set`] on its bytes. The document stays as it is.
    pub fn set(&self, assignments: &[&str]) -> Result<Edited, Error> {
        self.schema().set(self.bytes(), assignments, &self.options())
    }

    /// Goes on with an edit of its bytes, in the same layout, and gives back the document as it was. Each [`Bookmark`]
    /// then leads to the value that the same fields and items lead to now, or to an error if there is none.
    pub fn replace(&mut self, bytes: Vec<u8>) -> Result<OwnedDocument, Error> {
        let Source { schema, options, inputs, .. } = self.cell().borrow_owner();
        let options = Options { layout: Some(self.document().layout().to_owned()), ..options.clone() };
        let mut new = Source { schema: schema.clone(), bytes: Bytes::Edited(bytes), options, inputs: inputs.clone() }
            .decoded()?;
        if let Some(old) = &mut self.0 {
            new.with_dependent_mut(|_, new| new.succeed(old.with_dependent_mut(|_, old| old.retire())));
        }
        Ok(OwnedDocument(self.0.replace(new)))
    }

    /// Sets values all at once, each to a tree in JSON, and goes on as [`OwnedDocument::replace`] does. It gives the
    /// notes and warnings of [`Edited`]. Of two trees for one value the last counts. After an error, nothing has
    /// changed.
    ///
    /// A single number on which nothing else depends is overwritten in place. Any other edit writes the file anew.
    pub fn assign(&mut self, changes: &[(Bookmark, &str)]) -> Result<Vec<String>, Error> {
        let document = self.document();
        let target = |&(bookmark, _): &(Bookmark, &str)| document.at(bookmark);
        let targets: Option<Vec<Value>> = changes.iter().map(target).collect();
        let targets = targets.ok_or_else(|| Error::usage("the bookmark is of another document", None))?;
        if let ([target], [(_, json)], Bytes::Edited(_)) = (&targets[..], changes, &self.cell().borrow_owner().bytes)
            && let Some(overwrite) = target.with(|target| Overwrite::of(target, json))
        {
            return Ok(self.overwrite(overwrite));
        }
        let places = targets.iter().map(|target| (target.path(), target.range()));
        let last: IndexMap<_, _> = places.zip(targets.iter().zip(changes.iter().map(|&(_, json)| json))).collect();
        let list = format!("[{}]", Vec::from_iter(last.values().map(|&(_, json)| json)).join(","));
        let find: Targets = &|original| last.values().map(|(target, _)| target.place_in(original)).collect();
        let Edited { bytes, notes, warnings } = self.schema().assign(self.bytes(), find, &list, &self.options())?;
        self.replace(bytes)?;
        Ok([notes, warnings].concat())
    }

    fn overwrite(&mut self, Overwrite { start, bytes: new, warning }: Overwrite) -> Vec<String> {
        self.0 = self.0.take().map(|mut old| {
            let lineage = old.with_dependent_mut(|_, old| old.retire());
            let mut source = old.into_owner();
            if let Bytes::Edited(bytes) = &mut source.bytes {
                bytes[start..][..new.len()].copy_from_slice(&new);
            }
            let mut cell = source.decoded().expect("with no overlays, only the options can be refused");
            cell.with_dependent_mut(|_, new| new.succeed(lineage));
            cell
        });
        Vec::from_iter(warning)
    }
}

impl Value<'_> {
    /// The same field or item in another reading of its file.
    fn place_in<'d>(&self, other: &'d value::Document<'d>) -> Result<value::Value<'d>, Error> {
        let routes = self.document.routes.borrow();
        let steps = routes.steps(&self.handle.route);
        let found = steps
            .iter()
            .enumerate()
            .try_fold(other.root(), |value, (number, &step)| routes.follow(value, number, step));
        match found {
            Ok(value) if value.range().is_some() || !matches!(steps.last(), Some(Step::Query(_))) => Ok(value),
            Ok(_) => Err(Error::usage("the query names no place in the file", None)),
            Err(lost) => Err(Error::usage(format!("{} no longer has the value to be set", lost.path()), None)),
        }
    }
}
