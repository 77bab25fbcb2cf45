//! Turns modules as written into a program: finds names, checks types and works out sizes.
//!
//! A struct gets its id when it is first named, and each field its shape when its type is first
//! needed, so declarations may refer to each other in any order. Sizes come last.
//!
//! It knows no language by name: where they differ, it asks the module's [`Rules`].

mod bit_fields;
mod cycles;
mod declarations;
mod demand;
mod expr;
mod generics;
mod inline;
mod latent;
mod parents;
mod placement;
mod query;
mod scope;
mod shape;
mod size_of;
mod structs;
mod ty;
mod units;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use self::declarations::{DeclId, Declarations};
pub(crate) use self::latent::Severity;
use self::structs::{Instance, Key};
use self::ty::Ty;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{self, Program, StructId};
use crate::schema::syntax::{self, Module, Rules};

const MOST_SHAPES: usize = 200_000;
/// A long text or a long constant counts as many terms.
const MOST_TERMS: usize = 2_000_000;
const MOST_ERRORS: usize = 100;

/// A program, with what is needed to compile queries against it.
pub(crate) struct Resolved {
    pub(crate) program: Program,
    /// Mistakes that fail only the values which they spoil, in the order of the text.
    pub(crate) latent: Vec<(Severity, Diagnostic)>,
    modules: Vec<Module>,
    /// The type of each shape's values.
    types: Vec<Ty>,
}

/// Resolves a schema and all that it imports; the schema itself comes first.
pub(crate) fn resolve(modules: Vec<Module>, linked: &[syntax::Linked]) -> Result<Resolved, Vec<Diagnostic>> {
    let mut resolver = Resolver::new(&modules, None);
    resolver.link(linked);
    resolver.resolve_units();
    resolver.check_inline_names();
    resolver.place_all();
    resolver.check_cycles();
    resolver.finish()?;
    resolver.mark_needed_instances();
    let (program, types) = (resolver.program.0.into_owned(), resolver.types.0.into_owned());
    let latent = resolver.latent.into_values().collect();
    Ok(Resolved { program, latent, modules, types })
}

impl Resolved {
    /// Whether a shape's values are known to hold no others.
    pub(crate) fn gives_scalars(&self, id: ir::ShapeId) -> bool {
        let is_scalar =
            |ty: &Ty| matches!(ty, Ty::Null | Ty::Bool | Ty::Int | Ty::Float | Ty::Text | Ty::Bytes | Ty::Enum(_));
        self.types[id.0 as usize].alternatives().iter().all(is_scalar)
    }

    pub(crate) fn modules(&self) -> &[Module] {
        &self.modules
    }
}

struct Resolver<'m> {
    modules: &'m [Module],
    declarations: Declarations<'m>,
    program: CopyOnWrite<'m, Program>,
    /// The type of each shape's values.
    types: CopyOnWrite<'m, Vec<Ty>>,
    /// Where the structs come from; a picture has no entry, nor has any struct in a query.
    instances: FxHashMap<StructId, Instance<'m>>,
    instance_ids: FxHashMap<Key, StructId>,
    picture: Option<StructId>,
    /// What each function returns, once its body is resolved.
    function_types: FxHashMap<ir::FunctionId, Ty>,
    /// What expressions take of `_previous`, by their debug form.
    carried: FxHashMap<String, std::sync::Arc<ir::Expr>>,
    used_units: IndexSet<usize>,
    used_declarations: FxHashSet<DeclId>,
    lazy_typedefs: FxHashMap<DeclId, bool>,
    parents: parents::Parents<'m>,
    sizes: placement::Sizes,
    /// How many expressions so far have asked where a stream stands.
    position_uses: usize,
    /// One of them asked it of a stream other than its struct's own.
    foreign_position: bool,
    /// How many terms of expressions have been resolved.
    terms: usize,
    /// A limit has been passed, so no further type is expanded.
    exhausted: bool,
    errors: Vec<Diagnostic>,
    /// Where reports go while a part that may hold latent mistakes is being resolved.
    caught: Option<Vec<Diagnostic>>,
    latent: BTreeMap<Span, (Severity, Diagnostic)>,
}

