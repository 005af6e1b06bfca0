# Greensleeves: the traditional tune, set for PLAY's three voices.
# machine: zx128

10 BORDER 4: PAPER 4: INK 0: CLS
20 PRINT AT 4,10; INK 7; BRIGHT 1;"GREENSLEEVES"
30 PRINT AT 6,5;"A tune of the 1500s for";AT 7,6;"flute, lute and viol"

# The first voice sets the tempo, which no PLAY keeps from the last.
# The lute is plucked: U gives it to the envelope, and W0 makes each note die away.
40 LET f$="T96O5V14N": LET l$="O4UW0X4500N": LET v$="O3V11N"
50 PLAY f$+"3a"

# Each line of the song is four bars of 6/8.
60 FOR n=1 TO 4
70 READ n$,a$,b$,c$
80 PRINT AT 9+2*n,9; FLASH 1;n$
90 PLAY f$+a$,l$+b$,v$+c$
100 PRINT AT 9+2*n,9;n$
110 NEXT n

200 DATA "Verse"
210 DATA "5C3D4E1F3E 5D3b4g1a3b 5C3a4a1#g3a 5b3#g5e3a"
220 DATA "3aCEaCE gbDgbD faCfaC e#gbe#gb"
230 DATA "8a g f e"
300 DATA "Verse's end"
310 DATA "5C3D4E1F3E 5D3b4g1a3b 4C1b3a4#g1#f3#g 6aa"
320 DATA "3aCEaCE gbDgbD aCEe#gb aCE6a"
330 DATA "8a g 6ae 8a"
400 DATA "Refrain"
410 DATA "6G4G1#F3E 5D3b4g1a3b 5C3a4a1#g3a 5b3#g6e"
420 DATA "3gCEgCE gbDgbD faCfaC e#gbe#gb"
430 DATA "8C g f e"
500 DATA "Refrain's end"
510 DATA "6G4G1#F3E 5D3b4g1a3b 4C1b3a4#g1#f3#g 8a"
520 DATA "3gCEgCE gbDgbD aCEe#gb aCE6A"
530 DATA "8C g 6ae 8a"
