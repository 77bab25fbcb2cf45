//! One file being decoded: what holds its values.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Value;
use crate::error::{DataError, Error};
use crate::interp::{
    Arena, BufferId, Child, Contents, Datum, FaultId, File, Limits, Machine, Memory, Opening, PathLog, Selected,
    SharedBlocks, Start, Val,
};
use crate::ir::{self, Layout, Program, ShapeId};
use crate::schema::Schema;

/// How to decode a file, where the schema leaves a choice.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options<'d> {
    /// The layout to use; by default, the one that fits.
    pub layout: Option<String>,
    /// The type to read in place of the root.
    pub root_type: Option<String>,
    /// Where the root starts. Pointers still count from the start of the data.
    pub offset: u64,
    /// The address at which the data was loaded, for pointers in a memory dump.
    pub base: u64,
    /// What the schema sees as `_file.name`.
    pub file_name: String,
    /// Files for the schema's `inputs`.
    pub inputs: Vec<InputFile<'d>>,
    /// Bounds on the work that the file can ask for.
    pub limits: Limits,
    pub(crate) opening: Opening,
    pub(crate) files: super::Files,
    pub(crate) path_log: Arc<PathLog>,
    /// For the versions of one file.
    pub(crate) shared_blocks: Option<Arc<SharedBlocks>>,
}

impl Options<'_> {
    /// Shows what each bytes value `holds` in place of its bytes, at every level.
    #[must_use]
    pub fn deep(self) -> Self {
        Options { opening: Opening::Deep, ..self }
    }

    /// Lets an edit take bytes from files, by `{"$file": PATH}` in a tree and `name=@PATH` in an assignment.
    #[must_use]
    pub fn reading_files(self, read: impl Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Options { files: super::Files(Some(Arc::new(read))), ..self }
    }

    pub(crate) fn with_inputs<'n>(&self, inputs: Vec<InputFile<'n>>) -> Options<'n> {
        let Options {
            layout,
            root_type,
            offset,
            base,
            file_name,
            inputs: _,
            limits,
            opening,
            files,
            path_log,
            shared_blocks,
        } = self.clone();
        Options { layout, root_type, offset, base, file_name, inputs, limits, opening, files, path_log, shared_blocks }
    }

    /// For an edit by paths, which shows the contents that those go into.
    pub(crate) fn for_paths(&self) -> Self {
        let opening = if self.opening == Opening::Deep { Opening::Deep } else { Opening::Entered };
        Options { opening, ..self.clone() }
    }
}

/// A file for one of a schema's `inputs`.
#[derive(Clone, Debug)]
pub struct InputFile<'d> {
    /// The input's name in the schema.
    pub input: String,
    /// What messages call the file.
    pub file_name: String,
    /// Its content.
    pub bytes: &'d [u8],
}

/// Some data under a schema. Its values are read when they are asked for.
///
/// A clone has an arena of its own, for another thread, and draws on the same budget.
#[derive(Clone)]
pub(crate) struct Document<'d> {
    pub(crate) schema: &'d Schema,
    pub(crate) memory: Arc<Memory<'d>>,
    arena: RefCell<Arena>,
    root: Child,
    /// The root's shape in the layout that was chosen.
    pub(crate) root_shape: ShapeId,
    /// Indexes of arrays know their key by its address, so queries must stay where they are.
    queries: RefCell<Vec<Arc<ir::Expr>>>,
    /// What [`differing_items`](super::differing_items) has found, by a hash of what it was asked.
    pub(super) differing: RefCell<FxHashMap<u64, Option<Arc<[u64]>>>>,
}

/// All that a document had read at some time.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    arena: Arena,
    queries: Vec<Arc<ir::Expr>>,
}

impl Checkpoint {
    pub(crate) fn size(&self) -> u64 {
        self.arena.size()
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.arena.exhausted
    }
}

