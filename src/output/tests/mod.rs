//! Compiled code and emitters must write what the general code and a walk write, and meet the same errors.

mod corpus;

use std::cell::Cell;
use std::io;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Format, Style, Subject};
use crate::interp::Code;
use crate::value::{Document, Key, Preview, Printer, Value, Walk, Writer};
use crate::{Options, Schema};

/// Fields for an item, whose first field is `n: u8`.
const FIELDS: &[&str] = &[
    "u8",
    "s16",
    "u24be",
    "u64",
    "s64be",
    "f16",
    "f32",
    "f64be",
    "bool",
    "Kind",
    "Marks",
    "uleb128",
    "sleb128",
    "vlq",
    "bits[3]",
    "bits[13]",
    "u16:5",
    "s8:3",
    "Kind:2",
    "pad[1]",
    "pad[n]",
    "char[3]",
    "char[n]",
    "char[u8]",
    "cstring",
    "bytes[2]",
    "bytes[n]",
    "u8[3]",
    "u16[n]",
    "s8[u8]",
    "f32[2][2]",
    "u8[20]",
    "Point",
    "Point[n]",
    "Padded",
    "Loose",
    "{ type: 'u8[]', size: n }",
    "Row(n)",
    "Child",
    "Nest",
    "Empty",
    "Point*",
    "u8[n]*",
    "Slice",
    "char*",
    "Item*",
    "{ type: Point*, width: u8, none: 1 }",
    "{ type: u16*, width: u8, base: _start }",
    "{ type: u8**, width: u8 }",
    "{ type: u16, if: n > 1 }",
    "{ type: u8, if: _root.version == 1 }",
    "{ type: u8, if: _parent.twice > n }",
    "{ type: u8, if: not _io.eof }",
    "{ type: u8, valid: _ < 3 }",
    "{ type: u8, valid: [0, 1, 2] }",
    "{ type: u8, valid: 0..3 }",
    "{ type: u8, hidden: true, valid: _ != 3 }",
    "{ type: u8, show: hex }",
    "{ type: u16, align: 2 }",
    "{ type: u16, at: n * 2 }",
    "{ type: Point, at: _start + 1 }",
    "{ type: Point, inline: true }",
    "{ type: 'u8[]', until: _ == 0 }",
    "{ type: 'u16[]', size: n }",
    "{ type: 'Loose[]', size: n * 2 }",
    "{ type: 'char[4]', encoding: utf-16le }",
    "{ type: 'bytes[]', size: n, codec: xor(1) }",
    "{ type: Point, size: n }",
    "{ magic: [0] }",
    "{ value: n * 3 - _index }",
    "{ value: 6 / n }",
    "{ value: n * 0.5 }",
    "{ value: 'if n == 0 then Kind::one else Kind(n)' }",
    "{ value: n != 0 && 6 % n == 0 }",
    "{ value: 'n ?? 1' }",
    "{ value: -n / 3 + -n % 3 + ~n }",
    "{ value: n << 62 }",
    "{ value: 0xffffffffffffffff - n }",
    "{ value: 'Marks(n) | Marks::high' }",
    "{ value: \"(if n < 2 then '0' else '') + n.to_s\" }",
    "{ value: 'f\"<{n}>\"' }",
    "{ value: '_parent.items[if _index > 0 then _index - 1 else 0].n' }",
    "{ value: _parent.items.size }",
    "{ value: _io.pos }",
    "{ value: n & 1 == 1, if: n != 2 }",
    "{ type: Point, if: n & 2 == 0 }",
    "Digits",
    "Counted",
    "{ switch: _root.version, cases: { 0: u16, _: 'bits[12]' } }",
    "Tagged",
    "Packed",
    "Ordered(n)",
    "Maybe",
    "Tree(n)",
    "Scaled",
    "Listed",
    "{ value: 'area(n, 3)' }",
    "{ type: cstring, in: _root, at: n }",
    "{ type: 'char[2]', valid: _ != \"ab\" }",
    "{ type: 'bytes[n]', hidden: true }",
    "{ type: 'Nest[]', size: n + 1, hidden: true }",
    "{ switch: n, cases: { 0: u8, 1: f32 } }",
    "{ switch: n, cases: { 0: u8, 1..3: Point, _: cstring } }",
    "{ switch: Kind(n), size: n + 1, cases: { zero: Empty, one: u16, two: Nest } }",
];

