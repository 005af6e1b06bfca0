//! The routines that work on five-byte numbers where they lie, and the calculator's operations as subroutines.

use super::routines;

routines! {
    Numbers, "Numbers", replaces_image: false;
    StkDigit "STK-DIGIT" { zx81: 0x1514, zx48: 0x2D22, ts2068: 0x30E0 } time: 750,
        "Stacks the value of the digit in A, or sets carry if it is no digit.";
    IntToFp "INT-TO-FP" { zx81: 0x1548, zx48: 0x2D3B, ts2068: 0x30F9 } time: 1500,
        "Stacks the value of the digits at CH_ADD, the first of which is in A. A = the character after them.";
    DecToFp "DEC-TO-FP" { zx81: 0x14D9, zx48: 0x2C9B, ts2068: 0x3059 } time: 3000,
        "The same, with any fraction and exponent.";
    EToFp "E-TO-FP" { zx48: 0x2D4F, ts2068: 0x310D } time: 12_000, "Multiplies the top value by ten to the power A.";
    UseZero "USE-ZERO" { zx48: 0x1CE6, ts2068: 0x1C51 } time: 800, "Stacks 0.";
    ChrA "chr$+7" { zx81: 0x1B96, zx48: 0x35D0, ts2068: 0x39EB } time: 2500, "Stacks CHR$ A.";
    IntFetch "INT-FETCH" { zx48: 0x2D7F, ts2068: 0x313D } time: 75,
        "DE = the size of the small integer at HL, and C = its sign byte. HL moves on by 3.";
    IntStore "INT-STORE" { zx48: 0x2D8E, ts2068: 0x314C } time: 130, "Writes such a DE and C as a small integer at HL.";
    AdditionEnd "addition+31" { zx48: 0x3033 } time: 70,
        "Writes DE after the sign byte at HL. Then HL points at that number, and DE is popped.";
    AddnOflw "ADDN-OFLW" { zx48: 0x303C } time: 20, "Moves HL back by one, pops DE, and goes on as FULL-ADDN.";
    TestZero "TEST-ZERO" { zx48: 0x34E9, ts2068: 0x3904 } time: 120, "Carry if the number at HL is 0.";
    Fp01 "FP-0/1" { zx48: 0x350B, ts2068: 0x3926 } time: 110, "Writes the carry at HL, as the number 0 or 1.";
    LocMem "LOC-MEM" { zx81: 0x1A3C, zx48: 0x3406, ts2068: 0x37C5 } time: 50, "BC = 5 * A, which is added to HL.";
    Test5Sp "TEST-5-SP" { zx81: 0x19EB, zx48: 0x33A9, ts2068: 0x3768 } time: 160,
        "Report 4 unless another number fits on the stack.";
    GetHlDe "GET-HL*DE" { zx81: 0x1305, zx48: 0x2AF4, ts2068: 0x2EB2 } time: 950,
        "HL = HL * DE, with report 4 if that is too big.";
    DeFromMemory "DE,(DE+1)" { zx81: 0x12FF, zx48: 0x2AEE, ts2068: 0x2EAC } time: 40,
        "DE = the word after the byte at DE. HL points at its high byte.";
}

routines! {
    InPlace, "Operations on the numbers at HL and DE", replaces_image: false;
    Add "addition" { zx81: 0x1755, zx48: 0x3014, ts2068: 0x33D3 } time: 700,
        "Adds the number at DE to the one at HL. HL, DE and STKEND are kept.";
    Subtract "subtract" { zx81: 0x174C, zx48: 0x300F, ts2068: 0x33CE } time: 900, "The same, subtracting.";
    Multiply "multiply" { zx81: 0x17C6, zx48: 0x30CA, ts2068: 0x3489 } time: 2500, "The same, multiplying.";
    Divide "division" { zx81: 0x1882, zx48: 0x31AF, ts2068: 0x356E } time: 6800, "The same, dividing.";
    Or "or" { zx81: 0x1AED, zx48: 0x351B, ts2068: 0x3936 } time: 100, "The same, with OR.";
    And "no-&-no" { zx81: 0x1AF3, zx48: 0x3524, ts2068: 0x393F } time: 100, "The same, with AND.";
    FullAddn "FULL-ADDN" { zx48: 0x303E } time: 1500, "The same, adding even small integers in floating-point form.";
    Exchange "exchange" { zx81: 0x1A72, zx48: 0x343C, ts2068: 0x37FB } time: 300,
        "Swaps the two numbers. HL and DE move on by 5.";
    Negate "negate" { zx81: 0x1AA0, zx48: 0x346E, ts2068: 0x382D } time: 150, "Negates the number at HL.";
    Abs "abs" { zx81: 0x1AAA, zx48: 0x346A, ts2068: 0x3829 } time: 150, "Replaces the number at HL by its ABS.";
    Sgn "sgn" { zx81: 0x1AAF, zx48: 0x3492, ts2068: 0x3851 } time: 330, "The same, by its SGN.";
    Not "not" { zx81: 0x1AD5, zx48: 0x3501, ts2068: 0x391C } time: 240, "The same, by its NOT.";
    Less0 "less-0" { zx81: 0x1ADB, zx48: 0x3506, ts2068: 0x3921 } time: 240, "The same, by whether it is negative.";
    Greater0 "greater-0" { zx81: 0x1ACE, zx48: 0x34F9, ts2068: 0x3914 } time: 260,
        "The same, by whether it is positive.";
    Truncate "truncate" { zx81: 0x18E4, zx48: 0x3214, ts2068: 0x35D3 } time: 280, "The same, by its whole part.";
    Restack "re-stack" { zx48: 0x3297, ts2068: 0x3656 } time: 200, "The same, by its floating-point form.";
    RestackTwo "RE-ST-TWO" { zx48: 0x3293, ts2068: 0x3652 } time: 430, "The same, for both numbers.";
}
