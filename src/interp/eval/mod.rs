//! Evaluating expressions.

mod context;
mod datum;
mod display;
mod items;
mod lookup;
mod loops;
mod math;
mod method;
mod operator;
mod previous;
mod search;
mod select;
mod sequence;
mod text;

pub(crate) use datum::Datum;
pub(super) use lookup::LookupIndex;
pub(super) use previous::Carry;
pub(crate) use select::Selected;

use super::arena::{FaultId, FrameId, Site};
use super::{Keep, Machine, Node};
use crate::ir::{Const, Expr};

/// What evaluating gives: a value, or the error that it depends on.
pub(crate) type Evaluated<T = Datum> = Result<T, FaultId>;

impl Machine<'_, '_> {
    /// The value of `expr`. One that was read stays a [`Datum::Node`], which knows its place.
    #[inline]
    pub(crate) fn eval(&mut self, expr: &Expr, site: &Site) -> Evaluated {
        match expr {
            Expr::Const(value) if !matches!(value, Const::List(_) | Const::Map(_)) => Ok(Datum::from(value)),
            Expr::Slot(index) if site.frame != FrameId::NONE => {
                let node = self.field(site.frame, *index, Keep::Yes);
                self.need(node).map(Datum::Node)
            }
            _ => self.nested(site, |this| this.eval_compound(expr, site)),
        }
    }

    fn eval_compound(&mut self, expr: &Expr, site: &Site) -> Evaluated {
        match expr {
            Expr::Const(value) => {
                // A list is copied, and a map is searched from its start.
                let table = Datum::from(value);
                let steps = if let Const::Map(entries) = value { entries.len() / 32 } else { table.footprint() / 1024 };
                self.spend(steps as u64, site).map(|()| table)
            }
            Expr::Slot(_) => Err(self.fault(site, "there is no struct here to take a field from")),
            Expr::This => Ok(self.struct_value(site.frame)),
            Expr::Local(out) => {
                let local = self.locals.iter().nth_back(*out as usize).cloned();
                self.settle(local.unwrap_or(Datum::Null))
            }
            Expr::Each(out) => self.each_variable(*out, site),
            Expr::Enclosing(id) => {
                Ok(self.struct_value(self.enclosing(*id, site).map_or(FrameId::NONE, |at| at.frame)))
            }
            Expr::EachOf(id, place) => self.each_variable_of(*id, *place, site),
            Expr::ItemIndex => self.item_index(site),
            Expr::Previous(part) => self.eval_previous(part, site),
            Expr::FirstFit => Err(self.fault(site, "only reading tells which type of a `first_of` fits")),
            Expr::Start => Ok(self.offset_from(self.struct_start(site), site)),
            Expr::SlotOffset => {
                let stream = &self.arena[site.stream];
                Ok(Datum::Int(i128::from(stream.position) - i128::from(stream.start)))
            }
            Expr::Root => Ok(self.struct_value(self.arena[site.scope].root)),
            Expr::FileName => Ok(Datum::Text(self.memory.file_name().into())),
            Expr::Input(unit, index) => self.settle(Datum::Node(self.input(*unit, *index, site.scope))),
            Expr::Member { .. } | Expr::Index(..) => {
                let selected = self.select(expr, site)?;
                self.settle(selected.into_datum())
            }
            Expr::Method(method, args) => self.eval_method(*method, args, site),
            Expr::Lookup { array, key, wanted } => self.eval_lookup(array, key, wanted, site),
            Expr::Match(text, pattern) => self.eval_match(text, pattern, site),
            Expr::Hash(hash, args) => self.eval_hash(*hash, args, site),
            Expr::Call(id, args) => self.eval_call(*id, args, site),
            Expr::Chain(first, next) => self.eval_chain(first, next, site),
            Expr::ToEnum(id, of) => match self.eval_plain(of, site)? {
                Datum::Null => Ok(Datum::Null),
                Datum::Text(name) => {
                    Ok(self.program[*id].value_of(&name).map_or(Datum::Null, |value| Datum::Enum(*id, value)))
                }
                other => Ok(Datum::Enum(*id, self.integer(&other, site)?)),
            },
            Expr::Unary(op, of) => self.eval_unary(*op, of, site),
            Expr::Binary(op, left, right) => self.eval_binary(*op, left, right, site),
            Expr::Conditional(condition, then, otherwise) => {
                let branch = if self.eval_bool(condition, site)? { then } else { otherwise };
                self.eval(branch, site)
            }
            Expr::Range(from, to) => Ok(Datum::Range(self.eval_int(from, site)?, self.eval_int(to, site)?)),
            Expr::List(items) => self.eval_list(items, site),
            Expr::Format(pieces) => self.eval_format(pieces, site),
        }
    }

