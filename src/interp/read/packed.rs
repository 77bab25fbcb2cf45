//! Packed windows: which codecs they have, where their streams end, and what they unpack to.

use crate::bytes::codec::{Argument, Pipeline, Stage};
use crate::interp::arena::{FaultId, Site};
use crate::interp::fault::Cause;
use crate::interp::memory::{Block, UnpackError};
use crate::interp::{ArrayId, BufferId, Datum, FrameId, Machine, Node, Val};
use crate::ir::{Expr, Role, ShapeId, ShapeKind, Unpack};

/// What a window's bytes unpack to.
pub(super) enum Content {
    /// They are stored as they are.
    Stored,
    Whole(BufferId),
    /// The start of the content, and the error's message.
    Cut(BufferId, String),
}

impl Machine<'_, '_> {
    /// The codecs with their arguments. There are none where the bytes are stored as they are.
    pub(crate) fn pipeline(&mut self, unpack: &Unpack, site: &Site) -> Result<Pipeline, FaultId> {
        self.pipeline_for(&Node::bare(Val::Null), unpack, site)
    }

    /// The same, with a wrong argument reported at the bytes of `stored`.
    fn pipeline_for(&mut self, stored: &Node, unpack: &Unpack, site: &Site) -> Result<Pipeline, FaultId> {
        let mut stages = Vec::new();
        self.add_stages(stored, unpack, site, &mut stages)?;
        Ok(Pipeline::from_iter(stages))
    }

    fn add_stages(
        &mut self,
        stored: &Node,
        unpack: &Unpack,
        site: &Site,
        stages: &mut Vec<Stage>,
    ) -> Result<(), FaultId> {
        match unpack {
            Unpack::Codec(codec, given) => {
                let argument =
                    |expr: &Option<Expr>| expr.as_ref().map_or(Ok(None), |expr| self.codec_argument(expr, site));
                let arguments = given.iter().map(argument).collect::<Result<Vec<_>, _>>()?;
                stages.push(
                    Stage::new(*codec, arguments)
                        .map_err(|message| self.fault_in(Cause::Other, site, stored, message))?,
                );
                Ok(())
            }
            Unpack::Chain(links) => links.iter().try_for_each(|link| self.add_stages(stored, link, site, stages)),
            Unpack::Custom(name) => {
                let message = format!("cannot run `{name}`: it is not built in, and needs its author's own code");
                Err(self.fault(site, message))
            }
            Unpack::Switch(switch) => {
                let chosen = self.choose(switch, site)?;
                self.add_stages(stored, chosen, site, stages)
            }
        }
    }

    /// Null leaves the argument out.
    fn codec_argument(&mut self, expr: &Expr, site: &Site) -> Result<Option<Argument>, FaultId> {
        Ok(match self.eval_plain(expr, site)? {
            Datum::Null => None,
            Datum::Int(number) => Some(Argument::Number(number)),
            Datum::Bool(flag) => Some(Argument::Number(flag.into())),
            other => Some(Argument::Bytes(self.bytes_of(&other, site)?.into_owned())),
        })
    }

    /// How many bytes the stream at the cursor takes. None if it has no end of its own, or fails before that end,
    /// which is reported when its window is opened.
    pub(super) fn stream_length(&mut self, unpack: &Unpack, site: &Site) -> Option<u64> {
        let pipeline = self.pipeline(unpack, site).ok().filter(|pipeline| !pipeline.keeps_length())?;
        let stream = self.arena[site.stream];
        let block = Block { buffer: stream.buffer, start: stream.position, end: stream.end, pipeline };
        (block.start < block.end).then(|| self.memory.unpack_stream(block, self.is_followed(site)))?
    }

    /// Whether the schema goes on to read where the value at `site` ends.
    fn is_followed(&self, site: &Site) -> bool {
        let mut site = *site;
        loop {
            if site.array != ArrayId::NONE {
                let is_in_turn = self.array_shape(site.array).is_some_and(|array| !self.lies_elsewhere(array.item));
                return is_in_turn && self.arena[site.array].site.stream == site.stream;
            }
            if site.frame == FrameId::NONE {
                return false;
            }
            let frame = &self.arena[site.frame];
            let Some([field, later @ ..]) = self.program[frame.id].fields.get(site.field as usize..) else {
                return false;
            };
            if field.role != Role::Stored || self.lies_elsewhere(field.shape) || frame.site.stream != site.stream {
                return false;
            }
            if later.iter().any(|field| field.role == Role::Stored) {
                return true;
            }
            site = frame.site;
        }
    }

    fn lies_elsewhere(&self, id: ShapeId) -> bool {
        match &self.program[id].kind {
            ShapeKind::At { .. } | ShapeKind::Pointer(_) => true,
            ShapeKind::Switch(switch) => {
                switch.cases.iter().map(|(_, case)| case).chain(&switch.default).any(|&case| self.lies_elsewhere(case))
            }
            ShapeKind::If { inner, .. }
            | ShapeKind::Checked { inner, .. }
            | ShapeKind::Endian { inner, .. }
            | ShapeKind::Offset { inner, .. }
            | ShapeKind::Aligned { inner, .. } => self.lies_elsewhere(*inner),
            _ => false,
        }
    }

    /// Unpacks the first `length` bytes of `stored`. An empty window is empty content, whatever its codec.
    pub(super) fn unpack(
        &mut self,
        unpack: &Unpack,
        stored: &Node,
        length: u64,
        site: &Site,
    ) -> Result<Content, FaultId> {
        let pipeline = self.pipeline_for(stored, unpack, site)?;
        if pipeline.is_empty() || length == 0 {
            return Ok(Content::Stored);
        }
        match self.memory.unpack(Block {
            buffer: stored.buffer,
            start: stored.start,
            end: stored.start + length,
            pipeline,
        }) {
            Ok(buffer) => Ok(Content::Whole(buffer)),
            Err(UnpackError::Failed { message, start: Some(buffer) }) => Ok(Content::Cut(buffer, message)),
            Err(UnpackError::Failed { message, .. }) => Err(self.fault_in(Cause::Other, site, stored, message)),
            Err(UnpackError::TooLarge) => {
                let fault = self.too_much_unpacked(site);
                Err(self.moved_to(fault, site, stored))
            }
        }
    }

    pub(super) fn too_much_unpacked(&mut self, site: &Site) -> FaultId {
        let message = format!("unpacking this passes the limit of {} unpacked bytes", self.memory.limits.unpacked);
        self.refused(site, message, "Limits::unpacked")
    }
}
