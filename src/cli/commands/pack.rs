//! `decode pack`: turns an unpacked folder back into a file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::encode::show_notes;
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Reader, no_schema, no_schema_to_write};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{change, files, library};
use crate::folder::{Contents, Manifest, ORIGINAL, SOURCE};
use crate::output::report::Report;
use crate::value::Opening;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A folder that `unpack` has written, or one with a tree.yaml of your own
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Lay the file out anew, and keep nothing that the tree does not say
    #[arg(long)]
    afresh: bool,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    fs::read_dir(&args.folder).map_err(|error| Failure::reading(&args.folder.display().to_string(), &error))?;
    let root = args.folder.clone();
    let contents = Contents::new(&args.folder, args.schema.limits().unpacked, move |path| read_inside(&root, path));
    let manifest = contents.manifest()?;
    let (path, text) = contents.tree(&manifest)?;
    let tree = DataFile::holding(&path, text);

    let layout = args.schema.layout.as_deref().or(manifest.layout.as_deref());
    let original = manifest.original_for(layout).filter(|_| !args.afresh);
    let mut options = options_of(&manifest, &contents, &args.schema)?;
    options.layout = layout.map(str::to_owned).or_else(|| manifest.original.as_ref()?.layout.clone());
    let is_own = args.schema.schema.is_some() || (manifest.schema.is_none() && manifest.overlays.is_empty());
    let loader = if is_own { library::loader(&options.include) } else { contents.loader(&manifest) };
    let opening = if options.deep { Opening::Deep } else { manifest.opening.unwrap_or(Opening::Named) };
    let reader = Reader::loading_by(loader, &options, console)?.opening(opening);

    let output_name = args.output.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    let name = manifest.name.clone().or(output_name);
    let opened = match original {
        Some(original) => {
            let file = DataFile::holding(Path::new(name.as_deref().unwrap_or(ORIGINAL)), contents.original(original)?);
            let choice = reader.pick(&file, false)?.ok_or_else(|| no_schema(&file))?;
            Some(reader.adopt_as(file, choice)?)
        }
        None => None,
    };
    let (schema, reading) = match &opened {
        Some(opened) => (opened.schema, opened.options()),
        None => {
            let schema = reader.schema_to_write(name.as_deref())?;
            (schema.ok_or_else(|| no_schema_to_write(&tree))?, reader.options(name))
        }
    };
    let like = opened.as_ref().map(|opened| opened.file.bytes());
    let edited = schema.encode_named(&tree.name, &tree.borrowed_text(console)?, like, &contents.for_tree(reading))?;
    let change = opened.as_ref().map(|opened| change::of_tree(opened, &edited.bytes)).transpose()?;

    let paths_read = contents.paths_read();
    let own_files = paths_read.iter().map(String::as_str).chain([ORIGINAL]).map(|path| contents.place_of(path));
    let read = own_files.chain(reader.paths().filter(|_| is_own).map(Path::to_owned));
    args.output.iter().try_for_each(|output| refuse_links(&args.folder, output))?;
    let destination = Destination::open(args.output.as_deref(), read, console)?;
    if destination.is_terminal() && args.output.is_none() {
        return Err(Failure::usage("the result is binary, and this is a terminal", "name a file with `-o`".to_owned()));
    }
    destination.put(&edited.bytes)?;
    extension::check(args.output.as_deref(), Content::Bytes(&edited.bytes), console);

    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    change.iter().flat_map(|change| change.lines()).for_each(|line| console.note(line));
    if like == Some(&edited.bytes) {
        console.note("nothing changes");
    } else if manifest.original.is_some() && original.is_none() && !args.afresh {
        console.note("in another layout the file is laid out anew, and keeps only what the tree says");
    }
    show_notes(&edited.notes, console);
    edited.warnings.iter().for_each(|warning| console.report(&Report::warning(warning)));
    warn_of_unnamed_files(args, |path| paths_read.contains(path), console);
    Ok(Status::Fine)
}

/// The options that the folder was unpacked with. Those that are `given` come first.
fn options_of(manifest: &Manifest, contents: &Contents, given: &SchemaArgs) -> Result<SchemaArgs, Failure> {
    let mut args = given.clone();
    if args.schema.is_none() {
        if manifest.schema.as_deref().is_some_and(|schema| is_standard(Path::new(schema))) {
            return Err(Failure::usage("a folder's schema cannot be standard input", None));
        }
        args.schema = manifest.schema.as_ref().map(PathBuf::from);
        args.overlays.extend(manifest.overlays.iter().map(|(path, schema)| (path.clone(), schema.into())));
    }
    args.deep |= manifest.opening == Some(Opening::Deep);
    args.root_type = args.root_type.or(manifest.root_type.clone());
    (args.offset, args.base) = (args.offset.or(manifest.offset), args.base.or(manifest.base));
    for (files, copies) in [(&mut args.inputs, &manifest.inputs), (&mut args.enums, &manifest.enums)] {
        for (name, path) in if files.is_empty() { copies.as_slice() } else { &[] } {
            // This shows that the path stays inside.
            contents.file(path)?;
            files.push((name.clone(), contents.place_of(&path.replace('\\', "/"))));
        }
    }
    Ok(args)
}

/// Reads a plain file, with no link on the way to it.
fn read_inside(root: &Path, relative: &str) -> io::Result<Vec<u8>> {
    let mut path = root.to_owned();
    for part in relative.split('/') {
        path.push(part);
        if fs::symlink_metadata(&path)?.is_symlink() {
            return Err(io::Error::other(format!("{} is a link, which may lead outside", path.display())));
        }
    }
    match fs::metadata(&path)? {
        found if found.is_file() => fs::read(path),
        found if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a plain file")),
    }
}

/// A link that came with the folder must not send the result elsewhere.
fn refuse_links(folder: &Path, output: &Path) -> Result<(), Failure> {
    let (Ok(folder), Ok(output)) = (fs::canonicalize(folder), std::path::absolute(output)) else { return Ok(()) };
    let is_inside = |path: &Path| fs::canonicalize(path).is_ok_and(|path| path.starts_with(&folder));
    match output.ancestors().find(|path| path.is_symlink() && path.parent().is_some_and(is_inside)) {
        Some(link) => {
            let message = format!("{} is a link in the folder, which may lead outside", link.display());
            Err(Failure::usage(message, "give `-o` another name".to_owned()))
        }
        None => Ok(()),
    }
}

/// A file that is put among the others is not packed until the tree names it.
fn warn_of_unnamed_files(args: &Args, is_read: impl Fn(&str) -> bool, console: Console) {
    let is_unnamed = |file: &PathBuf| {
        let path = file.strip_prefix(&args.folder).unwrap_or(file).to_string_lossy().replace('\\', "/");
        path.split_once('/').is_some_and(|(top, _)| top != SOURCE)
            && !is_read(&path)
            && args.output.as_ref() != Some(file)
    };
    let unnamed = Vec::from_iter(files::under(&args.folder).unwrap_or_default().into_iter().filter(is_unnamed));
    let Some(first) = unnamed.first() else { return };
    let others = if unnamed.len() > 1 { format!(" and {} more", unnamed.len() - 1) } else { String::new() };
    let message = format!("did not pack {}{others}, which the tree does not name", first.display());
    console.warn_with(message, Some("a file goes in where the tree has `{$file: PATH}`"));
}
