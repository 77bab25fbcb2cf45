//! Loads a schema, decodes a file, and queries and walks its values: `cargo run --example library`.

use schema_decode::{Kind, Schema, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The name of a bundled schema, or the path of a `.yaml` or a `.ksy`.
    let schema = Schema::open("sadx_set")?;
    let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/SET0100S.BIN"))?;
    let document = schema.decode(&bytes)?;
    println!("{}, in the layout {}", schema.name(), document.layout());

    // A query is an expression of the schema's language, and reads only what it needs.
    if let Kind::Int(rings) = document.query("objects.count(_.type == Ring)")?.kind() {
        println!("{rings} rings");
    }

    // Values can also be reached step by step.
    let objects = document.root().get("objects").ok_or("no objects")?;
    print_all(objects.item(3).ok_or("too few objects")?);

    // Damaged data still has a tree, with an error in place of what could not be read.
    let cut_short = schema.decode(&bytes[..0x30])?;
    print_all(cut_short.root());
    Ok(())
}

/// Prints the bytes, path and type of each value inside `value`.
fn print_all(value: Value) {
    match value.kind() {
        Kind::Struct | Kind::Map => value.entries().into_iter().for_each(|(_, field)| print_all(field)),
        Kind::Array => (0..value.len()).filter_map(|index| value.item(index)).for_each(print_all),
        Kind::Error(error) => println!("error: {error}"),
        kind => {
            let bytes = value.range().map(|range| format!("{:#x}..{:#x}", range.start, range.end));
            println!("{:12}{}: {} = {kind:?}", bytes.unwrap_or_default(), value.path(), value.type_name());
        }
    }
}
