//! The keys by which a schema says how it is written, and what is guessed without them.

use schema_decode::{Edited, Options, Schema};
use serde_json::json;

use crate::{decode, encode, set};

fn schema(text: &str) -> Schema {
    Schema::parse(&format!("{{ format: test, pointer: 1, {text} }}")).unwrap()
}

fn with_root(fields: &str, others: &str) -> Schema {
    schema(&format!("types: {{ Root: {{ fields: {{ {fields} }} }}, {others} }}"))
}

fn edit(schema: &Schema, bytes: &[u8], assignment: &str) -> Edited {
    schema.set(bytes, &[assignment], &Options::default()).unwrap()
}

#[test]
fn an_alignment_is_stated_or_reported() {
    let old = [&b"\x10\x0e"[..], &[b'n'; 14], b"DATA"].concat();
    let longer = format!("name={}", "n".repeat(15));
    for (key, place, is_guess) in [("target_align: 8", 0x18, false), ("target_align: 1", 0x11, false), ("", 0x20, true)]
    {
        let new =
            edit(&with_root(&format!("blob: {{ type: 'bytes[4]*', {key} }}, name: 'char[u8]'"), ""), &old, &longer);
        assert_eq!((new.bytes[0] as usize, &new.bytes[place..]), (place, &b"DATA"[..]));
        assert_eq!(new.warnings.iter().any(|warning| warning.contains("target_align")), is_guess, "{key}");
    }
}

#[test]
fn offsets_that_do_not_fit_are_reported() {
    let schema = with_root("start: u8, name: cstring, tail: { type: u8, at: start }", "");
    let tree = json!({ "start": 2, "name": "abc", "tail": 8 });
    let new = schema.encode(&tree.to_string(), None, &Options::default()).unwrap();
    assert_eq!(new.bytes, b"\x05abc\0\x08");
    assert!(new.warnings[0].contains("guess"));
}

#[test]
fn new_padding_gets_the_nearest_fill() {
    let schema = schema(
        "fill: 0xFF, target_align: 16, types: {
           Root: { fields: { a: 'char[u8]', b: { type: u8, align: 4 }, c: { type: Inner, fill: 0xCC }, d: u8* } },
           Inner: { size: 5, fields: { x: { offset: 2, type: u8 }, y: { offset: 0, type: u8 } } } }",
    );
    let new = encode(&schema, &json!({ "a": "a", "b": 0, "c": { "x": 0, "y": 1 }, "d": 7 }), None).unwrap();
    assert_eq!(new, b"\x01a\xff\xff\0\x01\xcc\0\xcc\xcc\x10\xff\xff\xff\xff\xff\x07");
    assert_eq!(set(&schema, &new, "a=abcd").unwrap(), b"\x04abcd\xff\xff\xff\0\x01\xcc\0\xcc\xcc\x10\xff\x07");
}

#[test]
fn a_struct_a_window_and_a_text_are_filled() {
    let schema = with_root(
        "a: Sized, b: { type: 'char[u8]', size: 3, fill: 0xBB }, c: { type: 'char[3]', fill: 0xCC }",
        "Sized: { size: 3, fill: 0xAA, fields: { name: 'char[u8]' } }",
    );
    let tree = json!({ "a": { "name": "a" }, "b": "b", "c": "c" });
    for like in [None, Some(&b"\x02aa\x02bbccc"[..])] {
        assert_eq!(encode(&schema, &tree, like).unwrap(), b"\x01a\xaa\x01b\xbbc\0\xcc");
    }
}

#[test]
fn sorting_does_not_part_items_from_what_is_stored_for_them() {
    let schema = with_root("ids: { type: 'u8[u8]', key: _, sorted: true }, more: { for: id in ids, type: u8 }", "");
    assert!(encode(&schema, &json!({ "ids": [2, 1], "more": [22, 11] }), None).unwrap_err().contains("`more`"));
}

#[test]
fn a_sorted_array_stays_so_with_its_pointers() {
    let item = "Item: { fields: { id: u8, secret: { type: u8, hidden: true } } }";
    let schema = with_root("best: Item*, all: { type: 'Item[u8]', key: id, sorted: true }", item);
    assert_eq!(set(&schema, &[2, 2, 1, 11, 2, 22], "all[0].id=3").unwrap(), [4, 2, 2, 22, 3, 11]);
    assert!(set(&schema, &[2, 2, 1, 11, 2, 22], "all[0].id=2").unwrap_err().contains("same key"));
    // An original that is in another order is left in it.
    assert_eq!(set(&schema, &[2, 2, 5, 11, 2, 22], "all[0].id=3").unwrap(), [2, 2, 3, 11, 2, 22]);
}

