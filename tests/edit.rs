//! Writing: `set`, `encode` and checksums, through the library and the command line.

#![cfg(feature = "cli")]

#[path = "edit/commands.rs"]
mod commands;
mod common;
#[path = "edit/constructs.rs"]
mod constructs;
#[path = "edit/containers/mod.rs"]
mod containers;
#[path = "edit/derived.rs"]
mod derived;
#[path = "edit/identity.rs"]
mod identity;
#[path = "edit/long.rs"]
mod long;
#[path = "edit/model.rs"]
mod model;
#[path = "edit/packed.rs"]
mod packed;
#[path = "edit/random.rs"]
mod random;
#[path = "edit/scalars.rs"]
mod scalars;
#[path = "edit/stated.rs"]
mod stated;

use schema_decode::{Kind, Options, Schema, Value};
use serde_json::{Value as Json, json};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/examples/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn in_layout(name: &str) -> Options<'static> {
    let mut options = Options::default();
    options.layout = Some(name.to_owned());
    options
}

/// A value in the JSON form. No part of it may be an error.
fn to_json(value: Value) -> Json {
    let integer = |number: i128| i64::try_from(number).map_or_else(|_| json!(number as u64), Json::from);
    match value.kind() {
        Kind::Null => Json::Null,
        Kind::Bool(truth) => truth.into(),
        Kind::Enum { name: Some(name), .. } => name.into(),
        Kind::Int(value) | Kind::Enum { value, .. } | Kind::Flags { value, .. } => integer(value),
        Kind::F32(number) => number.into(),
        Kind::F64(number) => number.into(),
        Kind::Text(text) => text.into(),
        Kind::Bytes(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
        Kind::Array => (0..value.len()).map(|index| to_json(value.item(index).unwrap())).collect(),
        Kind::Struct | Kind::Map => value.entries().into_iter().map(|(name, field)| (name, to_json(field))).collect(),
        Kind::Ref(path) => json!({ "$ref": path }),
        other => panic!("{}: {other:?}", value.path()),
    }
}

fn decode(schema: &Schema, bytes: &[u8], options: &Options) -> Json {
    to_json(schema.decode_with(bytes, options).unwrap().root())
}

/// A schema whose root has these fields, written as a YAML map.
fn with_fields(fields: &str) -> Schema {
    Schema::parse(&format!("format: test\ntypes:\n  Root:\n    fields: {fields}\n")).unwrap()
}

fn encode(schema: &Schema, tree: &Json, like: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let edited = schema.encode(&tree.to_string(), like, &Options::default());
    edited.map(|edited| edited.bytes).map_err(|error| error.to_string())
}

fn set(schema: &Schema, bytes: &[u8], assignment: &str) -> Result<Vec<u8>, String> {
    let edited = schema.set(bytes, &[assignment], &Options::default());
    edited.map(|edited| edited.bytes).map_err(|error| error.to_string())
}

/// A sample with an edit to its tree, decoded again.
fn edited(schema: &str, file: &str, edit: impl FnOnce(&mut Json)) -> Result<Json, String> {
    let (schema, original) = (Schema::open(schema).unwrap(), sample(file));
    let mut tree = decode(&schema, &original, &Options::default());
    edit(&mut tree);
    encode(&schema, &tree, Some(&original)).map(|bytes| decode(&schema, &bytes, &Options::default()))
}

fn items(tree: &mut Json) -> &mut Vec<Json> {
    tree.as_array_mut().unwrap()
}

#[test]
fn set_takes_each_kind_of_value() {
    let schema = Schema::parse(
        "format: test
types:
  Root:
    fields: { kind: 'Kind:4', small: 's8:4', flags: Flags, on: bool, x: f16, name: 'char[4]', raw: 'bytes[2]', all: 'u8[2]' }
enums: { Kind: { type: u8, values: { tree: 1, rock: 2 } } }
flags: { Flags: { type: u8, values: { a: 1, b: 2 } } }",
    )
    .unwrap();
    let old = *b"\x31\x00\x00\x00\x00ab\0!\x01\x02\x05\x06";
    for (assignment, at, bytes) in [
        ("kind=rock", 0, &b"\x32"[..]),
        ("small=-1", 0, b"\xF1"),
        ("flags=a | b", 1, b"\x03"),
        ("flags=[b, 0x80]", 1, b"\x82"),
        ("flags.b=true", 1, b"\x02"),
        ("flags.b=false", 1, b"\x00"),
        ("x=-inf", 3, b"\x00\xFC"),
        ("on=true", 2, b"\x01"),
        ("x=1.5", 3, b"\x00\x3E"),
        ("name=z", 5, b"z\0\0\0"),
        ("name=_ + \"c\"", 5, b"abc\0"),
        ("raw=ff 02", 9, b"\xFF"),
        ("all[*]=_ * 2", 11, b"\x0A\x0C"),
        ("all[0]=all[1] + 0x10", 11, b"\x16"),
    ] {
        let mut new = old.to_vec();
        new[at..at + bytes.len()].copy_from_slice(bytes);
        assert_eq!(set(&schema, &old, assignment), Ok(new), "{assignment}");
    }
    for (assignment, message) in [
        ("small=8", "small: 8 does not fit in `s8:4`, which holds -8 to 7"),
        ("kind=rokc", "kind: `Kind` has no value `rokc`: did you mean `rock`?"),
        ("x=1e9", "x: `1e9` is too large for `f16`"),
        ("name=abcde", "name: this takes 5 bytes, and `char[4]` holds 4"),
        ("all[0]=1.5", "all[0]: expected an integer, found `1.5`"),
        ("all=[1]", "all: expected 2 items, found 1: the schema fixes this count"),
        ("all[2]=1", "the index 2 is out of range: `all` has 2"),
    ] {
        assert_eq!(set(&schema, &old, assignment), Err(message.to_owned()));
    }
}

#[test]
fn longer_text_moves_what_follows_and_its_pointers() {
    let schema = with_fields("{ first: char*, second: char* }");
    let old = b"\x08\0\0\0\x0B\0\0\0ab\0cd\0unread";
    assert_eq!(set(&schema, old, "first=abcd").unwrap(), b"\x08\0\0\0\x0D\0\0\0abcd\0cd\0unread");
    assert_eq!(set(&schema, old, "first=null").unwrap(), b"\0\0\0\0\x0B\0\0\0ab\0cd\0unread");
}

#[test]
fn a_value_at_a_fixed_offset_does_not_move() {
    let schema = with_fields("{ name: cstring, last: { type: u8, at: 4 } }");
    let refusal = "last: the offset would be 0x5, but the schema gives 0x4: the schema fixes this offset";
    assert_eq!(set(&schema, b"ab\0\0\x07", "name=abc"), Err(refusal.to_owned()));
}

#[test]
fn a_packed_block_does_not_push_unknown_data_along() {
    let schema = with_fields("{ data: { type: 'bytes[]', codec: yaz0 } }");
    let mut old = encode(&schema, &json!({ "data": "00112233445566778899aabbccddeeff" }), None).unwrap();
    old.extend(b"other data");
    let new = set(&schema, &old, &format!("data={}", "07".repeat(16))).unwrap();
    assert!(new.len() == old.len() && new.ends_with(b"other data"));
    let long: String = (0..64).map(|byte| format!("{byte:02x}")).collect();
    assert!(set(&schema, &old, &format!("data={long}")).unwrap_err().contains("there is room for"));
}

#[test]
fn checksums_cover_fields_and_ranges() {
    // The check values of these algorithms for the text "123456789".
    for (hash, sum) in [
        ("crc32", 0xCBF4_3926u32),
        ("crc32c", 0xE306_9283),
        ("crc16_ccitt", 0x29B1),
        ("adler32", 0x091E_01DE),
        ("sum8", 0xDD),
        ("sum16", 0x1DD),
    ] {
        for covered in
            ["head, tail", "head._bytes, tail._bytes", "file.slice(4)", "file.slice(head._offset, tail._end)"]
        {
            let schema = with_fields(&format!(
                "{{ sum: {{ type: u32, checksum: '{hash}({covered})' }}, head: 'char[4]', tail: 'bytes[5]',
                    file: {{ type: 'bytes[]', at: 0, hidden: true }} }}"
            ));
            let right = [&sum.to_le_bytes()[..], b"123456789"].concat();
            let other = encode(&schema, &json!({ "head": "abcd", "tail": "3536373839" }), None).unwrap();
            assert_eq!(set(&schema, &other, "head=1234").as_ref(), Ok(&right), "{hash}({covered})");
            let damaged = [&right[..12], b"0"].concat();
            let document = schema.decode(&damaged).unwrap();
            assert!(
                matches!(document.root().get("sum").unwrap().kind(), Kind::Error(error) if error.message.contains("checksum"))
            );
            assert!(set(&schema, &right, "sum=1").unwrap_err().contains("is a checksum"));
        }
    }
}

