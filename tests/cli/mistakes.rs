//! A mistake of one kind reads alike and ends alike, whatever the command.

use super::Folder;

/// Commands that read one file by a schema. `FILE` stands for it.
const OF_ONE_FILE: [&str; 6] = [
    "set FILE points[1].x=1",
    "encode a.json --like FILE",
    "apply a.patch FILE",
    "merge FILE FILE FILE",
    "unpack FILE",
    "extract FILE",
];
/// Those that also take a folder.
const OF_FILES: [&str; 3] = ["FILE", "stats FILE", "snapshot FILE"];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.output("-s points.yaml a.bin -o a.json");
    assert_eq!(folder.run("diff -s points.yaml a.bin b.bin -o a.patch").status, 1);
    folder.write("empty.bin", "");
    folder.write("pictures/a.png", crate::common::png(1, &[[0; 4]]));
    folder.write("repainted/a.png", crate::common::png(1, &[[9; 4]]));
    std::fs::create_dir(folder.path("bare")).unwrap();
    folder
}

#[track_caller]
fn all_tell(folder: &Folder, commands: &[&str], file: &str, options: &str, message: &str) {
    for command in commands {
        folder.tells(&format!("{} {options}", command.replace("FILE", file)), 2, message);
    }
}

#[test]
fn a_file_or_a_schema_that_is_not_to_be_had() {
    let (folder, all) = (folder(), [&OF_ONE_FILE[..], &OF_FILES].concat());
    all_tell(&folder, &all, "absent.bin", "", "cannot read absent.bin: ");
    all_tell(&folder, &all, "a.bin", "", "cannot tell what format a.bin is in\n");
    all_tell(&folder, &all, "empty.bin", "", "cannot tell what format empty.bin is in: it is empty");
    all_tell(&folder, &all, "a.bin", "-s my.yaml", "`my.yaml`\n  help: `decode list` names the bundled schemas");
    folder.tells("encode empty.bin -s points.yaml", 2, "empty.bin is empty");
    folder.write("raw.yaml", "format: raw\ntypes: { Root: { fields: { data: 'bytes[]' } } }");
    let missing = folder.run("absent.bin").stderr;
    folder.tells("set -s raw.yaml a.bin data=@absent.bin", 2, missing.trim_start_matches([' ', '×']));
}

#[test]
fn a_folder_with_nothing_to_read() {
    let folder = folder();
    #[cfg(unix)]
    all_tell(&folder, &OF_ONE_FILE, "bare", "", "cannot read bare: it is a folder");
    all_tell(&folder, &OF_FILES, "bare", "", "there are no files in bare");
    all_tell(&folder, &OF_FILES, "pictures", "", "only with `--all-formats`");
    folder.tells("diff pictures repainted", 1, "only with `--all-formats`");
    assert_eq!(folder.output("diff pictures pictures"), "changes in 0 of 1 file\n");
    folder.tells("pictures repainted/a.png", 0, "skipped 1 file; in a folder");
}

#[test]
fn a_failed_edit_of_a_damaged_file_names_the_damage() {
    let folder = folder();
    all_tell(&folder, &OF_ONE_FILE[..1], "cut.bin", "-s points.yaml", "cut.bin does not fit `points` at points[1]");
    all_tell(&folder, &OF_ONE_FILE[2..4], "cut.bin", "-s points.yaml", "cut.bin: points[1] at 0x3");
    folder.write("cut.bin", [2, 10]);
    all_tell(&folder, &OF_ONE_FILE[1..2], "cut.bin", "-s points.yaml", "cut.bin does not fit `points` at points[0]");
}

#[test]
fn infer_warns_as_scan_does() {
    let folder = folder();
    for command in ["scan", "infer"] {
        folder.tells(&format!("{command} a.bin -l le"), 0, "`--layout` has no effect");
        folder.tells(&format!("{command} cut.bin -s points.yaml"), 0, "cut.bin does not fit `points` at points[1]");
    }
    folder.tells("infer a.bin -s points.yaml", 0, "there is nothing to fill in");
}
