//! What is stored keeps its form: packed blocks, and text's byte order mark. Other crates read the results.

use std::io::{Read, Write};

use flate2::bufread::{DeflateDecoder, GzDecoder};
use serde_json::json;

use super::{encode, set, with_fields};

fn sized_lz4(texts: &[&str]) -> Vec<u8> {
    let blocks = texts.iter().map(|text| lz4_flex::compress(text.as_bytes()));
    blocks.flat_map(|block| [vec![block.len() as u8], block].concat()).collect()
}

#[test]
fn a_field_after_a_stream_moves_with_its_end() {
    let schema = with_fields("{ body: { type: 'char[]', codec: deflate }, length: { type: u8, checksum: body.size } }");
    for text in ["", "a", "a longer text than before"] {
        let new = set(&schema, b"\x01\x05\0\xFA\xFFhello\x05", &format!("body={text}")).unwrap();
        assert_eq!(encode(&schema, &json!({ "body": text, "length": 0 }), None).as_ref(), Ok(&new));
        let (mut rest, mut found) = (&new[..], String::new());
        DeflateDecoder::new(&mut rest).read_to_string(&mut found).unwrap();
        assert_eq!((&*found, rest), (text, &[text.len() as u8][..]));
    }
}

#[test]
fn gzip_keeps_its_name_and_time() {
    let schema = with_fields("{ text: { type: 'char[]', codec: gzip } }");
    for before in ["", "old"] {
        let mut old = flate2::GzBuilder::new().filename("a.txt").mtime(77).write(Vec::new(), Default::default());
        old.write_all(before.as_bytes()).unwrap();
        let new = set(&schema, &old.finish().unwrap(), "text=newer").unwrap();
        let (mut member, mut text) = (GzDecoder::new(&new[..]), String::new());
        member.read_to_string(&mut text).unwrap();
        let header = member.header().unwrap();
        assert_eq!((&*text, header.filename(), header.mtime()), ("newer", Some(&b"a.txt"[..]), 77));
    }
}

#[test]
fn bare_lz4_blocks_stay_bare_and_new_ones_follow_them() {
    let schema = schema_decode::Schema::parse(
        "format: t\ntypes:\n  Root: { fields: { blocks: 'Block[]' } }\n  \
         Block: { fields: { n: { type: u8, hidden: true }, text: { type: 'char[]', size: n, codec: lz4 } } }",
    )
    .unwrap();
    let old = sized_lz4(&["one"]);
    assert_eq!(set(&schema, &old, "blocks[0].text=other"), Ok(sized_lz4(&["other"])));
    let tree = json!({ "blocks": [{ "text": "one" }, { "text": "two" }] });
    assert_eq!(encode(&schema, &tree, Some(&old)), Ok(sized_lz4(&["one", "two"])));
}

#[test]
fn an_unpacked_size_follows_the_content() {
    let schema = with_fields(
        "{ n: { type: u8, hidden: true }, text: { type: 'char[]', codec: 'lz4_block(unpacked_size: n)' }, last: u8 }",
    );
    assert_eq!(set(&schema, b"\x02\x20hi\x07", "text=hello").unwrap(), b"\x05\x50hello\x07");
    assert_eq!(encode(&schema, &json!({ "text": "hello", "last": 7 }), None).unwrap(), b"\x05\x50hello\x07");
    let fixed = with_fields("{ text: { type: 'char[]', codec: 'lz4_block(unpacked_size: 2)' } }");
    assert!(set(&fixed, b"\x20hi", "text=hello").unwrap_err().contains("unpacked size"));
}

#[test]
fn a_digest_is_worked_out_again() {
    use sha1::Digest;
    let schema = with_fields("{ sum: { type: 'bytes[20]', checksum: sha1(body) }, body: 'char[]' }");
    let file = |body: &[u8]| [&sha1::Sha1::digest(body)[..], body].concat();
    assert_eq!(set(&schema, &file(b"a"), "body=bc"), Ok(file(b"bc")));
}

#[test]
fn text_keeps_its_byte_order_mark_and_order() {
    for (encoding, old, new) in [
        ("utf-16", &b"\xFE\xFF\0h"[..], &b"\xFE\xFF\0h\0o"[..]),
        ("utf-16", b"\xFF\xFEh\0", b"\xFF\xFEh\0o\0"),
        ("utf-16", b"\xFE\xFF", b"\xFE\xFF\0h\0o"),
        ("utf-16", b"h\0", b"h\0o\0"),
        ("utf-32", b"\0\0\xFE\xFF\0\0\0h", b"\0\0\xFE\xFF\0\0\0h\0\0\0o"),
    ] {
        let schema = with_fields(&format!("{{ text: {{ type: 'char[]', encoding: {encoding} }} }}"));
        assert_eq!(set(&schema, old, "text=ho").unwrap(), new, "{encoding}");
    }
}
