//! Runs each `.ksy` under `tests/kaitai/` on the bytes in its `# data:` line.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::path::Path;

use common::Run;

fn decode(schema: &Path, args: &[&str]) -> Run {
    let text = fs::read_to_string(schema).unwrap();
    let hex = text.lines().find_map(|line| line.strip_prefix("# data:")).unwrap_or_default();
    let data: Vec<u8> = hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    let name = schema.file_name().unwrap().to_str().unwrap();
    let args = [&["--schema", name, "--format", "json", "-"], args].concat();
    common::run(common::program(schema.parent().unwrap(), &args), &data)
}

fn query(schema: &str, expression: &str) -> Run {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kaitai/reads");
    decode(&folder.join(schema), &["--compact", "--get", expression])
}

/// A schema's folder says how it must end: it reads, its data fails, or it is refused.
#[test]
fn schemas() {
    insta::glob!("kaitai/{reads,fails,refused}/*.ksy", |schema| {
        let folder = schema.parent().unwrap().file_name().unwrap();
        let expected = ["reads", "fails", "refused"].iter().position(|name| folder == *name).unwrap();
        let Run { status, stdout, stderr } = decode(schema, &[]);
        assert_eq!(decode(schema, &["--strict"]).status, expected as i32, "{stderr}");
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("kaitai/snapshots");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(format!("status {status}\n{stdout}{stderr}")));
    });
}

#[test]
fn a_query_needs_no_cast() {
    assert_eq!(query("switches.ksy", "records[0].body.height").stdout, "7\n");
    assert_eq!(query("switches.ksy", "records[0].body.as<level>.height").stdout, "7\n");
    assert_eq!(query("switches.ksy", "records.filter(_.kind == kind::label).size").stdout, "1\n");
}

#[test]
fn a_slip_in_a_query_gets_a_suggestion() {
    let Run { status, stderr, .. } = query("switches.ksy", "records[0].body.hieght");
    assert_eq!(status, 2);
    assert!(stderr.contains("did you mean `height`?"), "{stderr}");
}

#[test]
fn a_type_from_another_file_has_no_parent() {
    assert_eq!(query("imported.ksy", "whole._root.length").stdout, "2\n");
    for expression in ["whole._parent", "part._parent", "part._root"] {
        assert_eq!(query("imported.ksy", expression).stdout, "null\n");
    }
}

#[test]
fn a_native_schema_can_hold_a_kaitai_one() {
    let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kaitai/imports/container.yaml");
    let expected = r#"{"kind":1,"title":{"length":2,"body":{"text":"hi"}},"after":7}"#;
    assert_eq!(decode(&schema, &["--compact"]).stdout.trim_end(), expected);
}

fn check(schema: &str) -> Run {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kaitai");
    common::run(common::program(&folder, &["check", schema]), b"")
}

#[test]
fn check_warns_of_what_can_never_be_read() {
    let Run { status, stderr, .. } = check("reads/unread_mistakes.ksy");
    let warnings = Vec::from_iter(stderr.lines().filter_map(|line| line.trim().strip_prefix("⚠ ")));
    let expected = [
        "`unread_mistakes` has no field `gone`",
        "cannot apply `&` to a float and an integer",
        "`0x1_0000_0000_0000_0000` is not an integer that fits in 64 bits",
        "`endless` always holds itself, so it would never end",
        "`_index` needs a `repeat`",
    ];
    assert_eq!((status, warnings), (0, expected.to_vec()));
    for schema in ["opaque_type", "custom_process", "unknown_encoding"] {
        let Run { status, stderr, .. } = check(&format!("fails/{schema}.ksy"));
        assert!(status == 0 && stderr.contains('⚠'), "{schema}: {stderr}");
    }
}

#[test]
fn check_refuses_what_kaitais_own_tests_call_an_error() {
    let Run { status, stderr, .. } = check("fails/read_mistakes.ksy");
    assert!(status == 2 && stderr.contains("only an integer can have an `enum`"), "{stderr}");
}
