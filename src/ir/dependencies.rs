//! What a program's values depend on, which tells when two of them must be equal.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{
    Check, Expr, Extent, Holds, Isolation, Length, Method, Parent, Pattern, Program, Role, ShapeId, ShapeKind, Struct,
    StructId, StructKind, Switch, Unpack,
};

/// Shapes that nest deeper than this are taken to be [`Grade::Open`].
const DEEPEST: u32 = 64;

/// How much a shape's own bytes decide.
#[derive(Copy, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    /// Its size varies, or it has pointers or expressions.
    Open,
    /// It has a fixed size, and equal bytes give equal values.
    Closed,
    /// Closed, and any bytes are a value whose fields lie in the same places.
    Plain,
}

pub(crate) struct Dependencies {
    grades: Vec<Grade>,
    /// For each struct, whether it looks at `_parent`, `_index` or `_previous`.
    looks_outward: Vec<bool>,
    /// For each field of each struct, whether an expression may use it.
    used: Vec<Vec<bool>>,
    /// For each shape, once it is asked for.
    isolations: Vec<OnceLock<Option<Isolation>>>,
}

impl Dependencies {
    pub(crate) fn of(program: &Program) -> Dependencies {
        let mut grades = vec![None; program.shapes.len()];
        let grades = (0..grades.len() as u32).map(|id| grade(program, ShapeId(id), &mut grades, 0)).collect();
        let mut members = FxHashSet::default();
        let (mut looks_outward, mut used) = (Vec::new(), Vec::new());
        for def in &program.structs {
            let (mut outward, mut slots) = (false, vec![false; def.fields.len()]);
            for expr in expressions(program, def) {
                expr.any(&mut |expr| {
                    match expr {
                        Expr::Slot(slot) => slots.get_mut(*slot as usize).into_iter().for_each(|used| *used = true),
                        Expr::Member { name, .. } => _ = members.insert(name.hash),
                        Expr::ItemIndex
                        | Expr::Previous(_)
                        | Expr::Enclosing(_)
                        | Expr::EachOf(..)
                        | Expr::Method(Method::Parent, _) => outward = true,
                        _ => {}
                    }
                    false
                });
            }
            looks_outward.push(outward);
            used.push(slots);
        }
        for function in &program.functions {
            function.body.any(&mut |expr| {
                members.extend(if let Expr::Member { name, .. } = expr { Some(name.hash) } else { None });
                false
            });
        }
        for (def, used) in program.structs.iter().zip(&mut used) {
            for (_, &slot) in def.slots.iter().filter(|(name, _)| members.contains(name)) {
                used[slot as usize] = true;
            }
        }
        let isolations = program.shapes.iter().map(|_| OnceLock::new()).collect();
        Dependencies { grades, looks_outward, used, isolations }
    }

    /// What decides an array's item besides its bytes, if that is known.
    pub(crate) fn isolation(&self, program: &Program, item: ShapeId) -> Option<&Isolation> {
        self.isolations.get(item.0 as usize)?.get_or_init(|| Isolation::of(program, item)).as_ref()
    }

    pub(crate) fn grade(&self, id: ShapeId) -> Grade {
        self.grades.get(id.0 as usize).copied().unwrap_or(Grade::Open)
    }

    pub(crate) fn looks_outward(&self, id: StructId) -> bool {
        self.looks_outward[id.0 as usize]
    }

    pub(crate) fn is_used(&self, id: StructId, field: u32) -> bool {
        self.used[id.0 as usize][field as usize]
    }
}

fn grade(program: &Program, id: ShapeId, known: &mut [Option<Grade>], depth: u32) -> Grade {
    if let Some(grade) = known[id.0 as usize].or((depth > DEEPEST).then_some(Grade::Open)) {
        return grade;
    }
    known[id.0 as usize] = Some(Grade::Open);
    let mut of = |inner: ShapeId| grade(program, inner, known, depth + 1);
    let is_constant = |expr: &Expr| expr.as_u64().is_some();
    let grade = match &program[id].kind {
        _ if program[id].holds.is_some() => Grade::Open,
        ShapeKind::Float { size: 10, .. } => Grade::Closed,
        ShapeKind::Int(_) | ShapeKind::Float { .. } | ShapeKind::BitField(_) => Grade::Plain,
        ShapeKind::Int128 { .. } => Grade::Closed,
        ShapeKind::Digits { extent: Extent::Size(size), .. } if is_constant(size) => Grade::Closed,
        ShapeKind::Padding(size) if is_constant(size) => Grade::Plain,
        ShapeKind::Magic(_) => Grade::Closed,
        ShapeKind::Bool(inner) | ShapeKind::Enum { of: inner, .. } | ShapeKind::Aligned { inner, .. } => of(*inner),
        ShapeKind::Offset { offset, inner } if is_constant(offset) => of(*inner),
        ShapeKind::Checked { check: Check::OneOf(values), inner, .. } if values.iter().all(is_constant) => {
            of(*inner).min(Grade::Closed)
        }
        ShapeKind::Array(array) => match &array.length {
            Length::Count(count) if is_constant(count) && array.name.is_none() => of(array.item),
            _ => Grade::Open,
        },
        ShapeKind::Window(window) => match (&window.extent, &window.unpack, &program[window.inner].kind) {
            (Extent::Size(size), None, ShapeKind::Bytes) if is_constant(size) && window.trim == Default::default() => {
                Grade::Plain
            }
            (Extent::Size(size), None, ShapeKind::Bytes | ShapeKind::Text(_)) if is_constant(size) => Grade::Closed,
            (Extent::Size(size), None, _) if is_constant(size) => of(window.inner).min(Grade::Closed),
            _ => Grade::Open,
        },
        ShapeKind::Struct { id, .. } => {
            let def = &program[*id];
            let is_fixed = def.kind == StructKind::Record && def.size.is_some() && def.endian.is_none();
            if is_fixed && def.fields.iter().all(|field| field.role == Role::Stored) {
                def.fields.iter().map(|field| of(field.shape)).min().unwrap_or(Grade::Plain)
            } else {
                Grade::Open
            }
        }
        _ => Grade::Open,
    };
    known[id.0 as usize] = Some(grade);
    grade
}

