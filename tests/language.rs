//! Each file in `language/` is a small schema, with its data as hex in `x-data` and any further
//! options in `x-args`. Its snapshot holds what every output format prints, or else the errors.

#![cfg(feature = "cli")]

mod common;

use std::fmt::Write;
use std::path::Path;

#[test]
fn language() {
    insta::glob!("language/*.yaml", |path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path("language/snapshots");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, transcript(path)));
    });
}

fn transcript(path: &Path) -> String {
    let print = |format| {
        let mut run = common::print_case(path, format);
        // A case's options may be meant for one format alone.
        run.stderr = run.stderr.split_inclusive('\n').filter(|line| !line.contains("has no effect")).collect();
        run
    };

    let checked = print("none");
    assert_eq!(checked.stdout, "");
    assert_eq!(
        checked.status != 0,
        path.file_name().unwrap().as_encoded_bytes().starts_with(b"bad_"),
        "{}",
        checked.stderr
    );
    let mut text = format!("status {}\n{}", checked.status, checked.stderr);
    let formats: &[&str] = if checked.status == 2 { &[] } else { &["tree", "json", "jsonl", "yaml", "csv"] };
    for format in formats {
        let printed = print(format);
        write!(text, "\n--- {format}\n{}", printed.stdout).unwrap();
        // Every format finds the same problems, unless it cannot hold the value at all.
        if (printed.status, &printed.stderr) != (checked.status, &checked.stderr) {
            assert_eq!((*format, printed.status), ("csv", 2), "{}", printed.stderr);
            text.push_str(&printed.stderr);
        }
    }
    text
}
