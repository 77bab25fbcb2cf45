//! `decode set` and `decode encode` from the outside: what they print, and what they do to files.

use crate::common::Folder;
use crate::sample;

const LEVEL: &str = "SET0100S.BIN";

/// A folder with a copy of the sample level.
fn folder() -> Folder {
    Folder::with(&[(LEVEL, &sample(LEVEL))])
}

fn moved() -> Vec<u8> {
    let mut level = sample(LEVEL);
    level[0x68..0x6C].copy_from_slice(&12.5f32.to_le_bytes());
    level
}

#[test]
fn set_prints_the_change_and_keeps_a_backup() {
    let folder = folder();
    let dry = folder.run(&["set", LEVEL, "objects[2].xpos=12.5", "--dry-run"]);
    assert!(dry.stdout.contains("xpos") && dry.stdout.contains("12.5"), "{}", dry.stdout);
    assert_eq!((dry.status, folder.read(LEVEL), folder.count()), (0, sample(LEVEL), 1));

    let real = folder.run(&["set", LEVEL, "objects[2].xpos=12.5"]);
    assert_eq!((real.status, real.stdout), (0, dry.stdout));
    assert_eq!((folder.read(LEVEL), folder.read("SET0100S.BIN.bak")), (moved(), sample(LEVEL)));
}

