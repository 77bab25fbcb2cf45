//! Writes the text of a patch.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Change, EditId, Field, Header, Hunk, Item, Script, VERSION, VERSION_KEY};
use crate::bytes::encoding::push_hex;
use crate::compare::forest::{Forest, Form, Matching, NodeId, Path, Step};
use crate::compare::snapshot::scalar::{push_name, push_scalar};
use crate::stack::with_stack;
use crate::value::Kind;
use crate::value::text::{self, escaped, push_quoted};

/// A line is broken at the first chance after so many bytes.
const WIDTH: usize = 96;
const BYTES_PER_LINE: usize = 48;

pub(super) fn print(header: &Header, script: &Script, forest: &Forest, matching: &Matching) -> String {
    let mut text = format!("{VERSION_KEY}: {VERSION}\n");
    for (key, value) in [("schema", &header.schema), ("type", &header.root_type), ("layout", &header.layout)] {
        value.iter().for_each(|value| _ = writeln!(text, "{key}: {}", escaped(value)));
    }
    let (path, labels) = Default::default();
    let mut printer = Printer { script, forest, matching, text: String::new(), line_start: 0, path, labels };
    printer.edit(0);
    // Only now is it known which values need labels.
    if !printer.labels.is_empty() {
        printer.text.clear();
        printer.edit(0);
    }
    text + &printer.text + "\nend\n"
}

struct Printer<'p> {
    script: &'p Script,
    forest: &'p Forest,
    matching: &'p Matching,
    text: String,
    line_start: usize,
    path: Path,
    /// The number of each value that a link leads to.
    labels: FxHashMap<NodeId, usize>,
}

