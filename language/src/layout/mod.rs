//! How BASIC lays out memory: the system variables, and the formats of lines, variables and tape headers.

pub mod line;
pub mod spectrum;
mod system;
pub mod tape;
pub mod variable;
pub mod zx81;

pub use self::system::{Block, Byte, Flag, Peek, Poke, SystemVariable, Word};

/// A number takes this many bytes, in a variable, in a line and on the calculator stack.
pub const NUMBER_LENGTH: usize = 5;