#[test]
fn a_typedef_says_what_it_stores() {
    let fixed = "Fixed: { let: { whole: u8, part: u8 }, value: whole + part / 256.0,
                          write: { whole: floor(_), part: 'round((_ - floor(_)) * 256)' } }";
    let schema = with_root("price: Fixed", fixed);
    assert_eq!(encode(&schema, &json!({ "price": 200.25 }), None).unwrap(), [200, 64]);
    let new = edit(&schema, &[0, 0], "price=1.5");
    assert_eq!((new.bytes, new.warnings), (vec![1, 128], vec![]));
    assert!(set(&schema, &[0, 0], "price=0.3").unwrap_err().contains("0.30078125"));
    assert!(set(&schema, &[0, 0], "price=256").unwrap_err().contains("does not fit"));

    let guessed =
        edit(&with_root("price: Half", "Half: { let: { raw: u16 }, value: raw / 2.0 }"), &[0, 0], "price=1.5");
    assert_eq!(guessed.bytes, [3, 0]);
    assert!(guessed.warnings[0].contains("`write`"));
}

#[test]
fn a_size_is_solved_through_a_typedef() {
    for size in [
        "Size: { let: { parts: 'u8[2]' }, value: 'parts[0] * 10 + parts[1]', write: { parts: '[_ / 10, _ % 10]' } }",
        "Size: { let: { tens: u8, ones: u8 }, value: tens * 10 + ones, write: { tens: _ / 10, ones: _ % 10 } }",
    ] {
        let schema = with_root("size: Size, text: 'char[size]'", size);
        let long = b"\x01\x02abcdefghijkl";
        assert_eq!(set(&schema, b"\0\x01a", "text=abcdefghijkl").unwrap(), long);
        assert_eq!(encode(&schema, &json!({ "text": "abcdefghijkl" }), None).unwrap(), long);
        assert_eq!(encode(&schema, &json!({ "size": 5, "text": "abcdefghijkl" }), Some(b"\0\x01a")).unwrap(), long);
    }
    let words = with_root("size: Words, text: 'char[size]'", "Words: { let: { raw: u8 }, value: raw * 2 }");
    assert_eq!(set(&words, b"\x01ab", "text=abcd").unwrap(), b"\x02abcd");
    assert!(set(&words, b"\x01ab", "text=abc").unwrap_err().contains("`size`"));
}

#[test]
fn an_expression_that_cannot_be_solved_is_named() {
    let schema = with_root("w: u8, h: u8, pixels: 'bytes[w * h]'", "");
    let message = set(&schema, &[1, 1, 0], "pixels=0102").unwrap_err();
    assert!(message.contains("`w * h` cannot be solved") && message.contains("`write`"), "{message}");
}

#[test]
fn a_field_with_write_follows_and_is_not_checked() {
    let schema = with_root(
        "name: 'char[u8]', loud: { type: 'char[u8]', write: name.upper }, sum: { type: 'bytes[16]', checksum: md5(loud) }",
        "",
    );
    let new = encode(&schema, &json!({ "name": "ab" }), None).unwrap();
    assert_eq!(new[..8], *b"\x02ab\x02AB\xb8\x6f");
    let mut tree = decode(&schema, &new, &Options::default());
    tree["name"] = "abc".into();
    assert_eq!(encode(&schema, &tree, Some(&new)).unwrap()[..10], *b"\x03abc\x03ABC\x90\x2f");
}

#[test]
fn the_original_chooses_among_formulas() {
    let schema = with_root("a: u8, b: u8, sum: { type: u8, hidden: true, write: { first_of: [a + b, a ^ b] } }", "");
    assert_eq!(set(&schema, &[3, 1, 4], "a=5").unwrap(), [5, 1, 6]);
    assert_eq!(set(&schema, &[3, 1, 2], "a=5").unwrap(), [5, 1, 4]);
    let unknown = edit(&schema, &[3, 1, 9], "a=5");
    assert_eq!(unknown.bytes, [5, 1, 9]);
    assert!(unknown.warnings[0].contains("stale"));
}

