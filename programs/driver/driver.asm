; DRIVER.BIN: a Centronics printer driver for the TS2068.
;
; A stand-in. HIDDENWORD loads a file of this name at 60000 and calls it, but that file is lost, and that it
; drove a printer is a guess. After RANDOMIZE USR 60000, LPRINT and LLIST go to port 127, 80 columns wide.
;
; Build: pasmo driver.asm DRIVER.BIN

CHANS       equ 23631       ; system variable: the address of the channel table
CHANNEL_P   equ 15          ; the printer's place in that table, after K, S and R
PO_TOKENS   equ 0745h       ; ROM: prints keyword number A through the current channel
PORT        equ 127         ; data when written, status when read
BUSY        equ 00010000b
WIDTH       equ 80

COMMA       equ 6
LINE_FEED   equ 10
ENTER       equ 13
INK         equ 16          ; INK to OVER have one operand
AT          equ 22          ; row, column
TAB         equ 23          ; column, and a high byte
COPYRIGHT   equ 127         ; from here to the keywords, nothing is ASCII
FIRST_TOKEN equ 165

            org 60000

install:    ld hl,(CHANS)
            ld de,CHANNEL_P
            add hl,de
            ld de,output
            ld (hl),e
            inc hl
            ld (hl),d
            ret

; The channel's output routine. A is the character; BC, DE and HL are free.
output:     ld hl,(expecting)
            ld de,character
            ld (expecting),de
            jp (hl)

character:  cp FIRST_TOKEN
            jr nc,keyword
            cp ' '
            jr c,control
            cp COPYRIGHT
            jr c,printable
            ld a,'?'
printable:  ld c,a
            ld a,(column)
            cp WIDTH
            call nc,new_line
            ld hl,column
            inc (hl)
            ld a,c

; Sends A when the printer is ready. Changes A and B only.
send:       ld b,a
wait:       in a,(PORT)
            and BUSY
            jr nz,wait
            ld a,b
            out (PORT),a
            ret

keyword:    sub FIRST_TOKEN
            jp PO_TOKENS

control:    cp ENTER
            jr z,new_line
            cp COMMA
            jr z,next_field
            cp INK
            ret c
            ld hl,ignore
            cp AT
            jr c,expect
            ld hl,at_row
            jr z,expect
            cp TAB
            ret nz
            ld hl,tab_column
expect:     ld (expecting),hl
ignore:     ret

new_line:   xor a
            ld (column),a
            ld a,ENTER
            call send
            ld a,LINE_FEED
            jr send

next_field: call space
            ld a,(column)
            and 15
            jr nz,next_field
            ret

at_row:     ld hl,move_to
            jr expect

tab_column: ld hl,ignore
            ld (expecting),hl

; Spaces on to column A, on the next line if this one is past it.
move_to:    sub WIDTH
            jr nc,move_to
            add a,WIDTH
            ld e,a
            ld a,(column)
            cp e
            ret z
            call nc,new_line
pad:        ld a,(column)
            cp e
            ret z
            call space
            jr pad

space:      ld a,' '
            jr printable

expecting:  dw character    ; the routine that takes the next byte
column:     db 0
