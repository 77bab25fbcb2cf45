//! Formats inside formats: `holds`, `--deep` and `--as`.

use crate::common::Folder;

const PAIR: &str = "format: pair\ndetect: { magic: PAIR }\ntypes: { Pair: { fields: { _: { magic: PAIR }, a: u8, name: 'char[u8]' } } }";

/// Two boxes, each with a size, its bytes and their sum.
fn boxes(holds: &str, second: &[u8]) -> Folder {
    let schema = format!(
        "format: boxes\ntypes:\n  Root: {{ fields: {{ boxes: 'Box[]' }} }}\n  Box:\n    fields:\n      size: u8\n      \
         data: {{ type: 'bytes[size]', holds: {holds} }}\n      sum: {{ type: u8, checksum: sum8(data) }}\n"
    );
    let data = [boxed(b"PAIR\x07\x02hi"), boxed(second)].concat();
    Folder::with(&[
        ("boxes.yaml", schema.as_bytes()),
        ("pair.yaml", PAIR.as_bytes()),
        (".config/decode/pair.yaml", PAIR.as_bytes()),
        ("a.bin", &data),
    ])
}

fn boxed(body: &[u8]) -> Vec<u8> {
    [&[body.len() as u8], body, &[body.iter().fold(0u8, |sum, byte| sum.wrapping_add(*byte))]].concat()
}

fn get(folder: &Folder, path: &str, more: &[&str]) -> (i32, String) {
    let run = folder.run(&[&["-s", "boxes.yaml", "a.bin", "--compact", "--get", path], more].concat());
    (run.status, run.stdout.trim_end().to_owned())
}

#[test]
fn a_content_is_bytes_until_it_is_asked_for() {
    for holds in ["pair", "auto", "{ switch: size, cases: { 8: pair } }"] {
        let folder = boxes(holds, b"other");
        assert_eq!(get(&folder, "boxes[0].data", &[]), (0, r#""5041495207026869""#.into()), "{holds}");
        assert_eq!(get(&folder, "boxes[0].data.size", &[]), (0, "8".into()), "{holds}");
        assert_eq!(get(&folder, "boxes[0].data.name", &[]), (0, r#""hi""#.into()), "{holds}");
        let opened = r#"{"size":8,"data":{"a":7,"name":"hi"},"sum":6}"#;
        assert_eq!(get(&folder, "boxes[0]", &["--deep"]), (0, opened.into()), "{holds}");
    }
}

#[test]
fn the_tree_opens_what_is_named_and_fits() {
    let tree = |holds| boxes(holds, b"other").run(&["-s", "boxes.yaml", "a.bin"]);
    let named = tree("pair");
    assert_eq!((named.status, named.stderr.as_str()), (0, ""));
    assert!(named.stdout.contains("\"hi\"") && named.stdout.contains("6f 74 68 65 72"), "{}", named.stdout);
    assert!(!tree("auto").stdout.contains("\"hi\""));
}

#[test]
fn a_content_that_does_not_fit_is_an_error_only_when_asked_for() {
    let folder = boxes("auto", b"PAIR\x01\x09cut");
    assert_eq!(get(&folder, "boxes", &[]).0, 0);
    assert_eq!(get(&folder, "boxes", &["--deep"]).0, 1);
    assert_eq!(get(&folder, "boxes[0]", &["--deep"]).0, 0);
}

#[test]
fn an_edit_inside_a_content_puts_right_what_is_around_it() {
    let want = [boxed(b"PAIR\x07\x05hello"), boxed(b"other")].concat();
    for (holds, more) in [("pair", &[][..]), ("auto", &[]), ("'bytes[]'", &["--as", "boxes[0].data=pair.yaml"])] {
        let folder = boxes(holds, b"other");
        let run = folder
            .run(&[&["set", "-s", "boxes.yaml", "a.bin", "boxes[0].data.name=hello", "-o", "b.bin"], more].concat());
        assert_eq!(run.status, 0, "{holds}: {}", run.stderr);
        assert!(run.stdout.contains("boxes[0].data.name"), "{}", run.stdout);
        assert_eq!(folder.read("b.bin"), want, "{holds}");
    }
    let folder = boxes("auto", b"other");
    folder.write(
        "tree.json",
        folder.run(&["-s", "boxes.yaml", "a.bin", "--deep", "--compact"]).stdout.replace("hi", "hello"),
    );
    let run = folder.run(&["encode", "-s", "boxes.yaml", "--deep", "tree.json", "--like", "a.bin", "-o", "b.bin"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert_eq!(folder.read("b.bin"), want);
}

#[test]
fn a_text_diff_opens_contents_and_a_json_diff_does_not() {
    let folder = boxes("pair", b"PAIR\x01\x00");
    folder.write("b.bin", [boxed(b"PAIR\x09\x02hi"), boxed(b"PAIR\x01\x00")].concat());
    let diff = |more: &[&str]| folder.run(&[&["diff", "-s", "boxes.yaml", "a.bin", "b.bin"], more].concat()).stdout;
    assert!(diff(&[]).contains("boxes[0].data.a "), "{}", diff(&[]));
    assert!(!diff(&["--format", "json"]).contains("data.a"));
    assert!(diff(&["--format", "json", "--deep"]).contains("boxes[0].data.a"));
}

#[test]
fn a_snapshot_records_the_schema_that_was_laid_on_bytes() {
    let folder = boxes("'bytes[]'", b"PAIR\x01\x00");
    let laid = ["--as", "boxes[*].data=pair.yaml"];
    assert_eq!(get(&folder, "boxes.map(_.data.a)", &laid), (0, "[7,1]".into()));
    assert_eq!(get(&folder, "boxes", &["--as", "boxes[*].size=pair.yaml"]).0, 2);
    assert_eq!(folder.run(&[&["snapshot", "-s", "boxes.yaml", "a.bin"], &laid[..]].concat()).status, 0);
    assert!(folder.text("a.bin.snap").contains("\"hi\""));
    assert_eq!(folder.run(&["snapshot", "--check", "a.bin"]).status, 0);
}

#[test]
fn a_schema_of_the_library_claims_entries_of_a_container() {
    let folder = boxes("'bytes[]'", b"other");
    let claim = "format: mine\ndetect: { in: { boxes: 'boxes.filter(_.size == 5)[*].data' } }\ntypes: { Mine: { fields: { word: 'char[]' } } }";
    folder.write(".config/decode/mine.yaml", claim);
    assert_eq!(get(&folder, "boxes[1].data", &[]), (0, r#""6f74686572""#.into()));
    assert_eq!(get(&folder, "boxes[1].data", &["--deep"]), (0, r#"{"word":"other"}"#.into()));
    assert!(folder.run(&["-s", "boxes.yaml", "a.bin"]).stdout.contains("\"other\""));
}
