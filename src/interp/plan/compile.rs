//! Making the plan for a shape.

use super::term::{Setting, Term};
use super::{
    Array, Envelope, Extent, Field, Length, Meaning, Number, Op, OpKind, Plan, Preview, Record, Visit, Window,
};
use crate::interp::traversal::is_checked_unseen;
use crate::ir::{
    self, BinaryOp, Check, Const, Endian, Expr, Order, Parent, Pattern, Program, Role, ShapeId, ShapeKind, StructId,
    StructKind,
};

/// A plan covers no more shapes than this, and none nested deeper.
const MOST_OPS: usize = 4096;
const DEEPEST: usize = 64;

pub(super) struct Compiler<'p> {
    program: &'p Program,
    endian: Endian,
    pub(super) plan: Plan,
    /// The structs being compiled.
    open: Vec<StructId>,
    ops: usize,
    depth: usize,
}

impl Plan {
    /// The plan for an array's items, where `endian` is the inherited byte order.
    pub(in crate::interp) fn new(program: &Program, array: &ir::Array, endian: Endian) -> Plan {
        let preview = Preview { has_notes: array.key.is_some(), ..Preview::default() };
        let plan = Plan {
            item: Op::give_up(),
            records: Vec::new(),
            outer: Vec::new(),
            preview,
            jumps: false,
            recursive: false,
        };
        let mut compiler = Compiler { program, endian, plan, open: Vec::new(), ops: 0, depth: 0 };
        compiler.plan.item = compiler.op(array.item, Setting { in_record: false, at_cursor: false });
        compiler.plan
    }
}

impl Op {
    fn give_up() -> Op {
        Op { kind: OpKind::GiveUp, type_name: Box::default() }
    }
}

