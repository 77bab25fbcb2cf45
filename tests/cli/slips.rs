//! Command lines that work, and are probably not what was meant.

use super::{Folder, POINTS};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("raw.yaml", "format: raw\ntypes:\n  Root:\n    fields: { data: 'bytes[]' }\n");
    folder.write("names.txt", "2 bush\n");
    folder.write("a.h", "struct A { int x; };");
    assert_eq!(folder.run("snapshot -s points.yaml a.bin").status, 0);
    folder
}

#[test]
fn an_option_with_no_effect_gets_a_warning() {
    let folder = folder();
    for (line, option) in [
        ("a.bin -f hex --base 16", "--base"),
        ("a.bin -f hex --enum Kind=names.txt", "--enum"),
        ("-s points.yaml a.bin --base 16", "--base"),
        ("-s points.yaml a.bin -I nowhere", "-I nowhere"),
        ("-s points.yaml a.bin -f yaml --compact", "--compact"),
        ("-s points.yaml a.bin -f json --depth 1", "--depth"),
        ("-s points.yaml a.bin -f none -o out", "--output"),
        ("extract -s raw.yaml a.bin -f dds", "--format"),
        ("extract -s raw.yaml a.bin -f dds -g data -o out", "--format"),
        ("set -s points.yaml a.bin points[0].x=1 -n --strict", "--strict"),
        ("diff a.bin.snap a.bin.snap --offset 1", "--offset"),
        ("diff a.bin a.bin.snap --schema-b raw.yaml", "--schema-b"),
        ("snapshot -s points.yaml b.bin --ignore x", "--ignore"),
        ("snapshot -s points.yaml b.bin -o - --tolerance 1", "--tolerance"),
        ("snapshot -s points.yaml b.bin -o - --update", "--update"),
        ("snapshot a.bin.snap --dir elsewhere", "--dir"),
    ] {
        folder.tells(line, 0, &format!("`{option}` has no effect"));
    }
}

#[test]
fn a_bare_hex_dump_starts_at_the_offset() {
    let dump = folder().output("a.bin -f hex --offset 3");
    assert!(dump.contains("0003           14 00") && !dump.contains("0a"), "{dump}");
}

#[test]
fn an_output_whose_name_promises_another_format_gets_a_warning() {
    let folder = folder();
    for (line, message) in [
        ("-s points.yaml a.bin -o x.png", "x.png gets text (tree), not the png"),
        ("-s points.yaml a.bin -f csv -o x.JSON", "gets text (csv), not the json"),
        ("stats -s points.yaml a.bin -o x.json", "gets text (table)"),
        ("diff -s points.yaml a.bin a.bin -o x.csv", "not the csv"),
        ("import c a.h -o x.ksy", "gets text (yaml)"),
        ("snapshot -s points.yaml a.bin -o y.json", "gets text (snapshot)"),
        ("extract -s raw.yaml a.bin -g data -o x.png", "gets raw bytes"),
        ("set -s points.yaml a.bin points[0].x=1 -o x.yaml", "gets binary data"),
    ] {
        folder.tells(line, 0, message);
    }
    for quiet in ["-o x.txt", "-f hex -o x", "-o x.YML", "--jq .count --raw -o x.tsv"] {
        folder.output(&format!("-s points.yaml a.bin {quiet}"));
    }
    assert!(folder.read("x.YML").starts_with("count: 2"));
}

#[test]
fn a_file_that_is_not_utf8_gets_a_warning_with_its_line() {
    let folder = folder();
    let stray = |text: &str, comment: &str| {
        [format!("{comment} é\r\n\r{comment} ").as_bytes(), b"\xE9\n", text.as_bytes()].concat()
    };
    folder.write("odd.yaml", stray(POINTS, "#"));
    folder.write("main.yaml", "format: main\nimports: [odd]\ntypes:\n  Root:\n    fields: { x: u8 }\n");
    folder.write("odd.txt", stray("2 bush", "#"));
    folder.write("tree.yaml", stray("points: []", "#"));
    folder.write("odd.h", stray("struct A { int x; };", "//"));
    for (line, name) in [
        ("check odd.yaml", "odd.yaml"),
        ("-s main.yaml a.bin", "odd.yaml"),
        ("-s points.yaml a.bin --enum Kind=odd.txt", "odd.txt"),
        ("encode -s points.yaml tree.yaml -o out", "tree.yaml"),
        ("import c odd.h", "odd.h"),
    ] {
        folder.tells(line, 0, &format!("{name}: line 3 holds the byte 0xE9"));
    }
    folder.write("bad.yaml", stray("format: [", "#"));
    folder.tells("check bad.yaml", 2, "bad.yaml: line 3 holds the byte 0xE9");
}

#[test]
fn a_folder_passes_its_check_right_after_it_is_recorded() {
    let folder = Folder::new();
    for name in ["game/SET0100S.bin", "game/other.bin"] {
        folder.write(name, [0; 32]);
    }
    for place in ["game --dir kept", "game"] {
        folder.tells(&format!("snapshot {place}"), 0, "1 recorded");
        folder.tells(&format!("snapshot --check {place}"), 0, "1 snapshot: 1 up to date");
    }
    folder.write("game/SET0200S.bin", [0; 32]);
    folder.tells("snapshot --check game", 1, "1 up to date, 1 missing");
}
