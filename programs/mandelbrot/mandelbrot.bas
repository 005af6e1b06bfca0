# Mandelbrot: the famous set, drawn in characters.
# machine: zx48
10 PRINT "The Mandelbrot set, in 10 lines"
20 FOR y=-5 TO 5
30 FOR x=0 TO 31
40 LET a=0: LET b=0
50 FOR n=1 TO 20
60 LET t=a*a-b*b+x/12-2: LET b=2*a*b+y/5: LET a=t
70 IF a*a+b*b<4 THEN NEXT n
80 PRINT INK 1+(n>5)+(n>10)-3*(n>20);"   ..::--==+++******#"(n);
90 NEXT x
100 NEXT y
