//! The interpreter's one door to the outside: time, keys and files.

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;

use sinclair_language::report::Report;
use sinclair_machine::Machine;

/// Whatever stands around the machine: a script, a window, a terminal. Every method has a default, which together
/// make a machine that nobody is sitting at.
#[allow(unused_variables)]
pub trait Host: Any {
    /// Says when to call `tick` next. It is asked again after every call that is given a [`Context`].
    fn deadline(&self, context: &Context) -> Deadline {
        Deadline::NEVER
    }

    /// The deadline has passed: time to show a frame, play sound, and press or release keys. `Break` ends the run
    /// with [`End::Interrupted`].
    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// The machine waits for typing.
    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        if prompt == Prompt::AnyKey && !context.is_asked_by_code {
            Reply::Stroke(Keystroke::Enter)
        } else {
            Reply::Never
        }
    }

    /// The program is about to look at an input device.
    fn poll(&mut self, device: Polled, context: &mut Context) {}

    /// A PAUSE starts. It ends when a key goes down, here or in a later `tick`. If it is `endless` and this returns
    /// false, because no key ever will, the run ends with [`End::Waiting`].
    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        false
    }

    /// The program has printed this on the screen, for a host that keeps a transcript. Text is spelled as in
    /// the screen's rows, and `\n` stands for any move to another row.
    fn print(&mut self, text: &str) {}

    /// Says whether `print` is wanted. It is asked once, at power-on.
    fn keeps_transcript(&self) -> bool {
        false
    }

    /// Gives what RANDOMIZE 0 takes in place of the frame counter, unless the settings have a seed. It is for a host
    /// whose machine stands still while the user thinks, so that the counter says nothing of chance.
    fn seed(&mut self) -> Option<u16> {
        None
    }

    /// The program is about to do something that a watcher would notice.
    #[doc(hidden)]
    fn notice(&mut self, event: Event, machine: &Machine) {}

    /// The machine has shown a report. `Break` ends the run with [`End::Report`], before a command is asked for.
    fn reported(&mut self, report: &Reported) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Says whether `instruction` is wanted. It is asked as machine code starts, and after each call while that runs.
    fn steps_code(&self) -> bool {
        false
    }

    /// The Z80 is about to run the instruction, or the ROM routine, at PC. `Break` ends the run with
    /// [`End::Interrupted`].
    fn instruction(&mut self, context: &mut Context) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Gives the bytes of a file on the disk. The name is the program's, so it can't be trusted.
    fn load(&mut self, name: &str) -> Option<Vec<u8>> {
        None
    }

    /// A LOAD, VERIFY or MERGE, or a call to the ROM's loader, starts to search the tape.
    fn search_tape(&mut self) {}

    /// LOAD has reached the end of the tape. A host may put in another, as a `.p` or `.tap` file's bytes.
    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        None
    }

    /// The program saves a file: SAVE gives a `.p` or `.tap` file, and MOVE a disk file. The name can't be trusted.
    fn save(&mut self, name: &str, bytes: &[u8]) {}

    /// Gives the names of the files on the disk.
    fn catalogue(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Tells of something that the user should know, and that the machine has no report for.
    fn warn(&mut self, warning: Warning) {}
}

/// This is a machine that nobody is sitting at.
impl Host for () {}

/// What a host is shown.
#[non_exhaustive]
pub struct Context<'a> {
    /// This is the hardware, whose keys and light pen the host works.
    pub machine: &'a mut Machine,
    /// This is how many statements have started.
    pub statements: u64,
    /// This is what the clock read as the first of them did.
    pub started: Option<u64>,
    /// This is the line, and the statement within it, that is running or ran last.
    pub position: (u16, u8),
    pub(crate) is_between_statements: bool,
    /// This says whether machine code waits for the key, and not one of the ROM's own messages.
    pub(crate) is_asked_by_code: bool,
}

/// What [`Host::notice`] is told of.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The screen is cleared.
    Clear,
    /// The top row scrolls away.
    Scroll,
    /// A PAUSE waits for up to so many frames, or for good.
    Pause(Option<u64>),
    /// The picture stands still for a BEEP.
    Beep,
    /// RANDOMIZE takes this seed from the clock or the host.
    Randomize(u16),
}

/// The earlier of a time and a count of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline {
    /// This is a reading of the machine's clock.
    pub time: u64,
    /// It is due once this many statements have started and another is about to.
    pub statements: u64,
}

impl Deadline {
    /// No call is wanted.
    pub const NEVER: Self = Self::at(u64::MAX);

    /// Gives a deadline for when the machine's clock reads `time`.
    pub const fn at(time: u64) -> Self {
        Self { time, statements: u64::MAX }
    }

    /// Gives whichever comes first.
    pub fn or(self, other: Self) -> Self {
        Self { time: self.time.min(other.time), statements: self.statements.min(other.statements) }
    }
}

