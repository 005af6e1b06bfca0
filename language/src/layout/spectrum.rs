//! The system variables of the Spectrum, and those that the TS2068 and the 128 add.

use super::system::{Block, Byte, Word, flags, system_variables};

/// The pixels of the screen start here.
pub const DISPLAY_FILE: u16 = 16384;
/// The colours of the screen's cells start here.
pub const ATTRIBUTES: u16 = 22528;
/// The pixels of the printer's next row start here.
pub const PRINTER_BUFFER: u16 = 23296;
/// The pixels and the colours together take this many bytes.
pub const SCREEN_LENGTH: u16 = PRINTER_BUFFER - DISPLAY_FILE;
/// NSPPC holds this when no jump is due.
pub const NO_JUMP: u8 = 0xFF;

system_variables! {
    /// Every model of the family has these. They are in order of address.
    SYSTEM_VARIABLES:
    23552 KSTATE: Block<8>, "the keys that are held, for auto-repeat";
    23560 LAST_K: Byte, "the code of the latest key";
    23561 REPDEL: Byte, "frames before a key repeats";
    23562 REPPER: Byte, "frames between repeats";
    23563 DEFADD: Word, "where the running FN's parameters lie";
    23565 K_DATA: Byte, "the operand of a typed colour control";
    23566 TVDATA: Word, "a control code and operand that are being printed";
    23568 STRMS: Block<38>, "each stream's channel";
    23606 CHARS: Word, "where the font lies, less 256";
    23608 RASP: Byte, "the length of the warning buzz";
    23609 PIP: Byte, "the length of the key click";
    23610 ERR_NR: Byte, "one less than the report's code";
    23611 FLAGS: Byte, "the interpreter's state, bit by bit";
    23612 TV_FLAG: Byte, "the screen's state, bit by bit";
    23613 ERR_SP: Word, "where on the stack an error goes back to";
    23615 LIST_SP: Word, "the stack pointer during an automatic listing";
    23617 MODE: Byte, "which cursor is showing";
    23618 NEWPPC: Word, "the line to jump to";
    23620 NSPPC: Byte, "the statement to jump to, or 255";
    23621 PPC: Word, "the line that is running";
    23623 SUBPPC: Byte, "the statement that is running";
    23624 BORDCR: Byte, "the colours of the border and the lower screen";
    23625 E_PPC: Word, "the line that EDIT fetches";
    23627 VARS: Word, "where the variables start";
    23629 DEST: Word, "the variable that is being assigned to";
    23631 CHANS: Word, "where the channels start";
    23633 CURCHL: Word, "the channel in use";
    23635 PROG: Word, "where the program starts";
    23637 NXTLIN: Word, "where the next line lies";
    23639 DATADD: Word, "how far READ has got";
    23641 E_LINE: Word, "where the edit line starts";
    23643 K_CUR: Word, "where the cursor is";
    23645 CH_ADD: Word, "how far the interpreter has read";
    23647 X_PTR: Word, "where the syntax check failed";
    23649 WORKSP: Word, "where the work space starts";
    23651 STKBOT: Word, "where the calculator stack starts";
    23653 STKEND: Word, "where free memory starts";
    23655 BREG: Byte, "the calculator's counter";
    23656 MEM: Word, "where the calculator's memories are";
    23658 FLAGS2: Byte, "more state; bit 3 is caps lock";
    23659 DF_SZ: Byte, "the rows of the lower screen";
    23660 S_TOP: Word, "the first line of the automatic listing";
    23662 OLDPPC: Word, "the line that CONTINUE goes to";
    23664 OSPPC: Byte, "the statement that CONTINUE goes to";
    23665 FLAGX: Byte, "the state of an assignment or INPUT, bit by bit";
    23666 STRLEN: Word, "the length of the string that is being assigned to";
    23668 T_ADDR: Word, "the place in the ROM's syntax table";
    23670 SEED: Word, "what the next RND is made from";
    23672 FRAMES: Block<3>, "counts up once a frame";
    23675 UDG: Word, "where the user-defined graphics lie";
    23677 COORDS: Word, "x, then y, of the last point drawn";
    23679 P_POSN: Byte, "33 less the printer's column";
    23680 PR_CC: Word, "the place in the printer buffer";
    23682 ECHO_E: Word, "where typed text ends on the screen";
    23684 DF_CC: Word, "where the next character goes in the display file";
    23686 DF_CCL: Word, "where the next character goes in the lower screen";
    23688 S_POSN: Word, "the print position: 33 less the column, then 24 less the row";
    23690 S_POSNL: Word, "the print position in the lower screen";
    23692 SCR_CT: Byte, "rows to go, plus one, before the question scroll?";
    23693 ATTR_P: Byte, "the permanent colours";
    23694 MASK_P: Byte, "which bits of ATTR_P are transparent";
    23695 ATTR_T: Byte, "the temporary colours";
    23696 MASK_T: Byte, "which bits of ATTR_T are transparent";
    23697 P_FLAG: Byte, "OVER, INVERSE, and colour 9";
    23698 MEMBOT: Block<30>, "the calculator's six memories";
    23728 NMIADD: Word, "unused; meant for the non-maskable interrupt";
    23730 RAMTOP: Word, "the last byte that BASIC uses";
    23732 P_RAMT: Word, "the last byte of RAM";
}

