//! The user's own schemas, and how a schema is picked for a file.

use crate::common::{self, Folder};

const SAVE: &str =
    "format: save\ndetect: { magic: SAV1 }\ntypes: { Save: { fields: { _: { magic: SAV1 }, coins: u8 } } }";
const MAP: &str = "{meta: {id: map, imports: [/parts/head]}, seq: [{id: top, type: top}, {id: head, type: head}], \
                   types: {top: {seq: [{id: magic, contents: MAP7}]}}}";

fn library(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(files);
    folder.write("mine/save.yaml", SAVE);
    folder.write("mine/games/map.ksy", MAP);
    folder.write("mine/parts/head.ksy", "{meta: {id: head, file-extension: hd}, seq: [{id: n, type: u1, valid: 3}]}");
    folder.write("mine/broken.yaml", "format: [");
    folder.write("mine/wrong.yaml", "format: wrong\ndetect: { magic: [SAV1, WRONG] }\ntypes: { Wrong: Unknown }");
    folder
}

fn json(folder: &Folder, args: &[&str]) -> (i32, String) {
    let mut command = common::program(&folder.path(""), &[args, &["--compact"]].concat());
    command.env("DECODE_PATH", folder.path("mine"));
    let run = common::run(command, b"");
    (run.status, if run.status == 0 { run.stdout.trim_end().to_owned() } else { run.stderr })
}

#[test]
fn a_schema_is_found_by_magic_extension_and_name() {
    let folder = library(&[("a", b"SAV1\x05"), ("b", b"MAP7\x03"), ("c.HD", b"\x03"), ("d.hd", b"\x04")]);
    assert_eq!(json(&folder, &["a"]), (0, r#"{"coins":5}"#.into()));
    assert_eq!(json(&folder, &["b", "--get", "head.n"]), (0, "3".into()));
    assert_eq!(json(&folder, &["c.HD"]), (0, r#"{"n":3}"#.into()));
    assert!(json(&folder, &["d.hd"]).1.contains("cannot tell what format"));
    assert_eq!(json(&folder, &["--schema", "head", "c.HD"]), (0, r#"{"n":3}"#.into()));
}

#[test]
fn a_broken_schema_is_reported_for_its_own_files_only() {
    let folder = library(&[("a", b"WRONG")]);
    let (status, message) = json(&folder, &["a"]);
    assert!(status == 2 && message.contains("unknown type `Unknown`"), "{message}");
}

#[test]
fn the_users_schema_hides_a_bundled_one() {
    let folder = library(&[
        ("a", b"bnd2"),
        ("mine/vfx.yaml", b"format: vfx\ndetect: { magic: bnd }\ntypes: { Mine: 'char[]' }"),
    ]);
    assert_eq!(json(&folder, &["a"]), (0, r#""bnd2""#.into()));
    assert_eq!(json(&folder, &["--schema", "vfx", "a"]), (0, r#""bnd2""#.into()));
}

#[test]
fn a_weak_magic_or_no_magic_needs_a_fit() {
    let weak = "format: weak\ndetect: { magic: W }\ntypes: { Weak: { fields: { _: u8, n: { type: u8, valid: 1 } } } }";
    let sized = "format: sized\ndetect: { fit: xs._end == _io.size }\ntypes: { Sized: { fields: { xs: 'u8[u8]' } } }";
    let folder = library(&[("a", b"W\x01"), ("b", b"W\x02"), ("c", b"\x02\x07\x08"), ("d", b"\x01\x07\x08")]);
    folder.write("mine/weak.yaml", weak);
    folder.write("mine/sized.yaml", sized);
    assert_eq!(json(&folder, &["a"]), (0, r#"{"n":1}"#.into()));
    assert_eq!(json(&folder, &["c"]), (0, r#"{"xs":[7,8]}"#.into()));
    assert_eq!([json(&folder, &["b"]).0, json(&folder, &["d"]).0], [2, 2]);
}
