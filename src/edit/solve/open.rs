//! Opens up an expression into a term. All that is not arithmetic is left to the interpreter.

use rustc_hash::FxHashMap;

use super::term::Term;
use crate::edit::area::Area;
use crate::edit::revise::AreaSet;
use crate::edit::shapes::layers;
use crate::edit::variable::Variable;
use crate::interp::{ArrayId, Datum, FrameId, Keep, Machine, Node, Selected, Site, StreamId, Val};
use crate::ir::{BinaryOp, Const, Expr, Method, Role, ShapeId, ShapeKind, StructKind, UnaryOp};

/// An expression is opened up to this many parts. The interpreter works out the rest.
const MOST_PARTS: u32 = 200;

/// What terms need to know that the interpreter's records do not say.
#[derive(Default)]
pub(in crate::edit) struct Context {
    /// For a stream that only takes a value's new bytes, the data that they will lie in.
    pub(in crate::edit) hosts: FxHashMap<StreamId, StreamId>,
    /// The shape that gave each struct its arguments.
    pub(in crate::edit) calls: FxHashMap<FrameId, ShapeId>,
    /// In a survey, where old bytes come or go.
    pub(in crate::edit) spliced: Option<AreaSet>,
}

impl Context {
    pub(in crate::edit) fn host(&self, stream: StreamId) -> StreamId {
        self.hosts.get(&stream).copied().unwrap_or(stream)
    }

    pub(in crate::edit) fn data(&self, machine: &Machine, stream: StreamId) -> Area {
        Area::of_stream(machine, self.host(stream))
    }

    /// The term for an integer expression that is evaluated at the start of `here`, with `local` as its `_`.
    pub(in crate::edit) fn term(
        &self,
        machine: &mut Machine,
        expr: &Expr,
        (site, here): (&Site, Area),
        local: Option<Node>,
    ) -> Option<Term> {
        machine.with_local(local.map_or(Datum::Null, Datum::Node), |machine| {
            TermBuilder { context: self, machine, here, parts: 0, calls: 0 }.term(expr, site)
        })
    }
}

struct TermBuilder<'o, 'a, 'm> {
    context: &'o Context,
    machine: &'o mut Machine<'a, 'm>,
    here: Area,
    parts: u32,
    /// How many functions it is inside.
    calls: u32,
}