impl<'d> Document<'d> {
    pub(crate) fn new(schema: &'d Schema, bytes: &'d [u8], options: &Options<'d>) -> Result<Document<'d>, Error> {
        let program = schema.program();
        let declared = &program[Program::MAIN].inputs;
        let mut files = vec![File { name: options.file_name.clone(), bytes }];
        let mut inputs = vec![Vec::new(); declared.len()];
        for file in &options.inputs {
            let names = declared.iter().map(|input| input.name.as_str());
            let index = names.clone().position(|name| name == file.input);
            let index = index.ok_or_else(|| Error::unknown("input", &file.input, schema.name(), names))?;
            if !declared[index].many && !inputs[index].is_empty() {
                return Err(Error::usage(format!("the input `{}` takes only one file", file.input), None));
            }
            inputs[index].push(BufferId(files.len() as u32));
            files.push(File { name: file.file_name.clone(), bytes: file.bytes });
        }
        let start =
            Start { candidates: schema.candidates(options)?, offset: options.offset, base: options.base, inputs };
        let memory = Arc::new(
            Memory::new(
                files,
                options.limits,
                &schema.code,
                Contents::new(program, options.opening, options.path_log.clone()),
            )
            .sharing(options.shared_blocks.clone()),
        );
        let mut arena = Arena::default();
        let (node, site) = Machine::new(program, &memory, &mut arena).start(&start);
        let layout = arena[site.scope].layout;
        let root_shape =
            start.candidates.iter().find(|candidate| candidate.0 == layout).unwrap_or(&start.candidates[0]).1;
        let root = Child::at(node, site);
        let document = Document {
            schema,
            memory,
            arena: arena.into(),
            root,
            root_shape,
            queries: RefCell::default(),
            differing: RefCell::default(),
        };
        document.lay_overlays()?;
        Ok(document)
    }

    /// The value of the whole file.
    pub(crate) fn root(&self) -> Value<'_> {
        self.value(self.root)
    }

    pub(crate) fn value(&self, child: Child) -> Value<'_> {
        Value { document: self, child }
    }

    /// The name of the layout in use; empty where the schema has only one.
    pub(crate) fn layout(&self) -> &str {
        &self.chosen_layout().name
    }

    fn chosen_layout(&self) -> &'d Layout {
        &self.schema.program()[Program::MAIN].layouts[self.arena.borrow()[self.root.site.scope].layout as usize]
    }

    /// What the schema's `summary` says, if it has one and that can be worked out.
    pub(crate) fn summary(&self) -> Option<String> {
        let layout = self.chosen_layout();
        let summary = layout.summary.as_ref().filter(|_| layout.root == self.root_shape)?;
        let Val::Struct(frame) = self.root.node.val else { return None };
        self.run(|machine| match machine.eval(summary, &machine.inside(frame)).ok()? {
            value if matches!(machine.plain(value.clone()), Datum::Null) => None,
            value => Some(machine.display(&value)),
        })
    }

    /// The value of an expression in the schema's dialect, such as `objects[3].xpos`. Only what
    /// it needs is read.
    pub(crate) fn query(&self, expression: &str) -> Result<Value<'_>, Error> {
        let expr = self.schema.compile(expression, |resolved, expr| resolved.query(self.root_shape, expr))?;
        Ok(self.evaluate(&Arc::new(expr), None)?)
    }

    /// Keeps a query alive for as long as the indexes of arrays may know its address.
    pub(crate) fn hold(&self, expr: &Arc<ir::Expr>) {
        let mut queries = self.queries.borrow_mut();
        if Arc::strong_count(expr) == 1 || !queries.iter().rev().any(|known| Arc::ptr_eq(known, expr)) {
            queries.push(expr.clone());
        }
    }

    /// The value of a compiled query, with `current` as its `_` if it was compiled to have one.
    pub(crate) fn evaluate(&self, expr: &Arc<ir::Expr>, current: Option<Value>) -> Result<Value<'_>, DataError> {
        self.hold(expr);
        let child = self.try_run(|machine| {
            let site = if let Val::Struct(frame) = self.root.node.val { machine.inside(frame) } else { self.root.site };
            let selected = machine.with_local(Datum::Node(self.root.node), |machine| match current {
                Some(current) => {
                    machine.with_local(Datum::Node(current.child.node), |machine| machine.select(expr, &site))
                }
                None => machine.select(expr, &site),
            })?;
            let (stored, site) = match selected {
                Selected::Part(stored, site) => (stored, site),
                Selected::Computed(datum) => {
                    let node = machine.store(datum, &site)?;
                    (node, machine.site_of(&node).unwrap_or(site))
                }
            };
            let node = machine.need(stored)?;
            Ok(machine.shown_as_answer(Child { stored, node, site, jumped: false }))
        })?;
        Ok(Value { document: self, child })
    }

    /// Lends the interpreter to `work`, which must not use the document meanwhile.
    #[inline]
    pub(crate) fn run<'s, R>(&'s self, work: impl FnOnce(&mut Machine<'s, '_>) -> R) -> R {
        work(&mut Machine::new(self.schema.program(), &self.memory, &mut self.arena.borrow_mut()))
    }

    pub(crate) fn try_run<'s, R>(
        &'s self,
        work: impl FnOnce(&mut Machine<'s, '_>) -> Result<R, FaultId>,
    ) -> Result<R, DataError> {
        self.run(|machine| work(machine).map_err(|fault| machine.arena[fault].error.clone()))
    }

    /// Runs `work`, then frees what it read. No [`Value`] that it made may be used afterwards.
    #[inline]
    pub(crate) fn scoped<R>(&self, work: impl FnOnce() -> R) -> R {
        let mark = self.arena.borrow_mut().mark();
        let result = work();
        self.arena.borrow_mut().release(mark);
        result
    }

    /// Like [`Document::scoped`], but frees nothing if `work` gives true.
    pub(crate) fn scoped_unless(&self, work: impl FnOnce() -> bool) {
        let mark = self.arena.borrow_mut().mark();
        if work() { self.arena.borrow_mut().retain(mark) } else { self.arena.borrow_mut().release(mark) }
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { arena: self.arena.borrow().clone(), queries: self.queries.borrow().clone() }
    }

    /// Forgets all that was read since `checkpoint`. No [`Value`] from since then may be used afterwards.
    pub(crate) fn restore(&self, checkpoint: &Checkpoint) {
        let Checkpoint { arena, queries } = checkpoint.clone();
        (*self.arena.borrow_mut(), *self.queries.borrow_mut()) = (arena, queries);
    }

    /// Roughly how many bytes it has spent on what it has read.
    pub(crate) fn size(&self) -> u64 {
        const BYTES_PER_QUERY: u64 = 256;
        self.arena.borrow().size() + self.queries.borrow().len() as u64 * BYTES_PER_QUERY
    }

    /// Starts the count against the limit on values anew, for another operation.
    pub(crate) fn renew_budget(&self) {
        self.arena.borrow_mut().renew_budget();
    }

    /// All that it has read, for another thread to go on from.
    pub(super) fn fork(&self) -> Arena {
        self.arena.borrow().clone()
    }

    /// Whether a limit was passed that ends all reading.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.arena.borrow().exhausted
    }
}

