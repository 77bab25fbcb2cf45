//! One loaded file, which all its values share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LockResult, Mutex, MutexGuard};

use base64::prelude::{BASE64_STANDARD, Engine};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::MutexExt;
use rustc_hash::FxHashMap;
use schema_decode::cli::Mapping;
use schema_decode::{Bookmark, InputFile, Limits, Options, OwnedDocument};

use crate::error::{self, SchemaError, caught};
use crate::schema::{self, Schema};
use crate::value::{Object, Value};

/// A smaller file is copied. That takes a few milliseconds, and then it may be overwritten while it is in use.
const SMALLEST_MAPPED: u64 = 16 << 20;

pub(crate) struct File {
    state: Mutex<State>,
    /// Set once the mapped file has shrunk.
    is_lost: Arc<AtomicBool>,
    name: String,
    /// How often a struct or an array has been assigned as a whole, outside a batch.
    pub(crate) replacements: AtomicU64,
}

pub(crate) struct State {
    pub(crate) document: OwnedDocument,
    /// Each NumPy view on the document has a clone of this. An edit leaves the document here for them.
    pub(crate) lent: Arc<Mutex<Option<OwnedDocument>>>,
    /// The assignments of the batch that is open.
    pub(crate) batch: Option<Vec<(Bookmark, String)>>,
    /// The path of each of the file's replacements, with how many came before the last one there.
    pub(crate) replaced: FxHashMap<String, u64>,
}

impl State {
    pub(crate) fn at(&self, bookmark: Bookmark) -> schema_decode::Value<'_> {
        self.document.document().at(bookmark).expect("a bookmark stays with its file")
    }
}

impl File {
    /// Does a short job. It may make Python objects, but none that the garbage collector tracks: that could run a
    /// finalizer that comes back here.
    pub(crate) fn briefly<R>(&self, py: Python, work: impl FnOnce(&mut State) -> PyResult<R>) -> PyResult<R> {
        self.checked(|| work(&mut *self.usable(self.state.lock_py_attached(py))?))
    }

    /// Does a job while other Python threads run.
    pub(crate) fn at_length<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut State) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        py.detach(|| self.locked(work))
    }

    /// For a thread that has let go of the interpreter.
    pub(crate) fn locked<R>(&self, work: impl FnOnce(&mut State) -> PyResult<R>) -> PyResult<R> {
        self.checked(|| work(&mut *self.usable(self.state.lock())?))
    }

    fn usable<'s>(&self, locked: LockResult<MutexGuard<'s, State>>) -> PyResult<MutexGuard<'s, State>> {
        locked
            .map_err(|_| PyRuntimeError::new_err(format!("an earlier call on {} met a bug; load it again", self.name)))
    }

    fn checked<R>(&self, work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
        let result = caught(work);
        if self.is_lost.load(Ordering::SeqCst) { Err(lost(&self.name)) } else { result }
    }
}

fn lost(name: &str) -> PyErr {
    PyOSError::new_err(format!("cannot read {name}: it shrank, or its disk failed, while it was in use"))
}

#[derive(FromPyObject)]
pub(crate) enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

pub(crate) struct Content(Box<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Source {
    fn name(&self) -> String {
        if let Source::Path(path) = self { path.display().to_string() } else { "the data".into() }
    }

    /// Only with a flag for its loss is a file mapped.
    pub(crate) fn open(self, is_lost: Option<&Arc<AtomicBool>>) -> PyResult<Content> {
        let read = |path: &Path| {
            let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
            // Some file systems cannot map, and can still be read.
            if let Some(is_lost) = is_lost
                && file.metadata()?.len() >= SMALLEST_MAPPED
                && let Ok(mapping) = Mapping::flagging(&file, is_lost.clone())
            {
                return Ok(Content(Box::new(mapping)));
            }
            file.read_to_end(&mut bytes).map(|_| Content(Box::new(bytes)))
        };
        match self {
            Source::Bytes(bytes) => Ok(Content(Box::new(bytes))),
            Source::Path(path) => read(&path).map_err(|error| error::of_file(&path, &error)),
        }
    }
}

/// The keyword arguments of `load` and `encode`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    name: String,
    layout: Option<String>,
    root_type: Option<String>,
    offset: u64,
    base: u64,
    pub(crate) deep: bool,
    inputs: Vec<(String, Source)>,
    limits: GivenLimits,
}

#[derive(FromPyObject)]
struct GivenLimits {
    depth: Option<u64>,
    values: Option<u64>,
    unpacked: Option<u64>,
    pixels: Option<u64>,
    memory: Option<u64>,
}

impl Settings {
    /// Reads the further inputs, and lends `work` the options.
    pub(crate) fn with_options<R>(self, work: impl FnOnce(&Options) -> PyResult<R>) -> PyResult<R> {
        let read = |(input, source): (String, Source)| Ok((input, source.name(), source.open(None)?));
        let inputs: Vec<_> = self.inputs.into_iter().map(read).collect::<PyResult<_>>()?;
        let mut options = Options::default().reading_files(read_named);
        (options.file_name, options.layout, options.root_type) = (self.name, self.layout, self.root_type);
        (options.offset, options.base) = (self.offset, self.base);
        for (input, file_name, content) in &inputs {
            options.inputs.push(InputFile {
                input: input.clone(),
                file_name: file_name.clone(),
                bytes: content.as_ref(),
            });
        }
        let (given, Limits { depth, values, unpacked, pixels, memory, .. }) = (self.limits, &mut options.limits);
        *values = given.values;
        for (limit, given) in
            [(depth, given.depth), (unpacked, given.unpacked), (pixels, given.pixels), (memory, given.memory)]
        {
            *limit = given.unwrap_or(*limit);
        }
        work(&if self.deep { options.deep() } else { options })
    }
}

/// Python's `bytes` come in a tree as a `$file` with a data URL. No file is read: a tree may be made of a file's data.
fn read_named(path: &str) -> io::Result<Vec<u8>> {
    let digits = path.strip_prefix("data:;base64,").ok_or_else(|| io::Error::other("assign its `bytes` instead"))?;
    BASE64_STANDARD.decode(digits).map_err(io::Error::other)
}

/// The root of a file. With no schema, one is picked.
#[pyfunction]
pub(crate) fn load<'py>(
    py: Python<'py>,
    source: Source,
    schema: Option<&Schema>,
    settings: Settings,
) -> PyResult<Object<'py>> {
    let (name, is_lost) = (source.name(), Arc::default());
    let open = || {
        let content = source.open(Some(&is_lost))?;
        let schema = match schema {
            Some(schema) => schema.get(settings.deep)?,
            None => {
                let picked = schema::cache(&[], settings.deep).detect(&settings.name, content.as_ref());
                let help = "give `schema=` a schema file, or one of the names that `decode list` shows";
                let unknown = || SchemaError::new_err(format!("cannot tell what format {name} is in: {help}"));
                picked.map_err(error::of_reading)?.ok_or_else(unknown)?
            }
        };
        settings.with_options(|options| OwnedDocument::new(schema, content, options).map_err(error::of_reading))
    };
    let document = py.detach(|| caught(open))?;
    let state = State { document, lent: Arc::default(), batch: None, replaced: FxHashMap::default() };
    let file = Arc::new(File { state: Mutex::new(state), is_lost, name, replacements: AtomicU64::new(0) });
    file.briefly(py, |state| Object::of(py, &file, state.document.root()))
}

/// Panics in the middle of a job, for the test that the interpreter survives that.
#[pyfunction]
pub(crate) fn panic(py: Python, value: &Value) -> PyResult<()> {
    value.at_length(py, |_| panic!("on purpose"))
}
