//! `--watch`: decodes again whenever the schema or the data is saved, and shows what changed.

mod changes;
mod saves;

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

pub(super) use self::saves::SaveWatcher;
use super::commands::decode::{self, Args};
use super::console::Console;
use super::data_file::is_standard;
use super::failure::{Failure, Outcome};
use super::files;
use super::library;
use super::reader::Reader;
use super::save::destination::Destination;
use super::schema_args::SchemaArgs;

/// Long enough that half a save is seldom printed.
const QUIET: Duration = Duration::from_millis(60);

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    if args.files.iter().chain(args.schema.paths()).any(|path| is_standard(path)) {
        return Err(Failure::usage("standard input cannot be watched", "save it as a file".to_owned()));
    }
    let mut saves = SaveWatcher::new(args.output.as_deref())?;
    let last = LastOutput::default();
    loop {
        // Watching starts before reading, so that no save falls between the two.
        saves.watch(paths(&args.files, &args.schema))?;
        match round(args, &last, console) {
            Err(failure) if failure.is_closed_pipe() => return Err(failure),
            outcome => _ = console.conclude(outcome),
        }
        console.note("watching for changes; Ctrl-C stops");
        let saved = saves.wait(QUIET)?;
        console.note("");
        console.note(&format!("{} changed", saved.display()));
    }
}

/// The whole of the last output, once there has been one.
type LastOutput = Rc<RefCell<Option<String>>>;

/// Prints everything the first time, and every time to a file. After that it prints what has changed.
fn round(args: &Args, last: &LastOutput, console: Console) -> Outcome {
    let reader = args.steer(Reader::copying(&args.schema, console)?);
    if args.output.as_deref().is_some_and(|path| !is_standard(path)) {
        return decode::print(args, &reader, console);
    }
    let is_first = last.borrow().is_none();
    let (last, abridged) = (last.clone(), io::stdout().is_terminal() && !args.all);
    let compare = Destination::buffer(move |text| {
        let new = String::from_utf8_lossy(&text);
        let Some(old) = last.replace(Some(new.to_string())) else { return Ok(()) };
        console.print(changes::between(&old, &new, console.output_has_colour(), abridged)).map(drop)
    });
    let files = files::list(&args.files)?;
    if !is_first {
        return decode::print_to(compare, &files, args, &reader, console);
    }
    // What a terminal shows is cut short and coloured, so the text to compare with is made apart.
    _ = decode::print_to(compare, &files, args, &reader, console.muted());
    decode::print(args, &reader, console)
}

/// All that the output depends on. A schema's imports are found even where it has errors.
pub(super) fn paths(files: &[PathBuf], args: &SchemaArgs) -> Vec<PathBuf> {
    let loader = library::loader(&args.include);
    let named = args.schema.iter().chain(args.overlays.iter().map(|(_, schema)| schema));
    let sources = named.flat_map(|name| loader.files_of(name));
    files.iter().chain(args.paths()).cloned().chain(sources).collect()
}
