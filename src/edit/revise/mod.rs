//! Walks a file's values beside a tree, and drafts a change wherever the two differ.

mod aim;
mod array;
mod claim;
mod fixed;
mod overlay;
mod pairing;
mod picture;
mod presented;
mod rewrite;
mod scalar;
mod stale;

use rustc_hash::FxHashMap;

use self::claim::Claim;
use self::pairing::Residues;
pub(super) use self::presented::source_of;
pub(super) use self::rewrite::{item_area, place_of};
pub(super) use self::stale::{AreaSet, Footprint, widened};
use super::area::Area;
use super::check::compare::{Differences, Skimmed, is_worked_out};
use super::fixup::is_editable;
use super::guess::{Attempt, search_note};
use super::pictures::{Origins, paintings};
use super::refusal::{Refusal, Result};
use super::shapes::{has_codec_switch, is_stated};
use super::solve::{Changes, Constraints, Solved, Term, solve};
use super::tree::{self, Tree};
use super::write::{Wanted, Writer};
use crate::interp::{BufferId, FrameId, Keep, Node, Site, Val, with_stack};
use crate::ir::{Role, ShapeKind};
use crate::value::{Document, Value};

pub(super) struct Reviser<'a> {
    pub(super) writer: Writer<'a>,
    changes: Changes,
    differences: Differences,
    residues: Residues<'a>,
    /// Where the root starts.
    offset: u64,
    /// The old pointers that the tree has a `$ref` for, each with its site as it is to be.
    aims: Vec<(Value<'a>, Site, Tree<'a>)>,
    /// By the area and the lowest bit that they are about.
    claims: FxHashMap<(Area, u32), Vec<Claim>>,
    /// The values that the tree has as they were.
    unchanged: Vec<(Value<'a>, Tree<'a>)>,
    /// The arrays that the tree has with the same items, though it may have edited those.
    unmoved: Vec<(Value<'a>, Tree<'a>)>,
    /// The long arrays, with the items that the tree has as they were.
    skimmed: Vec<Skimmed<'a>>,
    /// Where items have changed places, and their label.
    reordered: Vec<(Area, &'a str)>,
    /// How many of the draft's patches came before those that the constraints called for.
    own_patches: usize,
    pub(super) notes: Vec<String>,
    painted: Vec<picture::Painted<'a>>,
    /// What painting has lost.
    pub(super) losses: Vec<String>,
    /// The typedefs whose stored number was found by trying.
    searched: indexmap::IndexSet<&'a str>,
    fixed: fixed::FixedData<'a>,
    depth: u64,
}

impl<'a> Reviser<'a> {
    pub(super) fn new(document: &'a Document<'a>, attempt: &'a Attempt, offset: u64) -> Self {
        Reviser {
            writer: Writer::new(document, attempt),
            changes: Changes::default(),
            differences: Differences::default(),
            residues: Residues::new(document, offset),
            offset,
            aims: Vec::new(),
            claims: FxHashMap::default(),
            unchanged: Vec::new(),
            unmoved: Vec::new(),
            skimmed: Vec::new(),
            reordered: Vec::new(),
            own_patches: 0,
            notes: Vec::new(),
            painted: Vec::new(),
            losses: Vec::new(),
            searched: Default::default(),
            fixed: Default::default(),
            depth: 0,
        }
    }

