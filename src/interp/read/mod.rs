//! Reading a shape at the cursor.

mod array;
mod check;
mod content;
mod elsewhere;
mod first_of;
mod packed;
mod partial;
mod picture;
mod pointer;
mod record;
mod scalar;
mod unit;
mod wide;
mod window;

pub(crate) use content::{Contents, Opening, PathLog};
pub(crate) use unit::Start;

use super::arena::{Cursor, FaultId, Link, Site, Stream};
use super::code::Term;
use super::{Datum, Machine, Node, Outcome, Reading, Val, number};
use crate::ir::{Endian, Expr, Pattern, ShapeId, ShapeKind, Switch};

impl<'a> Machine<'a, '_> {
    /// Reads a value at the cursor of `site.stream`, and moves past it.
    #[inline]
    pub(crate) fn read(&mut self, id: ShapeId, site: &Site) -> Outcome {
        self.run(self.op(id), id, site)
    }

    /// The same for any shape, with its expressions as they are written.
    #[inline]
    pub(super) fn read_general(&mut self, id: ShapeId, site: &Site) -> Outcome {
        if self.journal.is_some() { self.read_noting(id, site) } else { self.read_unnoted(id, site) }
    }

    pub(super) fn read_unnoted(&mut self, id: ShapeId, site: &Site) -> Outcome {
        match &self.program[id].kind {
            ShapeKind::Int(int) => self.read_fixed(id, site, int.size, |bytes| number::int(bytes, *int, site.endian)),
            ShapeKind::Int128 { signed, order } => self.read_int128(id, site, *signed, order.or(site.endian)),
            ShapeKind::Digits { radix, extent } => self.read_digits(id, site, *radix, extent),
            ShapeKind::Float { size: 10, order } => self.read_f80(id, site, order.or(site.endian)),
            ShapeKind::Float { size, order } => {
                self.read_fixed(id, site, *size, |bytes| number::float(bytes, order.or(site.endian)))
            }
            ShapeKind::VarInt(kind) => self.read_varint(id, site, *kind),
            ShapeKind::Bits { count, order } => self.read_bits(id, site, count, *order),
            ShapeKind::BitField(field) => self.read_bit_field(id, site, *field),
            ShapeKind::Bool(of) => self.read_as(id, site, *of, |value| Val::Bool(value != 0)),
            ShapeKind::Enum { id: names, of } => self.read_as(id, site, *of, |value| Val::named(*names, value)),
            ShapeKind::Bytes | ShapeKind::Text(_) => Ok(self.read_rest(id, site)),
            ShapeKind::Padding(size) => self.read_padding(id, site, size),
            ShapeKind::Magic(expected) => self.read_magic(id, site, expected),
            ShapeKind::Struct { root, .. } => self.nested(site, |this| this.read_struct(id, site, *root)),
            ShapeKind::Unit { id: unit, inputs } => self.nested(site, |this| this.read_unit(*unit, inputs, site)),
            ShapeKind::Array(_) => self.nested(site, |this| this.read_array(id, &Term::MISS, site)),
            ShapeKind::Pointer(pointer) => self.read_pointer(id, pointer, site),
            ShapeKind::Switch(switch) if matches!(switch.on, Expr::FirstFit) => self.read_first_of(switch, site),
            ShapeKind::Switch(switch) => {
                let case = *self.choose(switch, site)?;
                self.read(case, site)
            }
            ShapeKind::Window(window) => self.read_window(id, window, site),
            ShapeKind::At { offset, data, inner } => {
                Ok(self.read_elsewhere(offset.as_ref(), data.as_ref(), *inner, site))
            }
            ShapeKind::Offset { offset, inner } => {
                let offset = self.eval_size(offset, site, "offset")?;
                let start = self.struct_start(site);
                let cursor = self.cursor_at(start.saturating_add(offset), site)?;
                self.arena[site.stream].seek(cursor);
                self.read(*inner, site)
            }
            ShapeKind::Aligned { align, inner } => {
                let start = self.struct_start(site);
                self.arena[site.stream].align(start, *align);
                self.read(*inner, site)
            }
            ShapeKind::If { condition, inner } => {
                if self.eval_bool(condition, site)? {
                    self.read(*inner, site)
                } else {
                    Ok(Node::bare(Val::Absent))
                }
            }
            ShapeKind::Value(expr) => Ok(self.read_computed(id, expr, site)),
            ShapeKind::Absent => Ok(Node::bare(Val::Absent)),
            ShapeKind::Checked { check, deferred, inner } => self.read_checked(id, check, *deferred, *inner, site),
            ShapeKind::Endian { order, inner } => {
                let endian = self.eval_endian(order, site)?;
                self.read(*inner, &Site { endian, ..*site })
            }
        }
    }

    /// Reads a value at `cursor`, and leaves the stream as it was.
    #[inline]
    pub(super) fn read_at(&mut self, cursor: Cursor, id: ShapeId, site: &Site) -> Node {
        let saved = self.arena[site.stream].cursor();
        self.arena[site.stream].seek(cursor);
        let outcome = self.read(id, site);
        self.arena[site.stream].seek(saved);
        self.salvage(outcome)
    }

    fn read_computed(&mut self, id: ShapeId, expr: &Expr, site: &Site) -> Node {
        match self.eval(expr, site).and_then(|datum| self.store(datum, site)) {
            Ok(node) if node.keeps_its_place() => node,
            Ok(node) => Node { shape: id, home: site.frame, ..Node::bare(node.val) },
            Err(fault) => self.failed(fault),
        }
    }

    /// The case that a switch takes.
    pub(crate) fn choose<'s, T>(&mut self, switch: &'s Switch<T>, site: &Site) -> Result<&'s T, FaultId> {
        let on = self.eval_plain(&switch.on, site)?;
        let number = on.number();
        for (pattern, case) in &switch.cases {
            let matches = match pattern {
                Pattern::Ints(first, last) => number.is_some_and(|number| (*first..=*last).contains(&number)),
                Pattern::Equal(value) => {
                    let value = self.eval_plain(value, site)?;
                    self.equal(&on, &value, site)?
                }
            };
            if matches {
                return Ok(case);
            }
        }
        switch.default.as_ref().ok_or_else(|| {
            let fault = self.fault(site, format!("the switch has no case for {}", self.quote(&on)));
            self.advise(fault, "add a case for it, or `_` for all other values")
        })
    }

    pub(crate) fn eval_endian(&mut self, order: &Expr, site: &Site) -> Result<Endian, FaultId> {
        let order = self.eval_plain(order, site)?;
        let name = match &order {
            Datum::Text(text) => Some(&**text),
            Datum::Enum(id, value) => self.program[*id].name_of(*value),
            _ => None,
        };
        match name.map(str::to_ascii_lowercase).as_deref() {
            Some("big" | "be") => Ok(Endian::Big),
            Some("little" | "le") => Ok(Endian::Little),
            _ if matches!(order, Datum::Null) => {
                Err(self.fault(site, "the byte order is undecided: no case for it matches"))
            }
            _ => Err(self
                .fault(site, format!("expected `big` or `little` for the byte order, found {}", self.quote(&order)))),
        }
    }

    /// A value for the bytes from `start` to the cursor.
    #[inline(always)]
    pub(super) fn node(&self, val: Val, shape: ShapeId, site: &Site, start: u64) -> Node {
        let stream = &self.arena[site.stream];
        let Stream { buffer, position: end, spare_bits, .. } = *stream;
        Node { val, shape, home: site.frame, buffer, start, end, spare_bits }
    }

    /// Puts off reading: the result has the range of `place`, and [`Self::open`] goes on from `stored`.
    #[inline]
    pub(super) fn defer(&mut self, shape: ShapeId, site: &Site, place: Node, stored: Node) -> Node {
        let link = Link { site: *site, stored, target: Node::bare(Val::Unread), born: self.arena.clock };
        Node { val: Val::Link(self.arena.add(link)), shape, ..place }
    }

    /// Reads what [`Self::defer`] put off.
    pub(super) fn open(&mut self, place: &Node, stored: Node, site: &Site) -> Node {
        let opened = self.nested(site, |this| match &this.program[place.shape].kind {
            ShapeKind::Pointer(pointer) => this.open_pointer(pointer, stored, site),
            ShapeKind::Window(window) => this.open_window(window, place, stored, site),
            ShapeKind::Checked { check, .. } => {
                this.while_open(place, |this| this.apply_check(place.shape, check, stored, site))
            }
            _ => Ok(stored),
        });
        if self.journal.is_some() {
            let Node { buffer, start, end, .. } = stored;
            self.note(Reading { shape: place.shape, site: *site, node: stored, buffer, start, end }, true);
        }
        opened.unwrap_or_else(|fault| self.failed(fault))
    }
}