const TYPES: &str = "
  Point: { fields: { x: s8, y: u8 } }
  Padded: { align: natural, fields: { a: u8, b: u32, c: u8 } }
  Loose: { align: natural, fields: { a: u8, b: 'u8[a]', c: u16 } }
  Row: { params: { width: u8 }, fields: { cells: 'u8[width]' } }
  Child: { fields: { own: 'bytes[_parent.n]' } }
  Nest: { fields: { more: u8, inner: { type: Nest, if: more == 1 } } }
  Slice: { fields: { items: { type: 'u8[count]*', width: u8 }, count: u8 } }
  Digits:
    fields:
      all: { type: 'Point[]', until: _.x < 2 }
      ends: { value: 'all.first.y + all.last.y * all.size + all[1].x' }
      last: { value: all.last }
  Group:
    params: { before: u64 }
    fields: { low: { type: u8, valid: _ != 3 }, sum: { value: before + low } }
  Varint:
    fields:
      groups: { type: 'Group(if _index == 0 then 0 else groups[_index - 1].sum)[]', until: _.low < 2 }
      value: { value: groups.last.sum + groups.size }
  Counted: { fields: { head: Point, length: Varint, body: 'bytes[length.value + head.y % 3]' } }
  Tagged:
    fields:
      tag: bytes[1]
      text: char[1]
      body: { switch: text, cases: { \"\\x01\": u8, _: Empty } }
      same: { value: 'tag == [2]' }
  Packed:
    fields:
      tag: u8
      small: { type: s8, if: tag == 1 }
      real: { type: f32, if: is_real }
      text: { type: 'char[tag]', if: tag > 3 and tag < 9 }
      pair: { type: 'Packed[2]', if: tag == 3 }
      is_real: { value: tag == 2 }
      any: { value: 'small ?? real' }
      same: { value: small }
  Ordered:
    params: { order: u8 }
    endian: if order > 1 then 'big' else 'little'
    fields: { length: u16, body: 'bytes[length % 5]', point: Point }
  Maybe:
    fields:
      kind: u8
      head: { switch: kind, cases: { 0: Point, 1: Loose, _: Padded }, if: kind != 2 }
      point: { type: Point, if: kind > 1 }
      y: { value: point.y }
      body: 'bytes[(point.y ?? 1) % 4]'
  Tree:
    params: { left: u8 }
    fields:
      count: u8
      children: { type: 'Tree(left - 1)[]', until: _.is_leaf, if: left > 0 and count == 1 }
      is_leaf: { value: count != 1 }
      version: { value: _root.version }
  Scaled: { let: { whole: u8, part: s8 }, value: whole + part / 256.0 }
  Listed:
    fields:
      all: { type: 'Loose[]', until: _.a < 2 }
      body: 'bytes[all.size + all.last.a]'
      start: { value: _start + _io.size }
  Empty: { fields: {} }
functions:
  area: '(w, h) => w * h + _root.version'
enums:
  Kind: { type: u8, values: { zero: 0, one: 1, two: 2 } }
flags:
  Marks: { type: u8, values: { low: 1, high: 2 } }
";

fn schema(fields: &[&str], length: &str) -> String {
    let fields: String = fields.iter().enumerate().map(|(index, field)| format!("      f{index}: {field}\n")).collect();
    let root = format!("{{ version: u8, twice: {{ value: version * 2 }}, items: 'Item[{length}]', rest: 'bytes[]' }}");
    format!("format: test\ntypes:\n  Root:\n    fields: {root}\n  Item:\n    fields:\n      n: u8\n{fields}{TYPES}")
}

/// The text in a format, and the errors.
fn written(schema: &Schema, data: &[u8], options: &Options, format: Format, compact: bool) -> (String, Vec<String>) {
    let document = Document::new(schema, data, options).unwrap();
    let value = document.root().get("items").filter(|_| format != Format::Json).unwrap_or(document.root());
    let (mut walk, mut text) = (Walk::new(value), Vec::new());
    let subject = Subject { value, title: None, among_others: compact.then_some("a,b") };
    format.write(subject, Style { compact, ..Style::default() }, &mut walk, &mut text).unwrap();
    let mut text = String::from_utf8(text).unwrap();
    if format == Format::Tree {
        // Columns widen a page at a time, and the pages differ.
        text = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect();
    }
    let problems = walk.finish();
    (text, problems.errors.iter().map(ToString::to_string).chain([problems.more_errors.to_string()]).collect())
}

/// Counts the items that go the plain way, and those that an emitter gives.
#[derive(Clone, Default)]
struct Census {
    plain: usize,
    emitted: Vec<u8>,
}

impl<'d> Writer<'d> for Census {
    type Printer = Census;

    fn child(&mut self, _: &mut Walk<'d>, _: Key, _: Value<'d>) -> io::Result<()> {
        self.plain += 1;
        Ok(())
    }

    fn printer(&mut self, _: &Preview) -> Option<Census> {
        Some(Census::default())
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        self.emitted.extend(text);
        Ok(())
    }
}

impl Printer for Census {
    fn end_item(&mut self, is_whole: bool) -> bool {
        self.emitted.extend(is_whole.then_some(0));
        is_whole
    }

    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.emitted
    }
}

fn census(schema: &Schema, data: &[u8], options: &Options) -> Census {
    let document = Document::new(schema, data, options).unwrap();
    let (items, mut census) = (document.root().get("items").unwrap(), Census::default());
    Walk::new(items).write_children(items, 0, &mut census).unwrap();
    census
}

/// A schema as it is run, and the same one with nothing compiled.
fn both_ways(load: impl Fn() -> Option<Schema>) -> Option<[Schema; 2]> {
    let (compiled, mut general) = (load()?, load()?);
    general.code = Code::uncompiled(general.program());
    Some([compiled, general])
}

fn parsed(text: &str) -> [Schema; 2] {
    both_ways(|| Some(Schema::parse(text).unwrap())).unwrap()
}

fn assert_same(schemas: &[Schema; 2], data: &[u8], formats: &[(Format, bool)]) -> Result<(), TestCaseError> {
    for &(format, compact) in formats {
        let [quick, plain] =
            schemas.each_ref().map(|schema| written(schema, data, &Options::default(), format, compact));
        let first_difference = quick.0.lines().zip(plain.0.lines()).find(|(quick, plain)| quick != plain);
        prop_assert!(quick.0 == plain.0, "{format:?} differs: {first_difference:.300?}");
        prop_assert_eq!(quick.1, plain.1);
    }
    Ok(())
}

const FORMATS: [(Format, bool); 8] = [
    (Format::Json, true),
    (Format::Json, false),
    (Format::Jsonl, true),
    (Format::Jsonl, false),
    (Format::Csv, true),
    (Format::Csv, false),
    (Format::Tree, false),
    (Format::None, false),
];

/// Mostly small numbers, so that most sizes and offsets fit.
fn data(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed | 1;
    let byte = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        if (state >> 40).is_multiple_of(64) {
            (state >> 56) as u8
        } else {
            [0, 0, 0, 1, 1, 2, 2, 3][(state >> 61) as usize]
        }
    };
    (0..length).map(byte).collect()
}

