//! What can be known about a Sinclair BASIC program without running it.

#![warn(missing_docs)]

pub mod analysis;
pub mod layout;
pub mod listing;
pub mod media;
pub mod number;
pub mod play;
pub mod profile;
pub mod report;
pub mod rom;
pub mod syntax;

pub use profile::{charset, keyword};
