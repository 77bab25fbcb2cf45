//! The JSON form as a flat run of tokens in memory, from which another language can build its own objects.

use std::io;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::value::{Key, Kind, Number, Preview, Printer, Problems, Spot, Value, Walk, Writer};

/// All of a value, read at once by [`Value::tape`](crate::Value::tape). It borrows nothing.
pub struct Tape {
    /// A tag for each token, and then its content.
    bytes: Vec<u8>,
    /// The schema's names of fields, which have the even numbers.
    fields: Arc<FieldNames>,
    /// Names that came by the walk, which have the odd ones.
    others: IndexSet<Box<str>, FxBuildHasher>,
    /// The values that could not be read. Each is on the tape as its `$error` map.
    pub problems: Problems,
}

#[derive(Default)]
struct FieldNames(Vec<String>);

/// One step through the JSON form. Bytes are bytes, and floats are floats even where they are not finite.
#[derive(Copy, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Token<'t> {
    /// A null pointer.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer of up to 64 bits with its sign.
    Int(i64),
    /// Any other integer, in decimal digits.
    BigInt(&'t str),
    /// A float, widened exactly.
    Float(f64),
    /// Text, or the name of an enum's value or of a flag.
    Text(&'t str),
    /// Raw bytes.
    Bytes(&'t [u8]),
    /// The next value's name in a map, by a small number for [`Tape::name`].
    Name(u32),
    /// Opens a list.
    List,
    /// Opens a map.
    Map,
    /// Closes either.
    End,
}

mod tag {
    pub(super) const NULL: u8 = 0;
    pub(super) const FALSE: u8 = 1;
    pub(super) const TRUE: u8 = 2;
    pub(super) const INT: u8 = 3;
    pub(super) const BIG_INT: u8 = 4;
    pub(super) const F32: u8 = 5;
    pub(super) const F64: u8 = 6;
    pub(super) const TEXT: u8 = 7;
    pub(super) const BYTES: u8 = 8;
    pub(super) const NAME: u8 = 9;
    pub(super) const LIST: u8 = 10;
    pub(super) const MAP: u8 = 11;
    pub(super) const END: u8 = 12;
}

impl Tape {
    pub(crate) fn of(value: Value) -> Tape {
        let (bytes, fields, others, problems) = Default::default();
        let (mut tape, mut walk) = (Tape { bytes, fields, others, problems }, Walk::new(value));
        Recorder(&mut tape).value(&mut walk, value);
        Tape { problems: walk.finish(), ..tape }
    }

    /// The tokens, depth first.
    #[inline]
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || next_token(&mut rest))
    }

    /// The text of a [`Token::Name`] on this tape. It panics for any other number.
    pub fn name(&self, number: u32) -> &str {
        let index = number as usize / 2;
        if number.is_multiple_of(2) { &self.fields.0[index] } else { &self.others[index] }
    }
}

#[inline(always)]
fn next_token<'t>(rest: &mut &'t [u8]) -> Option<Token<'t>> {
    #[inline(always)]
    fn fixed<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
        rest.split_off(..N)?.try_into().ok()
    }
    fn run<'t>(rest: &mut &'t [u8]) -> Option<&'t [u8]> {
        let length = usize::from_ne_bytes(fixed(rest)?);
        rest.split_off(..length)
    }
    Some(match *rest.split_off_first()? {
        tag::NULL => Token::Null,
        tag::FALSE => Token::Bool(false),
        tag::TRUE => Token::Bool(true),
        tag::INT => Token::Int(i64::from_ne_bytes(fixed(rest)?)),
        tag::BIG_INT => Token::BigInt(str::from_utf8(run(rest)?).ok()?),
        tag::F32 => Token::Float(f32::from_ne_bytes(fixed(rest)?).into()),
        tag::F64 => Token::Float(f64::from_ne_bytes(fixed(rest)?)),
        tag::TEXT => Token::Text(str::from_utf8(run(rest)?).ok()?),
        tag::BYTES => Token::Bytes(run(rest)?),
        tag::NAME => Token::Name(u32::from_ne_bytes(fixed(rest)?)),
        tag::LIST => Token::List,
        tag::MAP => Token::Map,
        _ => Token::End,
    })
}

#[inline(always)]
fn put<const N: usize>(out: &mut Vec<u8>, tag: u8, content: [u8; N]) {
    out.push(tag);
    out.extend_from_slice(&content);
}

fn put_run(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    put(out, tag, bytes.len().to_ne_bytes());
    out.extend_from_slice(bytes);
}

#[inline(always)]
fn put_integer(out: &mut Vec<u8>, value: i128) {
    match i64::try_from(value) {
        Ok(small) => put(out, tag::INT, small.to_ne_bytes()),
        Err(_) => put_run(out, tag::BIG_INT, itoa::Buffer::new().format(value).as_bytes()),
    }
}

