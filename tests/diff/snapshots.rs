//! `decode snapshot`, the stored format, and git.

use std::path::Path;

use serde_json::json;

use super::{Folder, object, sample, set_file};

/// Users have snapshots like this one. It is never to be edited or recorded again.
const VERSION_1: &str = include_str!("version-1.snap");

fn kinds() -> Folder {
    Folder::with(&[("kinds.yaml", include_bytes!("kinds.yaml")), ("kinds.bin", include_bytes!("kinds.bin"))])
}

#[test]
fn version_1_is_still_read_and_written() {
    let folder = kinds();
    let text = VERSION_1.replace("\r\n", "\n");
    assert_eq!(folder.expect(0, "snapshot -s kinds.yaml kinds.bin -o -"), text);
    for text in [text.clone(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
        folder.write("kinds.bin.snap", text);
        assert!(folder.expect(0, "snapshot --check .").contains("1 snapshot: 1 up to date"));
        assert_eq!(folder.changes("kinds.bin kinds.bin.snap"), json!([]));
    }
}

#[test]
fn a_snapshot_notices_a_change_in_any_byte_that_is_shown() {
    let folder = kinds();
    folder.write("old.snap", VERSION_1);
    // One byte of each integer, float, text, enum, flag and list.
    for at in [0, 8, 16, 23, 36, 44, 52, 53, 69, 110, 111, 113, 115, 119, 121, 127] {
        let mut bytes = include_bytes!("kinds.bin").to_vec();
        bytes[at] ^= if at == 23 { 0x80 } else { 1 };
        folder.write("new", bytes);
        assert_eq!(folder.changes("old.snap new").as_array().unwrap().len(), 1, "byte {at}");
    }
}

#[test]
fn a_damaged_snapshot_is_refused_with_its_line() {
    let folder = kinds();
    let damages = [
        ("snapshot: 1", "snapshot: 2", "its format is version 2"),
        ("truth: true", "<<<<<<< HEAD", "this value has no name or dash before it"),
        ("truth: true", "truth:", "the line before this one has no value"),
        ("truth: true", "    truth: true", "indented too far"),
        ("551615", "55161500000000000000000000", "at most 128 bits"),
        ("<cafe>", "<caf>", "pairs of hex digits"),
        ("-> first", "-> largest", "leads to no struct"),
    ];
    for (good, bad, message) in damages {
        folder.write("bad.snap", VERSION_1.replacen(good, bad, 1));
        let said = folder.expect(2, "diff bad.snap kinds.bin");
        assert!(
            said.contains("bad.snap:") && said.split_whitespace().collect::<Vec<_>>().join(" ").contains(message),
            "{said}"
        );
    }
}

#[test]
fn every_sample_equals_its_snapshot() {
    let folder = Folder::with(&[]);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data");
    for name in ["CAM0100S.BIN", "course.o2r", "garage-ps3.bndl", "notes-v3.bundle", "particles-ps3.bundle"] {
        folder.write(name, std::fs::read(data.join(name)).unwrap());
    }
    folder.expect(0, "snapshot .");
    assert!(folder.expect(0, "snapshot --check .").contains("5 up to date"));
}

#[test]
fn a_differing_snapshot_is_replaced_only_on_request() {
    let folder = Folder::with(&[("SET1.BIN", &set_file(&[object(1)]))]);
    folder.expect(0, "snapshot SET1.BIN");
    let first = folder.text("SET1.BIN.snap");
    folder.write("SET1.BIN", set_file(&[object(1), object(2)]));
    assert!(folder.expect(1, "snapshot SET1.BIN").contains("+ objects[1]"));
    folder.write("SET2.BIN", &set_file(&[object(1)])[..40]);
    folder.expect(1, "snapshot SET2.BIN");
    folder.expect(2, "snapshot --update SET1.BIN -o SET2.BIN");
    assert!(folder.text("SET1.BIN.snap") == first && !folder.path("SET2.BIN.snap").exists());
    folder.expect(0, "snapshot --update SET1.BIN");
    folder.expect(0, "snapshot --check SET1.BIN.snap");
}

#[test]
fn check_needs_no_options_and_names_what_is_amiss() {
    let schema =
        b"format: save\ntypes: { Save: { fields: { kind: Kind } } }\nenums: { Kind: { type: u8, values: {} } }";
    for (record, check) in [("data", "data"), ("data --dir snaps", "snaps"), ("data --dir snaps", "data --dir snaps")] {
        let folder = Folder::with(&[("save.yaml", schema), ("kinds.txt", b"7 Lucky")]);
        ["a", "b", "c"].iter().for_each(|name| folder.write(&format!("data/in/{name}.sav"), [0, 7]));
        folder.expect(0, &format!("snapshot -s save.yaml --offset 1 --enum Kind=kinds.txt {record}"));
        folder.write("data/README.txt", "notes");
        folder.expect(0, &format!("snapshot --check {check}"));

        folder.write("data/in/a.sav", [0, 8]);
        std::fs::rename(folder.path("data/in/c.sav"), folder.path("data/in/d.sav")).unwrap();
        let said = folder.expect(1, &format!("snapshot --check {check}"));
        let counts = "4 snapshots: 1 up to date, 1 out of date, 1 missing, 1 orphaned";
        for news in ["~ kind  Lucky → 8  at 0x1", "c.sav.snap is orphaned", "d.sav is missing a snapshot", counts] {
            assert!(said.contains(news), "{said}");
        }
        assert!(folder.expect(1, &format!("snapshot --update {check}")).contains("1 recorded, 1 updated"));
        assert!(folder.expect(1, &format!("snapshot --check {check}")).contains("3 up to date, 1 orphaned"));
    }
}

#[test]
fn two_files_cannot_share_a_snapshot() {
    let file = set_file(&[]);
    let folder = Folder::with(&[("a/SET1.BIN", &file), ("b/SET1.BIN", &file)]);
    assert!(folder.expect(2, "snapshot a b --dir snaps").contains("would be the snapshot of both"));
    assert!(!folder.path("snaps").exists());
}

#[test]
fn git_shows_changed_fields() {
    let folder =
        Folder::with(&[(".gitattributes", b"SET*.BIN diff=decode\n"), ("SET0100S.BIN", &sample("SET0100S.BIN"))]);
    let git = |args: &[&str]| folder.git(args);
    git(&["init"]);
    git(&["config", "diff.decode.command", "decode diff --git --"]);
    git(&["config", "diff.decode.textconv", "decode snapshot --textconv --"]);
    git(&["add", "."]);
    git(&["commit", "-m", "Add the level"]);
    folder.write("SET0100S.BIN", sample("mod/SET0100S.BIN"));
    assert!(git(&["diff"]).contains("~ objects[1].ypos  12.5 → 32.5"));
    git(&["commit", "-am", "Raise a ring"]);
    assert!(git(&["log", "-p"]).contains("-    ypos: 12.5\n+    ypos: 32.5\n"));
    let log = git(&["log", "-p", "--ext-diff"]);
    assert!(log.contains("+ objects[6]") && log.contains("new file\n"), "{log}");

    folder.write("SET0100S.BIN", &sample("SET0100S.BIN")[..50]);
    assert!(git(&["diff"]).contains("cannot be compared"));
    assert!(git(&["diff", "--no-ext-diff"]).contains(": error \""));
}

#[test]
fn a_cycle_with_no_struct_in_it_is_cut() {
    for list in ["{ type: 'List*[2]' }", "{ for: 'n in [0, 1]', name: 'f\"n{n}\"', type: 'List*' }"] {
        let schema = format!("format: t\ntypes:\n  Root: {{ fields: {{ _: u32, list: List }} }}\n  List: {list}");
        let words = |last: u8| [0, 0, 0, 0, 4, 0, 0, 0, last, 0, 0, 0];
        let folder = Folder::with(&[("t.yaml", schema.as_bytes()), ("a", &words(0)), ("b", &words(4))]);
        assert!(folder.expect(0, "-s t.yaml a --format json").contains("$ref"));
        folder.expect(0, "snapshot -s t.yaml a");
        assert!(folder.text("a.snap").contains("-> ^"));
        folder.expect(0, "snapshot --check a.snap");
        assert!(folder.expect(1, "diff -s t.yaml a b").contains("null → "));
        folder.expect(1, "diff a.snap b");
    }
}

#[test]
fn an_object_that_imports_itself_is_cut() {
    let original = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/garage-pc.bndl")).unwrap();
    let mut swapped = original.clone();
    (swapped[0x898], swapped[0x8E0]) = (2, 1);
    let folder = Folder::with(&[("a.bndl", &original), ("b.bndl", &swapped)]);
    folder.expect(0, "snapshot b.bndl");
    assert!(folder.text("b.bndl.snap").contains("Rival: -> ^1"));
    folder.expect(0, "snapshot --check b.bndl.snap");
    assert!(folder.expect(1, "diff a.bndl b.bndl").contains("Kestrel GT"));
}
