//! The desktop as a platform: a window or the terminal for live play, a prompt for the REPL, sound, and the recovery
//! file that keeps typed lines.

#[cfg(target_os = "linux")]
mod alsa;
mod line_editor;
mod live;
mod prompt;
mod recovery;
mod reload;
mod speaker;
mod terminal;
mod terminal_keys;
mod window;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use sinclair_frontend::pace::Speed;
use sinclair_frontend::platform::{Event, Status};
use sinclair_machine::Machine;

pub use self::live::{PlayRequest, play};
pub use self::prompt::Prompt;
pub use self::reload::Reloader;

const USUAL_SCALE: u8 = 3;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Live play")]
pub struct LiveOptions {
    /// Play in the terminal, as happens anyway when there is no display
    #[arg(long)]
    pub terminal: bool,

    /// A multiple of the real machine's speed, or max [default: 1]
    #[arg(long, value_name = "N|max")]
    pub speed: Option<Speed>,

    /// The window's size, in multiples of 320 by 240 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12))]
    pub scale: Option<u8>,

    /// Play no sound
    #[arg(long)]
    pub mute: bool,

    /// Write what you do as a script, which --script replays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

/// A window or the terminal.
trait Screen {
    /// Shows the machine's picture, and returns what the user has done since the last call.
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Result<Vec<Event>>;

    /// Says whether the list of keys covers the picture.
    fn help_hides_picture(&self) -> bool {
        false
    }
}

/// Reads the wall clock, which counts from its first use.
fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
