//! What to say where a result does not read as the tree has it.

use crate::edit::refusal::Refusal;
use crate::edit::tree::{self, Tree, TreeBuf};
use crate::interp::Val;
use crate::ir::Length;
use crate::value::text::{counted, push_scalar};
use crate::value::{Kind, Value};

/// A longer value is not quoted.
const LONGEST_QUOTED: usize = 60;

pub(super) const OVERLAPS: &str =
    "it shares bytes with a value that was edited; edit both so that they agree, or leave this one out of the tree";

fn spelt(kind: &Kind) -> String {
    let mut text = String::new();
    push_scalar(&mut text, kind);
    text
}

/// The note on a count, a size or an offset that was worked out again.
pub(super) fn adjustment(value: Value, kind: &Kind, tree: Tree) -> String {
    format!("{} is now {}, not {}", value.path(), spelt(kind), tree.spelling().unwrap_or_default())
}

pub(super) fn mismatch(value: Value, kind: &Kind, tree: Tree) -> Refusal {
    let asked = if tree.is_list() { counted(tree.len() as u64, "item") } else { tree.describe() };
    let message = match (kind, spelt(kind)) {
        (Kind::Error(error), _) => format!("the result would not read back: {}", error.message),
        (Kind::Array | Kind::Map, _) => format!("it would read back as {}, not {asked}", counted(value.len(), "item")),
        (Kind::Struct, _) => format!("it would read back as a struct, not {asked}"),
        (_, found) if found.len() > LONGEST_QUOTED => "it would read back differently".to_owned(),
        (_, found) => format!("it would read back as {found}, not {asked}"),
    };
    let refusal = length_advice(value).into_iter().fold(Refusal::new(message), Refusal::with_help);
    refusal.about(&value.path()).at(tree.span())
}

/// A value that an assignment to another would change.
pub(super) fn side_effect(old: Value, new: Option<Value>, shares_a_tail: bool) -> Refusal {
    let refusal = match new {
        Some(new) => mismatch(new, &new.kind(), TreeBuf::build(|buf| buf.add_value(old)).root()),
        None => Refusal::new("it would not be read back").about(&old.path()),
    };
    let help = "it shares its last bytes with the text that was set; to change both, encode a tree in which they agree";
    if shares_a_tail { refusal.with_help(help) } else { refusal }
}

pub(super) fn misdirected(pointer: Value, tree: Tree) -> Refusal {
    let path = tree.reference().unwrap_or_default();
    let refusal = match pointer.kind() {
        Kind::Error(error) => Refusal::new(format!("aimed at `{path}`, it would not read back: {}", error.message)),
        Kind::Null => Refusal::new(format!("the offset of `{path}` is what this pointer takes for null")),
        _ => Refusal::new(format!("it cannot lead to `{path}`")).with_help("a pointer stays within its own data"),
    };
    refusal.about(&pointer.path()).at(tree.span())
}

/// What decides the length of an array that has no count.
fn length_advice(value: Value) -> Option<&'static str> {
    let Val::Array(array) = value.child.node.val else { return None };
    match value.document.run(|machine| machine.array_shape(array))?.length {
        Length::Until(_) => Some("it ends with the first item that meets its `until`, so that one must come last"),
        Length::While(_) => Some("it goes on as long as its `while` is true, so change what that tests too"),
        Length::Each(_) => Some("it has one item for each that its `for` goes through, so change that too"),
        _ => None,
    }
}

/// A map's entry that the tree does not have by that name.
pub(super) fn unnamed(entry: Value, map: Tree) -> Refusal {
    Refusal::new("it would read back under a name that the tree does not have")
        .with_help("the schema works out each entry's name, so keep the name and the fields that give it alike")
        .about(&entry.path())
        .at(map.span())
}

/// The first of a tree's entries that the value lacks. With `before`, only its first so many fields count.
pub(super) fn leftover<'t>(
    value: Value,
    mut entries: impl Iterator<Item = Tree<'t>>,
    before: Option<usize>,
) -> Option<Refusal> {
    let (program, shown) = (value.document.schema.program(), value.entries());
    let fields = match value.child.node.val {
        Val::Struct(frame) => &program[value.document.run(|machine| machine.struct_id(frame))].fields[..],
        _ => &[],
    };
    entries.find_map(|part| {
        let name = part.name().unwrap_or_default();
        let refusal = match fields.iter().take(before.unwrap_or(usize::MAX)).find(|field| field.name == name) {
            None if before.is_some() => return None,
            _ if shown.iter().any(|(known, _)| known == name) => return None,
            Some(field) if part.is_null() || program.is_computed(field.shape) => return None,
            Some(field) if field.optional && tree::found(part).is_none() => return None,
            Some(field) if field.shown => Refusal::new(format!("`{name}` would not be read back"))
                .with_help("the schema leaves it out where the other fields are as they are here"),
            Some(_) => Refusal::new(format!("the schema hides `{name}`, so a tree cannot give it")),
            None => Refusal::new(format!("`{}` has no field `{name}`", value.type_name()))
                .suggesting(name, shown.iter().map(|(known, _)| known.as_str())),
        };
        Some(refusal.about(&value.path()).at(part.key_span()))
    })
}
