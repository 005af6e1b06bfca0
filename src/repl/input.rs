//! Lines from the user: through a line editor at a terminal, or as they stand from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Editor};

use super::complete::Words;
use crate::output;

const MOST_HISTORY: usize = 1000;

pub enum Entry {
    Line(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

#[derive(Default)]
pub struct Input {
    editor: Option<Editor<Words, DefaultHistory>>,
    /// The rest of a paste, or a line of the pipe that has been looked at.
    waiting: VecDeque<String>,
}

impl Input {
    pub fn open() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::default());
        }
        // With the output in a file, the prompts still belong on the terminal.
        let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let config = Config::builder().completion_type(CompletionType::List).behavior(behavior);
        let mut editor = Editor::with_config(config.max_history_size(MOST_HISTORY)?.build())?;
        editor.set_helper(Some(Words::default()));
        Ok(Self { editor: Some(editor), waiting: VecDeque::new() })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    pub fn words(&mut self) -> Option<&mut Words> {
        self.editor.as_mut()?.helper_mut()
    }

    /// `draft` is what the line starts as, on each side of the cursor.
    pub fn read(&mut self, prompt: &str, draft: (&str, &str), is_remembered: bool) -> Entry {
        let Some(editor) = &mut self.editor else {
            return self.waiting.pop_front().or_else(piped_line).map_or(Entry::End, Entry::Line);
        };
        if self.waiting.is_empty() {
            match editor.readline_with_initial(prompt, draft) {
                Ok(text) => {
                    self.waiting.extend(text.trim_end_matches(['\r', '\n']).split(['\r', '\n']).map(str::to_owned))
                }
                Err(ReadlineError::Interrupted) => return Entry::Cancelled,
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    output::warning("the terminal sent something that is not UTF-8");
                    return Entry::Cancelled;
                }
                Err(_) => return Entry::End,
            }
        }
        let line = self.waiting.pop_front().unwrap_or_default();
        if is_remembered {
            let _ = editor.add_history_entry(&line);
        }
        Entry::Line(line)
    }

    /// The next line of a pipe, if it is a key: one character, or none for ENTER.
    pub fn piped_key(&mut self) -> Option<char> {
        if self.waiting.is_empty() {
            self.waiting.extend(piped_line());
        }
        let line = self.waiting.pop_front_if(|line| line.chars().count() <= 1)?;
        line.chars().next().or(Some('\n'))
    }
}

/// Bytes that are not UTF-8 become a character that no machine has, so the line is refused and the rest are read.
fn piped_line() -> Option<String> {
    let bytes = io::stdin().lock().split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned())
}