impl<'d> Value<'d> {
    /// Like [`Document::query`], with this value as `_` and its fields before the root's.
    pub(crate) fn query(&self, expression: &str) -> Result<Value<'d>, Error> {
        let (document, shape) = (self.document, self.child.node.shape);
        let expr = document
            .schema
            .compile(expression, |resolved, expr| resolved.query_in(document.root_shape, shape, expr))?;
        Ok(document.evaluate(&Arc::new(expr), Some(*self))?)
    }
}

impl Schema {
    /// The layouts that `options` leave to choose from, each with its root.
    pub(crate) fn candidates(&self, options: &Options) -> Result<Vec<(u32, ShapeId)>, Error> {
        let layouts = &self.program()[Program::MAIN].layouts;
        let mut candidates = Vec::new();
        for (index, layout) in (0..).zip(layouts) {
            if options.layout.as_ref().is_some_and(|name| *name != layout.name) {
                continue;
            }
            let Some(name) = &options.root_type else {
                candidates.push((index, layout.root));
                continue;
            };
            let exact = layout.types.iter().find(|(known, _)| known == name);
            let nested = || layout.types.iter().find(|(known, _)| known.ends_with(&format!("::{name}")));
            let expression = || layout.types.iter().find(|(known, _)| known.ends_with(&format!("({name})")));
            let known = layout.types.iter().map(|(known, _)| known.as_str());
            let (_, root) = exact
                .or_else(nested)
                .or_else(expression)
                .ok_or_else(|| Error::unknown("type", name, self.name(), known))?;
            candidates.push((index, *root));
        }
        match &options.layout {
            Some(name) if candidates.is_empty() => {
                Err(Error::unknown("layout", name, self.name(), layouts.iter().map(|layout| layout.name.as_str())))
            }
            _ => Ok(candidates),
        }
    }
}
