//! From an entry's `offset` to bytes: the ROM, its segments, and addresses in the console's memory.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{as_word, field, native_type, number, word};
use crate::error::source::{Diagnostic, Span};
use crate::schema::front::Context;
use crate::schema::syntax::{Expr, ExprKind, Field, Name, Type, TypeKind};
use crate::schema::yaml::Node;

/// The top bytes that make an address segmented, even where that segment is not listed.
const SEGMENT_NUMBERS: std::ops::RangeInclusive<u32> = 0x01..=0x1F;

/// The settings of one config that place its entries.
pub(super) struct AddressSpace {
    /// The config's own, and then the project's.
    segments: Vec<Segment>,
    /// An address, and the ROM offset that is loaded there.
    vram: Option<(u32, u32)>,
    may_be_packed: bool,
}

#[derive(Copy, Clone)]
struct Segment {
    number: u32,
    /// None for one that is given by a file's name.
    rom_offset: Option<u32>,
    /// The project's config.yml lists it.
    is_shared: bool,
    span: Span,
}

/// An offset in a segment, or with none in the ROM.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub(super) segment: Option<u32>,
    offset: u32,
}

impl AddressSpace {
    pub(super) fn new(settings: Option<&Node>, shared: &[Node], cx: &mut Context) -> AddressSpace {
        let setting = |key| settings.and_then(|settings| settings.get(key));
        let listed = setting("segments").filter(|list| !list.is_null()).and_then(|list| cx.list(list));
        let own = listed.unwrap_or_default().iter().filter_map(|node| segment(node, cx));
        // A zero there only fills a gap in the numbers.
        let shared = (1..).zip(shared).filter_map(|(number, node)| {
            let start = as_word(node).filter(|&start| start != 0)?;
            Some(Segment { number, rom_offset: Some(start), is_shared: true, span: node.span })
        });
        AddressSpace {
            segments: own.chain(shared).collect(),
            vram: setting("vram").and_then(|vram| {
                let [address, offset] = ["addr", "offset"].map(|key| word(cx.required(vram, key)?, cx));
                address.zip(offset)
            }),
            may_be_packed: setting("no_compression").is_none(),
        }
    }

    pub(super) fn translate(&self, address: u32) -> Position {
        let top = address >> 24;
        let is_listed = top != 0 && self.segments.iter().any(|segment| segment.number == top);
        let first = self.segments.first().filter(|first| !first.is_shared).map(|first| first.number);
        let (segment, offset) = match self.vram {
            _ if is_listed || (first.is_some() && SEGMENT_NUMBERS.contains(&top)) => (Some(top), address & 0xFF_FFFF),
            Some((start, offset)) if address >= start => (None, (address - start).saturating_add(offset)),
            _ => (first, address),
        };
        Position { segment, offset }
    }

    /// Where `address` leads; it was written at `span`. A block that `is_packed` by itself lies in the
    /// ROM as it is, even where its segment starts with it and so looks packed.
    pub(super) fn locate(
        &self,
        address: u32,
        is_packed: bool,
        span: Span,
        blocks: &mut Blocks,
    ) -> Result<Location, Diagnostic> {
        let Position { segment, offset } = self.translate(address);
        let Some(number) = segment else { return Ok(blocks.in_rom(offset)) };
        let segment = self.segments.iter().find(|segment| segment.number == number);
        let Some(segment @ &Segment { rom_offset: Some(start), .. }) = segment else {
            let fault = if segment.is_some() { "is given by a file's name" } else { "is not listed" };
            return Err(Diagnostic::new(span, format!("segment 0x{number:X} {fault}"))
                .with_help(format!("write `- [0x{number:02X}, ROM_OFFSET]` in `segments`, under `:config`")));
        };
        blocks.shared_segments.extend(segment.is_shared.then_some(number));
        if is_packed {
            return Ok(blocks.in_rom(start.saturating_add(offset)));
        }
        Ok(Location { position: offset, ..blocks.segment(segment, start, self.may_be_packed) })
    }
}

fn segment(node: &Node, cx: &mut Context) -> Option<Segment> {
    let pair = node.as_list().and_then(<[Node]>::first_chunk::<2>);
    let [number, start] = cx.expect(node, "a segment's number and ROM offset, as in [0x06, 0x1000]", pair)?;
    let is_file = start.as_str().is_some() && start.as_int().is_none();
    let (number, rom_offset) = word(number, cx).zip(if is_file { Some(None) } else { word(start, cx).map(Some) })?;
    Some(Segment { number, rom_offset, is_shared: false, span: node.span })
}

