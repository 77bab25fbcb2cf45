//! `decode check`: says whether schemas are valid, and where their fields lie.

use std::fmt::Write;
use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::library;
use crate::cli::schemas::{open_schema, show_notices};
use crate::ir::{Layout, Program, Role, ShapeKind, Struct, StructKind};
use crate::output::report::Report;
use crate::output::theme::{self, paint};
use crate::value::text::{counted, escaped, table};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Schema files, or names of bundled schemas
    #[arg(value_name = "SCHEMA", required = true)]
    schemas: Vec<PathBuf>,

    /// Print each type's offset table
    #[arg(long)]
    sizes: bool,

    /// Print the tables of this layout only
    #[arg(short, long, value_name = "NAME", requires = "sizes")]
    layout: Option<String>,

    /// Print the table of this type only
    #[arg(short = 't', long = "type", value_name = "TYPE", requires = "sizes")]
    only_type: Option<String>,

    /// Look for imports in this folder too
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let mut status = Status::Fine;
    let loader = library::loader(&args.include);
    for path in &Vec::from_iter(args.schemas.iter().flat_map(|schema| loader.alternatives(schema))) {
        let text = open_schema(path, &args.include, console).and_then(|schema| {
            show_notices(&schema, console);
            for warning in schema.check()? {
                console.report(&Report::diagnostic(&warning, schema.sources()).into_warning());
            }
            let tables = if args.sizes { tables(schema.program(), args, console)? } else { String::new() };
            Ok(format!("{}: ok\n{tables}", escaped(&path.to_string_lossy())))
        });
        match text {
            Ok(text) => _ = console.print(text)?,
            Err(failure) => status = console.tell(&failure),
        }
    }
    Ok(status)
}

fn tables(program: &Program, args: &Args, console: Console) -> Result<String, Failure> {
    let mut text = String::new();
    for layout in only(&program[Program::MAIN].layouts, "layout", &args.layout, |layout: &Layout| &layout.name)? {
        for (name, shape) in only(&layout.types, "type", &args.only_type, |(name, _)| name)? {
            let shape = &program[*shape];
            let size = shape.size.map_or("no fixed size".to_owned(), |size| counted(size, "byte"));
            let layout = if layout.name.is_empty() { String::new() } else { format!(" in {}", layout.name) };
            _ = writeln!(text, "\n{}{layout}: {size}", paint(console.output_has_colour(), theme::TITLE, name));
            if let ShapeKind::Struct { id, .. } = shape.kind
                && program[id].kind == StructKind::Record
            {
                text.push_str(&table(&rows(program, &program[id]), 2));
            }
        }
    }
    Ok(text)
}

/// All of `items`, or the one that is `wanted`.
fn only<'i, T>(
    items: &'i [T],
    noun: &str,
    wanted: &Option<String>,
    name: impl Fn(&T) -> &String,
) -> Result<&'i [T], Failure> {
    let Some(wanted) = wanted else { return Ok(items) };
    items.iter().find(|item| name(item) == wanted).map(std::slice::from_ref).ok_or_else(|| {
        let names = items.iter().map(|item| name(item).as_str()).collect::<Vec<_>>().join(", ");
        let help = (!names.is_empty()).then(|| format!("it has {names}"));
        Failure::usage(format!("the schema has no {noun} `{wanted}`"), help)
    })
}

/// A row for each stored field and each gap. What depends on the data is a `?`.
fn rows(program: &Program, record: &Struct) -> Vec<[String; 4]> {
    let row = |offset: Option<u64>, size: Option<u64>, name: &str, label: &str| {
        let offset = offset.map_or("?".to_owned(), |offset| format!("{offset:#X}"));
        [offset, size.map_or("?".to_owned(), |size| size.to_string()), name.to_owned(), label.to_owned()]
    };
    let gap = |end: Option<u64>, next: Option<u64>| {
        Some(row(end, Some(next?.checked_sub(end?).filter(|&size| size > 0)?), "(padding)", ""))
    };
    let mut rows = vec![["  offset", "size", "name", "type"].map(String::from)];
    let mut end = Some(0);
    for field in record.fields.iter().filter(|field| field.role == Role::Stored) {
        let shape = &program[field.shape];
        rows.extend(gap(end, field.offset));
        end = field.offset.zip(shape.size).map(|(offset, size)| offset.saturating_add(size));
        let unit = program.bit_field(field.shape).map(|bits| u64::from(bits.unit.size));
        let offset = field.offset.map(|offset| if shape.size == Some(0) { offset - unit.unwrap_or(0) } else { offset });
        rows.push(row(offset, unit.or(shape.size), &field.name, &shape.label));
    }
    rows.extend(gap(end, record.size));
    rows
}
