//! Cleans up before a signal ends the program.

use std::sync::Once;

/// Has `clean_up` run on another thread when a fatal signal comes. Only the first call counts.
pub(super) fn before_termination(clean_up: fn()) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| install(clean_up));
}

/// The program still dies of the signal, so that a shell's loop stops too.
#[cfg(unix)]
fn install(clean_up: fn()) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    use signal_hook::iterator::Signals;

    let Ok(mut signals) = Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let listener = std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up();
            _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
    // A signal that is caught with nobody listening would be lost.
    if listener.is_ok() {
        let ignored = ignored_signals();
        let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
        for signal in fatal.into_iter().filter(|signal| ignored & 1 << (signal - 1) == 0) {
            _ = handle.add_signal(signal);
        }
    }
}

/// The signals that `nohup` or a shell's `&` has told the program to ignore; bit 0 is SIGHUP.
/// Without `/proc`, `nohup` shows by the terminal that it has taken from the output.
#[cfg(unix)]
fn ignored_signals() -> u128 {
    use std::io::{IsTerminal, stderr, stdout};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.unwrap_or_else(|| u128::from(!stdout().is_terminal() && !stderr().is_terminal()))
}

#[cfg(windows)]
fn install(clean_up: fn()) {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    _ = ctrlc::set_handler(move || {
        clean_up();
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    });
}

#[cfg(not(any(unix, windows)))]
fn install(_: fn()) {}
