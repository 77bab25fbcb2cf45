//! `decode diff --format patch`, `decode apply`, and the stored format.

use super::{Folder, object, pair, sample, set_file, unzip, zip};

/// Users have patches like this one. It is never to be edited or made again.
const VERSION_1: &str = include_str!("version-1.patch");

/// The files on either side of [`VERSION_1`].
fn depot(is_new: bool) -> Vec<u8> {
    let side = usize::from(is_new);
    let mut file = [[0, 0], [u64::MAX, 1 << 63]][side].map(u64::to_le_bytes).concat();
    file.extend([[0.0, 1.5, 0.1], [-0.0, 1.5, f32::NEG_INFINITY]][side].map(f32::to_le_bytes).concat());
    file.extend([2.0, 0.1f64][side].to_le_bytes());
    file.extend([[0, 0, 0], [1, 0xCA, 0xFE]][side]);
    file.extend((0..48).map(|at| if is_new && at / 2 == 10 { 0xFF } else { at }));
    file.extend([[0, 1], [1, 0x13]][side]);
    file.extend(["one\ntwo\nthree\n\0", "one\n\"2\" é\nthree\nfour\n\0"][side].bytes());
    file.extend([[3, 7, 70, 8, 80, 9, 90], [3, 9, 90, 7, 71, 5, 50]][side]);
    file.extend([&[2, 1, 10, 2, 20][..], &[3, 3, 30, 1, 11, 4, 40]][side]);
    file.extend([4, 1, 1, 1, 1, 1, 1 + side as u8, 6, 6]);
    file.extend([&[2, 1, 3][..], &[3, 1, 2, 3]][side]);
    let first = file.len() as u8 + 4;
    file.extend([first, 0, 0, 0, 1, first + 5, 0, 0, 0, 2, [0, first][side], 0, 0, 0]);
    file
}

fn depots() -> Folder {
    let schema = include_bytes!("depot.yaml");
    Folder::with(&[("s", schema), ("old", &depot(false)), ("new", &depot(true)), ("p", VERSION_1.as_bytes())])
}

/// A level, and the patch `p` that raises its objects 2 and 6 and adds one at the end.
fn level() -> (Folder, Vec<[f32; 6]>, Vec<[f32; 6]>) {
    let old = Vec::from_iter((0..9).map(object));
    let mut new = [&old[..], &[object(20)]].concat();
    (new[2][1], new[6][1]) = (-2.0, -6.0);
    let folder = Folder::with(&[("SET1.BIN", &set_file(&old)), ("new", &set_file(&new))]);
    folder.expect(1, "diff SET1.BIN new -o p.patch");
    (folder, old, new)
}

#[test]
fn version_1_is_applied_for_good() {
    let folder = depots();
    folder.expect(0, "apply -s s p old -o out");
    assert_eq!(folder.read("out"), depot(true));
    folder.expect(0, "apply -s s --reverse p new -o out");
    assert_eq!(folder.read("out"), depot(false));
    assert!(folder.expect(0, "apply -s s p new").contains("already applied"));
}

#[test]
fn each_kind_of_change_goes_into_a_patch() {
    let folder = depots();
    for [from, to] in [["old", "new"], ["new", "old"]] {
        folder.expect(1, &format!("diff -s s {from} {to} -o made.patch"));
        folder.expect(0, &format!("apply -s s made.patch {from} -o out"));
        assert_eq!(folder.read("out"), folder.read(to));
    }
}

#[test]
fn a_patch_survives_editors_and_mail() {
    let folder = depots();
    let indented = String::from_iter(VERSION_1.lines().map(|line| format!("\t{line}  \n\n")));
    let crlf = format!("\u{FEFF}{}", VERSION_1.replace('\n', "\r\n"));
    for text in [indented, crlf, format!("Try this:\n```\n{VERSION_1}```\n-- \nme\n"), VERSION_1.trim_end().to_owned()]
    {
        folder.write("p", &text);
        folder.expect(0, "apply -s s p old -o out");
        assert_eq!(folder.read("out"), depot(true), "{text}");
    }
}

#[test]
fn a_damaged_patch_is_refused() {
    let folder = depots();
    let cut = VERSION_1.rsplit_once("\n~").unwrap().0;
    for (text, cause) in [
        (cut.to_owned(), "cut short"),
        (VERSION_1.replace("patch: 1", "patch: 2"), "version 2"),
        (VERSION_1.repeat(2), "after the patch's `end`"),
        (VERSION_1.replace("\nend", "\n~ truth true -> false\nend"), "an earlier line"),
        (VERSION_1.replace("*1", "*7"), "no value has this label"),
        ("--- a\n+++ b\n".to_owned(), "no line `decode-patch: 1`"),
    ] {
        folder.write("p", text);
        let said = folder.expect(2, "apply -s s p old");
        assert!(said.contains(cause), "{said}");
        assert_eq!(folder.read("old"), depot(false));
    }
}

#[test]
fn a_patch_is_applied_once_and_reversed() {
    let (folder, old, new) = level();
    assert!(folder.expect(0, "apply p.patch SET1.BIN --dry-run").contains("22.0 → -2.0"));
    assert!(folder.expect(0, "apply p.patch SET1.BIN --reverse").contains("is not applied"));
    assert_eq!(folder.count(), 3);
    folder.expect(0, "apply p.patch SET1.BIN");
    assert!(folder.expect(0, "apply p.patch SET1.BIN").contains("already applied"));
    assert_eq!([folder.read("SET1.BIN"), folder.read("SET1.BIN.bak")], [set_file(&new), set_file(&old)]);
    folder.expect(0, "apply p.patch SET1.BIN --reverse");
    assert_eq!(folder.read("SET1.BIN"), set_file(&old));
}