impl Printer<'_> {
    fn start(&mut self, sign: char) {
        self.text.push('\n');
        self.line_start = self.text.len();
        _ = write!(self.text, "{sign} {}", escaped(&self.path.text(self.forest)));
    }

    fn wrap(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.push_str("    ");
    }

    fn space(&mut self) {
        if self.text.len() - self.line_start > WIDTH { self.wrap() } else { self.text.push(' ') }
    }

    fn word(&mut self, word: &str) {
        self.space();
        self.text.push_str(word);
    }

    fn inside(&mut self, step: Step, print: impl FnOnce(&mut Self)) {
        self.path.push(step);
        with_stack(self.path.depth(), || print(self));
        self.path.pop();
    }

    fn edit(&mut self, id: EditId) {
        let edit = &self.script[id];
        let label = edit.anchor.and_then(|anchor| self.labels.get(&anchor).copied());
        if edit.length.is_some() || label.is_some() {
            self.start('=');
            edit.length.into_iter().for_each(|length| self.word(&format!("length {length}")));
            label.into_iter().for_each(|label| self.word(&format!("&{label}")));
        }
        match &edit.change {
            Change::None => {}
            Change::Replace(both) => {
                self.start('~');
                for (side, &value) in both.iter().enumerate() {
                    self.text.push_str(["", " ->"][side]);
                    self.space();
                    self.value(value, 0);
                }
            }
            Change::Fields(fields) => {
                fields.iter().for_each(|(&name, field)| self.inside(Step::Field(name), |this| this.field(field)));
            }
            Change::Items(items) => items.iter().for_each(|item| self.item(item, Step::Item)),
            Change::Lines(items) => items.iter().for_each(|item| self.item(item, Step::Line)),
            Change::Bytes(hunks) => {
                hunks.iter().for_each(|hunk| self.inside(Step::Offset(hunk.offset), |this| this.hunk(hunk)));
            }
        }
    }

    fn field(&mut self, field: &Field) {
        let (side, value, after) = match *field {
            Field::Edited(id) => return self.edit(id),
            Field::Sole { side, value, after } => (side, value, after),
        };
        self.start(['-', '+'][side]);
        self.space();
        self.labelled(value, 0);
        match after {
            Some(Some(name)) => {
                self.word("after ");
                push_name(&mut self.text, self.forest.buf.text(name));
            }
            Some(None) => self.word("first"),
            None => {}
        }
    }

    fn item(&mut self, item: &Item, step: fn(usize) -> Step) {
        let [old, new] = item.numbers;
        self.inside(step(old.or(new).unwrap_or_default()), |this| {
            let has_context = item.key.is_some() || item.is_repeated || !item.context.is_empty();
            if item.value.is_some() || has_context {
                this.start(if item.value.is_none() { '=' } else { ['-', '+'][usize::from(old.is_none())] });
                this.identity(item);
            }
            if let Some(new) = new.filter(|_| item.is_moved) {
                this.start('>');
                this.word(&format!("-> {}", &Path(vec![step(new)]).text(this.forest)[1..]));
            }
            item.edit.into_iter().for_each(|id| this.edit(id));
        });
    }

    fn identity(&mut self, item: &Item) {
        if let Some(key) = item.key {
            self.word("@");
            push_quoted(&mut self.text, self.forest.buf.text(key));
        }
        match (&item.context[..], item.value) {
            (_, Some(value)) => {
                self.space();
                self.labelled(value, 0);
            }
            ([], _) => {}
            ([whole], _) if whole.path.depth() == 0 => {
                self.word("is ");
                self.value(whole.node, 0);
            }
            (leaves, _) => {
                for (at, leaf) in leaves.iter().enumerate() {
                    self.word(&format!(
                        "{}{}: ",
                        if at == 0 { "{" } else { "" },
                        escaped(&leaf.path.text(self.forest))
                    ));
                    self.value(leaf.node, 0);
                    self.text.push(if at + 1 == leaves.len() { '}' } else { ',' });
                }
            }
        }
        if item.is_repeated {
            self.word("repeated");
        }
    }

    fn hunk(&mut self, Hunk { bytes, context, .. }: &Hunk) {
        self.start('~');
        for (lead, bytes) in [("", &bytes[0]), ("-> ", &bytes[1]), ("between ", &context[0]), ("", &context[1])] {
            self.word(lead);
            self.bytes(bytes);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.text.push('<');
        for line in bytes.chunks(BYTES_PER_LINE) {
            if bytes.len() > BYTES_PER_LINE {
                self.wrap();
            }
            push_hex(&mut self.text, line, "");
        }
        self.text.push('>');
    }

    fn labelled(&mut self, node: NodeId, depth: u64) {
        if let Some(label) = self.labels.get(&node) {
            _ = write!(self.text, "&{label} ");
        }
        with_stack(depth, || self.value(node, depth + 1));
    }

    fn value(&mut self, node: NodeId, depth: u64) {
        let forest = self.forest;
        let brackets = match forest.form(node) {
            Form::Scalar => {
                return match forest.tree(node).kind() {
                    Kind::Bytes(bytes) => self.bytes(&bytes),
                    // Digits are read at the width of the field that they are for.
                    wide @ Kind::F64(number) if !number.is_nan() => text::push_scalar(&mut self.text, &wide),
                    other => push_scalar(&mut self.text, &other),
                };
            }
            Form::Link(target) => {
                let next = self.labels.len() + 1;
                let label = *self.labels.entry(self.matching.origin(target)).or_insert(next);
                return self.text.push_str(&format!("*{label}"));
            }
            Form::Struct => ['{', '}'],
            Form::List => ['[', ']'],
        };
        self.text.push(brackets[0]);
        for (at, part) in forest.parts(node).enumerate() {
            if at > 0 {
                self.text.push(',');
                self.space();
            }
            if let Some(name) = forest.tree(part).name().filter(|_| brackets[0] == '{') {
                push_name(&mut self.text, name);
                self.text.push_str(": ");
            }
            self.labelled(part, depth);
        }
        self.text.push(brackets[1]);
    }
}
