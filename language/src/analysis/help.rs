//! What each keyword does. The match is over the keyword table's own names, so none can be left out.

use sinclair_machine::{Family, Model};

use crate::keyword::Keyword::{self, *};
use crate::keyword::keywords;

/// One keyword of a machine, and how to use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Help {
    /// The machine spells it in this way.
    pub keyword: &'static str,
    /// This is its form. Optional parts are in square brackets, and a name ending in `$` is a string.
    pub usage: &'static str,
    /// This says what it does, in a sentence or a few.
    pub meaning: &'static str,
    /// This is a line that the machine accepts. The disk's keywords have none.
    pub example: &'static str,
}

impl Help {
    /// Gives every keyword of `model`, in the order of its codes.
    pub fn all(model: Model) -> impl Iterator<Item = Self> {
        keywords(model).map(move |(_, keyword, spelling)| {
            let own = match model.family() {
                Family::Zx81 => on_zx81(keyword),
                Family::Spectrum if Play.code(model).is_some() => on_128(keyword),
                Family::Spectrum => None,
            };
            let [usage, meaning, example] = own.unwrap_or_else(|| entry(keyword));
            Self { keyword: spelling, usage, meaning, example }
        })
    }

    /// Finds the keyword that `word` names, in either case, by any machine's spelling, and with or without its `$` or `#`.
    pub fn named(model: Model, word: &str) -> Option<Self> {
        let find = |ignored: &[char]| {
            let bare = |word: &str| word.replace(ignored, "").to_ascii_uppercase();
            let mut everywhere = Model::ALL.iter().flat_map(|&model| keywords(model));
            let spelling = everywhere.find(|entry| bare(entry.2) == bare(word))?.1.spelling(model)?;
            Self::all(model).find(|help| help.keyword == spelling)
        };
        find(&[' ']).or_else(|| find(&[' ', '$', '#']))
    }
}

