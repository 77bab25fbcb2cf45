//! Snapshots of each input in `tests/import/`, and tests of damaged input.

use std::fs;
use std::path::Path;

use super::{ImportError, Imported};
use crate::schema::Schema;
use crate::value::{Document, Options, Value};

fn import(path: &Path, text: &str) -> Result<Imported, ImportError> {
    let name = path.file_stem().unwrap().to_str().unwrap();
    let imported =
        if path.extension().unwrap() == "h" { super::c(text, name, None) } else { super::table(text, name) }?;
    let mut events = saphyr_parser::Parser::new_from_str(&imported.schema);
    assert!(events.all(|event| event.is_ok()), "not YAML:\n{}", imported.schema);
    Ok(imported)
}

fn render(result: Result<Imported, ImportError>) -> String {
    match result {
        Ok(Imported { schema, notes }) => format!("{schema}\n# {}", notes.join("\n# ")),
        Err(error) => format!("error: {error}\nhelp: {}", error.help.as_deref().unwrap_or("none")),
    }
}

#[test]
fn inputs() {
    insta::glob!("../../../tests/import", "{c,table}/*", |path| {
        let text = fs::read_to_string(path).unwrap();
        let output = render(import(path, &text));
        let pasted = format!("\u{feff}{}", text.replace(' ', "\u{a0}").replace('\n', " \r\n"));
        assert_eq!(render(import(path, &pasted)), output);
        insta::with_settings!({ snapshot_path => "../../../tests/import/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(output);
        });
    });
}

pub(super) fn read_as<'d>(schema: &'d Schema, layout: &str, root: &str, bytes: &'d [u8]) -> Document<'d> {
    let options = Options { layout: Some(layout.into()), root_type: Some(root.into()), ..Options::default() };
    Document::new(schema, bytes, &options).unwrap()
}

pub(super) fn offset_of(value: Value) -> u64 {
    value.pointer().or(value.range()).unwrap().start
}

/// What each input says: its file, a layout, a type, and the offset of each field in hex.
const STATED: &[(&str, &str, &str, &str)] = &[
    ("continued.txt", "", "TileInfo", "0 8 C 10"),
    ("loose.md", "", "Frame", "0 C 1C"),
    ("loose.md", "", "Save", "0 4 4 6 8 A"),
    ("windows.h", "", "FILEHEAD", "0 2 6"),
    ("windows.h", "", "SPAN", "0 4"),
    ("bare_hex.csv", "", "BareHex", "8 A C 10"),
    ("cell_a_line.txt", "", "CellALine", "0 2"),
    ("markdown.md", "", "FileHeader", "0 4 6 8 C 10"),
    ("mediawiki.txt", "", "Archive", "0 8"),
    ("mediawiki.txt", "", "Entry", "0"),
    ("page.html", "", "Sprite", "0 2 4 5"),
    ("spaces.txt", "", "Shelf", "0 4"),
    ("spaces.txt", "", "Good", "0 4"),
    ("two_widths.txt", "be32", "Gate", "0 C 10"),
    ("two_widths.txt", "le64", "Gate", "0 10 18"),
    ("two_widths.txt", "le32", "Track", "0 4 8 C"),
    ("two_widths.txt", "le64", "Track", "0 8 10 18 1C"),
    ("untyped.txt", "", "Level", "0 4 8 10 12"),
    ("decompiled.h", "", "Prop", "0 2 4 10 14 18 1C"),
    // The header's 0x18 for the fourth is a mistake, which a note points out.
    ("decompiled.h", "", "Stage", "0 C 10 14 18"),
    ("layouts.h", "", "Packed", "0 2 A"),
    ("layouts.h", "", "PackedTight", "0 1"),
    ("wide.h", "", "Node", "0 8 10"),
];

#[test]
fn schemas_load_and_read_at_the_stated_offsets() {
    insta::glob!("../../../tests/import", "{c,table}/*", |path| {
        let Ok(imported) = import(path, &fs::read_to_string(path).unwrap()) else { return };
        let schema = Schema::parse(&imported.schema).unwrap();
        let stated = Vec::from_iter(STATED.iter().filter(|(file, ..)| path.ends_with(file)));
        assert!(!stated.is_empty(), "{} needs a row in STATED", path.display());
        for (_, layout, name, offsets) in stated {
            let document = read_as(&schema, layout, name, &[0; 64]);
            let found = document.root().entries().into_iter().map(|(_, value)| format!("{:X}", offset_of(value)));
            assert_eq!(Vec::from_iter(found).join(" "), *offsets, "{name} {layout}");
        }
    });
}

#[test]
fn a_damaged_input_gives_a_schema_or_an_error() {
    insta::glob!("../../../tests/import", "{c,table}/*", |path| {
        let text: Vec<char> = fs::read_to_string(path).unwrap().chars().collect();
        for cut in (0..text.len()).step_by(text.len() / 12 + 1) {
            let damaged: String = text[..cut].iter().chain(text.iter().skip(cut + 7)).collect();
            match import(path, &damaged) {
                Ok(Imported { schema, .. }) => _ = Schema::parse(&schema).map_err(|error| panic!("{error}\n{schema}")),
                Err(error) => assert!(error.line.is_some() || error.help.is_some(), "{error}"),
            }
        }
    });
}

#[test]
fn a_bit_field_in_one_width_gets_a_name_of_its_own() {
    let table = |title, rows| format!("# {title}\nOffset,Type,Name\n{rows}\n\n");
    let page = table("A (32-bit)", "0,u32,kind") + &table("A (64-bit)", "0,u64,id\n0,u16:4,kind");
    let schema = super::table(&page, "a").unwrap().schema;
    assert!(schema.contains("kind_2: { type: u16, at: _start"), "{schema}");
    Schema::parse(&schema).unwrap();
}

#[test]
fn deep_nesting_is_an_error() {
    let many = |text: &str| text.repeat(5000);
    let macros: String = (0..100).map(|n| format!("#define M{n} M{}\n", n + 1)).collect();
    for header in [
        format!("{} int x; {}", many("struct {"), many("} y;")),
        format!("struct A {{ int x[{}1{}]; }};", many("("), many(")")),
        format!("struct A {{ int x[{}1]; }};", many("- ")),
        format!("struct A {{ int x[{}1]; }};", many("0 ? 1 : ")),
        format!("struct A {{ int {}x; }};", many("*")),
        format!("#if {}1{}\n#endif", many("("), many(")")),
        format!("{macros}struct A {{ int x[M0]; }};"),
    ] {
        let error = super::c(&header, "deep", None).unwrap_err();
        assert!(error.message.contains("nest more than 32 deep"), "{error}");
    }
}
