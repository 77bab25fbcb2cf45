//! The README and the pages under `docs/`: their commands run, their schemas load and their links lead somewhere.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use schema_decode::Schema;
use serde_json::Value as Json;

fn pages() -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new("docs").sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension() == Some("md".as_ref())).chain(["README.md".into()]).collect()
}

fn text_of(page: impl AsRef<Path>) -> String {
    fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

/// The language and the content of each fenced block.
fn blocks(text: &str) -> Vec<(&str, &str)> {
    text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// `TRYCMD=overwrite cargo test --test docs` writes the present output into the pages.
#[test]
fn console_examples_show_real_output() {
    let cases = trycmd::TestCases::new();
    for page in pages() {
        cases.case(page);
    }
}

/// A whole schema must load. Where a block of JSON follows it, that is what its `x-data` decodes to.
#[test]
fn schemas_load_and_give_the_json_shown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("example.yaml");
    let mut decoded = 0;
    for page in ["README.md", "docs/language.md", "docs/recipes.md"] {
        let text = text_of(page);
        let blocks = blocks(&text);
        for (index, (_, schema)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "yaml") {
            Schema::parse(schema).unwrap_or_else(|error| panic!("{page}: {error}\n{schema}"));
            if let Some(("json", shown)) = blocks.get(index + 1) {
                fs::write(&file, schema).unwrap();
                let run = common::print_case(&file, "json");
                let [found, shown] = [&run.stdout, *shown].map(|json| serde_json::from_str::<Json>(json).unwrap());
                assert_eq!(found, shown, "{page}:\n{schema}\n{}", run.stderr);
                decoded += 1;
            }
        }
    }
    assert!(decoded > 0);
}

#[test]
fn links_lead_to_files() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = text_of(&page);
        let prose: String = text.split('`').step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            if !target.contains("://") && !page.parent().unwrap().join(target).exists() && !target.is_empty() {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
