//! `decode find`: tells where a number, a text or some bytes are stored.

use std::path::{Path, PathBuf};

use super::diff::tolerance;
use super::scan::{Format, OutputArgs, describe};
use crate::author::find::{self, Haystack, MOST_PLACES, Needle, Place};
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::files::{self, Listed};
use crate::cli::reader::{Opened, Reader};
use crate::cli::schema_args::SchemaArgs;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A number, or else a text
    #[arg(allow_negative_numbers = true)]
    value: String,

    /// Files or folders; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Keep only the places at which this later file holds this value
    #[arg(long, num_args = 2, value_names = ["VALUE", "FILE"], allow_negative_numbers = true)]
    then: Vec<PathBuf>,

    /// Take numbers that differ by no more than this
    #[arg(long, value_name = "X", value_parser = tolerance, conflicts_with_all = ["text", "hex"])]
    tolerance: Option<f64>,

    /// The value is a text, even if it is spelt as a number
    #[arg(long, conflicts_with = "hex")]
    text: bool,

    /// The value is bytes in hex, with `?` for any digit: 'DE AD ?? E?'
    #[arg(long)]
    hex: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    schema: SchemaArgs,
}

impl Args {
    fn needle(&self, value: &str) -> Result<Needle, Failure> {
        match value {
            "" => Err(Failure::usage("the value to find is empty", None)),
            _ if self.hex => Needle::hex(value).map_err(|message| Failure::usage(message, None)),
            _ if self.text => Ok(Needle::Text(value.to_owned())),
            _ => Ok(Needle::parse(value)),
        }
    }
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let mut needles = vec![args.needle(&args.value)?];
    let mut later = Vec::new();
    for pair in args.then.chunks(2) {
        needles.push(args.needle(&pair[0].to_string_lossy())?);
        later.push(pair[1].as_path());
    }
    if needles.iter().any(|needle| needle.is_number() != needles[0].is_number()) {
        let help = "`--then` takes a value and then a file; `--text` makes all values texts".to_owned();
        return Err(Failure::usage("the values are not all numbers or all texts", help));
    }
    console.warn_if_idle(args.tolerance.is_some() && !needles[0].is_number(), "--tolerance", "the value is a text");
    let (reader, listed) = (Reader::new(&args.schema, console)?, files::list(&args.files)?);
    let read = reader.paths().chain(listed.iter().map(Listed::as_ref)).chain(later.iter().copied());
    let (format, out) = args.output.open(read, console)?;
    let mut places = Vec::new();
    for file in &listed {
        let paths = Vec::from_iter([file.path.as_path()].into_iter().chain(later.iter().copied()));
        let name = (listed.len() > 1 || file.in_folder).then(|| file.path.display().to_string());
        for mut place in search(args, &reader, &needles, &paths, console)? {
            place.file.clone_from(&name);
            places.push(place);
        }
    }
    out.put(if format == Format::Json { find::json(&places) } else { find::list(&places) }.as_bytes())?;
    if places.is_empty() {
        console.note("found nowhere");
    }
    Ok(if places.is_empty() { Status::Mismatch } else { Status::Fine })
}

/// The places at which each file holds its needle. All are read by the schema of the first, if it has one.
fn search(
    args: &Args,
    reader: &Reader,
    needles: &[Needle],
    paths: &[&Path],
    console: Console,
) -> Result<Vec<Place>, Failure> {
    let files = paths.iter().map(|path| DataFile::open(path)).collect::<Result<Vec<_>, _>>()?;
    let choice = reader.pick(&files[0], false)?;
    let opened = files.iter().filter_map(|file| Some(reader.adopt_as(file.clone(), choice?)));
    let opened = opened.collect::<Result<Vec<_>, _>>()?;
    let documents = opened.iter().map(Opened::decode).collect::<Result<Vec<_>, _>>()?;
    let described = opened.iter().zip(&documents).map(|(opened, document)| describe(opened, document, console));
    let described = described.collect::<Result<Vec<_>, _>>()?;
    let limit = args.schema.limits().unpacked.try_into().unwrap_or(usize::MAX);
    let haystacks = files.iter().enumerate().map(|(at, file)| Haystack::new(file.bytes(), described.get(at), limit));
    let places = find::find(needles, &Vec::from_iter(haystacks), args.tolerance.unwrap_or(0.0));
    if places.len() == MOST_PLACES {
        let message = format!("the search of {} stopped at {MOST_PLACES} places", files[0].name);
        console.warn_with(message, Some("`--then VALUE FILE` narrows it by a second file"));
    }
    Ok(places)
}
