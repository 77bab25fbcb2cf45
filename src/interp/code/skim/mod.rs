//! Skims: finding where the items of a long array end, with no values made of them.
//!
//! An item's end depends on few of its fields. A skim is the item's shape cut down to what moves the cursor, with
//! computed fields inlined into the terms that use them. It keeps numbers in slots that no frame owns, and uses the same
//! terms as reading does. On anything else it gives up on that item, which is then read in full.

mod envelope;
mod frameless;
mod lower;
mod run;

use self::envelope::Envelope;
pub(super) use self::frameless::Frameless;
use super::Term;
use super::number::Number;
use super::op::Switch;
use super::record::Guard;
use crate::ir::{ShapeId, Terminator};

pub(in crate::interp) struct Skim {
    item: Step,
    /// The array's `until`.
    until: Option<Term>,
    records: Vec<Record>,
    /// No size depends on an item's own bytes, so all items are as large as the first.
    is_uniform: bool,
    envelope: Option<Envelope>,
}

/// How to get past a shape.
#[repr(u8)]
enum Step {
    GiveUp,
    Absent,
    /// It takes no bytes, and its value is not known.
    Nothing,
    /// So many bytes, whose value is not known.
    Bytes(u64),
    Number(Number),
    /// The term is true where the number passes its check.
    Checked(Number, Term),
    Sized(Term),
    Prefixed(Number),
    Terminated(Box<Terminator>),
    /// The cases are sorted by their shapes.
    Switch(Box<Switch>, Box<[(ShapeId, Step)]>),
    /// `is_kept` where its slots stay in use, for terms that take its members.
    Struct {
        record: usize,
        args: Box<[Term]>,
        is_kept: bool,
    },
    Array(Box<Array>),
}

struct Array {
    item: Step,
    length: Length,
    /// How many slots each item has, where they stay in use.
    width: Option<usize>,
}

enum Length {
    Count(Term),
    Prefix(Number),
    ToEnd,
    Until(Term),
}

#[derive(Default)]
struct Record {
    slots: usize,
    is_big_endian: Option<Term>,
    fields: Box<[Field]>,
    size: Option<u64>,
    align: u64,
}

struct Field {
    slot: usize,
    /// Where it lies in a struct of a fixed size.
    offset: Option<u64>,
    guard: Option<Guard>,
    step: Step,
}
