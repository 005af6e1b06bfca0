//! The reports with which the machines end a program.

use std::fmt;

use sinclair_machine::Family;

use crate::number::Fault;

macro_rules! reports {
    ($($code:literal $name:ident $message:literal $meaning:literal,)*) => {
        /// Why a program ended. The ZX81 has codes 0 to F, and gives only the code. The Spectrum 128 adds a to p.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Report {
            $(#[doc = $meaning] $name,)*
            /// This is a code that the ROM never gives, from a POKE to ERR_NR or from machine code.
            Forced(u8),
        }

        impl Report {
            /// Gives 0 for report 0 and 10 for report A. ERR_NR holds one less.
            pub fn code(self) -> u8 {
                match self {
                    $(Self::$name => $code,)*
                    Self::Forced(code) => code,
                }
            }

            /// Gives the report that has this code in 128 BASIC.
            #[doc(hidden)]
            pub fn from_128_code(code: u8) -> Self {
                match code {
                    $($code => Self::$name,)*
                    _ => Self::Forced(code),
                }
            }

            /// Gives the Spectrum's wording.
            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                    Self::Forced(_) => "?",
                }
            }

            fn spectrum_meaning(self) -> &'static str {
                match self {
                    $(Self::$name => $meaning,)*
                    Self::Forced(_) => "the program made up a report of its own",
                }
            }
        }
    };
}

reports! {
    0 Ok "OK" "the program finished",
    1 NextWithoutFor "NEXT without FOR" "NEXT names a variable that no FOR has set up",
    2 VariableNotFound "Variable not found" "a variable was used before it was given a value or dimensioned",
    3 SubscriptWrong "Subscript wrong" "a subscript or slice is out of range, or there are too many or too few",
    4 OutOfMemory "Out of memory" "the machine has no more memory",
    5 OutOfScreen "Out of screen" "there is no more room on the screen",
    6 NumberTooBig "Number too big" "a result is beyond 1.7E38, as after a division by zero",
    7 ReturnWithoutGoSub "RETURN without GOSUB" "RETURN was reached with no GO SUB to go back to",
    8 EndOfFile "End of file" "a stream has no more to read",
    9 Stop "STOP statement" "the program reached STOP",
    10 InvalidArgument "Invalid argument" "a function was given a value that it can't take",
    11 IntegerOutOfRange "Integer out of range" "a number is out of range for its use",
    12 Nonsense "Nonsense in BASIC" "the text of a statement, or of a string given to VAL, is not valid BASIC",
    13 BreakRepeats "BREAK - CONT repeats" "BREAK was pressed, or a question was answered with STOP or no",
    14 OutOfData "Out of DATA" "READ has gone past the last DATA",
    15 InvalidFileName "Invalid file name" "the name is empty or too long, or no such file exists",
    16 NoRoomForLine "No room for line" "there is no memory for the line",
    17 StopInInput "STOP in INPUT" "INPUT was answered with STOP",
    18 ForWithoutNext "FOR without NEXT" "a loop that runs no times has no NEXT to skip to",
    19 InvalidDevice "Invalid I/O device" "the channel can't do that",
    20 InvalidColour "Invalid colour" "a number is out of range for INK, PAPER, BORDER or the like",
    21 Break "BREAK into program" "BREAK was pressed",
    22 RamtopNoGood "RAMTOP no good" "the address given to CLEAR is too low or too high",
    23 StatementLost "Statement lost" "the statement to go back to no longer exists",
    24 InvalidStream "Invalid stream" "the stream is not open, or is not 0 to 15",
    25 FnWithoutDef "FN without DEF" "the function has no DEF FN",
    26 ParameterError "Parameter error" "FN was given the wrong number or type of arguments",
    27 TapeLoadingError "Tape loading error" "the block on the tape is not what its header promised",
    29 MergeError "MERGE error" "the file on the RAM disk can't be merged",
    30 WrongFileType "Wrong file type" "the file on the RAM disk is not of the type that the statement names",
    31 CodeError "CODE error" "the file on the RAM disk is longer than the statement allows",
    32 TooManyBrackets "Too many brackets" "repeats in a PLAY string are nested more than four deep",
    33 FileExists "File already exists" "the RAM disk has a file of that name, which must be erased first",
    34 InvalidName "Invalid name" "the name is empty, or longer than ten characters",
    36 FileDoesNotExist "File does not exist" "the RAM disk has no file of that name",
    37 InvalidDeviceName "Invalid device" "the device given to FORMAT is not one letter",
    38 InvalidBaudRate "Invalid baud rate" "the rate given to FORMAT is 0",
    39 InvalidNoteName "Invalid note name" "a PLAY string has something else where a note must come",
    40 PlayNumberTooBig "Number too big" "a number in a PLAY string is beyond 65535",
    41 NoteOutOfRange "Note out of range" "sharps or flats have taken a note of a PLAY string off the scale",
    42 OutOfRange "Out of range" "a number in a PLAY string is out of range for its use",
    43 TooManyTiedNotes "Too many tied notes" "more than four triplets are tied together in a PLAY string",
    44 TooManyStrings "© 1986 Sinclair Research Ltd" "PLAY was given more than eight strings",
}

/// This is the code of report a, the first that only 128 BASIC has.
const FIRST_OF_128: u8 = 29;

impl Report {
    /// Gives the report that has this code, among those that all the Spectrum family has.
    pub fn from_code(code: u8) -> Self {
        if code < FIRST_OF_128 { Self::from_128_code(code) } else { Self::Forced(code) }
    }

    /// Gives the small letter of a report that only 128 BASIC has.
    #[doc(hidden)]
    pub fn small_letter(self) -> Option<u8> {
        let place = self.code().checked_sub(FIRST_OF_128).filter(|_| !matches!(self, Self::Forced(_)));
        place.map(|place| b'a' + place)
    }

    /// Says what it means, in words.
    pub fn meaning(self, family: Family) -> &'static str {
        match (family, self) {
            (Family::Zx81, Self::EndOfFile) => "INPUT can't be used as a direct command",
            (Family::Zx81, Self::OutOfScreen) => "the screen is full; CONT carries on with a clear one",
            (Family::Zx81, _) if self.code() == 14 || self.code() > 15 => Self::Forced(0).spectrum_meaning(),
            _ => self.spectrum_meaning(),
        }
    }

    /// Reports 0 and 9 are how programs are meant to end.
    pub fn is_error(self) -> bool {
        !matches!(self, Self::Ok | Self::Stop)
    }
}

/// It is shown as the Spectrum shows it, as in `2 Variable not found`.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = char::from_digit(self.code().into(), 36).unwrap_or('?').to_ascii_uppercase();
        write!(f, "{} {}", self.small_letter().map_or(code, char::from), self.message())
    }
}

impl std::error::Error for Report {}

impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::TooBig => Self::NumberTooBig,
            Fault::InvalidArgument => Self::InvalidArgument,
        }
    }
}
