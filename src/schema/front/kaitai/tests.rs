//! Mistakes of form, and the characters that each is reported at.

use crate::error::source::FileId;
use crate::schema::front::Context;
use crate::schema::syntax::{Dialect, Module};

/// The module, and the text under each mistake.
fn read(text: &str) -> (Option<Module>, Vec<&str>) {
    let root = crate::schema::yaml::parse(text, FileId(0)).unwrap();
    let mut cx = Context::new("test", text, Dialect::Kaitai);
    let module = super::parse(&root, &mut cx);
    let mut spans: Vec<_> = cx.finish().into_iter().map(|mistake| mistake.span).collect();
    spans.sort();
    (module, spans.into_iter().map(|span| &text[span.start as usize..span.end as usize]).collect())
}

#[track_caller]
fn check(body: &str, expected: &[&str]) {
    assert_eq!(read(&format!("meta: {{ id: test, endian: le }}\n{body}")).1, expected, "{body}");
}

#[test]
fn names_have_one_form_and_one_owner() {
    check("seq: [{ id: Big, type: u1 }]\ntypes: { 2d: {} }\nenums: { e: { 1: a-b } }", &["Big", "2d", "a-b"]);
    check("params: [{ id: n }]\nseq: [{ id: n, type: u1 }]\ninstances: { n: { value: 1 } }", &["n", "n"]);
    check("enums: { e: { 1: a, 2: a, 0x1: b, 3: null, 4: 'null', 5: True } }", &["a", "0x1", "null"]);
    check("seq: [{ type: u1 }, { type: u1 }]", &[]);
}

#[test]
fn keys_must_suit_the_attribute() {
    for (attribute, expected) in [
        ("type: u1, sise: 4", &["sise"][..]),
        ("type: u1, -note: 4", &[]),
        ("type: u1, size: 4, pos: 0", &["size", "pos"]),
        ("size: 4, encoding: ASCII, enum: e", &["encoding", "enum"]),
        ("size: 4, size-eos: true", &["size-eos"]),
        ("size: 4, size-eos: false", &[]),
        ("size: 4, pad-right: 256, terminator: -1", &["256", "-1"]),
        ("type: u1, repeat: eos, repeat-expr: 2", &["repeat-expr"]),
        ("type: u1, repeat: until", &["until"]),
        ("type: str, size: 2", &["str"]),
        ("type: str, encoding: ASCII", &["str"]),
        ("type: body, process: zlib", &["body"]),
        ("size: 2, process: 'my.cipher(1, 2)'", &[]),
        ("size: 2, process: Rot-13", &["Rot-13"]),
        ("contents: [PK, 3, 300, 1.5]", &["300", "1.5"]),
        ("contents: PK, valid: 1", &["valid"]),
        ("type: u1, valid: { min: 1, max: 2, eq: 3 }", &["eq"]),
        ("type: u1, valid: { in-enum: true }", &["true"]),
        ("type: { switch-on: 1, cases: { [1]: u1, 2: [u2] } }", &["[1]", "[u2]"]),
    ] {
        check(&format!("seq: [{{ id: a, {attribute} }}]"), expected);
    }
    check("instances: { a: { value: 1, type: u1 } }", &["type"]);
}

#[test]
fn meta_is_checked() {
    assert_eq!(read("meta: { title: x }").1, ["title"]);
    assert_eq!(read("meta: { id: a, endian: big, bit-endian: msb }").1, ["big", "msb"]);
    for (version, is_valid) in
        [("'0.10'", true), ("0.10", false), ("0.11.0", true), ("0.5", false), ("0.12", false), ("0.09", false)]
    {
        assert_eq!(read(&format!("meta: {{ id: a, ks-version: {version} }}")).1.is_empty(), is_valid, "{version}");
    }
}

#[test]
fn undeclared_types_are_looked_for_as_files() {
    let imports = |meta: &str| -> Vec<_> {
        let text = format!(
            "meta: {{ id: a, imports: [/common/vlq], {meta} }}
seq: [{{ type: vlq }}, {{ type: inner }}, {{ type: 'other::part' }}, {{ type: other }}, {{ type: a }}]
types: {{ inner: {{}} }}"
        );
        read(&text).0.unwrap().imports.into_iter().map(|import| (import.path.text, import.optional)).collect()
    };
    assert_eq!(imports(""), [("/common/vlq".to_owned(), false), ("other".to_owned(), true)]);
    assert_eq!(imports("ks-opaque-types: false"), [("/common/vlq".to_owned(), false)]);
}
