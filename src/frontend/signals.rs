//! Ctrl-C and other requests to end. The first lets the run finish its files and restore the terminal; a second
//! ends the process at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BLOCKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal only makes `is_raised` true.
pub fn catch() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, RAISED.clone())?;
        flag::register_conditional_default(signal, BLOCKED.clone())?;
        flag::register(signal, RAISED.clone())?;
    }
    Ok(())
}

/// The same for the terminal's closing. It is apart from `catch`, which must leave `nohup` working.
pub fn catch_hang_up() -> std::io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, RAISED.clone())?;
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
