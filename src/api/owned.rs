//! A document that borrows nothing.

use std::sync::Arc;

use super::{Document, Value};
use crate::edit::Edited;
use crate::error::Error;
use crate::schema::Schema;
use crate::value::{InputFile, Options};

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
pub struct OwnedDocument(Cell);

self_cell::self_cell!(
    struct Cell {
        owner: Source,
        #[covariant]
        dependent: Document,
    }
);

struct Source {
    schema: Arc<Schema>,
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// Its inputs have no bytes: those are in `inputs`.
    options: Options<'static>,
    inputs: Vec<Box<[u8]>>,
}

impl Source {
    fn options(&self) -> Options<'_> {
        let inputs = self.options.inputs.iter().zip(&self.inputs);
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
        let source = Source { schema: schema.into(), bytes: Box::new(bytes), options, inputs };
        Cell::try_new(source, |source| source.schema.decode_with((*source.bytes).as_ref(), &source.options()))
            .map(OwnedDocument)
    }

    /// The document itself.
    pub fn document(&self) -> &Document<'_> {
        self.0.borrow_dependent()
    }

    /// The value of the whole file.
    pub fn root(&self) -> Value<'_> {
        self.document().root()
    }

    /// Its schema.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.0.borrow_owner().schema
    }

    /// The data that it was made from.
    pub fn bytes(&self) -> &[u8] {
        (*self.0.borrow_owner().bytes).as_ref()
    }

    /// The options that it was made with, to decode or edit other bytes alike.
    pub fn options(&self) -> Options<'_> {
        self.0.borrow_owner().options()
    }

    /// [`Schema::set`] on its bytes. The document stays as it is.
    pub fn set(&self, assignments: &[&str]) -> Result<Edited, Error> {
        self.schema().set(self.bytes(), assignments, &self.options())
    }
}
