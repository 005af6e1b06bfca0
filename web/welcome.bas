# Welcome: a short program that is yours to change.
# machine: zx48
10 BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS
20 PRINT AT 0,8;"Hello from 1982!"
30 REM A stripe of each colour
40 FOR c=1 TO 6
50 PRINT AT 1,8+2*c; INK c;"▀▀"
60 NEXT c
70 REM Straight lines make a star
80 INK 5
90 FOR i=0 TO 72 STEP 4
100 LET x=1.6*i: LET y=72-i
110 PLOT 128-x,76
120 DRAW x,y: DRAW x,-y: DRAW -x,-y: DRAW -x,y
130 BEEP .02,i/4
140 NEXT i
150 INK 7
