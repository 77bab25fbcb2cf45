//! The live page, and the answers to what `page/live.js` asks about a document.

use std::ops::Range;

use serde_json::{Value as Json, json};

use super::describe::Descriptions;
use super::fill_template;
use super::pack::{Described, count};
use crate::compare::diff;
use crate::output::{Glossary, Title};
use crate::value::text::{escaped, push_scalar};
use crate::value::{Audit, Focus, Kind, Outline, Selector, Value, Walk};

/// It holds no data, and may ask the program that serves it.
pub(crate) fn page() -> Vec<u8> {
    let mut page = Vec::new();
    fill_template("null", "'self'", &mut page).expect("writing to memory does not fail");
    page
}

/// What the heading says after the file's name.
pub(crate) fn about(title: &Title) -> String {
    escaped(&format!("{}{}", title.schema, title.details())).into_owned()
}

/// An `Excerpt`; null where the whole is asked for, and is too large. A region goes by its buffer's number, which
/// is the same in every excerpt.
pub(crate) fn excerpt(root: Value, focus: &Focus, glossary: Glossary) -> Json {
    let mut descriptions = Descriptions::new(glossary, 0);
    let (outline, is_complete) = Outline::excerpt(root, focus, &mut |value| descriptions.add(value));
    let counts = match focus {
        Focus::Whole if !is_complete => return Json::Null,
        Focus::Whole => count(&diff::problems(root)),
        _ => Json::Null,
    };
    let outline = Described { document: root.document, outline, descriptions }.pack(|region, _| region.buffer.0);
    json!({ "outline": outline, "isComplete": is_complete, "counts": counts })
}

/// An `Audit`: the file's gaps and overlaps, with an example of each kind, and the first errors.
pub(crate) fn audit(root: Value) -> Json {
    let mut walk = Walk::new(root);
    let file = Audit::of(root, &mut walk).and_then(|audits| audits.into_iter().next());
    let examples = |noun: &str| {
        let findings = file.iter().flat_map(|file| &file.findings).filter(|finding| finding.what.starts_with(noun));
        Vec::from_iter(findings.map(|finding| [finding.example.start, finding.example.end]))
    };
    let (problems, share) = (walk.problems(), file.as_ref().map(|file| file.share));
    json!({
        "counts": count(problems),
        "faults": Vec::from_iter(problems.errors.iter().chain(&problems.warnings).map(|error| &error.path)),
        "share": share.map(|share| share.percent()).unwrap_or_default(),
        "gaps": { "count": share.map_or(0, |share| share.gaps.0), "examples": examples("gap") },
        "overlaps": { "count": share.map_or(0, |share| share.overlaps.0), "examples": examples("overlap") },
    })
}

/// The text of what `steps` lead to in every `stride`th item; empty where an item lacks it.
pub(crate) fn column(array: Value, items: Range<u64>, stride: usize, steps: &[Selector]) -> Json {
    let array = array.found().unwrap_or(array);
    let cell = |index| {
        let mut text = String::new();
        array.document.scoped(|| match array.part(index).and_then(|item| item.follow(steps)).map(|cell| cell.kind()) {
            Some(Kind::Bytes(bytes)) => push_scalar(&mut text, &Kind::Bytes(bytes[..bytes.len().min(16)].into())),
            Some(kind) => push_scalar(&mut text, &kind),
            None => {}
        });
        text
    };
    (items.start..items.end.min(array.len())).step_by(stride.max(1)).map(cell).collect()
}
