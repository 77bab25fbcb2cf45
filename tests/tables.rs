//! CSV back into a file, values that are given as they are shown, rows from `--jq`, and lists of names.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Run, program, run};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schema_decode::{Options, Schema};

const SCHEMA: &str = r#"
format: t
types:
  Root: { fields: { count: u8, items: 'Item[count]', end: u8 } }
  Item:
    fields:
      id: u64
      kind: Kind
      x: f32
      turn: { type: u16, show: 'f"{_ * 360.0 / 0x10000:.1f}°"' }
      on: bool
      tag: bytes[2]
      secret: { type: u8, hidden: true, default: 0 }
      name: cstring
enums:
  Kind: { type: u8, values: { Ring: 0, Spring: 1 } }
"#;

#[derive(Copy, Clone)]
struct Item(u64, u8, f32, u16, bool, [u8; 2], u8, &'static str);

const A: Item = Item(1234567890123456789, 0, 1234.5, 0, true, [0x00, 0x11], 7, "=SUM(A1)");
const B: Item = Item(2, 1, -0.0, 0x4000, false, [0xAB, 0xCD], 8, "007");
const C: Item = Item(3, 1, 1.2345678e-7, 5, false, [0, 0], 9, "a;\"b\",\r\n");
const D: Item = Item(4, 9, 120.456, 6, true, [0xFF, 0], 10, "");
const HEADER: &str = "id,kind,x,turn,on,tag,name\n";

fn file(items: &[Item]) -> Vec<u8> {
    let mut bytes = vec![items.len() as u8];
    for Item(id, kind, x, turn, on, tag, secret, name) in items {
        let (id, x, turn) = (id.to_le_bytes(), x.to_le_bytes(), turn.to_le_bytes());
        bytes.extend([&id[..], &[*kind], &x, &turn, &[u8::from(*on)], tag, &[*secret], name.as_bytes(), &[0]].concat());
    }
    [bytes, vec![0xEE]].concat()
}

struct Case(Folder);

impl Case {
    fn of(schema: &str, data: &[u8]) -> Case {
        Case(Folder::with(&[("t.yaml", schema.as_bytes()), ("t.bin", data)]))
    }

    fn new() -> Case {
        Case::of(SCHEMA, &file(&[A, B, C, D]))
    }

    fn typed(types: &str, data: &[u8]) -> Case {
        Case::of(&format!("format: t\npointer: 1\ntypes: {types}"), data)
    }

    fn csv(&self) -> String {
        self.0.run(&["-s", "t.yaml", "t.bin", "-f", "csv"]).stdout
    }

    fn outcome(&self, args: &[&str]) -> Result<Vec<u8>, String> {
        _ = std::fs::remove_file(self.0.path("out"));
        let Run { status, stderr, .. } = self.0.run(&[args, &["-s", "t.yaml", "-o", "out"]].concat());
        assert_eq!(self.0.path("out").exists(), status == 0, "{stderr}");
        assert!(status == 0 || status == 2, "{stderr}");
        let said = Vec::from_iter(stderr.split_whitespace().filter(|word| *word != "│")).join(" ");
        if status == 0 { Ok(self.0.read("out")) } else { Err(said) }
    }

    fn encode(&self, table: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
        self.0.write("t.csv", table);
        self.outcome(&["encode", "t.csv", "--like", "t.bin"])
    }

    fn set(&self, assignment: &str) -> Result<Vec<u8>, String> {
        self.outcome(&["set", "t.bin", assignment])
    }

    #[track_caller]
    fn refuses(&self, table: &str, cause: &str) {
        let said = self.encode(table).expect_err(cause);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn rows_are_edited_added_removed_and_sorted() {
    let case = Case::new();
    assert_eq!(case.encode(case.csv()), Ok(file(&[A, B, C, D])));
    let table = "4,9,120.456,6,true,ff00,dd\n5,spring,1,90°,true,0102,'-new\n2,Spring,-0.0,16384,false,abcd,007\n";
    let new = Item(5, 1, 1.0, 0x4000, true, [1, 2], 0, "-new");
    assert_eq!(case.encode([HEADER, table].concat()), Ok(file(&[Item { 7: "dd", ..D }, new, B])));
    assert_eq!(case.encode(HEADER), Ok(file(&[])));
    case.refuses("", "t.csv is empty");
    let empty = Case::of(SCHEMA, &file(&[]));
    assert_eq!(empty.encode(empty.csv()), Ok(file(&[])));
    assert_eq!(empty.encode([HEADER, "5,Spring,1,90°,true,0102,'-new"].concat()), Ok(file(&[new])));
}

#[test]
fn columns_that_are_left_out_follow_their_rows() {
    let case = Case::new();
    let edited = Item { 3: 77, ..B };
    assert_eq!(case.encode("turn,id,# note\n6,4,last\n77,2,\n5,3,\n"), Ok(file(&[D, edited, C])));
    case.refuses("id\n1234567890123456789\n2\n3\n4\n5\n", "items[4].tag: the table has no value for it");
    case.refuses("id,knid\n2,1\n", "did you mean `kind`?");
    case.refuses("id,Remarks\n2,good\n", "starts with `#`");
}

#[test]
fn an_item_of_an_inner_array_may_be_left_out() {
    let case = Case::typed("{ Root: 'Row[]', Row: { fields: { v: 'u8[3]' } } }", &[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(case.encode("v[0],v[2]\n7,9\n1,3\n4,6\n"), Ok(vec![7, 8, 9, 1, 2, 3, 4, 5, 6]));
    assert_eq!(case.encode("v[0],v[2]\n10,30\n4,6\n7,9\n"), Ok(vec![10, 2, 30, 4, 5, 6, 7, 8, 9]));
}

#[test]
fn what_spreadsheets_save_gives_the_same_file() {
    let german = "\u{FEFF}sep=;\r\nMy level;;;\r\n;;;\r\nID;Kind;X;Turn;On;Tag;Name;\r\n\
        '1234567890123456789;Ring;1.234,50;0;WAHR;11;'=SUM(A1);\r\n\r\n  \r\n\
        2;Spring;0;90,0°;FALSCH;abcd;007\r\n\
        3;Spring;1,23457E-07;5;FALSE;0;\"a;\"\"b\"\",\\r\n\"\r\n\
        4;9;120,456;6;TRUE;ff00\r\n;;;;;;\r\n";
    let (case, same) = (Case::new(), Ok(file(&[A, B, C, D])));
    assert_eq!(case.encode(german), same);
    assert_eq!(case.encode(german.replace("1,23457E-07", "1,23E-07")), same);
    let edited = Item(C.0, C.1, 1.24e-7, C.3, C.4, C.5, C.6, C.7);
    assert_eq!(case.encode(german.replace("1,23457E-07", "1,24E-07")), Ok(file(&[A, B, edited, D])));
    let tabs = german.replace("sep=;\r\n", "").replace(';', "\t").replace("a\t", "a;");
    let utf16 = Vec::from_iter(tabs.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(case.encode(&utf16), same);
    case.0.write("t.txt", utf16);
    assert_eq!(case.outcome(&["encode", "t.txt", "--like", "t.bin"]), same);
    let piped = program(&case.0.path(""), &["encode", "-", "-s", "t.yaml", "--like", "t.bin", "-o", "piped"]);
    assert_eq!(run(piped, case.csv().as_bytes()).status, 0);
    assert_eq!(Ok(case.0.read("piped")), same);
}

#[test]
fn what_a_spreadsheet_has_spoilt_is_named() {
    let case = Case::new();
    for (old, new, cause) in [
        ("1234567890123456789", "1.23457E+18", "id: `1.23457E+18` is an integer that a spreadsheet has rounded"),
        ("1234567890123456789", "1234567890123450000", "an integer that a spreadsheet has rounded"),
        ("007", "7", "`7` is what a spreadsheet makes of the original's `007`"),
        ("120.456", "120456", "has lost its decimal point"),
        ("1234.5", "12. Mai", "found the date"),
        ("1234.5", "#NAME?", "a formula that fails"),
        ("1234.5", "\"1,234\"", "cannot tell whether `1,234` has decimals or thousands"),
        (",007", ",0,07", "the header has no name for column 8"),
        ("1234.5", "", "items[0].x: its cell is empty"),
        ("007", "\"007", "does not end with one"),
        ("kind,x", "x,x", "the column `x` twice"),
        (HEADER, "", "the table has no header"),
    ] {
        case.refuses(&case.csv().replace(old, new), cause);
    }
    case.refuses("2,16384\nid,turn\n3,5\n", "stands above the header");
    assert_eq!(case.encode(case.csv().replace("007", "'7")), Ok(file(&[A, Item { 7: "7", ..B }, C, D])));
    assert_eq!(case.encode(case.csv().replace("-0.0", "0.0")), Ok(file(&[A, Item { 2: 0.0, ..B }, C, D])));
    assert!(case.outcome(&["encode", "t.csv"]).unwrap_err().contains("`--like`"));
}

#[test]
fn a_cell_that_was_cut_short_is_refused() {
    let text = "ab".repeat(40_000);
    let case = Case::typed("{ Root: 'cstring[]' }", format!("{text}\0").as_bytes());
    for length in [32_767, 65_535] {
        case.refuses(&format!("value\n{}\n", &text[..length]), &format!("cut this cell short, at {length}"));
    }
    assert_eq!(case.encode("value\nab\n \n"), Ok(b"ab\0 \0".to_vec()));
}

#[test]
fn rows_may_differ_in_their_fields() {
    let types = "{ Root: 'Row[]', Row: { fields: { n: u8, list: 'u8[n]', text: { type: cstring, if: n == 1 } } } }";
    let case = Case::typed(types, b"\x02\x05\x06\x01\x07hi\0\0");
    assert_eq!(case.csv(), "n,list[0],list[1],text\n2,5,6,\n1,7,,hi\n0,,,\n");
    assert_eq!(case.encode("n,list[0],list[1],text\n0,,,\n1,7,,'\n,5,6,\n"), Ok(b"\0\x01\x07\0\x02\x05\x06".to_vec()));
    case.refuses(&case.csv().replace("hi", ""), "text: its cell is empty");
    case.refuses("n,list[1]\n2,6\n1,\n0,\n", "only some of its columns");
}

#[test]
fn any_stored_array_or_struct_takes_a_table() {
    let long = Case::typed(
        "{ Root: { fields: { a: u8, b: { type: 'bytes[1]' }, c: Inner } }, Inner: { fields: { d: 'u8[17]' } } }",
        &[0; 19],
    );
    assert_eq!(long.encode(long.csv().replace("0]", "9]")), Ok([&[0; 18][..], &[9]].concat()));

    let two = Case::typed("{ Root: { fields: { a: 'u8[u8]', b: 'f32[u8]' } } }", &[1, 5, 0]);
    two.0.write("t.csv", "value\n1,5\n");
    let expected = [&[1, 5, 1][..], &1.5f32.to_le_bytes()].concat();
    assert_eq!(two.outcome(&["encode", "t.csv", "--like", "t.bin", "--get", "b"]), Ok(expected.clone()));
    two.0.write("t.bin", expected);
    two.refuses("value\n1\n", "there are several: a, b");
}

#[test]
fn a_value_may_be_given_as_it_is_shown() {
    let types = r#"{ Root: { fields: {
        turn: { type: s16, show: 'f"{_ * 360.0 / 0x10000:.1f}°"' },
        tilt: { type: f32, show: 'f"{_ * 180 / 3.141592653589793:.0f}°"' },
        time: { type: u32, show: unix_time },
        tag: { type: u32, show: fourcc },
        size: { type: u8, show: 'if _ <= 5 then f"{[0, 2, 8, 32, 128, 64][_]} KiB" else null' },
        fixed: { type: u8, show: _ / 16.0 } } } }"#;
    let case = Case::typed(types, &[0; 16]);
    let with = |at: usize, bytes: &[u8]| Ok([&[0; 16][..at], bytes, &[0; 16][at + bytes.len()..]].concat());
    assert_eq!(case.set("turn=-90°"), with(0, &[0, 0xC0]));
    assert_eq!(case.set("turn=15 °"), with(0, &2731u16.to_le_bytes()));
    assert_eq!(case.set("tilt=180°"), with(2, &std::f32::consts::PI.to_le_bytes()));
    assert_eq!(case.set("time=2001-09-09 01:46:40 UTC"), with(6, &1_000_000_000u32.to_le_bytes()));
    assert_eq!(case.set("tag=RIFF"), with(10, b"RIFF"));
    assert_eq!(case.set("size=64 KiB"), with(14, &[5]));
    assert!(case.set("turn=270°").unwrap_err().contains("the nearest is 180.0°"));
    assert!(case.set("fixed=1.5").unwrap_err().contains("expected an integer"));

    case.0.write("tree.yaml", "{ turn: 45°, tilt: 0°, time: 1970-01-01, tag: 0, size: 0 KiB, fixed: 0 }");
    assert_eq!(case.outcome(&["encode", "tree.yaml"]), with(0, &[0, 0x20]));
    assert_eq!(case.outcome(&["encode", "tree.yaml", "--like", "t.bin"]), with(0, &[0, 0x20]));
}

#[test]
fn letters_that_are_packed_as_digits_are_turned_back() {
    let types = r#"{ Root: { fields: {
        id: { type: u32, show: 'if _ < 729000000 then (0..6).map(i => "abcdefghijklmnopqrstuvwxyz{|}~".substring(_ / pow(30, 5 - i) % 30).substring(0, 1)).join("") else null' },
        coarse: { type: u32, show: 'f"x{_ >> 8:08x}x"' } } } }"#;
    let case = Case::typed(types, &[0; 8]);
    let id = [17u32, 8, 13, 6, 4, 17].into_iter().fold(0, |id, digit| id * 30 + digit);
    assert_eq!(case.set("id=ringer"), Ok([id.to_le_bytes(), [0; 4]].concat()));
    for refused in ["id=ring", "id=RINGER", "coarse=x00123456x"] {
        assert!(case.set(refused).unwrap_err().contains("expected an integer"), "{refused}");
    }
}

