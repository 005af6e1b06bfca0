//! What stands between the interpreter and the user: the hosts, and the files that they read and write.
//!
//! A [`setup::Setup`] switches a machine on inside a [`desk::Desk`], which answers for the disk and leaves keys and
//! time to an operator: [`headless`] takes a script or standard input, and [`live`] a window or a terminal.

pub mod capture;
mod deck;
pub mod desk;
pub mod disk;
pub mod explain;
pub mod headless;
pub mod kind;
pub mod live;
pub mod picture;
pub mod results;
pub mod saves;
pub mod setup;
pub mod signals;
