//! What must hold for a file to read as it is meant to: each size, count and offset as an equation.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::placement::{Placement, Section};
use super::repack::Repack;
use super::route::Route;
use super::term::Term;
use crate::edit::area::Area;
use crate::edit::shapes::ValueId;
use crate::edit::variable::{Variable, VariableKey};
use crate::interp::{FrameId, Site};
use crate::ir::ShapeId;

/// The noun of a constraint that comes from a `valid`.
pub(in crate::edit) const VALUE: &str = "value";

pub(in crate::edit) struct Constraint {
    /// What the schema's expression gives, and what it must give.
    pub(in crate::edit) expression: Term,
    pub(in crate::edit) required: Term,
    /// What the two are, such as "count".
    pub(in crate::edit) noun: &'static str,
    pub(in crate::edit) site: Site,
    /// The way on from `site`, once its own is freed.
    pub(in crate::edit) route: Route,
    /// Unread bytes that `real` grows and shrinks with, and the value that they belong to.
    pub(in crate::edit) slack: Option<(Area, Area)>,
    pub(in crate::edit) fill: u8,
    /// The struct that an offset or an item number leads to.
    pub(in crate::edit) target: Option<Area>,
}

impl Constraint {
    pub(in crate::edit) fn new(mut expression: Term, required: Term, noun: &'static str, site: Site) -> Constraint {
        expression.for_each_variable(&mut |variable| variable.is_near = variable.site.frame == site.frame);
        Constraint { expression, required, noun, site, route: Route::default(), slack: None, fill: 0, target: None }
    }

    pub(super) fn place(&self) -> (Site, Route) {
        (self.site, self.route)
    }

    /// Whether it gives a number the constant that its `valid` asks for.
    pub(in crate::edit) fn is_constant(&self) -> bool {
        self.noun == VALUE && matches!(self.required, Term::Constant(_))
    }

    /// The variable of such a constraint, if it holds another number.
    pub(in crate::edit) fn converted(&self) -> Option<&Variable> {
        match (&self.expression, &self.required) {
            (Term::Variable(variable), Term::Constant(value)) if self.is_constant() && variable.value != *value => {
                Some(variable)
            }
            _ => None,
        }
    }
}

/// Filler that keeps what follows at a multiple of `align` from the start of `origin`.
#[derive(Copy, Clone)]
pub(in crate::edit) struct Gap {
    pub(in crate::edit) area: Area,
    pub(in crate::edit) origin: Area,
    pub(in crate::edit) align: u64,
    pub(in crate::edit) fill: u8,
    /// The target that it is for, if its alignment is a guess.
    pub(in crate::edit) guess: Option<(Site, Route)>,
}

/// A value that a pointer or an `at` leads to, or the first in some data.
#[derive(Copy, Clone)]
pub(super) struct Target {
    pub(super) area: Area,
    pub(super) data: Area,
    pub(super) shape: ShapeId,
    /// The step in which a stored offset of its own can move it, if it has one.
    pub(super) step: Option<u64>,
    pub(super) site: Site,
    pub(super) route: Route,
    /// The pointer or the `at` that leads to it.
    pub(super) field: Option<ShapeId>,
    /// Its `target_align`.
    pub(super) stated: Option<u64>,
    pub(super) fill: u8,
    /// It is found from the end of its data.
    pub(super) is_trailer: bool,
    /// The hidden field that led to it is gone.
    pub(super) is_garbage: bool,
}

/// How the edits have reshaped the old values.
#[derive(Default)]
pub(in crate::edit) struct Changes {
    /// Fields that were written anew, and items that were removed.
    pub(in crate::edit) replaced: FxHashSet<ValueId>,
    pub(in crate::edit) lengths: FxHashMap<ValueId, u64>,
}

#[derive(Default)]
pub(in crate::edit) struct Constraints {
    pub(in crate::edit) constraints: Vec<Constraint>,
    pub(in crate::edit) gaps: Vec<Gap>,
    pub(super) targets: Vec<Target>,
    pub(super) sections: IndexMap<VariableKey, Section>,
    /// New targets that have no place in their old data yet.
    pub(in crate::edit) placements: Vec<Placement>,
    pub(super) repacks: Vec<Repack>,
    /// The checksums, and the fields with `write`.
    pub(super) fixups: Vec<VariableKey>,
    /// For each struct that was asked about, whether it lies in a value that was replaced.
    pub(super) replaced: FxHashMap<FrameId, bool>,
}
