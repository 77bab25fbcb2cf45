//! The flat tables that hold what has been read.
//!
//! Records are only appended, so all that was read since a [`Mark`] is freed by cutting the
//! tables back. That is how a writer streams a million items through a few kilobytes. If an
//! older record has come to refer to a newer one, by caching it, the cut is not made.

use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashMap;

use super::eval::{Carry, Datum, LookupIndex};
use super::fault::Fault;
use super::memory::BufferId;
use super::node::Node;
use super::starts::Starts;
use crate::ir::{Endian, ShapeId, StructId, UnitId};

macro_rules! tables {
    ($($id:ident => $table:ident: $record:ty),* $(,)?) => {
        $(
            #[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
            pub(crate) struct $id(pub(crate) u32);

            impl Index<$id> for Arena {
                type Output = $record;

                #[inline]
                fn index(&self, id: $id) -> &$record {
                    &self.$table[id.0 as usize]
                }
            }

            impl IndexMut<$id> for Arena {
                #[inline]
                fn index_mut(&mut self, id: $id) -> &mut $record {
                    &mut self.$table[id.0 as usize]
                }
            }

            impl Record for $record {
                type Id = $id;

                #[inline]
                fn add_to(self, arena: &mut Arena) -> $id {
                    arena.$table.push(self);
                    $id(arena.$table.len() as u32 - 1)
                }
            }
        )*

        /// A clone is a separate arena in which all ids stay valid: each thread has its own.
        #[derive(Clone, Default)]
        pub(crate) struct Arena {
            $(pub(super) $table: Vec<$record>,)*
            /// Counts marks; each record that caches knows its value when it was made.
            pub(super) clock: u64,
            /// When the oldest record that has cached something since the last mark was made.
            oldest_changed: u64,
            /// Bytes that records hold outside the tables.
            pub(super) heap: u64,
            /// The steps that the present operation has drawn against the limit on values, on all its threads.
            pub(super) drawn: Arc<AtomicU64>,
            /// Steps drawn, and not yet spent.
            pub(super) fuel: u64,
            /// All steps that this arena has drawn.
            pub(super) taken: u64,
            /// The first slot of the innermost item that its array does not keep.
            pub(super) item_slots: usize,
            /// The emptied lists of freed arrays, so that a short array allocates nothing.
            pub(super) spare_lists: Vec<(Vec<Node>, Vec<Cursor>)>,
            /// A limit was passed that ends all reading.
            pub(crate) exhausted: bool,
        }

        /// A state of the arena to go back to.
        pub(crate) struct Mark {
            $($table: u32,)*
            clock: u64,
            oldest_changed: u64,
            heap: u64,
        }

        impl Arena {
            #[inline]
            pub(crate) fn mark(&mut self) -> Mark {
                self.clock += 1;
                let oldest_changed = std::mem::replace(&mut self.oldest_changed, u64::MAX);
                Mark { $($table: self.$table.len() as u32,)* clock: self.clock, oldest_changed, heap: self.heap }
            }

            /// Frees all that was made since `mark`, unless something older refers to it.
            #[inline]
            pub(crate) fn release(&mut self, mark: Mark) {
                if self.oldest_changed >= mark.clock {
                    if self.arrays.len() > mark.arrays as usize {
                        self.recycle_arrays(mark.arrays as usize);
                    }
                    $(self.$table.truncate(mark.$table as usize);)*
                    self.heap = mark.heap;
                }
                self.retain(mark);
            }

            /// Roughly how many bytes are in use.
            pub(crate) fn size(&self) -> u64 {
                self.heap $(+ size_of_val(self.$table.as_slice()) as u64)*
            }
        }
    };
}

tables! {
    FrameId => frames: Frame,
    SlotId => slots: Node,
    ArrayId => arrays: Array,
    LinkId => links: Link,
    StreamId => streams: Stream,
    ScopeId => scopes: Scope,
    OwnedId => owned: Datum,
    FaultId => faults: Fault,
}

pub(crate) trait Record {
    type Id;