#[test]
fn an_editable_field_is_made_true_or_refused() {
    let schema =
        with_root("raw: { type: u8, hidden: true, write: price / 5 }, price: { value: raw * 5, editable: true }", "");
    assert_eq!(set(&schema, &[1], "price=20").unwrap(), [4]);
    assert_eq!(encode(&schema, &json!({ "price": 35 }), None).unwrap(), [7]);
    assert_eq!(encode(&schema, &json!({ "price": 35 }), Some(&[1])).unwrap(), [7]);
    assert!(set(&schema, &[1], "price=21").unwrap_err().contains("would read back as `20`"));
}

#[test]
fn only_a_new_warning_is_given() {
    let schema = with_root(r#"a: u8, b: { type: u8, warn: 'if _ > 9 then f"{_} is high" else null' }"#, "");
    assert_eq!(edit(&schema, &[0, 0], "b=10").warnings, ["b: 10 is high"]);
    assert!(edit(&schema, &[0, 10], "a=1").warnings.is_empty());
}

#[test]
fn a_warning_that_fails_says_so() {
    let schema = with_root(r#"a: { type: u8, warn: 'if 6 / _ > 9 then "high" else null' }"#, "");
    assert!(edit(&schema, &[1], "a=0").warnings[0].starts_with("a: its `warn` fails: "));
}

#[test]
fn an_item_is_written_with_all_of_its_array_in_view() {
    let schema = with_root(
        "parts: 'Part[]'",
        r#"Part: { fields: {
            name: { type: cstring, warn: 'if _root.parts.last.name == "z" then null else "z must be last"' },
            total: { type: u8, write: _root.parts.size },
            before: { type: u8, checksum: _root.parts.size } } }"#,
    );
    let tree = json!({ "parts": [{ "name": "a" }, { "name": "z" }, { "name": "b" }] }).to_string();
    let edited = schema.encode(&tree, Some(b"a\0\x02\0z\0\x02\x01"), &Options::default()).unwrap();
    assert_eq!(edited.bytes, b"a\0\x03\0z\0\x03\x01b\0\x03\x02");
    assert_eq!(edited.warnings, ["parts[0].name: z must be last"]);
}

#[test]
fn a_nameless_number_is_what_its_valid_allows() {
    let schema = with_root("_: { type: u8, valid: 7 }, a: 'u8:3', _1: { type: 'u8:5', valid: 0x1F }", "");
    assert_eq!(encode(&schema, &json!({ "a": 1 }), None).unwrap(), [7, 0xF9]);
}

#[test]
fn a_default_is_only_for_new_values() {
    let schema =
        with_root("all: 'Item[u8]'", "Item: { fields: { id: u8, copy: { type: u8, hidden: true, default: id + 1 } } }");
    assert_eq!(
        encode(&schema, &json!({ "all": [{ "id": 1 }, { "id": 5 }] }), Some(&[1, 1, 9])).unwrap(),
        [2, 1, 9, 5, 6]
    );
}

#[test]
fn a_hidden_section_or_pool_is_written_afresh() {
    let hidden = |name| format!("{name}: {{ type: u8, hidden: true }}");
    let [start, size, offset] = ["start", "size", "offset"].map(hidden);
    let tree = json!({ "all": [{ "name": "a" }, { "name": "bc" }] });

    let item = format!("Item: {{ fields: {{ {offset}, name: {{ type: cstring, at: _root.start + offset }} }} }}");
    let section = with_root(&format!("{start}, all: 'Item[u8]'"), &item);
    assert_eq!(encode(&section, &tree, None).unwrap(), b"\x04\x02\0\x02a\0bc\0");

    let item = format!("Item: {{ fields: {{ {offset}, name: {{ type: cstring, in: _root.pool, at: offset }} }} }}");
    let pool = "pool: { type: 'bytes[size]', at: start, hidden: true }";
    let pool = with_root(&format!("{start}, {size}, all: 'Item[u8]', {pool}"), &item);
    assert_eq!(encode(&pool, &tree, None).unwrap(), b"\x05\x05\x02\0\x02a\0bc\0");
}

