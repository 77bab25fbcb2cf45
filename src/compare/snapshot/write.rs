//! Writes a snapshot's values, each group in full at the end of the shortest path to it, and as a link elsewhere.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::lines::{ItemPrinter, Lines};
use super::long_array::LongArray;
use super::scalar::push_name;
use super::{Recording, Snapshot};
use crate::error::{DataError, Error};
use crate::stack::with_stack;
use crate::value::{self, Content, Key, Preview, Tree, Value, Walk};

const BUFFER_SIZE: usize = 64 << 10;

/// Where a group is written in full.
#[derive(Copy, Clone)]
struct Home {
    holder: usize,
    index: usize,
    level: usize,
}

impl Recording<'_> {
    /// Writes the lines that follow the header. It fails with an [`Error::Write`], or where a limit ends all reading.
    pub(crate) fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        let mut output = Output { lines: Lines::default(), out, limit: None };
        let root = self.graph.root();
        if self.has_parts(root) {
            Writer::new(self, &mut output).parts(root).map_err(Error::Write)?;
        } else {
            output.lines.scalar(&root.kind());
        }
        output.flush().map_err(Error::Write)?;
        output.limit.map_or(Ok(()), |limit| Err(limit.into()))
    }

    fn has_parts(&self, tree: Tree) -> bool {
        tree.identity().is_some_and(|group| tree.len() > 0 || self.long_arrays.contains_key(&group))
    }
}

/// Breadth first, so that each path is a shortest one.
fn homes(graph: &Snapshot) -> Vec<Home> {
    let mut homes = vec![None; graph.groups.len()];
    let nowhere = Home { holder: usize::MAX, index: 0, level: 0 };
    let mut waiting = VecDeque::from_iter(graph.root().identity().map(|root| (root, 0)));
    waiting.iter().for_each(|&(root, _)| homes[root] = Some(nowhere));
    while let Some((holder, level)) = waiting.pop_front() {
        for (index, entry) in graph.groups[holder].entries.iter().enumerate() {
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

struct Output<'o> {
    lines: Lines,
    out: &'o mut dyn Write,
    limit: Option<DataError>,
}

impl Output<'_> {
    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.lines.text)?;
        self.lines.text.clear();
        Ok(())
    }
}

struct Writer<'w, 'd, 'o> {
    recording: &'w Recording<'d>,
    homes: Vec<Home>,
    /// The groups being written, from the root down.
    open: Vec<usize>,
    output: &'w mut Output<'o>,
}

impl<'w, 'd, 'o> Writer<'w, 'd, 'o> {
    fn new(recording: &'w Recording<'d>, output: &'w mut Output<'o>) -> Self {
        Writer { recording, homes: homes(&recording.graph), open: Vec::new(), output }
    }

    fn parts(&mut self, group: Tree) -> io::Result<()> {
        let Some(id) = group.identity() else { return Ok(()) };
        if let Some(&array) = self.recording.long_arrays.get(&id) {
            let mut walk = Walk::new(array.value);
            walk.write_children(array.value, 0, &mut Items { array, output: self.output })?;
            self.output.limit = self.output.limit.take().or(walk.limit().cloned());
            return Ok(());
        }
        self.open.push(id);
        for (index, part) in group.parts().enumerate() {
            self.output.lines.label(part.name(), group.is_list());
            match part.identity().filter(|_| self.recording.has_parts(part)) {
                Some(inner) if (self.homes[inner].holder, self.homes[inner].index) == (id, index) => {
                    self.output.lines.level += 1;
                    with_stack(self.output.lines.level as u64, || self.parts(part))?;
                    self.output.lines.level -= 1;
                }
                Some(inner) => self.link(inner),
                None => self.output.lines.scalar(&part.kind()),
            }
            if self.output.lines.text.len() >= BUFFER_SIZE {
                self.output.flush()?;
            }
        }
        self.open.pop();
        Ok(())
    }

    /// Writes the way to a group's home, from the nearest group that holds both it and this line.
    fn link(&mut self, mut target: usize) {
        let (graph, mut steps) = (&self.recording.graph, Vec::new());
        while self.open.get(self.homes[target].level) != Some(&target) {
            steps.push(self.homes[target]);
            target = self.homes[target].holder;
        }
        self.output.lines.end_with(|line| {
            line.push_str("-> ");
            let start = line.len();
            match self.homes[target].level {
                0 if steps.is_empty() => line.push_str("_root"),
                0 => {}
                level => _ = write!(line, "^{}", self.open.len() - level),
            }
            for step in steps.iter().rev() {
                let holder = &graph.groups[step.holder];
                match holder.entries[step.index].name.filter(|_| !holder.is_array).map(|name| graph.text(name)) {
                    None => _ = write!(line, "[{}]", step.index),
                    Some(name) => {
                        if line.len() > start || name == "_root" {
                            line.push('.');
                        }
                        push_name(line, name);
                    }
                }
            }
        });
    }
}

/// The items of a long array. One that no printer takes is recorded by itself.
struct Items<'w, 'd, 'o> {
    array: LongArray<'d>,
    output: &'w mut Output<'o>,
}

impl<'d> value::Writer<'d> for Items<'_, 'd, '_> {
    type Printer = ItemPrinter;

    fn child(&mut self, _: &mut Walk<'d>, _: Key, item: Value<'d>) -> io::Result<()> {
        match Recording::of_item(self.array.value, item) {
            Ok(recording) => Writer::new(&recording, self.output).parts(recording.graph.root())?,
            Err(limit) => _ = self.output.limit.get_or_insert(limit),
        }
        Ok(())
    }

    fn printer(&mut self, preview: &Preview) -> Option<ItemPrinter> {
        (!self.array.has_keys).then(|| ItemPrinter::new(preview, self.output.lines.level))
    }

    fn printed(&mut self, text: &[u8]) -> io::Result<()> {
        if text.len() < BUFFER_SIZE / 2 && self.output.lines.text.len() < BUFFER_SIZE {
            return self.output.lines.text.write_all(text);
        }
        self.output.flush()?;
        self.output.out.write_all(text)
    }
}
