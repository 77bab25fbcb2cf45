//! A file mapped into memory. This is the only unsafe code.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use memmap2::Mmap;

use crate::output::report::Report;

/// The bytes of a file, which are read when they are touched.
pub struct Mapping(Mmap);

/// What happens when a page that the file has lost is read.
#[cfg_attr(not(unix), allow(dead_code))]
enum OnLoss {
    /// The program ends with this message, which a signal handler could not allocate.
    Exit(String),
    /// All of the mapping reads as zeros from then on, and the flag is set.
    Flag(Arc<AtomicBool>),
}

impl Mapping {
    pub(super) fn new(file: &File, name: &str) -> io::Result<Mapping> {
        let report = Report::error(format!("cannot read {name}: it shrank, or its disk failed, while it was in use"));
        Mapping::guarded(file, OnLoss::Exit(format!("\n{}", report.render(false))))
    }

    /// A mapping for a process that must go on. If the file shrinks under it, it reads as zeros and sets `is_lost`.
    pub fn flagging(file: &File, is_lost: Arc<AtomicBool>) -> io::Result<Mapping> {
        Mapping::guarded(file, OnLoss::Flag(is_lost))
    }

    #[cfg_attr(not(unix), allow(unused_variables))]
    fn guarded(file: &File, on_loss: OnLoss) -> io::Result<Mapping> {
        // SAFETY: another program may change the file, which nothing can rule out. The decoder
        // checks every read against the length, which is fixed; `shrinking` sees to lost pages.
        let map = unsafe { Mmap::map(file) }?;
        #[cfg(unix)]
        shrinking::guard(&map, on_loss);
        Ok(Mapping(map))
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(unix)]
impl Drop for Mapping {
    fn drop(&mut self) {
        shrinking::release(&self.0);
    }
}

/// Reading a page that a file has lost raises SIGBUS. This turns that into its [`OnLoss`].
/// Windows does not let a mapped file shrink.
#[cfg(unix)]
mod shrinking {
    use std::ops::Range;
    use std::sync::atomic::Ordering;
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};
    use std::{mem, ptr};

    use super::OnLoss;
    use crate::cli::failure::Status;
    use crate::cli::save::atomic;

    /// The addresses of each mapping.
    type Guarded = Vec<(Range<usize>, OnLoss)>;

    static GUARDED: Mutex<Guarded> = Mutex::new(Vec::new());

    fn guarded() -> MutexGuard<'static, Guarded> {
        GUARDED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn guard(bytes: &[u8], on_loss: OnLoss) {
        static INSTALL: Once = Once::new();
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
        INSTALL.call_once(|| unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = on_bus_error as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
        });
        let start = bytes.as_ptr().addr();
        guarded().push((start..start + bytes.len(), on_loss));
    }

    pub(super) fn release(bytes: &[u8]) {
        guarded().retain(|(addresses, _)| addresses.start != bytes.as_ptr().addr());
    }

    extern "C" fn on_bus_error(signal: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // Returning runs the faulting read again, and so comes back here once the lock is free.
        let Ok(guarded) = GUARDED.try_lock() else { return };
        // SAFETY: the kernel passes a valid `info`, and each libc call below is async-signal-safe. The fault
        // is in a read of the mapping, so this thread is neither allocating nor holding the lock of the temporary files.
        // `mmap` is a bare system call, and replaces only pages that the mapping owns.
        unsafe {
            let address = (*info).si_addr().addr();
            match guarded.iter().find(|(addresses, _)| addresses.contains(&address)) {
                Some((_, OnLoss::Exit(message))) => {
                    libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                    atomic::discard_all();
                    libc::_exit(Status::Trouble as i32);
                }
                Some((addresses, OnLoss::Flag(is_lost))) => {
                    is_lost.store(true, Ordering::SeqCst);
                    let start = ptr::without_provenance_mut(addresses.start);
                    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
                    if libc::mmap(start, addresses.len(), libc::PROT_READ, flags, -1, 0) == start {
                        return;
                    }
                }
                None => {}
            }
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