/// What the machine waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prompt {
    /// This is a direct command or a program line.
    Command,
    /// This is the answer to a numeric INPUT.
    Number,
    /// This is the answer to a string INPUT.
    Text,
    /// This is one key, as after `scroll?`.
    AnyKey,
}

/// A host's answer to a [`Prompt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// This text, as in a listing, is typed at the cursor, and then ENTER.
    Line(String),
    /// This is one key of the editor.
    Stroke(Keystroke),
    /// Nothing has come yet, so a frame goes by and the machine asks again.
    Later,
    /// Nothing will come, so the run ends.
    Never,
}

/// A key of the machine's editor. Keywords are typed letter by letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keystroke {
    /// This is a character. In graphics mode it gives the graphic on its key.
    Character(char),
    /// This is ENTER, or NEWLINE.
    Enter,
    /// This is DELETE, or RUBOUT.
    Delete,
    /// The cursor moves left.
    Left,
    /// The cursor moves right.
    Right,
    /// The program line before becomes the current one.
    Up,
    /// The next program line becomes the current one.
    Down,
    /// EDIT fetches the current line, or clears an answer.
    Edit,
    /// Graphics mode starts or ends.
    Graphics,
    /// This is BREAK, which also stops an INPUT.
    Break,
}

/// An input device that a program can poll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Polled {
    /// This is the keyboard, through INKEY$.
    Inkey,
    /// This is the light pen.
    Pen,
}

/// Something for the user to know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// This text could not be typed, for this reason.
    Untypeable(String, String),
    /// INPUT did not accept this answer, which fails the syntax check or has no room.
    Refused(String),
    /// Machine code has reset the machine, and so the program is gone.
    Reset {
        /// This line called the code. It is 0 for a direct command.
        line: u16,
    },
    /// A snapshot stood in the middle of a statement, which starts again.
    Repeated {
        /// It is in this line, which is 0 for a direct command.
        line: u16,
        /// It has this number within the line.
        statement: u8,
    },
    /// A snapshot stood within the ROM routine at this address, which machine code had called. It is cut short.
    Unfinished(u16),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Untypeable(text, why) => write!(f, "can't type \"{text}\": {why}"),
            Self::Refused(text) => write!(f, "INPUT did not accept the answer {text}"),
            Self::Repeated { line, statement } => {
                write!(f, "the snapshot stood within statement {line}:{statement}, which starts again")
            }
            Self::Unfinished(address) => {
                write!(f, "the snapshot stood within the ROM routine at {address}, which is cut short")
            }
            Self::Reset { line: 0 } => write!(f, "machine code reset the machine"),
            Self::Reset { line } => write!(f, "machine code called from line {line} reset the machine"),
        }
    }
}

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The machine waits for a command, and the host has none.
    Report,
    /// An INPUT or an endless PAUSE waits, and the host has nothing for it.
    Waiting,
    /// The budget's statements have run.
    Limit,
    /// LOAD found nothing more on the tape.
    Tape,
    /// The budget's time has gone.
    Timeout,
    /// Machine code went to this address in the ROM, where we have no routine.
    Rom(u16),
    /// The host ended the run.
    Interrupted,
    /// The real machine would have crashed here.
    Crash(Crash),
}

/// A way to crash the real machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crash {
    /// A Spectrum's CLOSE # was given a stream that is not open.
    ClosedStream,
    /// The lower screen was cleared while DF_SZ held this height, which it can't have.
    LowerScreen(u8),
    /// Machine code went to this address, where the ROM has data and no code.
    RomData(u16),
    /// FOR made room after a parameter that DEFADD points at, beyond the end of BASIC's memory.
    LoopOnParameter,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ClosedStream => write!(f, "CLOSE # names a stream that is not open"),
            Self::LowerScreen(height) => write!(f, "the lower screen is cleared while DF_SZ (23659) holds {height}"),
            Self::RomData(address) => write!(f, "machine code went to {address}, where the ROM has data and no code"),
            Self::LoopOnParameter => write!(f, "FOR names a parameter that DEFADD (23563) points at, above STKEND"),
        }
    }
}

impl End {
    /// Gives its name in the JSON result.
    pub fn name(self) -> &'static str {
        match self {
            Self::Report => "report",
            Self::Waiting => "waiting",
            Self::Limit => "limit",
            Self::Tape => "tape",
            Self::Timeout => "timeout",
            Self::Rom(_) => "rom",
            Self::Interrupted => "interrupted",
            Self::Crash(_) => "crash",
        }
    }
}

/// A report as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reported {
    /// This says which report it was.
    pub report: Report,
    /// This is the line that was running, or 0 for a direct command.
    pub line: u16,
    /// This is the statement within it, from 1.
    pub statement: u8,
    /// The machine words it in this way: `2/350` or `0 OK, 120:1`.
    pub text: String,
}
