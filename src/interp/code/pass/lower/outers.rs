//! Paths that lead out of the item, as the struct that holds the array would write them.

use rustc_hash::FxHashMap;

use super::super::assembler::NONE;
use super::super::op::Op;
use super::super::{Part, Purpose};
use super::Lowering;
use super::value::Value;
use crate::ir::{Expr, Method, Symbol};

/// One step of a path.
#[derive(PartialEq, Eq, Hash)]
enum Link {
    Slot(u32),
    Member(u64),
    Parent,
    Root,
    Io,
}

pub(super) struct Outers {
    paths: Vec<Expr>,
    known: FxHashMap<(usize, Link), usize>,
    /// Those that the code loads.
    pub(super) loaded: Vec<(Expr, Part)>,
    places: FxHashMap<(usize, Part), u32>,
}

impl Default for Outers {
    fn default() -> Self {
        let paths = vec![Expr::This, Expr::Root, Expr::Method(Method::Io, Box::default())];
        Outers { paths, known: FxHashMap::default(), loaded: Vec::new(), places: FxHashMap::default() }
    }
}

impl Outers {
    pub(super) const HOLDER: Value = Value::Outer(0);
    pub(super) const ROOT: Value = Value::Outer(1);
    pub(super) const STREAM: usize = 2;

    fn path(&mut self, from: usize, link: Link, expr: impl FnOnce(Expr) -> Expr) -> Value {
        Value::Outer(*self.known.entry((from, link)).or_insert_with(|| {
            self.paths.push(expr(self.paths[from].clone()));
            self.paths.len() - 1
        }))
    }

    /// A field of the struct that holds the array.
    pub(super) fn slot(&mut self, slot: u32) -> Value {
        self.path(0, Link::Slot(slot), |_| Expr::Slot(slot))
    }

    pub(super) fn member(&mut self, of: usize, name: &Symbol) -> Value {
        self.path(of, Link::Member(name.hash), |of| Expr::Member {
            of: Box::new(of),
            name: name.clone(),
            fallback: None,
        })
    }

    pub(super) fn method(&mut self, of: usize, method: Method) -> Option<Value> {
        let link = match method {
            Method::Parent => Link::Parent,
            Method::Root => Link::Root,
            Method::Io => Link::Io,
            _ => return None,
        };
        Some(self.path(of, link, |of| Expr::Method(method, [of].into())))
    }

    pub(super) fn is_stream(&self, id: usize) -> bool {
        matches!(self.paths[id], Expr::Method(Method::Io, _))
    }
}

impl Lowering<'_> {
    pub(super) fn load_outer(&mut self, id: usize, part: Part) -> Value {
        // While the array is being read, a field that is asked for too soon would keep its error.
        if self.is_speculative && self.purpose == Purpose::Skim {
            return Value::UNKNOWN;
        }
        let Outers { paths, loaded, places, .. } = &mut self.outers;
        let place = *places.entry((id, part)).or_insert_with(|| {
            loaded.push((paths[id].clone(), part));
            loaded.len() as u32 - 1
        });
        let register = self.asm.result(Op::Outer(place), NONE, NONE);
        if part == Part::Value { Value::Word(register) } else { Value::Int(register) }
    }
}
