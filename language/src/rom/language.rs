//! The routines that read the BASIC line and work the calculator.

use super::routines;

routines! {
    Scanning, "Reading the BASIC line", replaces_image: false;
    GetChar "GET-CHAR" { zx81: 0x0018, zx48: 0x0018, ts2068: 0x0018 } time: 60,
        "`RST 24`. A = the character at CH_ADD, after any blanks; HL = CH_ADD.";
    NextChar "NEXT-CHAR" { zx81: 0x0020, zx48: 0x0020, ts2068: 0x0020 } time: 150,
        "`RST 32`. The same for the next character.";
    ChAddPlus1 "CH-ADD+1" { zx81: 0x0049, zx48: 0x0074, ts2068: 0x0074 } time: 55,
        "Adds 1 to CH_ADD. A = the byte there; HL = CH_ADD.";
    TempPtr1 "TEMP-PTR1" { zx81: 0x004C, zx48: 0x0077, ts2068: 0x0077 } time: 40, "The same, from HL.";
    TempPtr2 "TEMP-PTR2" { zx81: 0x004D, zx48: 0x0078, ts2068: 0x0078 } time: 35, "CH_ADD = HL. A = the byte there.";
    Scanning "SCANNING" { zx81: 0x0F55, zx48: 0x24FB, ts2068: 0x2854 } time: 300,
        "Stacks the value of the expression at CH_ADD, and sets bit 6 of FLAGS if it is a number. A = the character after it.";
    Expt1num "EXPT-1NUM" { zx81: 0x0D92, zx48: 0x1C82, ts2068: 0x1BE5 } time: 350,
        "The same, with report C unless it is a number.";
    Next1num "NEXT-1NUM" { zx48: 0x1C81, ts2068: 0x1BE4 } time: 500, "NEXT-CHAR, then EXPT-1NUM.";
    Expt2num "EXPT-2NUM" { zx48: 0x1C7A, ts2068: 0x1BDD } time: 850,
        "Stacks two numbers that have a comma between them.";
    Next2num "NEXT-2NUM" { zx48: 0x1C79, ts2068: 0x1BDC } time: 1000, "NEXT-CHAR, then EXPT-2NUM.";
    ExptExp "EXPT-EXP" { zx48: 0x1C8C, ts2068: 0x1BEF } time: 350, "SCANNING, with report C unless it is a string.";
    LookVars "LOOK-VARS" { zx81: 0x111C, zx48: 0x28B2, ts2068: 0x2C70 } time: 900,
        "Looks for the variable named at CH_ADD. If found, no carry, and HL = the last byte of its name. Zero for an array or a string.";
    SyntaxZ "SYNTAX-Z" { zx81: 0x0DA6, zx48: 0x2530, ts2068: 0x2889 } time: 30,
        "Zero if syntax is being checked, and so not while a program runs.";
    CheckEnd "CHECK-END" { zx48: 0x1BEE, ts2068: 0x1B44 } time: 60, "Returns, as it does while a program runs.";
    Alpha "ALPHA" { zx81: 0x14CE, zx48: 0x2C8D, ts2068: 0x304B } time: 45, "Carry if A is a letter.";
    Alphanum "ALPHANUM" { zx81: 0x14D2, zx48: 0x2C88, ts2068: 0x3046 } time: 80, "Carry if A is a letter or a digit.";
    Numeric "NUMERIC" { zx48: 0x2D1B, ts2068: 0x30D9 } time: 35, "No carry if A is a digit.";
}

routines! {
    Calculator, "The calculator", replaces_image: false;
    FpCalc "FP-CALC" { zx81: 0x0028, zx48: 0x0028, ts2068: 0x0028 } time: 400,
        "`RST 40`. Carries out the operations that follow, with BREG = B. HL points at the top value; DE = STKEND.";
    Calculate "CALCULATE" { zx81: 0x199D, zx48: 0x335B, ts2068: 0x371A } time: 390, "The same.";
    Str "STR$" { zx81: 0x1BD5 } time: 200, "The operation `str$`.";
    NModM "N-MOD-M" { zx81: 0x1C37, zx48: 0x36A0, ts2068: 0x3ABB } time: 20_000, "The operation `n-mod-m`.";
}

