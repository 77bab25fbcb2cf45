//! Reads the text of a patch.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::{Parsed, Scanner};
use super::{Change, Edit, EditId, Field, Header, Hunk, Item, Ranks, Script, VERSION, VERSION_KEY};
use crate::compare::forest::{Forest, Leaf, Path, Step};
use crate::compare::snapshot::Malformed;

const SIGNS: [&str; 5] = ["=", "~", "+", "-", ">"];
const CLASH: &str = "an earlier line changes this value in another way";

/// Puts the patch's values in `forest`. Text before the header and after `end`, as a mail has, is passed over.
pub(super) fn parse(text: &str, forest: &mut Forest) -> Parsed<(Header, Script)> {
    let (header, start) = header(text)?;
    let (script, kept, lists, hunks) =
        (vec![Edit::default()], FxHashMap::default(), BTreeMap::new(), FxHashMap::default());
    let mut parser = Parser { scanner: Scanner::new(text, start, forest), script, kept, lists, hunks, start };
    while !parser.scanner.eat("end") {
        parser.statement()?;
    }
    let is_change = |line: &str| {
        let (sign, rest) = line.split_once(' ').unwrap_or_default();
        matches!(sign, "~" | "+")
            || (SIGNS.contains(&sign) && rest.split(' ').next().is_some_and(|path| path.contains('[')))
    };
    if let Some((_, span)) = lines(text, parser.scanner.at).find(|(line, _)| is_change(line) || is_first_line(line)) {
        return Err(Malformed { message: "this comes after the patch's `end`".into(), span });
    }
    parser.number_items()?;
    parser.scanner.link()?;
    Ok((header, parser.script))
}

/// The lines from `start` on, trimmed, and where each is.
fn lines(text: &str, start: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
    text[start..].split_inclusive('\n').scan(start, |next, line| {
        let start = std::mem::replace(next, *next + line.len()) + line.len() - line.trim_start().len();
        Some((line.trim(), start..start + line.trim().len()))
    })
}

fn is_first_line(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| key.trim_end().eq_ignore_ascii_case(VERSION_KEY))
}

/// The header, and where the changes start.
fn header(text: &str) -> Parsed<(Header, usize)> {
    let mut lines = lines(text, 0).skip_while(|(line, _)| !is_first_line(line)).peekable();
    if lines.peek().is_none() {
        return Err(Malformed { message: format!("it has no line `{VERSION_KEY}: {VERSION}`").into(), span: 0..0 });
    }
    let mut header = Header::default();
    for (line, span) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        let is_key = |(key, _): &(&str, &str)| key.starts_with(char::is_alphabetic) && !key.trim_end().contains(' ');
        let Some((key, value)) = line.split_once(':').filter(is_key) else { return Ok((header, span.start)) };
        let message = match (key.trim_end().to_ascii_lowercase().as_str(), value.trim()) {
            (VERSION_KEY, VERSION) => continue,
            (VERSION_KEY, other) => format!("its format is version {other}, and this program reads version {VERSION}"),
            (key @ ("schema" | "type"), value) => {
                *(if key == "type" { &mut header.root_type } else { &mut header.schema }) = Some(value.to_owned());
                continue;
            }
            ("layout", value) => {
                header.layout = Some(value.to_owned());
                continue;
            }
            _ => "expected `schema:`, `type:`, `layout:` or a change".to_owned(),
        };
        return Err(Malformed { message: message.into(), span });
    }
    Ok((header, text.len()))
}

struct Parser<'t, 'f> {
    scanner: Scanner<'t, 'f>,
    script: Script,
    /// By its list and its old number, an item's place among that one's `Item`s.
    kept: FxHashMap<(EditId, usize), usize>,
    /// Where each list's items are first named.
    lists: BTreeMap<EditId, Vec<Range<usize>>>,
    /// For bytes, where their last hunk ends.
    hunks: FxHashMap<EditId, usize>,
    /// Where the statement at hand starts.
    start: usize,
}

impl Parser<'_, '_> {
    fn wrong(&self, message: &'static str) -> Malformed {
        self.scanner.since(self.start, message)
    }