#[test]
fn an_address_is_mapped_through_a_table_of_sections() {
    let schema = schema(
        "target_align: 1,
         functions: {
           offset_in: '(address, s) => s.start - s.address + address',
           offset_of: 'address => offset_in(address, _root.sections.find(s => address >= s.address and address < s.address + s.size))' },
         types: {
           Root: { fields: { title: 'char[u8]', sections: 'Section[1]', first: { type: char*, to: offset_of(_) },
                             address: u8, second: { type: cstring, at: offset_of(address) } } },
           Section: { fields: { address: u8, start: u8, size: u8, data: { type: 'bytes[size]', at: start, hidden: true } } } }",
    );
    let old = b"\x01t\x80\x07\x04\x80\x82a\0b\0";
    assert_eq!(set(&schema, old, "title=tt").unwrap(), b"\x02tt\x80\x08\x04\x80\x82a\0b\0");
    assert_eq!(set(&schema, old, "first=aaa").unwrap(), b"\x01t\x80\x07\x06\x80\x84aaa\0b\0");
}

#[test]
fn a_scaled_pointer_may_be_null() {
    let schema = with_root("p: { type: 'u8*[2]', to: 'if _ == 0 then null else _ * 4' }", "");
    assert_eq!(encode(&schema, &json!({ "p": [null, 7] }), None).unwrap(), [0, 1, 0, 0, 7]);
}

#[test]
fn a_content_is_written_afresh() {
    let schema =
        with_root("size: u8, data: { type: 'bytes[size]', holds: Inner }", "Inner: { fields: { name: char* } }");
    let new = schema.encode(r#"{"data": {"name": "a"}}"#, None, &Options::default().deep()).unwrap();
    assert_eq!(new.bytes, b"\x03\x01a\0");
}

#[test]
fn bytes_come_from_files() {
    let schema = with_root("name: 'char[u8]', data: 'bytes[u8]'", "");
    let options = Options::default().reading_files(|path| match path {
        "a.bin" => Ok(vec![1, 2]),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    });
    assert_eq!(schema.set(&[0, 0], &["data=@a.bin", "name=@a"], &options).unwrap().bytes, b"\x02@a\x02\x01\x02");
    let tree = |name: &str, data: &str| schema.encode(&format!("{{ name: {name}, data: {data} }}"), None, &options);
    assert_eq!(tree("a", "{ $file: a.bin }").unwrap().bytes, b"\x01a\x02\x01\x02");
    assert!(tree("a", "{ $file: b.bin }").unwrap_err().to_string().contains("cannot read b.bin"));
    assert!(tree("{ $file: a.bin }", "''").unwrap_err().to_string().contains("expected text, found bytes"));
    assert!(set(&schema, &[0, 0], "data=@a.bin").unwrap_err().contains("no way to read files"));
}

/// The checksum comes before a type that looks at the cursor, and must still wait for it.
#[test]
fn a_size_takes_more_or_fewer_bytes() {
    let schema = with_root(
        "sum: { type: u8, checksum: 'sum8(size.to_s, text)' }, size: Laced, text: 'char[size]'",
        "Laced: {
            let: { parts: { type: 'u8[]', until: _ < 3 or _io.eof } },
            value: parts.sum,
            write: { parts: '(0..=_ / 3).map(i => min(_ - i * 3, 3))' },
        }",
    );
    let (short, long) = (b"\x92\x01a", b"\x59\x03\x00abc");
    assert_eq!(edit(&schema, short, "text=abc").bytes, long);
    assert_eq!(edit(&schema, long, "text=a").bytes, short);
}

#[test]
fn an_offset_is_solved_through_the_param_of_a_typedef() {
    let far = "Far: { params: { place: u8 }, at: place, type: u8, target_align: 1 }";
    let schema = with_root("start: u8, name: 'char[u8]', far: Far(start + 1)", far);
    assert_eq!(set(&schema, b"\x02\x01a\x07", "name=ab").unwrap(), b"\x03\x02ab\x07");
}

#[test]
fn the_hidden_bytes_of_a_removed_item_go_with_it() {
    let schema = with_root(
        "all: { type: 'Item[u8]', key: id }",
        "Place: { fields: { start: u8 } },
         Item: { fields: { id: u8, place: { type: Place, hidden: true },
                           secret: { type: 'bytes[1]', at: place.start, hidden: true } } }",
    );
    let new = encode(&schema, &json!({ "all": [{ "id": 2 }] }), Some(&[2, 1, 5, 2, 6, 11, 22])).unwrap();
    assert_eq!(new, [1, 2, 3, 22]);
}