/// A position in the bytes of a hidden field of the root.
pub(super) struct Location {
    field: String,
    /// It is named from inside a config's struct, and not from the root itself.
    is_nested: bool,
    position: u32,
}

impl Location {
    /// Reads `inner` here.
    pub(super) fn read(self, inner: Type) -> Type {
        let span = inner.span;
        let name = |text: String| Expr { kind: ExprKind::Name(text), span };
        let data = Some(match self.is_nested {
            true => Expr { kind: ExprKind::Member(name("_root".into()).into(), Name { text: self.field, span }), span },
            false => name(self.field),
        });
        Type { kind: TypeKind::At { offset: Some(number(self.position, span)), data, inner: Box::new(inner) }, span }
    }

    /// An expression for the bytes from here on.
    pub(super) fn rest(&self) -> String {
        format!("{}{}.slice({})", if self.is_nested { "_root." } else { "" }, self.field, self.position)
    }
}

/// The hidden fields that hold the bytes which entries lie in. All configs share them, so each is unpacked once.
pub(super) struct Blocks {
    /// Ends each one's name, so that no other field has that name.
    suffix: String,
    is_nested: bool,
    /// Those other than the ROM.
    used: BTreeMap<String, Type>,
    /// The field for a segment's ROM offset, and for whether it may be packed.
    segments: FxHashMap<(u32, bool), String>,
    /// The numbers that were looked up in config.yml.
    pub(super) shared_segments: BTreeSet<u32>,
    span: Span,
}

impl Blocks {
    /// `names` are those of the root's other fields.
    pub(super) fn new(names: &[&str], is_nested: bool, span: Span) -> Blocks {
        let similar = names.iter().filter(|name| ["rom", "segment_", "block_"].iter().any(|own| name.starts_with(own)));
        let underscores = similar.map(|name| name.len() - name.trim_end_matches('_').len() + 1).max();
        let (used, segments, shared_segments) = Default::default();
        Blocks { suffix: "_".repeat(underscores.unwrap_or(0)), is_nested, used, segments, shared_segments, span }
    }

    fn segment(&mut self, segment: &Segment, start: u32, may_be_packed: bool) -> Location {
        let key = (start, may_be_packed);
        if !self.segments.contains_key(&key) {
            let mut name = format!("segment_{}{}", segment.number, self.suffix);
            if self.used.contains_key(&name) {
                name = format!("segment_{}_{}{}", segment.number, self.segments.len(), self.suffix);
            }
            let contents = native_type(if may_be_packed { "n64.Segment" } else { "bytes[]" }, segment.span);
            self.add(name.clone(), start, contents);
            self.segments.insert(key, name);
        }
        self.start_of(self.segments[&key].clone())
    }

    /// The start of a field that reads `bytes` at `location`, which is in the ROM.
    pub(super) fn hold(&mut self, location: Location, bytes: Type) -> Location {
        let name = format!("block_{:X}{}", location.position, self.suffix);
        self.add(name.clone(), location.position, bytes);
        self.start_of(name)
    }

    /// The ROM, its boot checksums, and each segment or block that something lies in.
    pub(super) fn into_fields(self) -> impl Iterator<Item = Field> {
        let rom = (self.in_rom(0).field, native_type("n64.Rom", self.span));
        let boot = (format!("{}.boot", rom.0), self.placed(0, native_type("n64.Boot", self.span)));
        let hidden = |(text, ty): (String, Type)| Field { hidden: true, ..field(Name { text, span: ty.span }, ty) };
        [rom, boot].into_iter().chain(self.used).map(hidden)
    }

    fn add(&mut self, name: String, start: u32, ty: Type) {
        self.used.insert(name, self.placed(start, ty));
    }

    /// For a field of the root.
    fn placed(&self, start: u32, ty: Type) -> Type {
        Location { is_nested: false, ..self.in_rom(start) }.read(ty)
    }

    fn start_of(&self, field: String) -> Location {
        Location { field, is_nested: self.is_nested, position: 0 }
    }

    fn in_rom(&self, position: u32) -> Location {
        Location { position, ..self.start_of(format!("rom{}", self.suffix)) }
    }
}
