//! The routines that give reports, jump, restart and move memory.

use super::{EXROM, routines};

routines! {
    Control, "Reports, jumps and restarts", replaces_image: true;
    Start "START" { zx81: 0x0000, zx48: 0x0000, ts2068: 0x0000 } time: 0, "Restarts the machine, as `USR 0` does.";
    StartPlus1 "START+1" { zx48: 0x0001, ts2068: 0x0001 } time: 0, "The same.";
    New "NEW" { zx81: 0x03C3, zx48: 0x11B7, ts2068: 0x0D1D } time: 0, "NEW.";
    RamCheck "RAM-CHECK" { zx81: 0x03CB } time: 0, "NEW, with BC as the last byte of RAM.";
    StartNew "START/NEW" { zx48: 0x11CB, ts2068: 0x0D31 } time: 0,
        "Restarts the machine, with DE as the last byte of RAM.";
    RamSet "RAM-SET+76" { zx48: 0x1265 } time: 0,
        "Resets the colours and the screen, and shows the copyright, but keeps the program: `USR 4700`.";
    ClearAndEdit "LINE+8" { zx81: 0x0410 } time: 100, "CLEAR, then MAIN-EXEC: `USR 1040`.";
    Error1 "ERROR-1" { zx81: 0x0008, zx48: 0x0008, ts2068: 0x0008 } time: 190,
        "`RST 8`. Gives the report one above the byte that follows, by way of ERR_SP.";
    Error1InExrom "ERROR-1" { ts2068: EXROM + 0x0008 } time: 190, "The same, and pages the extension ROM out.";
    Error3 "ERROR-3" { zx81: 0x0058, zx48: 0x0055, ts2068: 0x0055 } time: 130, "The same, with the byte in L.";
    ReportC "REPORT-C" { zx81: 0x0D9A, zx48: 0x1C8A, ts2068: 0x1BED } time: 190, "Gives report C.";
    Stop "STOP" { zx81: 0x0CDC, zx48: 0x1CEE, ts2068: 0x1C59 } time: 0, "Gives report 9.";
    ReportB "REPORT-B" { zx81: 0x0EAD, zx48: 0x1E9F, ts2068: 0x1F29 } time: 190, "Gives report B.";
    Main4 "MAIN-4" { zx48: 0x1303, ts2068: 0x0E8D } time: 0, "Shows the report that ERR_NR holds.";
    Main4Plus1 "MAIN-4+1" { zx48: 0x1304 } time: 0, "The same.";
    MainExec "MAIN-EXEC" { zx81: 0x0419, zx48: 0x12A2, ts2068: 0x0E28 } time: 0,
        "Goes back to the editor with no report.";
    Main1 "MAIN-1" { zx48: 0x12A9, ts2068: 0x0E2F } time: 0, "The same.";
    Main2 "MAIN-2" { zx48: 0x12AC, ts2068: 0x0E32 } time: 0, "The same.";
    LineEnd "LINE-END" { zx81: 0x0676 } time: 250, "Shows the report that ERR_NR holds, or goes on at NXTLIN.";
    Report "REPORT" { zx81: 0x06AE } time: 0, "Shows the report that ERR_NR holds.";
    StmtRet "STMT-RET" { zx48: 0x1B76, ts2068: 0x1AB9 } time: 100, "Looks for BREAK, then goes on as STMT-R-1.";
    StmtR1 "STMT-R-1" { zx48: 0x1B7D, ts2068: 0x1AC0 } time: 100,
        "Goes on at NEWPPC and NSPPC if a jump is due, or else after the statement that ends at CH_ADD.";
    StmtNext "STMT-NEXT" { zx48: 0x1BF4, ts2068: 0x1B4A } time: 100, "The same.";
    LineNew "LINE-NEW" { zx48: 0x1B9E, ts2068: 0x1AEC } time: 100, "Goes on at line HL and statement NSPPC.";
    GoTo "GO-TO" { zx81: 0x0E81, zx48: 0x1E67, ts2068: 0x1EF1 } time: 100,
        "Makes the line on the calculator stack the next to run.";
    GoTo2 "GO-TO-2" { zx81: 0x0E86, zx48: 0x1E6C, ts2068: 0x1EF6 } time: 100, "Makes line HL the next to run.";
}

