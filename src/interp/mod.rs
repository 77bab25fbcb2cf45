//! The interpreter: reads the values that a [`Program`] describes, each when it is asked for.
//!
//! Values are small [`Node`]s that refer to records in an [`Arena`] and to bytes in [`Memory`].

mod access;
mod arena;
mod code;
mod compose;
mod detect;
pub(crate) mod emit;
mod eval;
mod fault;
mod inspect;
mod journal;
mod limits;
mod memory;
mod node;
pub(crate) mod number;
mod path;
mod pieces;
mod read;
mod shared_blocks;
mod starts;
mod trail;
mod traversal;

pub(crate) use crate::stack::with_stack;
pub(crate) use access::{Child, Keep};
pub(crate) use arena::{Arena, ArrayId, Cursor, FaultId, FrameId, Places, Site, StreamId};
pub(crate) use code::Code;
pub(crate) use eval::{Datum, Selected};
pub(crate) use fault::{Outcome, Stop};
pub(crate) use journal::{Fact, Journal, Pruning, Reading, Surveyor, Young};
pub use limits::Limits;
pub(crate) use memory::{BufferId, File, Memory, Packed};
pub(crate) use node::{Node, Val};
pub(crate) use path::push_name;
pub(crate) use pieces::Piece;
pub(crate) use read::{Contents, Opening, PathLog, Start};
pub(crate) use shared_blocks::SharedBlocks;
pub(crate) use trail::{Identity, Trail};
pub use traversal::Flow;
pub(crate) use traversal::{Cycles, Level, Lifetime, Traversal, Visible};

use crate::ir::Program;

/// A program at work on some data. It is cheap to make: all that lasts is in the arena.
pub(crate) struct Machine<'a, 'm> {
    pub(crate) program: &'a Program,
    pub(crate) memory: &'a Memory<'a>,
    pub(crate) arena: &'m mut Arena,
    /// The values of `_` and of lambda variables, the innermost last.
    locals: Vec<Datum>,
    depth: u64,
    /// Below this depth, neither the limit nor the stack has to be looked at.
    unchecked_depth: u64,
    /// The registers of compiled expressions: their `_`, a result that has a place, and text being put together.
    subject: code::Word,
    picked: Node,
    text: String,
    /// The site of an expression that is not part of reading, and so sees the arrays around it whole.
    hindsight: Option<Site>,
    /// Set during a survey.
    journal: Option<Box<Journal>>,
}

impl<'a, 'm> Machine<'a, 'm> {
    #[inline]
    pub(crate) fn new(program: &'a Program, memory: &'a Memory<'a>, arena: &'m mut Arena) -> Self {
        let unchecked_depth = memory.limits.depth.min(limits::UNCHECKED_LEVELS);
        let (subject, picked, text) = (code::Word::MISS, Node::bare(Val::Null), String::new());
        Machine {
            program,
            memory,
            arena,
            locals: Vec::new(),
            depth: 0,
            unchecked_depth,
            subject,
            picked,
            text,
            hindsight: None,
            journal: None,
        }
    }
}