system_variables! {
    /// 128 BASIC keeps these in the printer's buffer, below all the others.
    VARIABLES_OF_128:
    23386 RETADDR: Word, "where to go back to in the editor's ROM";
    23388 BANKM: Byte, "what 128 BASIC keeps writing to the paging port";
    23389 RAMRST: Byte, "an instruction that gives a report";
    23391 BAUD: Word, "the length of a bit on the serial port";
    23395 COL: Byte, "the serial printer's column";
    23396 WIDTH: Byte, "the serial printer's width";
    23397 TVPARS: Byte, "how many operands the serial printer awaits";
    23398 FLAGS3: Byte, "the state of 128 BASIC, bit by bit";
    23427 SFNEXT: Word, "where the RAM disk's catalogue ends";
    23429 SFSPACE: Block<3>, "how many bytes are free on the RAM disk";
    23444 RNFIRST: Word, "the first line of the 128's own renumbering";
    23446 RNSTEP: Word, "the step of the 128's own renumbering";
}

system_variables! {
    /// The TS2068 has these too.
    TIMEX_VARIABLES:
    23734 ERRLN: Word, "ON ERR's line, with its state in the top two bits";
    23736 ERRC: Word, "the line of the error that was trapped";
    23738 ERRS: Byte, "the statement of the error that was trapped";
    23739 ERRT: Byte, "the code of the error that was trapped";
    23740 SYSCON: Word, "where the table of cartridges lies";
    23742 MAXBNK: Byte, "how many expansion banks there are";
    23743 CURCBN: Byte, "the bank of the channel in use";
    23744 MSTBOT: Word, "where the Z80's stack starts";
    23746 VIDMOD: Byte, "the video mode";
}

flags! {
    NO_LEADING_SPACE = FLAGS, 0, "the next keyword is printed with no space before it";
    PRINTER_IN_USE = FLAGS, 1, "printing goes to the printer";
    LISTING_LETTERS = FLAGS, 2, "a line is being listed and no keyword could come next";
    L_MODE = FLAGS, 3, "a key gives a letter and not a keyword";
    NO_TIMEX_KEYWORDS = FLAGS, 4, "a TS2068 prints codes 12, 123, 125 and 127 as characters";
    KEYWORDS_OF_128 = FLAGS, 4, "a 128 prints codes 163 and 164 as keywords";
    NEW_KEY = FLAGS, 5, "LAST_K holds a key that has not been taken";
    NUMERIC_RESULT = FLAGS, 6, "the last expression was a number";
    RUNNING = FLAGS, 7, "a line is being run, and not checked";
    LOWER_SCREEN = TV_FLAG, 0, "printing goes to the lower screen";
    AUTOMATIC_LISTING = TV_FLAG, 4, "the editor is listing the program";
    CLEAR_AT_NEXT_KEY = TV_FLAG, 5, "the next key will clear the lower screen";
    EXTENDED_MODE = MODE, 0, "the cursor is E";
    LISTING_SHOWN = FLAGS2, 0, "the upper screen holds something that a command must clear";
    PRINTER_BUFFER_USED = FLAGS2, 1, "the printer's buffer holds something";
    IN_QUOTES = FLAGS2, 2, "a string is being listed";
    CAPS_LOCK = FLAGS2, 3, "letters are typed as capitals";
    K_CHANNEL = FLAGS2, 4, "the current channel is K";
    IN_INPUT = FLAGX, 5, "the editor is taking an answer to INPUT";
    NUMERIC_INPUT = FLAGX, 6, "that answer must be a number";
    INPUT_LINE = FLAGX, 7, "that answer is for INPUT LINE";
    OVER = P_FLAG, 0, "the temporary OVER is 1";
    INVERSE = P_FLAG, 2, "the temporary INVERSE is 1";
    CONTRASTING_INK = P_FLAG, 4, "the temporary INK is 9";
    CONTRASTING_PAPER = P_FLAG, 6, "the temporary PAPER is 9";
    ERROR_TRAPPED = ERRLN.high(), 6, "ON ERR has trapped an error";
    TRAPPING_ERRORS = ERRLN.high(), 7, "ON ERR is in force";
}
