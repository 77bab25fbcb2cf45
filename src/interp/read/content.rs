//! Contents: what `holds`, or a schema laid on them, says that some bytes contain.
//!
//! A bytes value stays bytes to the schema's own expressions. Its content takes its place only where a walk or a
//! path goes on into it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interp::arena::{FrameId, Scope, ScopeId, Site, Stream};
use crate::interp::{BufferId, Child, Datum, Keep, Machine, Node, Selected, Val};
use crate::ir::{Expr, Format, Holds, Program, ShapeId};

/// How many formats deep `auto` goes. An archive can hold itself.
const DEEPEST_FORMAT: usize = 32;

/// Which contents a walk shows in place of their bytes.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Opening {
    #[default]
    Closed,
    /// Those whose type the schema names. Nobody asked for them, so their errors are only warnings.
    #[cfg(feature = "cli")]
    Named,
    /// Those that a path has gone into, for an edit.
    Entered,
    Deep,
}

/// What paths have met. The documents of one edit share it, so that they show the same contents.
#[derive(Debug, Default)]
pub(crate) struct PathLog {
    /// The paths of the bytes values that were gone into under [`Opening::Entered`], or that a person has opened.
    entered: RwLock<FxHashSet<String>>,
    /// An `auto` was to be opened, and no formats are linked in.
    lacks_formats: AtomicBool,
}

#[cfg(feature = "cli")]
impl PathLog {
    /// A log by which the bytes values at these paths are open from the start.
    pub(crate) fn entering(paths: &[String]) -> PathLog {
        PathLog { entered: RwLock::new(paths.iter().cloned().collect()), ..PathLog::default() }
    }

    pub(crate) fn lacks_formats(&self) -> bool {
        self.lacks_formats.load(Relaxed)
    }
}

/// What all readers of one file know of its contents.
#[derive(Default)]
pub(crate) struct Contents {
    opening: Opening,
    /// A walk may show a content.
    are_shown: bool,
    /// For each bytes value that a schema is laid on, that one's place among the program's overlays.
    overlaid: RwLock<FxHashMap<Identity, usize>>,
    log: Arc<PathLog>,
}

type Identity = (BufferId, u64, u64, ShapeId);

fn identity(node: &Node) -> Identity {
    (node.buffer, node.start, node.end, node.shape)
}

impl Contents {
    pub(crate) fn new(program: &Program, opening: Opening, log: Arc<PathLog>) -> Contents {
        let are_shown = (opening != Opening::Closed && program.contents.are_possible())
            || program.contents.overlays.iter().any(|overlay| overlay.is_asked_for);
        Contents { opening, are_shown, log, ..Contents::default() }
    }

    /// Whether a walk may show a content in place of some bytes.
    #[inline]
    pub(crate) fn are_shown(&self) -> bool {
        self.are_shown
    }

    pub(crate) fn lay(&self, overlay: usize, on: &Node) {
        self.overlaid.write().unwrap_or_else(PoisonError::into_inner).insert(identity(on), overlay);
    }
}

impl Machine<'_, '_> {
    /// `child`, with its content in place of its bytes if that is to be shown.
    #[inline]
    pub(crate) fn shown(&mut self, child: Child) -> Child {
        if !self.memory.contents.are_shown || !matches!(child.node.val, Val::Bytes { .. }) {
            return child;
        }
        let contents = &self.memory.contents;
        let is_entered = || {
            let entered = contents.log.entered.read().unwrap_or_else(PoisonError::into_inner);
            !entered.is_empty() && entered.contains(&self.path(&child.site))
        };
        let opening = match contents.opening {
            Opening::Closed | Opening::Deep => contents.opening,
            _ if is_entered() => Opening::Deep,
            Opening::Entered => Opening::Closed,
            #[cfg(feature = "cli")]
            Opening::Named => Opening::Named,
        };
        Child { node: self.content_of(&child.node, &child.site, opening).unwrap_or(child.node), ..child }
    }

    /// The same for the answer to a query, which is opened only if that was asked for.
    pub(crate) fn shown_as_answer(&mut self, child: Child) -> Child {
        let content = self.content_of(&child.node, &child.site, self.asked_opening());
        Child { node: content.unwrap_or(child.node), ..child }
    }

    /// What people are shown unasked must not change what their queries mean.
    fn asked_opening(&self) -> Opening {
        if self.memory.contents.opening == Opening::Deep { Opening::Deep } else { Opening::Closed }
    }

