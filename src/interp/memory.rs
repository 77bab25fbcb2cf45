//! The bytes that values lie in: the files that were given, and what was unpacked from them.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::pieces::{Piece, View};
use super::{Code, Limits, Node, SharedBlocks, Val};
use crate::bytes::codec::{CodecError, Pipeline, Unpacked};

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct BufferId(pub(crate) u32);

impl BufferId {
    /// The file being decoded.
    pub(crate) const MAIN: BufferId = BufferId(0);
    pub(crate) const NONE: BufferId = BufferId(u32::MAX);
}

pub(crate) struct File<'a> {
    pub(crate) name: String,
    pub(crate) bytes: &'a [u8],
}

/// Packed bytes, and how to unpack them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    pub(crate) end: u64,
    pub(crate) pipeline: Pipeline,
}

/// Where unpacked bytes came from.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub(crate) buffer: BufferId,
    pub(crate) start: u64,
    /// The end of the stream itself.
    pub(crate) end: u64,
    /// The end of its window. Nothing is known of the bytes between the two.
    pub(crate) window_end: u64,
    pub(crate) pipeline: Pipeline,
    /// The stream is cut short, and the bytes are only the start of its content.
    pub(crate) is_cut: bool,
}

#[derive(Clone, Debug)]
pub(super) enum UnpackError {
    TooLarge,
    /// `start` is what a stream gave before it was cut short.
    Failed {
        message: String,
        start: Option<BufferId>,
    },
}

type Unpacking = Result<BufferId, UnpackError>;

/// Threads unpack blocks of up to this size side by side. Larger ones take turns, to share one limit.
const SMALL_BLOCK: u64 = 16 << 20;

struct Made {
    bytes: Arc<Vec<u8>>,
    description: String,
    packed: Option<Packed>,
    /// In place of `bytes`, for data in pieces.
    view: Option<Box<View>>,
}

/// Shared by all threads that read one file. Buffers are only ever added.
pub(crate) struct Memory<'a> {
    files: Vec<File<'a>>,
    made: boxcar::Vec<Made>,
    /// Each block is unpacked once.
    unpacked: Mutex<FxHashMap<Block, Unpacking>>,
    /// Those that other versions of the file have unpacked.
    shared: Option<Arc<SharedBlocks>>,
    /// Each list of pieces has one view. The number is the size of all views.
    views: Mutex<(FxHashMap<Vec<Piece>, BufferId>, u64)>,
    /// Held by the one thread that may unpack a large block.
    large_block: Mutex<()>,
    made_size: AtomicU64,
    /// How many bytes came out of blocks that then failed.
    wasted: AtomicU64,
    pub(crate) limits: Limits,
    pub(crate) contents: super::Contents,
    pub(super) code: &'a Code,
}

impl<'a> Memory<'a> {
    /// The first file is the one being decoded.
    pub(crate) fn new(files: Vec<File<'a>>, limits: Limits, code: &'a Code, contents: super::Contents) -> Self {
        let limits = limits.for_files(files.iter().map(|file| file.bytes.len() as u64).sum());
        let zero = || AtomicU64::new(0);
        Memory {
            files,
            made: boxcar::Vec::new(),
            unpacked: Mutex::default(),
            shared: None,
            views: Mutex::default(),
            large_block: Mutex::default(),
            made_size: zero(),
            wasted: zero(),
            limits: Limits {
                depth: crate::stack::MOST_LEVELS.map_or(limits.depth, |most| limits.depth.min(most)),
                ..limits
            },
            contents,
            code,
        }
    }

    pub(crate) fn sharing(self, shared: Option<Arc<SharedBlocks>>) -> Self {
        Memory { shared, ..self }
    }

    fn made(&self, id: BufferId) -> Option<&Made> {
        self.made.get((id.0 as usize).checked_sub(self.files.len())?)
    }

    #[inline]
    pub(crate) fn bytes(&self, id: BufferId) -> &[u8] {
        match self.files.get(id.0 as usize) {
            Some(file) => file.bytes,
            None => self.made_slice(id, 0, u64::MAX),
        }
    }

    /// A buffer's bytes, unless they would have to be copied from its pieces.
    #[inline(always)]
    pub(super) fn contiguous(&self, id: BufferId) -> Option<&[u8]> {
        match self.files.get(id.0 as usize) {
            Some(file) => Some(file.bytes),
            None => self.made_contiguous(id),
        }
    }

