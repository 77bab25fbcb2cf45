//! One self-contained page, with the tree and the bytes side by side.
//!
//! Nothing from the data or the schema is written as markup: it all travels as JSON, and the script
//! in `page/` shows it as text.

#[cfg(feature = "cli")]
mod changes;
mod pack;

use std::io::Write;

use serde_json::{Value as Json, json};

#[cfg(feature = "cli")]
pub(crate) use self::changes::{Difference, Extent, write_diff};
use self::pack::Described;
use super::{Out, Style, Subject, WriteError};
use crate::error::Error;
use crate::value::Walk;

const TEMPLATE: &str = include_str!("page/template.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/data.js"),
    include_str!("page/outline.js"),
    include_str!("page/search.js"),
    include_str!("page/list.js"),
    include_str!("page/tree.js"),
    include_str!("page/bytes.js"),
    include_str!("page/panel.js"),
    include_str!("page/changes.js"),
    include_str!("page/main.js"),
);

/// The page's data is one string to the browser, and Chromium's strings end at 512 MiB.
const LARGEST_DATA: usize = 256 << 20;

pub(super) fn write<'d>(
    subject: Subject<'_, 'd>,
    style: Style,
    walk: &mut Walk<'d>,
    out: &mut Out,
) -> Result<(), WriteError> {
    let Some(described) = Described::new(subject.value, style.glossary, walk) else { return Ok(()) };
    let file = pack(subject, &described)?;
    write_page(&json!({ "files": [file], "changes": null }), out)
}

fn pack(subject: Subject, described: &Described) -> Result<Json, WriteError> {
    check_size(described.outline.regions().map(|region| region.bytes.len()).sum())?;
    Ok(match subject.title {
        Some(title) => described.pack(&title.file, &format!("{}{}", title.schema, title.details())),
        None => described.pack(subject.value.file_name(), &described.outline.start),
    })
}

fn check_size(size: usize) -> Result<(), WriteError> {
    if size <= LARGEST_DATA {
        return Ok(());
    }
    let message = format!("the page would hold {size} bytes of data, and the most is {LARGEST_DATA}");
    let help = "`Format::Hex` and `Format::Gaps` have no such limit".to_owned();
    Err(WriteError::Unfit(Error::usage(message, help)))
}

fn write_page(data: &Json, out: &mut dyn Write) -> Result<(), WriteError> {
    // With no `<` in it, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    check_size(data.len())?;
    let mut rest = TEMPLATE;
    for (mark, text) in [("{{style}}", STYLE), ("{{data}}", &data), ("{{script}}", SCRIPT)] {
        let (before, after) = rest.split_once(mark).expect("the template has its marks, in this order");
        write!(out, "{before}{text}")?;
        rest = after;
    }
    Ok(out.write_all(rest.as_bytes())?)
}
