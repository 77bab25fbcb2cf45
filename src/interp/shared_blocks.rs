//! Unpacked blocks that several versions of one file have in common, so that each is unpacked and kept once.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::bytes::codec::Pipeline;

/// So many of a stream's first bytes lead to its entry.
const KEY_LENGTH: usize = 256;

/// For the start of each stream, the hash of all of it and its content.
type Entries = FxHashMap<u64, (u64, Weak<Vec<u8>>)>;

#[derive(Debug, Default)]
pub(crate) struct SharedBlocks {
    /// Its key is random, so no file can be made to have two streams with one hash.
    hasher: RandomState,
    entries: Mutex<Entries>,
}

impl SharedBlocks {
    /// The content of a stream, if some document still has it.
    pub(super) fn get(&self, pipeline: &Pipeline, stream: &[u8]) -> Option<Arc<Vec<u8>>> {
        let key = self.key(pipeline, stream);
        // An entry that does not match stays out, so that it costs one hash at most.
        let (hash, weak) = self.entries().remove(&key)?;
        let content = weak.upgrade().filter(|_| hash == self.hasher.hash_one((pipeline, stream)))?;
        self.entries().insert(key, (hash, weak));
        Some(content)
    }

    pub(super) fn offer(&self, pipeline: &Pipeline, stream: &[u8], content: &Arc<Vec<u8>>) {
        let hash = self.hasher.hash_one((pipeline, stream));
        self.entries().insert(self.key(pipeline, stream), (hash, Arc::downgrade(content)));
    }

    fn key(&self, pipeline: &Pipeline, stream: &[u8]) -> u64 {
        self.hasher.hash_one((pipeline, stream.len(), &stream[..stream.len().min(KEY_LENGTH)]))
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
