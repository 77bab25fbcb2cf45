//! The keys of a field that say how it is written.

use super::{Expr, Name};
use crate::error::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub(crate) target_align: Option<Expr>,
    pub(crate) fill: Option<u8>,
    /// Where `sorted: true` stands.
    pub(crate) sorted: Option<Span>,
    pub(crate) default: Option<Expr>,
    /// One expression, or those of a `first_of`.
    pub(crate) write: Vec<Expr>,
    /// `write` beside `value`: a typedef's stored fields, and their values.
    pub(crate) inverse: Vec<(Name, Expr)>,
    /// Where `editable: true` stands.
    pub(crate) editable: Option<Span>,
    pub(crate) warn: Option<Expr>,
}
