//! Patches: the changes between two files as text, with enough context to make them in a third.
//!
//! `make` finds the changes and `context` picks what is to identify their items. `print` and `parse` are the text.
//! `apply` makes the changes in a tree, with `locate` to find items, and `items` and `bytes` to edit lists and bytes.

mod apply;
mod bytes;
mod context;
mod items;
mod locate;
mod make;
mod parse;
mod print;
mod scan;

use indexmap::IndexMap;

pub(crate) use self::apply::{Applied, Direction};
pub(crate) use self::make::make;
use super::forest::{Forest, Leaf, NodeId};
use super::snapshot::Malformed;
use crate::value::TextId;

const VERSION_KEY: &str = "decode-patch";
const VERSION: &str = "1";

/// A text that has been found to be a patch.
pub(crate) struct Patch<'t> {
    pub(crate) header: Header,
    text: &'t str,
}

/// How the files were read.
#[derive(Clone, Default)]
pub(crate) struct Header {
    /// Its name in the library, or else the name of its file.
    pub(crate) schema: Option<String>,
    pub(crate) root_type: Option<String>,
    /// Only a patch with whole runs of bytes has one, since nothing converts those.
    pub(crate) layout: Option<String>,
}

impl<'t> Patch<'t> {
    pub(crate) fn parse(text: &'t str) -> Result<Self, Malformed> {
        parse::parse(text, &mut Forest::default()).map(|(header, _)| Patch { header, text })
    }
}

/// An edit script, as a tree like that of the values. The first edit is the root's. In each pair, the old side is first.
type Script = Vec<Edit>;
type EditId = usize;

/// What happens to a value that both sides have.
#[derive(Default)]
struct Edit {
    /// What the patch's links lead to, where they mean this value.
    anchor: Option<NodeId>,
    /// How many items, lines or bytes the old value has.
    length: Option<usize>,
    change: Change,
}

#[derive(Default)]
enum Change {
    #[default]
    None,
    Replace([NodeId; 2]),
    Fields(IndexMap<TextId, Field>),
    Items(Vec<Item>),
    Lines(Vec<Item>),
    Bytes(Vec<Hunk>),
}

enum Field {
    Edited(EditId),
    /// Only one side has it. An entry of a map says which one it comes after, if any.
    Sole {
        side: usize,
        value: NodeId,
        after: Option<Option<TextId>>,
    },
}

/// An item that is changed, or is context for one that is.
#[derive(Default)]
struct Item {
    /// None on a side that lacks it.
    numbers: [Option<usize>; 2],
    is_moved: bool,
    key: Option<TextId>,
    /// Some of its values that stay as they are.
    context: Vec<Leaf>,
    /// Other items of the list look the same.
    is_repeated: bool,
    /// All of it, if only one side has it.
    value: Option<NodeId>,
    edit: Option<EditId>,
}

impl Item {
    /// Whether both sides have it, in the same order.
    fn stays(&self) -> bool {
        self.value.is_none() && !self.is_moved
    }
}

/// A range of bytes, and what takes its place.
struct Hunk {
    /// In the old bytes.
    offset: usize,
    bytes: [Vec<u8>; 2],
    /// Some bytes before it, and some after.
    context: [Vec<u8>; 2],
}

/// Converts between an item's number on one side and its rank among the items that stay.
struct Ranks {
    /// The numbers of that side's other items, rising.
    others: Vec<usize>,
}

impl Ranks {
    fn of(items: &[Item], side: usize) -> Ranks {
        let mut others =
            Vec::from_iter(items.iter().filter(|item| !item.stays()).filter_map(|item| item.numbers[side]));
        others.sort_unstable();
        Ranks { others }
    }

    /// How many items that stay come before this number.
    fn rank(&self, number: usize) -> usize {
        number - self.others.partition_point(|&other| other < number)
    }

    fn number(&self, rank: usize) -> usize {
        let (mut low, mut high) = (0, self.others.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.others[middle] - middle <= rank { low = middle + 1 } else { high = middle }
        }
        rank + low
    }
}
