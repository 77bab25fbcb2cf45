//! The public API, with no command line.

#[path = "library/layers.rs"]
mod layers;
#[path = "library/serde.rs"]
mod serde_formats;
#[path = "library/streams.rs"]
mod streams;

use schema_decode::{Format, Kind, Limits, Options, OwnedDocument, Schema, Style, Token, Value};

fn schema(types: &str) -> Schema {
    Schema::parse(&format!("format: test\ntypes:\n  {types}\n")).unwrap()
}

fn records() -> Schema {
    schema("Root: { fields: { items: 'Item[]' } }\n  Item: { fields: { a: u32, b: u32 } }")
}

/// Item `n` has `a = n` and `b = !n`.
fn numbered(count: u32) -> Vec<u8> {
    (0..count).flat_map(|n| [n, !n]).flat_map(u32::to_le_bytes).collect()
}

fn limited(change: impl FnOnce(&mut Limits)) -> Options<'static> {
    let mut options = Options::default();
    change(&mut options.limits);
    options
}

fn text(value: Value, format: Format) -> String {
    let mut out = Vec::new();
    _ = value.write(format, Style::default(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn int(value: Value) -> i128 {
    let Kind::Int(number) = value.kind() else { panic!("{} is {:?}", value.path(), value.kind()) };
    number
}

#[test]
fn a_loop_over_a_million_records_fits_in_a_megabyte() {
    let (schema, bytes) = (records(), numbered(1_000_000));
    let document = schema.decode_with(&bytes, &limited(|limits| limits.memory = 1 << 20)).unwrap();
    let items = document.root().get("items").unwrap();
    for index in 0..1_000_000 {
        assert_eq!(int(items.item(index).unwrap().get("a").unwrap()), index.into());
    }
}

#[test]
fn each_query_has_its_own_budget() {
    let (schema, bytes) = (records(), numbered(200));
    let document = schema.decode_with(&bytes, &limited(|limits| limits.values = Some(5000))).unwrap();
    for _ in 0..1200 {
        assert_eq!(int(document.query("items.map(_.a).sum").unwrap()), 19_900);
    }
}

#[test]
fn a_query_that_passes_a_limit_spoils_no_other() {
    let (schema, bytes) = (records(), numbered(200));
    let document = schema.decode_with(&bytes, &limited(|limits| limits.values = Some(5000))).unwrap();
    let error = document.query("items.map(items.map(_.a).sum).sum").err().unwrap();
    assert!(error.to_string().contains("the limit of 5000 values"), "{error}");
    for document in [&document, &document.clone()] {
        assert_eq!(int(document.query("items.map(_.a).sum").unwrap()), 19_900);
    }
}

#[test]
fn values_outlast_what_was_cached_for_them() {
    let schema = schema(
        "Root: { fields: { first: Node, names: { for: 'n in 0..3', name: 'f\"n{n}\"', value: '[n, n * n]' } } }
  Node: { fields: { value: u32, next: Node* } }",
    );
    let bytes = Vec::from_iter((0..300_u32).flat_map(|n| [n, (n + 1) % 300 * 8]).flat_map(u32::to_le_bytes));
    let document = schema.decode_with(&bytes, &limited(|limits| limits.values = Some(5000))).unwrap();
    let mut kept =
        Vec::from_iter(std::iter::successors(document.root().get("first"), |node| node.get("next")).take(300));
    let names = document.root().get("names").unwrap();
    kept.extend([names.get("n2").unwrap(), names.entries()[1].1, kept[7].entries()[1].1]);
    kept.push(document.query("[first.next, first]").unwrap().item(0).unwrap());
    let describe = |value: &Value| {
        let first = value.get("value").or_else(|| value.item(1)).unwrap();
        (value.path(), value.type_name().into_owned(), int(first))
    };
    let before = Vec::from_iter(kept.iter().map(describe));
    // A call that passes a limit has all that was cached dropped.
    assert!(document.query("(0..10000).map(_ + first.value).sum").is_err());
    assert_eq!(Vec::from_iter(kept.iter().map(describe)), before);
    assert_eq!(Vec::from_iter(before[299..].iter().map(|value| value.2)), [299, 4, 1, 8, 1]);
}

#[test]
fn bookmarks_follow_the_edits_of_an_owned_document() {
    let mut owned = OwnedDocument::new(records(), numbered(3), &Options::default()).unwrap();
    let picked = owned.document().query("items.find(_.a == 2)").unwrap().anchored();
    let (item, a) = (picked.bookmark(), picked.get("a").unwrap().bookmark());
    // The first edit copies the bytes, and the second overwrites them.
    for number in [7, 8] {
        assert!(owned.assign(&[(a, &number.to_string())]).unwrap().is_empty());
        assert_eq!(owned.bytes()[16], number);
        assert_eq!(int(owned.document().at(item).unwrap().query("a + items.size").unwrap()), i128::from(number) + 3);
    }
    assert!(owned.assign(&[(a, "-1")]).is_err() && owned.bytes()[16] == 8);
    let old = owned.replace(numbered(2)).unwrap();
    assert!(old.document().at(item).is_none());
    assert!(matches!(owned.document().at(item).unwrap().kind(), Kind::Error(_)));
}

#[test]
fn a_tape_has_each_value_in_order() {
    let (schema, bytes) = (records(), numbered(5000));
    let tape = schema.decode(&bytes).unwrap().root().get("items").unwrap().tape();
    let spell = |token| if let Token::Name(name) = token { Token::Text(tape.name(name)) } else { token };
    let [a, b] = ["a", "b"].map(Token::Text);
    let items =
        (0..5000_u32).flat_map(|n| [Token::Map, a, Token::Int(n.into()), b, Token::Int((!n).into()), Token::End]);
    assert!(tape.tokens().map(spell).eq([Token::List].into_iter().chain(items).chain([Token::End])));
}
