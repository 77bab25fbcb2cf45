//! The requests that only read a revision. `page/live.js` makes them.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use serde_json::{Value as Json, json};

use super::revision::View;
use crate::author::scan::{self, Scanner};
use crate::cli::failure::Failure;
use crate::cli::glossary::GLOSSARY;
use crate::cli::library;
use crate::interp::BufferId;
use crate::output::html::live;
use crate::output::{Format, Style, Subject};
use crate::value::{Focus, Place, Selector, Value, Walk};

/// The page asks for more than this in pieces.
const MOST_BYTES: u64 = 16 << 20;
const MOST_CELLS: u64 = 1 << 18;
const LONGEST_JSON: usize = 64 << 20;
/// How many of a scan's findings are listed: files and streams first, then the longest.
const MOST_FINDINGS: usize = 2000;

pub(super) enum Answer {
    Json(Json),
    Bytes(Vec<u8>),
    /// The revision that was asked for is gone.
    Stale,
}

/// The JSON object of a request.
pub(super) struct Arguments(pub(super) Json);

impl Arguments {
    fn take<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Json) -> Option<T>) -> Result<T, Failure> {
        read(&self.0[key]).ok_or_else(|| Failure::usage(format!("the request has no valid `{key}`"), None))
    }

    pub(super) fn number(&self, key: &str) -> Result<u64, Failure> {
        self.take(key, Json::as_u64)
    }

    pub(super) fn text(&self, key: &str) -> Result<&str, Failure> {
        self.take(key, Json::as_str)
    }

    pub(super) fn range(&self) -> Result<Range<u64>, Failure> {
        let start = self.number("start")?;
        Ok(start..self.number("end")?.max(start))
    }

    fn route(&self, key: &str) -> Result<Vec<Selector>, Failure> {
        let name = |step: &Json| Some(Selector::Name(step.as_str()?.to_owned()));
        let step = |step: &Json| step.as_u64().map(Selector::Index).or_else(|| name(step));
        self.take(key, |steps| steps.as_array()?.iter().map(step).collect())
    }

    fn place(&self) -> Result<Place, Failure> {
        let buffer = BufferId(self.take("region", |region| region.as_u64()?.try_into().ok())?);
        let Range { start, end } = self.range()?;
        Ok(Place { buffer, start, end: end.min(start.saturating_add(MOST_BYTES)) })
    }

    pub(super) fn value<'v>(&self, view: &View<'v>) -> Result<Value<'v>, Failure> {
        let value = view.document.root().follow(&self.route("route")?);
        value.ok_or_else(|| Failure::usage("no path leads to that value", None))
    }
}

pub(super) fn answer(view: &View, verb: &str, arguments: &Arguments) -> Result<Answer, Failure> {
    let root = view.document.root();
    let excerpt = |focus| Answer::Json(live::excerpt(root, &focus, GLOSSARY));
    Ok(match verb {
        "whole" => excerpt(Focus::Whole),
        "after" => excerpt(Focus::After(arguments.route("route")?)),
        "inside" => {
            let (items, depth) = (arguments.range()?, arguments.number("depth")? as usize);
            let items = items.start..items.end.min(items.start.saturating_add(MOST_CELLS));
            excerpt(Focus::Inside { route: arguments.route("route")?, items, depth })
        }
        "runs" => excerpt(Focus::Bytes(arguments.place()?)),
        "bytes" => {
            let Place { buffer, start, end } = arguments.place()?;
            Answer::Bytes(view.document.memory.slice(buffer, start, end).to_vec())
        }
        "column" => {
            let (items, stride) = (arguments.range()?, arguments.number("stride")?);
            let items = items.start..items.end.min(items.start.saturating_add(MOST_CELLS.saturating_mul(stride)));
            Answer::Json(live::column(arguments.value(view)?, items, stride as usize, &arguments.route("steps")?))
        }
        "json" => Answer::Bytes(to_json(arguments.value(view)?)?),
        "picture" => {
            let png = arguments.value(view)?.picture(|picture| picture.png(view.plan.args.limits().pixels));
            Answer::Bytes(png.and_then(Result::ok).ok_or_else(|| Failure::usage("it cannot be drawn", None))?)
        }
        "audit" => Answer::Json(live::audit(root)),
        "scan" => Answer::Json(findings(view)),
        _ => return Err(Failure::usage(format!("there is no request `{verb}`"), None)),
    })
}

fn to_json(value: Value) -> Result<Vec<u8>, Failure> {
    struct Bounded(Vec<u8>);

    impl Write for Bounded {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(&bytes[..bytes.len().min(LONGEST_JSON - self.0.len())])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let (subject, mut out) = (Subject { value, title: None, among_others: None }, Bounded(Vec::new()));
    Format::Json.write(subject, Style::default(), &mut Walk::new(value), &mut out).map_err(|_| {
        let message = format!("its JSON is longer than {} MiB", LONGEST_JSON >> 20);
        Failure::usage(message, "`decode --get PATH -o FILE.json` writes it to a file".to_owned())
    })?;
    Ok(out.0)
}

fn findings(view: &View) -> Json {
    let (args, whole) = (&view.plan.args, 0..view.bytes.len());
    let loader = library::loader(&args.include);
    let mut items = scan::scan(&Scanner::new(&loader, args.limits()), view.bytes, std::slice::from_ref(&whole), true);
    let is_sure = |item: &scan::Item| matches!(item.content, scan::Content::File { .. } | scan::Content::Stream { .. });
    let count = items.len();
    items.sort_by_key(|item| Reverse((is_sure(item), item.range.len())));
    items.truncate(MOST_FINDINGS);
    items.sort_by_key(|item| (item.range.start, Reverse(item.range.end)));
    let describe = |item: &scan::Item| {
        let (Range { start, end }, note) = (&item.range, scan::note(item, view.bytes).unwrap_or_default());
        json!({ "start": start, "end": end, "kind": item.kind(), "note": note, "isSure": is_sure(item) })
    };
    json!({ "count": count, "list": Vec::from_iter(items.iter().map(describe)) })
}