    /// The content of what `of` names, or else that value itself.
    pub(in crate::interp) fn select_content(
        &mut self,
        of: &Expr,
        only_if_shown: bool,
        site: &Site,
    ) -> crate::interp::eval::Evaluated<Selected> {
        let selected = self.select(of, site)?;
        let (node, at) = match &selected {
            Selected::Part(stored, at) => (self.follow(*stored, Keep::Yes), *at),
            Selected::Computed(Datum::Node(node)) => (*node, *site),
            Selected::Computed(_) => return Ok(selected),
        };
        let opening = if only_if_shown { self.asked_opening() } else { Opening::Deep };
        let Some(content) = self.content_of(&node, &at, opening) else { return Ok(selected) };
        let (at, contents) = (self.site_of_bytes(&node, &at), &self.memory.contents);
        if contents.opening == Opening::Entered {
            contents.log.entered.write().unwrap_or_else(PoisonError::into_inner).insert(self.path(&at));
        }
        Ok(Selected::Part(content, at))
    }

    /// Whether `site` lies in a content that nobody asked for.
    pub(crate) fn is_in_unasked_content(&self, site: &Site) -> bool {
        self.scopes_around(site.scope).any(|scope| scope.is_unasked)
    }

    fn scopes_around(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.arena[scope]), |scope| scope.outer.map(|outer| &self.arena[outer]))
    }

    /// Where bytes were read, if an expression has brought them to `site` from a field of another struct.
    fn site_of_bytes(&mut self, node: &Node, site: &Site) -> Site {
        if node.home == site.frame && site.field != u32::MAX || node.home == FrameId::NONE {
            return *site;
        }
        let fields = self.program[self.arena[node.home].id].fields.len() as u32;
        let own = (0..fields).find(|&index| {
            let mut stored = self.arena[self.arena.slot(node.home, index)];
            while let Val::Link(link) = stored.val {
                stored = self.arena[link].target;
            }
            identity(&stored) == identity(node)
        });
        self.field_site(node.home, own.unwrap_or(u32::MAX))
    }

    #[cold]
    fn content_of(&mut self, node: &Node, site: &Site, opening: Opening) -> Option<Node> {
        let Val::Bytes { length: 1.. } = node.val else { return None };
        let program = self.program;
        let overlaid = self.memory.contents.overlaid.read().unwrap_or_else(PoisonError::into_inner);
        let overlay = overlaid.get(&identity(node)).map(|&index| &program.contents.overlays[index]);
        drop(overlaid);
        let is_asked_for = opening == Opening::Deep || overlay.is_some_and(|overlay| overlay.is_asked_for);
        if opening == Opening::Closed && !is_asked_for {
            return None;
        }
        let site = &self.site_of_bytes(node, site);
        if let Some(overlay) = overlay {
            return self.read_content(overlay.shape, node, site, is_asked_for);
        }
        let mut holds = &**program.shape(node.shape)?.holds.as_ref()?;
        loop {
            match holds {
                Holds::Type(shape) => return self.read_content(*shape, node, site, is_asked_for),
                Holds::Auto if is_asked_for => return self.read_any_format(node, site),
                Holds::Auto | Holds::Nothing => return None,
                Holds::Switch(switch) => match self.choose(switch, site) {
                    Ok(case) => holds = case,
                    Err(fault) => return is_asked_for.then(|| self.failed(fault)),
                },
            }
        }
    }

    /// Reads `shape` in the bytes `node`. A content that nobody asked for is none unless its own fields fit.
    fn read_content(&mut self, shape: ShapeId, node: &Node, site: &Site, is_asked_for: bool) -> Option<Node> {
        let Val::Bytes { length } = node.val else { return None };
        let stream = Stream::over(node.buffer, node.start, node.start + length);
        let mut site = *site;
        if !is_asked_for {
            site.scope = self.arena.add(Scope { is_unasked: true, ..self.arena[site.scope].clone() });
        }
        let read = self.nested(&site, |this| Ok(this.read_all_of(stream, stream.end, shape, &site)));
        let content = read.unwrap_or_else(|fault| self.failed(fault));
        let content = self.follow(content, Keep::Yes);
        let is_there = !matches!(content.val, Val::Absent | Val::Null);
        (is_there && (is_asked_for || self.fits(content))).then_some(content)
    }

    /// Picks a format by its magic, as for a file. Where several have the same, the first that fits is taken.
    fn read_any_format(&mut self, node: &Node, site: &Site) -> Option<Node> {
        let formats = &self.program.contents.formats;
        if formats.is_empty() {
            self.memory.contents.log.lacks_formats.store(true, Relaxed);
        }
        if self.scopes_around(site.scope).count() > DEEPEST_FORMAT {
            return None;
        }
        let bytes = self.memory.content(node);
        let rank = |format: &Format| (format.is_users, format.detect.evidence(None, bytes));
        let mut candidates = Vec::from_iter(formats.iter().filter(|format| !rank(format).1.is_none()));
        candidates.sort_by_key(|format| Reverse(rank(format)));
        let mut damaged = None;
        for format in candidates {
            // A weak magic may be there by chance, so what fails further in is no error of the file's.
            let is_sure = rank(format).1.is_sure();
            match self.read_content(format.shape, node, site, is_sure) {
                Some(content) if !is_sure || self.fits(content) => return Some(content),
                content => damaged = damaged.or(content),
            }
        }
        damaged
    }
}