    fn statement(&mut self) -> Parsed<()> {
        self.scanner.next();
        self.start = self.scanner.at;
        let sign = SIGNS.into_iter().find(|sign| self.scanner.eat(sign));
        let sign =
            sign.ok_or_else(|| self.scanner.expected("`end`, or a line that starts with `=`, `~`, `+`, `-` or `>`"))?;
        let path = self.scanner.path()?;
        let (last, steps) = path.0.split_last().map_or((None, &[][..]), |(last, steps)| (Some(*last), steps));
        let holder = steps.iter().try_fold(0, |holder, &step| self.child(holder, step))?;
        match (sign, last) {
            ("=", _) => self.context(holder, last, &path),
            ("~", Some(Step::Offset(offset))) => self.hunk(holder, offset),
            ("~", _) => {
                let id = last.map_or(Ok(0), |step| self.child(holder, step))?;
                if !matches!(self.script[id].change, Change::None) {
                    return Err(self.wrong(CLASH));
                }
                let old = self.scanner.value()?;
                self.scanner.expect("->")?;
                self.script[id].change = Change::Replace([old, self.scanner.value()?]);
                Ok(())
            }
            (">", Some(step @ (Step::Item(_) | Step::Line(_)))) => {
                self.scanner.expect("->")?;
                let (Step::Item(new) | Step::Line(new)) = self.scanner.index()? else {
                    return Err(self.wrong("expected the item's new number"));
                };
                let item = self.item(holder, step, 0)?;
                let is_new = item.stays();
                (item.is_moved, item.numbers[1]) = (true, Some(new));
                if is_new { Ok(()) } else { Err(self.wrong(CLASH)) }
            }
            (">", _) => Err(self.wrong("only an item can move")),
            (_, Some(step)) => self.sole(holder, step, usize::from(sign == "+")),
            (_, None) => Err(self.wrong("the root cannot be added or removed")),
        }
    }

    /// The edit of a part of a value.
    fn child(&mut self, holder: EditId, step: Step) -> Parsed<EditId> {
        let next = self.script.len();
        let id = match step {
            Step::Field(name) => match self.fields(holder)?.entry(name).or_insert(Field::Edited(next)) {
                Field::Edited(id) => Some(*id),
                Field::Sole { .. } => None,
            },
            _ => Some(self.item(holder, step, 0)?)
                .filter(|item| item.value.is_none())
                .map(|item| *item.edit.get_or_insert(next)),
        };
        self.script.extend((id == Some(next)).then(Edit::default));
        id.ok_or_else(|| self.wrong(CLASH))
    }

    fn fields(&mut self, holder: EditId) -> Parsed<&mut indexmap::IndexMap<crate::value::TextId, Field>> {
        let (clash, change) = (self.wrong(CLASH), &mut self.script[holder].change);
        if matches!(change, Change::None) {
            *change = Change::Fields(Default::default());
        }
        if let Change::Fields(fields) = change { Ok(fields) } else { Err(clash) }
    }

    /// The old item of this number, or for side 1 another new one.
    fn item(&mut self, holder: EditId, step: Step, side: usize) -> Parsed<&mut Item> {
        let (Step::Item(number) | Step::Line(number)) = step else {
            return Err(self.wrong("expected a path that ends in an item's number"));
        };
        let (clash, change) = (self.wrong(CLASH), &mut self.script[holder].change);
        if matches!(change, Change::None) {
            *change = if matches!(step, Step::Line(_)) { Change::Lines(Vec::new()) } else { Change::Items(Vec::new()) };
        }
        let ((Change::Items(items), Step::Item(_)) | (Change::Lines(items), Step::Line(_))) = (change, step) else {
            return Err(clash);
        };
        let place = if side == 0 { *self.kept.entry((holder, number)).or_insert(items.len()) } else { items.len() };
        if place == items.len() {
            items.push(Item { numbers: [0, 1].map(|own| (own == side).then_some(number)), ..Item::default() });
            self.lists.entry(holder).or_default().push(self.start..self.scanner.at);
        }
        Ok(&mut items[place])
    }