#[test]
fn a_refusal_writes_nothing() {
    let folder = folder();
    for last in ["objects[0].clip=8", "objects[0].xpoz=1", "objects[9].xpos=1", "level.title=x", "objects"] {
        let refused = folder.run(&["set", LEVEL, "objects[2].xpos=12.5", last]);
        assert_eq!((refused.status, folder.read(LEVEL), folder.count()), (2, sample(LEVEL), 1), "{last}");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder();
    fs::set_permissions(folder.path(LEVEL), fs::Permissions::from_mode(0o640)).unwrap();
    symlink(LEVEL, folder.path("SET_LINK.BIN")).unwrap();
    assert_eq!(folder.run(&["set", "SET_LINK.BIN", "objects[2].xpos=12.5", "--no-backup"]).status, 0);
    assert!(folder.path("SET_LINK.BIN").is_symlink());
    assert_eq!(fs::metadata(folder.path(LEVEL)).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!((folder.read(LEVEL), folder.count()), (moved(), 2));

    symlink("new.bin", folder.path("ahead")).unwrap();
    assert_eq!(folder.run(&["set", LEVEL, "objects[2].xpos=12.5", "-o", "ahead"]).status, 0);
    assert!(folder.path("ahead").is_symlink() && folder.read("new.bin") == moved());
}

#[test]
fn a_tree_from_a_windows_editor_reads_the_same() {
    let folder = folder();
    for format in ["json", "yaml"] {
        let text = folder.run(&[LEVEL, "--format", format]).stdout.replace('\n', "\r\n");
        folder.write("tree", format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
        assert_eq!(folder.run(&["encode", "tree", "--like", LEVEL, "-o", "new.bin"]).status, 0);
        assert_eq!(folder.read("new.bin"), sample(LEVEL));
    }
}

#[test]
fn the_manual_adds_a_dash_panel() {
    let folder = folder();
    let manual = include_str!("../../docs/editing.md");
    let panel = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let level = folder.run(&[LEVEL, "--format", "yaml"]).stdout;
    folder.write("level.yaml", level.replace("trailing:", &format!("{panel}trailing:")));
    let encoded = folder.run(&["encode", "level.yaml", "--like", LEVEL, "-o", LEVEL]);
    let said = manual.split("-o SET0100S.BIN\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!((encoded.status, encoded.stderr.as_str()), (0, said));
    let (old, new) = (sample(LEVEL), folder.read(LEVEL));
    assert_eq!((new[0], &new[1..old.len()], new[old.len()], new.len()), (7, &old[1..], 3, old.len() + 32));
}

#[test]
fn a_mistake_in_the_tree_is_shown_at_its_line() {
    let folder = folder();
    let text = folder.run(&[LEVEL, "--format", "json"]).stdout;
    for (old, new, line, message) in [
        ("\"Ring\"", "\"Rign\"", 5, "did you mean `Ring`?"),
        ("\"clip\"", "\"clop\"", 6, "`clip`"),
        ("\"objectnum\": 6,", "\"objectnum\": 6, \"extra\": 1,", 2, "has no field `extra`"),
    ] {
        folder.write("tree.json", text.replacen(old, new, 1));
        for mode in [["--like", LEVEL], ["--schema", "sadx_set"]] {
            let refused = folder.run(&["encode", "tree.json", mode[0], mode[1], "-o", "new.bin"]);
            assert_eq!((refused.status, folder.count()), (2, 2));
            assert!(
                refused.stderr.contains(&format!("tree.json:{line}:")) && refused.stderr.contains(message),
                "{}",
                refused.stderr
            );
        }
    }
}

#[test]
fn an_item_whose_key_is_set_is_one_change() {
    let folder = Folder::with(&[("a.bundle", &sample("notes-v3.bundle"))]);
    let change = folder.run(&["set", "a.bundle", "resources[0].id=5", "--dry-run"]).stdout;
    assert!(change.starts_with("~ resources[0].id "), "{change}");
}

#[test]
fn a_trees_items_are_paired_by_values_or_by_keys() {
    let schema =
        "format: a\ntypes: { Root: { type: 'Item[]', key: id }, Item: { fields: { id: u8, x: u8, y: u8, z: u8 } } }";
    let folder = Folder::with(&[("a.yaml", schema.as_bytes()), ("a", &[1, 10, 11, 12, 2, 20, 21, 22])]);
    let change = |items: &str| {
        folder.write("tree.yaml", format!("[{items}]"));
        folder.run(&["encode", "--schema", "a.yaml", "tree.yaml", "--like", "a", "-o", "b"]).stderr
    };
    let marks = |said: &str| String::from_iter(said.lines().filter_map(|line| line.chars().next()));
    let new_key = change("{ id: 7, x: 10, y: 11, z: 12 }, { id: 2, x: 20, y: 21, z: 22 }");
    assert!(new_key.contains(".id  1 → 7") && marks(&new_key) == "~", "{new_key}");
    let new_values = change("{ id: 9, x: 0, y: 0, z: 0 }, { id: 1, x: 5, y: 6, z: 7 }, { id: 2, x: 20, y: 21, z: 22 }");
    assert!(new_values.contains(".x  10 → 5") && marks(&new_values) == "+~~~", "{new_values}");
}

#[test]
fn the_name_of_the_output_picks_the_schema() {
    let folder = folder();
    folder.write("tree.json", folder.run(&[LEVEL, "--format", "json"]).stdout);
    assert_eq!(folder.run(&["encode", "tree.json", "-o", "SET0200S.BIN"]).status, 0);
    assert_eq!(folder.read("SET0200S.BIN"), sample(LEVEL));

    let refused = folder.run(&["encode", "tree.json", "--like", LEVEL, "--layout", "be32", "-o", "new.bin"]);
    assert!(refused.status == 2 && refused.stderr.contains("the original has the layout le32, not be32"));
}

#[test]
fn a_long_change_is_summed_up_field_by_field() {
    let folder = Folder::with(&[
        ("a.yaml", b"format: a\ntypes: { Root: { fields: { xs: 'u8[99]', id: u8 } } }"),
        ("a", &[0; 100]),
    ]);
    folder.write("tree.json", format!("{{\"xs\": {:?}, \"id\": 7}}", [1; 99]));
    let said = folder.run(&["encode", "--schema", "a.yaml", "tree.json", "--like", "a", "-o", "b"]).stderr;
    assert!(said.contains("… and 97 more changed at xs[*]\n~ id  0 → 7") && said.lines().count() == 4, "{said}");
}

#[test]
fn refs_prints_each_value_once_and_encodes_afresh() {
    let schema = "format: a\npointer: 1\ntypes:
  Root: { fields: { chosen: 'Base*[2]', name: char*, again: char*, n: u8, last: 'Item[n]*', items: 'Item[2]*' } }
  Base: { fields: { v: u8 } }
  Item: { fields: { base: Base, next: Item* } }";
    let file = b"\x0C\x0A\x07\x07\x01\x0C\x0Ahi\0\x05\x0C\x06\x0A";
    let folder = Folder::with(&[("a.yaml", schema.as_bytes()), ("a", file)]);
    let tree = folder.run(&["--schema", "a.yaml", "a", "--refs", "--compact"]).stdout;
    assert!(
        tree.starts_with(r#"{"chosen":[{"$ref":"items[1]"},{"$ref":"items[0]"}],"name":"hi","again":{"$ref":"name"}"#),
        "{tree}"
    );
    folder.write("tree.json", tree);
    for like in [&[][..], &["--like", "a"]] {
        let run = folder.run(&[&["encode", "--schema", "a.yaml", "tree.json", "-o", "b"], like].concat());
        assert_eq!((run.stderr.as_str(), &folder.read("b")[..]), ("", &file[..]));
    }
}
