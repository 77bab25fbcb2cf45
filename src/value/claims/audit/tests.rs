use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::schema::Schema;
use crate::value::{Document, Options};

/// `@` stands for a small number.
const ITEM_FIELDS: [&str; 14] = [
    "u8",
    "u16",
    "u8:3",
    "'pad[@]'",
    "'char[2]'",
    "'u8[@]'",
    "'Pair[3]'",
    "'u8[u8]'",
    "{ type: u8, offset: @ }",
    "{ type: 'bytes[2]', hidden: true }",
    "{ type: u8, size: 3 }",
    "{ type: 'u16*', width: u8 }",
    "{ type: u8, at: _start + @ }",
    "{ value: '[1, 2]' }",
];
const ROOT_FIELDS: [&str; 6] = [
    "u8",
    "'Item[@]'",
    "{ type: 'Item[9]', at: @0 }",
    "{ type: 'bytes[@0]', at: @, hidden: true }",
    "{ type: u32, at: @0 }",
    "'Item[@0]'",
];

fn fields(choices: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec((select(choices), 1..7_u8), 1..5).prop_map(|fields| {
        let field = |(index, (text, number)): (usize, &(&str, u8))| {
            format!("f{index}: {}", text.replace('@', &number.to_string()))
        };
        Vec::from_iter(fields.iter().enumerate().map(field)).join(", ")
    })
}

fn summary(value: Value, sizes: Sizes) -> Vec<String> {
    let line = |Audit { share, findings, .. }: &Audit| {
        let findings =
            Vec::from_iter(findings.iter().map(|found| (&found.what, found.times, &found.example, found.is_zero)));
        format!("{:?}", (share.size, share.padding, share.gaps, share.overlaps, findings))
    };
    audit(value, sizes).unwrap().iter().map(line).collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..Config::default() })]

    #[test]
    fn batches_give_what_settling_all_at_once_gives(
        root in fields(&ROOT_FIELDS),
        item in fields(&ITEM_FIELDS),
        size in select(&["", "size: 24,", "align: natural,"][..]),
        bytes in prop::collection::vec(select(&[0_u8, 0, 0, 0, 1, 2, 90][..]), 200..600),
        (batch, fewest, longest) in (1..40_usize, 1..5_usize, 2..300_u64),
    ) {
        let pair = "Pair: { align: natural, fields: { a: u8, b: u16 } }";
        let types = format!("Root: {{ fields: {{ {root} }} }}\n  Item: {{ {size} fields: {{ {item} }} }}\n  {pair}");
        let Ok(schema) = Schema::parse(&format!("format: t\ntypes:\n  {types}")) else { return Err(TestCaseError::reject("")) };
        let document = Document::new(&schema, &bytes, &Options::default()).unwrap();
        let at_once = Sizes { batch: usize::MAX, fewest: usize::MAX, longest: 0 };
        for value in [Some(document.root()), document.root().get("f0")].into_iter().flatten() {
            prop_assert_eq!(summary(value, Sizes { batch, fewest, longest }), summary(value, at_once), "{}", types);
        }
    }
}