impl TermBuilder<'_, '_, '_> {
    fn term(&mut self, expr: &Expr, site: &Site) -> Option<Term> {
        self.parts += 1;
        let opened = if self.parts < MOST_PARTS { self.open(expr, site) } else { None };
        opened.or_else(|| self.machine.eval_int(expr, site).ok().map(Term::Found))
    }

    fn open(&mut self, expr: &Expr, site: &Site) -> Option<Term> {
        let data = self.context.data(self.machine, site.stream);
        match expr {
            Expr::Const(Const::Int(number) | Const::Enum(_, number)) => Some(Term::Constant(*number)),
            Expr::Binary(BinaryOp::OrElse, left, right) => self.term(left, site).or_else(|| self.term(right, site)),
            Expr::Unary(UnaryOp::Negate, of) => Some(Term::Constant(0).and(BinaryOp::Subtract, self.term(of, site)?)),
            Expr::Binary(op, left, right) => Some(self.term(left, site)?.and(*op, self.term(right, site)?)),
            Expr::Conditional(condition, then, otherwise) => {
                let holds = self.machine.eval_bool(condition, site).ok()?;
                self.term(if holds { then } else { otherwise }, site)
            }
            Expr::Start if site.frame != FrameId::NONE => {
                Some(Term::offset(Area::of_frame(self.machine, site.frame), data))
            }
            Expr::SlotOffset => Some(Term::offset(self.here, data)),
            Expr::Call(id, args) => {
                let args: Vec<Datum> =
                    args.iter().map(|arg| self.machine.eval(arg, site).ok()).collect::<Option<_>>()?;
                self.call(&self.machine.program[*id].body, &args, site)
            }
            Expr::ToEnum(_, of) => self.term(of, site),
            Expr::Method(Method::ToInt, args) => self.open(args.first()?, site),
            Expr::Method(Method::First | Method::Last, _) | Expr::Slot(_) | Expr::Index(..) => self.part(expr, site),
            Expr::Local(_) | Expr::Each(_) | Expr::EachOf(..) => self.part(expr, site),
            Expr::Method(method, args) => self.measure(*method, args.first()?, site),
            Expr::Member { of, fallback, .. } => self.part(expr, site).or_else(|| self.measure((*fallback)?, of, site)),
            _ => None,
        }
    }

    /// A function's body. An argument that is a field is still its node, and so has its variable.
    fn call(&mut self, body: &Expr, args: &[Datum], site: &Site) -> Option<Term> {
        let Some((first, rest)) = args.split_first() else { return self.term(body, site) };
        let (context, here, parts, calls) = (self.context, self.here, self.parts, self.calls + 1);
        let (term, parts) = self.machine.with_local(first.clone(), |machine| {
            let mut inside = TermBuilder { context, machine, here, parts, calls };
            (inside.call(body, rest, site), inside.parts)
        });
        self.parts = parts;
        term
    }

    /// Whether an expression gives a struct by searching for it.
    fn is_search(&mut self, expr: &Expr, site: &Site) -> bool {
        let searches = |expr: &Expr| {
            expr.any(&mut |part| matches!(part, Expr::Lookup { .. } | Expr::Call(..) | Expr::Method(Method::Find, _)))
        };
        match (expr, self.machine.select(expr, site)) {
            (Expr::Local(_), _) => self.calls > 0,
            (_, Ok(Selected::Part(_, home))) if !searches(expr) => {
                matches!(layers(self.machine, &home).pop(), Some(ShapeKind::Value(value)) if searches(value))
            }
            _ => searches(expr),
        }
    }

    /// A place or a size.
    fn measure(&mut self, method: Method, of: &Expr, site: &Site) -> Option<Term> {
        use Method::{End, Offset, Position, Size, SizeOf};
        if !matches!(method, End | Offset | Position | Size | SizeOf) {
            return None;
        }
        let data = self.context.data(self.machine, site.stream);
        let value = self.machine.eval(of, site).ok()?;
        let plain = self.machine.plain(value.clone());
        let area = match (&plain, value) {
            (Datum::Stream(stream), _) => self.context.data(self.machine, *stream),
            (_, Datum::Node(node)) if node.has_bytes() => Area::of(&node),
            _ => return None,
        };
        let is_whole = self.machine.bytes_in(&plain).is_some_and(|bytes| bytes.len() as u64 == area.len());
        match (method, plain) {
            (Position, _) => (area == data).then(|| Term::offset(self.here, data)),
            (Offset, _) => Some(Term::offset(area, data)),
            (End, _) => Some(Term::End(area).and(BinaryOp::Subtract, Term::Start(data))),
            (SizeOf, _) | (Size, Datum::Stream(_)) => Some(Term::length(area)),
            _ => is_whole.then(|| Term::length(area)),
        }
    }

    /// A field or an item: its variable, or the term of the expression that it stands for.
    fn part(&mut self, expr: &Expr, site: &Site) -> Option<Term> {
        let is_looked_up = matches!(expr, Expr::Member { of, .. } if self.is_search(of, site));
        let (node, site) = match self.machine.select(expr, site).ok()? {
            Selected::Part(node, site) => (node, site),
            Selected::Computed(Datum::Node(node)) => (node, *site),
            Selected::Computed(_) => return None,
        };
        let node = match self.machine.follow(node, Keep::Yes) {
            Node { val: Val::Fault(fault), .. } => self.machine.found(fault)?,
            node => node,
        };
        node.val.number()?;
        if let Some(variable) = Variable::of(self.machine, &node, &site) {
            return Some(Term::variable(Variable { is_looked_up, ..variable }));
        }
        let program = self.machine.program;
        if node.home != site.frame && node.home != FrameId::NONE && site.field != u32::MAX {
            // The value of a typedef is opened where that has its `let`.
            let def = self.machine.def_of(node.home);
            if let (StructKind::Alias, Some(last)) = (def.kind, def.fields.last())
                && let ShapeKind::Value(value) = &program[last.shape].kind
            {
                return self.term(value, &self.machine.field_site(node.home, def.fields.len() as u32 - 1));
            }
        }
        let field = self
            .machine
            .field_at(&site)
            .filter(|_| !matches!(expr, Expr::Local(_)))
            .filter(|_| site.array == ArrayId::NONE)?;
        if field.role == Role::Param {
            let ShapeKind::Struct { args, .. } = &program[*self.context.calls.get(&site.frame)?].kind else {
                return None;
            };
            let outer = self.machine.frame_site(site.frame);
            return self.term(args.get(site.field as usize)?, &outer);
        }
        match layers(self.machine, &site).pop()? {
            ShapeKind::Value(expr) if program.is_computed(field.shape) => self.term(expr, &site),
            _ => None,
        }
    }
}