routines! {
    Stack, "The calculator stack", replaces_image: false;
    StackA "STACK-A" { zx81: 0x151D, zx48: 0x2D28, ts2068: 0x30E6 } time: 700,
        "Stacks A. HL points at it; DE = STKEND.";
    StackBc "STACK-BC" { zx81: 0x1520, zx48: 0x2D2B, ts2068: 0x30E9 } time: 700, "The same for BC.";
    StkStore "STK-STORE" { zx48: 0x2AB6, ts2068: 0x2E74 } time: 310,
        "Stacks the five bytes A, E, D, C and B. HL = STKEND.";
    StkStoString "STK-STO-$" { zx81: 0x12C3, zx48: 0x2AB2, ts2068: 0x2E70 } time: 330,
        "The same, for the string of BC characters at DE.";
    StkSt0 "STK-ST-0" { zx48: 0x2AB1, ts2068: 0x2E6F } time: 330, "The same, with 0 in A.";
    StackNum "STACK-NUM" { zx48: 0x33B4, ts2068: 0x3773 } time: 400,
        "Stacks the five bytes at HL. HL is after them; DE = STKEND.";
    MoveFp "MOVE-FP" { zx81: 0x19F6, zx48: 0x33C0, ts2068: 0x377F } time: 280,
        "Copies five bytes from HL to DE, and leaves both after them.";
    StkFetch "STK-FETCH" { zx81: 0x13F8, zx48: 0x2BF1, ts2068: 0x2FAF } time: 110,
        "Unstacks five bytes to A, E, D, C and B. HL = STKEND.";
    FpToBc "FP-TO-BC" { zx81: 0x158A, zx48: 0x2DA2, ts2068: 0x3160 } time: 1000,
        "Unstacks a number's rounded size to BC, with A = C. Carry if it is too big; zero unless it is negative.";
    FpToA "FP-TO-A" { zx81: 0x15CD, zx48: 0x2DD5, ts2068: 0x3193 } time: 1050, "The same, with carry above 255.";
    FindInt2 "FIND-INT2" { zx81: 0x0EA7, zx48: 0x1E99, ts2068: 0x1F23 } time: 1050,
        "Unstacks a number to BC, with report B unless it is 0 to 65535.";
    FindInt1 "FIND-INT1" { zx48: 0x1E94, ts2068: 0x1F1E } time: 1100,
        "Unstacks a number to A, with report B unless it is 0 to 255.";
    StkToA "STK-TO-A" { zx81: 0x0C02, zx48: 0x2314, ts2068: 0x266D } time: 1100,
        "Unstacks a number from -255 to 255: its size to A, its sign to C as 1 or 255.";
    StkToBc "STK-TO-BC" { zx81: 0x0BF5, zx48: 0x2307, ts2068: 0x2660 } time: 2250,
        "Unstacks two such numbers: the top one to B and D, the other to C and E.";
    TwoParam "TWO-PARAM" { zx48: 0x1E85, ts2068: 0x1F0F } time: 2200,
        "Unstacks POKE's operands: the byte to A, the address to BC.";
    Poke "POKE" { zx48: 0x1E80, ts2068: 0x1F0A } time: 2230, "POKE, with those operands.";
    StkPntrs "STK-PNTRS" { zx81: 0x1B85, zx48: 0x35BF, ts2068: 0x39DA } time: 70,
        "HL points at the top value; DE = STKEND.";
    SetStk "SET-STK" { zx81: 0x14BC, zx48: 0x16C5, ts2068: 0x1354 } time: 90,
        "Empties the stack, and puts MEM back at MEMBOT.";
}