#[test]
fn jq_prints_rows_and_takes_arguments() {
    let case = Case::new();
    let jq = |more: &[&str]| case.0.run(&[&["-s", "t.yaml", "t.bin", "-r", "--jq"], more].concat());
    let row = r#"[.items[0].id, .items[0].name, .items[2].name, "\\\t", "", null, true, -1.5]"#;
    assert_eq!(
        jq(&[&format!("{row} | @csv")]).stdout,
        "1234567890123456789,\"'=SUM(A1)\",\"a;\"\"b\"\",\r\n\",\"\\\t\",\"\",,true,-1.5\n"
    );
    assert_eq!(
        jq(&[&format!("{row} | @tsv")]).stdout,
        "1234567890123456789\t'=SUM(A1)\ta;\"b\",\\r\\n\t\\\\\\t\t\t\ttrue\t-1.5\n"
    );
    let filter = r#".items[] | select(.kind == $kind) | "\(.id)\($end) \($file)""#;
    assert_eq!(jq(&[filter, "--arg", "kind", "Spring", "--arg", "end", "-"]).stdout, "2- t.bin\n3- t.bin\n");
    assert!(jq(&[".items | @csv"]).stderr.contains("cannot put an object in a cell"));
    assert_eq!(jq(&["[.count] | @csv", "-o", "rows.csv"]).stderr, "");
    assert_eq!(case.0.text("rows.csv"), "4\n");
}

