//! Visitors, formats, diffs, tables and diagnostics.

use std::ops::Range;

use schema_decode::{
    DiffOptions, Error, Flow, Format, Imported, InputFile, Key, Kind, Op, Options, OwnedDocument, Schema, Storage,
    Style, Value, Visitor,
};

use super::{int, limited, numbered, records, schema, text};

/// Notes each value's key, and answers by it.
struct Log<F>(Vec<String>, F);

impl<F: FnMut(Option<Key>) -> Flow> Visitor for Log<F> {
    fn enter(&mut self, key: Option<Key>, _: &Kind, range: Option<Range<u64>>) -> Flow {
        let name = match key {
            Some(Key::Name(name)) => name.to_owned(),
            Some(Key::Index(index)) => index.to_string(),
            None => "root".to_owned(),
        };
        self.0.push(format!("{name}@{}", range.unwrap().start));
        self.1(key)
    }

    fn leave(&mut self) {
        self.0.push("end".to_owned());
    }
}

#[test]
fn a_visitor_may_skip_and_stop() {
    let (schema, bytes) = (records(), numbered(9));
    let mut log = Log(Vec::new(), |key: Option<Key>| match key {
        Some(Key::Index(1)) => Flow::Skip,
        Some(Key::Index(2)) => Flow::Stop,
        _ => Flow::Continue,
    });
    assert!(schema.decode(&bytes).unwrap().root().visit(&mut log).errors.is_empty());
    assert_eq!(log.0.join(" "), "root@0 items@0 0@0 a@0 b@4 end 1@8 2@16");
}

#[test]
fn a_visitor_may_use_the_document_and_keep_its_values() {
    let (schema, bytes) = (records(), numbered(50));
    let (document, mut kept) = (schema.decode(&bytes).unwrap(), Vec::<Value>::new());
    let mut log = Log(Vec::new(), |key: Option<Key>| {
        if let Some(Key::Index(index)) = key {
            kept.push(document.query(&format!("[items[{index}]]")).unwrap().item(0).unwrap());
        }
        Flow::Continue
    });
    assert!(document.root().visit(&mut log).errors.is_empty());
    assert!(kept.iter().map(|item| int(item.get("a").unwrap())).eq(0..50));
}

#[test]
fn items_go_both_ways() {
    let (schema, bytes) = (records(), numbered(5));
    let document = schema.decode(&bytes).unwrap();
    let numbers = document.query("items").unwrap().items().skip(1).map(|item| int(item.get("a").unwrap()));
    assert!(numbers.eq(1..5));
    assert_eq!(document.query("items").unwrap().items().next_back().unwrap().path(), "items[4]");
}

#[test]
fn an_owned_document_takes_its_inputs_to_another_thread() {
    let schema = "format: t\ninputs: { names: { type: 'char[]' } }\ntypes: { Root: { fields: { n: u8, name: { value: names } } } }";
    let (names, mut options) = (b"Amy".to_vec(), Options::default());
    options.inputs.push(InputFile { input: "names".into(), file_name: "names".into(), bytes: &names });
    let owned = OwnedDocument::new(Schema::parse(schema).unwrap(), [7], &options).unwrap();
    drop(names);
    let n = owned.root().get("n").unwrap().bookmark();
    assert!(owned.document().clone().at(n).is_none());
    let thread = std::thread::spawn(move || {
        (int(owned.document().at(n).unwrap()), text(owned.root(), Format::Jsonl), owned.set(&["n=9"]).unwrap().bytes)
    });
    assert_eq!(thread.join().unwrap(), (7, "{\"n\":7,\"name\":\"Amy\"}\n".to_owned(), vec![9]));
}

#[test]
fn every_format_is_written_and_tells_of_errors() {
    let (schema, bytes) = (records(), numbered(2));
    let document = schema.decode(&bytes[..14]).unwrap();
    for name in ["tree", "json", "jsonl", "yaml", "csv", "hex", "gaps", "html", "none"] {
        let mut out = Vec::new();
        let problems = document.root().write(name.parse().unwrap(), Style::default(), &mut out).unwrap();
        assert_eq!((&*problems.errors[0].path, out.is_empty()), ("items[1].b", name == "none"), "{name}");
    }
    let full = document.root().write(Format::Json, Style::default(), &mut [0; 4].as_mut_slice());
    assert!(matches!(full, Err(Error::Write(_))));
}

#[test]
fn a_diff_aligns_items_and_tells_what_it_could_not_read() {
    let (schema, old) = (records(), numbered(4));
    let mut new = [&old[..8], &old[16..], &[1]].concat();
    new[20] = 0;
    let (old, new) = (schema.decode(&old).unwrap(), schema.decode(&new).unwrap());
    let diff = old.root().diff(&new.root(), &DiffOptions::default()).unwrap();
    let changes = Vec::from_iter(diff.changes.iter().map(|change| (change.op, &*change.path)));
    assert_eq!(changes[..2], [(Op::Removed, "items[1]"), (Op::Changed, "items[2].b")]);
    assert_eq!(diff.problems.map(|problems| problems.errors.len()), [0, 1]);
}

