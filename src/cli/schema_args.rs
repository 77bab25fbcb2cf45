//! The options that choose and steer the schema. They are the same for every command.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};

use crate::interp::Limits;

#[derive(Clone, PartialEq, clap::Args)]
pub(super) struct SchemaArgs {
    /// A schema file, or a bundled schema's name [default: picked by the file]
    #[arg(short, long, value_name = "SCHEMA")]
    pub(super) schema: Option<PathBuf>,

    /// One of the schema's layouts [default: the one that fits]
    #[arg(short, long, value_name = "NAME")]
    pub(super) layout: Option<String>,

    /// Read this type in place of the root: one of the schema's, or any such as `f32[4]`
    #[arg(short = 't', long = "type", value_name = "TYPE", hide_short_help = true)]
    pub(super) root_type: Option<String>,

    /// Where the root starts; pointers still count from the start of the file
    #[arg(long, value_name = "N", value_parser = number, hide_short_help = true)]
    pub(super) offset: Option<u64>,

    /// The address at which the data was loaded, for pointers in a memory dump
    #[arg(long, value_name = "ADDRESS", value_parser = number, hide_short_help = true)]
    pub(super) base: Option<u64>,

    /// Look for imports in this folder too
    #[arg(short = 'I', long, value_name = "DIR", hide_short_help = true)]
    pub(super) include: Vec<PathBuf>,

    /// Give a file for one of the schema's inputs
    #[arg(long = "input", value_name = "NAME=FILE", value_parser = named_file(), hide_short_help = true)]
    pub(super) inputs: Vec<(String, PathBuf)>,

    /// Add names to an enum, from lines of `VALUE NAME` or an INI list
    #[arg(long = "enum", value_name = "NAME=FILE", value_parser = named_file(), hide_short_help = true)]
    pub(super) enums: Vec<(String, PathBuf)>,

    /// Open what bytes hold, such as the files in an archive, at every level
    #[arg(long, hide_short_help = true)]
    pub(super) deep: bool,

    /// Read the bytes at a path by a schema, such as `resources[*].data=mine.yaml`
    #[arg(long = "as", value_name = "PATH=SCHEMA", value_parser = path_and_schema, hide_short_help = true)]
    pub(super) overlays: Vec<(String, PathBuf)>,

    /// In a folder, read common formats such as PNG too
    #[arg(long, hide_short_help = true)]
    pub(super) all_formats: bool,

    /// Count warnings about the data as errors
    #[arg(long, hide_short_help = true)]
    pub(super) strict: bool,

    /// How deep values may nest
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Limits", hide_short_help = true)]
    max_depth: Option<u64>,

    /// How many values may be read
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Limits", hide_short_help = true)]
    max_values: Option<u64>,

    /// How many bytes may be unpacked, such as 2G
    #[arg(long, value_name = "BYTES", value_parser = amount, help_heading = "Limits", hide_short_help = true)]
    max_unpacked: Option<u64>,

    /// How many pixels one picture may have
    #[arg(long, value_name = "N", value_parser = amount, help_heading = "Limits", hide_short_help = true)]
    max_pixels: Option<u64>,

    /// How many bytes may be spent on values that have to be kept
    #[arg(long, value_name = "BYTES", value_parser = amount, help_heading = "Limits", hide_short_help = true)]
    max_memory: Option<u64>,
}

impl SchemaArgs {
    pub(super) fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            depth: self.max_depth.unwrap_or(usual.depth),
            values: self.max_values.or(usual.values),
            unpacked: self.max_unpacked.unwrap_or(usual.unpacked),
            pixels: self.max_pixels.unwrap_or(usual.pixels),
            memory: self.max_memory.unwrap_or(usual.memory),
        }
    }

    /// The files that the options name.
    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.schema.iter().chain(self.inputs.iter().chain(&self.enums).chain(&self.overlays).map(|(_, path)| path))
    }
}

fn number(text: &str) -> Result<u64, &'static str> {
    let number = crate::bytes::text_file::integer(text).and_then(|number| number.try_into().ok());
    number.ok_or("expected a number of at most 64 bits, such as 64 or 0x40")
}

/// A number, perhaps times a power of 1024: `64K`, `512M`, `2GiB`.
fn amount(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_uppercase();
    let short = upper.strip_suffix("IB").or(upper.strip_suffix('B')).unwrap_or(&upper);
    let scaled = (1..).zip(['K', 'M', 'G', 'T']).find_map(|(power, unit)| Some((short.strip_suffix(unit)?, power)));
    let (digits, power) = scaled.unwrap_or((text, 0));
    let amount = number(digits).ok().and_then(|count| count.checked_mul(1 << (10 * power)));
    amount.ok_or("expected a number, such as 1000000, 512M or 2G")
}

/// A path may have `==` in it, so the last `=` divides the two.
fn path_and_schema(text: &str) -> Result<(String, PathBuf), &'static str> {
    let halves = text.rsplit_once('=').filter(|(path, schema)| !path.is_empty() && !schema.is_empty());
    halves.map(|(path, schema)| (path.to_owned(), schema.into())).ok_or("expected a path, `=` and a schema")
}

fn named_file() -> impl TypedValueParser<Value = (String, PathBuf)> {
    OsStringValueParser::new().try_map(|argument: OsString| {
        let text = argument.to_string_lossy();
        let halves = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
        let name = halves.ok_or("expected a name, `=` and a file")?.0;
        let file = clap_lex::OsStrExt::strip_prefix(argument.as_os_str(), &format!("{name}="));
        Ok::<_, &str>((name.to_owned(), file.ok_or("the name is not UTF-8")?.into()))
    })
}

#[cfg(test)]
mod tests {
    use super::amount;

    #[test]
    fn amounts_take_hex_and_units() {
        assert_eq!(["1_000", "0x1B", "2k", "3MiB", "1GB"].map(amount), [1000, 27, 2048, 3 << 20, 1 << 30].map(Ok));
        assert!(["", "-1", "M", "1.5G", "99999999999T"].map(amount).iter().all(Result::is_err));
    }
}
