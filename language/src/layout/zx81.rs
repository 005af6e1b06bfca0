//! The system variables of the ZX81 and TS1000.

use super::system::{Block, Byte, Word, flags, system_variables};

/// The program starts here, just after the system variables.
pub const PROGRAM: u16 = 16509;

system_variables! {
    /// These are all of them, in order of address.
    SYSTEM_VARIABLES:
    16384 ERR_NR: Byte, "one less than the report's code";
    16385 FLAGS: Byte, "the interpreter's state, bit by bit";
    16386 ERR_SP: Word, "where on the stack an error goes back to";
    16388 RAMTOP: Word, "the first byte that BASIC leaves alone";
    16390 MODE: Byte, "which cursor is showing";
    16391 PPC: Word, "the line that is running";
    16393 VERSN: Byte, "the first byte that is saved";
    16394 E_PPC: Word, "the line that EDIT fetches";
    16396 D_FILE: Word, "where the display file starts";
    16398 DF_CC: Word, "where the next character goes in it";
    16400 VARS: Word, "where the variables start";
    16402 DEST: Word, "the variable that is being assigned to";
    16404 E_LINE: Word, "where the edit line starts";
    16406 CH_ADD: Word, "how far the interpreter has read";
    16408 X_PTR: Word, "where the syntax check failed";
    16410 STKBOT: Word, "where the calculator stack starts";
    16412 STKEND: Word, "where free memory starts";
    16414 BERG: Byte, "the calculator's counter";
    16415 MEM: Word, "where the calculator's memories are";
    16418 DF_SZ: Byte, "the rows of the lower screen";
    16419 S_TOP: Word, "the first line of the automatic listing";
    16421 LAST_K: Word, "the keys at the last scan";
    16423 DEBOUNCE: Byte, "how far a key is from counting as released";
    16424 MARGIN: Byte, "blank scan lines above the picture: 55, or 31 at 60 Hz";
    16425 NXTLIN: Word, "where the next line lies";
    16427 OLDPPC: Word, "the line that CONT goes to";
    16429 FLAGX: Byte, "the state of an assignment or INPUT, bit by bit";
    16430 STRLEN: Word, "the length of the string that is being assigned to";
    16432 T_ADDR: Word, "the place in the ROM's syntax table";
    16434 SEED: Word, "what the next RND is made from";
    16436 FRAMES: Word, "counts down once a frame";
    16438 COORDS: Word, "x, then y, of the last PLOT";
    16440 PR_CC: Byte, "the low byte of the place in the printer buffer";
    16441 S_POSN: Word, "the print position: 33 less the column, then 24 less the row";
    16443 CDFLAG: Byte, "bit 7 is set in SLOW mode";
    16444 PRBUFF: Block<33>, "the printer buffer";
    16477 MEMBOT: Block<30>, "the calculator's six memories";
}

flags! {
    NO_LEADING_SPACE = FLAGS, 0, "the next keyword is printed with no space before it";
    TO_PRINTER = FLAGS, 1, "printing goes to the printer";
    NUMERIC_RESULT = FLAGS, 6, "the last expression was a number";
    RUNNING = FLAGS, 7, "a line is being run, and not checked";
    IN_INPUT = FLAGX, 5, "the editor is taking an answer to INPUT";
    KEY_READY = CDFLAG, 0, "a key has been pressed and not yet taken";
    SLOW_WANTED = CDFLAG, 6, "the program has chosen SLOW";
    SLOW_NOW = CDFLAG, 7, "the picture is being made while BASIC runs";
}
