//! The tree's spans and scalars, its limits, and the wording of YAML's traps.

use super::*;
use crate::error::source::{Diagnostic, FileId};

fn tree(text: &str) -> Node {
    parse(text, FileId(0)).unwrap()
}

fn error(text: &str) -> Diagnostic {
    parse(text, FileId(0)).unwrap_err()
}

fn slice(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

#[test]
fn spans_count_bytes() {
    let text = "# é\ngröße: 'ü' # it's\ndoc: |\n  naïve ☃\nnext: [a, ß] # ö\nlast: word\n";
    let root = tree(text);
    for (key, written) in [("größe", "'ü'"), ("next", "[a, ß]"), ("last", "word")] {
        assert_eq!(slice(text, root.get(key).unwrap().span), written);
    }
}

#[test]
fn scalars_keep_their_spelling() {
    let root = tree("a:\nb: NULL\nc: 'null'\nd: [0X1F, 1_000, 0b01, 0o7, -2, '3', _1, 0x-1]");
    assert_eq!(root.get("a").unwrap().as_str(), None);
    assert_eq!(root.get("b").unwrap().as_str(), Some("NULL"));
    assert!(root.get("b").unwrap().is_null() && !root.get("c").unwrap().is_null());
    let numbers: Vec<_> = root.get("d").unwrap().one_or_many().iter().map(Node::as_int).collect();
    assert_eq!(numbers, [Some(31), Some(1000), Some(1), Some(7), Some(-2), Some(3), None, None]);
}

#[test]
fn merged_keys_yield_to_own_keys() {
    let root = tree("a: &a { x: 1, y: 2 }\nb: { <<: *a, y: 3 }");
    let entries = root.get("b").unwrap().as_map().unwrap();
    let entries: Vec<_> = entries.iter().map(|(key, value)| (key.as_str().unwrap(), value.as_int().unwrap())).collect();
    assert_eq!(entries, [("x", 1), ("y", 3)]);
}

#[test]
fn a_duplicate_key_is_reported_at_the_second() {
    let error = error("a: 1\na: 2");
    assert_eq!((error.message.as_str(), error.span.start), ("duplicate key `a`", 5));
}

#[test]
fn limits_are_named() {
    let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(error(&format!("a0: &a0 x\n{doubling}")).message.contains("limit of 16 MiB"));
    assert!(error(&"[".repeat(20_000)).message.contains("limit of 128 levels"));
    assert!(error(&"- ".repeat(20_000)).message.contains("limit of 128 levels"));
    assert!(error("a: &a [*a]").message.contains("alias"));
}

#[test]
fn traps_name_their_cause() {
    for (text, cause) in [
        ("a: { type: u8[n], doc: x }", "takes a bracket"),
        ("a: { type: u8[] }", "takes a bracket"),
        ("value: x ? 1 : 2", "a ? b : c"),
        ("a: { value: x ? 1 : 2 }", "a ? b : c"),
        ("if: !b\nc: 1", "tag"),
        ("a: { if: !b }", "tag"),
        ("if: !(a && b)", "tag"),
        ("value: \"a\" + b", "more follows"),
        ("a:\n\tb: 1", "tab"),
        ("a: { type: “u8[2]” }", "curly"),
        ("a:\n    b: 1\n  c: 2", "indentation"),
        ("a: 'open\nb: 1", "not closed"),
    ] {
        let message = error(text).message;
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn loose_text_keeps_its_values_and_its_places() {
    let text = "\
doc: |
  'not a quote
  key: [nor a list
bare: it goes
  \"on
'é': &a
  - list: [1, # it's ]
2, 'a
    ]''b']
    text: \"one \\\"
    two

three\"# note
    map: {
  x: it's
}
last: word
";
    assert!(parse(text, FileId(0)).is_err());
    let root = parse_loosely(text, FileId(0)).unwrap();
    assert_eq!(root.get("doc").unwrap().as_str(), Some("'not a quote\nkey: [nor a list\n"));
    assert_eq!(root.get("bare").unwrap().as_str(), Some("it goes \"on"));
    let item = &root.get("é").unwrap().one_or_many()[0];
    let list = item.get("list").unwrap().one_or_many();
    assert_eq!(Vec::from_iter(list.iter().filter_map(Node::as_str)), ["1", "2", "a ]'b"]);
    assert_eq!(item.get("text").unwrap().as_str(), Some("one \" two\nthree"));
    assert_eq!(slice(text, list[1].span), "2");
    assert_eq!(slice(text, item.get("map").unwrap().span), "{\n  x: it's\n}");
    assert_eq!(slice(text, root.get("last").unwrap().span), "word");

    for (end, _) in text.char_indices() {
        let (strict, loose) = (parse(&text[..end], FileId(0)), parse_loosely(&text[..end], FileId(0)));
        if let Err(error) = loose {
            assert_eq!(error.span, strict.unwrap_err().span);
        }
    }
}
