//! Knows the real ROMs' letters in a snapshot. Their shapes are not ours to ship, so each is known by a hash.

use super::Snapshot;
use crate::layout::Peek;
use crate::layout::spectrum::{ATTRIBUTES, CHARS, DISPLAY_FILE};

/// These are the hashes of the Spectrum's characters from `!` on.
#[rustfmt::skip]
const SPECTRUM: [u32; 95] = [
    0xC953F075, 0xBBD07D9D, 0x98B536A5, 0x533B1131, 0xF5D7D953, 0x116CE5D1, 0x33D709FD, 0x85DF0A9D, 0xA4E299A5,
    0x56E5BB0B, 0x23D6E1CB, 0xC4BF9125, 0x7FAEDCDB, 0x63033875, 0x26AA3153, 0xD8E26671, 0xA18A0EC3, 0x9E5C2C2B,
    0xEB970963, 0x42197D53, 0x7E7A2DEB, 0x9722F041, 0x2EF3039D, 0x5F956C93, 0xEC8764E1, 0x91949BC5, 0x32AE4815,
    0x135FB1A5, 0x8F2EBC65, 0xBEBC3F01, 0xE48826BF, 0x78FE826F, 0x520D081F, 0x746139D3, 0xBBBFA995, 0x3BECE3B5,
    0xAE8D93E1, 0x4211AB5F, 0xDE4A33BB, 0x1969C139, 0xBFCFB7E5, 0x8BB52D53, 0xE4AFD597, 0x8295F1DB, 0x6969E6D1,
    0x57AAD279, 0x09DDAAED, 0x0E849555, 0x2ACE0825, 0x602BF17B, 0xE2413B41, 0x6614B82B, 0xABE73093, 0x1CF63CE1,
    0xB6A981F3, 0xFEC46D95, 0xB2C18CC3, 0x2B26EFF9, 0xDAA18EC5, 0x1F7705B9, 0x58FF37C5, 0x0CA4EAB1, 0x4CE28808,
    0x2270D015, 0x7B9F9CFD, 0x1F38B595, 0xB31925E5, 0x9251F6ED, 0x67DEFF15, 0x9960C519, 0xD487AA99, 0x43EA1EB1,
    0xAA5D38CD, 0x3FB9AA11, 0x5DEB8F51, 0x4FC90EC9, 0x0CFAC8AD, 0x50A137BD, 0x287B79B1, 0x8E90E77D, 0xCE87A127,
    0x4B230F89, 0xFDC5B4E1, 0x75A1A931, 0xD58BEB9D, 0x18593DFD, 0x516B9A9D, 0x866DBEA5, 0xDCF33BF1, 0xE0873FDD,
    0xA0E34C0D, 0xC89CC7D5, 0x5C350441, 0xF2A4ECB1, 0x51AD5BD1,
];
/// The TS2068 draws two letters in its own way.
const TIMEX: [(u8, u32); 2] = [(b'm', 0x68306509), (b'w', 0xD07EE109)];
/// The user-defined graphics start as the letters A to U, which together have this hash.
const UNCHANGED_GRAPHICS: u32 = 0x500AF49D;
/// The rows of a character lie this far apart in the display file.
const ROW_STEP: u16 = 256;

/// A cell of the screen that shows one of the ROM's characters.
pub struct Letter {
    /// Its eight rows lie at these addresses.
    pub rows: [u16; 8],
    pub code: u8,
    pub is_inverse: bool,
}

/// This is FNV-1a.
fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub(super) fn are_unchanged(graphics: &[u8]) -> bool {
    hash(graphics) == UNCHANGED_GRAPHICS
}

impl Snapshot {
    /// Gives the ROM's characters that are on the screen. There are none if the program has a font of its own, which
    /// may be a copy that SCREEN$ has to match.
    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        let cells = (DISPLAY_FILE..ATTRIBUTES).filter(|address| (address / ROW_STEP).is_multiple_of(8));
        cells.filter(|_| CHARS.get(self) < DISPLAY_FILE).filter_map(|top| {
            let rows: [u16; 8] = std::array::from_fn(|row| top + row as u16 * ROW_STEP);
            [false, true].into_iter().find_map(|is_inverse| {
                let shape = hash(&rows.map(|row| if is_inverse { !self.byte(row) } else { self.byte(row) }));
                let (code, _) = (b'!'..=127).zip(SPECTRUM).chain(TIMEX).find(|known| known.1 == shape)?;
                Some(Letter { rows, code, is_inverse })
            })
        })
    }
}
