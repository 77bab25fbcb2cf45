//! `decode diff`, `snapshot`, `apply` and `merge`, run as a user would.

mod common;
#[path = "diff/merges.rs"]
mod merges;
#[path = "diff/patches.rs"]
mod patches;
#[path = "diff/properties.rs"]
mod properties;
#[path = "diff/snapshots.rs"]
mod snapshots;

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use self::common::Folder;

impl Folder {
    fn run_line(&self, line: &str) -> common::Run {
        self.run(&Vec::from_iter(line.split_whitespace()))
    }

    /// All that the program says, once it has ended with `status`.
    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> String {
        let run = self.run_line(line);
        assert_eq!(run.status, status, "decode {line}\n{}{}", run.stdout, run.stderr);
        run.stdout + &run.stderr
    }

    /// Runs git with no settings of the user's, and with the program on its path.
    fn run_git(&self, args: &[&str]) -> common::Run {
        let program = Path::new(env!("CARGO_BIN_EXE_decode")).parent().unwrap().to_owned();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([program].into_iter().chain(std::env::split_paths(&path))).unwrap();
        let mut git = Command::new("git");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            git.env_remove(name);
        }
        git.current_dir(self.path("")).env("PATH", &path);
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.path("none"));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args);
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        common::run(git, b"")
    }

    #[track_caller]
    fn git(&self, args: &[&str]) -> String {
        let run = self.run_git(args);
        assert_eq!(run.status, 0, "git {args:?}: {}{}", run.stdout, run.stderr);
        run.stdout
    }

    #[track_caller]
    fn changes(&self, line: &str) -> Value {
        let run = self.run_line(&format!("diff --format json {line}"));
        let changes: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        assert_eq!(run.status, i32::from(changes != json!([])), "{}", run.stderr);
        changes
    }

    /// Each change as its `op` and its path or offset.
    #[track_caller]
    fn outline(&self, line: &str) -> Vec<String> {
        let brief = |change: &Value| format!("{} {}", change["op"], change.get("path").unwrap_or(&change["offset"]));
        self.changes(line).as_array().unwrap().iter().map(|change| brief(change).replace('"', "")).collect()
    }
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data").join(name)).unwrap()
}

/// The six floats of a SET object.
fn object(number: usize) -> [f32; 6] {
    [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|field| field + 10.0 * number as f32)
}

fn set_file(objects: &[[f32; 6]]) -> Vec<u8> {
    let mut file = (objects.len() as u32).to_le_bytes().to_vec();
    file.resize(32, 0);
    objects
        .iter()
        .for_each(|floats| file.extend([0; 8].into_iter().chain(floats.iter().flat_map(|n| n.to_le_bytes()))));
    file
}

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, data) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(data).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn unzip(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let files = (0..archive.len()).map(|index| {
        let (mut file, mut data) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut data).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), data)
    });
    files.collect()
}

/// A folder with the schema `s`, whose types are these, and the files `old` and `new`.
fn pair(types: &str, old: &[u8], new: &[u8]) -> Folder {
    Folder::with(&[("s", format!("format: s\ntypes: {{ {types} }}").as_bytes()), ("old", old), ("new", new)])
}

#[test]
fn the_manual_is_right() {
    trycmd::TestCases::new().case("docs/diff.md");
}

#[test]
fn items_are_aligned_by_content() {
    let old = Vec::from_iter((0..1000).map(object));
    let mut new = old.clone();
    new[900][2] = f32::NAN;
    new.insert(900, object(5000));
    new.remove(700);
    new[100..=500].rotate_left(1);
    let folder = pair("", &set_file(&old), &set_file(&new));
    let found = folder.outline("-s sadx_set old new");
    assert_eq!(
        found,
        ["moved objects[500]", "removed objects[700]", "added objects[899]", "changed objects[900].zpos"]
    );
    assert_eq!(
        folder.changes("-s sadx_set old new")[0],
        json!({"op": "moved", "path": "objects[500]", "old": 100, "new": 500})
    );
}

#[test]
fn items_are_aligned_by_key() {
    let types = "R: { fields: { items: { type: 'Item[]', key: id } } }, Item: { fields: { id: u8, a: u8 } }";
    let folder = pair(types, &[1, 10, 2, 20, 3, 30, 4, 40], &[2, 20, 3, 30, 1, 11, 5, 40]);
    let expected = ["removed items[3]", "moved items[2]", "changed items[2].a", "added items[3]"];
    assert_eq!(folder.outline("-s s old new"), expected);
    folder.expect(0, "snapshot -s s old new");
    assert_eq!(folder.outline("old.snap new.snap"), expected);
}

