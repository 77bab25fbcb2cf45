//! `decode merge`, by itself and as git's merge driver.

use super::{Folder, object, set_file, unzip, zip};

fn versions(types: &str, [base, ours, theirs]: [&[u8]; 3]) -> Folder {
    let schema =
        format!("format: s\ntypes: {{ {types} }}\nflags: {{ F: {{ type: u8, values: {{ a: 1, b: 2, c: 4 }} }} }}");
    Folder::with(&[("s", schema.as_bytes()), ("base", base), ("ours", ours), ("theirs", theirs)])
}

/// Six objects, with these heights by their numbers.
fn level(heights: &[(usize, f32)]) -> Vec<u8> {
    let mut objects = Vec::from_iter((0..6).map(object));
    heights.iter().for_each(|&(number, height)| objects[number][1] = height);
    set_file(&objects)
}

/// The text with one space for each run of white space.
fn squeezed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_conflict_is_named_with_its_values_and_can_be_settled() {
    let [base, ours, theirs] = [level(&[]), level(&[(0, -1.0), (3, 7.0)]), level(&[(3, 8.0), (5, -5.0)])];
    let folder = Folder::with(&[("base", &base), ("SET1.BIN", &ours), ("theirs", &theirs)]);
    let said = squeezed(&folder.expect(1, "merge base SET1.BIN theirs"));
    assert!(said.contains("objects[3].ypos base 32.0 ours 7.0 theirs 8.0"), "{said}");
    assert_eq!((folder.read("SET1.BIN"), folder.count()), (ours, 3));
    for (option, height) in [("--ours", 7.0), ("--theirs", 8.0)] {
        folder.expect(0, &format!("merge base SET1.BIN theirs {option} -o out"));
        assert_eq!(folder.read("out"), level(&[(0, -1.0), (3, height), (5, -5.0)]));
    }
}

#[test]
fn removing_what_the_other_side_edits_is_a_conflict() {
    let fewer = set_file(&[0, 1, 2, 4, 5].map(object));
    let folder = Folder::with(&[("base", &level(&[])), ("SET1.BIN", &fewer), ("theirs", &level(&[(3, 8.0)]))]);
    assert!(squeezed(&folder.expect(1, "merge base SET1.BIN theirs")).contains("ours nothing"));
    folder.expect(0, "merge base SET1.BIN theirs --theirs");
    assert_eq!(folder.read("SET1.BIN"), level(&[(3, 8.0)]));
}

#[test]
fn flags_long_bytes_and_padding_are_merged_in_parts() {
    let file = |flags: u8, places: &[usize]| {
        let mut file = [vec![flags], vec![0; 104]].concat();
        places.iter().for_each(|&place| file[place] = 9);
        file
    };
    let types = "Root: { fields: { flags: F, _: 'pad[4]', body: 'bytes[]' } }";
    let folder = versions(types, [&file(1, &[]), &file(3, &[1, 20]), &file(4, &[3, 90])]);
    folder.expect(0, "merge -s s base ours theirs");
    assert_eq!(folder.read("ours"), file(6, &[1, 3, 20, 90]));
}

#[test]
fn two_items_with_one_new_key_are_a_conflict() {
    let types = "Root: { fields: { all: { type: 'P[u8]', key: id } } }, P: { fields: { id: u8, value: u8 } }";
    let folder = versions(types, [&[1, 1, 10], &[2, 1, 10, 2, 20], &[2, 2, 21, 1, 10]]);
    let said = squeezed(&folder.expect(1, "merge -s s base ours theirs"));
    assert!(said.contains("base nothing ours {id: 2, value: 20} theirs {id: 2, value: 21}"), "{said}");
}

#[test]
fn edits_inside_one_packed_block_are_merged() {
    let text = |second: &str, last: &str| format!("one\n{second}\nthree\nfour\nfive\n{last}\n").into_bytes();
    let folder = Folder::with(&[
        ("base.zip", &zip(&[("a.txt", text("two", "six")), ("gone", vec![1])])),
        ("ours.zip", &zip(&[("a.txt", text("2", "six"))])),
        ("theirs.zip", &zip(&[("new", vec![2]), ("a.txt", text("two", "6")), ("gone", vec![1])])),
    ]);
    folder.expect(0, "merge base.zip ours.zip theirs.zip");
    assert_eq!(unzip(&folder.read("ours.zip")), [("new".to_owned(), vec![2]), ("a.txt".to_owned(), text("2", "6"))]);
}

