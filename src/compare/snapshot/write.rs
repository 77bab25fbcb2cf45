//! Writes a snapshot's values, one to a line.
//!
//! Lines hold no item numbers, so that an inserted item changes no line but its own.

use std::collections::VecDeque;
use std::fmt::Write;

use super::scalar::{push_bytes, push_name};
use super::{Content, Entry, Snapshot};
use crate::interp::with_stack;
use crate::output::text::push_quoted;

const BYTES_PER_LINE: usize = 32;
/// A deeper line starts with its level, so that a long linked list's text is linear in its length.
const DEEPEST_INDENT: usize = 32;

/// Where a group is written in full: at the end of the shortest path to it.
#[derive(Copy, Clone)]
struct Home {
    holder: usize,
    index: usize,
    level: usize,
}

impl Snapshot {
    /// Adds the lines that follow the header.
    pub(crate) fn write(&self, text: &mut String) {
        let mut writer = Writer { snapshot: self, homes: self.homes(), open: Vec::new(), text };
        match self.root().content() {
            Content::Group(root) if !self.groups[root].entries.is_empty() => writer.group(root, false),
            Content::Bytes(bytes) if self.bytes[bytes].len() > BYTES_PER_LINE => writer.rows(&self.bytes[bytes]),
            scalar => {
                self.push_scalar(text, scalar);
                text.push('\n');
            }
        }
    }

    fn homes(&self) -> Vec<Home> {
        let mut homes = vec![None; self.groups.len()];
        let nowhere = Home { holder: usize::MAX, index: 0, level: 0 };
        let mut waiting = VecDeque::from_iter(self.root().identity().map(|root| (root, 0)));
        waiting.iter().for_each(|&(root, _)| homes[root] = Some(nowhere));
        while let Some((holder, level)) = waiting.pop_front() {
            for (index, entry) in self.groups[holder].entries.iter().enumerate() {
                if let Content::Group(group) = entry.content
                    && homes[group].is_none()
                {
                    homes[group] = Some(Home { holder, index, level: level + 1 });
                    waiting.push_back((group, level + 1));
                }
            }
        }
        homes.into_iter().map(|home| home.unwrap_or(nowhere)).collect()
    }
}

struct Writer<'w> {
    snapshot: &'w Snapshot,
    homes: Vec<Home>,
    /// The groups being written, from the root down.
    open: Vec<usize>,
    text: &'w mut String,
}

impl Writer<'_> {
    /// `continues` is set where the first entry goes on the line of an item's dash.
    fn group(&mut self, id: usize, continues: bool) {
        let (snapshot, level) = (self.snapshot, self.open.len());
        let group = &snapshot.groups[id];
        self.open.push(id);
        for (index, &Entry { name, content }) in group.entries.iter().enumerate() {
            if index > 0 || !continues {
                self.indent(level);
            }
            match (group.is_array, name.map(|name| snapshot.text(name))) {
                (true, None) => self.text.push('-'),
                (true, Some(key)) => {
                    self.text.push_str("- @");
                    push_quoted(self.text, key);
                }
                (false, name) => {
                    push_name(self.text, name.unwrap_or_default());
                    self.text.push(':');
                }
            }
            match content {
                Content::Group(inner) if !snapshot.groups[inner].entries.is_empty() => {
                    if (self.homes[inner].holder, self.homes[inner].index) == (id, index) {
                        self.text.push(if name.is_none() { ' ' } else { '\n' });
                        with_stack(level as u64, || self.group(inner, name.is_none()));
                    } else {
                        self.link(inner);
                    }
                }
                Content::Bytes(bytes) if snapshot.bytes[bytes].len() > BYTES_PER_LINE => {
                    self.text.push('\n');
                    self.rows(&snapshot.bytes[bytes]);
                }
                scalar => {
                    self.text.push(' ');
                    snapshot.push_scalar(self.text, scalar);
                    self.text.push('\n');
                }
            }
        }
        self.open.pop();
    }

    fn indent(&mut self, level: usize) {
        if level > DEEPEST_INDENT {
            _ = write!(self.text, "#{level} ");
        } else {
            (0..level).for_each(|_| self.text.push_str("  "));
        }
    }

    fn rows(&mut self, bytes: &[u8]) {
        for row in bytes.chunks(BYTES_PER_LINE) {
            self.indent(self.open.len());
            push_bytes(self.text, row);
            self.text.push('\n');
        }
    }

    /// Writes the way to a group's home, from the nearest group that holds both it and this line.
    fn link(&mut self, mut target: usize) {
        let mut steps = Vec::new();
        while self.open.get(self.homes[target].level) != Some(&target) {
            steps.push(self.homes[target]);
            target = self.homes[target].holder;
        }
        self.text.push_str(" -> ");
        let start = self.text.len();
        match self.homes[target].level {
            0 if steps.is_empty() => self.text.push_str("_root"),
            0 => {}
            level => _ = write!(self.text, "^{}", self.open.len() - level),
        }
        for step in steps.iter().rev() {
            let holder = &self.snapshot.groups[step.holder];
            match holder.entries[step.index].name.filter(|_| !holder.is_array).map(|name| self.snapshot.text(name)) {
                None => _ = write!(self.text, "[{}]", step.index),
                Some(name) => {
                    if self.text.len() > start || name == "_root" {
                        self.text.push('.');
                    }
                    push_name(self.text, name);
                }
            }
        }
        self.text.push('\n');
    }
}
