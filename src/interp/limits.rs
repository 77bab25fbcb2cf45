//! Bounds on the work and the memory that a file or a schema can ask for.

use std::sync::atomic::Ordering::Relaxed;

use super::fault::Cause;
use super::{FaultId, Machine, Node, Site, Val};
use crate::stack::{self, with_stack};

/// Bounds on what one file may make the decoder do. Past one, the value is an error that names it.
#[derive(Copy, Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// How deep values may nest.
    pub depth: u64,
    /// How many values one operation may read or compute. By default, a number that grows with the input.
    pub values: Option<u64>,
    /// How many bytes may be unpacked, in all.
    pub unpacked: u64,
    /// How many pixels one picture may have.
    pub pixels: u64,
    /// How many bytes may be spent on values that have to be kept. The default grows by three times the input.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { depth: 250_000, values: None, unpacked: 512 << 20, pixels: 8192 * 8192, memory: 256 << 20 }
    }
}

impl Limits {
    /// The default limit on memory grows with the files, whose items each need a few bytes to be found again.
    pub(super) fn for_files(self, size: u64) -> Limits {
        let more = if self.memory == Limits::default().memory { size.saturating_mul(MEMORY_PER_BYTE) } else { 0 };
        Limits { memory: self.memory.saturating_add(more), ..self }
    }
}

const MEMORY_PER_BYTE: u64 = 3;
/// The default limit on values is this many, and [`VALUES_PER_BYTE`] for each byte of data.
const VALUES_FOR_ANY_FILE: u64 = 5_000_000;
const VALUES_PER_BYTE: u64 = 64;
/// Each byte may be a struct, so it is also allowed this many for each field of the schema's largest.
const VALUES_PER_FIELD: u64 = 4;
/// Unpacked bytes count as data only up to this many times the size of the files.
const UNPACKED_PER_BYTE: u64 = 3;
/// Steps are drawn from the shared count in batches, so that threads seldom meet there.
const BATCH: u64 = 4096;
/// The margin of the stack holds this many first levels, which are not checked at all.
pub(super) const UNCHECKED_LEVELS: u64 = if cfg!(debug_assertions) { 4 } else { 20 };
/// The stack that a thread may add for each level of the limit on depth, and for so many levels at least.
const STACK_PER_LEVEL: u64 = if cfg!(debug_assertions) { 24 << 10 } else { 3 << 10 };
const FEWEST_STACK_LEVELS: u64 = 20_000;

impl Machine<'_, '_> {
    /// Counts `steps` values against the limit.
    #[inline]
    pub(crate) fn spend(&mut self, steps: u64, site: &Site) -> Result<(), FaultId> {
        match self.arena.fuel.checked_sub(steps) {
            Some(left) => {
                self.arena.fuel = left;
                Ok(())
            }
            None => self.refuel(steps, site),
        }
    }

    /// How many steps have been spent on this arena.
    #[inline(always)]
    pub(crate) fn spent(&self) -> u64 {
        self.arena.taken - self.arena.fuel
    }

    /// Gives back the steps since [`Self::spent`] was `before`.
    #[cold]
    pub(super) fn refund_since(&mut self, before: u64) {
        self.arena.drawn.fetch_sub(self.arena.taken - before, Relaxed);
        (self.arena.taken, self.arena.fuel) = (before, 0);
    }

