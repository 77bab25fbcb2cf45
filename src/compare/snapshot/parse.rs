//! Reads the text of a snapshot.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::FENCE;
use super::scalar::{self, Complaint, take_name};
use super::{Content, Entry, Header, Snapshot, TextId};

/// What is wrong with a snapshot, and in which bytes of its text.
#[derive(Debug)]
pub(crate) struct Malformed {
    pub(crate) message: Complaint,
    pub(crate) span: Range<usize>,
}

#[derive(Copy, Clone)]
struct Line<'t> {
    start: usize,
    text: &'t str,
}

impl Line<'_> {
    fn malformed(self, message: impl Into<Complaint>) -> Malformed {
        Malformed { message: message.into(), span: self.start..self.start + self.text.len() }
    }
}

/// The lines that hold anything, without their ends: LF or CRLF.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.split('\n').scan(0, |next, text| {
        let start = std::mem::replace(next, *next + text.len() + 1);
        Some(Line { start, text: text.trim_ascii_end() })
    });
    lines.filter(|line| !line.text.is_empty())
}

/// Reads a text that [`is_snapshot`](super::is_snapshot) has passed.
pub(crate) fn parse(text: &str) -> Result<(Header, Snapshot), Malformed> {
    let mut lines = lines(text);
    let header = read_header(&mut lines)?;
    let mut parser = Parser { waiting: true, ..Parser::default() };
    let mut last = Line { start: text.len(), text: "" };
    for line in lines {
        parser.line(line).map_err(|message| line.malformed(message))?;
        last = line;
    }
    if parser.waiting {
        return Err(last.malformed("the text ends where a value should follow"));
    }
    Ok((header, parser.finish()?))
}

#[cfg(feature = "cli")]
impl Header {
    /// Reads only as far as the header goes.
    pub(crate) fn parse(text: &str) -> Result<Header, Malformed> {
        read_header(&mut lines(text))
    }
}

fn read_header<'t>(lines: &mut impl Iterator<Item = Line<'t>>) -> Result<Header, Malformed> {
    let mut header = Header::default();
    let first = lines.next().unwrap_or(Line { start: 0, text: "" });
    for line in lines {
        if line.text == FENCE {
            return Ok(header);
        }
        header.read(line.text).map_err(|message| line.malformed(message))?;
    }
    Err(first.malformed("the header has no `---` to end it"))
}

/// An entry that stands for a group which is written elsewhere.
struct Link<'t> {
    line: Line<'t>,
    holder: usize,
    index: usize,
    /// The group that `steps` start from.
    from: usize,
    steps: &'t str,
}

#[derive(Default)]
struct Parser<'t> {
    snapshot: Snapshot,
    /// The groups that the last line is in, from the root down.
    open: Vec<usize>,
    /// The last entry, or the root, has no value yet.
    waiting: bool,
    /// The bytes that a further row would add to.
    rows: Option<usize>,
    links: Vec<Link<'t>>,
    /// The place of each field in its struct.
    fields: FxHashMap<(usize, TextId), usize>,
    indexed: FxHashSet<usize>,
}

impl<'t> Parser<'t> {
    fn line(&mut self, line: Line<'t>) -> Result<(), Complaint> {
        let (mut level, mut rest) = indentation(line.text)?;
        let rows = self.rows.take();
        let first_level = level;
        loop {
            let (is_item, name, after) = match rest.strip_prefix("- ").or((rest == "-").then_some("")) {
                Some(after) => match after.strip_prefix('@').map(take_name).transpose()?.flatten() {
                    Some((key, after)) => (true, Some(key), after),
                    None => (true, None, after),
                },
                None => match take_name(rest)? {
                    Some((name, after)) if after.starts_with(':') => (false, Some(name), &after[1..]),
                    _ => break,
                },
            };
            self.entry(level, is_item, name.as_deref())?;
            (level, rest) = (level + 1, after.trim_ascii_start());
        }
        match rows.filter(|_| level == first_level) {
            _ if rest.is_empty() => {}
            _ if level != self.open.len() => return Err("this value has no name or dash before it".into()),
            Some(bytes) => {
                self.snapshot.bytes[bytes].extend(scalar::bytes(rest)?);
                self.rows = rows;
            }
            None if !self.waiting => return Err("this value has no name or dash before it".into()),
            None => match rest.strip_prefix("-> ") {
                Some(path) => self.link(line, path)?,
                None => {
                    let content = self.snapshot.parse_scalar(rest)?;
                    self.rows = if let Content::Bytes(bytes) = content { Some(bytes) } else { None };
                    self.fill(content);
                }
            },
        }
        Ok(())
    }

