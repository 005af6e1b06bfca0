//! What can be told about a program from its lines: mistakes, jumps, variables and dialect. Renumbering is here too.
//!
//! Each works on stored bytes, so a tape and a text in any notation get the same answer. A listing's
//! [`SourceMap`](crate::listing::SourceMap) then leads back to the user's own text.

mod check;
mod diagnostic;
mod dialect;
mod document;
mod finding;
mod help;
pub(crate) mod jumps;
mod renumber;
pub(crate) mod statements;
pub(crate) mod variables;

pub use self::diagnostic::Diagnostic;
pub use self::dialect::{Dialect, Foreign};
pub use self::document::{Class, Completion, Document, Edit, EditError, Hover, Mention};
pub use self::finding::{Finding, LOST_TEXT, Severity};
pub use self::help::Help;
pub use self::renumber::{RenumberError, Renumbering};
