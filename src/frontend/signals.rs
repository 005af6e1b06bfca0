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
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];
    for signal in signals {
        flag::register_conditional_default(signal, RAISED.clone())?;
        flag::register_conditional_default(signal, BLOCKED.clone())?;
        flag::register(signal, RAISED.clone())?;
    }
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