#[test]
fn noise_is_dropped_and_does_not_hide_an_insertion() {
    let old = Vec::from_iter((0..3000).map(object));
    let mut new = Vec::from_iter(old.iter().map(|[x, y, z, a, b, _]| [x + 0.01, y - 0.01, *z, *a, *b, 0.0]));
    new.splice(40..40, (0..50).map(|number| object(9000 + number)));
    let folder = pair("", &set_file(&old), &set_file(&new));
    let found = folder.outline("-s sadx_set old new --tolerance 0.02 --ignore objects[*].attrib3 --ignore objectnum");
    assert_eq!(found, Vec::from_iter((40..90).map(|at| format!("added objects[{at}]"))));
}

#[test]
fn layouts_do_not_matter_and_shared_values_change_once() {
    let mut edited = sample("vfx-le32.dat");
    let at = edited.windows(4).position(|bytes| bytes == 5.5f32.to_le_bytes()).unwrap();
    edited[at..at + 4].copy_from_slice(&6f32.to_le_bytes());
    let expected = json!([{"op": "changed", "path": "mpLocatorTable[0].mPosition.y", "old": 5.5, "new": 6.0}]);
    for other in ["vfx-le32.dat", "vfx-be32.dat", "vfx-le64.dat", "vfx-le32-linked.dat"] {
        let folder = Folder::with(&[("pc", &sample("vfx-le32.dat")), ("old", &sample(other)), ("new", &edited)]);
        assert_eq!(folder.changes("-s vfx pc old"), json!([]));
        folder.expect(0, "snapshot -s vfx old new");
        for sides in ["-s vfx old new", "old.snap new", "old new.snap", "old.snap new.snap"] {
            assert_eq!(folder.changes(sides), expected, "{other}: {sides}");
        }
    }
}

#[test]
fn records_with_the_same_bytes_differ_across_byte_orders() {
    let layouts = "layouts: { le: { endian: little }, be: { endian: big } }";
    let types =
        "R: { fields: { one: { type: u16, valid: 1 }, items: 'I[]' } }, I: { fields: { a: u16, b: 'bytes[2]' } }";
    let folder = pair("", b"\x01\0abcdefghijkl", b"\0\x01bacdefghjikl");
    folder.write("s", format!("format: s\n{layouts}\ntypes: {{ {types} }}"));
    assert_eq!(folder.outline("-s s old new"), ["changed items[1].a"]);
}

#[test]
fn a_pointer_counts_by_its_target() {
    let types =
        "R: { fields: { inner: Inner, name: &p { type: 'char*', width: u8 } } }, Inner: { fields: { name: *p } }";
    assert_eq!(pair(types, b"\x02\x02ab\0", b"\x04\x04\0\0ab\0").changes("-s s old new"), json!([]));
    assert_eq!(pair(types, b"\x02\x02ab\0", b"\x02\x02ac\0").outline("-s s old new"), ["changed name"]);
}

#[test]
fn a_long_cyclic_list_is_compared_and_stored() {
    let list = |last: u8| {
        let node = |at: u32| [(at + 1) % 3000, (at + 2999) % 3000].map(|to| (4 + 9 * to).to_le_bytes()).concat();
        let nodes = (0..3000).flat_map(|at| node(at).into_iter().chain([if at == 2999 { last } else { 0 }]));
        Vec::from_iter(4u32.to_le_bytes().into_iter().chain(nodes))
    };
    let folder =
        pair("R: { fields: { head: N* } }, N: { fields: { next: N*, back: N*, value: u8 } }", &list(1), &list(2));
    assert_eq!(folder.outline("-s s old new"), ["changed head.back.value"]);
    folder.expect(0, "snapshot -s s old");
    assert_eq!(folder.outline("old.snap new"), ["changed head.back.value"]);
}

#[test]
fn unread_bytes_are_reported_unless_they_only_shifted() {
    let types = "R: { fields: { items: 'Item[u8]' } }, Item: { align: natural, fields: { a: u8, b: u16 } }";
    let outline = |new: &[u8]| pair(types, b"\x02a1aab2bb\0tail", new).outline("-s s old new");
    assert_eq!(outline(b"\x03c3cca1aab2bb\0tail"), ["added items[0]"]);
    assert_eq!(outline(b"\x01b2bb\0tail"), ["removed items[0]"]);
    assert_eq!(outline(b"\x03c3cca1aabXbb\0taXX"), ["added items[0]", "bytes 10", "bytes 16"]);
    assert_eq!(outline(b"\x02a1aab2bb\0tail\0"), ["bytes 14"]);
    assert_eq!(outline(b"\x02a1aab2bb"), ["bytes 9"]);
}

#[test]
fn no_change_hides_in_a_field_that_is_not_shown() {
    let types = "R: { fields: { low: 'u8:4', _: u8, name: 'char[4]', nan: f32 } }";
    let folder = pair(types, b"\x01\0a\0b\0\xff\xff\xff\xff", b"\x81\x07a\0c\0\xfe\xff\xff\xff");
    assert_eq!(folder.outline("-s s old new"), ["bytes 0", "bytes 1", "bytes 4", "bytes 6"]);
    assert_eq!(folder.changes("-s s old new")[1], json!({"op": "bytes", "offset": 1, "old": "00", "new": "07"}));
    assert_eq!(folder.changes("-s s old new --fields-only"), json!([]));
}

