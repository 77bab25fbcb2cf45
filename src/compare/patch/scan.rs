//! Reads the tokens, paths and values of a patch. White space and line breaks between tokens mean nothing.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bytes::text_file::integer;
use crate::compare::forest::{Attributes, Forest, NodeId, Path, Step};
use crate::compare::snapshot::Malformed;
use crate::compare::snapshot::scalar::{self, Complaint, take_name};
use crate::ir::in_range;
use crate::stack::with_stack;
use crate::value::{Content, TextId};

/// Values may nest so deep.
const DEEPEST: u64 = 100_000;
/// No number or length is greater, so sums of them cannot overflow.
const GREATEST: usize = usize::MAX >> 2;

pub(super) type Parsed<T> = Result<T, Malformed>;

pub(super) struct Scanner<'t, 'f> {
    text: &'t str,
    pub(super) at: usize,
    pub(super) forest: &'f mut Forest,
    labels: FxHashMap<&'t str, NodeId>,
    /// Each link's group, and where its label is.
    links: Vec<(usize, Range<usize>)>,
}

impl<'t, 'f> Scanner<'t, 'f> {
    pub(super) fn new(text: &'t str, at: usize, forest: &'f mut Forest) -> Self {
        Scanner { text, at, forest, labels: FxHashMap::default(), links: Vec::new() }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Goes past white space and comments, and gives what follows.
    pub(super) fn next(&mut self) -> &'t str {
        let mut rest = self.rest().trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        self.at = self.text.len() - rest.len();
        rest
    }

    /// An error about all that was read since `start`.
    pub(super) fn since(&self, start: usize, message: impl Into<Complaint>) -> Malformed {
        Malformed { message: message.into(), span: start..self.at }
    }