    #[inline(never)]
    fn made_contiguous(&self, id: BufferId) -> Option<&[u8]> {
        let made = self.made(id)?;
        made.view.as_ref().map_or(Some(&made.bytes), |view| view.is_contiguous().then(|| self.bytes(id)))
    }

    /// A buffer's length. Unlike [`Self::bytes`], this never copies data that is in pieces.
    pub(crate) fn size(&self, id: BufferId) -> u64 {
        self.view(id).map_or_else(|| self.bytes(id).len() as u64, |view| view.size)
    }

    #[inline]
    pub(crate) fn view(&self, id: BufferId) -> Option<&View> {
        self.made(id)?.view.as_deref()
    }

    fn made_slice(&self, id: BufferId, start: u64, end: u64) -> &[u8] {
        match self.made(id) {
            Some(Made { view: Some(view), .. }) => view.slice(self, start, end),
            made => clipped(made.map_or(&[], |made| &made.bytes), start, end),
        }
    }

    /// As much of the range as the buffer has.
    #[inline]
    pub(crate) fn slice(&self, id: BufferId, start: u64, end: u64) -> &[u8] {
        match self.files.get(id.0 as usize) {
            Some(file) => clipped(file.bytes, start, end),
            None => self.made_slice(id, start, end),
        }
    }

    /// What a bytes or text value holds, without any terminator or padding.
    #[inline]
    pub(crate) fn content(&self, node: &Node) -> &[u8] {
        match node.val {
            Val::Bytes { length } | Val::Text { length, .. } => {
                self.slice(node.buffer, node.start, node.start + length)
            }
            _ => &[],
        }
    }

