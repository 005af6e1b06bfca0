//! Golden tests: playing a scenario, writing down all that the program did, and comparing that with a golden.
//!
//! ```
//! use sinclair_frontend::golden::{Format, Scenario};
//! use sinclair_frontend::{setup::Setup, source::OpenOptions};
//!
//! let scenario = Scenario::parse("double.script", "type 21")?;
//! let setup = |text: &str| OpenOptions::default().open("double.bas", text.as_bytes()).map(Setup::with_source);
//! let recorded = scenario.play(setup("10 INPUT n: PRINT 2*n")?, Format::LATEST)?;
//! let changed = scenario.play(setup("10 INPUT n: PRINT 3*n")?, Format::of(&recorded.text)?)?;
//! assert!(changed.difference(&recorded.text).contains("63"));
//! # anyhow::Ok(())
//! ```
//!
//! Each of a golden's [`Golden::pictures`] is compared with its own file.

mod coverage;
mod difference;
mod format;
mod log;
mod saves;
mod scenario;
mod screen;
mod sounds;
mod witness;

pub use self::coverage::Coverage;
pub use self::format::{Format, Golden, Picture, pictures_named};
pub use self::scenario::Scenario;
pub(crate) use self::screen::Screen;