impl Compiler<'_> {
    fn op(&mut self, id: ShapeId, setting: Setting) -> Op {
        let shape = &self.program[id];
        self.plan.preview.has_notes |= shape.show.is_some();
        self.ops += 1;
        self.depth += 1;
        let kind = (self.ops <= MOST_OPS && self.depth <= DEEPEST).then(|| self.kind(id, setting)).flatten();
        self.depth -= 1;
        self.plan.preview.varies |= kind.is_none();
        Op { kind: kind.unwrap_or(OpKind::GiveUp), type_name: shape.label.clone() }
    }

    fn boxed(&mut self, id: ShapeId, setting: Setting) -> Box<Op> {
        Box::new(self.op(id, setting))
    }

    fn kind(&mut self, id: ShapeId, setting: Setting) -> Option<OpKind> {
        let elsewhere = Setting { at_cursor: false, ..setting };
        let kind = &self.program[id].kind;
        self.plan.preview.varies |= matches!(kind, ShapeKind::Switch(_) | ShapeKind::If { .. } | ShapeKind::Pointer(_));
        Some(match kind {
            ShapeKind::Int(int) => OpKind::Int(self.fixed(*int)),
            ShapeKind::Float { size: 4, order } => OpKind::F32(order.or(self.endian)),
            ShapeKind::Bool(of) => OpKind::Number(self.number(*of, setting)?, Meaning::Bool),
            ShapeKind::Enum { id, of } => OpKind::Number(self.number(*of, setting)?, Meaning::Enum(*id)),
            ShapeKind::Value(Expr::ToEnum(id, of)) => {
                OpKind::Number(Number::Computed(self.term(of, setting)?), Meaning::Enum(*id))
            }
            ShapeKind::Bytes => OpKind::Content(None),
            ShapeKind::Text(encoding) => OpKind::Content(Some(*encoding)),
            ShapeKind::Padding(size) => OpKind::Padding(self.term(size, setting)?),
            ShapeKind::Magic(bytes) => OpKind::Magic(bytes.clone()),
            ShapeKind::Struct { id, args, parent: Parent::Holder, root: ir::Root::Outer } => {
                let args: Box<[Term]> = args.iter().map(|arg| self.term(arg, setting)).collect::<Option<_>>()?;
                let record = self.record(*id).filter(|&record| self.plan.records[record].params == args.len())?;
                OpKind::Struct { record, args }
            }
            ShapeKind::Array(array) => self.array(array, setting)?,
            ShapeKind::Pointer(pointer) => self.pointer(pointer, elsewhere)?,
            ShapeKind::Switch(switch) => self.switch(switch, setting)?,
            ShapeKind::Window(window) => self.window(window, setting)?,
            ShapeKind::At { offset, data: None, inner } => {
                self.plan.jumps = true;
                let offset = self.term(offset.as_ref().unwrap_or(&Expr::int(0)), setting)?;
                OpKind::At { offset, inner: self.boxed(*inner, elsewhere) }
            }
            ShapeKind::Aligned { align, inner } if setting.in_record => {
                OpKind::Aligned { align: *align, inner: self.boxed(*inner, setting) }
            }
            ShapeKind::If { condition, inner } => {
                OpKind::If { condition: self.term(condition, setting)?, inner: self.boxed(*inner, setting) }
            }
            ShapeKind::Checked { check, inner, .. } => {
                OpKind::Checked { condition: self.check(check, elsewhere)?, inner: self.boxed(*inner, setting) }
            }
            ShapeKind::Absent => OpKind::Absent,
            _ => OpKind::Number(self.number(id, setting)?, Meaning::Plain),
        })
    }

    fn fixed(&self, int: ir::Int) -> ir::Int {
        ir::Int { order: Order::Fixed(int.order.or(self.endian)), ..int }
    }

    fn number(&mut self, id: ShapeId, setting: Setting) -> Option<Number> {
        Some(match &self.program[id].kind {
            ShapeKind::Int(int) => Number::Int(self.fixed(*int)),
            ShapeKind::Float { size: 8, order } => Number::F64(order.or(self.endian)),
            ShapeKind::VarInt(kind) => Number::VarInt(*kind),
            ShapeKind::Bits { count, order } => Number::Bits(count.as_u64().filter(|&count| count <= 64)?, *order),
            ShapeKind::BitField(field) => Number::BitField(ir::BitField { unit: self.fixed(field.unit), ..*field }),
            ShapeKind::Value(expr) => Number::Computed(self.term(expr, setting)?),
            _ => return None,
        })
    }

    fn record(&mut self, id: StructId) -> Option<usize> {
        if let Some(known) = self.plan.records.iter().position(|record| record.id == id) {
            self.plan.recursive |= self.open.contains(&id);
            return Some(known);
        }
        let def = &self.program[id];
        if def.kind != StructKind::Record
            || def.stride.is_some()
            || def.endian.is_some()
            || def.fields.iter().any(|field| field.inline)
        {
            return None;
        }
        self.plan.preview.has_notes |= def.show.is_some();
        let params = def.fields.iter().take_while(|field| field.role == Role::Param).count();
        let index = self.plan.records.len();
        let (size, align) = (def.size, def.align);
        self.plan.records.push(Record { id, params, fields: Vec::new(), size, align, is_flat: false, envelope: None });
        self.open.push(id);
        let fields: Vec<_> = def.fields[params..].iter().map(|field| self.field(field)).collect();
        let is_flat = size.is_some() && fields.iter().all(is_shown_number);
        let envelope = envelope(&fields).filter(|_| params == 0 && align <= 1);
        self.plan.records[index] = Record { id, params, fields, size, align, is_flat, envelope };
        self.open.pop();
        Some(index)
    }

    fn field(&mut self, field: &ir::Field) -> Field {
        let is_stored = field.role == Role::Stored;
        let visit = match (field.shown, is_checked_unseen(self.program, field)) {
            (true, _) => Visit::Shown,
            (false, true) => Visit::Checked,
            (false, false) => Visit::OnlyIfUsed,
        };
        self.plan.preview.names.push(field.name.clone());
        let name = self.plan.preview.names.len() as u32 - 1;
        let op = self.op(field.shape, Setting { in_record: true, at_cursor: is_stored });
        Field { op, name, offset: field.offset.filter(|_| is_stored), is_stored, visit }
    }

    fn array(&mut self, array: &ir::Array, setting: Setting) -> Option<OpKind> {
        let stride = self.program[array.item].size;
        if array.name.is_some() || stride == Some(0) {
            return None;
        }
        let length = match &array.length {
            ir::Length::Count(count) => Length::Count(self.term(count, setting)?),
            ir::Length::Prefix(prefix) => Length::Prefix(self.boxed(*prefix, setting)),
            ir::Length::ToEnd => Length::ToEnd,
            ir::Length::Until(condition) => Length::Until(self.term(condition, setting)?),
            ir::Length::Each(_) => return None,
        };
        self.plan.preview.has_notes |= array.key.is_some();
        self.plan.preview.varies |= !matches!(length, Length::Count(Term::Const(_)));
        let stride = stride.filter(|_| !matches!(length, Length::Until(_)));
        Some(OpKind::Array(Box::new(Array { item: self.op(array.item, setting), length, stride })))
    }

    /// A pointer that a plan cannot follow can still be skimmed.
    fn pointer(&mut self, pointer: &ir::Pointer, setting: Setting) -> Option<OpKind> {
        self.plan.jumps = true;
        let int = |value: &Const| if let Const::Int(number) = value { Some(*number) } else { None };
        let none = match &pointer.none {
            None => Some([0].into()),
            Some(Expr::Const(Const::List(values))) => values.iter().map(int).collect(),
            Some(Expr::Const(value)) => int(value).map(|number| [number].into()),
            Some(_) => None,
        };
        let base = pointer.base.as_ref().map_or(Some(None), |base| self.term(base, setting).map(Some));
        let is_plain = pointer.to.is_none() && matches!(pointer.index, None | Some(Expr::Const(Const::Null)));
        let Number::Int(slot) = self.number(pointer.slot, setting)? else { return None };
        Some(match none.zip(base).filter(|_| is_plain) {
            Some((none, base)) => OpKind::Pointer { slot, target: self.boxed(pointer.target, setting), base, none },
            None => OpKind::Pointer { slot, target: Box::new(Op::give_up()), base: None, none: Box::default() },
        })
    }

    fn switch(&mut self, switch: &ir::Switch<ShapeId>, setting: Setting) -> Option<OpKind> {
        let on = self.term(&switch.on, setting)?;
        let case = |(pattern, shape): &(Pattern, ShapeId)| match pattern {
            Pattern::Ints(first, last) => Some((*first, *last, self.op(*shape, setting))),
            Pattern::Equal(_) => None,
        };
        let cases = switch.cases.iter().map(case).collect::<Option<_>>()?;
        let default = Box::new(switch.default.map_or_else(Op::give_up, |shape| self.op(shape, setting)));
        Some(OpKind::Switch { on, cases, default })
    }

    fn window(&mut self, window: &ir::Window, setting: Setting) -> Option<OpKind> {
        let extent = match &window.extent {
            ir::Extent::Size(size) => Extent::Size(self.term(size, setting)?),
            ir::Extent::Prefix(prefix) => Extent::Prefix(self.boxed(*prefix, setting)),
            ir::Extent::Rest => Extent::Rest,
            ir::Extent::Stream => return None,
            ir::Extent::Until(terminator) => Extent::Until(terminator.clone()),
        };
        self.plan.preview.varies |= window.unpack.is_some();
        let inner = match window.unpack {
            None => self.op(window.inner, Setting { at_cursor: false, ..setting }),
            Some(_) => Op::give_up(),
        };
        Some(OpKind::Window(Box::new(Window { extent, trim: window.trim.clone(), inner })))
    }

    /// A check as one condition on `_`.
    fn check(&mut self, check: &Check, setting: Setting) -> Option<Term> {
        let mut compare =
            |op, expr: &Expr| Some(Term::Binary(op, Box::new([Term::Subject, self.term(expr, setting)?])));
        let join = |op| move |a, b| Term::Binary(op, Box::new([a, b]));
        match check {
            Check::OneOf(allowed) if allowed.len() <= DEEPEST => {
                let tests: Vec<Term> =
                    allowed.iter().map(|value| compare(BinaryOp::Equal, value)).collect::<Option<_>>()?;
                tests.into_iter().reduce(join(BinaryOp::Or))
            }
            Check::Between { min, max } => {
                let bounds = [(BinaryOp::GreaterOrEqual, min), (BinaryOp::LessOrEqual, max)];
                let tests = bounds.into_iter().filter_map(|(op, bound)| bound.as_ref().map(|bound| compare(op, bound)));
                tests.collect::<Option<Vec<_>>>()?.into_iter().reduce(join(BinaryOp::And))
            }
            Check::Condition(condition) => self.term(condition, setting),
            _ => None,
        }
    }
}

fn is_shown_number(field: &Field) -> bool {
    matches!((&field.op.kind, field.visit, field.offset), (OpKind::Int(_) | OpKind::F32(_), Visit::Shown, Some(_)))
}

fn envelope(fields: &[Field]) -> Option<Envelope> {
    let mut stored = fields.iter().filter(|field| field.is_stored);
    let body = stored.next_back()?;
    let OpKind::Window(window) = &body.op.kind else { return None };
    let Extent::Size(Term::Field(slot)) = window.extent else { return None };
    let length = fields.get(slot as usize)?;
    let OpKind::Int(size) = length.op.kind else { return None };
    let cannot_fail = |field: &Field| {
        matches!(
            field.op.kind,
            OpKind::Int(_) | OpKind::F32(_) | OpKind::Number(Number::Int(_) | Number::BitField(_), _)
        )
    };
    stored.all(cannot_fail).then_some(Envelope { header_size: body.offset?, size_at: length.offset?, size })
}