#[test]
fn random_items_are_written_alike() {
    let (emitted, plain) = (Cell::new(0), Cell::new(0));
    for (index, &field) in FIELDS.iter().enumerate() {
        let config = Config {
            cases: 2,
            rng_seed: RngSeed::Fixed(index as u64),
            failure_persistence: None,
            max_shrink_iters: 20,
            ..Config::default()
        };
        let others = prop::collection::vec(prop::sample::select(FIELDS), 0..3);
        let cases = (others, prop::sample::select(&["", "300", "1100"][..]), any::<u64>(), 0..FORMATS.len());
        let outcome = TestRunner::new(config).run(&cases, |(mut fields, length, seed, format)| {
            fields.retain(|other| *other != field && *other != "Item*");
            fields.dedup();
            fields.insert(seed as usize % (fields.len() + 1), field);
            let schema = parsed(&schema(&fields, length));
            let data = data(seed, if field == "Item*" { 200 } else { 6000 });
            let census = census(&schema[0], &data, &Options::default());
            emitted.set(emitted.get() + census.emitted.len());
            plain.set(plain.get() + census.plain);
            assert_same(&schema, &data, &[(Format::Json, false), (Format::Jsonl, true), FORMATS[format]])
        });
        outcome.unwrap();
    }
    assert!(emitted.get() > plain.get(), "only {emitted:?} items were emitted, and {plain:?} did not");
}

