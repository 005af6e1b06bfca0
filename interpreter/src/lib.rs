//! Sinclair BASIC as the ROMs ran it, without a ROM.
//!
//! An [`Interpreter`] is a machine with BASIC in it. It runs a [`Program`] or a [`Tape`], and turns to its [`Host`] for
//! keys, frames and files. A [`Script`] is a host that plays prepared input, and `()` is one that gives none.
//!
//! ```
//! use sinclair_interpreter::{Budget, Content, Interpreter, Model, Program, Settings};
//!
//! let program = Program::from_text("10 PRINT 1/2=.5", Some(Model::Zx48))?;
//! let mut spectrum = Interpreter::new(&Settings::new(Model::Zx48), ());
//! spectrum.start(&Content::Listing(program))?;
//! spectrum.run(Budget::UNLIMITED);
//! assert_eq!(spectrum.screen()[0], "0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Items that these pages leave out serve the `sinclair` command, and may change in any release.

#![warn(missing_docs)]

mod cost;
mod depth;
mod eval;
mod firmware;
mod host;
mod inspect;
mod interpreter;
mod rom;
mod schedule;
mod screen;
mod script;
mod settings;
mod stop;
mod store;

#[doc(hidden)]
pub use host::Event;
pub use host::{Context, Crash, Deadline, End, Host, Keystroke, Polled, Prompt, Reply, Reported, Warning};
pub use inspect::{Datum, Loop, Refusal, Statement, Variable};
pub use interpreter::{Budget, Interpreter, stored_program};
#[doc(hidden)]
pub use screen::ExactText;
pub use screen::screen_rows;
pub use script::{Script, ScriptError};
pub use settings::Settings;
pub use sinclair_language::analysis::{Finding, Help, RenumberError, Renumbering, Severity};
pub use sinclair_language::layout::SystemVariable;
pub use sinclair_language::listing::{Line, Listing, Notation, Program, TextError, UnknownNotation};
pub use sinclair_language::media::{Content, Tape, TapeError, TapeFile};
pub use sinclair_language::report::Report;
pub use sinclair_machine::{
    Attachment, AttachmentError, Device, Family, Frame, Joystick, Keys, Machine, Model, UnknownModel,
};
