//! `decode unpack`: turns a file into a folder to edit.

use std::fs;
use std::path::{Path, PathBuf};

use super::extract::{Format as Pictures, default_folder};
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::library;
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::folder::Folder;
use crate::cli::schema_args::SchemaArgs;
use crate::folder::{Copies, GIT_ATTRIBUTES, MANIFEST, Manifest, ORIGINAL, Original, Syntax, Unpacked, unpack};
use crate::schema::load::{Origin, normalized};
use crate::value::Opening;
use crate::value::text::counted;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file to unpack; `-` is standard input
    file: PathBuf,

    /// The folder to write [default: the file's name with `-unpacked`]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// How to write the tree [default: yaml, or json if it is very large or deep]
    #[arg(short, long)]
    format: Option<Format>,

    /// How to write pictures; a cube is always a DDS
    #[arg(long, value_name = "FORMAT", default_value = "png")]
    pictures: Pictures,

    /// Leave what bytes hold as bytes, such as a bundle's resources
    #[arg(long, conflicts_with = "deep")]
    raw: bool,

    /// Write into a folder that has files already, and replace those with the same names
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    schema: SchemaArgs,
}

#[derive(Copy, Clone, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let root = args.output.clone().unwrap_or_else(|| default_folder(&args.file, "-unpacked"));
    check_room(&root, args.force)?;
    let opening = match (args.raw, args.schema.deep) {
        (true, _) => Opening::Closed,
        (_, true) => Opening::Deep,
        _ => Opening::Named,
    };
    let reader = Reader::new(&args.schema, console)?.opening(opening);
    let opened = reader.open(&args.file)?;
    let document = opened.decode()?;
    let layout = Some(document.layout().to_owned()).filter(|layout| !layout.is_empty());
    let mut manifest = Manifest {
        original: Some(Original::of(opened.file.bytes(), layout.clone())),
        layout,
        name: opened.file.file_name(),
        opening: Some(opening),
        root_type: args.schema.root_type.clone(),
        offset: args.schema.offset,
        base: args.schema.base,
        ..Manifest::default()
    };
    let copies = copy_sources(&args.schema, &opened, &mut manifest)?;

    let folder = Folder::new(root, true, reader.paths().chain([args.file.as_path()]), console);
    let put = |path: &str, content: &[u8]| folder.put(Path::new(path), content).map(drop);
    let (mut count, syntax) = (0, if args.format == Some(Format::Json) { Syntax::Json } else { Syntax::Yaml });
    let Unpacked { tree, syntax, problems, is_whole } =
        unpack(document.root(), syntax, args.pictures.into(), &mut |path, content| {
            count += 1;
            put(path, content)
        })?;
    let verdict = opened.verdict(&problems);
    if !is_whole {
        console.tell(&verdict);
        return Err(Failure::usage("no tree was written, since it would lack all that follows the limit", None));
    }
    manifest.tree = Some(syntax.file_name().to_owned());
    copies.files.iter().try_for_each(|(path, content)| put(path, content))?;
    put(ORIGINAL, opened.file.bytes())?;
    if fs::symlink_metadata(folder.path().join(GIT_ATTRIBUTES.0)).is_err() {
        put(GIT_ATTRIBUTES.0, GIT_ATTRIBUTES.1.as_bytes())?;
    }
    put(syntax.file_name(), &tree)?;
    put(MANIFEST, &manifest.text())?;

    let is_idle = args.format == Some(Format::Yaml) && syntax == Syntax::Json;
    console.warn_if_idle(is_idle, "--format", "the tree is too large or too deep for YAML");
    let status: Status = console.tell(&verdict);
    let beside = if count > 0 { format!(", with {} beside it", counted(count, "file")) } else { String::new() };
    console.note(&format!("wrote {}{beside}", folder.path().join(syntax.file_name()).display()));
    Ok(status)
}

/// A folder's files may be somebody's work. Hidden ones, such as git's, are never replaced.
fn check_room(root: &Path, is_forced: bool) -> Result<(), Failure> {
    if is_standard(root) || (root.exists() && !root.is_dir()) {
        return Err(Failure::usage(format!("{} is not a folder", root.display()), "give `-o` a folder".to_owned()));
    }
    let mut entries = fs::read_dir(root).into_iter().flatten().flatten();
    if !is_forced && entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let help = "add `--force` to replace its files, or give `-o` another folder".to_owned();
        return Err(Failure::usage(format!("{} is not empty", root.display()), help));
    }
    Ok(())
}

/// Copies all that the file is read with and is not bundled, and has the manifest name the copies.
fn copy_sources(args: &SchemaArgs, opened: &Opened, manifest: &mut Manifest) -> Result<Copies, Failure> {
    let absolute = |path: &Path| normalized(&std::path::absolute(path).unwrap_or_else(|_| ".".into()));
    let mut copies = Copies::of_schema(opened.schema, &library::loader(&args.include), absolute, manifest);
    let main = opened.schema.sources().iter().next().expect("a schema has a text");
    manifest.schema = match &main.path {
        Some(path) => copies.schema_at(&absolute(path)),
        None if args.schema.as_deref().is_some_and(is_standard) => {
            Some(copies.add("schema.yaml", main.text.as_bytes().to_vec()))
        }
        None => opened.name_in_library().map(str::to_owned),
    };
    for (path, schema) in &args.overlays {
        let copy = copies.schema_at(&absolute(schema));
        manifest.overlays.push((path.clone(), copy.unwrap_or_else(|| schema.display().to_string())));
    }
    if let Some(schema) = manifest.schema.as_deref().filter(|_| !copies.files.is_empty()) {
        let loaded = copies.contents().loader(manifest).load(Origin::Named(Path::new(schema)), &[]);
        loaded.map_err(|error| {
            let help = "keep the schema and its imports in one folder, and import them by relative paths".to_owned();
            Failure::usage(format!("a copy of the schema would not load in the folder: {error}"), help)
        })?;
    }
    for (files, copied) in [(&args.inputs, &mut manifest.inputs), (&args.enums, &mut manifest.enums)] {
        for (name, path) in files {
            if is_standard(path) {
                return Err(Failure::usage(format!("the folder needs a copy of `{name}`, so give it as a file"), None));
            }
            let file = DataFile::open(path)?;
            copied.push((name.clone(), copies.add(&file.file_name().unwrap_or_default(), file.bytes().to_vec())));
        }
    }
    Ok(copies)
}
