//! Values to and from serde, and our YAML against serde_yaml.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use schema_decode::{Error, Format, Schema};
use serde::Deserialize;

use super::{limited, numbered, records, schema, text};

const KINDS: &str = "
format: kinds
types:
  Root:
    fields:
      colour: Colour
      bits: Bits
      raw: bytes[2]
      name: char[2]
      secret: { type: s8, hidden: true }
      never: { type: u8, if: secret > 0 }
      pair: f32[2]
      squares: { for: n in 0..2, name: 'f\"n{n}\"', value: n * n }
enums:
  Colour: { type: u8, values: { Red: 0, Green: 1 } }
flags:
  Bits: { type: u8, values: { a: 1, b: 2 } }
";
const BYTES: &[u8] = b"\x01\x03\xCA\xFEhi\xFF\0\0\xC0\x3F\0\0\x80\x7F";

#[test]
fn each_kind_goes_into_its_rust_types() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Colour {
        Red,
        Green,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Root {
        colour: Colour,
        bits: Vec<String>,
        raw: [u8; 2],
        name: String,
        secret: i8,
        never: Option<u8>,
        pair: (f32, f64),
        squares: BTreeMap<String, u8>,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Plain {
        colour: u8,
        bits: u64,
        raw: String,
    }
    let schema = Schema::parse(KINDS).unwrap();
    let document = schema.decode(BYTES).unwrap();
    let expected = Root {
        colour: Colour::Green,
        bits: vec!["a".into(), "b".into()],
        raw: [0xCA, 0xFE],
        name: "hi".into(),
        secret: -1,
        never: None,
        pair: (1.5, f64::INFINITY),
        squares: [("n0".into(), 0), ("n1".into(), 1)].into(),
    };
    assert_eq!(document.root().deserialize::<Root>().unwrap(), expected);
    assert_eq!(document.root().deserialize::<Plain>().unwrap(), Plain { colour: 1, bits: 3, raw: "cafe".into() });
}

#[test]
fn what_does_not_fit_is_named() {
    #[derive(Debug, Deserialize)]
    struct Small {
        #[serde(rename = "a")]
        _a: u8,
    }
    #[derive(Debug, Deserialize)]
    struct Node {
        #[serde(rename = "next")]
        _next: Option<Box<Node>>,
    }
    let (table, bytes) = (records(), numbered(300));
    let document = table.decode(&bytes).unwrap();
    let items = document.query("items").unwrap();
    let said = |error: Error| error.to_string();
    let too_large = said(items.deserialize::<Vec<Small>>().unwrap_err());
    assert_eq!(too_large, "items[256].a at 0x800: invalid value: integer `256`, expected u8");
    assert_eq!(said(items.deserialize::<[Small; 2]>().unwrap_err()), "items at 0x0: expected 2 items, found 300");

    let list = schema("Node: { fields: { next: Node* } }");
    let endless = said(list.decode(&[4, 0, 0, 0, 4, 0, 0, 0]).unwrap().root().deserialize::<Node>().unwrap_err());
    assert_eq!(endless, "next.next at 0x4: this leads back to next, so it has no end");
}

#[test]
fn serde_json_writes_what_we_write() {
    let sample = |name: &str| std::fs::read(format!("{}/examples/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let cases = [
        (Schema::parse(KINDS).unwrap(), BYTES.to_vec()),
        (Schema::parse(KINDS).unwrap(), b"\x07\x81\0\0\xFF".to_vec()),
        (Schema::open("bnd2").unwrap(), sample("garage-pc.bndl")),
    ];
    for (schema, bytes) in &cases {
        let document = schema.decode(bytes).unwrap();
        assert_eq!(serde_json::to_string(&document.root()).unwrap() + "\n", text(document.root(), Format::Jsonl));
    }
}

#[test]
fn a_value_that_a_limit_cuts_short_is_not_serialized() {
    let (schema, bytes) = (records(), numbered(300));
    let document = schema.decode_with(&bytes, &limited(|limits| limits.values = Some(100))).unwrap();
    assert!(serde_json::to_string(&document.root()).unwrap_err().to_string().contains("the limit of 100 values"));
}

/// Text that YAML may take for something else.
fn awkward_text() -> impl Strategy<Value = String> {
    let words = [
        "",
        "~",
        "null",
        "Null",
        "y",
        "No",
        "on",
        "true",
        "0x1F",
        "0o7",
        "1e3",
        "-.inf",
        ".NaN",
        "nan",
        "inf",
        "1_000",
        "12:30",
        "2001-01-01",
        "<<",
        "=",
        "---",
        "...",
        "- a",
        "a: b",
        "a #b",
        "? a",
        "[",
        "{",
        "*a",
        "&a",
        "!a",
        "|",
    ];
    prop_oneof![
        select(words.to_vec()).prop_map(String::from),
        "[ -~\n\t]{0,6}",
        any::<String>(),
        "[a-z\u{85}\u{a0}\u{2028}\u{feff} ]{0,4}"
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn serde_yaml_reads_our_yaml_as_it_reads_its_own(
        entries in prop::collection::vec((awkward_text(), awkward_text(), any::<[u8; 24]>(), 0..3_u8), 0..6),
    ) {
        let schema = schema(
            "Root: { fields: { entries: { type: 'Entry[]', name: _.key } } }
  Entry: { fields: { key: 'char[u8]', text: 'char[u8]', wide: f64, narrow: f32, big: u64, small: s16, raw: 'bytes[2]', lists: 'List[u8]' } }
  List: { type: 'u8[u8]' }",
        );
        let mut bytes = Vec::new();
        for (key, text, numbers, lists) in entries {
            for text in [key, text] {
                bytes.push(text.len() as u8);
                bytes.extend(text.bytes());
            }
            bytes.extend(numbers.into_iter().chain([lists]));
            (0..lists).for_each(|length| bytes.extend(vec![length; usize::from(length) + 1]));
        }
        let document = schema.decode(&bytes).unwrap();
        let (ours, theirs) = (text(document.root(), Format::Yaml), serde_yaml::to_string(&document.root()).unwrap());
        let read = |text: &str| serde_yaml::from_str::<serde_yaml::Value>(text).map_err(|error| error.to_string());
        prop_assert!(read(&ours).is_ok() && !ours.contains("$error"), "{}", ours);
        prop_assert_eq!(read(&ours), read(&theirs));
    }
}
