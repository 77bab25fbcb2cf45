//! A tour of the library: `cargo run --example library`.

use schema_decode::{DiffOptions, Format, Kind, Options, OwnedDocument, Schema, Style};
use serde::Deserialize;

/// The fields of an object that this program cares for.
#[derive(Debug, Deserialize)]
struct Object {
    r#type: String,
    xpos: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The name of a bundled schema, or the path of a `.yaml` or a `.ksy`.
    let schema = Schema::open("sadx_set")?;
    let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/SET0100S.BIN"))?;
    let document = schema.decode(&bytes)?;

    // A query is an expression of the schema's language, and reads only what it needs.
    if let Kind::Int(rings) = document.query("objects.count(_.type == Ring)")?.kind() {
        println!("{rings} rings, in the layout {}", document.layout());
    }

    // Values can be reached step by step, and read into your own types.
    let objects = document.root().get("objects").ok_or("no objects")?;
    for item in objects.items().take(3) {
        let object: Object = item.deserialize()?;
        println!("{}: {} at x = {}", item.path(), object.r#type, object.xpos);
    }

    // A value goes to any serde format, or to one of the library's own.
    print!("{}", serde_yaml::to_string(&document.query("objects[3]")?)?);
    let problems = objects.write(Format::Csv, Style::default(), &mut std::io::stdout())?;
    assert!(problems.errors.is_empty());

    // An edit gives new bytes, and a diff says what differs.
    let edited = schema.set(&bytes, &["objects[3].xpos=_ + 10"], &Options::default())?;
    print!("{}", document.root().diff(&schema.decode(&edited.bytes)?.root(), &DiffOptions::default())?);

    // Damaged data still has a tree, with an error in place of what could not be read.
    let cut_short = OwnedDocument::new(schema, bytes[..0x30].to_vec(), &Options::default())?;
    let check = move || cut_short.root().write(Format::None, Style::default(), &mut std::io::sink());
    for error in std::thread::spawn(check).join().expect("the thread ends")?.errors {
        println!("error: {error}");
    }
    Ok(())
}
