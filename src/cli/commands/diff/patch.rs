//! `decode diff --format patch`.

use std::path::Path;

use super::Args;
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Opened, Reader, no_schema};
use crate::compare::patch::{Header, make};
use crate::compare::snapshot::is_snapshot;
use crate::value::text::counted;

pub(super) fn run(args: &Args, paths: [&Path; 2], console: Console) -> Outcome {
    let given = [
        (args.schema_b.is_some(), "--schema-b"),
        (!args.ignored.ignore.is_empty(), "--ignore"),
        (args.ignored.tolerance.is_some(), "--tolerance"),
    ];
    if let Some((_, option)) = given.into_iter().find(|(is_given, _)| *is_given) {
        let help = "a patch holds every change, by one schema; delete the lines that you do not want".to_owned();
        return Err(Failure::usage(format!("`{option}` does not go with a patch"), help));
    }
    if paths.iter().any(|path| path.is_dir()) {
        return Err(Failure::usage("a patch is for one file, not for a folder", "make one for each file".to_owned()));
    }
    let reader = Reader::new(&args.schema, console)?;
    let files = [DataFile::open(paths[0])?, DataFile::open(paths[1])?];
    if let Some(file) = files.iter().find(|file| is_snapshot(file.bytes())) {
        return Err(Failure::usage(
            format!("a patch is made from two data files, and {} is a snapshot", file.name),
            None,
        ));
    }
    let choice = files.iter().find_map(|file| reader.pick(file, false).transpose()).ok_or_else(|| {
        let help = "give `--schema`, or `--type 'bytes[]'` for a patch of plain bytes".to_owned();
        no_schema(&files[0]).with_help(help)
    })??;
    let opened = [reader.adopt_as(files[0].clone(), choice)?, reader.adopt_as(files[1].clone(), choice)?];
    let out = args.destination(paths.into_iter().chain(reader.paths()), console)?;
    let header = Header { schema: schema_name(&opened[0]), root_type: args.schema.root_type.clone(), layout: None };
    let made = make(&opened.each_ref().map(Opened::input), &header)
        .map_err(|failed| Failure { status: Status::Trouble, ..opened[failed.0].failure(&failed.1) })?;
    out.put(made.text.as_bytes())?;
    let left_out = if args.fields_only { &[][..] } else { &made.left_out };
    if !left_out.is_empty() {
        let runs = counted(left_out.len() as u64, "run");
        let help = "`decode diff` shows where; give those bytes a field in the schema, or use `--type 'bytes[]'`";
        console.warn_with(format!("the patch leaves out {runs} of changed bytes that no field shows"), Some(help));
    } else if !made.has_changes && files[0].bytes() != files[1].bytes() {
        console.warn(format!("the patch is empty: {} and {} hold the same values", files[0].name, files[1].name));
    }
    Ok(if made.has_changes || !left_out.is_empty() { Status::Mismatch } else { Status::Fine })
}

/// A file goes by its name alone, since its folder means nothing to others.
fn schema_name(opened: &Opened) -> Option<String> {
    let file =
        || Some(opened.schema.sources().iter().next()?.path.as_deref()?.file_name()?.to_string_lossy().into_owned());
    opened.name_in_library().map(str::to_owned).or_else(file)
}
