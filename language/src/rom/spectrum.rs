//! The routines with which the Spectrum and the TS2068 print and draw.

use super::routines;

routines! {
    Printing, "The Spectrum's printing", replaces_image: false;
    ChanOpen "CHAN-OPEN" { zx48: 0x1601, ts2068: 0x1230 } time: 0,
        "Makes stream A the current one: 2 is the screen, 3 the printer.";
    ChanFlag "CHAN-FLAG" { zx48: 0x1615, ts2068: 0x1248 } time: 350, "Makes the channel at HL the current one.";
    ChanK "CHAN-K" { zx48: 0x1634, ts2068: 0x129A } time: 300, "Sets the flags for printing in the lower screen.";
    ChanS "CHAN-S" { zx48: 0x1642, ts2068: 0x12A8 } time: 250, "The same for the upper screen.";
    ChanP "CHAN-P" { zx48: 0x164D, ts2068: 0x12B3 } time: 35, "The same for the printer.";
    PrintA "PRINT-A" { zx48: 0x0010, ts2068: 0x0010 } time: 0,
        "`RST 16`. Sends A to the current channel. BC, DE and HL are kept.";
    PrintA2 "PRINT-A-2" { zx48: 0x15F2, ts2068: 0x11ED } time: 0, "The same.";
    OutChar "OUT-CHAR" { zx48: 0x1937, ts2068: 0x1683 } time: 120, "The same.";
    PoSave "PO-SAVE" { zx48: 0x0C3B, ts2068: 0x0776 } time: 50, "The same, but BC is the print position.";
    OutCode "OUT-CODE" { zx48: 0x15EF, ts2068: 0x11EA } time: 10, "Sends A as a digit.";
    PrintCr "PRINT-CR" { zx48: 0x1FF5, ts2068: 0x2194 } time: 60, "Sends ENTER.";
    PrAt "PR-ITEM-1+11" { zx48: 0x2007, ts2068: 0x21A6 } time: 100,
        "Sends AT, with the row and column from the calculator stack.";
    PrString "PR-STRING" { zx48: 0x203C, ts2068: 0x21DB } time: 0, "Sends the BC bytes at DE. DE is after them.";
    PoMsg "PO-MSG" { zx48: 0x0C0A, ts2068: 0x073F } time: 150,
        "Sends message A from the table at DE. Each ends with bit 7 set, and so does a byte before them.";
    PoTokens "PO-TOKENS" { zx48: 0x0C10, ts2068: 0x0745 } time: 0, "Spells the keyword whose code is A + 165.";
    PoSearch "PO-SEARCH" { zx48: 0x0C41, ts2068: 0x077C } time: 900,
        "DE = the address of message A in the table at DE.";
    PrintFp "PRINT-FP" { zx48: 0x2DE3, ts2068: 0x31A1 } time: 0, "Unstacks and sends a number.";
    OutNum1 "OUT-NUM-1" { zx48: 0x1A1B, ts2068: 0x1788 } time: 900, "Sends BC, up to 9999. DE and HL are kept.";
    OutNum2 "OUT-NUM-2" { zx48: 0x1A28, ts2068: 0x1795 } time: 900, "Sends the line number at HL, in four places.";
    OutNum3 "OUT-NUM-3" { zx48: 0x1A30, ts2068: 0x179D } time: 850,
        "Sends HL, with E for each leading zero unless that is 255. Then it pops HL and DE.";
    OutSpNo "OUT-SP-NO" { zx48: 0x192A, ts2068: 0x1676 } time: 250,
        "Sends HL divided by minus BC, and leaves the rest in HL. For 0 it sends E, unless that is 255.";
    OutLine "OUT-LINE" { zx48: 0x1855, ts2068: 0x15A1 } time: 1200,
        "Lists the line at HL, without its ENTER. HL is after it.";
    AutoList "AUTO-LIST" { zx48: 0x1795, ts2068: 0x14E1 } time: 0, "Makes the editor's automatic listing.";
    PrintOut "PRINT-OUT" { zx48: 0x09F4, ts2068: 0x0500 } time: 0,
        "The output routine of channels K, S and P, for the byte in A.";
    PrintOutPlus3 "PRINT-OUT+3" { zx48: 0x09F7, ts2068: 0x0503 } time: 0, "The same, at position BC and address HL.";
    PoTv2 "PO-TV-2" { zx48: 0x0A6D, ts2068: 0x0584 } time: 70,
        "PRINT-OUT for the first of a control code's two operands.";
    PoCont "PO-CONT" { zx48: 0x0A87, ts2068: 0x059E } time: 150, "The same, for its last operand.";
    PoChange "PO-CHANGE" { zx48: 0x0A80, ts2068: 0x0597 } time: 50, "Makes DE the current channel's output routine.";
    PoTv1 "PO-TV-1" { zx48: 0x0A7D, ts2068: 0x0594 } time: 60, "The same, and keeps the control code in A in TVDATA.";
    PoTv3 "PO-TV-3" { zx48: 0x0A70, ts2068: 0x0587 } time: 70, "The same, and keeps the operand in A in TVDATA.";
    PoAble "PO-ABLE" { zx48: 0x0AD9, ts2068: 0x05F0 } time: 0, "Prints the character in A at the print position.";
    PoAny "PO-ANY" { zx48: 0x0B24, ts2068: 0x0659 } time: 0,
        "Draws the character in A at position BC and address HL, and moves those on.";
    PoTAndUdg "PO-T&UDG" { zx48: 0x0B52, ts2068: 0x0687 } time: 0, "The same, for a user-defined graphic or a keyword.";
    PoChar "PO-CHAR" { zx48: 0x0B65, ts2068: 0x069A } time: 0, "The same, taking any code from the font.";
    OutFlash "OUT-FLASH" { zx48: 0x18C1, ts2068: 0x160D } time: 200, "Prints the character in A flashing.";
    PrAll "PR-ALL" { zx48: 0x0B7F, ts2068: 0x06B4 } time: 0,
        "Draws the 8 bytes at DE at position BC and address HL, and moves those on.";
    PrAllPlus26 "PR-ALL+26" { zx48: 0x0B99, ts2068: 0x06CE } time: 0, "The same, with no look at the end of the line.";
    PrAllPlus25 "PR-ALL+25" { zx48: 0x0B98, ts2068: 0x06CD } time: 10, "The same, after popping DE.";
    PoGr1 "PO-GR-1" { zx48: 0x0B38, ts2068: 0x066D } time: 400, "Puts the shape of block graphic B at MEMBOT.";
    PoScr "PO-SCR" { zx48: 0x0C55, ts2068: 0x0790 } time: 400, "CL-SET, after any scrolling that line B needs.";
    PoEnter "PO-ENTER" { zx48: 0x0A4F, ts2068: 0x0566 } time: 0, "Moves the print position to the next line.";
    PoBack "PO-BACK-1" { zx48: 0x0A23, ts2068: 0x053A } time: 100, "Moves the print position back by one from BC.";
    PoRight "PO-RIGHT" { zx48: 0x0A3D, ts2068: 0x0554 } time: 0, "Does as CHR$ 9 does.";
    PoComma "PO-COMMA" { zx48: 0x0A5F, ts2068: 0x0576 } time: 0, "Does as a comma does in PRINT.";
    PoFill "PO-FILL" { zx48: 0x0AC3, ts2068: 0x05DA } time: 150, "TAB A.";
    PoAt "PO-AT" { zx48: 0x0A9B, ts2068: 0x05B2 } time: 450, "Moves the print position to row B and column C.";
    AddChar "ADD-CHAR" { zx48: 0x0F81, ts2068: 0x0AE7 } time: 100, "The output routine of channel R.";
    ReportJ "REPORT-J" { zx48: 0x15C4, ts2068: 0x11BF } time: 190, "Gives report J.";
    PoFetch "PO-FETCH" { zx48: 0x0B03, ts2068: 0x061A } time: 95,
        "BC = the print position, as S_POSN counts it; HL = its address.";
    PoStore "PO-STORE" { zx48: 0x0ADC, ts2068: 0x05F3 } time: 100, "Makes those the print position.";
    ClSet "CL-SET" { zx48: 0x0DD9, ts2068: 0x0914 } time: 330,
        "Moves the print position to line B, from 24 down, and column C, from 33 down.";
    ClSetPlus16 "CL-SET+16" { zx48: 0x0DE9, ts2068: 0x0924 } time: 280,
        "The same, with the address of the lower screen's line A, whichever screen is in use.";
    ClSet2 "CL-SET-2" { zx48: 0x0DF4, ts2068: 0x092F } time: 130, "The same, for a line that starts at HL.";
    ClAddr "CL-ADDR" { zx48: 0x0E9B, ts2068: 0x09D6 } time: 70, "HL = the address of line B.";
    ClAddrPlus3 "CL-ADDR+3" { zx48: 0x0E9E, ts2068: 0x09D9 } time: 60,
        "HL = the address of row A, counted from the top.";
    Cls "CLS" { zx48: 0x0D6B, ts2068: 0x08A6 } time: 0, "CLS. It leaves the lower screen as the current channel.";
    ClAll "CL-ALL" { zx48: 0x0DAF, ts2068: 0x08EA } time: 0, "Clears all 24 lines.";
    ClsLower "CLS-LOWER" { zx48: 0x0D6E, ts2068: 0x08A9 } time: 0, "Clears the lower screen.";
    ClChan "CL-CHAN" { zx48: 0x0D94, ts2068: 0x08CF } time: 200,
        "Opens channel K, gives it back its own routines, and moves to its first place.";
    ClAttr "CL-ATTR" { zx48: 0x0E88, ts2068: 0x09C3 } time: 120,
        "DE = the attribute of the cell whose pixels end just above HL. BC and HL = 32 * B.";
    ClLine "CL-LINE" { zx48: 0x0E44, ts2068: 0x097F } time: 0, "Clears the bottom B lines. B is kept.";
    ClScAll "CL-SC-ALL" { zx48: 0x0DFE, ts2068: 0x0939 } time: 0, "Scrolls the whole screen: `USR 3582`.";
    ClScroll "CL-SCROLL" { zx48: 0x0E00, ts2068: 0x093B } time: 0, "Scrolls the bottom B lines up by one. `USR 3583` scrolls the bottom half.";
    PoScr3 "PO-SCR-3" { zx48: 0x0CD2, ts2068: 0x080D } time: 1500,
        "Scrolls as PRINT does, keeping the lower screen's colours: `USR 3190` and `USR 3280`.";
    PoScr2 "PO-SCR-2" { zx48: 0x0C88, ts2068: 0x07C3 } time: 1500,
        "The same, after counting down SCR_CT and asking `scroll?` at 0.";
    PoScrAsk "PO-SCR-2+5" { zx48: 0x0C8D, ts2068: 0x07C8 } time: 1500,
        "The same, always asking, with 24 - B as the new count: `USR 3213`.";
    PoScr4 "PO-SCR-4" { zx48: 0x0D02, ts2068: 0x083D } time: 60,
        "Grows the lower screen until it has line A: `USR 3330`.";
    Temps "TEMPS" { zx48: 0x0D4D, ts2068: 0x0888 } time: 0, "Starts the temporary colours from the permanent ones.";
    CoPerm "CO-PERM" { zx48: 0x1CAD, ts2068: 0x1C18 } time: 100, "Makes the temporary colours permanent.";
    CoTemp5 "CO-TEMP-5" { zx48: 0x2211, ts2068: 0x23BB } time: 300,
        "Obeys the colour control code in A, with the value in D.";
    CoTemp4Plus11 "CO-TEMP-4+11" { zx48: 0x2207, ts2068: 0x23B1 } time: 1200,
        "Sends the colour control code in A, and a value from the calculator stack.";
    PoAttr "PO-ATTR" { zx48: 0x0BDB, ts2068: 0x0710 } time: 160,
        "Gives the temporary colours to the cell of the pixels at HL.";
    PoAttrPlus9 "PO-ATTR+9" { zx48: 0x0BE4, ts2068: 0x0719 } time: 130, "The same for the attribute at HL.";
    InputAd "INPUT-AD" { zx48: 0x15E6, ts2068: 0x11E1 } time: 150,
        "Carry, with the byte in A, if the current channel has one.";
}

