//! From an entry's `offset` to bytes: the ROM, its segments, and addresses in the console's memory.

use std::collections::BTreeMap;

use super::{Entry, field, native_type, number, word};
use crate::error::source::{Diagnostic, Span};
use crate::schema::front::Context;
use crate::schema::syntax::{Expr, ExprKind, Field, Name, Type, TypeKind};
use crate::schema::yaml::Node;

/// The numbers that an address's top byte gives to a segment.
const SEGMENT_NUMBERS: std::ops::RangeInclusive<u32> = 0x01..=0x1F;

/// The settings that place entries, and the hidden fields that hold the bytes they lie in.
pub(super) struct Memory {
    segments: Vec<Segment>,
    /// An address, and the ROM offset that is loaded there.
    vram: Option<(u32, u32)>,
    may_be_packed: bool,
    /// Ends each hidden field's name, so that no entry has that name.
    suffix: String,
    used: BTreeMap<u32, Segment>,
    span: Span,
}

#[derive(Copy, Clone)]
struct Segment {
    number: u32,
    rom_offset: u32,
    span: Span,
}

/// A position in the bytes of a hidden field.
pub(super) struct Location {
    pub(super) field: String,
    pub(super) position: u32,
}

impl Location {
    /// Reads `inner` here.
    pub(super) fn read(self, inner: Type) -> Type {
        let span = inner.span;
        let data = Some(Expr { kind: ExprKind::Name(self.field), span });
        Type { kind: TypeKind::At { offset: Some(number(self.position, span)), data, inner: Box::new(inner) }, span }
    }
}

impl Memory {
    pub(super) fn new(settings: Option<&Node>, entries: &[Entry], span: Span, cx: &mut Context) -> Memory {
        let setting = |key| settings.and_then(|settings| settings.get(key));
        let listed = setting("segments").filter(|list| !list.is_null()).and_then(|list| cx.list(list));
        let names = entries.iter().map(|entry| &entry.name.text);
        let similar = names.filter(|name| name.starts_with("rom") || name.starts_with("segment_"));
        let underscores = similar.map(|name| name.len() - name.trim_end_matches('_').len() + 1).max();
        Memory {
            segments: listed.unwrap_or_default().iter().filter_map(|node| segment(node, cx)).collect(),
            vram: setting("vram").and_then(|vram| {
                let [address, offset] = ["addr", "offset"].map(|key| word(cx.required(vram, key)?, cx));
                address.zip(offset)
            }),
            may_be_packed: setting("no_compression").is_none(),
            suffix: "_".repeat(underscores.unwrap_or(0)),
            used: BTreeMap::new(),
            span,
        }
    }

    /// Where `address` leads; it was written at `span`.
    pub(super) fn locate(&mut self, address: u32, span: Span) -> Result<Location, Diagnostic> {
        let Some(first) = self.segments.first() else {
            let position = match self.vram {
                Some((start, offset)) if address >= start => (address - start).saturating_add(offset),
                _ => address,
            };
            return Ok(Location { field: self.rom_name(), position });
        };
        let (number, position) = match address >> 24 {
            number if SEGMENT_NUMBERS.contains(&number) => (number, address & 0xFF_FFFF),
            _ => (first.number, address),
        };
        let segment = self.segments.iter().find(|segment| segment.number == number).ok_or_else(|| {
            Diagnostic::new(span, format!("0x{address:X} lies in segment 0x{number:X}, which is not listed"))
                .with_help(format!("add `- [0x{number:02X}, ROM_OFFSET]` to `segments`, under `:config`"))
        })?;
        self.used.insert(number, *segment);
        Ok(Location { field: self.segment_name(number), position })
    }

    /// The ROM, and each segment that something lies in.
    pub(super) fn into_fields(self) -> Vec<Field> {
        let hidden = |text, ty: Type| Field { hidden: true, ..field(Name { text, span: ty.span }, ty) };
        let contents = if self.may_be_packed { "n64.Segment" } else { "bytes[]" };
        let segments = self.used.values().map(|segment| {
            let start = Location { field: self.rom_name(), position: segment.rom_offset };
            hidden(self.segment_name(segment.number), start.read(native_type(contents, segment.span)))
        });
        let boot = Location { field: self.rom_name(), position: 0 }.read(native_type("n64.Boot", self.span));
        let rom = hidden(self.rom_name(), native_type("n64.Rom", self.span));
        [rom, hidden(format!("{}.boot", self.rom_name()), boot)].into_iter().chain(segments).collect()
    }

    fn rom_name(&self) -> String {
        format!("rom{}", self.suffix)
    }

    fn segment_name(&self, number: u32) -> String {
        format!("segment_{number}{}", self.suffix)
    }
}

fn segment(node: &Node, cx: &mut Context) -> Option<Segment> {
    let pair = node.as_list().and_then(<[Node]>::first_chunk::<2>);
    let [number, rom_offset] = cx.expect(node, "a segment's number and ROM offset, as in [0x06, 0x1000]", pair)?;
    let (number, rom_offset) = word(number, cx).zip(word(rom_offset, cx))?;
    Some(Segment { number, rom_offset, span: node.span })
}
