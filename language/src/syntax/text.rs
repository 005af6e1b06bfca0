//! The codes that give stored text its shape.

pub use crate::layout::NUMBER_LENGTH;
pub use crate::profile::Codes;
