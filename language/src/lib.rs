//! What can be known about a Sinclair BASIC program without running it.

pub mod charset;
pub mod entry_points;
pub mod help;
pub mod keyword;
pub mod lint;
pub mod listing;
pub mod media;
pub mod number;
pub mod report;
pub mod syntax;