#[test]
fn a_checksum_takes_numbers_and_arrays_as_they_are_stored() {
    for covered in ["head, words, last", "_root._bytes.slice(0, _slot)"] {
        let schema = with_fields(&format!(
            "{{ head: u32, words: 'u16[2]', last: u8, sum: {{ type: u32, checksum: 'crc32({covered})' }} }}"
        ));
        let tree = json!({ "head": 0x3433_3231, "words": [0x3635, 0x3837], "last": 0x39 });
        assert_eq!(encode(&schema, &tree, None).unwrap(), b"123456789\x26\x39\xF4\xCB", "{covered}");
    }
}

#[test]
fn a_star_goes_through_a_filter() {
    let (schema, old) = (Schema::open("sadx_set").unwrap(), sample("SET0100S.BIN"));
    let new = set(&schema, &old, "objects.filter(_.type == ObjectType::Ring)[*].xpos=0.5").unwrap();
    let mut tree = decode(&schema, &new, &Options::default());
    let moved = Vec::from_iter(
        items(&mut tree["objects"]).iter().map(|object| (object["type"] == "Ring", object["xpos"] == 0.5)),
    );
    assert!(moved.iter().all(|(is_ring, is_moved)| is_ring == is_moved));
    assert!(moved.contains(&(true, true)) && moved.contains(&(false, false)));
}

