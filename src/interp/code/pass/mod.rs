//! Passes: the item of a long array as register code, which goes through its bytes once and makes no nodes.
//!
//! `lower` is a partial evaluator. It inlines structs and computed fields, keeps numbers in registers, and folds what
//! it knows. Only a struct inside itself is called. There are two passes for an array: one that skims, to find where
//! the items end, and one that gives them to a [`Sink`](super::Sink). A pass makes no errors. At anything that it does
//! not know it gives up on that item, which the general code then reads.

mod assembler;
mod drive;
mod finish;
mod lower;
mod op;
mod run;

use self::op::Instruction;
pub(in crate::interp) use self::run::{Halt, Runner};
use crate::ir::{Expr, StructId};

#[derive(Copy, Clone, PartialEq, Eq)]
pub(in crate::interp) enum Purpose {
    Skim,
    Show,
}

pub(in crate::interp) struct Pass {
    code: Box<[Instruction<u8>]>,
    /// How many registers a call takes.
    frame: usize,
    /// What it uses from outside the item. Each is evaluated at the array, when it is first needed.
    outers: Box<[(Expr, Part)]>,
    /// No size depends on an item's own bytes, so all items are as large as the first.
    is_uniform: bool,
    /// It takes a pointer for an offset from the start of the data.
    has_pointers: bool,
    /// The structs that it shows, each with whether a pointer or an `at` leads there.
    pub(in crate::interp) structs: Box<[(StructId, bool)]>,
}

/// What is wanted of a value outside the item.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
enum Part {
    Value,
    /// The bounds of the data that it stands for in an `in`.
    Start,
    End,
}
