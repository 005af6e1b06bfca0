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
    SetChAdd "SKIPS+1" { zx48: 0x0091, ts2068: 0x0094 } time: 26, "CH_ADD = HL, and nothing else changes.";
    SkipOver "SKIP-OVER" { zx48: 0x007D, ts2068: 0x007D } time: 50,
        "Carry if A is a blank. For a control code with operands, HL and CH_ADD move to the last of them.";
    Number "NUMBER" { zx81: 0x07B4, zx48: 0x18B6, ts2068: 0x1602 } time: 40,
        "If A marks a hidden number, zero, and HL moves past it.";
    EachStmt "EACH-STMT" { zx48: 0x198B, ts2068: 0x16F3 } time: 900,
        "Moves HL and CH_ADD along the line to just before statement D, or to one that starts with E. Carry if there is neither.";
    Scanning "SCANNING" { zx81: 0x0F55, zx48: 0x24FB, ts2068: 0x2854 } time: 300,
        "Stacks the value of the expression at CH_ADD, and sets bit 6 of FLAGS if it is a number. A = the character after it.";
    Expt1num "EXPT-1NUM" { zx81: 0x0D92, zx48: 0x1C82, ts2068: 0x1BE5 } time: 350,
        "The same, with report C unless it is a number.";
    Next1num "NEXT-1NUM" { zx48: 0x1C81, ts2068: 0x1BE4 } time: 500, "NEXT-CHAR, then EXPT-1NUM.";
    Expt2num "EXPT-2NUM" { zx48: 0x1C7A, ts2068: 0x1BDD } time: 850,
        "Stacks two numbers that have a comma between them.";
    Next2num "NEXT-2NUM" { zx48: 0x1C79, ts2068: 0x1BDC } time: 1000, "NEXT-CHAR, then EXPT-2NUM.";
    ExptExp "EXPT-EXP" { zx48: 0x1C8C, ts2068: 0x1BEF } time: 350, "SCANNING, with report C unless it is a string.";
    FetchNum "FETCH-NUM" { zx48: 0x1CDE, ts2068: 0x1C49 } time: 400, "EXPT-1NUM, or stacks 0 if A ends the statement.";
    IntExp2 "INT-EXP2" { zx81: 0x12DE, zx48: 0x2ACD, ts2068: 0x2E8B } time: 1600,
        "BC = the whole number at CH_ADD. A goes down by 1 unless that is from 1 to HL.";
    StrAlter "STR-ALTER" { zx48: 0x2070, ts2068: 0x220F } time: 40,
        "If A is `#`, opens the stream after it. Carry if it is not.";
    CoTemp3 "CO-TEMP-3" { zx48: 0x21F2, ts2068: 0x239C } time: 40,
        "If A is a keyword such as INK, obeys it and the number after it. Carry if it is not.";
    CoTemp2 "CO-TEMP-2" { zx48: 0x21E2, ts2068: 0x238C } time: 60,
        "The same for any number of them, each with a comma or semicolon after it.";
    PrStEnd "PR-ST-END" { zx48: 0x2048, ts2068: 0x21E7 } time: 30, "Zero if A ends a statement.";
    PrEndZ "PR-END-Z" { zx48: 0x2045, ts2068: 0x21E4 } time: 45, "The same, or is a closing bracket.";
    LookVars "LOOK-VARS" { zx81: 0x111C, zx48: 0x28B2, ts2068: 0x2C70 } time: 900,
        "Looks for the variable named at CH_ADD. If found, no carry, and HL = the last byte of its name. Zero for an array or a string.";
    SyntaxZ "SYNTAX-Z" { zx81: 0x0DA6, zx48: 0x2530, ts2068: 0x2889 } time: 30,
        "Zero if syntax is being checked, and so not while a program runs.";
    CheckEnd "CHECK-END" { zx48: 0x1BEE, ts2068: 0x1B44 } time: 60, "Returns, as it does while a program runs.";
    UnstackZ "UNSTACK-Z" { zx81: 0x0AC5, zx48: 0x1FC3, ts2068: 0x214F } time: 65, "The same.";
    Alpha "ALPHA" { zx81: 0x14CE, zx48: 0x2C8D, ts2068: 0x304B } time: 45, "Carry if A is a letter.";
    Alphanum "ALPHANUM" { zx81: 0x14D2, zx48: 0x2C88, ts2068: 0x3046 } time: 80, "Carry if A is a letter or a digit.";
    Numeric "NUMERIC" { zx48: 0x2D1B, ts2068: 0x30D9 } time: 35, "No carry if A is a digit.";
}

