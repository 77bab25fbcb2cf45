//! The folders of `src/` are a pipeline, and only the last knows the world outside.

use std::fs;
use std::path::Path;

/// Each may use only those before it, so no two are in a circle.
const LAYERS: [&str; 16] = [
    "error", "stack", "pool", "bytes", "ir", "schema", "interp", "value", "edit", "compare", "output", "folder",
    "author", "api", "cli", "fuzz",
];

/// Each file's path in `src/`, and its lines of code without comments and tests.
fn sources() -> Vec<(String, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut waiting, mut files) = (vec![root.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".rs") && !name.contains("tests") && !["lib.rs", "main.rs"].contains(&&*name) {
            let text = fs::read_to_string(path).unwrap().replace('\r', "");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            files.push((name, code.filter(|line| !line.trim().starts_with("//")).map(String::from).collect()));
        }
    }
    files
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn imports_go_one_way() {
    let level = |name: &str| LAYERS.iter().position(|&layer| layer == name).unwrap_or(usize::MAX);
    let mut wrong = Vec::new();
    for (file, lines) in sources() {
        assert!(LAYERS.contains(&word(&file)), "{file} is in no layer");
        for line in &lines {
            for used in line.split("crate::").skip(1).map(word) {
                // A schema keeps its compiled code. The interpreter in turn must not know schemas.
                let is_allowed = match (word(&file), used) {
                    ("schema", "interp") => file == "schema/mod.rs",
                    ("interp", "schema") => false,
                    (own, _) => own == "fuzz" || level(used) <= level(own),
                };
                wrong.extend((!is_allowed).then(|| format!("{file}: {}", line.trim())));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn only_the_command_knows_options_the_terminal_the_environment_and_files() {
    let outside = ["std::fs", "fs::", "env::", "{env", "clap", "anstream", "println!", "io::std", "IsTerminal"];
    let names_an_option = |line: &str| {
        let follows_a_quote =
            |(at, _): (usize, &str)| line[..at].contains('"') && line[..at].ends_with(['`', '(', '"']);
        line.match_indices("--").filter(|&(at, _)| word(&line[at + 2..]).len() > 1).any(follows_a_quote)
    };
    let mut wrong = Vec::new();
    for (file, lines) in sources().into_iter().filter(|(file, _)| word(file) != "cli" && file != "schema/load/disk.rs")
    {
        let found = lines.iter().filter(|line| outside.iter().any(|name| line.contains(name)) || names_an_option(line));
        wrong.extend(found.map(|line| format!("{file}: {}", line.trim())));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