    /// A text value. It was found valid when it was read.
    #[inline]
    pub(crate) fn text(&self, node: &Node) -> Cow<'_, str> {
        let Val::Text { encoding, .. } = node.val else { return Cow::default() };
        encoding.decode(self.content(node)).unwrap_or_default()
    }

    pub(crate) fn file_name(&self) -> &str {
        &self.files[0].name
    }

    /// What to call a buffer, unless it is the file being decoded.
    pub(crate) fn describe(&self, id: BufferId) -> Option<&str> {
        match self.files.get(id.0 as usize) {
            _ if id == BufferId::MAIN => None,
            Some(file) => Some(&file.name),
            None => self.made(id).map(|made| made.description.as_str()),
        }
    }

    /// The block that a buffer was unpacked from.
    pub(crate) fn packed(&self, id: BufferId) -> Option<&Packed> {
        self.made(id)?.packed.as_ref()
    }

    /// All blocks that have been unpacked so far.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Packed> {
        self.made.iter().filter_map(|(_, made)| made.packed.as_ref())
    }

    /// The size of all files, and of all that has been unpacked.
    pub(super) fn sizes(&self) -> (u64, u64) {
        (self.files.iter().map(|file| file.bytes.len() as u64).sum(), self.made_size.load(Relaxed))
    }

    /// Blocks that fail may waste as much as the limit before they take room from the others.
    fn room(&self) -> u64 {
        self.limits.unpacked.saturating_sub(
            self.made_size.load(Relaxed) + self.wasted.load(Relaxed).saturating_sub(self.limits.unpacked),
        )
    }

    /// Adds a buffer, whose size goes to one of the two counts.
    fn add(&self, made: Made, count: &AtomicU64) -> BufferId {
        count.fetch_add(made.bytes.len() as u64, Relaxed);
        BufferId((self.files.len() + self.made.push(made)) as u32)
    }

    /// Keeps bytes that an expression made, unless that would pass the limit.
    pub(super) fn keep(&self, bytes: Vec<u8>) -> Option<BufferId> {
        (bytes.len() as u64 <= self.room()).then(|| {
            self.add(
                Made { bytes: bytes.into(), description: "computed bytes".into(), packed: None, view: None },
                &self.made_size,
            )
        })
    }

    /// The view on some pieces. Views may have to be copied, so together they keep to the limit on
    /// unpacked bytes, once they are larger than all other data.
    pub(super) fn join(&self, pieces: Vec<Piece>) -> Option<BufferId> {
        let (views, size) = &mut *self.views.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = views.get(&pieces) {
            return Some(known);
        }
        let (view, (files, unpacked)) = (Box::new(View::new(&pieces)), self.sizes());
        let grown = size.saturating_add(view.size + 3 * size_of_val(pieces.as_slice()) as u64);
        *size = Some(grown).filter(|&grown| grown <= (files + unpacked).saturating_add(self.room()))?;
        let first = pieces.first()?;
        let mut description = format!("the pieces from 0x{:X} on", first.range.start);
        if let Some(outer) = self.describe(first.buffer).filter(|outer| outer.len() < 200) {
            description = format!("{description} in {outer}");
        }
        let id = self.add(Made { bytes: Arc::default(), description, packed: None, view: Some(view) }, &self.made_size);
        views.insert(pieces, id);
        Some(id)
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<Block, Unpacking>> {
        self.unpacked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn unpack(&self, block: Block) -> Unpacking {
        self.unpack_once(&block, false)
    }

    /// Unpacks the stream at the start of `rest`, and gives its length. A block of that length is then known too.
    /// If it `is_followed` by other values, the bytes after it are theirs and not its window's.
    pub(super) fn unpack_stream(&self, rest: Block, is_followed: bool) -> Option<u64> {
        let buffer = self.unpack_once(&rest, is_followed).ok()?;
        let (start, end) = (rest.start, self.packed(buffer)?.end);
        self.known().entry(Block { end, ..rest }).or_insert(Ok(buffer));
        Some(end - start)
    }

    fn unpack_once(&self, block: &Block, is_followed: bool) -> Unpacking {
        if let Some(found) = self.known().get(block) {
            return found.clone();
        }
        let bytes = self.slice(block.buffer, block.start, block.end);
        let shared = self.shared.as_ref().and_then(|shared| shared.get(&block.pipeline, bytes));
        if let Some(content) = shared.filter(|content| content.len() as u64 <= self.room()) {
            let made = self.made_from(block, content, block.end, false);
            return self.known().entry(block.clone()).or_insert_with(|| Ok(self.add(made, &self.made_size))).clone();
        }
        let within = |room: u64| block.pipeline.unpack(bytes, usize::try_from(room).unwrap_or(usize::MAX));
        let mut turn = self.large_block.try_lock().ok();
        let mut result = within(if turn.is_some() { self.room() } else { self.room().min(SMALL_BLOCK) });
        if turn.is_none() && matches!(result, Err(CodecError::TooLarge)) {
            turn = self.large_block.lock().ok();
            result = within(self.room());
        }
        let outcome =
            self.known().entry(block.clone()).or_insert_with(|| self.store(block, result, is_followed)).clone();
        drop(turn);
        outcome
    }

    /// The content of a stream that takes `block` up to `end`.
    fn made_from(&self, block: &Block, bytes: Arc<Vec<u8>>, end: u64, is_cut: bool) -> Made {
        let Block { buffer, start, end: window_end, pipeline } = block.clone();
        let mut description = format!("the {pipeline} block at 0x{start:X}");
        if let Some(outer) = self.describe(buffer).filter(|outer| outer.len() < 200) {
            description = format!("{description} of {outer}");
        }
        Made {
            bytes,
            description,
            packed: Some(Packed { buffer, start, end, window_end, pipeline, is_cut }),
            view: None,
        }
    }

    fn store(&self, block: &Block, result: Result<Unpacked, CodecError>, is_followed: bool) -> Unpacking {
        let (error, wasted) = match result {
            Ok(Unpacked { mut bytes, consumed }) => {
                bytes.shrink_to_fit();
                let (bytes, end) = (Arc::new(bytes), block.start + consumed as u64);
                if let Some(shared) = self.shared.as_ref().filter(|_| end == block.end) {
                    shared.offer(&block.pipeline, self.slice(block.buffer, block.start, end), &bytes);
                }
                let window = Block { end: if is_followed { end } else { block.end }, ..block.clone() };
                return Ok(self.add(self.made_from(&window, bytes, end, false), &self.made_size));
            }
            Err(CodecError::Cut { message, start }) => {
                let made = (!start.is_empty()).then(|| self.made_from(block, start.into(), block.end, true));
                let start = made.map(|made| self.add(made, &self.wasted));
                (UnpackError::Failed { message, start }, 0)
            }
            Err(CodecError::Damaged { message, after }) => (UnpackError::Failed { message, start: None }, after as u64),
            Err(CodecError::TooLarge) => (UnpackError::TooLarge, self.room()),
        };
        self.wasted.fetch_add(wasted, Relaxed);
        Err(error)
    }
}

#[inline]
fn clipped(bytes: &[u8], start: u64, end: u64) -> &[u8] {
    let end = end.min(bytes.len() as u64);
    &bytes[start.min(end) as usize..end as usize]
}