/// Usage, meaning and example.
type Entry = [&'static str; 3];

/// Gives the entries in which 128 BASIC differs.
#[rustfmt::skip]
fn on_128(keyword: Keyword) -> Option<Entry> {
    Some(match keyword {
        Cat => ["CAT !", "Lists the files on the RAM disk. SAVE !, LOAD !, MERGE ! and VERIFY ! use that disk in place of the tape.", "CAT !"],
        Erase => ["ERASE !name$", "Deletes a file from the RAM disk, so that its name can be saved again.", "ERASE !\"map\""],
        Format => ["FORMAT \"p\";rate", "Sets the serial printer's baud rate, from 50 to 9600.", "FORMAT \"p\";1200"],
        Move => ["MOVE from$,to$", "Does nothing. It was meant for Microdrives.", ""],
        LPrint => ["LPRINT [item] [; or , or ' item]...", "Prints on the serial printer, which has 80 columns and no graphics or colours.", "LPRINT \"HELLO\""],
        _ => return None,
    })
}

/// Gives the entry where a ZX81 differs.
#[rustfmt::skip]
fn on_zx81(keyword: Keyword) -> Option<Entry> {
    Some(match keyword {
        Inkey => ["INKEY$", "The key that is down now, or \"\" if none is. It does not wait. SPACE is BREAK.", "10 IF INKEY$=\"\" THEN GOTO 10"],
        Code => ["CODE s$", "The code of the first character, or 0 for \"\". The codes are not ASCII: \"0\" is 28 and \"A\" is 38.", "PRINT CODE \"A\""],
        Chr => ["CHR$ n", "The character or keyword with code n, from 0 to 255. Adding 128 to a character's code inverts it.", "PRINT CHR$ 38"],
        Usr => ["USR address", "Calls machine code, and gives what it leaves in BC. Code in a first line's REM starts at 16514.", "10 RAND USR 16514"],
        Then => ["IF x THEN statement", "Comes before the one statement that IF controls. THEN 100 needs its GOTO.", "IF 2>1 THEN PRINT \"YES\""],
        If => ["IF x THEN statement", "Carries out the statement unless x is 0. There is no ELSE.", "IF 2>1 THEN PRINT \"YES\""],
        Stop => ["STOP", "Ends the run with report 9. CONT goes on at the next line. As the answer to a numeric INPUT it gives report D.", "10 STOP"],
        Continue => ["CONT", "Goes on after STOP, or tries again the line that gave any other report. Like any command, it clears the screen first.", "CONT"],
        GoTo => ["GOTO line", "Jumps to that line, or to the next that exists. The line can be any expression. As a command it runs a program and keeps the variables.", "10 GOTO 100"],
        GoSub => ["GOSUB line", "Jumps like GOTO, and notes where RETURN is to come back to.", "10 GOSUB 1000"],
        Return => ["RETURN", "Goes back to the line after the latest GOSUB.", "1010 RETURN"],
        Randomize => ["RAND [n]", "Sets where RND's sequence goes on from: 1 to 65535 gives the same numbers each time, and 0 or nothing uses the clock.", "RAND 1"],
        Input => ["INPUT variable", "Waits for a value, in a program only. There is no prompt, so PRINT one first. A number can be any expression.", "10 INPUT N$"],
        Print => ["PRINT [item] [; or , item]...", "Prints numbers and strings. A semicolon joins items, a comma moves to the next half of the row, and either at the end keeps the row open. A 23rd row gives report 5: see SCROLL and CLS.", "PRINT \"TWO: \";1+1"],
        List => ["LIST [line]", "Shows the program from that line on. A full screen ends it with report 5.", "LIST"],
        Plot => ["PLOT x,y", "Blacks in a quarter of a character cell. From the bottom left, x is 0 to 63 and y is 0 to 43.", "PLOT 32,22"],
        Pause => ["PAUSE frames", "Waits so many frames, of which a second has 50 or 60, or until a key is pressed. From 32768 up it waits for the key alone.", "PAUSE 50"],
        Clear => ["CLEAR", "Deletes all the variables.", "CLEAR"],
        Run => ["RUN [line]", "Deletes the variables, and starts the program at its first line or at the one given.", "RUN"],
        Save => ["SAVE name$", "Saves the program, its variables and the screen, as the file NAME.p. A program that saves itself goes on running when it is loaded.", "SAVE \"GAME\""],
        Load => ["LOAD name$", "Replaces the program and its variables with those that were saved. LOAD \"\" takes the next program on the tape.", "LOAD \"GAME\""],
        Peek => ["PEEK address", "The byte at an address from 0 to 65535.", "PRINT PEEK 16388+256*PEEK 16389"],
        Poke => ["POKE address,n", "Stores a byte. A negative n counts down from 256.", "POKE 16418,2"],
        _ => return None,
    })
}

/// Gives the entry for a Spectrum, or for the machines that have the keyword.
#[rustfmt::skip]
fn entry(keyword: Keyword) -> Entry {
    match keyword {
        Rnd => ["RND", "The next of a fixed sequence of 65,536 random-looking numbers, from 0 up to but not including 1.", "PRINT INT (RND*6)+1"],
        Inkey => ["INKEY$ [#stream]", "The key that is down now, or \"\" if none is. It does not wait.", "10 IF INKEY$=\"\" THEN GO TO 10"],
        Pi => ["PI", "3.1415927.", "PRINT 2*PI"],
        Fn => ["FN f(arguments)", "The value of the function that a DEF FN in the program defines.", "20 PRINT FN s(7)"],
        Point => ["POINT (x,y)", "1 if that pixel is ink, and 0 if it is paper.", "PRINT POINT (128,88)"],
        Screen => ["SCREEN$ (row,column)", "The character in that cell, or \"\" if it is none of the font's. After SAVE or LOAD and a name, it means the picture.", "PRINT SCREEN$ (0,0)"],
        Attr => ["ATTR (row,column)", "The colours of that cell: ink + 8*paper + 64*bright + 128*flash.", "PRINT ATTR (0,0)"],
        At => ["PRINT AT row,column;", "Moves the print position. From the top left, rows are 0 to 21 and columns 0 to 31.", "PRINT AT 10,13;\"HELLO\""],
        Tab => ["PRINT TAB column;", "Moves the print position on to that column, on the next row if it has been passed. 32 is column 0 again.", "PRINT TAB 10;\"HELLO\""],
        ValString => ["VAL$ s$", "The value of the string expression that s$ spells out.", "PRINT VAL$ \"CHR$ 65\""],
        Code => ["CODE s$", "The code of the first character, or 0 for \"\". After SAVE or LOAD and a name, it means a block of bytes.", "PRINT CODE \"A\""],
        Val => ["VAL s$", "The value of the numeric expression that s$ spells out.", "PRINT VAL \"6*7\""],
        Len => ["LEN s$", "How many characters a string has.", "PRINT LEN \"HELLO\""],
        Sin => ["SIN x", "The sine of x radians.", "PRINT SIN (PI/6)"],
        Cos => ["COS x", "The cosine of x radians.", "PRINT COS (PI/3)"],
        Tan => ["TAN x", "The tangent of x radians.", "PRINT TAN (PI/4)"],
        Asn => ["ASN x", "The angle in radians whose sine is x, for x from -1 to 1.", "PRINT ASN 1"],
        Acs => ["ACS x", "The angle in radians whose cosine is x, for x from -1 to 1.", "PRINT ACS 0"],
        Atn => ["ATN x", "The angle in radians whose tangent is x.", "PRINT 4*ATN 1"],
        Ln => ["LN x", "The natural logarithm, for x above 0.", "PRINT LN 1000/LN 10"],
        Exp => ["EXP x", "e to the power x.", "PRINT EXP 1"],
        Int => ["INT x", "Rounds down, so INT -2.5 is -3.", "PRINT INT 2.5"],
        Sqr => ["SQR x", "The square root, for x of 0 or more.", "PRINT SQR 2"],
        Sgn => ["SGN x", "-1, 0 or 1, as x is negative, zero or positive.", "PRINT SGN -5"],
        Abs => ["ABS x", "x without its sign.", "PRINT ABS -5"],
        Peek => ["PEEK address", "The byte at an address from 0 to 65535.", "PRINT PEEK 23730+256*PEEK 23731"],
        In => ["IN port", "The byte that a port gives. The keyboard's eight half-rows are ports 65278, 65022, 64510, 63486, 61438, 57342, 49150 and 32766.", "PRINT IN 65278"],
        Usr => ["USR address, or USR letter$", "Calls machine code, and gives what it leaves in BC. With a letter from a to u, it is the address of that user-defined graphic.", "POKE USR \"a\",255"],
        Str => ["STR$ x", "A number as the string that PRINT would show.", "PRINT LEN STR$ 1000"],
        Chr => ["CHR$ n", "The character, keyword or control with code n, from 0 to 255.", "PRINT CHR$ 65"],
        Not => ["NOT x", "1 if x is 0, and otherwise 0. It takes in a whole comparison: NOT A=B is NOT (A=B).", "PRINT NOT 0"],
        Bin => ["BIN digits", "A number written in binary, up to 65535.", "PRINT BIN 00111100"],
        Or => ["x OR y", "1 if y is not 0, and otherwise x. It does not work bit by bit.", "PRINT 1>2 OR 3>2"],
        And => ["x AND y, or s$ AND y", "The left side if y is not 0, and otherwise 0 or \"\". It does not work bit by bit.", "PRINT \"YES\" AND 2>1"],
        LessOrEqual => ["x<=y", "1 if x is less than or equal to y, and otherwise 0. Strings compare by their codes.", "PRINT 1<=2"],
        GreaterOrEqual => ["x>=y", "1 if x is greater than or equal to y, and otherwise 0. Strings compare by their codes.", "PRINT 1>=2"],
        NotEqual => ["x<>y", "1 if two numbers or two strings differ, and otherwise 0.", "PRINT \"A\"<>\"B\""],
        Power => ["x**y", "x to the power y. It works through logarithms, so x can't be negative.", "PRINT 2**10"],
        Line => ["INPUT LINE s$, or SAVE name$ LINE n", "With INPUT, takes text just as it is typed. With SAVE, makes the program start at line n when it is loaded.", "10 INPUT LINE n$"],
        Then => ["IF x THEN statements", "Comes before the statements that IF controls. THEN 100 needs its GO TO.", "IF 2>1 THEN PRINT \"yes\""],
        To => ["FOR v=x TO y, or s$([first] TO [last])", "Gives the limit of a loop, or takes a slice of a string. Characters count from 1, and a slice can be assigned to.", "PRINT \"SINCLAIR\"(4 TO 6)"],
        Step => ["FOR v=x TO y STEP z", "What NEXT adds to the variable, if not 1. It can be negative or a fraction.", "10 FOR I=10 TO 0 STEP -2"],
        DefFn => ["DEF FN f(parameters)=expression", "Defines a function, anywhere in the program. Its name and its parameters are single letters, with $ for strings.", "10 DEF FN s(x)=x*x"],
        Cat => ["CAT name$,[n]", "For a disk. On a TS2068, as with Aerco's, it loads a .BAS, .BIN, .SCR or .VAR file, and CAT \"\", lists them. A plain Spectrum gives a report.", ""],
        Format => ["FORMAT name$", "For a disk or Microdrive. Without one it gives a report.", ""],
        Move => ["MOVE name$,[n[,length]]", "For a disk. On a TS2068, as with Aerco's, it saves a .BAS, .BIN, .SCR or .VAR file. A plain Spectrum gives a report.", ""],
        Erase => ["ERASE name$", "For a disk or Microdrive. Without one it gives a report.", ""],
        Open => ["OPEN #stream,channel$", "Joins a stream from 0 to 15 to \"k\" (keyboard and lower screen), \"s\" (screen) or \"p\" (printer).", "OPEN #4,\"s\""],
        Close => ["CLOSE #stream", "Frees a stream. Streams 0 to 3 go back to their usual channels.", "CLOSE #3"],
        Merge => ["MERGE name$", "Loads a program over this one. Lines and variables that it lacks are kept, and it does not start.", "MERGE \"game\""],
        Verify => ["VERIFY name$ [what]", "Compares what was saved with what is in memory, and gives report R if they differ. It has the forms of LOAD.", "VERIFY \"game\""],
        Beep => ["BEEP seconds,pitch", "Plays a note for up to 10 seconds. The pitch is in semitones from middle C, -60 to 69.", "BEEP .5,0"],
        Circle => ["CIRCLE [colours;] x,y,radius", "Draws a circle, which has to fit on the screen.", "CIRCLE 128,88,50"],
        Ink => ["INK n", "Sets the colour of text and drawing: 0 black, 1 blue, 2 red, 3 magenta, 4 green, 5 cyan, 6 yellow, 7 white, 8 unchanged, 9 contrasting. Within another statement it lasts for that alone.", "PRINT INK 2;\"red\""],
        Paper => ["PAPER n", "Sets the background colour, numbered as for INK. CLS then fills the screen with it.", "PAPER 6: CLS"],
        Flash => ["FLASH n", "Makes what is printed flash (1), stay steady (0), or stay as the cell was (8).", "PRINT FLASH 1;\"alarm\""],
        Bright => ["BRIGHT n", "Makes what is printed bright (1), normal (0), or as the cell was (8).", "PRINT BRIGHT 1;\"bright\""],
        Inverse => ["INVERSE n", "With 1, prints and draws in paper on ink. 0 ends that.", "PRINT INVERSE 1;\"inverse\""],
        Over => ["OVER n", "With 1, printing and drawing flip the pixels that they touch, so doing it twice rubs it out. 0 ends that.", "PLOT OVER 1;10,10"],
        Out => ["OUT port,n", "Sends a byte to a port. Port 254 has the border in bits 0 to 2 and the loudspeaker in bit 4.", "OUT 254,2"],
        LPrint => ["LPRINT [items]", "PRINT, but on the printer.", "LPRINT \"HELLO\""],
        LList => ["LLIST [line]", "LIST, but on the printer.", "LLIST"],
        Stop => ["STOP", "Ends the run with report 9. CONTINUE goes on at the next statement. As the answer to INPUT it gives report H.", "10 STOP"],
        Read => ["READ variable[,variable]...", "Gives each variable the next value from the DATA statements.", "10 READ n,n$"],
        Data => ["DATA expression[,expression]...", "Holds values for READ, anywhere in the program. Strings need their quotes.", "20 DATA 1,\"one\""],
        Restore => ["RESTORE [line]", "Makes READ start again at the first DATA, or at the first from that line on.", "RESTORE 100"],
        New => ["NEW", "Deletes the program and the variables. Memory above RAMTOP is kept.", "NEW"],
        Border => ["BORDER n", "Colours the border and the lower screen, from 0 to 7 as for INK.", "BORDER 1"],
        Continue => ["CONTINUE", "Goes on after STOP or BREAK, or tries again the statement that gave any other report.", "CONTINUE"],
        Dim => ["DIM a(size[,size]...)", "Makes an array of zeros, with a one-letter name and subscripts from 1. In a string array, the last size is the length of every string.", "DIM A$(10,8)"],
        Rem => ["REM text", "Does nothing. All the rest of the line is a remark.", "10 REM MY FIRST PROGRAM"],
        For => ["FOR v=first TO limit [STEP step]", "Repeats what lies between here and NEXT v until v has passed the limit, which may be no times at all. The name is one letter.", "10 FOR I=1 TO 10"],
        GoTo => ["GO TO line", "Jumps to that line, or to the next that exists. The line can be any expression. As a command it runs a program and keeps the variables.", "10 GO TO 100"],
        GoSub => ["GO SUB line", "Jumps like GO TO, and notes where RETURN is to come back to.", "10 GO SUB 1000"],
        Input => ["INPUT [item or variable] [; , or ' ...]", "Prints the items on the lower screen, and waits for a value for each variable. A number can be any expression. To print a variable, put it in brackets.", "10 INPUT \"Name? \";n$"],
        Load => ["LOAD name$ [CODE [address] | SCREEN$ | DATA a()]", "Loads a program with its variables, or bytes, the picture or an array. With the name \"\" it takes the next on the tape.", "LOAD \"game\""],
        List => ["LIST [line]", "Shows the program from that line on.", "LIST"],
        Let => ["LET variable=expression", "Gives a variable a value, and can't be left out. A number's name can be any length; a string's is one letter and $.", "LET SCORE=0"],
        Pause => ["PAUSE frames", "Waits so many frames, of which a second has 50 or 60, or until a key is pressed. With 0 it waits for the key alone.", "PAUSE 50"],
        Next => ["NEXT v", "Adds the step to v, and goes back to just after its FOR unless the limit is passed.", "30 NEXT I"],
        Poke => ["POKE address,n", "Stores a byte. A negative n counts down from 256.", "POKE 23692,255"],
        Print => ["PRINT [item] [; , or ' item]...", "Prints numbers and strings. A semicolon joins items, a comma moves to the next half of the row, and an apostrophe starts a new row. Any of them at the end keeps the row open. AT, TAB, colours and #stream are items too.", "PRINT \"two: \";1+1"],
        Plot => ["PLOT [colours;] x,y", "Inks one pixel. From the bottom left, x is 0 to 255 and y is 0 to 175.", "PLOT 128,88"],
        Run => ["RUN [line]", "Does CLEAR, and starts the program at its first line or at the one given.", "RUN"],
        Save => ["SAVE name$ [LINE n | CODE address,length | SCREEN$ | DATA a()]", "Saves the program with its variables, or bytes, the picture or an array, as the file NAME.tap. The name has up to ten characters.", "SAVE \"game\" LINE 10"],
        Randomize => ["RANDOMIZE [n]", "Sets where RND's sequence goes on from: 1 to 65535 gives the same numbers each time, and 0 or nothing uses the clock.", "RANDOMIZE 1"],
        If => ["IF x THEN statements", "Carries out the rest of the line unless x is 0. There is no ELSE.", "IF 2>1 THEN PRINT \"yes\""],
        Cls => ["CLS", "Clears the screen.", "CLS"],
        Draw => ["DRAW [colours;] x,y[,angle]", "Draws a line x to the right and y up from the last point drawn, or an arc that turns left through so many radians.", "PLOT 0,0: DRAW 100,50"],
        Clear => ["CLEAR [address]", "Deletes the variables, and clears the screen and the GO SUB stack. An address becomes RAMTOP, above which memory is safe for machine code.", "CLEAR 59999"],
        Return => ["RETURN", "Goes back to the statement after the latest GO SUB.", "1010 RETURN"],
        Copy => ["COPY", "Prints the screen's top 22 rows on the printer.", "COPY"],
        Delete => ["DELETE [first],[last]", "Deletes those lines and all between them.", "DELETE 100,200"],
        OnErr => ["ON ERR GO TO line | CONTINUE | RESET", "GO TO sends every report, BREAK included, to that line; PEEK 23739 is then its code. CONTINUE tries the statement again, and RESET ends the trapping.", "10 ON ERR GO TO 9000"],
        Stick => ["STICK (part,player)", "Reads joystick 1 or 2. Part 1 is the sum of 1 up, 2 down, 4 left and 8 right, and part 2 is the button.", "PRINT STICK (1,1)"],
        Sound => ["SOUND register,n[;register,n]...", "Sets the sound chip's registers: 0 to 5 three pitches, 6 noise, 7 which of them are off, 8 to 10 loudness, 11 to 13 the envelope.", "SOUND 0,252;7,62;8,15: PAUSE 30"],
        Free => ["FREE", "How many bytes of memory are unused.", "PRINT FREE"],
        Reset => ["RESET [#stream]", "Ends trapping, after ON ERR. Alone it is for devices that were never made, and does nothing.", "ON ERR RESET"],
        Slow => ["SLOW", "Keeps the picture showing while the program runs, at about a quarter of the speed or less. The machine starts so.", "SLOW"],
        Fast => ["FAST", "Runs at full speed, and shows the picture only during INPUT and PAUSE.", "FAST"],
        Scroll => ["SCROLL", "Moves the screen up a row, and the print position to the empty row at the bottom.", "10 SCROLL"],
        Play => ["PLAY music$[,music$]...", "Plays up to three voices: c to b and C to B are notes, # and $ sharp and flat, & a rest, 1 to 9 a length, O the octave, T the tempo, V the volume, and brackets repeat.", "PLAY \"T160N3cdef5gg\",\"O3N7cg\""],
        Spectrum => ["SPECTRUM", "Ends the run and goes over to 48 BASIC for good. The program is kept, but PLAY, the RAM disk and paging are gone.", "SPECTRUM"],
        Unplot => ["UNPLOT x,y", "Rubs out what PLOT blacks in.", "UNPLOT 32,22"],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Severity;
    use crate::listing::Program;

    #[test]
    fn every_example_shows_its_keyword_and_is_accepted() {
        for &model in Model::ALL {
            for help in Help::all(model) {
                assert!(help.usage.contains(help.keyword), "{model} {help:?}");
                assert!(help.example.is_empty() || help.example.contains(help.keyword), "{model} {help:?}");
                if !help.example.is_empty() {
                    let number =
                        if help.example.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "10 " };
                    let program = Program::from_text(&format!("{number}{}", help.example), Some(model)).unwrap();
                    assert!(
                        program.check().iter().all(|finding| finding.severity != Severity::Error),
                        "{model} {help:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_keyword_is_found_however_it_is_spelled() {
        let found = |model, word| Help::named(model, word).map(|help| help.keyword);
        let on_spectrum =
            ["goto", "cont", "val", "val$", "inkey", "open", "scroll"].map(|word| found(Model::Zx48, word));
        assert_eq!(
            on_spectrum.map(Option::unwrap_or_default),
            ["GO TO", "CONTINUE", "VAL", "VAL$", "INKEY$", "OPEN #", ""]
        );
        assert_eq!(found(Model::Zx81, "Randomize"), Some("RAND"));
    }
}