/// Whether a value of a shape may hold one that has a `show`, a `to-string` or a `key`.
pub(crate) fn has_notes(program: &Program, id: ShapeId) -> bool {
    let (mut shapes, mut seen) = (vec![id], FxHashSet::default());
    while let Some(id) = shapes.pop() {
        match &program[id].kind {
            _ if !seen.insert(id) => continue,
            _ if program[id].show.is_some() && seen.len() > 1 => return true,
            ShapeKind::Unit { .. } => return true,
            ShapeKind::Array(array) if array.key.is_some() => return true,
            ShapeKind::Struct { id, .. } if program[*id].show.is_some() => return true,
            ShapeKind::Struct { id, .. } => shapes.extend(program[*id].fields.iter().map(|field| field.shape)),
            kind => take_apart(kind, &mut Vec::new(), &mut shapes),
        }
    }
    false
}

/// All that is evaluated in a struct to read it.
fn expressions<'p>(program: &'p Program, def: &'p Struct) -> Vec<&'p Expr> {
    let mut found = Vec::from_iter(def.stride.iter().chain(&def.endian));
    let mut shapes = Vec::from_iter(def.fields.iter().map(|field| field.shape));
    let mut seen = FxHashSet::default();
    while let Some(id) = shapes.pop() {
        if seen.insert(id) {
            take_apart(&program[id].kind, &mut found, &mut shapes);
            let mut contents = Vec::from_iter(program[id].holds.as_deref());
            while let Some(content) = contents.pop() {
                match content {
                    Holds::Type(shape) => shapes.push(*shape),
                    Holds::Switch(switch) => contents.extend(cases(switch, &mut found)),
                    Holds::Auto | Holds::Nothing => {}
                }
            }
        }
    }
    found
}

/// Adds a shape's own expressions, and the shapes that it wraps.
pub(super) fn take_apart<'p>(kind: &'p ShapeKind, found: &mut Vec<&'p Expr>, shapes: &mut Vec<ShapeId>) {
    match kind {
        ShapeKind::Bits { count: expr, .. } | ShapeKind::Padding(expr) | ShapeKind::Value(expr) => found.push(expr),
        ShapeKind::Bool(inner) | ShapeKind::Enum { of: inner, .. } | ShapeKind::Aligned { inner, .. } => {
            shapes.push(*inner);
        }
        ShapeKind::Offset { offset: expr, inner }
        | ShapeKind::If { condition: expr, inner }
        | ShapeKind::Endian { order: expr, inner } => {
            found.push(expr);
            shapes.push(*inner);
        }
        ShapeKind::Struct { args, parent, .. } => {
            found.extend(args);
            if let Parent::Given(parent) = parent {
                found.push(parent);
            }
        }
        ShapeKind::Digits { extent: Extent::Size(size), .. } => found.push(size),
        ShapeKind::Unit { inputs, .. } => found.extend(inputs),
        ShapeKind::Array(array) => {
            found.extend(array.key.iter().chain(&array.name));
            shapes.push(array.item);
            if let Length::Count(expr) | Length::Until(expr) | Length::While(expr) | Length::Each(expr) = &array.length
            {
                found.push(expr);
            }
        }
        ShapeKind::Pointer(pointer) => {
            found.extend([&pointer.base, &pointer.index, &pointer.none, &pointer.to].into_iter().flatten());
            shapes.push(pointer.target);
        }
        ShapeKind::Switch(switch) => shapes.extend(cases(switch, found)),
        ShapeKind::Window(window) => {
            shapes.push(window.inner);
            if let Extent::Size(size) = &window.extent {
                found.push(size);
            }
            let mut codecs = Vec::from_iter(&window.unpack);
            while let Some(codec) = codecs.pop() {
                match codec {
                    Unpack::Codec(_, arguments) => found.extend(arguments.iter().flatten()),
                    Unpack::Chain(links) => codecs.extend(links),
                    Unpack::Switch(switch) => codecs.extend(cases(switch, found)),
                    Unpack::Custom(_) => {}
                }
            }
        }
        ShapeKind::At { offset, data, inner } => {
            found.extend(offset.iter().chain(data));
            shapes.push(*inner);
        }
        ShapeKind::Checked { check, inner, .. } => {
            shapes.push(*inner);
            match check {
                Check::OneOf(values) => found.extend(values),
                Check::Between { min, max } => found.extend(min.iter().chain(max)),
                Check::Condition(expr) | Check::Checksum(expr) => found.push(expr),
                Check::InEnum => {}
            }
        }
        _ => {}
    }
}

/// Adds a switch's expressions, and gives its cases.
fn cases<'p, T>(switch: &'p Switch<T>, found: &mut Vec<&'p Expr>) -> Vec<&'p T> {
    found.push(&switch.on);
    for (pattern, _) in &switch.cases {
        if let Pattern::Equal(value) = pattern {
            found.push(value);
        }
    }
    switch.cases.iter().map(|(_, case)| case).chain(&switch.default).collect()
}