#[test]
fn like_keeps_what_the_tree_does_not_say() {
    let schema = with_fields("{ count: u8, _: 'pad[1]', x: f32, name: 'char[4]', on: bool, all: 'u8[count]' }");
    let old = b"\x01\xAA\x01\x00\xC0\x7Fa\0zz\x05\x09unread";
    let tree = json!({ "count": 1, "x": "NaN", "name": "a", "on": true, "all": [9, 8] });
    assert_eq!(encode(&schema, &tree, Some(old)).unwrap(), b"\x02\xAA\x01\x00\xC0\x7Fa\0zz\x05\x09\x08unread");
}

#[test]
fn an_edit_through_any_path_counts() {
    for file in ["vfx-le32.dat", "vfx-le64.dat", "vfx-le32-linked.dat"] {
        let add = |tree: &mut Json, path: &str| {
            let locator =
                json!({ "mPosition": { "x": 1, "y": 2, "z": 3 }, "mHashedName": 4, "macDebugLefName": "new" });
            items(tree.pointer_mut(path).unwrap()).insert(1, locator);
        };
        let by_material = edited("vfx", file, |tree| add(tree, "/mpMaterialTable/1/mpLocators")).unwrap();
        assert_eq!(by_material["mpLocatorTable"][1]["macDebugLefName"], "new");
        assert_eq!(by_material["mpMaterialTable"][1]["mNumLocators"], 3);
        assert_eq!(edited("vfx", file, |tree| add(tree, "/mpLocatorTable")).unwrap(), by_material);
        let by_both = |tree: &mut Json| {
            ["/mpLocatorTable", "/mpMaterialTable/1/mpLocators"].into_iter().for_each(|path| add(tree, path))
        };
        assert_eq!(edited("vfx", file, by_both).unwrap(), by_material);
    }
}