routines! {
    Drawing, "The Spectrum's drawing", replaces_image: false;
    PixelAdd "PIXEL-ADD" { zx48: 0x22AA, ts2068: 0x2603 } time: 130,
        "HL = the byte that holds x = C, y = B; A = the pixel's place in it, from the left.";
    PixelAddPlus2 "PIXEL-ADD+2" { zx48: 0x22AC, ts2068: 0x2605 } time: 125,
        "The same, with A and not 175 as the y of the top row.";
    PixelAddPlus6 "PIXEL-ADD+6" { zx48: 0x22B0, ts2068: 0x2609 } time: 110,
        "The same for the row A pixels from the top, down to 191.";
    PixelAddPlus7 "PIXEL-ADD+7" { zx48: 0x22B1, ts2068: 0x260A } time: 105, "The same, with that row in both A and B.";
    PixelAddPlus12 "PIXEL-ADD+12" { zx48: 0x22B6, ts2068: 0x260F } time: 85,
        "The same for row B of a screen that lies anywhere. A and the carry, rotated right, give the top five bits of H.";
    PlotSub "PLOT-SUB" { zx48: 0x22E5, ts2068: 0x263E } time: 0, "Plots x = C, y = B in the temporary colours.";
    PlotBc "PLOT-BC" { zx48: 0x22DF, ts2068: 0x2638 } time: 30, "The same, then TEMPS.";
    Plot "PLOT" { zx48: 0x22DC, ts2068: 0x2635 } time: 2300, "The same, with x and y from the calculator stack.";
    DrawBc "DRAW-BC" { zx48: 0x24BA, ts2068: 0x2813 } time: 0,
        "Draws C across and B up. E and D are their signs: 1 or 255.";
    DrawLine "DRAW-LINE" { zx48: 0x24B7, ts2068: 0x2810 } time: 2300,
        "The same, with x and y from the calculator stack.";
    LineDraw "LINE-DRAW" { zx48: 0x2477, ts2068: 0x27D0 } time: 2300, "The same, then TEMPS.";
    Dr3Prms "DR-3-PRMS" { zx48: 0x2394, ts2068: 0x26ED } time: 0,
        "DRAW with x, y and the angle from the calculator stack.";
    Circle1 "CIRCLE-1" { zx48: 0x232D, ts2068: 0x2686 } time: 0,
        "CIRCLE with x, y and the radius from the calculator stack.";
    PointBc "POINT-BC" { zx48: 0x22CE, ts2068: 0x2627 } time: 700, "Stacks POINT (C,B).";
    PointSub "POINT-SUB" { zx48: 0x22CB, ts2068: 0x2624 } time: 3000,
        "The same, with x and y from the calculator stack.";
    AttrBc "ATTR-BC" { zx48: 0x2583, ts2068: 0x28DA } time: 400, "Stacks ATTR (C,B).";
    SAttrS "S-ATTR-S" { zx48: 0x2580, ts2068: 0x28D7 } time: 2700,
        "The same, with the row and column from the calculator stack.";
    ScrnBc "SCRN$-BC" { zx48: 0x2538, ts2068: 0x2891 } time: 2300, "Stacks SCREEN$ (C,B).";
    SScrnS "S-SCRN$-S" { zx48: 0x2535, ts2068: 0x288E } time: 4600,
        "The same, with the row and column from the calculator stack.";
    BorderA "BORDER-A" { zx48: 0x2297, ts2068: 0x2441 } time: 80, "BORDER A.";
    Border1 "BORDER-1" { zx48: 0x229B, ts2068: 0x2445 } time: 65, "The same, with no check of A.";
    Border "BORDER" { zx48: 0x2294, ts2068: 0x243E } time: 1200, "The same, with the colour from the calculator stack.";
}