#[test]
fn items_of_one_size_end_where_the_data_is_cut() {
    let schemas = parsed(
        "format: t
types:
  Root: { fields: { wide: u8, items: 'Item[3000]', last: u8 } }
  Item: { fields: { a: u8, b: { if: _root.wide == 1, type: u8 } } }",
    );
    let data = [1; 4002];
    assert_same(&schemas, &data, &FORMATS).unwrap();
    let document = Document::new(&schemas[0], &data, &Options::default()).unwrap();
    assert!(document.query("items[2500]").is_err());
}

/// Or else the test of random items would hold the general code against itself.
#[test]
fn passes_take_the_items_that_real_formats_have() {
    let kinds = ["Counted", "Packed", "Ordered(n)", "Maybe", "Tree(n)", "Scaled", "Listed", "Tagged", "Child", "Loose"];
    let others = ["{ type: cstring, in: _root, at: n }", "{ type: 'u8[]', size: n }", "{ type: Point*, width: u8 }"];
    for field in kinds.into_iter().chain(others) {
        let [schema, _] = parsed(&schema(&[field], "200"));
        let valid = |byte| if field == "Counted" && byte == 3 { 2 } else { byte };
        let data = Vec::from_iter(data(5, 20_000).into_iter().map(valid));
        let document = Document::new(&schema, &data, &Options::default()).unwrap();
        let items = document.root().get("items").unwrap();
        let passed = document.run(|machine| machine.passed_items(&items.child.node));
        assert!(passed.iter().all(|&count| count > 100), "of 200 items with {field}, only {passed:?} were passed");
    }
}

#[test]
fn sized_bodies_are_skipped_to_where_they_end() {
    let schema = parsed(&schema(&["Kind", "{ type: 'u16[]', size: n }"], ""));
    for length in 3000..3008 {
        assert_same(&schema, &data(3, length), &[(Format::Json, true), (Format::Tree, false)]).unwrap();
    }
}

#[test]
fn bare_floats_are_written_alike() {
    let schema = parsed("format: t\ntypes: { Root: { fields: { first: u8, items: 'f32[2000]' } } }");
    let floats = (0..2000u32).flat_map(|index| index.wrapping_mul(0x9E37_79B9).to_le_bytes());
    let data = Vec::from_iter([7].into_iter().chain(floats));
    assert_same(&schema, &data, &FORMATS).unwrap();
    assert_same(&schema, &data[..4003], &FORMATS).unwrap();
}

#[test]
fn batches_on_several_threads_come_out_in_order() {
    let schema = parsed(&schema(&["{ type: u8, valid: _ < 200 }", "u8[3]"], ""));
    let data = data(7, 160_000);
    assert!(census(&schema[0], &data, &Options::default()).emitted.len() > 15_000);
    assert!(census(&schema[1], &data, &Options::default()).emitted.is_empty());
    assert_same(&schema, &data, &[(Format::Json, false), (Format::Csv, true), (Format::Tree, false)]).unwrap();
}
