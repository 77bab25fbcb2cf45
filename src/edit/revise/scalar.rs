//! Changes to numbers, text and bytes.

use super::{Claim, Reviser};
use crate::edit::area::Area;
use crate::edit::draft::Part;
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{can_pad, content_of, own_fill};
use crate::edit::shown;
use crate::edit::tree::{self, Tree};
use crate::edit::variable::{Variable, home_of};
use crate::edit::write::{Wanted, fit};
use crate::interp::{ArrayId, Node, Site, Val};
use crate::ir::{Extent, ShapeKind, Window};
use crate::value::Value;

/// The NUL of UTF-32. Text with more than this behind it is padded.
const LONGEST_TERMINATOR: u64 = 4;

impl<'a> Reviser<'a> {
    pub(super) fn number(&mut self, old: Value<'a>, tree: Tree) -> Result<Node> {
        let (node, site, program) = (old.child.node, old.child.site, self.writer.program);
        let variable = self.writer.run(|machine| Variable::of(machine, &node, &site));
        let variable =
            variable.ok_or_else(|| self.refuse(old, tree, Refusal::new("a value of this kind cannot be written")))?;
        let parsed = shown::parse(old, tree);
        let checked =
            parsed.and_then(|(val, bits)| variable.check(bits, &program[node.shape].label).map(|()| (val, bits)));
        let (val, bits) = checked.map_err(|refusal| self.refuse(old, tree, refusal))?;
        let claim = Claim {
            bytes: variable.bytes(&vec![0; variable.area.len() as usize], bits),
            owner: variable.area,
            old: node,
            site,
            splice: None,
        };
        self.claim((variable.area, variable.key().2), claim, Some(tree.span()))?;
        self.writer.draft.store(&variable, bits).map_err(|refusal| self.refuse(old, tree, refusal))?;
        Ok(Node { val, ..node })
    }

    pub(super) fn content(&mut self, old: Value<'a>, site: &Site, tree: Tree<'a>) -> Result<Node> {
        let (node, program) = (old.child.node, self.writer.program);
        let (area, shape) = (Area::of(&node), &program[node.shape]);
        if area.is_empty() {
            return self.rewrite(old, site, Wanted::Given(tree));
        }
        let (window, encoding) = match &shape.kind {
            ShapeKind::Window(window) => (Some(&**window), content_of(program, window).flatten()),
            ShapeKind::Text(encoding) => (None, Some(*encoding)),
            ShapeKind::Magic(_) => return Err(self.refuse(old, tree, Refusal::new("the schema fixes these bytes"))),
            _ => (None, None),
        };
        let content = tree::content_like(tree, encoding, self.writer.document.memory.content(&node))
            .map_err(|refusal| self.refuse(old, tree, refusal))?;
        let before = self.writer.document.memory.slice(area.buffer, area.start, area.end);
        let bytes = match window.filter(|window| self.keeps_size(window, old, content.len() as u64)) {
            Some(window) => fit(
                content.clone(),
                window,
                area.len(),
                &shape.label,
                self.writer.run(|machine| own_fill(machine, site)).unwrap_or(0),
            ),
            None => {
                Ok([&content, &before[self.writer.document.memory.content(&node).len().min(before.len())..]].concat())
            }
        };
        let bytes = bytes.map_err(|refusal| self.refuse(old, tree, refusal))?;
        let claim = Claim { bytes: bytes.clone(), owner: area, old: node, site: *site, splice: None };
        if self.claim((area, 0), claim, Some(tree.span()))?.is_none() {
            self.replace(area, before, &bytes).map_err(|refusal| self.refuse(old, tree, refusal))?;
        }
        Ok(self.writer.owned(node.shape, site, area, &content, encoding))
    }

    /// Changes only the bytes that differ, since other values may be views on the rest.
    pub(super) fn replace(&mut self, area: Area, before: &[u8], after: &[u8]) -> Result<()> {
        if before.len() == after.len() {
            let mut at = 0;
            while let Some(same) = before[at..].iter().zip(&after[at..]).position(|(old, new)| old != new) {
                let first = at + same;
                at = first + before[first..].iter().zip(&after[first..]).take_while(|(old, new)| old != new).count();
                self.writer
                    .draft
                    .patch(area.part(area.start + first as u64, area.start + at as u64), &after[first..at])?;
            }
            return Ok(());
        }
        let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let tail =
            before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let changed = area.part(area.start + head as u64, area.end - tail as u64);
        self.writer.draft.splice(changed, area, vec![Part::Bytes(after[head..after.len() - tail].to_vec())]).map(drop)
    }

    /// Whether a window stays as large as it is: its size is fixed, or is shared and has room.
    fn keeps_size(&self, window: &Window, old: Value, length: u64) -> bool {
        let Extent::Size(size) = &window.extent else { return false };
        let site = self.writer.run(|machine| home_of(machine, &old.child.node, &old.child.site));
        let Some(term) = self.writer.term(size, &site).filter(|term| !term.has_positions()) else { return false };
        let has_room = can_pad(window) && length <= Area::of(&old.child.node).len();
        let is_own =
            site.array == ArrayId::NONE && term.unknowns().iter().any(|variable| variable.site.frame == site.frame);
        let is_padded = matches!(old.child.node.val, Val::Text { length, .. } if length + LONGEST_TERMINATOR < Area::of(&old.child.node).len());
        size.as_u64().is_some() || (has_room && (!is_own || is_padded))
    }
}
