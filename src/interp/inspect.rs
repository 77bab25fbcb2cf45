//! All that editing may read of the arena's records. With `compose`, which makes records, it is the only way there.

use super::arena::{ArrayId, Cursor, FaultId, FrameId, Scope, ScopeId, Site, Stream, StreamId};
use super::{BufferId, Machine, Node};
use crate::ir::{Field, ShapeId, Struct, StructId};

impl<'a> Machine<'a, '_> {
    pub(crate) fn struct_id(&self, frame: FrameId) -> StructId {
        self.arena[frame].id
    }

    pub(crate) fn def_of(&self, frame: FrameId) -> &'a Struct {
        &self.program[self.arena[frame].id]
    }

    /// The field that a site is in.
    pub(crate) fn field_at(&self, site: &Site) -> Option<&'a Field> {
        (site.frame != FrameId::NONE).then(|| self.def_of(site.frame))?.fields.get(site.field as usize)
    }

    /// The shape of the field or the item at a site.
    pub(crate) fn shape_at(&self, site: &Site) -> Option<ShapeId> {
        if site.array == ArrayId::NONE {
            self.field_at(site).map(|field| field.shape)
        } else {
            self.array_shape(site.array).map(|array| array.item)
        }
    }

    /// Where a struct was read.
    pub(crate) fn frame_site(&self, frame: FrameId) -> Site {
        self.arena[frame].site
    }

    /// A struct's buffer, start and end.
    pub(crate) fn frame_extent(&self, frame: FrameId) -> (BufferId, u64, u64) {
        let record = &self.arena[frame];
        (self.arena[record.site.stream].buffer, record.start, record.end)
    }

    /// Where an array was read.
    pub(crate) fn array_site(&self, array: ArrayId) -> Site {
        self.arena[array].site
    }

    pub(crate) fn array_length(&self, array: ArrayId) -> u64 {
        self.arena[array].length
    }

    /// None for an item that could not be read.
    pub(crate) fn item_start(&self, array: ArrayId, index: u64) -> Option<u64> {
        self.arena[array].places.cursor(index).map(Cursor::position)
    }

    pub(crate) fn stream(&self, stream: StreamId) -> Stream {
        self.arena[stream]
    }

    pub(crate) fn scope(&self, scope: ScopeId) -> &Scope {
        &self.arena[scope]
    }

    /// What was read, where it failed a check.
    pub(crate) fn found(&self, fault: FaultId) -> Option<Node> {
        self.arena[fault].found
    }

    /// A scope and those of the schemas around it, from the inside out.
    pub(crate) fn scopes(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.arena[scope]), |scope| scope.outer.map(|outer| &self.arena[outer]))
    }
}