    fn entry(&mut self, level: usize, is_item: bool, name: Option<&str>) -> Result<(), Complaint> {
        match (self.waiting, level.cmp(&self.open.len())) {
            (true, std::cmp::Ordering::Equal) => {
                let group = self.snapshot.add_group(is_item);
                self.fill(Content::Group(group));
                self.open.push(group);
            }
            (true, std::cmp::Ordering::Less) => return Err("the line before this one has no value".into()),
            (false, std::cmp::Ordering::Less) => self.open.truncate(level + 1),
            _ => return Err("this line is indented too far".into()),
        }
        let name = name.map(|name| self.snapshot.intern(name));
        let group = &mut self.snapshot.groups[self.open[level]];
        if group.is_array != is_item {
            return Err("fields and items cannot be mixed".into());
        }
        group.entries.push(Entry { name, content: Content::Null });
        self.waiting = true;
        Ok(())
    }

    /// Gives a value to what is waiting for one.
    fn fill(&mut self, content: Content) {
        match self.open.last().and_then(|&group| self.snapshot.groups[group].entries.last_mut()) {
            Some(entry) => entry.content = content,
            None => self.snapshot.set_root(content),
        }
        self.waiting = false;
    }

    fn link(&mut self, line: Line<'t>, path: &'t str) -> Result<(), Complaint> {
        let (level, steps) = match path.strip_prefix('^').map(take_number) {
            Some((up, steps)) => (up.and_then(|up| self.open.len().checked_sub(up)), steps),
            None => (Some(0), if path == "_root" { "" } else { path }),
        };
        let ends = level.and_then(|level| self.open.get(level)).zip(self.open.last());
        let (&from, &holder) = ends.ok_or("this link leads out of the snapshot")?;
        self.links.push(Link { line, holder, index: self.snapshot.groups[holder].entries.len() - 1, from, steps });
        self.waiting = false;
        Ok(())
    }

    fn finish(mut self) -> Result<Snapshot, Malformed> {
        for link in std::mem::take(&mut self.links) {
            let target = self.follow(link.from, link.steps);
            let target = target.ok_or_else(|| link.line.malformed("this link leads to no struct or array"))?;
            self.snapshot.groups[link.holder].entries[link.index].content = Content::Group(target);
        }
        Ok(self.snapshot)
    }

    fn follow(&mut self, mut group: usize, mut steps: &str) -> Option<usize> {
        while !steps.is_empty() {
            let entries = &self.snapshot.groups[group].entries;
            let index;
            (index, steps) = match steps.strip_prefix('[').map(take_number) {
                Some((index, after)) => (index?, after.strip_prefix(']')?),
                None => {
                    if self.indexed.insert(group) {
                        let names = entries.iter().enumerate().filter_map(|(at, entry)| Some((entry.name?, at)));
                        self.fields.extend(names.map(|(name, at)| ((group, name), at)));
                    }
                    let (name, after) = take_name(steps.strip_prefix('.').unwrap_or(steps)).ok()??;
                    (*self.fields.get(&(group, TextId(self.snapshot.texts.get_index_of(&*name)? as u32)))?, after)
                }
            };
            let Content::Group(inner) = entries.get(index)?.content else { return None };
            group = inner;
        }
        Some(group)
    }
}

/// A line's level, and what follows its indentation.
fn indentation(line: &str) -> Result<(usize, &str), Complaint> {
    if let Some((level, rest)) = line.strip_prefix('#').map(take_number) {
        return Ok((level.ok_or("expected a level after `#`")?, rest.trim_ascii_start()));
    }
    let rest = line.trim_start_matches(' ');
    match line.len() - rest.len() {
        spaces if spaces % 2 == 0 => Ok((spaces / 2, rest)),
        _ => Err("a level is indented by two spaces".into()),
    }
}

fn take_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (digits.parse().ok(), rest)
}
