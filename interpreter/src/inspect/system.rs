//! The system variables by name.

use sinclair_machine::{Family, Model};

/// A system variable, named as in the manual but with `_` for a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemVariable {
    /// In capitals.
    pub name: &'static str,
    /// Of its first byte, which is the least significant.
    pub address: u16,
    /// In bytes.
    pub length: u8,
    /// What it is for.
    pub meaning: &'static str,
}

impl SystemVariable {
    /// Those of `model`, in order of address.
    pub fn all(model: Model) -> impl Iterator<Item = Self> {
        let common = if model.family() == Family::Zx81 { ZX81 } else { SPECTRUM };
        common.iter().chain(if model == Model::Ts2068 { TIMEX } else { &[] }).copied()
    }

    /// The one of that name, in either case and with or without its `_`.
    pub fn named(model: Model, name: &str) -> Option<Self> {
        let bare = |name: &str| name.replace(['_', '-', ' '], "").to_ascii_uppercase();
        Self::all(model).find(|variable| bare(variable.name) == bare(name))
    }
}

const fn at(address: u16, name: &'static str, length: u8, meaning: &'static str) -> SystemVariable {
    SystemVariable { name, address, length, meaning }
}

const ZX81: &[SystemVariable] = &[
    at(16384, "ERR_NR", 1, "one less than the report's code"),
    at(16385, "FLAGS", 1, "the interpreter's state, bit by bit"),
    at(16386, "ERR_SP", 2, "where on the stack an error goes back to"),
    at(16388, "RAMTOP", 2, "the first byte that BASIC leaves alone"),
    at(16390, "MODE", 1, "which cursor is showing"),
    at(16391, "PPC", 2, "the line that is running"),
    at(16393, "VERSN", 1, "the first byte that is saved"),
    at(16394, "E_PPC", 2, "the line that EDIT fetches"),
    at(16396, "D_FILE", 2, "where the display file starts"),
    at(16398, "DF_CC", 2, "where the next character goes in it"),
    at(16400, "VARS", 2, "where the variables start"),
    at(16402, "DEST", 2, "the variable that is being assigned to"),
    at(16404, "E_LINE", 2, "where the edit line starts"),
    at(16406, "CH_ADD", 2, "how far the interpreter has read"),
    at(16408, "X_PTR", 2, "where the syntax check failed"),
    at(16410, "STKBOT", 2, "where the calculator stack starts"),
    at(16412, "STKEND", 2, "where free memory starts"),
    at(16414, "BERG", 1, "the calculator's counter"),
    at(16415, "MEM", 2, "where the calculator's memories are"),
    at(16418, "DF_SZ", 1, "the rows of the lower screen"),
    at(16419, "S_TOP", 2, "the first line of the automatic listing"),
    at(16421, "LAST_K", 2, "the keys at the last scan"),
    at(16423, "DEBOUNCE", 1, "how far a key is from counting as released"),
    at(16424, "MARGIN", 1, "blank scan lines above the picture: 55, or 31 at 60 Hz"),
    at(16425, "NXTLIN", 2, "where the next line lies"),
    at(16427, "OLDPPC", 2, "the line that CONT goes to"),
    at(16429, "FLAGX", 1, "the state of an assignment or INPUT, bit by bit"),
    at(16430, "STRLEN", 2, "the length of the string that is being assigned to"),
    at(16432, "T_ADDR", 2, "the place in the ROM's syntax table"),
    at(16434, "SEED", 2, "what the next RND is made from"),
    at(16436, "FRAMES", 2, "counts down once a frame"),
    at(16438, "COORDS", 2, "x, then y, of the last PLOT"),
    at(16440, "PR_CC", 1, "the low byte of the place in the printer buffer"),
    at(16441, "S_POSN", 2, "the print position: 33 less the column, then 24 less the row"),
    at(16443, "CDFLAG", 1, "bit 7 is set in SLOW mode"),
    at(16444, "PRBUFF", 33, "the printer buffer"),
    at(16477, "MEMBOT", 30, "the calculator's six memories"),
];