fn put_scalar(out: &mut Vec<u8>, kind: &Kind) {
    match kind {
        Kind::Bool(truth) => out.push(if *truth { tag::TRUE } else { tag::FALSE }),
        Kind::Int(value) | Kind::Enum { value, name: None } => put_integer(out, *value),
        Kind::BigInt(digits) => put_run(out, tag::BIG_INT, digits.as_bytes()),
        Kind::F32(number) => put(out, tag::F32, number.to_ne_bytes()),
        Kind::F64(number) => put(out, tag::F64, number.to_ne_bytes()),
        Kind::Text(text) => put_run(out, tag::TEXT, text.as_bytes()),
        Kind::Enum { name: Some(name), .. } => put_run(out, tag::TEXT, name.as_bytes()),
        Kind::Bytes(bytes) => put_run(out, tag::BYTES, bytes),
        Kind::Flags { names, rest, .. } => {
            out.push(tag::LIST);
            names.iter().for_each(|name| put_run(out, tag::TEXT, name.as_bytes()));
            if *rest != 0 {
                put_integer(out, *rest);
            }
            out.push(tag::END);
        }
        _ => out.push(tag::NULL),
    }
}

/// Adds the values that a walk visits.
struct Recorder<'t>(&'t mut Tape);

impl Recorder<'_> {
    fn value<'d>(&mut self, walk: &mut Walk<'d>, value: Value<'d>) {
        match value.kind() {
            kind @ (Kind::Array | Kind::Struct | Kind::Map) => {
                self.0.bytes.push(if matches!(kind, Kind::Array) { tag::LIST } else { tag::MAP });
                // Memory cannot fail to be written.
                _ = walk.write_children(value, 0, self);
            }
            Kind::Ref(path) => self.open_marker("$ref", &path),
            Kind::Error(error) => {
                self.open_marker("$error", &error.message);
                if let Some(found) = value.found() {
                    self.name("found");
                    self.value(walk, found);
                }
            }
            scalar => return put_scalar(&mut self.0.bytes, &scalar),
        }
        self.0.bytes.push(tag::END);
    }

    fn open_marker(&mut self, name: &str, text: &str) {
        self.0.bytes.push(tag::MAP);
        self.name(name);
        put_run(&mut self.0.bytes, tag::TEXT, text.as_bytes());
    }

    fn name(&mut self, name: &str) {
        let Tape { bytes, others, .. } = self.0;
        let index = others.get_index_of(name).unwrap_or_else(|| others.insert_full(name.into()).0);
        put(bytes, tag::NAME, (2 * index as u32 + 1).to_ne_bytes());
    }
}

impl<'d> Writer<'d> for Recorder<'_> {
    type Printer = TapePrinter;
    const TAKES_ALL_AT_ONCE: bool = true;

    fn child(&mut self, walk: &mut Walk<'d>, key: Key, value: Value<'d>) -> io::Result<()> {
        if let Key::Name(name) = key {
            self.name(name);
        }
        self.value(walk, value);
        Ok(())
    }

    fn printer(&mut self, preview: &Preview) -> Option<TapePrinter> {
        if self.0.fields.0.is_empty() {
            self.0.fields = preview.names.rendered(|names| FieldNames(names.all.clone()));
        }
        Some(TapePrinter::default())
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        self.0.bytes.extend_from_slice(text);
        Ok(())
    }
}

/// Adds the values that an emitter gives.
#[derive(Clone, Default)]
struct TapePrinter {
    bytes: Vec<u8>,
    item_start: usize,
}

impl TapePrinter {
    /// The bytes, after the name of the value that comes next.
    #[inline(always)]
    fn at(&mut self, spot: Spot) -> &mut Vec<u8> {
        if let Some(index) = spot.step.name() {
            put(&mut self.bytes, tag::NAME, (2 * index as u32).to_ne_bytes());
        }
        &mut self.bytes
    }
}

impl Printer for TapePrinter {
    fn begin_item(&mut self) {
        self.item_start = self.bytes.len();
    }

    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        put_scalar(self.at(spot), kind);
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        match number.into() {
            Kind::Int(value) => put_integer(self.at(spot), value),
            Kind::F32(number) => put(self.at(spot), tag::F32, number.to_ne_bytes()),
            other => self.scalar(spot, &other),
        }
    }

    fn ascii(&mut self, spot: Spot, text: &[u8]) {
        put_run(self.at(spot), tag::TEXT, text);
    }

    fn open(&mut self, spot: Spot, is_array: bool) {
        self.at(spot).push(if is_array { tag::LIST } else { tag::MAP });
    }

    fn close(&mut self, _is_array: bool, _children: u64) {
        self.bytes.push(tag::END);
    }

    fn end_item(&mut self, is_whole: bool) -> bool {
        if !is_whole {
            self.bytes.truncate(self.item_start);
        }
        is_whole
    }

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}