#[test]
fn a_hidden_field_is_reported_unless_it_only_followed_a_value() {
    let types = "R: { fields: { at: { type: u8, hidden: true }, name: { type: cstring, at: at & 0xF } } }";
    assert_eq!(pair(types, b"\x01a\0\0", b"\x81a\0\0").outline("-s s old new"), ["bytes 0"]);
    assert_eq!(pair(types, b"\x01a\0\0", b"\x02\0a\0").changes("-s s old new"), json!([]));
}

#[test]
fn two_schemas_are_compared_on_one_file() {
    let folder = pair("R: { fields: { a: u8, b: u8, c: u8 } }", &[1, 2, 255], &[]);
    folder.write("t", "format: t\ntypes: { R: { fields: { a: u8, renamed: u8, c: s8 } } }");
    assert_eq!(folder.outline("-s s --schema-b t old"), ["removed b", "added renamed", "changed c"]);
}

#[test]
fn folders_are_matched_by_name() {
    let (one, two) = (set_file(&[object(1)]), set_file(&[[0.5, 12.0, 13.0, 14.0, 15.0, 16.0]]));
    let folder =
        Folder::with(&[("a/in/SET1.BIN", &one), ("b/in/SET1.BIN", &two), ("a/SET2.BIN", &one), ("b/SET3.BIN", &one)]);
    folder.expect(0, "snapshot a --dir snaps");
    assert_eq!(folder.changes("a snaps"), json!([]));
    [("a/notes", "1"), ("b/notes", "2")].iter().for_each(|(name, text)| folder.write(name, text));
    let expected = json!([
        {"file": "SET2.BIN", "op": "removed"},
        {"file": "SET3.BIN", "op": "added"},
        {"file": "in/SET1.BIN", "op": "changed", "path": "objects[0].xpos", "old": 11.0, "new": 0.5},
        {"file": "notes", "op": "changed"},
    ]);
    assert_eq!(folder.changes("a b"), expected);
}

#[test]
fn damaged_input_is_trouble() {
    let file = set_file(&[object(1)]);
    let folder = Folder::with(&[("SET1.BIN", &file), ("backup", &file), ("cut", &file[..50])]);
    assert_eq!(folder.expect(0, "diff backup SET1.BIN"), "no changes\n");
    for line in ["diff SET1.BIN cut", "diff -s sadx_set cut cut", "diff SET1.BIN none", "diff SET1.BIN .", "diff cut"] {
        let run = folder.run_line(line);
        assert!(run.status == 2 && run.stdout.is_empty() && !run.stderr.is_empty(), "{line}");
    }
}

#[test]
fn long_bytes_are_shown_by_their_ranges() {
    let (old, mut new) = (vec![7; 100_000], vec![7; 100_000]);
    (new[0x1235], new[0x15001], new[0x15002]) = (1, 2, 3);
    let folder = pair("Root: { fields: { first: u8, body: 'bytes[]' } }", &old, &new);
    assert_eq!(
        folder.expect(1, "diff -s s old new"),
        "~ body[+0x1234]   07 → 01  at 0x1235\n~ body[+0x15000]  07 07 → 02 03  at 0x15001\n1 changed\n"
    );
}

#[test]
fn many_changes_are_summed_up_by_field() {
    let old = Vec::from_iter((0..1000).map(object));
    let mut new = Vec::from_iter(old.iter().map(|&[x, y, z, a, b, c]| [x, -y, z, a, b, c]));
    new[700][2] = 0.5;
    let folder = Folder::with(&[("SET1.BIN", &set_file(&old)), ("new", &set_file(&new))]);
    let text = folder.expect(1, "diff SET1.BIN new");
    assert!(text.contains("998 more changed at objects[*].ypos") && text.contains("objects[700].zpos"), "{text}");
    assert_eq!([text, folder.expect(1, "diff SET1.BIN new --all")].map(|text| text.lines().count()), [5, 1002]);
}

#[test]
fn a_renamed_field_is_one_line_unless_its_values_changed_too() {
    let mut data = Vec::from_iter(0..200);
    let folder = pair("Root: { fields: { all: 'P[]' } }, P: { fields: { id: u8, before: u8 } }", &data, &[]);
    folder.expect(0, "snapshot -s ./s old");
    folder.write("s", folder.text("s").replace("before", "after"));
    let text = folder.expect(1, "snapshot --check old.snap");
    assert!(text.contains("all[*].before  is now called after, with the same values, in 100 places"), "{text}");
    data[151] = 0;
    folder.write("old", data);
    let text = folder.expect(1, "snapshot --check old.snap");
    assert!(!text.contains("now called") && text.contains("98 more added at all[*].after"), "{text}");
}