    /// What follows `=`.
    fn context(&mut self, holder: EditId, last: Option<Step>, path: &Path) -> Parsed<()> {
        let step = last.unwrap_or(Step::Offset(0));
        let own = |this: &mut Self| last.map_or(Ok(0), |step| this.child(holder, step));
        for clauses in 0.. {
            if self.scanner.eat("length") {
                let id = own(self)?;
                self.script[id].length = Some(self.scanner.number()?);
            } else if self.scanner.eat("&") {
                let id = own(self)?;
                let anchor = self.scanner.label(|scanner| {
                    let name = path.text(scanner.forest);
                    let name = crate::value::Content::Symbol(scanner.forest.buf.intern(&name));
                    Ok(scanner.forest.add(name))
                })?;
                if self.script[id].anchor.replace(anchor).is_some() {
                    return Err(self.wrong("this value has a label already"));
                }
            } else if self.scanner.eat("@") {
                self.item(holder, step, 0)?.key = Some(self.scanner.name()?);
            } else if self.scanner.eat("repeated") {
                self.item(holder, step, 0)?.is_repeated = true;
            } else if self.scanner.eat("is") {
                let leaf = Leaf { path: Path::default(), node: self.scanner.value()? };
                self.item(holder, step, 0)?.context.push(leaf);
            } else if self.scanner.eat("{") {
                let mut leaves = Vec::new();
                self.scanner.each("}", |scanner| {
                    let path = scanner.path()?;
                    scanner.expect(":")?;
                    scanner.value().map(|node| leaves.push(Leaf { path, node }))
                })?;
                self.item(holder, step, 0)?.context.append(&mut leaves);
            } else if clauses == 0 {
                return Err(self.scanner.expected("what tells this value, such as `{type: Ring}` or `@\"key\"`"));
            } else {
                break;
            }
        }
        Ok(())
    }

    /// A field or an item that only one side has.
    fn sole(&mut self, holder: EditId, step: Step, side: usize) -> Parsed<()> {
        let clash = self.wrong(CLASH);
        let is_new = if let Step::Field(name) = step {
            let value = self.scanner.value()?;
            let after = match self.scanner.eat("after") {
                true => Some(Some(self.scanner.name()?)),
                false => self.scanner.eat("first").then_some(None),
            };
            self.fields(holder)?.insert(name, Field::Sole { side, value, after }).is_none()
        } else {
            let key = self.scanner.eat("@").then(|| self.scanner.name()).transpose()?;
            let (value, is_repeated) = (self.scanner.value()?, self.scanner.eat("repeated"));
            let item = self.item(holder, step, side)?;
            let is_new = item.stays() && item.edit.is_none();
            (item.key, item.value, item.is_repeated) = (key.or(item.key), Some(value), is_repeated);
            is_new
        };
        if is_new { Ok(()) } else { Err(clash) }
    }

    fn hunk(&mut self, holder: EditId, offset: usize) -> Parsed<()> {
        let (clash, disorder) = (self.wrong(CLASH), self.wrong("this range starts before the last one ends"));
        let old = self.scanner.bytes()?;
        self.scanner.expect("->")?;
        let mut hunk = Hunk { offset, bytes: [old, self.scanner.bytes()?], context: Default::default() };
        if self.scanner.eat("between") {
            hunk.context = [self.scanner.bytes()?, self.scanner.bytes()?];
        }
        if self.hunks.insert(holder, offset + hunk.bytes[0].len()).is_some_and(|end| offset < end) {
            return Err(disorder);
        }
        match &mut self.script[holder].change {
            Change::Bytes(hunks) => hunks.push(hunk),
            change @ Change::None => *change = Change::Bytes(vec![hunk]),
            _ => return Err(clash),
        }
        Ok(())
    }

    /// Works out the new numbers of the items that stay, and checks all numbers against each other and the lengths.
    fn number_items(&mut self) -> Parsed<()> {
        for (&list, spans) in &self.lists {
            let Edit { length, change: Change::Items(items) | Change::Lines(items), .. } = &mut self.script[list]
            else {
                continue;
            };
            let wrong =
                |at: usize, message: &'static str| Malformed { message: message.into(), span: spans[at].clone() };
            let mut taken = FxHashSet::default();
            if let Some(at) = items.iter().position(|item| item.numbers[1].is_some_and(|new| !taken.insert(new))) {
                return Err(wrong(at, "another item gets the same new number"));
            }
            let [olds, news] = [0, 1].map(|side| Ranks::of(items, side));
            for (at, item) in items.iter_mut().enumerate() {
                if item.stays() {
                    item.numbers[1] = item.numbers[0].map(|old| news.number(olds.rank(old)));
                }
                let lengths = length.map(|old| [old, olds.rank(old) + news.others.len()]);
                if lengths.is_some_and(|lengths| (0..2).any(|side| item.numbers[side] >= Some(lengths[side]))) {
                    return Err(wrong(at, "this number lies beyond the `length` that the patch gives"));
                }
            }
        }
        Ok(())
    }
}
