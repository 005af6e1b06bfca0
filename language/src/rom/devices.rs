//! The routines with which the Spectrum and the TS2068 work their keyboard, speaker, printer and tape.

use super::{EXROM, routines};

routines! {
    Keyboard, "The Spectrum's keyboard", replaces_image: false;
    KeyScan "KEY-SCAN" { zx48: 0x028E, ts2068: 0x02B0 } time: 470,
        "E = the key that is down, from 0 to 39, and D = the shift; 255 for none. Zero unless there are too many.";
    KTest "K-TEST" { zx48: 0x031E, ts2068: 0x035C } time: 80,
        "For such a DE: carry if there is a key, with its legend in A, at HL, and the shift in B.";
    KDecode "K-DECODE" { zx48: 0x0333, ts2068: 0x0371 } time: 100,
        "A = the code for legend E with shift B, in MODE C and with FLAGS in D. Extended mode is not decoded.";
    KeyInput "KEY-INPUT" { zx48: 0x10A8, ts2068: 0x0C0E } time: 100,
        "The input routine of channel K: carry, with the code in A, if a key has been pressed.";
    KeyInputPlus13 "KEY-INPUT+13" { zx48: 0x10B5, ts2068: 0x0C1B } time: 80,
        "The same, with LAST_K whether or not it is new. `POKE 23736,181` makes SAVE start at once.";
    CapsLock "KEY-M-CL+2" { zx48: 0x10DD, ts2068: 0x0C43 } time: 80, "Switches CAPS LOCK on or off: `USR 4317`.";
    BreakKey "BREAK-KEY" { zx48: 0x1F54, ts2068: 0x2009 } time: 45, "No carry if BREAK is down.";
    BreakKeyPlus10 "BREAK-KEY+10" { ts2068: 0x2013 } time: 30, "No carry if zero is set and CAPS SHIFT is down.";
}

routines! {
    Device, "The Spectrum's interrupt, sound and printer", replaces_image: true;
    MaskInt "MASK-INT" { zx48: 0x0038, ts2068: 0x0038 } time: 880,
        "`RST 56`. Counts a frame, reads the keyboard and enables interrupts. All registers are kept.";
    MaskIntInExrom "MASK-INT" { ts2068: EXROM + 0x0038 } time: 1500, "The same.";
    MaskIntPlus2 "MASK-INT+2" { zx48: 0x003A, ts2068: 0x003A } time: 860,
        "The same, for a handler that has pushed AF and HL.";
    Keyboard "KEYBOARD" { zx48: 0x02BF, ts2068: 0x02E1 } time: 700,
        "Brings LAST_K up to date.";
    WaitKey "WAIT-KEY" { zx48: 0x15D4, ts2068: 0x11CF } time: 200,
        "Waits for a byte from the current channel, and gives it in A.";
    WaitKey1 "WAIT-KEY1" { zx48: 0x15DE, ts2068: 0x11D9 } time: 150, "The same.";
    Editor "EDITOR" { zx48: 0x0F2C, ts2068: 0x0A82 } time: 200,
        "Takes typing until ENTER, into the edit line or, with bit 5 of FLAGX set, into the work space.";
    ClearSp "CLEAR-SP" { zx48: 0x1097, ts2068: 0x0BFD } time: 300, "Empties what EDITOR works on.";
    Pause1 "PAUSE-1" { zx48: 0x1F3D, ts2068: 0x1FF2 } time: 0, "PAUSE BC.";
    Pause "PAUSE" { zx48: 0x1F3A, ts2068: 0x1FEB } time: 1050, "The same, with the number from the calculator stack.";
    Beeper "BEEPER" { zx48: 0x03B5, ts2068: 0x03F3 } time: 130,
        "Sounds DE + 1 cycles of 8 * HL + 236 T-states, and enables interrupts.";
    Beep "BEEP" { zx48: 0x03F8, ts2068: 0x0436 } time: 0, "BEEP, with the length and pitch from the calculator stack.";
    Copy "COPY" { zx48: 0x0EAC, ts2068: 0x0A02 } time: 0, "COPY.";
    CopyPlus3 "COPY+3" { zx48: 0x0EAF, ts2068: 0x0A05 } time: 0,
        "The same for the top B lines of pixels, in whole rows.";
    Copy1 "COPY-1" { zx48: 0x0EB2, ts2068: 0x0A08 } time: 0, "The same, from the row at HL.";
    CopyLine "COPY-LINE" { zx48: 0x0EF4, ts2068: 0x0A4A } time: 18_000,
        "Prints the 32 bytes at HL as one line of dots. HL is after them.";
    CopyBuff "COPY-BUFF" { zx48: 0x0ECD, ts2068: 0x0A23 } time: 0, "Prints the printer's buffer.";
    ClearPrb "CLEAR-PRB" { zx48: 0x0EDF, ts2068: 0x0A35 } time: 7000, "Empties the printer's buffer.";
}

routines! {
    Tape, "The Spectrum's tape", replaces_image: true;
    SaBytes "SA-BYTES" { zx48: 0x04C2, ts2068: EXROM + 0x0068 } time: 0,
        "Saves the DE bytes at IX as a block with flag A. A header and its data make one file.";
    SaBytesPlus4 "SA-BYTES+4" { zx48: 0x04C6, ts2068: EXROM + 0x006C } time: 0, "The same.";
    SaLeader "SA-LEADER" { zx48: 0x04D8, ts2068: EXROM + 0x007E } time: 0,
        "Makes the stripes and the sound of HL pulses of leader, then goes on as SA-START. Nothing is saved.";
    SaStart "SA-START" { zx48: 0x04F9, ts2068: EXROM + 0x009F } time: 0,
        "The same for the DE bytes at IX, in colour C and blue, until SPACE: `USR 1269` and `USR 1331`.";
    SaContrl "SA-CONTRL" { zx48: 0x0970, ts2068: EXROM + 0x0851 } time: 0,
        "SAVE, with the header at IX and the data at HL.";
    Sa1Sec "SA-CONTRL+20" { zx48: 0x0984 } time: 0, "The same with no prompt, and with the data's address pushed last.";
    LdLook "LD-LOOK-H" { zx48: 0x0761, ts2068: EXROM + 0x04D0 } time: 0,
        "Finds the file whose header is at IX, for the address in HL. T_ADDR is 1 to load it, 2 to verify or 3 to merge.";
    SaAll "SA-ALL" { zx48: 0x075A, ts2068: EXROM + 0x04C9 } time: 0, "The same, or SA-CONTRL if T_ADDR is 0.";
    LdBytes "LD-BYTES" { zx48: 0x0556, ts2068: EXROM + 0x00FC } time: 0,
        "Loads the next block, with flag A, to the DE bytes at IX; with no carry, verifies it. Carry if it is right. \
        IX and DE move on by the bytes read, and H is their checksum.";
    LdBytesPlus12 "LD-BYTES+12" { zx48: 0x0562, ts2068: EXROM + 0x0108 } time: 0,
        "The same, with A and the carry in AF'. With zero there, the flag is loaded as data.";
    LdBlock "LD-BLOCK" { zx48: 0x0802, ts2068: EXROM + 0x05C6 } time: 30, "LD-BYTES, with report R unless the block is right.";
    SaLdRet "SA/LD-RET" { zx48: 0x053F, ts2068: EXROM + 0x00E5 } time: 100, "Puts back the border and enables interrupts.";
}
