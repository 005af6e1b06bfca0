//! Lines from the user: through a line editor at a terminal, or as they stand from a pipe. They are read on a thread
//! of their own, so that the session can meanwhile show a window and heed a signal.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{
    Behavior, Cmd, CompletionType, ConditionalEventHandler, Config, Editor, Event, EventContext, EventHandler, Helper,
    KeyCode, KeyEvent, Modifiers, RepeatCount, highlight::Highlighter, hint::Hinter, validate::Validator,
};
use sinclair_frontend::repl::{Entry, Request, Words};

use crate::output;

const MOST_HISTORY: usize = 1000;

pub struct LineEditor {
    requests: Sender<(Request, Words)>,
    entries: Receiver<Entry>,
    pub words: Words,
    half_typed: HalfTyped,
    /// Whether a line has been asked for, and has not come.
    is_reading: bool,
    /// The terminal's modes as they were found.
    #[cfg(unix)]
    modes: Option<rustix::termios::Termios>,
}

impl LineEditor {
    pub fn open() -> Result<Self> {
        let mut editor = io::stdin().is_terminal().then(open_editor).transpose()?;
        let ((requests, asked), (answers, entries)) = (channel(), channel());
        let half_typed = HalfTyped::default();
        let shared = half_typed.clone();
        std::thread::spawn(move || {
            asked.iter().try_for_each(|(request, words)| match &mut editor {
                Some(editor) => answers.send(edit(editor, request, words, &shared)),
                None => answers.send(piped_line().map_or(Entry::End, Entry::Line)),
            })
        });
        Ok(Self {
            requests,
            entries,
            words: Words::default(),
            half_typed,
            is_reading: false,
            #[cfg(unix)]
            modes: rustix::termios::tcgetattr(io::stdin()).ok(),
        })
    }

    /// Asks for a line unless that has been done, and gives it if it comes within `patience`. A paste is one line.
    pub fn read(&mut self, request: &Request, patience: Duration) -> Option<Entry> {
        if !std::mem::replace(&mut self.is_reading, true) {
            // If the thread has gone, the wait below says so.
            let _ = self.requests.send((request.clone(), self.words.clone()));
        }
        let entry = match self.entries.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => return None,
            entry => entry.unwrap_or(Entry::Closed),
        };
        self.is_reading = false;
        if matches!(entry, Entry::Line(_) | Entry::Cancelled) {
            self.half_typed.set("");
        }
        Some(entry)
    }

    /// Gives the text of a line that has been neither entered nor cancelled.
    pub fn half_typed(&self) -> String {
        self.half_typed.0.lock().map(|line| line.clone()).unwrap_or_default()
    }

    /// Restores the terminal if the editor is still waiting for a line, which it cannot be told to stop doing.
    pub fn abandon(&mut self) {
        #[cfg(windows)]
        if self.is_reading && io::stdin().is_terminal() {
            let _ = crossterm::terminal::disable_raw_mode();
        }
        #[cfg(unix)]
        if let Some(modes) = self.modes.take().filter(|_| self.is_reading) {
            // The terminal may have gone, and then there is nothing to restore.
            let _ = rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, &modes);
            if io::stdout().is_terminal() {
                let _ = crossterm::execute!(
                    io::stdout(),
                    crossterm::event::DisableBracketedPaste,
                    crossterm::style::Print("\n")
                );
            }
        }
    }
}

fn open_editor() -> Result<Editor<Completion, DefaultHistory>> {
    // With the output in a file, the prompts still belong on the terminal.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let config = Config::builder().completion_type(CompletionType::List).behavior(behavior);
    let mut editor = Editor::with_config(config.max_history_size(MOST_HISTORY)?.build())?;
    if cfg!(windows) {
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(AltGr)));
    }
    Ok(editor)
}

/// On Windows any Ctrl with any Alt is AltGr. The editor knows only the pair that the AltGr key itself sends.
struct AltGr;

impl ConditionalEventHandler for AltGr {
    fn handle(&self, event: &Event, count: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let &KeyEvent(KeyCode::Char(character), modifiers) = event.get(0)? else { return None };
        modifiers.contains(Modifiers::CTRL_ALT).then(|| Cmd::Insert(count, character.into()))
    }
}

fn edit(
    editor: &mut Editor<Completion, DefaultHistory>,
    request: Request,
    words: Words,
    half_typed: &HalfTyped,
) -> Entry {
    // An answer to INPUT or to a question is not worth keeping.
    let half_typed = if request.is_remembered { half_typed.clone() } else { HalfTyped::default() };
    editor.set_helper(Some(Completion { words, half_typed }));
    match editor.readline_with_initial(&output::printable(&request.prompt), (&request.draft.0, &request.draft.1)) {
        Ok(text) => {
            for line in text.split(['\r', '\n']).filter(|_| request.is_remembered) {
                let _ = editor.add_history_entry(line);
            }
            Entry::Line(text)
        }
        Err(ReadlineError::Interrupted) => Entry::Cancelled,
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            output::warning("the terminal sent something that is not UTF-8");
            Entry::Cancelled
        }
        Err(_) => Entry::End,
    }
}

/// Bytes that are not UTF-8 become a character that no machine has, so the line is refused and the rest are read.
fn piped_line() -> Option<String> {
    let bytes = io::stdin().lock().split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// A copy of the line in the editor, which the editor's thread keeps up to date.
#[derive(Clone, Default)]
struct HalfTyped(Arc<Mutex<String>>);

impl HalfTyped {
    fn set(&self, text: &str) {
        if let Ok(mut line) = self.0.lock() {
            text.clone_into(&mut line);
        }
    }
}

struct Completion {
    words: Words,
    half_typed: HalfTyped,
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        if Words::wants_file(&line[..cursor]) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, words) = self.words.candidates(&line[..cursor]);
        let space = if words.len() == 1 { " " } else { "" };
        let pair = |word: &str| Pair { display: word.to_owned(), replacement: format!("{word}{space}") };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;

    /// There is never a hint, but the editor asks for one after every change to the line.
    fn hint(&self, line: &str, _: usize, _: &rustyline::Context) -> Option<String> {
        self.half_typed.set(line);
        None
    }
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
