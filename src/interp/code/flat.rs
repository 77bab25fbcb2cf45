//! Flat shapes: of a fixed size, with no expressions. Their values come straight from the bytes, with no arena.

use super::Code;
use super::number::Number;
use super::op::Content;
use crate::bytes::encoding::Encoding;
use crate::ir::{Extent, Length, Parent, Program, Role, ShapeId, ShapeKind, StructId, StructKind, Trim};

/// A flat shape is made of no more shapes than this, and none nested deeper.
const MOST_PARTS: u32 = 1024;
const DEEPEST: u32 = 8;

pub(in crate::interp) struct Flat {
    pub(in crate::interp) kind: FlatKind,
    pub(in crate::interp) shape: ShapeId,
    /// What it counts for against the limit on values.
    pub(in crate::interp) steps: u64,
}

pub(in crate::interp) enum FlatKind {
    Number(Number),
    /// Bytes, or text in an encoding.
    Content {
        size: u64,
        trim: Box<Trim>,
        encoding: Option<Encoding>,
    },
    /// Each field that is shown, with its place in [`Names`](super::Names) and its offset.
    Struct(Box<[(u32, u64, Flat)]>),
    Array {
        count: u64,
        stride: u64,
        item: Box<Flat>,
    },
}

struct Lowering<'p> {
    code: &'p Code,
    program: &'p Program,
    parts: u32,
}

impl Flat {
    pub(super) fn of(code: &Code, program: &Program, id: ShapeId) -> Option<Flat> {
        Lowering { code, program, parts: 0 }.shape(id, 0)
    }
}

impl Lowering<'_> {
    fn shape(&mut self, shape: ShapeId, depth: u32) -> Option<Flat> {
        self.parts += 1;
        let size = self.program[shape].size.filter(|_| self.parts <= MOST_PARTS && depth <= DEEPEST)?;
        let (kind, steps) = match &self.program[shape].kind {
            ShapeKind::Window(window) if matches!(window.extent, Extent::Size(_)) && window.unpack.is_none() => {
                let encoding = match Content::of(self.program, window.inner) {
                    Content::Bytes => None,
                    Content::Text(encoding) => Some(encoding),
                    Content::Deferred => return None,
                };
                (FlatKind::Content { size, trim: Box::new(window.trim.clone()), encoding }, size / 16)
            }
            ShapeKind::Struct { id, args, parent: Parent::Holder, .. } if args.is_empty() => {
                let fields = self.fields(*id, depth)?;
                let steps = fields.iter().fold(0, |sum: u64, (.., field)| sum.saturating_add(field.steps));
                (FlatKind::Struct(fields), steps)
            }
            ShapeKind::Array(array) if array.name.is_none() => {
                let Length::Count(count) = &array.length else { return None };
                let (count, stride) = (count.as_u64()?, self.program[array.item].size.filter(|&size| size > 0)?);
                let item = Box::new(self.shape(array.item, depth + 1)?);
                let steps = count.saturating_mul(item.steps);
                (FlatKind::Array { count, stride, item }, steps)
            }
            _ => (FlatKind::Number(Number::of(self.program, shape)?), 0),
        };
        Some(Flat { kind, shape, steps: steps.saturating_add(1) })
    }

    fn fields(&mut self, id: StructId, depth: u32) -> Option<Box<[(u32, u64, Flat)]>> {
        let def = &self.program[id];
        if def.kind != StructKind::Record || def.endian.is_some() {
            return None;
        }
        let mut shown = Vec::new();
        for (name, field) in (self.code.first_names[id.0 as usize]..).zip(&def.fields) {
            let offset = field.offset.filter(|_| field.role == Role::Stored && !field.inline)?;
            let (shape, size) = (&self.program[field.shape], def.size?);
            shape.size.filter(|&own| offset.saturating_add(own) <= size)?;
            if matches!(shape.kind, ShapeKind::Padding(_)) {
                continue;
            }
            match self.shape(field.shape, depth + 1)? {
                flat if field.shown => shown.push((name, offset, flat)),
                // A hidden number has no errors to look for.
                Flat { kind: FlatKind::Number(_), .. } => {}
                _ => return None,
            }
        }
        Some(shown.into())
    }
}