const SPECTRUM: &[SystemVariable] = &[
    at(23552, "KSTATE", 8, "the keys that are held, for auto-repeat"),
    at(23560, "LAST_K", 1, "the code of the latest key"),
    at(23561, "REPDEL", 1, "frames before a key repeats"),
    at(23562, "REPPER", 1, "frames between repeats"),
    at(23563, "DEFADD", 2, "where the running FN's parameters lie"),
    at(23565, "K_DATA", 1, "the operand of a typed colour control"),
    at(23566, "TVDATA", 2, "a control code and operand that are being printed"),
    at(23568, "STRMS", 38, "each stream's channel"),
    at(23606, "CHARS", 2, "where the font lies, less 256"),
    at(23608, "RASP", 1, "the length of the warning buzz"),
    at(23609, "PIP", 1, "the length of the key click"),
    at(23610, "ERR_NR", 1, "one less than the report's code"),
    at(23611, "FLAGS", 1, "the interpreter's state, bit by bit"),
    at(23612, "TV_FLAG", 1, "the screen's state, bit by bit"),
    at(23613, "ERR_SP", 2, "where on the stack an error goes back to"),
    at(23615, "LIST_SP", 2, "the stack pointer during an automatic listing"),
    at(23617, "MODE", 1, "which cursor is showing"),
    at(23618, "NEWPPC", 2, "the line to jump to"),
    at(23620, "NSPPC", 1, "the statement to jump to, or 255"),
    at(23621, "PPC", 2, "the line that is running"),
    at(23623, "SUBPPC", 1, "the statement that is running"),
    at(23624, "BORDCR", 1, "the colours of the border and the lower screen"),
    at(23625, "E_PPC", 2, "the line that EDIT fetches"),
    at(23627, "VARS", 2, "where the variables start"),
    at(23629, "DEST", 2, "the variable that is being assigned to"),
    at(23631, "CHANS", 2, "where the channels start"),
    at(23633, "CURCHL", 2, "the channel in use"),
    at(23635, "PROG", 2, "where the program starts"),
    at(23637, "NXTLIN", 2, "where the next line lies"),
    at(23639, "DATADD", 2, "how far READ has got"),
    at(23641, "E_LINE", 2, "where the edit line starts"),
    at(23643, "K_CUR", 2, "where the cursor is"),
    at(23645, "CH_ADD", 2, "how far the interpreter has read"),
    at(23647, "X_PTR", 2, "where the syntax check failed"),
    at(23649, "WORKSP", 2, "where the work space starts"),
    at(23651, "STKBOT", 2, "where the calculator stack starts"),
    at(23653, "STKEND", 2, "where free memory starts"),
    at(23655, "BREG", 1, "the calculator's counter"),
    at(23656, "MEM", 2, "where the calculator's memories are"),
    at(23658, "FLAGS2", 1, "more state; bit 3 is caps lock"),
    at(23659, "DF_SZ", 1, "the rows of the lower screen"),
    at(23660, "S_TOP", 2, "the first line of the automatic listing"),
    at(23662, "OLDPPC", 2, "the line that CONTINUE goes to"),
    at(23664, "OSPPC", 1, "the statement that CONTINUE goes to"),
    at(23665, "FLAGX", 1, "the state of an assignment or INPUT, bit by bit"),
    at(23666, "STRLEN", 2, "the length of the string that is being assigned to"),
    at(23668, "T_ADDR", 2, "the place in the ROM's syntax table"),
    at(23670, "SEED", 2, "what the next RND is made from"),
    at(23672, "FRAMES", 3, "counts up once a frame"),
    at(23675, "UDG", 2, "where the user-defined graphics lie"),
    at(23677, "COORDS", 2, "x, then y, of the last point drawn"),
    at(23679, "P_POSN", 1, "33 less the printer's column"),
    at(23680, "PR_CC", 2, "the place in the printer buffer"),
    at(23682, "ECHO_E", 2, "where typed text ends on the screen"),
    at(23684, "DF_CC", 2, "where the next character goes in the display file"),
    at(23686, "DF_CCL", 2, "the same for the lower screen"),
    at(23688, "S_POSN", 2, "the print position: 33 less the column, then 24 less the row"),
    at(23690, "S_POSNL", 2, "the same for the lower screen"),
    at(23692, "SCR_CT", 1, "rows to go, plus one, before the question scroll?"),
    at(23693, "ATTR_P", 1, "the permanent colours"),
    at(23694, "MASK_P", 1, "which of their bits are transparent"),
    at(23695, "ATTR_T", 1, "the temporary colours"),
    at(23696, "MASK_T", 1, "which of their bits are transparent"),
    at(23697, "P_FLAG", 1, "OVER, INVERSE, and colour 9"),
    at(23698, "MEMBOT", 30, "the calculator's six memories"),
    at(23728, "NMIADD", 2, "unused; meant for the non-maskable interrupt"),
    at(23730, "RAMTOP", 2, "the last byte that BASIC uses"),
    at(23732, "P_RAMT", 2, "the last byte of RAM"),
];

const TIMEX: &[SystemVariable] = &[
    at(23734, "ERRLN", 2, "ON ERR's line, with its state in the top two bits"),
    at(23736, "ERRC", 2, "the line of the error that was trapped"),
    at(23738, "ERRS", 1, "its statement"),
    at(23739, "ERRT", 1, "its report's code"),
    at(23740, "SYSCON", 2, "where the table of cartridges lies"),
    at(23742, "MAXBNK", 1, "how many expansion banks there are"),
    at(23743, "CURCBN", 1, "the bank of the channel in use"),
    at(23744, "MSTBOT", 2, "where the Z80's stack starts"),
    at(23746, "VIDMOD", 1, "the video mode"),
];