    /// Renders the file. With `is_literal`, a number that was set stays so even if it is a count or a size.
    pub(super) fn finish(&mut self, is_literal: bool) -> Result<Solved> {
        self.aim_pointers()?;
        self.writer.complete(true)?;
        self.refuse_moves_in_fixed_data()?;
        self.changes.replaced.extend(self.writer.renewed.keys());
        self.own_patches = self.writer.draft.patched.len();
        let (document, draft) = (self.writer.document, &self.writer.draft);
        let mut old = Constraints::default();
        let has_moved = !draft.splices.is_empty() || self.writer.has_placements();
        if has_moved || (!draft.is_untouched() && (!is_literal || has_codec_switch(self.writer.program))) {
            old = Constraints::survey(document, self.offset, draft, &self.changes)?;
        }
        old.constraints.retain(|constraint| !constraint.is_constant());
        if is_literal {
            let is_set =
                |term: &Term| matches!(term, Term::Variable(variable) if draft.load(variable) != variable.value);
            old.constraints.retain(|constraint| !constraint.expression.any(&is_set));
        }
        let unsaid = self.writer.add_constraints(&mut old)?;
        let mut solved = solve(document, &mut self.writer.draft, old, BufferId::MAIN, &unsaid)?;
        solved.guesses.extend(self.searched.iter().map(|typedef| search_note(typedef)));
        Ok(solved)
    }

    /// Whether the whole tree was found to say nothing new.
    pub(super) fn changes_nothing(&self, root: Tree) -> bool {
        self.unchanged.last().is_some_and(|(_, tree)| tree.id() == root.id())
    }

