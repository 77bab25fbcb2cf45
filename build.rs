//! Indexes the schemas under `schemas/`, so that choosing one for a file parses none of them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=schemas");
    let mut schemas = Vec::new();
    gather(Path::new("schemas"), &mut schemas)?;
    schemas.sort_by_key(|path| (path.components().count() == 2, path.clone()));

    let mut index = String::from("&[\n");
    for path in &schemas {
        let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let family = (parts.len() > 2).then(|| &parts[1]);
        let detect = top_level_key(&fs::read_to_string(path)?, "detect");
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{}\"))", parts.join("/"));
        _ = writeln!(index, "Bundled {{ name: {name:?}, family: {family:?}, detect: {detect:?}, text: {text} }},");
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("bundled.rs"), index + "]")
}

fn gather(folder: &Path, schemas: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            gather(&path, schemas)?;
        } else if path.extension().is_some_and(|extension| extension == "yaml") {
            schemas.push(path);
        }
    }
    Ok(())
}

/// The lines of one key of a YAML map in block style; none if it is not there.
fn top_level_key(text: &str, key: &str) -> String {
    let mut lines = text.lines().skip_while(|line| line.strip_prefix(key).is_none_or(|rest| !rest.starts_with(':')));
    let first = lines.next();
    let rest = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    first.into_iter().chain(rest).flat_map(|line| [line, "\n"]).collect()
}
