# Hampson's Plane: flip 3x3 blocks until the plane is clear.
# A reconstruction from the description at timexsinclair.com; the original listing is not available.
# X, Y: a move's offset in its display row, and that row. N: dark cells. M: moves.
# machine: zx81
1 REM HAMPSONS PLANE, A RECONSTRUCTION
10 CLS
12 PRINT TAB 8;"█[H][A][M][P][S][O][N][S]█[P][L][A][N][E]█";TAB 8;"A RECONSTRUCTION"
14 PRINT AT 4,0;"A MOVE FLIPS ONE CELL AND THE";TAB 0;"EIGHT AROUND IT:"
16 PRINT AT 7,8;"+++++      +++++";TAB 8;"+++++      +[+][+][+]+";TAB 8;"+++++  ->  +[+][+][+]+";TAB 8;"+++++      +[+][+][+]+";TAB 8;"+++++      +++++"
18 PRINT AT 13,0;"FIVE MOVES HAVE SCRAMBLED THE";TAB 0;"PLANE. MAKE IT ALL WHITE AGAIN."
20 PRINT AT 16,0;"TYPE A COLUMN AND A ROW, SUCH";TAB 0;"AS B12, OR TYPE NEW OR END."
30 PRINT AT 20,0;"SKILL LEVEL, 1 TO 9?";TAB 0;"(THEY ALL PLAY ALIKE)"
40 INPUT S
50 FAST
55 CLS
60 LET H$="  ABCDEFGHIJKLMNOPQRSTUVWXYZ    "
65 PRINT H$
70 FOR Y=1 TO 20
80 PRINT " " AND Y<10;Y;"++++++++++++++++++++++++++";Y
90 NEXT Y
100 PRINT H$
110 LET N=0
120 LET M=0
150 DIM K$(3)
160 DIM A(9)
170 FOR Z=0 TO 8
180 LET A(Z+1)=30*INT (Z/3)+Z-34
190 NEXT Z
259 REM [D][I][S][P][L][A][Y]█[F][I][L][E]
260 LET D=PEEK 16396+256*PEEK 16397
265 RAND
269 REM [S][C][R][A][M][B][L][E]█[B][O][A][R][D]
270 FOR W=1 TO 5
280 LET X=INT (RND*24)+4
290 LET Y=INT (RND*18)+2
300 GOSUB 400
310 NEXT W
315 SLOW
319 REM [G][E][T]█[M][O][V][E]
320 INPUT K$
322 IF K$="NEW" THEN GOTO 50
324 IF K$="END" THEN STOP
326 IF K$(2)<"0" OR K$(2)>"9" OR K$(3)<>" " AND (K$(3)<"0" OR K$(3)>"9") THEN GOTO 390
330 LET X=CODE K$-35
340 LET Y=VAL K$(2 TO )
349 REM [C][H][E][C][K]█[M][O][V][E]
350 IF X<4 OR X>27 OR Y<2 OR Y>19 THEN GOTO 390
355 PRINT AT 21,0;H$
360 GOSUB 400
370 LET M=M+1
375 IF N=0 THEN GOTO 500
380 GOTO 320
390 PRINT AT 21,0;"██[M][O][V][E][S]█[G][O]█[F][R][O][M]█[B][2]█[T][O]█[Y][1][9]███"
395 GOTO 320
399 REM [A][P][P][L][Y]█[M][O][V][E]
400 FOR Z=1 TO 9
405 LET P=D+Y*33+X+A(Z)
410 LET V=PEEK P
420 LET V=V-128*(V=149)+128*(V=21)
425 POKE P,V
427 LET N=N+(V=149)-(V=21)
430 NEXT Z
440 RETURN
500 PRINT AT 9,5;"                    ";AT 10,5;"                    ";AT 11,5;"                    ";AT 10,6;"CLEARED IN ";M;" MOVE";"S" AND M>1
510 PRINT AT 21,0;"██[A][N][O][T][H][E][R]█[P][L][A][N][E][?]█[(][Y]█[O][R]█[N][)]███"
520 INPUT K$
530 IF K$(1)="Y" THEN GOTO 50
