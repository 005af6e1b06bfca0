//! The two character sets: which code a typed character has, and how a code is shown in a row of text.

use sinclair_machine::Family;

/// These are the ZX81's codes 0 to 63.
#[rustfmt::skip]
const ZX81: [&str; 64] = [
    " ", "▘", "▝", "▀", "▖", "▌", "▞", "▛", "▒", "🮏", "🮎", "\"", "£", "$", ":", "?",
    "(", ")", ">", "<", "=", "+", "-", "*", "/", ";", ",", ".", "0", "1", "2", "3",
    "4", "5", "6", "7", "8", "9", "A", "B", "C", "D", "E", "F", "G", "H", "I", "J",
    "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
];

/// Its codes 128 to 191 are the same in inverse video.
#[rustfmt::skip]
const ZX81_INVERSE: [&str; 64] = [
    "█", "▟", "▙", "▄", "▜", "▐", "▚", "▗", "🮐", "🮑", "🮒", "[\"]", "[£]", "[$]", "[:]", "[?]",
    "[(]", "[)]", "[>]", "[<]", "[=]", "[+]", "[-]", "[*]", "[/]", "[;]", "[,]", "[.]", "[0]", "[1]", "[2]", "[3]",
    "[4]", "[5]", "[6]", "[7]", "[8]", "[9]", "[A]", "[B]", "[C]", "[D]", "[E]", "[F]", "[G]", "[H]", "[I]", "[J]",
    "[K]", "[L]", "[M]", "[N]", "[O]", "[P]", "[Q]", "[R]", "[S]", "[T]", "[U]", "[V]", "[W]", "[X]", "[Y]", "[Z]",
];

/// Spectrum codes 32 to 126 are ASCII, apart from the pound sign at 96.
const ASCII: &str = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";

/// Spectrum codes 127 to 164 are the copyright sign, the block graphics and the user-defined graphics.
#[rustfmt::skip]
const SPECTRUM_GRAPHICS: [&str; 38] = [
    "©", " ", "▝", "▘", "▀", "▗", "▐", "▚", "▜", "▖", "▞", "▌", "▛", "▄", "▟", "▙", "█",
    "\\a", "\\b", "\\c", "\\d", "\\e", "\\f", "\\g", "\\h", "\\i", "\\j", "\\k",
    "\\l", "\\m", "\\n", "\\o", "\\p", "\\q", "\\r", "\\s", "\\t", "\\u",
];

/// This is the ZX81's bit for inverse video.
pub const INVERSE: u8 = 128;
/// This is the ZX81's `""`: a quote that does not end its string.
pub const QUOTE_IMAGE: u8 = 192;
/// This is the Spectrum's pound sign.
pub const POUND: u8 = 96;
/// This is the Spectrum's copyright sign.
pub const COPYRIGHT: u8 = 127;
/// This is the Spectrum's block graphic with no quarter set.
pub const FIRST_BLOCK: u8 = 128;
/// This is the Spectrum's user-defined graphic A.
pub const FIRST_UDG: u8 = 144;
/// The user-defined graphics are on this many keys, from A.
pub const UDG_COUNT: u8 = 21;

/// Gives the code that ends a line.
pub const fn newline(family: Family) -> u8 {
    match family {
        Family::Zx81 => 118,
        Family::Spectrum => 13,
    }
}

/// Gives the code that stands before a number's five hidden bytes.
pub const fn number_mark(family: Family) -> u8 {
    match family {
        Family::Zx81 => 126,
        Family::Spectrum => 14,
    }
}

/// Gives a character as rows of text show it: `A`, `[A]`, a Unicode block or `\a`. Tokens and control codes have none,
/// and neither has the Spectrum's empty block graphic, which would read back as a space.
pub fn text(family: Family, code: u8) -> Option<&'static str> {
    let index = usize::from(code);
    match (family, code) {
        (Family::Zx81, 0..64) => Some(ZX81[index]),
        (Family::Zx81, 128..192) => Some(ZX81_INVERSE[index - 128]),
        (Family::Spectrum, POUND) => Some("£"),
        (Family::Spectrum, FIRST_BLOCK) => None,
        (Family::Spectrum, 32..127) => Some(&ASCII[index - 32..index - 31]),
        (Family::Spectrum, 127..165) => Some(SPECTRUM_GRAPHICS[index - 127]),
        _ => None,
    }
}

/// These start at code 11.
const ZX81_SYMBOLS: [char; 17] = ['"', '£', '$', ':', '?', '(', ')', '>', '<', '=', '+', '-', '*', '/', ';', ',', '.'];

/// Gives the code of a typed character. On the ZX81, letters of either case give the plain letter.
pub fn code(family: Family, character: char) -> Option<u8> {
    match (family, character) {
        (Family::Spectrum, '`') => None,
        (Family::Spectrum, ' '..='~') => Some(character as u8),
        (Family::Zx81, '0'..='9') => Some(character as u8 - b'0' + 28),
        (Family::Zx81, 'A'..='Z' | 'a'..='z') => Some(character.to_ascii_uppercase() as u8 - b'A' + 38),
        (Family::Zx81, _) if character.is_ascii() => ZX81_SYMBOLS
            .iter()
            .position(|&symbol| symbol == character)
            .map(|at| at as u8 + 11)
            .or((character == ' ').then_some(0)),
        _ => {
            let mut buffer = [0; 4];
            let wanted = &*character.encode_utf8(&mut buffer);
            (0..=u8::MAX).find(|&code| text(family, code) == Some(wanted))
        }
    }
}

/// Gives the ASCII character that `code` stands for, or 0 if there is none.
pub fn ascii(family: Family, code: u8) -> u8 {
    match text(family, code).map(str::as_bytes) {
        Some(&[character]) => character,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_single_character_has_its_code_back() {
        for family in [Family::Zx81, Family::Spectrum] {
            for byte in 0..=u8::MAX {
                if let Some(character) = text(family, byte).and_then(|text| text.parse().ok()) {
                    assert_eq!(code(family, character), Some(byte));
                }
            }
        }
    }

    #[test]
    fn the_same_block_has_another_code_in_each_family() {
        assert_eq!((code(Family::Zx81, '▘'), code(Family::Spectrum, '▘')), (Some(1), Some(130)));
        assert_eq!((code(Family::Zx81, 'z'), code(Family::Zx81, '!')), (Some(63), None));
    }
}
