//! The routines behind BASIC's commands, and those that assign to variables.

use super::routines;

routines! {
    Command, "Commands", replaces_image: false;
    Run "RUN" { zx81: 0x0EAF, zx48: 0x1EA1, ts2068: 0x1F2B } time: 1200,
        "Does as CLEAR does, and makes the line on the calculator stack the next to run.";
    Continue "CONTINUE" { zx81: 0x0E7C, zx48: 0x1E5F, ts2068: 0x1EE4 } time: 100,
        "Makes the place that CONTINUE goes to the next to run.";
    GoToStatement "GO-TO-3" { zx48: 0x1E73, ts2068: 0x1EFD } time: 45, "Makes statement D of line HL the next to run.";
    Restore "RESTORE" { zx48: 0x1E42, ts2068: 0x1E9D } time: 1150, "RESTORE, with the line from the calculator stack.";
    RestRun "REST-RUN" { zx48: 0x1E45, ts2068: 0x1ECA } time: 100, "RESTORE BC.";
    Randomize "RAND" { zx81: 0x0E6C, zx48: 0x1E4F, ts2068: 0x1ED4 } time: 1100,
        "RANDOMIZE, with the number from the calculator stack.";
    Clear "CLEAR" { zx48: 0x1EAC, ts2068: 0x1F36 } time: 1100, "CLEAR-RUN, with the address from the calculator stack.";
    ClearRun "CLEAR-RUN" { zx48: 0x1EAF, ts2068: 0x1F39 } time: 300,
        "CLEAR BC. Of the Z80's stack it keeps only the word under its return address, as the error address.";
    Out "OUT" { zx48: 0x1E7A, ts2068: 0x1F04 } time: 2250, "OUT, with its operands from the calculator stack.";
    Open "OPEN" { zx48: 0x1736, ts2068: 0x143E } time: 2500, "OPEN #, with its operands from the calculator stack.";
    Close "CLOSE" { zx48: 0x16E5, ts2068: 0x139F } time: 1600, "CLOSE #, with the stream from the calculator stack.";
    Print "PRINT" { zx81: 0x0ACF, zx48: 0x1FCD, ts2068: 0x2159 } time: 300, "PRINT, with the items at CH_ADD.";
    LPrint "LPRINT" { zx81: 0x0ACB, zx48: 0x1FC9, ts2068: 0x2155 } time: 300, "The same for LPRINT.";
    Input "INPUT" { zx48: 0x2089, ts2068: 0x222B } time: 300, "The same for INPUT.";
    Read "READ" { zx48: 0x1DED, ts2068: 0x1D97 } time: 300, "The same for READ.";
    Dim "DIM" { zx81: 0x1409, zx48: 0x2C02, ts2068: 0x2FC0 } time: 300, "The same for DIM.";
    List "LIST" { zx48: 0x17F9, ts2068: 0x1545 } time: 300, "The same for LIST: `USR 6137`.";
    LList "LLIST" { zx48: 0x17F5, ts2068: 0x1541 } time: 300, "The same for LLIST.";
    ListStacked "LIST-4" { zx81: 0x0730, zx48: 0x1825, ts2068: 0x1571 } time: 1200,
        "Lists from the line on the calculator stack, to wherever printing goes.";
    ListBc "LIST-BC" { zx81: 0x0733, zx48: 0x1828, ts2068: 0x1574 } time: 120, "The same from line BC.";
    ListHl "LIST-HL" { zx81: 0x0738, zx48: 0x182D, ts2068: 0x1579 } time: 100, "The same from line HL.";
    LListStacked "LLIST" { zx81: 0x072C } time: 1200, "LLIST, with the line from the calculator stack.";
    Circle "CIRCLE" { zx48: 0x2320, ts2068: 0x2679 } time: 300,
        "CIRCLE, with the centre from the calculator stack, and a comma and the radius at CH_ADD.";
    Draw "DRAW" { zx48: 0x2382, ts2068: 0x26DB } time: 300,
        "DRAW, with x and y from the calculator stack, and any comma and angle at CH_ADD.";
}

routines! {
    Assignment, "Assignment", replaces_image: false;
    Class01 "CLASS-01" { zx81: 0x0D3C, zx48: 0x1C1F, ts2068: 0x1B82 } time: 1100,
        "Makes the simple variable that is named at CH_ADD the one that LET changes, in DEST, STRLEN and FLAGX.";
    Let "LET" { zx81: 0x1321, zx48: 0x2AFF, ts2068: 0x2EBD } time: 900,
        "Unstacks a value to the variable that those three describe.";
    LNewNumber "L-SPACES+8" { zx48: 0x2B31, ts2068: 0x2EEF } time: 900,
        "Unstacks a number to a new variable of A bytes, with its name at DEST, in room that starts just after HL.";
}
