//! `decode list`: the schemas that are known by name, or the text of one.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::library;
use crate::error::source::{FileId, closest};
use crate::schema::load::{Entry, Loader, Location};
use crate::schema::yaml;
use crate::value::text::{escaped, table};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Print this schema's text
    name: Option<String>,

    /// Print the JSON Schema of the language, for editors
    #[arg(long, conflicts_with = "name")]
    json_schema: bool,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    if args.json_schema {
        return console.print(include_str!("../../../grammar/native.schema.json"));
    }
    let loader = library::loader(&[]);
    let Some(name) = &args.name else { return console.print(listing(&loader)) };
    let entry = loader.entry(name).ok_or_else(|| {
        let help = match closest(name, loader.library().iter().map(|entry| entry.name.as_str())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`decode list` names the bundled schemas".to_owned(),
        };
        Failure::usage(format!("no bundled schema is named `{name}`"), help)
    })?;
    console.print(loader.text_of(entry).map_err(crate::error::Error::from)?)
}

/// A line for each schema, with its name first, and an empty line between families.
fn listing(loader: &Loader) -> String {
    let library = loader.library();
    let row = |entry: &Entry| [escaped(&entry.name).to_string(), family(entry).to_owned(), summary(loader, entry)];
    let table = table(&Vec::from_iter(library.iter().map(row)), 0);
    let mut lines = table.split_inclusive('\n');
    let families = library.chunk_by(|a, b| family(a) == family(b));
    Vec::from_iter(families.map(|family| String::from_iter(lines.by_ref().take(family.len())))).join("\n")
}

fn family(entry: &Entry) -> &'static str {
    match entry.location {
        Location::Bundled(schema) => schema.family.unwrap_or("modding"),
        _ => "yours",
    }
}

/// The first sentence of a schema's description.
fn summary(loader: &Loader, entry: &Entry) -> String {
    let text = loader.text_of(entry).ok();
    let Some(root) = text.and_then(|text| yaml::parse_loosely(&text, FileId::default()).ok()) else {
        return format!("cannot be read; `decode check {}` says why", escaped(&entry.name));
    };
    let title = root.get("meta").and_then(|meta| meta.get("title"));
    let doc = title.or(root.get("doc")).and_then(|doc| doc.as_str()).unwrap_or_default().replace('\n', " ");
    escaped(doc.split(". ").next().unwrap_or_default().trim_end_matches(['.', ' '])).to_string()
}
