//! Items keep what is theirs, values that are left alone stay, and pointers lead where they are aimed.

use schema_decode::{Options, Schema};
use serde_json::json;

use super::{encode, set, with_fields};

fn with_types(types: &str) -> Schema {
    Schema::parse(&format!("format: t\npointer: 1\ntypes:\n{types}")).unwrap()
}

fn people(key: &str) -> Schema {
    with_types(&format!(
        "  Root: {{ fields: {{ all: {{ type: 'One[]'{key} }} }} }}
  One: {{ fields: {{ id: u8, hp: u8, secret: {{ type: u8, hidden: true }} }} }}"
    ))
}

#[test]
fn items_that_are_moved_and_edited_keep_their_hidden_fields() {
    let tree = json!({ "all": [{ "id": 2, "hp": 50 }, { "id": 1, "hp": 50 }] });
    for key in ["", ", key: id"] {
        assert_eq!(encode(&people(key), &tree, Some(&[1, 9, 11, 2, 9, 22])).unwrap(), [2, 50, 22, 1, 50, 11]);
    }
}

#[test]
fn a_key_may_be_edited_but_a_new_item_inherits_nothing() {
    let (schema, old) = (people(", key: id"), [1, 8, 11, 2, 9, 22]);
    let with = |id: u8, hp: u8| encode(&schema, &json!({ "all": [{ "id": 1 }, { "id": id, "hp": hp }] }), Some(&old));
    assert_eq!(with(3, 9).unwrap(), [1, 8, 11, 3, 9, 22]);
    assert!(with(3, 4).unwrap_err().contains("secret: the schema hides it"));
}

#[test]
fn a_choice_among_look_alikes_is_refused_only_where_it_matters() {
    let tree = json!({ "all": [{ "id": 1, "hp": 9 }] });
    assert!(encode(&people(""), &tree, Some(&[1, 9, 11, 1, 9, 22])).unwrap_err().contains("cannot tell"));
    assert_eq!(encode(&people(""), &tree, Some(&[1, 9, 11, 1, 9, 11])).unwrap(), [1, 9, 11]);
}

#[test]
fn edits_in_place_are_not_taken_for_moves_where_values_happen_to_meet() {
    let schema = with_types(
        "  Root: { fields: { all: 'One[]' } }\n  One: { fields: { id: u16, x: u8, y: u8, secret: { type: u16, hidden: true } } }",
    );
    let row = |id: u16, step: u16| [id, id.wrapping_mul(id).wrapping_mul(31).wrapping_add(step), !id];
    let bytes = |step| Vec::from_iter((0..2000).flat_map(|id| row(id, step)).flat_map(u16::to_le_bytes));
    let item = |[id, both, _]: [u16; 3]| json!({ "id": id, "x": both & 0xFF, "y": both >> 8 });
    let tree = json!({ "all": Vec::from_iter((0..2000).map(|id| item(row(id, 0x308)))) });
    assert!(encode(&schema, &tree, Some(&bytes(0))).unwrap() == bytes(0x308));
}

#[test]
fn a_value_that_is_left_alone_does_not_change_with_one_that_overlaps_it() {
    let (schema, old) = (with_types("  Root: { fields: { whole: char*, tail: char* } }"), b"\x02\x06.rel.text\0");
    let refusal = encode(&schema, &json!({ "whole": ".rel.text", "tail": ".code" }), Some(old)).unwrap_err();
    assert!(refusal.contains("whole: it would read back as") && refusal.contains("shares bytes"), "{refusal}");
    assert!(set(&schema, old, "tail=.code").unwrap_err().starts_with("whole: "));
    assert!(set(&schema, old, "whole=.rel.longer").unwrap_err().starts_with("tail: "));
    assert_eq!(set(&schema, old, "whole=.REL.text").unwrap(), b"\x02\x06.REL.text\0");
    let both = json!({ "whole": ".rel.code", "tail": ".code" });
    assert_eq!(encode(&schema, &both, Some(old)).unwrap(), b"\x02\x06.rel.code\0");

    let union = with_fields("{ word: u16, low: { type: u8, at: 0 } }");
    assert!(encode(&union, &json!({ "word": 0x101, "low": 2 }), Some(&[1, 1])).is_err());
    assert_eq!(encode(&union, &json!({ "low": 2 }), Some(&[1, 1])).unwrap(), [2, 1]);
    assert_eq!(set(&union, &[1, 1], "low=2").unwrap(), [2, 1]);
}

