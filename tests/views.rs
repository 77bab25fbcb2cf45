//! The hex dump, the list of gaps and the HTML page. Each file in `views/` is a small schema with its data, as in
//! `language/`. The page's script is tested in a browser, by `.ci/web`.

#![cfg(feature = "cli")]

mod common;

use std::path::Path;

fn decode(args: &[&str], input: &[u8]) -> common::Run {
    common::run(common::program(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data"), args), input)
}

#[test]
fn hex_and_gaps() {
    insta::glob!("views/*.yaml", |path| {
        let [hex, gaps] = ["hex", "gaps"].map(|format| common::print_case(path, format).stdout);
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path("views/snapshots");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let name = path.file_stem().unwrap().to_str().unwrap();
        settings.bind(|| insta::assert_snapshot!(name, format!("{hex}\n--- gaps\n{gaps}")));
    });
}

#[test]
fn views_report_the_same_problems_as_a_plain_check() {
    insta::glob!("{language,views}/*.yaml", |path| {
        let checked = common::print_case(path, "none");
        for format in ["hex", "gaps", "html"] {
            let printed = common::print_case(path, format);
            // The warning about an idle option names the format.
            let expected = checked.stderr.replace("and this is none", &format!("and this is {format}"));
            assert_eq!((printed.status, printed.stderr), (checked.status, expected), "{format}");
        }
    });
}

#[test]
fn neighbours_differ_in_colour() {
    let printed = decode(&["SET0100S.BIN", "--format", "hex", "--color", "always"], b"").stdout;
    let colour =
        |name| printed.lines().find(|line| line.contains(name)).unwrap().split('\x1b').nth(3).unwrap()[..4].to_owned();
    assert_ne!(colour("objects[0].xpos"), colour("objects[0].ypos"));
}

#[test]
fn a_file_of_no_known_format_is_one_gap() {
    let printed = decode(&["-", "--format", "hex"], b"abc");
    assert_eq!(printed.status, 0);
    assert!(printed.stdout.contains("(gap of 3 bytes)"), "{}", printed.stdout);
}

#[test]
fn gaps_lists_several_files_and_a_page_shows_one() {
    let listed = decode(&["SET0100S.BIN", "CAM0100S.BIN", "--gaps"], b"");
    assert_eq!(listed.stdout.matches("(100%)").count(), 2, "{}", listed.stdout);
    let refused = decode(&["SET0100S.BIN", "CAM0100S.BIN", "--format", "html"], b"");
    assert_eq!((refused.status, refused.stdout.as_str()), (2, ""));
    assert!(refused.stderr.contains("a page shows one file"), "{}", refused.stderr);
}

#[test]
fn the_markup_of_a_page_does_not_depend_on_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("names.yaml");
    std::fs::write(&schema, "format: a\ntypes: { A: { fields: { b: { type: 'cstring[1]', name: _ } } } }").unwrap();
    let marks = |text: &[u8]| {
        let page = decode(&["--schema", schema.to_str().unwrap(), "--format", "html", "-"], text);
        assert_eq!(page.status, 0, "{}", page.stderr);
        page.stdout.matches('<').count()
    };
    assert_eq!(marks(b"</script><!--{{script}}\0"), marks(b"plain\0"));
}

#[test]
fn a_limit_never_passes_for_a_gap() {
    let mut statuses = Vec::new();
    for limit in (20..400).step_by(20) {
        let listed = decode(&["SET0100S.BIN", "--gaps", "--max-values", &limit.to_string()], b"");
        let told =
            if listed.status == 0 { listed.stdout.contains("(100%)") } else { !listed.stdout.contains("covered") };
        assert!(told, "{limit}: {}", listed.stdout);
        statuses.push(listed.status);
    }
    assert!(statuses.contains(&0) && statuses.contains(&1));
}

#[test]
fn the_tutorial_starts_from_what_is_imported() {
    let imported = decode(&["import", "table", "../tutorial/wiki.txt", "--name", "wad"], b"");
    assert_eq!(imported.stdout, include_str!("../examples/tutorial/1-imported.yaml"));
    let finished = include_str!("../examples/tutorial/wad.yaml");
    assert!(include_str!("../docs/tutorial.md").contains(finished));
}

#[test]
fn long_runs_of_bytes_keep_their_places_in_the_tree() {
    let schema = "format: t\ntypes: { Root: { fields: { a: 'bytes[2049]', n: u8, b: 'bytes[]' } } }";
    let bytes = Vec::from_iter((0..4000).map(|n| (n / 3) as u8));
    let folder = common::Folder::with(&[("t.yaml", schema.as_bytes()), ("t.bin", &bytes)]);
    let hex = |bytes: &[u8]| Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).join(" ");
    let tree = folder.run(&["-s", "t.yaml", "t.bin"]).stdout;
    let lines = Vec::from_iter(tree.lines().skip(1).map(|line| line.rsplit("  ").next().unwrap()));
    assert_eq!(lines, [hex(&bytes[..2049]), "171".to_owned(), hex(&bytes[2050..])]);
    assert_eq!(folder.run(&["-s", "t.yaml", "t.bin", "--get", "b"]).stdout, hex(&bytes[2050..]) + "\n");
}

#[test]
fn bytes_that_a_codec_or_a_failed_field_left_unread_are_gaps() {
    // A stored deflate block of one byte, and two more bytes.
    let packed = [1, 1, 0, 0xFE, 0xFF, 7, 9, 9];
    let cases: [(&str, &[u8], &str); 6] = [
        ("a: { type: u8, size: 8, codec: deflate }", &packed, "6 of 8 bytes"),
        ("raw: { type: 'bytes[8]', hidden: true }, a: { type: u8, in: raw, codec: deflate }", &packed, "6 of 8 bytes"),
        ("a: { type: u8, size: 8, codec: deflate }, b: u8", &[7; 9], "1 of 9 bytes"),
        ("raw: { type: 'bytes[8]', hidden: true }, a: { type: u8, in: raw, codec: deflate }", &[7; 8], "0 of 8 bytes"),
        ("k: u8, a: { switch: k, cases: { 1: u32, 2: f32 } }, b: u8", &[0; 6], "2 of 6 bytes"),
        ("k: u8, a: 'char[u16]'", &[0, 9, 0, 1, 1], "1 of 5 bytes"),
    ];
    for (fields, bytes, covered) in cases {
        let schema = format!("format: t\ntypes: {{ Root: {{ fields: {{ {fields} }} }} }}");
        let folder = common::Folder::with(&[("t.yaml", schema.as_bytes()), ("t.bin", bytes)]);
        let run = folder.run(&["-s", "t.yaml", "t.bin", "--gaps"]);
        assert!(run.stdout.contains(covered), "{fields}: {}{}", run.stdout, run.stderr);
    }
}
