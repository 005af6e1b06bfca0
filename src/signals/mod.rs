//! Ctrl-C and other requests to end. The first lets the run finish its files and restore the terminal; a second
//! ends the process at once.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::process::ExitCode;

pub use self::system::{catch, catch_all_but_break, catch_hang_up, is_raised, take_break, uncaught};

const INTERRUPTED: u8 = 130;

/// Gives `status`, or after a signal the status that a shell reports for a command that Ctrl-C ended.
pub fn exit_code(status: u8) -> ExitCode {
    ExitCode::from(if is_raised() { INTERRUPTED } else { status })
}
