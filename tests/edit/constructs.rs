//! Writing through `_previous`, `while`, `first_of` and data in pieces.

use schema_decode::{Options, Schema};
use serde_json::json;

use crate::{decode, encode, items, set, with_fields};

fn events() -> Schema {
    with_fields(
        "{ events: 'Event[]' }
  Event:
    fields:
      delta: vlq
      time: { value: (_previous.time ?? 0) + delta }
      stored: { if: '_io.peek(1)[0] >= 0x80', type: u8 }
      status: { value: stored ?? _previous.status }
      body: { switch: status, cases: { 0x90: 'u8[2]', 0xC0: u8 } }",
    )
}

#[test]
fn running_state_is_written() {
    let (schema, old) = (events(), b"\x00\x90\x3c\x40\x81\x00\x3e\x40\x05\xc0\x07");
    let mut tree = decode(&schema, old, &Options::default());
    assert_eq!(encode(&schema, &tree, None).unwrap(), old);
    assert_eq!(set(&schema, old, "events[1].delta=1").unwrap(), b"\x00\x90\x3c\x40\x01\x3e\x40\x05\xc0\x07");
    items(&mut tree["events"]).insert(0, json!({ "delta": 1, "stored": 0xC0, "body": 2 }));
    items(&mut tree["events"]).insert(1, json!({ "delta": 3, "body": 4 }));
    items(&mut tree["events"]).push(json!({ "delta": 6, "body": 8 }));
    assert_eq!(encode(&schema, &tree, Some(old)).unwrap(), [b"\x01\xc0\x02\x03\x04", &old[..], b"\x06\x08"].concat());
}

#[test]
fn running_state_is_found_in_any_order() {
    let mut file = b"\x00\x90\x3c\x40".to_vec();
    (1..3000).for_each(|n| file.extend([(n % 7) as u8, 0x3C, 0x40]));
    let schema = events();
    let document = schema.decode(&file).unwrap();
    let events = document.root().get("events").unwrap();
    for index in (0..3000).map(|n| (2999 + n * 1237) % 3000) {
        let time = crate::to_json(events.item(index).unwrap().get("time").unwrap());
        assert_eq!(time, (0..=index).map(|n| n % 7).sum::<u64>());
    }
}

#[test]
fn a_while_decides_what_can_be_written() {
    let schema = with_fields("{ xs: { type: 'u8[]', while: '_io.peek(1) != [0]' }, _: { magic: [0] } }");
    assert_eq!(encode(&schema, &json!({ "xs": [1, 2] }), None).unwrap(), [1, 2, 0]);
    assert_eq!(encode(&schema, &json!({ "xs": [3, 1, 2] }), Some(&[1, 2, 0])).unwrap(), [3, 1, 2, 0]);
    assert!(set(&schema, &[1, 2, 0], "xs[0]=0").unwrap_err().contains("xs"));
}

#[test]
fn a_first_of_is_written_as_the_type_that_has_the_form() {
    let schema = with_fields(
        "{ items: 'Item[]' }
  Item: { first_of: [Tagged, u8] }
  Tagged: { fields: { _: { magic: T }, n: u16 } }",
    );
    let old = b"\x05T\x01\x00";
    assert_eq!(encode(&schema, &json!({ "items": [5, { "n": 1 }] }), None).unwrap(), old);
    assert_eq!(encode(&schema, &json!({ "items": [{ "n": 2 }, 6] }), Some(old)).unwrap(), b"T\x02\x00\x06");
    assert_eq!(set(&schema, old, "items[1].n=3").unwrap(), b"\x05T\x03\x00");
    assert_eq!(set(&schema, old, "items[1]=3").unwrap(), b"\x05\x03");
    assert!(set(&schema, old, "items[0]=0x54").is_err(), "that would read as a `Tagged`");
    assert!(encode(&schema, &json!({ "items": ["five"] }), None).unwrap_err().contains("the form of no type"));
}

fn chunks(field: &str) -> Schema {
    with_fields(&format!(
        "{{ chunks: 'Chunk[]', whole: {{ {field}, in: 'chunks.filter(_.kind == 1).map(_.data)' }} }}
  Chunk:
    fields: {{ kind: u8, size: u8, data: 'bytes[size]', sum: {{ type: u8, checksum: sum8(data) }} }}"
    ))
}

fn chunk(kind: u8, data: &[u8]) -> Vec<u8> {
    [&[kind, data.len() as u8], data, &[data.iter().fold(0, |sum: u8, byte| sum.wrapping_add(*byte))]].concat()
}

#[test]
fn edits_go_back_to_the_pieces() {
    let schema = chunks("type: 'char[]'");
    let file = |first: &[u8], second: &[u8]| [chunk(1, first), chunk(2, b"?"), chunk(1, second)].concat();
    let old = file(b"abc", b"de");
    assert_eq!(set(&schema, &old, "whole=abXYe").unwrap(), file(b"abX", b"Ye"));
    assert_eq!(set(&schema, &old, "whole=0abcdefg").unwrap(), file(b"0ab", b"cdefg"));
    assert_eq!(set(&schema, &old, "whole=xy").unwrap(), file(b"xy", b""));
    assert_eq!(encode(&schema, &decode(&schema, &old, &Options::default()), None).unwrap(), old);
}

#[test]
fn a_stream_in_pieces_is_packed_again() {
    let schema = chunks("type: 'char[]', codec: xor(1)");
    let old = [chunk(1, b"a"), chunk(1, b"bc")].concat();
    assert_eq!(set(&schema, &old, "whole=1357").unwrap(), [chunk(1, b"0"), chunk(1, b"246")].concat());
}

#[test]
fn pieces_of_a_fixed_size_do_not_grow() {
    let schema = with_fields("{ a: 'bytes[2]', b: 'bytes[2]', whole: { type: 'char[]', in: '[b, a]' } }");
    assert_eq!(set(&schema, b"abcd", "whole=WXYZ").unwrap(), b"YZWX");
    assert!(set(&schema, b"abcd", "whole=longer").is_err());
}

#[test]
fn nothing_moves_in_a_schema_that_is_not_resizable() {
    let text = "format: rom\nresizable: false\ntypes: { Root: { fields: { name: cstring, xs: 'u8[u8]' } } }";
    let (schema, old) = (Schema::parse(text).unwrap(), b"ab\0\x02\x01\x02");
    assert_eq!(set(&schema, old, "name=cd").unwrap(), b"cd\0\x02\x01\x02");
    for assignment in ["name=abc", "name=a", "xs=[1]"] {
        assert!(set(&schema, old, assignment).unwrap_err().contains("nothing may move in a file of `rom`"));
    }
}