#[test]
fn a_variable_length_number_grows_and_shrinks() {
    let schema = with_fields("{ delta: uleb128, other: u8 }");
    assert_eq!(set(&schema, b"\x60\x90", "delta=200").unwrap(), b"\xC8\x01\x90");
    assert_eq!(set(&schema, b"\xC8\x01\x90", "delta=1").unwrap(), b"\x01\x90");
}

#[test]
fn an_entry_of_a_map_is_renamed() {
    let schema = with_types(
        "  Root: { fields: { all: { type: 'One[u8]', name: _.id } } }
  One: { fields: { id: 'char[u8]', v: u8, secret: { type: u8, hidden: true } } }",
    );
    assert_eq!(set(&schema, b"\x01\x01a\x05\x07", "all[\"a\"].id=bb").unwrap(), b"\x01\x02bb\x05\x07");
    let tree = json!({ "all": { "bb": { "id": "bb", "v": 5 } } });
    assert_eq!(encode(&schema, &tree, Some(b"\x01\x01a\x05\x07")).unwrap(), b"\x01\x02bb\x05\x07");
}

#[test]
fn any_pointer_is_aimed_at_any_value() {
    let schema = with_types(
        "  Root: { fields: { n: u8, some: 'u8[n]*', name: char*, one: { type: u8*, index: b }, a: 'u8[2]', b: 'u8[3]', text: cstring } }",
    );
    let old = b"\x02\x04\x00\x01\x0A\x0B\x14\x15\x16hi\0";
    assert_eq!(set(&schema, old, "some=&b").unwrap()[..4], [3, 6, 0, 1]);
    assert_eq!(set(&schema, old, "name=&text").unwrap()[12..], *b"&text\0");
    assert_eq!(encode(&schema, &json!({ "name": { "$ref": "text" } }), Some(old)).unwrap()[..4], [2, 4, 9, 1]);
    assert_eq!(set(&schema, old, "one=&b[2]").unwrap()[..4], [2, 4, 0, 2]);
    assert!(set(&schema, old, "one=&a[0]").is_err());
    assert!(set(&schema, old, "n=&b").unwrap_err().contains("it is not a pointer"));
    assert!(encode(&schema, &json!({ "some": { "$ref": "c" } }), Some(old)).unwrap_err().contains("refers to `c`"));
}

#[test]
fn moving_bytes_past_what_may_be_an_offset_brings_a_warning() {
    let warnings =
        |fields: &str, old: &[u8]| with_fields(fields).set(old, &["name=abc"], &Options::default()).unwrap().warnings;
    assert!(warnings("{ data_offset: u8, name: cstring, data: u8 }", b"\x03a\0!")[0].contains("`data_offset` may be"));
    assert!(warnings("{ name: cstring }", b"a\0more")[0].contains("4 bytes at 0x2"));
    assert!(warnings("{ health: u8, name: cstring, data: u8 }", b"\x03a\0!").is_empty());
    assert!(warnings("{ offset: u8, name: cstring, data: { type: u8, at: offset } }", b"\x03a\0!").is_empty());
}

#[test]
fn a_field_may_have_the_name_of_the_inline_field_that_holds_it() {
    let schema = with_types(
        "  Root: { fields: { name: cstring, kind: { type: Kind, inline: true } } }\n  Kind: { fields: { kind: u8 } }",
    );
    assert_eq!(set(&schema, b"a\0\x07", "name=abc").unwrap(), b"abc\0\x07");
}