#[test]
fn edits_that_cannot_all_hold_are_refused() {
    let disagreeing = edited("vfx", "vfx-le32.dat", |tree| {
        tree["mpLocatorTable"][0]["mHashedName"] = 1.into();
        tree["mpMaterialTable"][1]["mpLocators"][0]["mHashedName"] = 2.into();
    });
    assert!(disagreeing.unwrap_err().contains("disagrees with that to `mpMaterialTable[1].mpLocators[0].mHashedName`"));
    // A material's locators must stay in a row.
    let scattered = edited("vfx", "vfx-le32.dat", |tree| items(&mut tree["mpLocatorTable"]).reverse());
    assert!(scattered.unwrap_err().contains("mpLocators"));
    let dangling = edited("vfx", "vfx-le32.dat", |tree| _ = items(&mut tree["mpCoronaTypeDataTable"]).remove(0));
    assert!(dangling.unwrap_err().contains("mpTypeData: it leads to an item that the tree has removed"));
    let uneven = edited("genesys", "genesys-type-le.dat", |tree| _ = items(&mut tree["mpaProperties"]).pop());
    assert!(uneven.unwrap_err().contains("`muPropertyCount` also gives the count of `mpaProperties`"));
}

#[test]
fn a_block_that_grows_has_its_sizes_put_right() {
    let (schema, original) = (Schema::open("bnd2").unwrap(), sample("particles-pc.bundle"));
    let mut tree = decode(&schema, &original, &Options::default());
    let table = items(&mut tree["resources"][1]["data"]["mpLocatorTable"]);
    table.push(table[0].clone());
    let sizes = [&original, &encode(&schema, &tree, Some(&original)).unwrap()].map(|bytes| {
        let document = schema.decode(bytes).unwrap();
        ["sizes[0].bytes", "blocks[0].size"]
            .map(|size| to_json(document.query(&format!("resources[1].{size}")).unwrap()))
    });
    assert_eq!(sizes[1][0], sizes[1][1]);
    assert_eq!(sizes[1][0].as_u64(), sizes[0][0].as_u64().map(|size| size + 80));
}

#[test]
fn what_cannot_be_run_backwards_is_named() {
    let tree = json!({ "all": [1, 2, 3] });
    let hidden = with_fields("{ secret: { type: u8, hidden: true }, all: 'u8[]' }");
    assert!(encode(&hidden, &tree, None).unwrap_err().contains("secret: the schema hides it"));
    let product = with_fields("{ w: u8, h: u8, all: 'u8[w * h]' }");
    let refusal = encode(&product, &json!({ "w": 2, "h": 2, "all": [1, 2, 3] }), None).unwrap_err();
    assert!(refusal.starts_with("all: the count would be 3, but the schema gives 4: `w * h` cannot be solved"));
    let small = with_fields("{ count: 'u8:1', all: 'u8[count]' }");
    assert!(encode(&small, &tree, None).unwrap_err().starts_with("count: 3 does not fit"));
}

#[test]
fn a_cycle_is_written_as_a_pointer_back() {
    let schema = with_fields("{ id: u8, next: Root* }");
    let schema_with_head = Schema::parse(
        "format: t\ntypes:\n  Root: { fields: { head: Link* } }\n  Link: { fields: { id: u8, next: Link* } }",
    );
    let ring = json!({ "head": { "id": 1, "next": { "id": 2, "next": { "$ref": "head" } } } });
    assert_eq!(encode(&schema_with_head.unwrap(), &ring, None).unwrap(), b"\x04\0\0\0\x01\x09\0\0\0\x02\x04\0\0\0");
    // Offset 0 is the null pointer, so nothing can point back to the root.
    assert!(encode(&schema, &json!({ "id": 1, "next": { "$ref": "_root" } }), None).is_err());
}