impl<'m> Resolver<'m> {
    /// A query goes on from what is `resolved` already.
    fn new(modules: &'m [Module], resolved: Option<&'m Resolved>) -> Self {
        let mut errors = Vec::new();
        let declarations = Declarations::gather(modules, &mut errors);
        let units = modules.iter().map(|module| ir::Unit {
            name: module.name.text.clone(),
            layouts: Vec::new(),
            detects_layout: module.detects_layout,
            inputs: Vec::new(),
            fill: module.defaults.fill.unwrap_or(0),
            is_resizable: module.is_resizable,
        });
        let (program, types) = match resolved {
            Some(resolved) => (Cow::Borrowed(&resolved.program), Cow::Borrowed(&resolved.types)),
            None => {
                let empty = Program { enums: declarations.enum_tables(), units: units.collect(), ..Program::default() };
                (Cow::Owned(empty), Cow::default())
            }
        };
        Resolver {
            modules,
            program: CopyOnWrite(program),
            declarations,
            types: CopyOnWrite(types),
            instances: FxHashMap::default(),
            instance_ids: FxHashMap::default(),
            picture: None,
            function_types: FxHashMap::default(),
            carried: FxHashMap::default(),
            used_units: IndexSet::new(),
            used_declarations: FxHashSet::default(),
            lazy_typedefs: FxHashMap::default(),
            parents: parents::Parents::default(),
            sizes: placement::Sizes::default(),
            position_uses: 0,
            foreign_position: false,
            terms: 0,
            exhausted: false,
            errors,
            caught: None,
            latent: BTreeMap::new(),
        }
    }

    fn rules(&self, module: usize) -> &'static Rules {
        self.modules[module].rules
    }

    /// Keeps one mistake for each place, however many layouts or generic arguments share it.
    fn report(&mut self, error: Diagnostic) {
        if let Some(caught) = &mut self.caught {
            return caught.push(error);
        }
        if self.exhausted || self.errors.iter().any(|known| known.span == error.span) {
            return;
        }
        self.exhausted = self.errors.len() + 1 == MOST_ERRORS;
        self.errors.push(match self.exhausted {
            true => error.with_help(format!("checking stops here, after {MOST_ERRORS} mistakes")),
            false => error,
        });
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::new(span, message));
    }

    /// Returns `help` for a mistake in `expr`, if that is one word and nothing better has been said.
    fn advise_on_word(&mut self, expr: &syntax::Expr, help: &str) {
        if matches!(expr.kind, syntax::ExprKind::Name(_))
            && let Some(error) = self.errors.iter_mut().find(|error| error.span == expr.span)
        {
            error.help.get_or_insert_with(|| help.to_owned());
        }
    }

    /// Reports that a limit has been passed. What follows from that is not reported.
    fn give_up(&mut self, error: Diagnostic) {
        self.caught = None;
        self.report(error);
        self.exhausted = true;
    }

    /// The mistakes in the order of the text.
    fn finish(&mut self) -> Result<(), Vec<Diagnostic>> {
        let mut errors = std::mem::take(&mut self.errors);
        if errors.is_empty() {
            return Ok(());
        }
        let latent = std::mem::take(&mut self.latent).into_values();
        errors.extend(latent.filter(|(severity, _)| *severity == Severity::Error).map(|(_, mistake)| mistake));
        errors.sort_by_key(|error| error.span);
        Err(errors)
    }
}

/// Borrowed until it is first changed.
struct CopyOnWrite<'a, T: Clone>(Cow<'a, T>);

impl<T: Clone> Deref for CopyOnWrite<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for CopyOnWrite<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.to_mut()
    }
}

/// Runs a step of a recursion whose depth the schema decides, growing the stack if need be.
fn deeper<T>(step: impl FnOnce() -> T) -> T {
    crate::stack::with_room(256 << 10, step)
}

/// `1 argument`, `2 arguments`.
fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
