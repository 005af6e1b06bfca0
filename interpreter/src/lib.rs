//! Sinclair BASIC as the ROMs ran it, without a ROM.

mod charset;
mod firmware;
mod help;
mod host;
mod inspect;
mod interpreter;
mod keyword;
mod lint;
mod listing;
mod media;
mod number;
mod report;
mod runtime;
mod screen;
mod script;
mod syntax;

pub use help::Help;
pub use host::{Context, Deadline, End, Host, Keystroke, Polled, Prompt, Reply, Warning};
pub use inspect::{Datum, Loop, Refusal, Statement, SystemVariable, Variable};
pub use interpreter::{Budget, Interpreter, Settings};
pub use lint::{Finding, Severity};
pub use listing::{Line, Listing, Notation, Program, RenumberError, Renumbering, TextError, UnknownNotation};
pub use media::{Content, Tape, TapeError, TapeFile};
pub use report::{Report, Reported};
pub use screen::screen_rows;
pub use script::{Script, ScriptError};
