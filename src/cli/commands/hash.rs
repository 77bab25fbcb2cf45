//! `decode hash`: hashes names, in the lines that `--enum` reads.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indexmap::IndexMap;

use crate::bytes::encoding::to_hex;
use crate::bytes::hash::{Hash, Sum};
use crate::cli::console::Console;
use crate::cli::data_file::DataFile;
use crate::cli::failure::Outcome;
use crate::value::text::json::quoted;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Names to hash [default: the lines of standard input]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// The hash function
    #[arg(short, long, ignore_case = true, value_parser = algorithm())]
    algo: Hash,

    /// Hash each name in lower case, and print it as given
    #[arg(long)]
    lower: bool,

    /// How to print
    #[arg(short, long, default_value = "lines")]
    format: Format,
}

#[derive(Copy, Clone, clap::ValueEnum)]
enum Format {
    /// Lines of `VALUE NAME`, which --enum reads
    Lines,
    /// An object from name to number, or to a digest in hex
    Json,
}

fn algorithm() -> impl TypedValueParser<Value = Hash> {
    PossibleValuesParser::new(Hash::names()).try_map(|name| Hash::named(&name).ok_or("there is no such hash"))
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let piped;
    let names: Vec<&str> = if args.names.is_empty() || args.names == ["-"] {
        piped = DataFile::copy(Path::new("-"))?.text(console)?;
        piped.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    } else {
        args.names.iter().map(String::as_str).collect()
    };
    let hash = |name: &str| args.algo.of(if args.lower { name.to_ascii_lowercase() } else { name.into() }.as_bytes());
    let hashes: IndexMap<_, _> = names.into_iter().map(|name| (name, hash(name))).collect();
    let digits = args.algo.bits() as usize / 4;
    let entries = hashes.iter().map(|(&name, sum)| match (args.format, sum) {
        (Format::Lines, Sum::Number(number)) => format!("0x{number:0digits$X} {name}\n"),
        (Format::Lines, Sum::Digest(bytes)) => format!("{} {name}\n", to_hex(bytes, "")),
        (Format::Json, Sum::Number(number)) => format!("\n  {}: {number}", quoted(name)),
        (Format::Json, Sum::Digest(bytes)) => format!("\n  {}: \"{}\"", quoted(name), to_hex(bytes, "")),
    });
    console.print(match args.format {
        Format::Lines => entries.collect(),
        Format::Json => format!("{{{}\n}}\n", Vec::from_iter(entries).join(",")),
    })
}