#[test]
fn a_table_says_where_each_number_lies() {
    let item = "Item: { align: natural, fields: { kind: 'u8:3', at: 's16be[2]', name: 'char[2]', mass: f32 } }";
    let schema = schema(&format!("Root: {{ fields: {{ n: u8, items: 'Item[2]', rest: 'Root*[1]' }} }}\n  {item}"));
    let document = schema.decode(&[0; 40]).unwrap();
    let table = document.query("items").unwrap().table().unwrap();
    let columns =
        table.columns.iter().map(|it| (&*it.path, it.range.clone(), it.storage, it.is_big_endian, it.bits.clone()));
    let expected = [
        ("kind", 0..1, Storage::Unsigned, false, Some(0..3)),
        ("at[0]", 2..4, Storage::Signed, true, None),
        ("at[1]", 4..6, Storage::Signed, true, None),
        ("name", 6..8, Storage::Bytes, false, None),
        ("mass", 8..12, Storage::Float, false, None),
    ];
    assert_eq!((table.stride, table.bytes.len(), Vec::from_iter(columns)), (12, 24, expected.to_vec()));
    assert!(document.query("rest").unwrap().table().is_none());
}

#[test]
fn errors_have_their_places_and_name_no_option() {
    let Err(Error::Schema(error)) = Schema::parse("format: t\ntypes:\n  Root: { fields: { a: u33 } }") else {
        panic!()
    };
    let place = error.mistakes().next().unwrap().location.unwrap();
    assert_eq!((place.line, place.column, &place.text[place.span]), (3, 24, "u33"));

    let (schema, bytes) = (records(), numbered(200));
    let document = schema.decode_with(&bytes[..1599], &limited(|limits| limits.values = Some(100))).unwrap();
    let Err(Error::Data(cut)) = document.query("items[199].b") else { panic!() };
    assert_eq!((cut.offset, cut.length, schema.locate(&cut).unwrap().line), (1596, 4, 4));
    let Err(Error::Data(limit)) = document.query("items.map(_.a).sum") else { panic!() };
    assert!(limit.help.as_ref().unwrap().ends_with("raise the limit with `Limits::values`"));
}

#[test]
fn an_imported_header_decodes() {
    let imported = Imported::from_c("struct Pair { char a; short b; };", "pair", None).unwrap();
    let schema = Schema::parse(&imported.schema).unwrap();
    assert_eq!(int(schema.decode(&[1, 0, 2, 0]).unwrap().query("b").unwrap()), 2);
}

#[test]
fn a_long_array_equals_its_snapshot_until_it_changes() {
    let (schema, mut bytes, mut snapshot) = (records(), numbered(1000), Vec::new());
    assert!(schema.decode(&bytes).unwrap().root().write_snapshot(&mut snapshot).unwrap().errors.is_empty());
    let snapshot = String::from_utf8(snapshot).unwrap();
    let diff =
        |text: &str, bytes: &[u8]| schema.decode(bytes)?.root().diff_from_snapshot(text, &DiffOptions::default());
    assert!(diff(&snapshot, &bytes).unwrap().changes.is_empty());
    bytes[8 * 512] = 1;
    let json: serde_json::Value = serde_json::from_str(&diff(&snapshot, &bytes).unwrap().to_json()).unwrap();
    assert_eq!(json, serde_json::json!([{ "op": "changed", "path": "items[512].a", "old": 512, "new": 513 }]));
    let damaged = diff(&snapshot.replacen("a: 0", "a: <0>", 1), &bytes).unwrap_err();
    assert!(damaged.to_string().starts_with("line 6 of the snapshot: expected pairs"), "{damaged}");
}

#[test]
fn items_that_overlap_share_their_parts_in_a_snapshot() {
    let schema =
        schema("Root: { fields: { items: 'Item[300]' } }\n  Item: { size: 2, fields: { a: 'u8[2]', b: 'u8[2]' } }");
    let mut snapshot = Vec::new();
    _ = schema.decode(&[0; 602]).unwrap().root().write_snapshot(&mut snapshot).unwrap();
    assert_eq!(String::from_utf8(snapshot).unwrap().matches("a: -> ").count(), 299);
}

#[test]
fn an_image_is_drawn() {
    let image = "{ image: { format: L8, width: 1, height: 1, data: pixels } }";
    let schema = schema(&format!("Root: {{ fields: {{ pixels: 'bytes[4]', picture: {image} }} }}"));
    let document = schema.decode(&[1, 2, 3, 4]).unwrap();
    let picture = document.query("picture").unwrap();
    assert!(picture.png().unwrap().unwrap().starts_with(b"\x89PNG") && document.root().png().is_none());
    assert_eq!(picture.dds().unwrap().unwrap().len(), 128 + 4);
}
