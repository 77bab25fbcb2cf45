//! A file mapped into memory. This is the only unsafe code.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::Mmap;

pub(super) struct Mapping(Mmap);

impl Mapping {
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub(super) fn new(file: &File, name: &str) -> io::Result<Mapping> {
        // SAFETY: another program may change the file, which nothing can rule out. The decoder
        // checks every read against the length, which is fixed; `shrinking` sees to lost pages.
        let map = unsafe { Mmap::map(file) }?;
        #[cfg(unix)]
        shrinking::guard(&map, name);
        Ok(Mapping(map))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(unix)]
impl Drop for Mapping {
    fn drop(&mut self) {
        shrinking::release(&self.0);
    }
}

/// Reading a page that a file has lost raises SIGBUS. This turns that into a message and status 2.
/// Windows does not let a mapped file shrink.
#[cfg(unix)]
mod shrinking {
    use std::ops::Range;
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};
    use std::{mem, ptr};

    use crate::cli::draft;
    use crate::cli::failure::Status;
    use crate::output::report::Report;

    /// The addresses of each mapping, and its message: a signal handler may not allocate one.
    type Guarded = Vec<(Range<usize>, String)>;

    static GUARDED: Mutex<Guarded> = Mutex::new(Vec::new());

    fn guarded() -> MutexGuard<'static, Guarded> {
        GUARDED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn guard(bytes: &[u8], name: &str) {
        static INSTALL: Once = Once::new();
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
        INSTALL.call_once(|| unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = on_bus_error as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
        });
        let report = Report::error(format!("cannot read {name}: it shrank, or its disk failed, while it was in use"));
        let start = bytes.as_ptr().addr();
        guarded().push((start..start + bytes.len(), format!("\n{}", report.render(false))));
    }

    pub(super) fn release(bytes: &[u8]) {
        guarded().retain(|(addresses, _)| addresses.start != bytes.as_ptr().addr());
    }

    extern "C" fn on_bus_error(signal: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // Returning runs the faulting read again, and so comes back here once the lock is free.
        let Ok(guarded) = GUARDED.try_lock() else { return };
        // SAFETY: the kernel passes a valid `info`, and each libc call below is async-signal-safe. The fault
        // is in a read of the mapping, so this thread is neither allocating nor holding the lock of the drafts.
        unsafe {
            let address = (*info).si_addr().addr();
            if let Some((_, message)) = guarded.iter().find(|(addresses, _)| addresses.contains(&address)) {
                libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                draft::discard_all();
                libc::_exit(Status::Trouble as i32);
            }
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
