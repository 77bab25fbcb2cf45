//! One self-contained page, with the tree and the bytes side by side. A saved page holds a whole outline, and a live
//! one asks the program for excerpts in the same form.
//!
//! Nothing from the data or the schema is written as markup: it all travels as JSON, and the script
//! in `page/` shows it as text.

#[cfg(feature = "cli")]
mod changes;
mod describe;
#[cfg(feature = "cli")]
pub(crate) mod live;
mod pack;

use std::io::{self, Write};

use serde_json::{Value as Json, json};

#[cfg(feature = "cli")]
pub(crate) use self::changes::{Difference, Extent, write_diff};
use self::pack::{Described, base_name, count, squeeze};
use super::{Out, Style, Subject, WriteError};
use crate::error::Error;
use crate::pool;
use crate::value::Walk;
use crate::value::text::escaped;

const TEMPLATE: &str = include_str!("page/template.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/data.js"),
    include_str!("page/dom.js"),
    include_str!("page/list.js"),
    include_str!("page/outline.js"),
    include_str!("page/source.js"),
    include_str!("page/live.js"),
    include_str!("page/search.js"),
    include_str!("page/tree.js"),
    include_str!("page/bytes.js"),
    include_str!("page/strip.js"),
    include_str!("page/inspector.js"),
    include_str!("page/copy.js"),
    include_str!("page/details.js"),
    include_str!("page/table.js"),
    include_str!("page/plot.js"),
    include_str!("page/picture.js"),
    include_str!("page/schema.js"),
    include_str!("page/form.js"),
    include_str!("page/layout.js"),
    include_str!("page/panel.js"),
    include_str!("page/changes.js"),
    include_str!("page/address.js"),
    include_str!("page/results.js"),
    include_str!("page/editor.js"),
    include_str!("page/workbench.js"),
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
    let file = pack(subject, &described, walk)?;
    write_page(&json!({ "files": [file], "changes": null }), out)
}

/// A `PackedFile` of `page/data.js`.
fn pack(subject: Subject, described: &Described, walk: &Walk) -> Result<Json, WriteError> {
    let blocks = Vec::from_iter(described.outline.regions().map(|region| region.bytes));
    check_size(blocks.iter().map(|bytes| bytes.len()).sum())?;
    let (name, about) = match subject.title {
        Some(title) => (&*title.file, format!("{}{}", title.schema, title.details())),
        None => (subject.value.file_name(), described.outline.start.clone()),
    };
    let (bytes, outline) =
        pool::join(|| Vec::from_iter(blocks.iter().map(|bytes| squeeze(bytes))), || described.pack(|_, at| at));
    let (name, about, counts) = (base_name(name), escaped(&about), count(walk.problems()));
    Ok(json!({ "name": name, "about": about, "counts": counts, "bytes": bytes, "outline": outline }))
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
    Ok(fill_template(&data, "'none'", out)?)
}

/// The page may send requests to `peer` alone, which is a source in a content security policy.
fn fill_template(data: &str, peer: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut rest = TEMPLATE;
    for (mark, text) in [("{{peer}}", peer), ("{{style}}", STYLE), ("{{data}}", data), ("{{script}}", SCRIPT)] {
        let (before, after) = rest.split_once(mark).expect("the template has its marks, in this order");
        write!(out, "{before}{text}")?;
        rest = after;
    }
    out.write_all(rest.as_bytes())
}
