//! `decode list`: the bundled schemas, or the text of one.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::error::source::{FileId, closest};
use crate::output::text::table;
use crate::schema::load::bundled::{self, Bundled};
use crate::schema::yaml;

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
    let Some(name) = &args.name else {
        let rows = Vec::from_iter(bundled::all().iter().map(|schema| [schema.name.to_owned(), first_sentence(schema)]));
        return console.print(table(&rows, 0));
    };
    let schema = bundled::get(name).ok_or_else(|| {
        let help = match closest(name, bundled::all().iter().map(|schema| schema.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`decode list` shows them all".to_owned(),
        };
        Failure::usage(format!("no bundled schema is named `{name}`"), help)
    })?;
    console.print(schema.text)
}

fn first_sentence(schema: &Bundled) -> String {
    let root = yaml::parse(schema.text, FileId::default()).ok();
    let doc = root.as_ref().and_then(|root| root.get("doc")?.as_str()).unwrap_or_default().replace('\n', " ");
    doc.split(". ").next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned()
}
