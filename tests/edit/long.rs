//! Long arrays, whose untouched items are not read again unless something that they use has changed.

use schema_decode::{Options, Schema};
use serde_json::json;

use super::{decode, encode, set};

const COUNT: usize = 1500;

fn with_item(item: &str) -> Schema {
    let root = "{ width: u8, end: { type: u8, at: end_at }, end_at: u16, items: 'Item[u16]' }";
    Schema::parse(&format!("format: t\ntypes:\n  Root: {{ fields: {root} }}\n  Item: {{ fields: {item} }}")).unwrap()
}

fn file(items: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let items = Vec::from_iter(items);
    let (count, body) = (items.len() as u16, items.concat());
    [&[1][..], &(5 + body.len() as u16).to_le_bytes(), &count.to_le_bytes(), &body, &[0xEE]].concat()
}

#[test]
fn sizes_follow_in_the_items_that_an_edit_touches() {
    let schema = with_item("{ size: u8, body: { type: 'bytes[]', size: size }, unit: 'u8[_root.width]' }");
    let with = |grown: &[usize]| {
        file((0..COUNT).map(|at| if grown.contains(&at) { vec![2, 8, 9, at as u8] } else { vec![1, 7, at as u8] }))
    };
    for at in [0, 1, 700, COUNT - 1] {
        assert!(set(&schema, &with(&[]), &format!("items[{at}].body=0809")).unwrap() == with(&[at]));
    }
    let mut tree = decode(&schema, &with(&[]), &Options::default());
    [300, 1200].into_iter().for_each(|at| tree["items"][at]["body"] = "0809".into());
    assert!(encode(&schema, &tree, Some(&with(&[]))).unwrap() == with(&[300, 1200]));
    // The width is every item's.
    assert!(set(&schema, &with(&[]), "items[700].unit=[1, 2]").is_err());
}

#[test]
fn an_item_that_depends_on_its_place_is_read_again() {
    let schema = with_item("{ own: u16, name: 'char[u8]', again: { type: u16, at: own } }");
    let with = |first: &str| {
        let start = |at: usize| (5 + 3 * at + if at > 0 { first.len() } else { 0 }) as u16;
        let name = |at: usize| if at == 0 { first } else { "" };
        file((0..COUNT).map(|at| [&start(at).to_le_bytes()[..], &[name(at).len() as u8], name(at).as_bytes()].concat()))
    };
    assert!(set(&schema, &with(""), "items[0].name=abc").unwrap() == with("abc"));
}

#[test]
fn a_new_error_in_an_untouched_item_is_found() {
    let schema = with_item("{ v: { type: u8, valid: _ <= 1 or _ != _root.width } }");
    let old = file((0..COUNT).map(|at| vec![if at == 900 { 5 } else { 0 }]));
    let notes = schema.set(&old, &["width=5"], &Options::default()).unwrap().notes;
    assert!(notes[0].contains("items[900].v"), "{notes:?}");
}

#[test]
fn every_item_is_set_from_the_values_that_all_had() {
    let schema = with_item("{ low: 'u8:4', high: 'u8:4', y: s16 }");
    let with =
        |low: u8, base: i16| file((0..COUNT as i16).map(|at| [&[0x50 | low][..], &(base + at).to_le_bytes()].concat()));
    assert!(set(&schema, &with(1, 70), "items[*].y=_ - items.map(_.y).min").unwrap() == with(1, 0));
    assert!(set(&schema, &with(1, 70), "items[*].low=_ + 2").unwrap() == with(3, 70));
    assert!(
        set(&schema, &with(1, 70), "items[*].y=_ * 30").unwrap_err().starts_with("items[1023].y: 32790 does not fit")
    );
}

