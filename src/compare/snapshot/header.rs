//! The lines between a snapshot's two `---`: how it was taken, so that it can be taken again.

use super::scalar::{Complaint, whole_text};
use crate::value::text::push_quoted;

pub(super) const FENCE: &str = "---";
const VERSION_KEY: &str = "decode-snapshot";
const VERSION: &str = "1";

/// Paths are relative to the snapshot's folder, with `/` between their parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    /// A path if it has a `/`, and else the name of a schema in the library.
    pub(crate) schema: String,
    pub(crate) layout: Option<String>,
    /// The layout was asked for, as against found.
    pub(crate) layout_given: bool,
    /// None for standard input.
    pub(crate) source: Option<String>,
    /// The folder that was recorded as a whole, where the snapshot lies outside it.
    pub(crate) folder: Option<String>,
    pub(crate) root_type: Option<String>,
    pub(crate) offset: Option<u64>,
    pub(crate) base: Option<u64>,
    pub(crate) include: Vec<String>,
    /// Each is a name and a path.
    pub(crate) inputs: Vec<(String, String)>,
    pub(crate) enums: Vec<(String, String)>,
    /// Contents were opened.
    pub(crate) deep: bool,
    /// Each is a path in the data, and a schema as in `schema`.
    pub(crate) overlays: Vec<(String, String)>,
}

/// Whether a file's content starts as a snapshot's does, of any version.
pub(crate) fn is_snapshot(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let second_line = bytes.strip_prefix(b"---\n").or(bytes.strip_prefix(b"---\r\n"));
    second_line.is_some_and(|line| line.starts_with(VERSION_KEY.as_bytes()))
}

impl Header {
    pub(crate) fn text(&self) -> String {
        let mut text = format!("{FENCE}\n{VERSION_KEY}: {VERSION}\n");
        let mut add = |key: &str, value: &str| {
            text.extend([key, ": "]);
            if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c)) {
                text.push_str(value);
            } else {
                push_quoted(&mut text, value);
            }
            text.push('\n');
        };
        add("schema", &self.schema);
        self.layout.iter().for_each(|layout| add("layout", layout));
        if self.layout_given {
            add("layout-given", "true");
        }
        self.source.iter().for_each(|source| add("source", source));
        self.folder.iter().for_each(|folder| add("folder", folder));
        self.root_type.iter().for_each(|name| add("type", name));
        self.offset.iter().for_each(|offset| add("offset", &format!("0x{offset:X}")));
        self.base.iter().for_each(|base| add("base", &format!("0x{base:X}")));
        self.include.iter().for_each(|folder| add("include", folder));
        self.inputs.iter().for_each(|(name, path)| add("input", &format!("{name}={path}")));
        self.enums.iter().for_each(|(name, path)| add("enum", &format!("{name}={path}")));
        if self.deep {
            add("deep", "true");
        }
        self.overlays.iter().for_each(|(path, schema)| add("as", &format!("{path}={schema}")));
        text + FENCE + "\n"
    }

    /// Takes in one line. A key that this version does not know is passed over.
    pub(super) fn read(&mut self, line: &str) -> Result<(), Complaint> {
        let (key, value) = line.split_once(": ").ok_or("expected `key: value`, or `---` to end the header")?;
        let value = if value.starts_with('"') { whole_text(value)?.into_owned() } else { value.to_owned() };
        let number = || {
            let number = value.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
            number.ok_or("expected a number in hex, such as 0x40")
        };
        let named = || value.split_once('=').map(|(name, path)| (name.into(), path.into())).ok_or("expected NAME=FILE");
        match key {
            VERSION_KEY if value != VERSION => {
                return Err(format!("its format is version {value}, and this program reads version {VERSION}").into());
            }
            "schema" => self.schema = value,
            "layout" => self.layout = Some(value),
            "layout-given" => self.layout_given = value == "true",
            "source" => self.source = Some(value),
            "folder" => self.folder = Some(value),
            "type" => self.root_type = Some(value),
            "offset" => self.offset = Some(number()?),
            "base" => self.base = Some(number()?),
            "include" => self.include.push(value),
            "input" => self.inputs.push(named()?),
            "enum" => self.enums.push(named()?),
            "deep" => self.deep = value == "true",
            "as" => {
                let (path, schema) = value.rsplit_once('=').ok_or("expected PATH=SCHEMA")?;
                self.overlays.push((path.into(), schema.into()));
            }
            _ => {}
        }
        Ok(())
    }
}