routines! {
    Calculator, "The calculator", replaces_image: false;
    FpCalc "FP-CALC" { zx81: 0x0028, zx48: 0x0028, ts2068: 0x0028 } time: 400,
        "`RST 40`. Carries out the operations that follow, with BREG = B. HL points at the top value; DE = STKEND.";
    Calculate "CALCULATE" { zx81: 0x199D, zx48: 0x335B, ts2068: 0x371A } time: 390, "The same.";
    GenEnt2 "GEN-ENT-2" { zx81: 0x19A4, zx48: 0x3362, ts2068: 0x3721 } time: 300, "The same, with BREG as it is.";
    NModM "n-mod-m" { zx81: 0x1C37, zx48: 0x36A0, ts2068: 0x3ABB } time: 0, "The operation `n-mod-m`.";
    Power "to-power" { zx81: 0x1DE2, zx48: 0x3851, ts2068: 0x3C6C } time: 0, "The operation `to-power`.";
    Join "strs-add" { zx81: 0x1B62, zx48: 0x359C, ts2068: 0x39B7 } time: 0, "The operation `strs-add`.";
    Code "code" { zx81: 0x1C06, zx48: 0x3669, ts2068: 0x3A84 } time: 0, "The operation `code`.";
    Val "val" { zx81: 0x1BA4, zx48: 0x35DE, ts2068: 0x39F9 } time: 0,
        "The operation `val` or `val$`, whose number is in B.";
    Len "len" { zx81: 0x1C11, zx48: 0x3674, ts2068: 0x3A8F } time: 0, "The operation `len`.";
    Sin "sin" { zx81: 0x1D49, zx48: 0x37B5, ts2068: 0x3BD0 } time: 0, "The operation `sin`.";
    Cos "cos" { zx81: 0x1D3E, zx48: 0x37AA, ts2068: 0x3BC5 } time: 0, "The operation `cos`.";
    Tan "tan" { zx81: 0x1D6E, zx48: 0x37DA, ts2068: 0x3BF5 } time: 0, "The operation `tan`.";
    Asn "asn" { zx81: 0x1DC4, zx48: 0x3833, ts2068: 0x3C4E } time: 0, "The operation `asn`.";
    Acs "acs" { zx81: 0x1DD4, zx48: 0x3843, ts2068: 0x3C5E } time: 0, "The operation `acs`.";
    Atn "atn" { zx81: 0x1D76, zx48: 0x37E2, ts2068: 0x3BFD } time: 0, "The operation `atn`.";
    Ln "ln" { zx81: 0x1CA9, zx48: 0x3713, ts2068: 0x3B2E } time: 0, "The operation `ln`.";
    Exp "exp" { zx81: 0x1C5B, zx48: 0x36C4, ts2068: 0x3ADF } time: 0, "The operation `exp`.";
    Int "int" { zx81: 0x1C46, zx48: 0x36AF, ts2068: 0x3ACA } time: 0, "The operation `int`.";
    Sqr "sqr" { zx81: 0x1DDB, zx48: 0x384A, ts2068: 0x3C65 } time: 0, "The operation `sqr`.";
    Peek "peek" { zx81: 0x1ABE, zx48: 0x34AC, ts2068: 0x386B } time: 0, "The operation `peek`.";
    In "in" { zx48: 0x34A5, ts2068: 0x3864 } time: 0, "The operation `in`.";
    UsrString "usr-$" { zx48: 0x34BC, ts2068: 0x38D7 } time: 0, "The operation `usr-$`.";
    ReadIn "read-in" { zx48: 0x3645, ts2068: 0x3A60 } time: 0, "The operation `read-in`.";
    Str "str$" { zx81: 0x1BD5, zx48: 0x361F, ts2068: 0x3A3A } time: 0, "The operation `str$`.";
    Chr "chr$" { zx81: 0x1B8F, zx48: 0x35C9, ts2068: 0x39E4 } time: 0, "The operation `chr$`.";
    GetArgt "get-argt" { zx81: 0x1D18, zx48: 0x3783, ts2068: 0x3B9E } time: 0, "The operation `get-argt`.";
    EToFp "e-to-fp" { zx81: 0x155A } time: 0, "The operation `e-to-fp`.";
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
    Poke "POKE" { zx81: 0x0E92, zx48: 0x1E80, ts2068: 0x1F0A } time: 2230, "POKE, with those operands.";
    StkPntrs "STK-PNTRS" { zx81: 0x1B85, zx48: 0x35BF, ts2068: 0x39DA } time: 70,
        "HL points at the top value; DE = STKEND.";
    SetStk "SET-STK" { zx81: 0x14BC, zx48: 0x16C5, ts2068: 0x1354 } time: 90,
        "Empties the stack, and puts MEM back at MEMBOT.";
}
