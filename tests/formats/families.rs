//! The common formats, on the samples in `examples/formats/NAME`. `tests/peers` makes those, and holds their values
//! against other programs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{self, Folder};

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

/// Each schema that can be picked for a file, with its samples. `FORMATS=png,gif` chooses some.
fn formats() -> Vec<(String, Vec<PathBuf>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let chosen = std::env::var("FORMATS").ok();
    let schemas = sorted_entries(&root.join("schemas")).into_iter().flat_map(|family| sorted_entries(&family));
    let picked = schemas.filter(|schema| fs::read_to_string(schema).unwrap().contains("\ndetect:"));
    let names = picked.map(|schema| name_of(&schema.with_extension("")));
    let names = names.filter(|name| chosen.as_ref().is_none_or(|chosen| chosen.split(',').any(|one| one == name)));
    names.map(|name| (name.clone(), sorted_entries(&root.join("examples/formats").join(name)))).collect()
}

fn run(sample: &Path, args: &[&str]) -> common::Run {
    let run = common::run(common::program(sample.parent().unwrap(), &[args, &[&name_of(sample)]].concat()), b"");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}", sample.display());
    run
}

#[test]
fn every_format_has_a_snapshot_of_its_first_sample() {
    for (name, samples) in formats() {
        let tree = run(samples.first().unwrap_or_else(|| panic!("{name} has no sample")), &[]).stdout;
        insta::with_settings!({ snapshot_path => "families", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, tree);
        });
    }
}

#[test]
fn every_sample_is_picked_read_and_given_back() {
    for (name, samples) in formats() {
        for sample in samples {
            let title = run(&sample, &["--depth", "1"]).stdout;
            let picked = title.strip_prefix(&format!("{}: ", name_of(&sample))).unwrap_or_default();
            assert_eq!(picked.split([' ', ',', '\n']).next(), Some(name.as_str()), "{title}");

            let folder = Folder::with(&[("tree.json", run(&sample, &["--strict", "--compact"]).stdout.as_bytes())]);
            let encoded = folder.run(&["encode", "tree.json", "--like", sample.to_str().unwrap(), "-o", "copy"]);
            assert_eq!(encoded.status, 0, "{}: {}", sample.display(), encoded.stderr);
            assert!(folder.read("copy") == fs::read(&sample).unwrap(), "{} differs", sample.display());
        }
    }
}

#[test]
fn a_folder_skips_common_formats_unless_asked() {
    for (name, samples) in formats().into_iter().filter(|(name, _)| name != "zip").take(3) {
        let folder = Folder::with(&[(&name_of(&samples[0]), &fs::read(&samples[0]).unwrap())]);
        assert!(folder.run(&[".", "--format", "none"]).stderr.contains("`--all-formats`"), "{name}");
        assert_eq!(folder.run(&[".", "--format", "none", "--all-formats"]).status, 0, "{name}");
    }
}