#[test]
fn an_ini_list_names_an_enum() {
    let case = Case::new();
    let kinds = |list: &str| {
        case.0.write("list.ini", list);
        case.0.run(&["-s", "t.yaml", "t.bin", "--enum", "Kind=list.ini", "-c", "--get", "items.map(_.kind)"])
    };
    let list =
        "; a level\r\n[0]\r\nArg1=2\r\nName=\r\n[1]\r\nCode=00450370\r\nName=O WALL\r\n\r\n[9]\r\nname = O WALL\r\n";
    assert_eq!(kinds(list).stdout, "[\"Ring\",\"O WALL\",\"O WALL\",\"O WALL#9\"]\n");
    let set = case.outcome(&["set", "t.bin", "--enum", "Kind=list.ini", "items[0].kind=O WALL#9"]);
    assert_eq!(set, Ok(file(&[Item { 1: 9, ..A }, B, C, D])));
    assert!(kinds("[RING]\nName=Ring\n").stderr.contains("`[RING]`"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_in_any_order_give_their_items(
        values in prop::collection::vec((any::<u32>(), any::<u16>()), 1..12),
        order in Just(Vec::from_iter(0..12usize)).prop_shuffle(),
        separator in prop::sample::select(vec![",", ";", "\t"]),
    ) {
        let items = Vec::from_iter((0..).zip(values).map(|(id, (bits, turn))| Item(id, 0, f32::from_bits(bits & !(1 << 30)), turn, true, [1, 2], id as u8, "x")));
        let kept = Vec::from_iter(order[2..].iter().filter_map(|&index| items.get(index).copied()));
        let point = if separator == ";" { "," } else { "." };
        let row = |item: &Item| format!("{}{separator}{}\n", item.0, item.2.to_string().replace('.', point));
        let table = format!("id{separator}x\n{}", String::from_iter(kept.iter().map(row)));
        let edited = Schema::parse(SCHEMA).unwrap().encode_csv(&table, None, &file(&items), &Options::default());
        prop_assert_eq!(edited.unwrap().bytes, file(&kept));
    }
}
