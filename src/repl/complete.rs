//! What Tab completes: keywords, commands, and the names of files.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::{Context, Helper, highlight::Highlighter, hint::Hinter, validate::Validator};
use sinclair_interpreter::{Help, SystemVariable};
use sinclair_machine::Model;

use super::dot;

#[derive(Default)]
pub struct Words {
    keywords: Vec<&'static str>,
    system_variables: Vec<&'static str>,
    /// More words that can start a line.
    pub commands: Vec<&'static str>,
}

impl Words {
    pub fn switch_to(&mut self, model: Model) {
        self.keywords = Help::all(model).map(|help| help.keyword).collect();
        self.system_variables = SystemVariable::all(model).map(|variable| variable.name).collect();
    }

    /// Where the word that ends `line` starts, and what it could become.
    fn candidates(&self, line: &str) -> (usize, Vec<&'static str>) {
        let start = line.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_').len();
        let (before, word) = (line[..start].trim(), &line[start..]);
        let starting = |words: &mut dyn Iterator<Item = &'static str>| -> Vec<_> {
            words.filter(|known| known.replace(' ', "").to_uppercase().starts_with(&word.to_uppercase())).collect()
        };
        let mut found = match before {
            "." => starting(&mut dot::COMMANDS.iter().map(dot::Command::name)),
            _ if matches!(before, ".sys" | "sys") || before.ends_with('@') => {
                starting(&mut self.system_variables.iter().copied())
            }
            _ if word.is_empty() || before.matches('"').count() % 2 == 1 => Vec::new(),
            "" => starting(&mut self.commands.iter().copied()),
            _ => Vec::new(),
        };
        if found.is_empty() && before != "." && !word.is_empty() && before.matches('"').count().is_multiple_of(2) {
            found = starting(&mut self.keywords.iter().copied());
        }
        found.sort_unstable();
        (start, found)
    }
}

impl Completer for Words {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        if [".load ", ".save ", ".screen "].iter().any(|command| line[..cursor].starts_with(command)) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, words) = self.candidates(&line[..cursor]);
        let space = if words.len() == 1 { " " } else { "" };
        let pair = |word: &str| Pair { display: word.to_owned(), replacement: format!("{word}{space}") };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl Hinter for Words {
    type Hint = String;
}

impl Highlighter for Words {}
impl Validator for Words {}
impl Helper for Words {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_completed_by_their_place() {
        let mut words = Words::default();
        words.switch_to(Model::Zx48);
        assert_eq!(words.candidates("10 ran"), (3, vec!["RANDOMIZE"]));
        assert_eq!(words.candidates("10go"), (2, vec!["GO SUB", "GO TO"]));
        assert_eq!(words.candidates(".sc"), (1, vec!["screen"]));
        assert_eq!(words.candidates(".sys fr"), (5, vec!["FRAMES"]));
        assert_eq!(words.candidates("PRINT \"ran").1, [""; 0]);
    }
}