    #[cold]
    fn refuel(&mut self, steps: u64, site: &Site) -> Result<(), FaultId> {
        let limits = &self.memory.limits;
        let most = limits.values.unwrap_or_else(|| {
            let (files, unpacked) = self.memory.sizes();
            let size = files.saturating_add(unpacked.min(files.saturating_mul(UNPACKED_PER_BYTE)));
            VALUES_FOR_ANY_FILE
                .saturating_add(size.saturating_mul(VALUES_PER_BYTE + VALUES_PER_FIELD * self.code().most_fields))
        });
        let batch = BATCH.min(most / 16);
        let wanted = steps.min(most).saturating_add(batch);
        self.arena.fuel = 0;
        self.arena.taken += if steps > most { 0 } else { wanted };
        if steps > most || self.arena.drawn.fetch_add(wanted, Relaxed).saturating_add(steps) > most {
            let message = format!("reading this passes the limit of {most} values for data of this size");
            return Err(self.over_limit(site, message, "Limits::values"));
        }
        if self.arena.size() > limits.memory {
            return Err(self.out_of_memory(site));
        }
        let stack = limits.depth.max(FEWEST_STACK_LEVELS).saturating_mul(STACK_PER_LEVEL);
        if stack::added() > stack {
            let message = format!("values nest so deep that they pass the limit of {} MiB of stack", stack >> 20);
            return Err(self.over_limit(site, message, "Limits::depth"));
        }
        self.arena.fuel = batch;
        Ok(())
    }

    /// Allows for a computed value of `size` bytes.
    pub(super) fn afford(&mut self, size: usize, site: &Site) -> Result<(), FaultId> {
        self.has_room(size, site)?;
        self.spend(size as u64 / 64, site)
    }

    /// How many more bytes fit in the limit on memory.
    pub(super) fn room(&self) -> usize {
        usize::try_from(self.memory.limits.memory.saturating_sub(self.arena.size())).unwrap_or(usize::MAX)
    }

    /// Fails unless `size` more bytes fit in the limit on memory.
    pub(super) fn has_room(&mut self, size: usize, site: &Site) -> Result<(), FaultId> {
        if self.arena.size().saturating_add(size as u64) > self.memory.limits.memory {
            return Err(self.out_of_memory(site));
        }
        Ok(())
    }

    fn out_of_memory(&mut self, site: &Site) -> FaultId {
        let message = format!("the values to keep pass the limit of {} bytes of memory", self.memory.limits.memory);
        self.over_limit(site, message, "Limits::memory")
    }

    pub(crate) fn too_deep(&mut self, site: &Site, value: &Node) -> FaultId {
        let message = format!("values nest deeper than the limit of {} levels", self.memory.limits.depth);
        self.arena.exhausted = true;
        let fault = self.fault_in(Cause::Limit, site, value, message);
        self.advise_raising(fault, "Limits::depth")
    }

    /// The error that ends reading: nothing more is tried after it.
    pub(super) fn over_limit(&mut self, site: &Site, message: String, option: &str) -> FaultId {
        self.arena.exhausted = true;
        self.refused(site, message, option)
    }

    /// The error for one value that is too large.
    pub(super) fn refused(&mut self, site: &Site, message: String, option: &str) -> FaultId {
        let fault = self.fault_of(Cause::Limit, site, message);
        self.advise_raising(fault, option)
    }

    fn advise_raising(&mut self, fault: FaultId, option: &str) -> FaultId {
        self.advise(fault, format!("if the file is meant to be like this, raise the limit with `{option}`"))
    }

    /// Runs `work` one level further in, and counts it as a value.
    #[inline(always)]
    pub(super) fn nested<T, E: From<FaultId>>(
        &mut self,
        site: &Site,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.spend(1, site)?;
        self.one_level_in(site, work, |fault| Err(fault.into()))
    }

    /// Runs `work` one level further in, or else `refuse` with the error of the limit on depth.
    #[inline(always)]
    pub(super) fn one_level_in<R>(
        &mut self,
        site: &Site,
        work: impl FnOnce(&mut Self) -> R,
        refuse: impl FnOnce(FaultId) -> R,
    ) -> R {
        if self.depth >= self.unchecked_depth {
            return self.one_deep_level_in(site, work, refuse);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn one_deep_level_in<R>(
        &mut self,
        site: &Site,
        work: impl FnOnce(&mut Self) -> R,
        refuse: impl FnOnce(FaultId) -> R,
    ) -> R {
        if self.depth >= self.memory.limits.depth {
            return refuse(self.too_deep(site, &Node::bare(Val::Null)));
        }
        self.depth += 1;
        let result = with_stack(self.depth, || work(self));
        self.depth -= 1;
        result
    }
}
