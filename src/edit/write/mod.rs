//! Writes a tree's values on new fragments, by running their shapes backwards.
//!
//! Each value also becomes a node, so that the interpreter can evaluate the schema's expressions
//! on it. Counts, sizes and offsets are written as the tree has them, and put right later.

mod array;
mod at;
mod choice;
mod cursor;
mod deferred;
mod layout;
mod number;
mod pointer;
mod record;
mod reference;
mod runs;
mod shape;
mod stated;
mod window;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::array::check_length;
use self::deferred::Deferred;
use self::layout::Pool;
pub(super) use self::number::parse_number;
use self::reference::Referents;
use self::runs::IndexedTarget;
pub(super) use self::window::fit;
use super::area::Area;
use super::draft::Draft;
use super::guess::Attempt;
use super::refusal::{Refusal, Result};
use super::shapes::ValueId;
use super::solve::{ConstraintBuilder, Constraints, Context, Placement, Term};
use super::tree::{Tree, TreeId};
use super::variable::{Variable, VariableKey};
use crate::error::source::Span;
use crate::interp::{BufferId, FaultId, FrameId, Journal, Machine, Node, Reading, Site, StreamId, Val};
use crate::ir::{Expr, Program, Root, ShapeId, ShapeKind};
use crate::value::Document;

const ONLY_KEPT: &str = "an original for `Schema::encode` keeps the hidden fields that are there; a new one needs a `default` or a `write` in the schema";

