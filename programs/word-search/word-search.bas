# Word search: hides your words in a grid, in eight directions, and prints the puzzle.
# The grid is n by n, row after row, in g$; h$ holds the words alone.
# w$(): the words, longest first. l(): their lengths. p(): 1 for each that found room.
# machine: ts2068
10 REM Word search maker
20 RANDOMIZE : BORDER 1: PAPER 7: INK 0: CLS : POKE 23658,8
30 DIM w$(12,10): DIM l(12): DIM y(8): DIM x(8): LET m=0
40 FOR d=1 TO 8: READ y(d),x(d): NEXT d
50 DATA 0,1,1,1,1,0,1,-1,0,-1,-1,-1,-1,0,-1,1
60 GO SUB 900: PRINT '"Give me up to 12 words. ENTER"'"alone ends the list, or at the"'"start takes some words of mine."'
70 INPUT "Grid size, 8 to 15? "; LINE a$: IF a$="" THEN LET a$="12"
80 IF a$<>"8" AND a$<>"9" AND (LEN a$<>2 OR a$<"10" OR a$>"15") THEN GO TO 70
90 LET n=VAL a$: LET most=n: IF n>10 THEN LET most=10
100 REM Collect the words
110 INPUT "Word ";(m+1);"? "; LINE a$: IF a$="" THEN GO TO 180
120 LET ok=LEN a$>1 AND LEN a$<=most
130 FOR i=1 TO LEN a$: IF a$(i)>="a" AND a$(i)<="z" THEN LET a$(i)=CHR$ (CODE a$(i)-32)
140 LET ok=ok AND a$(i)>="A" AND a$(i)<="Z": NEXT i
150 IF NOT ok THEN PRINT AT 20,0; INK 2;"A word is 2 to ";most;" letters.": BEEP .1,-10: GO TO 110
160 GO SUB 800: PRINT AT 5+m,2;a$;AT 20,0,,
170 IF m<12 THEN GO TO 110
180 IF m=0 THEN FOR k=1 TO 9: READ a$: GO SUB 800: NEXT k
190 DATA "TIMEX","SINCLAIR","BASIC","CASSETTE","PIXEL","BORDER","PRINTER","KEYWORD","POKE"
200 REM Hide them: try every direction and start, from a random one on
210 GO SUB 900: PRINT '"Hiding"': DIM h$(n*n): DIM p(12)
220 FOR w=1 TO m: PRINT TAB 2;w$(w): LET e=l(w)-1: LET d=INT (RND*8)
230 FOR t=1 TO 8: LET d=d+1-(8 AND d=8): LET s=y(d)*n+x(d)
240 LET high=n-e*ABS y(d): LET wide=n-e*ABS x(d): LET q=INT (RND*high*wide)
250 FOR u=1 TO high*wide: LET q=q+1 AND q+1<high*wide
260 LET r=INT ((q+.5)/wide): LET a=(r+(e AND y(d)<0))*n+q-r*wide+(e AND x(d)<0)+1
270 FOR i=0 TO e: IF h$(a+i*s)=" " OR h$(a+i*s)=w$(w,i+1) THEN NEXT i: GO TO 290
280 NEXT u: NEXT t: GO TO 300
290 FOR i=0 TO e: LET h$(a+i*s)=w$(w,i+1): NEXT i: LET p(w)=1
300 NEXT w
310 LET g$=h$: FOR i=1 TO n*n: IF g$(i)=" " THEN LET g$(i)=CHR$ (65+INT (RND*26))
320 NEXT i: LET show=0
330 SOUND 0,110;1,0;7,62;8,16;12,12;13,0
400 REM Show the puzzle
410 GO SUB 900
420 FOR w=1 TO m: LET r=INT ((w-1)/3): PRINT AT 18+r,11*(w-1-3*r); INK 1+NOT p(w); INVERSE NOT p(w);w$(w, TO l(w))
430 IF NOT p(w) THEN PRINT AT 17,0; INK 2;"No room for the words in red."
440 NEXT w
450 FOR r=0 TO n-1: PRINT AT 2+r,16-n;: FOR i=r*n+1 TO r*n+n
460 PRINT PAPER 7-(show AND h$(i)<>" ");g$(i); PAPER 7;" ";: NEXT i: NEXT r
500 INPUT "": PRINT #1; INVERSE 1;"A"; INVERSE 0;"nswers "; INVERSE 1;"P"; INVERSE 0;"rint "; INVERSE 1;"M"; INVERSE 0;"ix "; INVERSE 1;"N"; INVERSE 0;"ew "; INVERSE 1;"Q"; INVERSE 0;"uit"
510 PAUSE 0: LET k$=INKEY$: IF k$>="a" THEN LET k$=CHR$ (CODE k$-32)
520 IF k$="A" THEN LET show=NOT show: GO TO 450
530 IF k$="P" THEN GO SUB 600
540 IF k$="M" THEN GO TO 200
550 IF k$="N" THEN RUN
560 IF k$="Q" THEN POKE 23658,0: STOP
570 GO TO 510
600 REM Print the puzzle or, while they show, the answers
610 LPRINT "WORD SEARCH";" ANSWERS" AND show: LPRINT
620 FOR r=0 TO n-1: FOR i=r*n+1 TO r*n+n: LET a$=g$(i): IF show AND h$(i)=" " THEN LET a$="."
630 LPRINT a$;" ";: NEXT i: LPRINT : NEXT r: LPRINT
640 FOR w=1 TO m: IF p(w) THEN LPRINT w$(w, TO l(w))
650 NEXT w: LPRINT : RETURN
800 REM Add a$ to the list, longest first
810 LET m=m+1: FOR i=m TO 2 STEP -1: IF l(i-1)<LEN a$ THEN LET w$(i)=w$(i-1): LET l(i)=l(i-1): NEXT i
820 LET w$(i)=a$: LET l(i)=LEN a$: RETURN
900 CLS : PRINT PAPER 1; INK 7;"     W O R D   S E A R C H      ": RETURN