    fn add_to(self, arena: &mut Arena) -> Self::Id;
}

impl Arena {
    #[inline]
    pub(crate) fn add<R: Record>(&mut self, record: R) -> R::Id {
        record.add_to(self)
    }

    /// Starts an operation with all of the limit on values, which earlier clones do not share.
    pub(crate) fn renew_budget(&mut self) {
        match Arc::get_mut(&mut self.drawn) {
            Some(drawn) => *drawn.get_mut() = 0,
            None => self.drawn = Arc::default(),
        }
        self.fuel = 0;
    }

    /// Frees the arrays from `first` on, and keeps their lists if those are short.
    fn recycle_arrays(&mut self, first: usize) {
        const MOST_SPARE_LISTS: usize = 1024;
        const LONGEST_SPARE_LIST: usize = 64;
        for array in self.arrays.iter_mut().skip(first) {
            if let Places::Scanning(starts) = &mut array.places
                && (1..=LONGEST_SPARE_LIST).contains(&starts.capacity())
                && self.spare_lists.len() < MOST_SPARE_LISTS
            {
                array.head.clear();
                starts.clear();
                self.spare_lists.push((std::mem::take(&mut array.head), std::mem::take(starts)));
            }
        }
    }

    /// Whether [`Arena::release`] would free anything.
    pub(super) fn can_release(&self, mark: &Mark) -> bool {
        self.oldest_changed >= mark.clock
    }

    /// Gives up `mark` and keeps all that was made since.
    #[inline]
    pub(crate) fn retain(&mut self, mark: Mark) {
        self.oldest_changed = self.oldest_changed.min(mark.oldest_changed);
    }

    /// Notes that a record made at `born` now refers to the newest ones.
    #[inline]
    pub(super) fn changed(&mut self, born: u64) {
        self.oldest_changed = self.oldest_changed.min(born);
    }

    #[inline]
    pub(super) fn slot(&self, frame: FrameId, field: u32) -> SlotId {
        SlotId(self[frame].slots.0 + field)
    }

    #[inline]
    pub(super) fn fill(&mut self, frame: FrameId, field: u32, node: Node) {
        let slot = self.slot(frame, field);
        self[slot] = node;
        if !node.val.is_scalar() || (node.home != frame && node.home != FrameId::NONE) {
            self.changed(self[frame].born);
        }
    }
}

impl FrameId {
    pub(crate) const NONE: FrameId = FrameId(u32::MAX);
}

impl ArrayId {
    pub(crate) const NONE: ArrayId = ArrayId(u32::MAX);
}

/// Where in the tree a value is read, and all that its expressions can see from there.
#[derive(Copy, Clone, Debug, PartialEq)]
pub(crate) struct Site {
    /// The struct and which of its fields; none for the root.
    pub(crate) frame: FrameId,
    pub(crate) field: u32,
    /// The innermost array within that field, if any, and which of its items.
    pub(crate) array: ArrayId,
    pub(crate) index: u64,
    pub(crate) stream: StreamId,
    pub(crate) scope: ScopeId,
    pub(crate) endian: Endian,
}

/// A struct's value.
#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) id: StructId,
    /// For a typedef, the shape that names it; else [`Node::NO_SHAPE`].
    pub(crate) typedef: ShapeId,
    /// Where it was read, with the scope and the byte order that hold inside it.
    pub(crate) site: Site,
    pub(super) parent: FrameId,
    pub(crate) start: u64,
    pub(crate) end: u64,
    pub(super) slots: SlotId,
    /// It has a fixed size and all its bytes, so each field is read when asked for.
    pub(super) view: bool,
    /// What stopped it short.
    pub(super) fault: Option<FaultId>,
    pub(super) born: u64,
}

impl Frame {
    /// A struct that starts at `start`, of which nothing has been read.
    #[inline]
    pub(super) fn opened(id: StructId, site: &Site, parent: FrameId, slots: SlotId, start: u64, born: u64) -> Frame {
        let (typedef, site) = (Node::NO_SHAPE, *site);
        Frame { id, typedef, site, parent, start, end: start, slots, view: false, fault: None, born }
    }
}