    /// The pictures of the original for which the tree has files.
    pub(super) fn origins(&self) -> Origins<'a> {
        paintings(self.unchanged.iter().copied()).into_iter().map(|(image, tree)| (tree.id(), image)).collect()
    }

    /// Drafts what makes `old` read as `tree`, and gives the node that expressions are to see in
    /// its place. `site` is the old value's, with the structs around it as they are to be.
    pub(super) fn value(&mut self, old: Value<'a>, site: &Site, tree: Tree<'a>) -> Result<Node> {
        let node = self.revise(old, site, tree)?;
        self.writer.referents.keep(tree, old, node);
        Ok(node)
    }

    fn revise(&mut self, old: Value<'a>, site: &Site, tree: Tree<'a>) -> Result<Node> {
        if self.differences.is_same(old, tree) {
            self.unchanged.push((old, tree));
            return Ok(old.child.stored);
        }
        if is_editable(old) {
            return Ok(old.child.stored);
        }
        if is_worked_out(old) {
            // A switch may have an empty list for one case, and stored items for another.
            let is_stored = self.writer.run(|machine| machine.shape_at(site)).is_some_and(|shape| {
                matches!(self.writer.program[shape].kind, ShapeKind::Switch(_))
                    && !self.writer.program.is_computed(shape)
            });
            if is_stored && old.is_empty() && tree.is_list() {
                return self.rewrite(old, site, Wanted::Given(tree));
            }
            self.notes.push(format!("{} is computed, so its edit is ignored", old.path()));
            return Ok(old.child.stored);
        }
        self.note_fixed_data(old);
        if let Some(source) = source_of(old) {
            return self.presented(old, source, tree);
        }
        self.depth += 1;
        let node = with_stack(self.depth, || {
            self.changed(old.found().unwrap_or(old), site, tree::found(tree).unwrap_or(tree))
        });
        self.depth -= 1;
        node
    }

    fn changed(&mut self, old: Value<'a>, site: &Site, tree: Tree<'a>) -> Result<Node> {
        let node = old.child.node;
        let takes_none =
            self.writer.program.shapes.get(node.shape.0 as usize).is_some_and(|shape| shape.size == Some(0));
        let is_nulled = tree.is_null() && old.pointer().is_some();
        match node.val {
            _ if tree.reference().is_some() => self.aim(old, site, tree),
            _ if is_nulled => self.rewrite(old, site, Wanted::Given(tree)),
            Val::Struct(_) | Val::Array(_) if tree.as_bytes().is_some() => self.rewrite(old, site, Wanted::Given(tree)),
            _ if super::first_of::takes_another_type(old, tree) => self.rewrite(old, site, Wanted::Given(tree)),
            Val::Struct(frame) if takes_none || node.start < node.end => self.record(old, frame, site, tree),
            Val::Array(array) if takes_none || node.start < node.end || !old.is_empty() => {
                self.array(old, array, site, tree)
            }
            Val::Absent | Val::Null | Val::Fault(_) | Val::Struct(_) | Val::Array(_) => {
                self.rewrite(old, site, Wanted::Given(tree))
            }
            Val::Skipped(_) => {
                Err(self.refuse(old, tree, Refusal::new("it has no place, since an earlier field cannot be read")))
            }
            // A number that could not be read was found as bytes.
            Val::Bytes { .. }
                if self
                    .writer
                    .program
                    .shape(node.shape)
                    .is_some_and(|shape| matches!(shape.kind, ShapeKind::Digits { .. } | ShapeKind::Float { .. })) =>
            {
                self.number(old, tree)
            }
            Val::Bytes { .. } | Val::Text { .. } => self.content(old, site, tree),
            _ => self.number(old, tree),
        }
    }

    fn record(&mut self, old: Value<'a>, frame: FrameId, site: &Site, tree: Tree<'a>) -> Result<Node> {
        let program = self.writer.program;
        let def = self.writer.run(|machine| machine.def_of(frame));
        if !tree.is_map() {
            return Err(self.refuse(old, tree, tree::expected(&format!("the fields of `{}`", def.name), tree)));
        }
        let implied_length = |writer: &Writer, index: u32| {
            let site = writer.run(|machine| machine.field_site(frame, index));
            writer.implied_length(&site, Wanted::Given(tree).field(&def.fields[index as usize]))
        };
        let may_change = |&index: &u32| match &def.fields[index as usize] {
            field if field.role == Role::Lazy => {
                field.shown
                    || field.inline
                    || is_stated(program, field)
                    || implied_length(&self.writer, index).is_some()
            }
            field => field.role == Role::Stored,
        };
        let mut indexes: Vec<u32> = (0..def.fields.len() as u32).filter(may_change).collect();
        indexes.sort_by_key(|&index| def.fields[index as usize].role != Role::Stored);
        let (children, copy) = self.writer.run(|machine| {
            let children: Vec<_> = indexes.iter().map(|&index| machine.any_field(frame, index, Keep::Yes)).collect();
            let copy = machine.copy_frame(frame, &old.child.site, site);
            for (index, _) in
                (0..).zip(&def.fields).filter(|(_, field)| field.role == Role::Lazy && program.is_computed(field.shape))
            {
                machine.set_field(copy, index, Node::bare(Val::Unread));
            }
            (children, copy)
        });
        let fields = Vec::from_iter(indexes.iter().map(|&index| &def.fields[index as usize]).zip(children));
        let overlaid = self.overlaid(old, &fields, tree);
        for (place, (index, (field, child))) in indexes.into_iter().zip(fields).enumerate() {
            let child = Value { child, ..old };
            let (here, wanted) =
                (self.writer.run(|machine| machine.field_site(copy, index)), Wanted::Given(tree).field(field));
            let node = match (wanted, child.child.node.val) {
                (Wanted::Given(tree), _) if program.is_computed(field.shape) => {
                    _ = self.value(child, &here, tree)?;
                    continue;
                }
                _ if program.is_computed(field.shape) => continue,
                _ if overlaid.contains(&place) || self.is_laid_out_anew(field.shape, &child.child.site, &here) => {
                    self.rewrite(child, &here, wanted)?
                }
                (_, Val::Array(_))
                    if implied_length(&self.writer, index).is_some_and(|length| length as u64 != child.len()) =>
                {
                    self.rewrite(child, &here, wanted)?
                }
                (Wanted::Given(tree), Val::Struct(_) | Val::Array(_)) if field.inline => {
                    self.changed(child, &here, tree)?
                }
                (Wanted::Given(tree), _) if !field.inline => self.value(child, &here, tree)?,
                _ => continue,
            };
            self.writer.run(|machine| machine.set_field(copy, index, node));
        }
        Ok(Node { val: Val::Struct(copy), ..old.child.node })
    }

    fn refuse(&self, old: Value, tree: Tree, refusal: Refusal) -> Refusal {
        refusal.about(&old.path()).at(tree.span())
    }
}