#[test]
fn a_typedef_that_names_a_number_is_set_by_that_name() {
    let schema = Schema::parse(
        "format: test
types:
  Root: { fields: { side: Side } }
  Side: { let: { number: u16 }, value: 'names[number] ?? f\"{number}\"' }
constants: { names: { 3: left, 700: right } }",
    )
    .unwrap();
    assert_eq!(set(&schema, &[3, 0], "side=right").unwrap(), 700u16.to_le_bytes());
    assert_eq!(encode(&schema, &json!({ "side": "9999" }), Some(&[3, 0])).unwrap(), 9999u16.to_le_bytes());
    assert!(set(&schema, &[3, 0], "side=up").unwrap_err().contains("no stored number"));
}

#[test]
fn a_typedef_that_scales_a_number_is_set_by_its_value() {
    let schema = Schema::parse(
        "format: test\ntypes:\n  Root: { fields: { x: Fixed } }\n  Fixed: { let: { raw: s32 }, value: raw / 256.0 }",
    )
    .unwrap();
    assert_eq!(set(&schema, &[0; 4], "x=-1000.5").unwrap(), (-256_128i32).to_le_bytes());
    assert!(set(&schema, &[0; 4], "x=0.251").unwrap_err().ends_with("the nearest is 0.25"));
}

#[test]
fn a_field_that_would_not_be_read_is_named() {
    let schema = with_fields("{ has: bool, x: { if: has, type: u8 }, last: u8 }");
    let refusal = encode(&schema, &json!({ "has": false, "x": 1, "last": 2 }), None).unwrap_err();
    assert!(refusal.contains("`x` would not be read back"), "{refusal}");
}

#[test]
fn a_wrong_value_is_not_put_right_in_silence() {
    let (schema, tree) = (with_fields("{ version: { type: u8, valid: _ == 3 } }"), json!({ "version": 4 }));
    for like in [None, Some(&[3][..])] {
        assert!(encode(&schema, &tree, like).unwrap_err().contains("version: the result would not read back"));
    }
}

#[test]
fn an_asset_in_a_packed_segment_is_set_in_place() {
    let schema = Schema::open(format!("{}/examples/data/course-map.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (old, path) = (sample("course.z64"), "flag_vertices[1].x");
    let new = set(&schema, &old, &format!("{path}=7")).unwrap();
    assert_eq!((new.len(), to_json(schema.decode(&new).unwrap().query(path).unwrap())), (old.len(), json!(7)));
}

#[test]
fn a_kaitai_schema_runs_backwards() {
    let schema = Schema::parse(
        "meta: { id: test, endian: be }
seq:
  - { id: magic, contents: KS }
  - { id: ofs_body, type: u1 }
  - { id: len_name, type: b4 }
  - { id: level, type: b4 }
  - { id: name, type: str, size: len_name, encoding: ASCII }
instances:
  body: { pos: ofs_body, type: u2, repeat: eos }
  twice: { value: level * 2 }",
    )
    .unwrap();
    let old = b"KS\x05\x13a\x01\x02";
    let mut tree = decode(&schema, old, &Options::default());
    assert_eq!(encode(&schema, &tree, None).unwrap(), old);
    tree["name"] = "abc".into();
    tree["twice"] = 99.into();
    assert_eq!(encode(&schema, &tree, Some(old)).unwrap(), b"KS\x07\x33abc\x01\x02");
    assert_eq!(decode(&schema, &encode(&schema, &tree, None).unwrap(), &Options::default())["name"], "abc");
}
