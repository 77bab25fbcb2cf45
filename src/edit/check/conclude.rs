//! The last steps of any edit: checksums, and the check that the result reads as was asked.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::caution;
use super::compare::{Exemptions, verify};
use crate::edit::draft::Draft;
use crate::edit::fixup::{Sealed, finish, seal};
use crate::edit::pictures::{Origins, paint};
use crate::edit::refusal::Result;
use crate::edit::revise::source_of;
use crate::edit::solve::{Changes, Constraints, Solved};
use crate::edit::tree::Tree;
use crate::edit::variable::{Variable, VariableKey, key_of_bytes};
use crate::edit::{Edited, pinned};
use crate::value::{Document, Options, Value};

/// Recomputes the checksums, decodes the result, and checks it against the tree.
pub(in crate::edit) fn conclude<'a>(
    source: &'a Document<'a>,
    options: &Options,
    solved: Solved,
    tree: Tree<'a>,
    stale: &Exemptions,
    origins: &Origins,
) -> Result<Edited> {
    let options = &pinned(source, options);
    let warnings = caution::warnings(source, &solved);
    let mut sealed = seal(source, options, solved.bytes, &[(source.root(), tree)])?;
    let edited = &mut sealed.edited;
    edited.notes =
        read_back(source, options, &edited.bytes, tree, stale).map_err(|refusal| solved.doubt.unwrap_or(refusal))?;
    edited.warnings.splice(..0, warnings.into_iter().chain(solved.guesses));
    paint_and_finish(source, options, tree, origins, sealed)
}

/// What follows once a file has all of the tree but its pictures.
pub(in crate::edit) fn paint_and_finish(
    source: &Document,
    options: &Options,
    tree: Tree,
    origins: &Origins,
    sealed: Sealed,
) -> Result<Edited> {
    let options = &pinned(source, options);
    finish(source, options, paint(&[(source.root(), tree)], Some(origins), options, sealed)?)
}

/// Checks a result against the tree, and gives a line for each derived number that differs.
fn read_back(
    source: &Document,
    options: &Options,
    bytes: &[u8],
    tree: Tree,
    stale: &Exemptions,
) -> Result<Vec<String>> {
    let result = Document::new(source.schema, bytes, options)?;
    verify(result.root(), tree, stale, &Derived::of(&result, options.offset))
}

/// The values of a file that follow from others. They are looked for when one is first asked about.
pub(in crate::edit) struct Derived<'d> {
    document: &'d Document<'d>,
    /// Where the root starts.
    offset: u64,
    variables: OnceCell<FxHashSet<VariableKey>>,
}

impl<'d> Derived<'d> {
    pub(in crate::edit) fn of(document: &'d Document<'d>, offset: u64) -> Self {
        Derived { document, offset, variables: OnceCell::new() }
    }

    /// One that has no value at all.
    pub(in crate::edit) fn none(document: &'d Document<'d>) -> Self {
        Derived { document, offset: 0, variables: FxHashSet::default().into() }
    }

    pub(in crate::edit) fn has(&self, value: Value) -> bool {
        let (document, node) = (self.document, value.child.node);
        let variable_of =
            |value: Value| document.run(|machine| Variable::of(machine, &value.child.node, &value.child.site));
        let variable = variable_of(value).or_else(|| variable_of(source_of(value)?));
        let variables = self.variables.get_or_init(|| {
            let constraints =
                Constraints::survey(document, self.offset, &Draft::new(&document.memory), &Changes::default());
            constraints.map(|constraints| constraints.derived()).unwrap_or_default()
        });
        variables.contains(&variable.map_or(key_of_bytes(&node), |variable| variable.key()))
    }
}