/// What the tree has for a value.
#[derive(Copy, Clone)]
pub(super) enum Wanted<'a> {
    Given(Tree<'a>),
    /// Nothing, in this map.
    Missing(Tree<'a>),
    /// Nothing, since the schema hides it in this value.
    Hidden(Tree<'a>),
    /// Nothing, since it has no name. It is written as zeros.
    Blank(Span),
}

impl Wanted<'_> {
    pub(super) fn span(self) -> Span {
        match self {
            Wanted::Given(tree) | Wanted::Missing(tree) | Wanted::Hidden(tree) => tree.span(),
            Wanted::Blank(span) => span,
        }
    }
}

pub(super) struct Writer<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) program: &'a Program,
    pub(super) draft: Draft<'a>,
    attempt: &'a Attempt,
    /// Some value could have been written otherwise in another [`Attempt`].
    pub(super) had_choice: bool,
    journal: Journal,
    context: Context,
    constraints: Constraints,
    /// The data that is being written, each with the fragments that are to follow its own bytes.
    open: FxHashMap<StreamId, Vec<Placement>>,
    /// By their fragments.
    pools: IndexMap<BufferId, Pool>,
    /// Hidden fields that lie elsewhere and have not been needed, by the error that stands in their place.
    dormant: FxHashMap<FaultId, Deferred<'a>>,
    /// Hidden bytes of the original that have been written anew.
    pub(super) renewed: FxHashMap<ValueId, Node>,
    /// Hidden bytes of the original that the tree gives anew, with all that lies in them.
    pub(super) outdated: FxHashSet<Area>,
    /// New padding whose byte is not zero, and the bytes of all values, which may lie in it.
    padding: Vec<(Area, u8)>,
    laid: Vec<Area>,
    /// The fragment of the first field that lies where a variable says, in some data.
    views: FxHashMap<(VariableKey, StreamId), BufferId>,
    jobs: Vec<Deferred<'a>>,
    runs: Vec<IndexedTarget<'a>>,
    pub(super) referents: Referents<'a>,
    /// Fragments that will not be part of the file, each with the one that says the same, if any.
    pub(super) dropped: FxHashMap<BufferId, Option<BufferId>>,
    /// The structs that have computed fields.
    computing: Vec<FrameId>,
    /// Values that the tree lacks, and what to say unless they follow from others.
    unsaid_numbers: IndexMap<VariableKey, Refusal>,
    unsaid_bytes: IndexMap<Area, Refusal>,
    /// The counts of arrays behind null pointers, which the tree need not give.
    idle_counts: Vec<(&'a Expr, Site)>,
    /// Old arrays that have gained or lost items: where, and the label of the items.
    pub(super) reshaped: Vec<(Area, &'a str)>,
    depth: u64,
    /// The innermost part of the tree that is being written, and the depth at which that began.
    entered: (TreeId, u64),
}

impl<'a> Writer<'a> {
    pub(super) fn new(document: &'a Document<'a>, attempt: &'a Attempt) -> Self {
        Writer {
            document,
            program: document.schema.program(),
            draft: Draft::new(&document.memory),
            attempt,
            had_choice: false,
            journal: Journal::default(),
            context: Context::default(),
            constraints: Constraints::default(),
            open: FxHashMap::default(),
            pools: IndexMap::new(),
            dormant: FxHashMap::default(),
            renewed: FxHashMap::default(),
            outdated: FxHashSet::default(),
            padding: Vec::new(),
            laid: Vec::new(),
            views: FxHashMap::default(),
            jobs: Vec::new(),
            runs: Vec::new(),
            referents: Referents::default(),
            dropped: FxHashMap::default(),
            computing: Vec::new(),
            unsaid_numbers: IndexMap::new(),
            unsaid_bytes: IndexMap::new(),
            idle_counts: Vec::new(),
            reshaped: Vec::new(),
            depth: 0,
            entered: (TreeId::default(), 0),
        }
    }

    /// Writes a whole file whose root starts at `offset`, and gives its fragment.
    pub(super) fn root(&mut self, tree: Tree<'a>, offset: u64) -> Result<BufferId> {
        let (fragment, outer, shape) =
            (self.draft.new_fragment(), self.document.root().child.site, self.document.root_shape);
        self.referents.start_from(tree);
        self.enclose(Area::new(fragment, 0, 0), |this, stream| {
            let site = Site { stream, ..outer };
            this.run(|machine| machine.set_data(site.scope, stream));
            this.seek(&site, offset)?;
            let node = this.record(shape, Root::Own, &site, Wanted::Given(tree))?;
            this.note(shape, &site, node, offset);
            this.note_referent(shape, &site, Wanted::Given(tree), node, offset);
            this.drain(0, true).map(|()| node)
        })?;
        Ok(fragment)
    }

    /// Writes a value on a fragment of its own that will lie in the data of `site`, and gives how it
    /// was written. The fragment starts with `lead` bytes that stand for the earlier fields of its struct.
    pub(super) fn apart(&mut self, shape: ShapeId, site: &Site, wanted: Wanted<'a>, lead: u64) -> Result<Reading> {
        let site = self.on_new_fragment(site);
        self.seek(&site, lead)?;
        let node = self.write(shape, &site, wanted)?;
        let area = self.run(|machine| Area::of_stream(machine, site.stream));
        Ok(Reading { shape, site, node, buffer: area.buffer, start: lead, end: area.end })
    }

    pub(super) fn on_new_fragment(&mut self, site: &Site) -> Site {
        let fragment = self.draft.new_fragment();
        let stream = self.run(|machine| machine.new_stream(fragment, 0, 0));
        self.context.hosts.insert(stream, self.context.host(site.stream));
        Site { stream, ..*site }
    }

    /// Writes what was put off. With `may_add`, a table gains the items that `index` pointers miss in it.
    pub(super) fn complete(&mut self, may_add: bool) -> Result<()> {
        self.drain(0, true)?;
        self.close_pools()?;
        if !self.padding.is_empty() {
            self.draft.fill(&self.padding, &self.laid);
        }
        self.aim_pointers()?;
        self.place_runs(may_add)
    }

    /// Whether a new target waits for a place in old data.
    pub(super) fn has_placements(&self) -> bool {
        !self.constraints.placements.is_empty()
    }

    /// Adds the constraints for all that was written, and gives the variables that the tree left out.
    pub(super) fn add_constraints(&mut self, constraints: &mut Constraints) -> Result<FxHashSet<VariableKey>> {
        let Writer { document, context, draft, journal, .. } = self;
        document.run(|machine| {
            let mut builder = ConstraintBuilder { machine, context, draft, changes: None, found: constraints };
            journal.facts.iter().for_each(|fact| _ = builder.add(fact));
        });
        constraints.constraints.append(&mut self.constraints.constraints);
        constraints.gaps.append(&mut self.constraints.gaps);
        constraints.placements.append(&mut self.constraints.placements);
        let mut derived = constraints.derived();
        for count in self.idle_counts.iter().filter_map(|(count, site)| self.term(count, site)) {
            derived.extend(count.unknowns().into_iter().map(Variable::key));
        }
        let numbers = self.unsaid_numbers.iter().filter(|(variable, _)| !derived.contains(*variable));
        match numbers.map(|(_, refusal)| refusal).chain(self.unsaid_bytes.values()).next() {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(self.unsaid_numbers.keys().copied().collect()),
        }
    }

    pub(super) fn term(&self, expr: &Expr, site: &Site) -> Option<Term> {
        let here = self.cursor(site);
        self.run(|machine| self.context.term(machine, expr, (site, here), None))
    }

    fn note(&mut self, shape: ShapeId, site: &Site, node: Node, start: u64) {
        let (kind, end) = (&self.program[shape].kind, self.cursor(site));
        let reading = Reading { shape, site: *site, node, buffer: end.buffer, start, end: end.start };
        self.journal.add(&self.program[shape], reading, matches!(kind, ShapeKind::Checked { deferred: true, .. }));
    }

    pub(super) fn run<R>(&self, work: impl FnOnce(&mut Machine<'a, '_>) -> R) -> R {
        self.document.run(work)
    }

    pub(super) fn refuse(&self, site: &Site, wanted: Wanted, refusal: Refusal) -> Refusal {
        refusal.about(&self.run(|machine| machine.path(site))).at(wanted.span())
    }

    /// What to say of a value that is needed, and that the tree lacks.
    fn lack(&self, site: &Site, wanted: Wanted) -> Refusal {
        let refusal = match wanted {
            Wanted::Missing(map) => {
                let name = self.run(|machine| machine.field_at(site)).map_or("", |field| &field.name);
                let keys = map.parts().filter_map(Tree::name);
                let fields = self.run(|machine| &machine.def_of(site.frame).fields);
                let strangers = keys.filter(|key| fields.iter().all(|field| field.name != *key));
                let refusal = Refusal::new("the tree has no value for it");
                match crate::error::source::closest(name, strangers) {
                    Some(key) => refusal
                        .with_help(format!("is `{key}` a slip for `{name}`?"))
                        .at(map.get(key).map(Tree::key_span)),
                    None => refusal,
                }
            }
            _ => Refusal::new("the schema hides it, and it does not follow from other fields").with_help(ONLY_KEPT),
        };
        self.refuse(site, wanted, refusal)
    }
}

fn placed(val: Val, shape: ShapeId, site: &Site, area: Area) -> Node {
    Node { shape, home: site.frame, buffer: area.buffer, start: area.start, end: area.end, ..Node::bare(val) }
}
