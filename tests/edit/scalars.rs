//! Numbers as digits, wide numbers and ids: set, written afresh, compared and recorded.

use schema_decode::Options;

use super::common::Folder;
use super::{set, with_fields};

fn encode(fields: &str, tree: &str) -> Vec<u8> {
    with_fields(fields).encode(tree, None, &Options::default()).unwrap().bytes
}

#[test]
fn digits_keep_their_padding() {
    for (radix, old, value, new) in [
        (8, "0000644\0", 7, "0000007\0"),
        (8, "1234567\0", 7, "0000007\0"),
        (8, "   644 \0", 7, "     7 \0"),
        (8, "012345\0 ", 9, "000011\0 "),
        (8, "\0\0\0\0\0\0\0\0", 9, "0000011\0"),
        (10, "644     ", 12345678, "12345678"),
        (10, "0       ", 25, "25      "),
        (10, "        ", 25, "25      "),
        (10, "12\0\0\0\0\0\0", 345, "345\0\0\0\0\0"),
        (10, "00000012", -3, "-0000003"),
        (10, "      12", -3, "      -3"),
        (16, "000001a4", 255, "000000ff"),
        (16, "000001A4", 255, "000000FF"),
    ] {
        let schema = with_fields(&format!("{{ n: {{ type: 'char[8]', radix: {radix} }} }}"));
        assert_eq!(set(&schema, old.as_bytes(), &format!("n={value}")), Ok(new.into()), "{old:?}");
    }
}

#[test]
fn digits_never_take_the_terminators_place() {
    let refusal = set(&with_fields("{ n: { type: 'char[3]', radix: 8 } }"), b"01\0", "n=64").unwrap_err();
    assert_eq!(refusal, "n: 64 does not fit in `char[3]`, which holds -7 to 63");
}

#[test]
fn a_size_is_solved_through_its_digits() {
    let fixed = "{ size: { type: 'char[4]', radix: 16, hidden: true }, data: 'char[size]' }";
    assert_eq!(set(&with_fields(fixed), b"  2 hi", "data=eleven long"), Ok(b"  B eleven long".into()));
    assert_eq!(encode(fixed, r#"{"data": "abc"}"#), b"0003abc");
    let terminated = "{ size: { type: cstring, radix: 10, hidden: true }, data: 'char[size]' }";
    assert_eq!(set(&with_fields(terminated), b"2\0hi", "data=eleven long"), Ok(b"11\0eleven long".into()));
    assert_eq!(encode(terminated, r#"{"data": "eleven long"}"#), b"11\0eleven long");
}

#[test]
fn a_new_field_that_is_filled_with_spaces_has_its_digits_first() {
    assert_eq!(encode("{ n: { type: 'char[6]', radix: 10, fill: 0x20 } }", "n: 700"), b"700   ");
}

#[test]
fn padding_follows_a_negated_size() {
    let schema = with_fields("{ size: { type: char, radix: 10 }, data: 'char[size]', _: 'pad[-size % 4]', end: char }");
    assert_eq!(set(&schema, b"3abc\0!", "data=abcde"), Ok(b"5abcde\0\0\0!".into()));
}

#[test]
fn a_128_bit_number_is_no_gap() {
    let folder =
        Folder::with(&[("t.yaml", b"{ format: t, types: { Root: { fields: { v: u128 } } } }"), ("a", &[7; 16])]);
    let gaps = folder.run(&["--schema", "t.yaml", "a", "--format", "gaps"]).stdout;
    assert!(gaps.contains("16 of 16 bytes"), "{gaps}");
}

#[test]
fn an_integer_over_64_bits_moves_with_the_text_before_it() {
    let (schema, id) = (with_fields("{ name: cstring, id: u128 }"), &[0xFE; 16][..]);
    assert_eq!(set(&schema, &[b"ab\0", id].concat(), "name=longer"), Ok([b"longer\0", id].concat()));
}

#[test]
fn a_checksum_in_digits_follows() {
    let schema = with_fields("{ data: 'bytes[2]', sum: { type: 'char[5]', radix: 8, checksum: data.sum } }");
    assert_eq!(set(&schema, b"\x01\x02003\0 ", "data=0808"), Ok(b"\x08\x08020\0 ".into()));
}

#[test]
fn digits_that_are_no_number_can_be_replaced() {
    assert_eq!(set(&with_fields("{ n: { type: 'char[3]', radix: 8 } }"), b"0x\0", "n=9"), Ok(b"11\0".into()));
}

#[test]
fn wide_numbers_and_ids_are_written() {
    let id = b"\x33\x22\x11\x00\x55\x44\x77\x66\x88\x99\xAA\xBB\xCC\xDD\xEE\xFF";
    for (ty, value, bytes) in [
        ("u128", u128::MAX.to_string(), &u128::MAX.to_le_bytes()[..]),
        ("u128be", format!("{:#x}", 5u128 << 125), &(5u128 << 125).to_be_bytes()),
        ("u128", "7".to_owned(), &7u128.to_le_bytes()),
        ("s128", i128::MIN.to_string(), &i128::MIN.to_le_bytes()),
        ("s128be", "-2".to_owned(), &(-2i128).to_be_bytes()),
        ("f80be", "44100".to_owned(), b"\x40\x0E\xAC\x44\0\0\0\0\0\0"),
        ("f80", "-0.5".to_owned(), b"\0\0\0\0\0\0\0\x80\xFE\xBF"),
        ("guid", "00112233-4455-6677-8899-AABBCCDDEEFF".to_owned(), id),
        ("uuid", "33221100-5544-7766-8899-aabbccddeeff".to_owned(), id),
    ] {
        let fields = format!("{{ v: {ty} }}");
        assert_eq!(encode(&fields, &format!("v: {value}")), bytes, "{ty}");
        assert_eq!(
            set(&with_fields(&fields), &vec![0x21; bytes.len()], &format!("v={value}")),
            Ok(bytes.into()),
            "{ty}"
        );
    }
    for (ty, value, message) in [
        ("u128", "-1".to_owned(), "-1 does not fit in `u128`"),
        ("u128", format!("{}0", u128::MAX), "does not fit in `u128`"),
        ("s128", u128::MAX.to_string(), "does not fit in `s128`"),
        ("guid", "0011".to_owned(), "expected a GUID such as"),
    ] {
        let refusal = set(&with_fields(&format!("{{ v: {ty} }}")), &[0; 16], &format!("v={value}")).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_change_in_the_lowest_of_128_bits_is_found() {
    let schema = b"{ format: t, types: { Root: { fields: { v: 'u128[1]' } } } }";
    let folder = Folder::with(&[("t.yaml", schema), ("a", &[0xFF; 16]), ("b", &(u128::MAX - 1).to_le_bytes())]);
    assert_eq!(folder.run(&["snapshot", "--schema", "t.yaml", "a", "-o", "a.snap"]).status, 0);
    for old in ["a", "a.snap"] {
        assert_eq!(folder.run(&["diff", "--schema", "t.yaml", old, "a"]).status, 0);
        let changed = folder.run(&["diff", "--schema", "t.yaml", old, "b"]);
        assert!(changed.status == 1 && changed.stdout.contains(&(u128::MAX - 1).to_string()), "{}", changed.stdout);
    }
}