    fn eval_list(&mut self, items: &[Expr], site: &Site) -> Evaluated {
        let mut size = 0;
        let items = items.iter().map(|item| self.eval(item, site).and_then(|item| self.gather(item, &mut size, site)));
        items.collect::<Evaluated<_>>().map(Datum::List)
    }

    /// Allows for one more item of a list that takes `size` bytes so far. Items that share their
    /// parts count in full, so no list is larger to go through than it was to make.
    fn gather(&mut self, item: Datum, size: &mut usize, site: &Site) -> Evaluated {
        self.check_nesting(&item, site)?;
        let own = item.footprint();
        *size += own;
        self.has_room(*size, site)?;
        self.spend(own as u64 / 128, site).map(|()| item)
    }

    /// Follows a value's links, and fails if it is an error.
    #[inline]
    pub(crate) fn settle(&mut self, datum: Datum) -> Evaluated {
        match datum {
            Datum::Node(node) => self.need(node).map(Datum::Node),
            other => Ok(other),
        }
    }

    /// The value of `expr`, without its place. See [`Self::plain`].
    #[inline]
    pub(crate) fn eval_plain(&mut self, expr: &Expr, site: &Site) -> Evaluated {
        let datum = self.eval(expr, site)?;
        self.plain_counted(datum, site)
    }

    #[inline]
    pub(crate) fn eval_int(&mut self, expr: &Expr, site: &Site) -> Evaluated<i128> {
        let datum = self.eval(expr, site)?;
        self.integer(&datum, site)
    }

    #[inline]
    fn integer(&mut self, datum: &Datum, site: &Site) -> Evaluated<i128> {
        datum.number().ok_or_else(|| self.mismatch(site, "an integer", datum))
    }

    /// A condition. Null counts as false.
    #[inline]
    pub(crate) fn eval_bool(&mut self, expr: &Expr, site: &Site) -> Evaluated<bool> {
        let value = self.eval_plain(expr, site)?;
        self.truth(&value, site)
    }

    #[inline]
    fn truth(&mut self, value: &Datum, site: &Site) -> Evaluated<bool> {
        match value {
            Datum::Bool(truth) => Ok(*truth),
            Datum::Null => Ok(false),
            other => Err(self.mismatch(site, "true or false", other)),
        }
    }

    /// A size, a count or an offset, which messages call `what`.
    #[inline]
    pub(crate) fn eval_size(&mut self, expr: &Expr, site: &Site, what: &str) -> Evaluated<u64> {
        let datum = self.eval(expr, site)?;
        match datum.number() {
            Some(number) => {
                u64::try_from(number).map_err(|_| self.fault(site, format!("the {what} is negative: {number}")))
            }
            None => Err(self.mismatch(site, &format!("an integer for the {what}"), &datum)),
        }
    }

    /// Runs `work` with `value` as the innermost `_`.
    #[inline]
    pub(crate) fn with_local<R>(&mut self, value: Datum, work: impl FnOnce(&mut Self) -> R) -> R {
        self.locals.push(value);
        let result = work(self);
        self.locals.pop();
        result
    }

    /// The error for a value of the wrong kind.
    #[cold]
    pub(super) fn mismatch(&mut self, site: &Site, expected: &str, found: &Datum) -> FaultId {
        let found = self.plain(found.clone());
        let fault = self.fault(site, format!("expected {expected}, found {}", self.quote(&found)));
        match found {
            Datum::Null => self.advise(fault, "the expression uses a field that is absent here, or a null pointer"),
            _ => fault,
        }
    }

    /// A position as an offset in the data of the struct that asks.
    pub(super) fn offset_from(&self, position: u64, site: &Site) -> Datum {
        let stream = if site.frame == FrameId::NONE { site.stream } else { self.arena[site.frame].site.stream };
        Datum::Int(i128::from(position) - i128::from(self.arena[stream].start))
    }

    /// The place of a value that was read.
    fn placed(&mut self, datum: &Datum, site: &Site) -> Evaluated<Node> {
        match datum {
            Datum::Node(node) if node.has_bytes() => Ok(*node),
            other => Err(self.mismatch(site, "a value that lies in the data", other)),
        }
    }
}
