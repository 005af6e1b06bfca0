# Loads the stand-in DRIVER.BIN from this folder and prints through it to the Centronics port.
# machine: ts2068
10 CAT "DRIVER.BIN",60000
20 RANDOMIZE USR 60000
30 LPRINT "Text and numbers: ";PI
40 LPRINT "commas","make","fields"
50 LPRINT TAB 40;"TAB 40";TAB 4;"TAB 4";AT 9,20;"AT 9,20"
60 LPRINT INK 2;"no colours, "; INVERSE 1;"no graphics: ▞\a"
70 FOR i=1 TO 9: LPRINT "1234567890";: NEXT i: LPRINT
80 LLIST 80
90 PRINT "Sent to the Centronics port."
