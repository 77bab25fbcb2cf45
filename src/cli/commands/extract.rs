//! `decode extract`: writes pictures and bytes to files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::console::Console;
use crate::cli::data_file::is_standard;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension::{self, Content};
use crate::cli::save::folder::{Folder, Stored};
use crate::cli::schema_args::SchemaArgs;
use crate::output::extract::{Extraction, PictureFormat};
use crate::value::text::counted;
use crate::value::{Kind, Value};

const PROGRESS_STEPS: u64 = 1000;
const NO_PICTURES: &str = "it is for pictures, and only bytes were written";

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file to extract from; `-` is standard input
    file: PathBuf,

    #[command(flatten)]
    schema: SchemaArgs,

    /// Extract only this value, or what lies in it
    #[arg(short, long, value_name = "EXPR")]
    get: Option<String>,

    /// The file for one value, or the folder for many [default: the file's name with `-extracted`]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// How to write pictures [default: by the extension of OUT, else png]
    #[arg(short, long)]
    format: Option<Format>,

    /// Leave out the other kind
    #[arg(long, value_name = "KIND")]
    only: Option<Only>,

    /// Replace files that are in the folder already
    #[arg(long)]
    force: bool,
}

#[derive(Copy, Clone, clap::ValueEnum)]
pub(super) enum Format {
    /// The largest level of the first face, as 8-bit RGBA
    Png,
    /// Every mip level and cube face, with DXT blocks as they are
    Dds,
}

impl From<Format> for PictureFormat {
    fn from(format: Format) -> PictureFormat {
        match format {
            Format::Png => PictureFormat::Png,
            Format::Dds => PictureFormat::Dds,
        }
    }
}

#[derive(Copy, Clone, PartialEq, Eq, clap::ValueEnum)]
enum Only {
    Pictures,
    Bytes,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let reader = Reader::new(&args.schema, console)?.asking(args.get.as_deref());
    let opened = reader.open(&args.file)?;
    let document = opened.decode()?;
    let value = opened.select(&document, args.get.as_deref())?;
    let read = reader.paths().chain([args.file.as_path()]);

    let output = args.output.as_deref();
    let named_format = extension::format(output);
    let extraction = Extraction {
        format: args.format.or(named_format).unwrap_or(Format::Png).into(),
        pictures: args.only != Some(Only::Bytes),
        bytes: args.only != Some(Only::Pictures),
    };
    let file = output.filter(|path| is_standard(path) || !is_folder(path));
    let (content, is_picture, verdict) = match file.map(|path| (path, extraction.content(value))) {
        Some((_, Some(content))) => {
            (content.map_err(|error| opened.failure(&error.into()))?, is_picture(value), Failure::default())
        }
        Some(_) if named_format.is_some() => sole_file(Extraction { bytes: false, ..extraction }, value, &opened)?,
        Some((path, _)) if is_standard(path) => sole_file(extraction, value, &opened)?,
        _ => {
            let root = output.map_or_else(|| default_folder(&args.file, "-extracted"), Path::to_owned);
            return fill(&Folder::new(root, args.force, read, console), args, extraction, value, &opened, console);
        }
    };
    let out = Destination::open(output, read, console)?;
    if out.is_terminal() {
        return Err(Failure::usage("a terminal cannot show these bytes", "give `-o` a file's name".to_owned()));
    }
    out.put(&content)?;
    let format = extension::name(&args.format.or(named_format).unwrap_or(Format::Png));
    extension::check(output, if is_picture { Content::Picture(&format) } else { Content::Bytes(&content) }, console);
    console.warn_if_idle(args.format.is_some() && !is_picture, "--format", NO_PICTURES);
    Ok(console.tell(&verdict))
}

/// Whether a value that gives a file gives a picture.
fn is_picture(value: Value) -> bool {
    matches!(value.kind(), Kind::Struct)
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub(super) fn default_folder(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.file_stem().filter(|_| !is_standard(file)).unwrap_or("stdin".as_ref()).to_owned();
    name.push(suffix);
    name.into()
}

/// The only file in `value`, whether it is a picture, and the verdict on the data.
fn sole_file(
    extraction: Extraction,
    value: Value,
    opened: &Opened,
) -> Result<(Cow<'static, [u8]>, bool, Failure), Failure> {
    let mut first = None;
    let problems = extraction.each(value, |file| {
        let Some((earlier, ..)) = first.replace((file.value.path(), file.content.into_owned(), is_picture(file.value)))
        else {
            return Ok(());
        };
        let message = format!("one file cannot hold both `{earlier}` and `{}`", file.value.path());
        Err(Failure::usage(message, "choose one with `--get`, or give `-o` a folder".to_owned()))
    })?;
    let verdict = opened.verdict(&problems);
    match first {
        Some((_, content, is_picture)) => Ok((content.into(), is_picture, verdict)),
        None => Err(nothing_found(extraction, value, verdict)),
    }
}

/// Writes every file in `value` into the folder.
fn fill(
    folder: &Folder,
    args: &Args,
    extraction: Extraction,
    value: Value,
    opened: &Opened,
    console: Console,
) -> Outcome {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}% {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new(PROGRESS_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let (mut written, mut unchanged, mut kept) = (0, 0, Vec::new());
    let mut has_pictures = false;
    let problems = extraction.each(value, |file| {
        has_pictures |= is_picture(file.value);
        bar.set_position((file.progress * PROGRESS_STEPS as f64) as u64);
        bar.set_message(file.path.display().to_string());
        match folder.put(&file.path, &file.content)? {
            Stored::Written => written += 1,
            Stored::Unchanged => unchanged += 1,
            Stored::Kept => kept.push(file.path),
        }
        Ok::<_, Failure>(())
    })?;
    drop(bar);

    let verdict = opened.verdict(&problems);
    if written + unchanged == 0 && kept.is_empty() {
        return Err(nothing_found(extraction, value, verdict));
    }
    console.warn_if_idle(args.format.is_some() && !has_pictures, "--format", NO_PICTURES);
    let status = console.tell(&verdict);
    let already =
        if unchanged > 0 { format!("; {unchanged} more had the same content already") } else { String::new() };
    console.note(&format!("wrote {} to {}{already}", counted(written, "file"), folder.path().display()));
    let Some(first) = kept.first() else { return Ok(status) };
    let others = if kept.len() > 1 { format!(" and {} more", kept.len() - 1) } else { String::new() };
    let message = format!("did not overwrite {}{others}", folder.path().join(first).display());
    Err(Failure::usage(message, "add `--force` to replace files that differ, or give `-o` another folder".to_owned()))
}

/// Errors in the data are the likely cause, where there are any.
fn nothing_found(extraction: Extraction, value: Value, verdict: Failure) -> Failure {
    if verdict.status != Status::Fine {
        return verdict;
    }
    let wanted = match (extraction.pictures, extraction.bytes) {
        (true, true) => "pictures or bytes",
        (true, false) => "pictures",
        (false, _) => "bytes",
    };
    let help = "a picture may need `--deep`, if it lies in bytes that hold another format, or an `--input`; \
        for the bytes that any value was read from, use `--get PATH._bytes`";
    Failure::usage(format!("there are no {wanted} in `{}`", value.path()), help.to_owned())
}
