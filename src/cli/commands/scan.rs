//! `decode scan`: maps the files, packed streams and texts that lie in a file.

use std::path::{Path, PathBuf};

use crate::author::scan::{self, Content, Described, Item, Scanner};
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::cli::save::extension;
use crate::cli::save::folder::{Folder, Stored};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::{idle_options, library};
use crate::value::text::counted;
use crate::value::{Document, Walk};

#[derive(clap::Args)]
#[command(mut_arg("schema", |schema| schema.help("Look only at this schema's gaps and raw bytes")))]
pub(in crate::cli) struct Args {
    /// The file; `-` is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// List every text and run, and not only the longest
    #[arg(short, long)]
    all: bool,

    /// Write each file that is found, and each stream unpacked, into a folder
    #[arg(short = 'x', long, value_name = "DIR")]
    extract: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    schema: SchemaArgs,
}

/// How and where `scan` and `find` print.
#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// How to print [default: that of the extension of -o, or text]
    #[arg(short, long)]
    format: Option<Format>,

    /// Write to a file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Copy, Clone, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// Lines for people
    Text,
    /// A list of objects
    Json,
}

impl OutputArgs {
    pub(super) fn open<'p>(
        &self,
        read: impl Iterator<Item = &'p Path>,
        console: Console,
    ) -> Result<(Format, Destination), Failure> {
        let format = self.format.or(extension::format(self.output.as_deref())).unwrap_or(Format::Text);
        extension::check(self.output.as_deref(), extension::Content::Text(&extension::name(&format)), console);
        Ok((format, Destination::open(self.output.as_deref(), read, console)?))
    }
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let reader = Reader::new(&args.schema, console)?;
    let (format, out) = args.output.open(reader.paths().chain([args.file.as_path()]), console)?;
    let opened = args.schema.schema.as_ref().map(|_| reader.open(&args.file)).transpose()?;
    let file = opened.as_ref().map_or_else(|| DataFile::open(&args.file), |opened| Ok(opened.file.clone()))?;
    let document = opened.as_ref().map(Opened::decode).transpose()?;
    let described =
        opened.as_ref().zip(document.as_ref()).map(|(opened, document)| describe(opened, document, console));
    let (described, data) = (described.transpose()?, file.bytes());
    let ranges = described.as_ref().map(Described::opaque_in_file).unwrap_or_else(|| {
        idle_options::without_schema(&args.schema, &["--offset", "--include"], "there is no `--schema`", console);
        std::iter::once(args.schema.offset.unwrap_or(0).min(data.len() as u64) as usize..data.len()).collect()
    });
    let loader = library::loader(&args.schema.include);
    let items = scan::scan(&Scanner::new(&loader, args.schema.limits()), data, &ranges, format == Format::Text);
    let text = match format {
        Format::Text => scan::list(&items, data, described.as_ref(), args.all),
        Format::Json => scan::json(&items, data, described.as_ref()),
    };
    let status = args.extract.as_ref().map_or(Ok(Status::Fine), |folder| extract(&items, &file, folder, console))?;
    out.put(text.as_bytes()).map(|()| status)
}

/// What the schema makes of a file. Where that is only a part, the rest counts as gaps, with a warning.
pub(super) fn describe<'d>(
    opened: &Opened,
    document: &'d Document,
    console: Console,
) -> Result<Described<'d>, Failure> {
    let mut walk = Walk::new(document.root());
    let described = Described::new(document.root(), &mut walk);
    let problems = walk.finish();
    described.as_ref().and(opened.misfit(&problems)).inspect(|warning| console.report(warning));
    described.ok_or_else(|| opened.verdict(&problems))
}

/// Each is named by its offset and its kind.
fn extract(items: &[Item], file: &DataFile, folder: &Path, console: Console) -> Outcome {
    let folder = Folder::new(folder.to_owned(), false, [file.path.as_path()].into_iter(), console);
    let (mut count, mut status) = (0, Status::Fine);
    for item in items {
        let Some(content) = item.extract(file.bytes()) else { continue };
        let suffix = if matches!(item.content, Content::Stream { .. }) { ".bin" } else { "" };
        let name = PathBuf::from(format!("{:08X}.{}{suffix}", item.range.start, item.kind()));
        if folder.put(&name, &content)? == Stored::Kept {
            let message = format!("{} is there already, and differs", folder.path().join(name).display());
            status = console.tell(&Failure::usage(message, "remove it, or give `--extract` another folder".to_owned()));
        } else {
            count += 1;
        }
    }
    console.note(&format!("wrote {} to {}", counted(count, "file"), folder.path().display()));
    Ok(status)
}