routines! {
    Memory, "Memory", replaces_image: false;
    MakeRoom "MAKE-ROOM" { zx81: 0x099E, zx48: 0x1655, ts2068: 0x12BB } time: 0,
        "Opens BC bytes at HL. HL is before them; DE is the last of them.";
    OneSpace "ONE-SPACE" { zx81: 0x099B, zx48: 0x1652, ts2068: 0x12B8 } time: 10, "The same for one byte.";
    Reclaim2 "RECLAIM-2" { zx81: 0x0A60, zx48: 0x19E8, ts2068: 0x1750 } time: 0,
        "Closes up BC bytes at HL, which stays.";
    Reclaim1 "RECLAIM-1" { zx81: 0x0A5D, zx48: 0x19E5, ts2068: 0x174D } time: 70,
        "Closes up the bytes from DE to just before HL. HL = the old DE.";
    BcSpaces "BC-SPACES" { zx81: 0x0030, zx48: 0x0030, ts2068: 0x0030 } time: 2000,
        "`RST 48`. Takes BC bytes of work space. DE is the first of them; HL the last.";
    SetWork "SET-WORK" { zx81: 0x14A3, zx48: 0x16BF, ts2068: 0x134E } time: 120,
        "Empties the work space and the calculator stack.";
    SetMin "SET-MIN" { zx48: 0x16B0, ts2068: 0x133F } time: 200, "The same, and the edit line.";
    Clear "CLEAR" { zx81: 0x149A } time: 100, "CLEAR.";
    TestRoom "TEST-ROOM" { zx81: 0x0EC5, zx48: 0x1F05, ts2068: 0x1FBB } time: 80,
        "Report 4 unless BC more bytes fit. HL = minus what would be left.";
    TestRoomPlus3 "TEST-ROOM+3" { zx81: 0x0EC8 } time: 65, "The same, above HL and not STKEND.";
    FreeMem "FREE-MEM" { zx48: 0x1F1A } time: 130, "BC = 65536 less the free memory: `PRINT 65536-USR 7962`.";
    LineAddr "LINE-ADDR" { zx81: 0x09D8, zx48: 0x196E, ts2068: 0x16D6 } time: 100,
        "HL = the address of line HL, with zero, or of the first line after it. DE = that of the line before.";
    NextOne "NEXT-ONE" { zx81: 0x09F2, zx48: 0x19B8, ts2068: 0x1720 } time: 190,
        "DE = the address after the line or variable at HL; BC = its length.";
    Differ "DIFFER" { zx81: 0x0A17, zx48: 0x19DD, ts2068: 0x1745 } time: 55,
        "BC = HL - DE, and those two change places.";
    CpLines "CP-LINES" { zx81: 0x09EA, zx48: 0x1980, ts2068: 0x16E8 } time: 50,
        "Compares the number of the line at HL with BC: zero if it is the same, and carry if it is lower.";
    LineNo "LINE-NO" { zx81: 0x05BB, zx48: 0x1695, ts2068: 0x1324 } time: 55,
        "DE = the number of the line at HL, or else of the line at DE, or else 0.";
    Pointers "POINTERS" { zx81: 0x09AD, zx48: 0x1664, ts2068: 0x12CA } time: 1500,
        "Adds BC to each system pointer beyond HL. DE = the old STKEND, and BC = the bytes from HL to there.";
    Indexer "INDEXER" { zx48: 0x16DC, ts2068: 0x136B } time: 120,
        "Looks for C among the pairs of bytes at HL, which end at a 0. If found, carry, and HL points at its partner.";
    Multiply "HL=HL*DE" { zx48: 0x30A9, ts2068: 0x3468 } time: 900, "HL = HL * DE. Carry if that is too big.";
    Randomize "RANDOMIZE" { zx81: 0x0E6F, zx48: 0x1E52, ts2068: 0x1ED7 } time: 60, "RANDOMIZE BC.";
    Ret "RET" { zx81: 0x002F, zx48: 0x0052, ts2068: 0x0052 } time: 10,
        "Returns at once, so that code can find its own address. So does every other RET in the ROM.";
    CallJump "CALL-JUMP" { zx81: 0x0044, zx48: 0x162C, ts2068: 0x1264 } time: 4, "Jumps to HL.";
}
