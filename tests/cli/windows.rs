//! What differs on Windows: wildcards, locks, files that are open, long paths and reserved names.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use super::{Folder, POINTS, common, parse};

const ENTRIES: &str = "\
format: entries
types:
  Root:
    fields:
      entries: { type: 'Entry[]', name: name }
  Entry:
    fields: { name: cstring, data: 'bytes[1]' }
";

fn names(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(inner)).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn wildcards_in_files_are_expanded() {
    let folder = Folder::new();
    for name in ["roms/[!]x.bin", "roms/.hidden.bin", "-dash.dat"] {
        folder.write(name, [0]);
    }
    let counts = |pattern: &str| parse(&folder.output(&format!("-s points.yaml {pattern} -g count -f json")));
    assert_eq!(counts("?.BIN"), json!({"a.bin": 2, "b.bin": 1}));
    assert_eq!(counts(r"roms\*.bin b.bin"), json!({r"roms\[!]x.bin": 0, "b.bin": 1}));
    assert_eq!(counts("roms/[!]*"), json!(0));
    assert_eq!(counts("*.dat"), json!(0));
    assert_eq!(folder.output("check *.yaml"), folder.output("check numbers.yaml points.yaml"));
    let [short, long] = ["?.bin", "a.bin b.bin"].map(|files| folder.run(&format!("diff -s points.yaml {files}")));
    assert_eq!((short.status, short.stdout), (1, long.stdout));
    folder.tells("-s points.yaml *.none", 2, "cannot read *.none: no file matches it");
}

#[test]
fn wildcards_in_other_words_stay() {
    let folder = Folder::new();
    folder.write("2x3", "");
    assert_eq!(folder.output("-s points.yaml a.bin -g 2*3"), "6\n");
    assert!(folder.output("hash --algo crc32 *").ends_with(" *\n"));
    folder.output("set -s points.yaml a.* points[*].x=7");
    assert_eq!(fs::read(folder.path("a.bin")).unwrap(), [2, 7, 1, 7, 0]);
}

#[test]
fn edits_at_once_all_count() {
    let folder = Folder::new();
    folder.write("n.bin", [0; 8 * 500]);
    let before = names(&folder, "");
    let start = |n: usize| {
        let name = ["n.bin", "N.BIN"][n % 2];
        folder.program(&format!("set -s numbers.yaml {name} --no-backup all[{n}]=1")).spawn().unwrap()
    };
    for child in Vec::from_iter((0..6).map(start)) {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(fs::read(folder.path("n.bin")).unwrap()[..48], 1_u64.to_le_bytes().repeat(6));
    assert_eq!(names(&folder, ""), before);
}

#[test]
fn a_file_that_another_program_has_open_stays_as_it_is() {
    const FILE_SHARE_READ: u32 = 1;
    let folder = Folder::new();
    let before = names(&folder, "");
    let _held = File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path("a.bin")).unwrap();
    assert_eq!(folder.output("-s points.yaml a.bin -g count"), "2\n");
    folder.tells("set -s points.yaml a.bin --no-backup points[0].x=1", 2, "another program may have it open");
    assert_eq!((fs::read(folder.path("a.bin")).unwrap(), names(&folder, "")), (vec![2, 10, 1, 20, 0], before));
}

#[test]
fn a_file_that_is_large_enough_to_be_mapped_is_replaced() {
    let folder = Folder::new();
    folder.write("blob.yaml", "format: blob\ntypes:\n  Root:\n    fields: { n: u8, _: 'pad[0x2000000]' }\n");
    folder.write("big.bin", vec![0; 0x200_0001]);
    folder.write("tree.json", r#"{"n": 2}"#);
    folder.output("set -s blob.yaml big.bin n=1");
    assert_eq!(folder.output("-s blob.yaml big.bin -g n"), "1\n");
    folder.tells("encode -s blob.yaml tree.json --like big.bin -o big.bin", 0, "1 → 2");
    assert_eq!(folder.output("-s blob.yaml big.bin -g n"), "2\n");
}

#[test]
fn paths_may_be_longer_than_260_characters() {
    let (folder, deep) = (Folder::new(), format!(r"{}\", "d".repeat(100)).repeat(3));
    folder.write(&format!("{deep}a.bin"), b"n\0x");
    folder.write(&format!("{deep}entries.yaml"), ENTRIES);
    let read = format!("-s {deep}entries.yaml {deep}a.bin");
    folder.output(&format!("set {read} entries[0].data=79"));
    folder.output(&format!("-s {deep}entries.yaml {deep}*.bin -g entries[0].data -o {deep}out"));
    assert_eq!(folder.read(&format!("{deep}out")), "79\n");
    assert_eq!(folder.run(&format!("extract {read} -o {deep}files")).status, 0);
    assert_eq!(folder.read(&format!(r"{deep}files\entries\n.data.bin")), "y");
}

#[test]
fn extracted_files_have_names_that_windows_allows() {
    let folder = Folder::new();
    folder.write("entries.yaml", ENTRIES);
    folder.write("e.bin", b"CON\x001nul.txt\x002com1/a\x003a:b\x004Same\x005same\x006");
    assert_eq!(folder.run("extract -s entries.yaml e.bin -o out").status, 0);
    let files = ["_CON.data", "_nul.txt.data", "_com1/a.data", "a_b.data", "Same.data", "same.data~2"];
    assert_eq!(files.map(|name| folder.read(&format!("out/entries/{name}.bin"))).concat(), "123456");
}

#[test]
fn output_may_go_to_the_null_device() {
    let folder = Folder::new();
    let before = names(&folder, "");
    assert_eq!(folder.output("-s points.yaml a.bin -o NUL"), "");
    assert_eq!(names(&folder, ""), before);
}

#[test]
fn the_users_schemas_are_in_a_list_with_semicolons_and_in_appdata() {
    let folder = Folder::new();
    for (inner, name) in [("one", "first"), ("two", "second"), ("roaming/decode", "third")] {
        folder.write(&format!("{inner}/{name}.yaml"), POINTS.replace("format: points", &format!("format: {name}")));
    }
    let list = format!("{};\"{}\";", folder.path("one").display(), folder.path("two").display());
    for name in ["first", "second", "third"] {
        let mut program = folder.program(&format!("-s {name} a.bin -g count"));
        program.env("DECODE_PATH", &list).env_remove("XDG_CONFIG_HOME").env("APPDATA", folder.path("roaming"));
        assert_eq!(common::run(program, b"").stdout, "2\n", "{name}");
    }
}