/// An array's value.
#[derive(Clone)]
pub(crate) struct Array {
    /// The array's own shape; [`Node::NO_SHAPE`] for a list that an expression made.
    pub(crate) shape: ShapeId,
    pub(crate) site: Site,
    pub(crate) length: u64,
    pub(crate) places: Places,
    /// Items at hand: the first few, and the last ones where `places` cannot find them again.
    pub(super) head: Vec<Node>,
    pub(super) tail: Vec<Node>,
    /// Its last item is one that `until` has yet to judge.
    pub(super) is_judging: bool,
    /// What a `for` goes through.
    pub(super) source: Option<OwnedId>,
    pub(super) cache: Option<Box<ArrayCache>>,
    pub(super) fault: Option<FaultId>,
    pub(super) born: u64,
}

/// How to find an item's bytes.
#[derive(Clone)]
pub(crate) enum Places {
    /// The first `count` items lie `stride` apart.
    Strided { start: u64, stride: u64, count: u64 },
    /// The cursor before each item of a short array.
    Scanning(Vec<Cursor>),
    /// The same for a long one, which clones of the arena share.
    Scanned(Arc<Starts>),
}

#[derive(Clone, Default)]
pub(super) struct ArrayCache {
    pub(super) items: FxHashMap<u64, Node>,
    pub(super) lookups: Vec<LookupIndex>,
    pub(super) carry: Carry,
}

/// A value that is read on demand. The node that refers to it has the range of the pointer's
/// slot, of the window or of the value to check.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) site: Site,
    /// A pointer's stored number, or the value to check; for a window, the bytes to read.
    pub(crate) stored: Node,
    pub(super) target: Node,
    pub(super) born: u64,
}

/// A stretch of a buffer that is "the data" for some values, and how far it has been read.
#[derive(Copy, Clone, Debug)]
pub(crate) struct Stream {
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
    /// The next whole byte; it may lie past the end.
    pub(crate) position: u64,
    /// How many bits of the byte before it are still unread.
    pub(crate) spare_bits: u8,
}

/// A position in a stream, to the bit.
#[derive(Copy, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cursor(pub(super) u64);

impl Cursor {
    pub(crate) fn at(position: u64) -> Cursor {
        Cursor(position.min(u64::MAX >> 3) << 3)
    }

    pub(crate) fn position(self) -> u64 {
        self.0 >> 3
    }
}

impl Stream {
    pub(crate) fn over(buffer: BufferId, start: u64, end: u64) -> Stream {
        Stream { buffer, start, end, position: start, spare_bits: 0 }
    }

    #[inline]
    pub(super) fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.position)
    }

    #[inline]
    pub(super) fn is_at_end(&self) -> bool {
        self.position >= self.end && self.spare_bits == 0
    }

    #[inline]
    pub(super) fn cursor(&self) -> Cursor {
        Cursor(Cursor::at(self.position).0 | u64::from(self.spare_bits))
    }

    /// Moves on to the next multiple of `align` from `origin`.
    pub(super) fn align(&mut self, origin: u64, align: u64) {
        let distance = self.position.saturating_sub(origin).checked_next_multiple_of(align.max(1));
        self.seek(Cursor::at(origin.saturating_add(distance.unwrap_or(u64::MAX))));
    }

    #[inline]
    pub(super) fn seek(&mut self, cursor: Cursor) {
        self.position = cursor.position();
        self.spare_bits = (cursor.0 & 7) as u8;
    }
}

/// One use of a whole schema: what `_root`, the inputs and addresses mean inside it.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) unit: UnitId,
    pub(crate) layout: u32,
    pub(crate) root: FrameId,
    pub(crate) stream: StreamId,
    /// The address at which its data was loaded.
    pub(crate) base: u64,
    /// The first of a slot for each of the unit's inputs, if any were given.
    pub(super) inputs: Option<SlotId>,
    pub(super) outer: Option<ScopeId>,
    /// It reads a content that is shown without having been asked for.
    pub(super) is_unasked: bool,
}
