//! The signals that the ROMs write, in T-states of 3.5 MHz as a `.tzx` file counts them.

pub const CLOCK: f64 = 3_500_000.0;

pub const LEADER_PULSE: u16 = 2168;
/// The leader of a header has this many pulses, and that of data this many.
pub const LEADER_PULSES: [u16; 2] = [8063, 3223];
pub const SYNC_PULSES: [u16; 2] = [667, 735];
/// A bit is two pulses of this length for a 0, or of twice this for a 1.
pub const ZERO_PULSE: u16 = 855;

/// The ZX81 writes a 0 as four waves and a 1 as nine.
pub const ZX81_WAVES: [usize; 2] = [4, 9];
pub const ZX81_HIGH: u16 = 530;
pub const ZX81_LOW: u16 = 520;
/// The last low pulse of a bit lasts this long, which makes the gap.
pub const ZX81_LAST_LOW: u16 = 4689;
