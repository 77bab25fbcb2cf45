//! When two values are equal, and their hashes. Neither counts derived values.

use twox_hash::XxHash64;

use super::{Forest, Form, NodeId};
use crate::stack::with_stack;
use crate::value::{Content, TextId};

pub(super) fn mix(hash: u64, more: u64) -> u64 {
    XxHash64::oneshot(hash, &more.to_le_bytes())
}

impl Forest {
    pub(crate) fn hash_text(&self, text: TextId) -> u64 {
        XxHash64::oneshot(4, self.buf.text(text).as_bytes())
    }

    /// A link goes by the scalars of its target.
    pub(crate) fn hash(&self, node: NodeId) -> u64 {
        self.hash_at(node, 0)
    }

    fn hash_at(&self, node: NodeId, depth: u64) -> u64 {
        let Content::Group(group) = self.content(node) else { return self.hash_scalar(node, false) };
        if let Some(&known @ 1..) = self.hashes.borrow().get(group) {
            return known;
        }
        let counts = |part: &NodeId| !self.attributes(*part).is_derived;
        let hash = match self.form(node) {
            Form::Link(target) if self.form(target) == Form::Scalar => mix(8, self.hash_scalar(target, false)),
            Form::Link(target) => {
                const MOST_PARTS: usize = 64;
                let parts = self.parts(target).take(MOST_PARTS).filter(counts);
                parts.fold(8, |hash, part| mix(hash, self.hash_scalar(part, false)))
            }
            form => self.parts(node).filter(counts).fold(mix(9, self.tree(node).len() as u64), |hash, part| {
                let name = self.name(part).filter(|_| form == Form::Struct).map_or(0, |name| self.hash_text(name));
                mix(hash ^ name, with_stack(depth, || self.hash_at(part, depth + 1)))
            }),
        };
        let mut hashes = self.hashes.borrow_mut();
        hashes.resize(self.buf.groups.len(), 0);
        hashes[group] = hash;
        hash
    }

    /// With `is_narrow`, a float goes by its nearest of 32 bits, which its digits give whatever its width, and a whole
    /// one as an integer.
    pub(crate) fn hash_scalar(&self, node: NodeId, is_narrow: bool) -> u64 {
        let float = |wide: f64, narrow: f32| match if is_narrow { narrow.into() } else { wide } {
            number if number.is_nan() => mix(3, 1),
            number if is_narrow && number.fract() == 0.0 => mix(1, (number as i64).cast_unsigned()),
            number => mix(3, number.to_bits()),
        };
        match self.content(node) {
            Content::Null | Content::Error(_) | Content::Verbatim(..) | Content::Group(_) => 0,
            Content::Bool(truth) => mix(0, truth.into()),
            Content::Natural(value) => mix(1, value),
            Content::Negative(value) => mix(2 - u64::from(is_narrow), value.cast_unsigned()),
            Content::F32(number) => float(number.into(), number),
            Content::F64(number) => float(number, number as f32),
            Content::Decimal(narrow, wide) => float(wide, narrow),
            Content::Text(text) | Content::Symbol(text) | Content::BigInt(text) => self.hash_text(text),
            Content::Bytes(bytes) => XxHash64::oneshot(5, &self.buf.bytes[bytes]),
            Content::Flags(flags) => {
                let (names, rest) = &self.buf.flags[flags];
                names.iter().fold(mix(6, *rest as u64), |hash, &name| hash.wrapping_add(self.hash_text(name)))
            }
        }
    }

    fn are_equal_scalars(&self, one: NodeId, other: NodeId) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        match (self.content(one), self.content(other)) {
            (Content::Bytes(a), Content::Bytes(b)) => self.buf.bytes[a] == self.buf.bytes[b],
            (Content::F32(a), Content::F32(b) | Content::Decimal(b, _)) | (Content::Decimal(b, _), Content::F32(a)) => {
                same(a.into(), b.into())
            }
            (Content::F64(a), Content::F32(b)) | (Content::F32(b), Content::F64(a)) => {
                same(a, b.into()) || b.to_string().parse().is_ok_and(|read| same(a, read))
            }
            (Content::Natural(_) | Content::Negative(_), _) if self.stands_for(one, other) => true,
            (_, Content::Natural(_) | Content::Negative(_)) if self.stands_for(other, one) => true,
            (Content::Null, Content::Error(_)) | (Content::Error(_), Content::Null) => false,
            _ => self.hash_scalar(one, false) == self.hash_scalar(other, false),
        }
    }

    /// Whether an integer is another spelling of a float or of an enum's name.
    fn stands_for(&self, integer: NodeId, other: NodeId) -> bool {
        let integer = self.tree(integer).as_int().unwrap_or_default();
        let is_float = |number: f64| number.to_bits() == (integer as f64).to_bits();
        match self.content(other) {
            Content::F32(number) => is_float(number.into()),
            Content::F64(number) => is_float(number),
            Content::Symbol(name) => self.symbols.contains(&(name, integer)),
            _ => false,
        }
    }

    /// Whether two values are equal where neither has parts, or else none. `agree` judges the targets of links.
    pub(crate) fn are_equal_leaves(
        &self,
        [one, other]: [NodeId; 2],
        agree: &dyn Fn(NodeId, NodeId) -> bool,
    ) -> Option<bool> {
        match (self.form(one), self.form(other)) {
            (Form::Scalar, Form::Scalar) => Some(self.are_equal_scalars(one, other)),
            (Form::Link(one), Form::Link(other)) => Some(agree(one, other)),
            (one, other) => (one != other).then_some(false),
        }
    }

    pub(crate) fn are_equal(&self, both: [NodeId; 2], agree: &dyn Fn(NodeId, NodeId) -> bool) -> bool {
        let mut waiting = vec![both];
        while let Some(both @ [one, other]) = waiting.pop() {
            match self.are_equal_leaves(both, agree) {
                _ if both.iter().any(|&node| self.attributes(node).is_derived) => {}
                Some(true) => {}
                None if self.form(one) == Form::Struct => {
                    let (fields, before) = (self.fields(other), waiting.len());
                    waiting.extend(self.parts(one).map_while(|part| Some([part, fields.get(self, self.name(part))?])));
                    let shared = waiting.len() - before;
                    let is_whole = shared == self.tree(other).len() || self.attributes(one).is_partial;
                    if shared < self.tree(one).len() || !is_whole {
                        return false;
                    }
                }
                None if self.tree(one).len() == self.tree(other).len() => {
                    waiting.extend(self.parts(one).zip(self.parts(other)).map(<[NodeId; 2]>::from));
                }
                _ => return false,
            }
        }
        true
    }
}
