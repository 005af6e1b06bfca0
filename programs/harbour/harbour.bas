# Harbour: a picture in PLOT, DRAW, CIRCLE and UDGs, and a round for three voices on the sound chip.
# machine: ts2068
10 REM Harbour, a graphics and sound demo
20 RANDOMIZE 2068: BORDER 0: PAPER 0: INK 7: BRIGHT 0: CLS
30 FOR i=0 TO 15: READ b: POKE USR "a"+i,b: NEXT i
40 DATA 0,0,102,153,24,0,0,0,0,0,48,73,134,0,0,0
100 REM Sky and sea, a colour to each row
110 LET s$="000011113332266111111": DIM b$(32)
120 FOR r=0 TO 20: PRINT AT r,0; PAPER VAL s$(r+1); INK 7-(2 AND r>14);b$: NEXT r
130 PAPER 8: FOR i=1 TO 50: PLOT RND*255,116+RND*59: NEXT i
140 FOR i=1 TO 26: PRINT AT 15+INT (RND*6),INT (RND*32); INK 5;"\b": NEXT i
200 REM The sun sets, and the moon is up
210 FOR y=0 TO 29: LET x=INT SQR (900-y*y): PLOT INK 7;128-x,56+y: DRAW INK 7;2*x,0: NEXT y
220 FOR y=52 TO 12 STEP -4: LET x=y/2+RND*6: PLOT INK 6;128-x,y: DRAW INK 6;2*x,0: NEXT y
230 CIRCLE 220,154,11: PLOT 220,165: DRAW 0,-22,1.8
300 REM A boat and gulls
310 INK 0: FOR y=0 TO 6: PLOT 196-y,56+y: DRAW 34+2*y,0: NEXT y
320 FOR x=0 TO 20: PLOT 212-x,66: DRAW 0,38-1.8*x: PLOT 215+x,66: DRAW 0,30-1.4*x: NEXT x: PLOT 213,62: DRAW 0,46
330 PRINT AT 9,10;"\a";AT 8,13;"\a";AT 10,20;"\a"
400 REM The lighthouse
410 INK 7: FOR r=7 TO 14: PRINT AT r,4; BRIGHT 1; PAPER 7-5*(r/2=INT (r/2));"  ": NEXT r
420 PRINT AT 5,4;"▟▙";AT 6,4; BRIGHT 1; FLASH 1; INK 6; PAPER 0;"▐▌"; FLASH 0; BRIGHT 0; PAPER 8;AT 15,2;"▟████▙";AT 16,1;"▟██████▙"
430 FOR y=-6 TO 6 STEP 4: PLOT INK 6;50,124: DRAW INK 6;60,y: NEXT y
440 PAPER 0: PRINT AT 21,9; INK 6;"H A R B O U R"
500 REM Frere Jacques: each voice comes in eight beats after the last
510 LET t$="ffhhjjffffhhjjffjjkkmmmmjjkkmmmmmomkjjffmomkjjffffaaffffffaaffff"
520 DIM f(15): DIM c(15): FOR i=1 TO 15: LET p=INT (110250/(261.63*2^((i-1)/12))+.5): LET c(i)=INT (p/256): LET f(i)=p-256*c(i): NEXT i
530 SOUND 7,56
540 FOR t=1 TO 96: FOR v=0 TO 2: LET i=t-16*v
550 IF i<1 OR i>64 THEN SOUND 8+v,0: GO TO 570
560 LET n=CODE t$(i)-96: SOUND 2*v,f(n);2*v+1,c(n);8+v,11-v+2*(i/2<>INT (i/2))
570 NEXT v: PAUSE 4: NEXT t
580 SOUND 8,0;9,0;10,0;7,63: BEEP .15,17: BEEP .4,29
