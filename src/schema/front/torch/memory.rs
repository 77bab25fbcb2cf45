//! From an entry's `offset` to bytes: the ROM, its segments, and addresses in the console's memory.

use std::collections::BTreeMap;

use super::{Entry, field, native_type, number, word};
use crate::error::source::{Diagnostic, Span};
use crate::schema::front::Context;
use crate::schema::syntax::{Expr, ExprKind, Field, Name, Type, TypeKind};
use crate::schema::yaml::Node;

/// The top bytes that make an address segmented, even where that segment is not listed.
const SEGMENT_NUMBERS: std::ops::RangeInclusive<u32> = 0x01..=0x1F;

/// The settings that place entries, and the hidden fields that hold the bytes they lie in.
pub(super) struct AddressSpace {
    segments: Vec<Segment>,
    /// An address, and the ROM offset that is loaded there.
    vram: Option<(u32, u32)>,
    may_be_packed: bool,
    /// Ends each hidden field's name, so that no entry has that name.
    suffix: String,
    /// The hidden fields, other than the ROM, that something lies in.
    used: BTreeMap<String, Type>,
    span: Span,
}

#[derive(Copy, Clone)]
struct Segment {
    number: u32,
    /// None for one that is given by a file's name, which only the project's own list turns into an offset.
    rom_offset: Option<u32>,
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

impl AddressSpace {
    pub(super) fn new(settings: Option<&Node>, entries: &[Entry], span: Span, cx: &mut Context) -> AddressSpace {
        let setting = |key| settings.and_then(|settings| settings.get(key));
        let listed = setting("segments").filter(|list| !list.is_null()).and_then(|list| cx.list(list));
        let names = entries.iter().map(|entry| &entry.name.text);
        let similar = names.filter(|name| ["rom", "segment_", "block_"].iter().any(|own| name.starts_with(own)));
        let underscores = similar.map(|name| name.len() - name.trim_end_matches('_').len() + 1).max();
        AddressSpace {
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

    /// The segment that `address` lies in, with the position there; with no segment, a ROM offset.
    fn translate(&self, address: u32) -> (Option<u32>, u32) {
        let top = address >> 24;
        let is_listed = top != 0 && self.segments.iter().any(|segment| segment.number == top);
        match (self.segments.first(), self.vram) {
            (Some(_), _) if is_listed || SEGMENT_NUMBERS.contains(&top) => (Some(top), address & 0xFF_FFFF),
            (_, Some((start, offset))) if address >= start => (None, (address - start).saturating_add(offset)),
            (first, _) => (first.map(|first| first.number), address),
        }
    }

    /// Whether two addresses lead to the same byte.
    pub(super) fn are_same(&self, a: u32, b: u32) -> bool {
        self.translate(a) == self.translate(b)
    }

    /// Where `address` leads; it was written at `span`. A block that `is_packed` by itself lies in the
    /// ROM as it is, even where its segment starts with it and so looks packed.
    pub(super) fn locate(&mut self, address: u32, is_packed: bool, span: Span) -> Result<Location, Diagnostic> {
        let (number, position) = self.translate(address);
        let Some(number) = number else { return Ok(self.in_rom(position)) };
        let segment = self.segments.iter().find(|segment| segment.number == number);
        let Some(&Segment { rom_offset: Some(start), span: listed_at, .. }) = segment else {
            let fault = if segment.is_some() { "is given by a file's name" } else { "is not listed" };
            return Err(Diagnostic::new(span, format!("segment 0x{number:X} {fault}"))
                .with_help(format!("write `- [0x{number:02X}, ROM_OFFSET]` in `segments`, under `:config`")));
        };
        if is_packed {
            return Ok(self.in_rom(start.saturating_add(position)));
        }
        let field = format!("segment_{number}{}", self.suffix);
        let contents = native_type(if self.may_be_packed { "n64.Segment" } else { "bytes[]" }, listed_at);
        self.used.insert(field.clone(), self.in_rom(start).read(contents));
        Ok(Location { field, position })
    }

    /// The start of a hidden field that reads `bytes` at `location`, which is in the ROM.
    pub(super) fn hold(&mut self, location: Location, bytes: Type) -> Location {
        let field = format!("block_{:X}{}", location.position, self.suffix);
        self.used.insert(field.clone(), location.read(bytes));
        Location { field, position: 0 }
    }

    /// The ROM, its boot checksums, and each segment or block that something lies in.
    pub(super) fn into_fields(self) -> impl Iterator<Item = Field> {
        let rom = (self.in_rom(0).field, native_type("n64.Rom", self.span));
        let boot = (format!("{}.boot", rom.0), self.in_rom(0).read(native_type("n64.Boot", self.span)));
        let hidden = |(text, ty): (String, Type)| Field { hidden: true, ..field(Name { text, span: ty.span }, ty) };
        [rom, boot].into_iter().chain(self.used).map(hidden)
    }

    fn in_rom(&self, position: u32) -> Location {
        Location { field: format!("rom{}", self.suffix), position }
    }
}

fn segment(node: &Node, cx: &mut Context) -> Option<Segment> {
    let pair = node.as_list().and_then(<[Node]>::first_chunk::<2>);
    let [number, start] = cx.expect(node, "a segment's number and ROM offset, as in [0x06, 0x1000]", pair)?;
    let is_file = start.as_str().is_some() && start.as_int().is_none();
    let (number, rom_offset) = word(number, cx).zip(if is_file { Some(None) } else { word(start, cx).map(Some) })?;
    Some(Segment { number, rom_offset, span: node.span })
}