#[test]
fn items_come_and_go_among_many() {
    let schema = with_item("{ id: u16, _: 'pad[1]' }");
    let with =
        |ids: &[u16]| file(ids.iter().map(|&id| vec![id as u8, (id >> 8) as u8, if id < 9000 { id as u8 } else { 0 }]));
    let (old, mut new) = (Vec::from_iter(0..COUNT as u16), Vec::from_iter(0..COUNT as u16));
    new.remove(10);
    new.swap(400, 900);
    new.splice(1200..1200, [9000, 9001]);
    let tree = json!({ "items": Vec::from_iter(new.iter().map(|id| json!({ "id": id }))) });
    assert!(encode(&schema, &tree, Some(&with(&old))).unwrap() == with(&new));
}

/// A table whose items each have an offset, a size and a checksum for some bytes after it, and then a sum of those.
fn archive(bodies: &[Vec<u8>]) -> Vec<u8> {
    let sum = |body: &Vec<u8>| body.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte));
    let mut bytes = (bodies.len() as u16).to_le_bytes().to_vec();
    let mut at = 3 + 4 * bodies.len() as u16;
    for body in bodies {
        bytes.extend(at.to_le_bytes().into_iter().chain([body.len() as u8, sum(body)]));
        at += body.len() as u16;
    }
    bytes.push(sum(&Vec::from_iter(bodies.iter().map(sum))));
    [bytes, bodies.concat()].concat()
}

fn archive_schema(body: &str) -> Schema {
    let root = "{ items: 'Item[u16]', total: { type: u8, checksum: 'items.map(_.sum).sum & 0xFF' } }";
    let item = format!("{{ at: u16, size: u8, sum: {{ type: u8, checksum: 'body.sum & 0xFF' }}, body: {body} }}");
    Schema::parse(&format!("format: t\ntypes:\n  Root: {{ fields: {root} }}\n  Item: {{ fields: {item} }}")).unwrap()
}

fn bodies() -> Vec<Vec<u8>> {
    Vec::from_iter((0..COUNT).map(|at| vec![at as u8; 1 + at % 3]))
}

#[test]
fn offsets_and_checksums_follow_in_items_that_are_not_kept() {
    let schema = archive_schema("{ type: 'bytes[size]', at: at }");
    for at in [0, 700, COUNT - 1] {
        let mut new = bodies();
        new[at] = vec![1, 2, 3, 4, 5];
        assert!(set(&schema, &archive(&bodies()), &format!("items[{at}].body=0102030405")).unwrap() == archive(&new));
    }
}

#[test]
fn a_checksum_in_another_item_than_the_edited_one_follows() {
    let sum = "{ type: u8, checksum: '_root.items[(_index + 700) % 1500].v ^ 0xFF' }";
    let schema = with_item(&format!("{{ v: u8, other: {sum} }}"));
    let with = |v: u8| {
        let value = move |at: usize| if at == 900 { v } else { at as u8 };
        file((0..COUNT).map(move |at| vec![value(at), !value((at + 700) % COUNT)]))
    };
    assert!(set(&schema, &with(1), "items[900].v=2").unwrap() == with(2));
}

#[test]
fn a_refusal_names_the_field_of_an_item_that_was_not_kept() {
    let schema = archive_schema("{ type: 'bytes[size]', at: at }");
    let refusal = set(&schema, &archive(&bodies()), &format!("items[700].body={}", "ab".repeat(256))).unwrap_err();
    assert!(refusal.starts_with("items[700].size: 256 does not fit"), "{refusal}");
}

#[test]
fn an_offset_that_cannot_be_solved_is_quoted_from_an_item_that_was_not_kept() {
    let peek = "{ if: _index == 1200, type: u8, at: '[at].max + 1' }";
    let schema = archive_schema(&format!("{{ type: 'bytes[size]', at: at }}, peek: {peek}"));
    let refusal = set(&schema, &archive(&bodies()), "items[1200].body=0909").unwrap_err();
    assert!(refusal.starts_with("items[1200].peek: the offset would be 0x20D5"), "{refusal}");
}
