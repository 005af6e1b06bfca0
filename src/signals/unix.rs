//! Signals, on Linux and macOS.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BROKEN: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BLOCKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal only makes `is_raised` true.
pub fn catch() -> std::io::Result<()> {
    catch_these(&[SIGINT, SIGTERM])
}

/// The same, but Ctrl-C is BREAK, and only makes `take_break` true.
pub fn catch_all_but_break() -> std::io::Result<()> {
    flag::register(SIGINT, BROKEN.clone())?;
    catch_these(&[SIGTERM]).and_then(|()| catch_hang_up())
}

/// Says whether Ctrl-C has been pressed since the last call.
pub fn take_break() -> bool {
    BROKEN.swap(false, Ordering::Relaxed)
}

fn catch_these(signals: &[i32]) -> std::io::Result<()> {
    for &signal in signals {
        flag::register_conditional_default(signal, RAISED.clone())?;
        flag::register_conditional_default(signal, BLOCKED.clone())?;
        flag::register(signal, RAISED.clone())?;
    }
    if is_under_nohup() { Ok(()) } else { catch_hang_up() }
}

/// Linux says whether SIGHUP is ignored. Elsewhere the sign is that `nohup` has taken the terminal away.
fn is_under_nohup() -> bool {
    let ignored = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
        u128::from_str_radix(status.lines().find_map(|row| row.strip_prefix("SigIgn:"))?.trim(), 16).ok()
    });
    ignored.map_or_else(|| !std::io::stderr().is_terminal(), |signals| signals & 1 != 0)
}

/// The same for the terminal's closing, which may be signalled twice.
pub fn catch_hang_up() -> std::io::Result<()> {
    flag::register(SIGHUP, RAISED.clone())?;
    Ok(())
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

/// Runs something that may block, and so could not notice a signal. One that comes meanwhile ends the process.
pub fn uncaught<T>(wait: impl FnOnce() -> T) -> T {
    BLOCKED.store(true, Ordering::SeqCst);
    let result = wait();
    BLOCKED.store(false, Ordering::SeqCst);
    result
}
