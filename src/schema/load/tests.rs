//! Finding schemas and their imports.

use std::fs;

use tempfile::TempDir;

use super::*;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn native(name: &str, imports: &str) -> String {
    format!("format: {name}\nimports: [{imports}]\ntypes: {{ Root: u8 }}")
}

fn load(folder: &TempDir, main: &str) -> Result<Loaded, LoadError> {
    let loader = Loader::file_system().include(folder.path().join("lib"));
    loader.modules(Origin::Named(&folder.path().join(main)), &Linking::default())
}

fn messages(loaded: &Loaded) -> Vec<&str> {
    loaded.diagnostics.iter().map(|error| error.message.as_str()).collect()
}

#[test]
fn each_file_is_loaded_once_and_neighbours_come_first() {
    let folder = folder(&[
        ("a.yaml", &native("a", "b, c")),
        ("b.yml", &native("b", "a")),
        ("lib/b.yaml", &native("hidden", "")),
        ("lib/c.yaml", &native("c", "../a.yaml")),
    ]);
    let loaded = load(&folder, "a.yaml").unwrap();
    assert!(loaded.diagnostics.is_empty());
    let graph: Vec<(&str, Vec<usize>)> = loaded
        .modules
        .iter()
        .map(|module| (&*module.name.text, module.imports.iter().filter_map(|import| import.module).collect()))
        .collect();
    assert_eq!(graph, [("a", vec![1, 2]), ("b", vec![0]), ("c", vec![0])]);
}

#[test]
fn bad_imports_are_diagnostics() {
    let folder = folder(&[("a.yaml", &native("a", "gone, list")), ("list.yaml", "- 1")]);
    let loaded = load(&folder, "a.yaml").unwrap();
    assert_eq!(loaded.modules.len(), 1);
    let [gone, list] = messages(&loaded)[..] else { panic!("two errors") };
    assert_eq!(gone, "cannot find the import `gone`");
    assert!(list.starts_with("this is not a schema"));
}

#[test]
fn a_main_schema_with_no_text_is_an_error() {
    let folder = folder(&[("binary.yaml", "\x01\x02\x03")]);
    assert!(matches!(load(&folder, "binary.yaml"), Err(LoadError::NotText { .. })));
    assert!(matches!(load(&folder, "gone.yaml"), Err(LoadError::Io { .. })));
    assert!(matches!(
        Loader::file_system().modules(Origin::Named(Path::new("gone")), &Linking::default()),
        Err(LoadError::Unknown { .. })
    ));
}

#[test]
fn text_in_memory_may_have_a_bom() {
    let text = format!("\u{FEFF}{}", native("a", ""));
    let loaded = Loader::file_system().modules(Origin::Text { name: "a", text: &text }, &Linking::default()).unwrap();
    assert_eq!((loaded.modules.len(), loaded.diagnostics.len()), (1, 0));
}