    pub(super) fn expected(&mut self, what: &str) -> Malformed {
        let token = self.next().split(char::is_whitespace).next().unwrap_or_default();
        if token.is_empty() {
            let end = self.text.trim_end().len();
            return Malformed { message: format!("it is cut short: expected {what}").into(), span: end..end };
        }
        Malformed { message: format!("expected {what}").into(), span: self.at..self.at + token.len() }
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_word = token.ends_with(char::is_alphabetic);
        let after = self.next().strip_prefix(token).filter(|after| !(is_word && after.starts_with(is_in_word)));
        self.at += after.map_or(0, |_| token.len());
        after.is_some()
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        let is_there = self.eat(token) || (token == "->" && self.eat("→"));
        if is_there { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        let rest = self.next();
        let taken = &rest[..rest.find(|c| !test(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub(super) fn number(&mut self) -> Parsed<usize> {
        let start = self.at;
        let number = integer(self.take_while(is_in_word)).and_then(|number| usize::try_from(number).ok());
        number.filter(|&number| number <= GREATEST).ok_or_else(|| {
            self.at = start;
            self.expected("a number")
        })
    }

    /// A word, or a text in quotes.
    pub(super) fn name(&mut self) -> Parsed<TextId> {
        if !self.next().starts_with('"') {
            let word = self.take_while(is_in_word);
            return if word.is_empty() { Err(self.expected("a name")) } else { Ok(self.forest.buf.intern(word)) };
        }
        let (start, rest) = (self.at, self.rest());
        let taken = take_name(rest).map(Option::unwrap_or_default).and_then(|(name, after)| {
            let written = &rest[..rest.len() - after.len()];
            if written.contains('\n') { Err("the closing quote is missing".into()) } else { Ok((name, written)) }
        });
        let line = || start..start + rest.find('\n').unwrap_or(rest.len());
        let (name, written) = taken.map_err(|message| Malformed { message, span: line() })?;
        self.at += written.len();
        Ok(self.forest.buf.intern(&name))
    }

    pub(super) fn path(&mut self) -> Parsed<Path> {
        let mut path = Path::default();
        if !(self.next().starts_with('[') || self.eat("_root")) {
            match self.rest().starts_with("_[") {
                true => self.at += 1,
                false => path.push(Step::Field(self.name()?)),
            }
        }
        loop {
            path.push(match self.rest().chars().next() {
                Some('.') if self.eat(".") => Step::Field(self.name()?),
                Some('[') => self.index()?,
                _ => return Ok(path),
            });
        }
    }

    /// A step in brackets.
    pub(super) fn index(&mut self) -> Parsed<Step> {
        self.expect("[")?;
        let start = self.at;
        let step = match () {
            () if self.next().starts_with('"') => Step::Field(self.name()?),
            () if self.eat("+") => Step::Offset(self.number()?),
            () if self.eat("line") => {
                Step::Line(self.number()?.checked_sub(1).ok_or_else(|| self.since(start, "lines count from 1"))?)
            }
            () => Step::Item(self.number()?),
        };
        self.expect("]").map(|()| step)
    }

    pub(super) fn bytes(&mut self) -> Parsed<Vec<u8>> {
        self.expect("<")?;
        let start = self.at - 1;
        let digits = self.take_while(|c| c.is_ascii_hexdigit() || c.is_whitespace());
        if !self.eat(">") {
            return Err(self.expected("a hex digit or `>`"));
        }
        let joined = String::from_iter(["<"].into_iter().chain(digits.split_whitespace()).chain([">"]));
        scalar::bytes(&joined).map_err(|message| Malformed { message, span: start..start + 1 })
    }

    /// Reads what follows an `&`, and has that label stand for what `make` gives.
    pub(super) fn label(&mut self, make: impl FnOnce(&mut Self) -> Parsed<NodeId>) -> Parsed<NodeId> {
        let label = self.label_name()?;
        let node = make(self)?;
        match self.labels.insert(&self.text[label.clone()], node) {
            None => Ok(node),
            Some(_) => Err(Malformed { message: "another value has this label".into(), span: label }),
        }
    }

    fn label_name(&mut self) -> Parsed<Range<usize>> {
        match self.take_while(is_in_word).len() {
            0 => Err(self.expected("a label")),
            length => Ok(self.at - length..self.at),
        }
    }

    /// Aims each link at the value with its label.
    pub(super) fn link(self) -> Parsed<()> {
        for (group, span) in self.links {
            let target = self.labels.get(&self.text[span.clone()]);
            self.forest.aim(group, *target.ok_or(Malformed { message: "no value has this label".into(), span })?);
        }
        Ok(())
    }

    pub(super) fn value(&mut self) -> Parsed<NodeId> {
        let group = self.forest.buf.add_group(true);
        self.part(group, None, 0)
    }

    /// Reads the parts up to `close`, with commas between them.
    pub(super) fn each(&mut self, close: &str, mut part: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.eat(close) {
            part(self)?;
            if !self.eat(",") && !self.next().starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    fn part(&mut self, holder: usize, name: Option<TextId>, depth: u64) -> Parsed<NodeId> {
        let read = |this: &mut Self| {
            let is_partial = this.next().starts_with('{');
            let content = with_stack(depth, || this.content(depth + 1))?;
            let node = this.forest.push(holder, name, content);
            this.forest.mark(node, Attributes { is_partial, ..Attributes::default() });
            Ok(node)
        };
        if self.eat("&") { self.label(read) } else { read(self) }
    }

    fn content(&mut self, depth: u64) -> Parsed<Content> {
        match self.next().chars().next() {
            _ if depth > DEEPEST => Err(self.expected(&format!("values that nest at most {DEEPEST} deep"))),
            Some(open @ ('{' | '[')) => {
                self.at += 1;
                let (group, mut names) = (self.forest.buf.add_group(open == '['), FxHashSet::default());
                self.each(if open == '[' { "]" } else { "}" }, |this| {
                    this.next();
                    let (start, name) = (this.at, (open == '{').then(|| this.name()).transpose()?);
                    if name.is_some_and(|name| !names.insert(name)) {
                        return Err(this.since(start, "this field is given twice"));
                    }
                    name.map(|_| this.expect(":")).transpose()?;
                    this.part(group, name, depth).map(drop)
                })?;
                Ok(Content::Group(group))
            }
            Some('*') => {
                self.at += 1;
                let (group, label) = (self.forest.buf.add_group(false), self.label_name()?);
                self.links.push((group, label));
                Ok(Content::Group(group))
            }
            Some('"') => self.name().map(Content::Text),
            Some('<') => self.bytes().map(|bytes| self.forest.buf.add_bytes(bytes)),
            Some('(') => self.flags(),
            _ => self.word(),
        }
    }

    fn flags(&mut self) -> Parsed<Content> {
        self.at += 1;
        let (mut names, mut rest) = (Vec::new(), 0);
        while !self.eat(")") {
            if self.next().starts_with(|c: char| c.is_ascii_digit() || c == '-') {
                let bits = integer(self.take_while(|c| is_in_word(c) || c == '-'));
                rest |= bits.ok_or_else(|| self.expected("flags, such as `(a | b | 16)`"))?;
            } else {
                names.push(self.name()?);
            }
            self.eat("|");
        }
        Ok(Content::Flags(self.forest.buf.flags.insert_full((names, rest)).0))
    }

    /// A number, or a name.
    fn word(&mut self) -> Parsed<Content> {
        let start = self.at;
        let mut word = self.take_while(|c| is_in_word(c) || "+-.()".contains(c));
        if self.rest().starts_with('>') && word.ends_with('-') {
            (word, self.at) = (&word[..word.len() - 1], self.at - 1);
        }
        let is_number = word.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit());
        match (integer(word), word.parse().ok().zip(word.parse().ok())) {
            _ if word.is_empty() => Err(self.expected("a value")),
            (Some(value), _) if in_range(value) => Ok(Content::integer(value)),
            (None, Some((narrow, wide))) if is_number && word.contains(['.', 'e', 'E']) => {
                Ok(Content::Decimal(narrow, wide))
            }
            _ => self.forest.buf.parse_scalar(word).map_err(|message| self.since(start, message)),
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
