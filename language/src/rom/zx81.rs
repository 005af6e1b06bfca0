//! The ZX81's routines for its screen, keyboard, printer and tape.

use super::routines;

routines! {
    Zx81Screen, "The ZX81's screen", replaces_image: false;
    PrintA "PRINT-A" { zx81: 0x0010 } time: 0,
        "`RST 16`. Prints the character or newline in A. BC, DE and HL are kept.";
    OutCh "OUT-CH" { zx81: 0x07EE } time: 0, "The same.";
    PrintCh "PRINT-CH" { zx81: 0x07F1 } time: 0, "The same.";
    PrintSp "PRINT-SP" { zx81: 0x07F5 } time: 0, "The same.";
    OutCode "OUT-CODE" { zx81: 0x07EB } time: 10, "Prints A as a digit, or above 9 as a letter.";
    EnterCh "ENTER-CH" { zx81: 0x0808 } time: 0, "Puts A on the screen, even within an LPRINT.";
    Tokens "TOKENS" { zx81: 0x094B } time: 0, "Spells the keyword in A.";
    TokenAdd "TOKEN-ADD" { zx81: 0x0975 } time: 2500,
        "BC = the address of the spelling of the keyword in A. Carry if a space goes before it.";
    PrStr4 "PR-STR-4" { zx81: 0x0B6B } time: 0, "Prints the BC characters at DE, spelling keywords. DE is after them.";
    PrintStk "PRINT-STK" { zx81: 0x0B55 } time: 200, "Unstacks and prints the value that SCANNING left.";
    PrintFp "PRINT-FP" { zx81: 0x15DB } time: 0, "Unstacks and prints a number.";
    OutNum "OUT-NUM" { zx81: 0x0A98 } time: 900, "Prints BC, up to 9999. DE and HL are kept.";
    OutDigit "OUT-DIGIT" { zx81: 0x07E1 } time: 250,
        "Prints HL divided by minus BC, and leaves the rest in HL. For 0 it prints E, unless that is 255.";
    OutNo "OUT-NO" { zx81: 0x0AA5 } time: 900, "Prints the line number at HL, in four places.";
    Thousand "THOUSAND" { zx81: 0x0AAD } time: 850,
        "Prints HL, with E for each leading zero unless that is 255. Then it pops HL and DE.";
    PrintAt "PRINT-AT" { zx81: 0x08F5 } time: 100, "Moves the print position to row B and column C.";
    LocAddr "LOC-ADDR" { zx81: 0x0918 } time: 0, "The same, with B and C as S_POSN counts them.";
    TestVal "TEST-VAL" { zx81: 0x08FA } time: 80, "The same, with the row as 23 - A and the column in C.";
    PrintEnd "PRINT-END" { zx81: 0x0B84 } time: 100, "Prints a newline.";
    Field "FIELD" { zx81: 0x0B8B } time: 200, "Does as a comma does in PRINT.";
    LprintCh "LPRINT-CH" { zx81: 0x0851 } time: 90, "Puts A in the printer's buffer.";
    OutLine "OUT-LINE" { zx81: 0x0745 } time: 300, "Lists the line at HL, with its newline.";
    Cls "CLS" { zx81: 0x0A2A } time: 0, "CLS.";
    BLines "B-LINES" { zx81: 0x0A2C } time: 0, "Clears the bottom B rows.";
    ClsLower "LINE-ENDS" { zx81: 0x0A1F } time: 0, "Clears the lower screen.";
    Scroll "SCROLL" { zx81: 0x0C0E } time: 0, "SCROLL.";
    PlotBc "PLOT-BC" { zx81: 0x0BB2 } time: 400,
        "Plots x = C, y = B if the low byte of T_ADDR is from 30 to 157, and otherwise unplots.";
    Plot "PLOT" { zx81: 0x0BAF } time: 2600, "The same, with x and y from the calculator stack.";
    Keyboard "KEYBOARD" { zx81: 0x02BB } time: 760, "HL = the keys that are down, as LAST_K has them.";
    Decode "DECODE" { zx81: 0x07BD } time: 300,
        "For such a value in BC: carry if it is one key, and HL = the address of its code.";
    Break1 "BREAK-1" { zx81: 0x0F46 } time: 75, "No carry if BREAK is down.";
    Debounce "DEBOUNCE" { zx81: 0x0F4B } time: 55, "Forgets that a key was pressed.";
}

routines! {
    Zx81Device, "The ZX81's modes, printer and tape", replaces_image: true;
    Fast "FAST" { zx81: 0x0F23 } time: 150, "FAST.";
    Slow "SLOW" { zx81: 0x0F2B } time: 400, "SLOW.";
    SetFast "SET-FAST" { zx81: 0x02E7 } time: 100, "Stops the picture, but remembers the mode.";
    SlowFast "SLOW/FAST" { zx81: 0x0207 } time: 350, "Goes back to that mode.";
    Display "DISPLAY" { zx81: 0x0220 } time: 1500, "Makes one frame in SLOW mode. All registers are kept.";
    DisplayEnd "DISPLAY-3+18" { zx81: 0x02A4 } time: 50, "Pops HL, DE, BC and AF, and returns.";
    DisplayEnd2 "DISPLAY-3+20" { zx81: 0x02A6 } time: 30, "The same, for just BC and AF.";
    PauseBc "PAUSE-BC" { zx81: 0x0F35 } time: 300, "PAUSE BC.";
    Pause "PAUSE" { zx81: 0x0F32 } time: 1300, "The same, with the number from the calculator stack.";
    Copy "COPY" { zx81: 0x0869 } time: 0, "COPY.";
    CopyD "COPY-D" { zx81: 0x0876 } time: 0, "Copies the D rows at HL to the printer.";
    CopyBuff "COPY-BUFF" { zx81: 0x0871 } time: 0, "Prints the printer's buffer.";
    ClearPrb "CLEAR-PRB" { zx81: 0x08E2 } time: 1000, "Empties the printer's buffer.";
    Load "LOAD" { zx81: 0x0343 } time: 0, "Loads the next program on the tape: `USR 836`.";
    Save "SAVE+5" { zx81: 0x02FB } time: 0, "Saves the program, with the name at DE. Its last character is inverse.";
}
