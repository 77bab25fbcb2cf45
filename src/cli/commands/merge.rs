//! `decode merge BASE OURS THEIRS`: combines two edits of one file.

use std::path::{Path, PathBuf};

use crate::cli::change;
use crate::cli::console::Console;
use crate::cli::data_file::{DataFile, is_standard};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Reader, no_schema};
use crate::cli::save::rewrite::RewriteArgs;
use crate::cli::schema_args::SchemaArgs;
use crate::compare::merge::{Conflict, Merged, Side, merge};
use crate::value::text::counted;

/// How many conflicts are shown without `--all`.
const MOST_SHOWN: usize = 100;
const SIDES: [&str; 3] = ["base", "ours", "theirs"];

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file that both started from
    #[arg(value_name = "BASE")]
    base_file: PathBuf,

    /// Our version, which gets the result
    #[arg(value_name = "OURS")]
    our_file: PathBuf,

    /// Their version
    #[arg(value_name = "THEIRS")]
    their_file: PathBuf,

    /// Settle each conflict with our value
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,

    /// Settle each conflict with their value
    #[arg(long)]
    theirs: bool,

    /// Pick the schema by this name, as for git's temporary files
    #[arg(long, value_name = "NAME")]
    name: Option<PathBuf>,

    /// Show every conflict
    #[arg(long, hide_short_help = true)]
    all: bool,

    #[command(flatten)]
    rewrite: RewriteArgs,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let paths = [&args.base_file, &args.our_file, &args.their_file].map(PathBuf::as_path);
    if paths.iter().filter(|path| is_standard(path)).count() > 1 {
        return Err(Failure::usage("only one version can be standard input", None));
    }
    let reader = Reader::copying(&args.schema, console)?;
    let mut rewrite = args.rewrite.begin(paths[1], console)?;
    let files = [read(args, paths, 0)?, read(args, paths, 1)?, read(args, paths, 2)?];
    if files[0].bytes().is_empty() && files[1].bytes() != files[2].bytes() {
        let help = "a merge needs the file that both started from; git has none where both sides added the file";
        return Err(Failure::usage(format!("{} is empty", files[0].name), help.to_owned()));
    }
    // A backup or a copy may have a name that tells nothing.
    let choice = [1, 0, 2].into_iter().find_map(|side| reader.pick(&files[side], false).transpose());
    let choice = choice.ok_or_else(|| no_schema(&files[1]))??;
    let open = |side: usize| {
        let mut opened = reader.adopt_as(files[side].clone(), choice)?;
        opened.link_formats().map(|()| opened)
    };
    let opened = [open(0)?, open(1)?, open(2)?];
    let winner = if args.ours { Some(Side::Ours) } else { args.theirs.then_some(Side::Theirs) };
    let Merged { conflicts, edited } = merge(&opened.each_ref().map(|opened| opened.input()), winner)
        .map_err(|failed| opened[failed.0].failure(&failed.1).into_trouble())?;
    console.warn_if_idle(args.schema.strict, "--strict", "an edit does not fail on warnings");
    show(&conflicts, if args.all { usize::MAX } else { MOST_SHOWN }, console);
    let count = counted(conflicts.len() as u64, "conflict");
    let Some(edited) = edited else {
        let name = args.name.as_ref().map_or_else(|| files[1].name.clone(), |name| name.display().to_string());
        let help = "`--ours` or `--theirs` settles conflicts, and keeps all other changes of both".to_owned();
        return Err(Failure {
            status: Status::Mismatch,
            ..Failure::usage(format!("{name}: {count}, so nothing was written"), help)
        });
    };
    let change = change::of_file(&opened[1], &edited.bytes, rewrite.has_colour())?;
    rewrite.write(files[1].bytes(), &edited.bytes, reader.paths())?;
    edited.warnings.into_iter().for_each(|warning| console.warn(warning));
    if let Some(winner) = winner.filter(|_| !conflicts.is_empty()) {
        console.note(&format!("{count} settled with {}", SIDES[winner as usize]));
    }
    if change.is_empty() {
        console.note("nothing changes");
    }
    rewrite.show(&change).map(|()| Status::Fine)
}

fn read(args: &Args, paths: [&Path; 3], side: usize) -> Result<DataFile, Failure> {
    let mut file = DataFile::copy(paths[side])?;
    if let Some(name) = &args.name {
        (file.path, file.name) = (name.clone(), format!("{} ({})", name.display(), SIDES[side]));
    }
    Ok(file)
}

fn show(conflicts: &[Conflict], most: usize, console: Console) {
    for Conflict { path, values } in conflicts.iter().take(most) {
        console.note(&format!("conflict at {path}"));
        SIDES.iter().zip(values).for_each(|(side, value)| console.note(&format!("  {side:6}  {value}")));
    }
    if conflicts.len() > most {
        console.note(&format!("… and {} more (--all shows them)", conflicts.len() - most));
    }
}