#[test]
fn a_patch_fits_after_another_mod_and_on_another_platform() {
    let (folder, old, new) = level();
    let [modded, both] = [old, new].map(|mut objects| {
        objects[6][3] = 0.5;
        objects.remove(4);
        objects.splice(0..0, [object(30), object(31)]);
        set_file(&objects)
    });
    let swapped = |file: &[u8]| Vec::from_iter(file.chunks(4).flat_map(|word| word.iter().rev().copied()));
    for (file, wanted) in [(swapped(&modded), swapped(&both)), (modded, both)] {
        folder.write("other", file);
        folder.expect(0, "apply p.patch other -o out");
        assert_eq!(folder.read("out"), wanted);
    }
}

#[test]
fn bytes_that_are_added_on_another_platform_are_warned_of() {
    let schema = "format: s\nlayouts: { le: { endian: little }, be: { endian: big } }
types: { Root: { fields: { one: { type: u16, valid: 1 }, all: 'P[]' } }, P: { fields: { id: u16, raw: 'bytes[2]' } } }";
    let folder =
        Folder::with(&[("s", schema.as_bytes()), ("old", &[1, 0]), ("new", &[1, 0, 5, 0, 7, 8]), ("big", &[0, 1])]);
    folder.expect(1, "diff -s s old new -o p.patch");
    assert!(!folder.expect(0, "apply -s s p.patch old").contains("not converted"));
    assert!(folder.expect(0, "apply -s s p.patch big").contains("has the layout le"));
    assert_eq!(folder.read("big"), [0, 1, 0, 5, 7, 8]);
}

#[test]
fn an_added_item_is_not_taken_for_a_neighbour_that_is_gone() {
    let old = Vec::from_iter((0..9).map(object));
    let mut copy = old[4];
    (copy[0], copy[2]) = (-1.0, -3.0);
    let mut new = [&old[..5], &[copy], &old[5..]].concat();
    let folder = Folder::with(&[("SET1.BIN", &set_file(&old)), ("new", &set_file(&new))]);
    folder.expect(1, "diff SET1.BIN new -o p.patch");
    new.remove(4);
    folder.write("other", set_file(&new));
    assert!(folder.expect(0, "apply p.patch other").contains("already applied"));
    assert_eq!(folder.read("other"), set_file(&new));
}

#[test]
fn one_change_that_does_not_fit_stops_all() {
    let (folder, mut objects, _) = level();
    objects[6][1] = 99.0;
    folder.write("other", set_file(&objects));
    assert!(folder.expect(1, "apply p.patch other").contains("objects[6].ypos: expected 62.0, found 99.0"));
    assert_eq!((folder.read("other"), folder.count()), (set_file(&objects), 4));

    objects.remove(6);
    folder.write("other", set_file(&objects));
    assert!(folder.expect(1, "apply p.patch other -o out").contains("objects[6]: this item is gone"));
    assert_eq!(folder.count(), 4);
}

#[test]
fn a_patch_goes_into_packed_blocks() {
    let text = |second: &str, last: &str| format!("one\n{second}\nthree\nfour\nfive\n{last}\n").into_bytes();
    let folder = Folder::with(&[
        ("old.zip", &zip(&[("a.txt", text("two", "six"))])),
        ("new.zip", &zip(&[("a.txt", text("2", "six")), ("b.txt", b"mine".to_vec())])),
        ("other.zip", &zip(&[("first.txt", b"theirs".to_vec()), ("a.txt", text("two", "6"))])),
    ]);
    folder.expect(1, "diff old.zip new.zip -o p.patch");
    folder.expect(0, "apply p.patch other.zip");
    let wanted = [("first.txt", b"theirs".to_vec()), ("a.txt", text("2", "6")), ("b.txt", b"mine".to_vec())];
    assert_eq!(unzip(&folder.read("other.zip")), wanted.map(|(name, data)| (name.to_owned(), data)));
}

#[test]
fn a_patch_holds_little_of_long_bytes_and_finds_them_shifted() {
    let old = Vec::from_iter((0..50_000u64).map(|at| ((at * at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8));
    let mut new = old.clone();
    new[30_000..30_003].copy_from_slice(b"abc");
    let folder = pair("Root: { fields: { body: 'bytes[]' } }", &old, &new);
    folder.expect(1, "diff -s s old new -o p.patch");
    assert!(folder.read("p.patch").len() < 200);
    folder.write("other", [b"more", &old[..]].concat());
    folder.expect(0, "apply -s s p.patch other");
    assert!(folder.read("other") == [b"more", &new[..]].concat());
}

#[test]
fn changed_padding_is_not_left_out_in_silence() {
    let mut new = sample("mod/SET0100S.BIN");
    new[10] = 1;
    let folder = Folder::with(&[("SET1.BIN", &sample("SET0100S.BIN")), ("new", &new)]);
    assert!(folder.expect(1, "diff SET1.BIN new -o p.patch").contains("leaves out 1 run of changed bytes"));
}

#[test]
fn a_patch_cannot_name_a_schema_file() {
    let folder = depots();
    folder.write("p", VERSION_1.replace("schema: depot.yaml", "schema: ./s"));
    assert!(folder.expect(2, "apply p old").contains("give `--schema`"));
}
