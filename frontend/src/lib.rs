//! What every front end of `sinclair` shares. Nothing here touches a file, a thread, the wall clock or a terminal.
//!
//! [`source`] opens a file's bytes, and a [`setup::Setup`] switches a machine on with that program in it and a
//! [`disk`] beside it. A front end then supplies a [`platform::Platform`], for [`live`] play, or a [`repl::Console`],
//! for the line [`repl`] and the [`debug`]ger.
//!
//! The crate serves the project's own front ends, and may change in any release.

#![warn(missing_docs)]

pub mod cells;
pub mod debug;
pub mod disk;
pub mod explain;
pub mod golden;
pub mod header;
pub mod host;
pub mod keys;
pub mod live;
pub mod markup;
pub mod message;
pub mod observer;
pub mod pace;
pub mod picture;
pub mod places;
pub mod platform;
pub mod project;
mod record;
pub mod repl;
pub mod setup;
pub mod source;
pub mod work;