#[test]
fn a_side_from_another_platform_is_merged_by_its_values() {
    let types = "Root: { fields: { one: { type: u16, valid: 1 }, own: u8, held: { type: 'bytes[2]', holds: N }, raw: 'bytes[2]' } },
        N: { fields: { n: u16 } }";
    let schema =
        format!("format: s\nlayouts: {{ le: {{ endian: little }}, be: {{ endian: big }} }}\ntypes: {{ {types} }}");
    let folder = Folder::with(&[("s", schema.as_bytes()), ("base", &[1, 0, 0, 5, 0, 7, 8])]);
    folder.write("ours", [1, 0, 9, 5, 0, 7, 8]);
    for (theirs, merged, warns) in [
        ([0, 1, 0, 0, 5, 7, 8], [1, 0, 9, 5, 0, 7, 8], false),
        ([0, 1, 0, 5, 0, 7, 8], [1, 0, 9, 0, 5, 7, 8], false),
        ([0, 1, 0, 0, 6, 8, 7], [1, 0, 9, 6, 0, 8, 7], true),
    ] {
        folder.write("theirs", theirs);
        let said = squeezed(&folder.expect(0, "merge -s s base ours theirs -o out"));
        assert_eq!((folder.read("out"), said.contains("not converted to le")), (merged.to_vec(), warns), "{said}");
    }
}

#[test]
fn a_damaged_side_is_not_merged() {
    let folder = Folder::with(&[("base", &level(&[])), ("SET1.BIN", &level(&[])), ("cut", &level(&[])[..100])]);
    folder.expect(2, "merge base SET1.BIN cut");
    assert_eq!(folder.read("SET1.BIN"), level(&[]));
}

/// With the very lines that the manual gives.
#[test]
fn git_merges_by_field() {
    let manual = || include_str!("../../docs/patches.md").lines();
    let attributes = manual().find(|line| line.contains(" merge=decode")).unwrap();
    let driver = manual().find_map(|line| line.strip_prefix("git config merge.decode.driver ")).unwrap();
    let names = ["SET0100S.BIN", "my mod/SET0200S.bin", "set0300s.bin"];
    let folder = Folder::with(&[(".gitattributes", attributes.as_bytes())]);
    let commit = |heights: &[(usize, f32)]| {
        names.iter().for_each(|name| folder.write(name, level(heights)));
        folder.git(&["add", "."]);
        folder.git(&["commit", "-m", "Edit"]);
    };
    folder.git(&["init", "-b", "ours"]);
    folder.git(&["config", "merge.decode.driver", driver.trim_matches('\'')]);
    commit(&[]);
    for (branch, edit) in [("theirs", (4, -4.0)), ("rival", (1, 5.0))] {
        folder.git(&["checkout", "-b", branch]);
        commit(&[edit]);
        folder.git(&["checkout", "ours"]);
    }
    commit(&[(1, -1.0)]);
    folder.git(&["merge", "--no-edit", "theirs"]);
    let merged = level(&[(1, -1.0), (4, -4.0)]);
    assert!(names.iter().all(|name| folder.read(name) == merged));
    assert_eq!(folder.git(&["status", "--porcelain"]), "");

    let run = folder.run_git(&["merge", "--no-edit", "rival"]);
    assert!(run.status == 1 && run.stderr.contains("conflict at objects[1].ypos"), "{}", run.stderr);
    assert_eq!(folder.git(&["diff", "--name-only", "--diff-filter=U"]).lines().count(), 3);
    assert_eq!(folder.read(names[0]), merged);

    let settle = manual().find(|line| line.starts_with("git -c merge.decode.driver=")).unwrap();
    folder.git(&["merge", "--abort"]);
    folder.git(&[
        "-c",
        &format!("merge.decode.driver={}", settle.split('\'').nth(1).unwrap()),
        "merge",
        "--no-edit",
        "rival",
    ]);
    assert_eq!(folder.read(names[1]), level(&[(1, 5.0), (4, -4.0)]));
}
