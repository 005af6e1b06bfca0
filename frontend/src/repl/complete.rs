//! What Tab completes: keywords, commands, and the names of files.

use sinclair_interpreter::{Help, SystemVariable};
use sinclair_machine::Model;

use super::dot;
use crate::places::is_in_quotes;

/// The words that a machine and its session know.
#[derive(Clone, Debug, Default)]
pub struct Words {
    keywords: Vec<&'static str>,
    system_variables: Vec<&'static str>,
    /// More words that can start a line.
    pub(super) commands: Vec<&'static str>,
}

impl Words {
    pub(super) fn new(model: Model, commands: Vec<&'static str>) -> Self {
        let keywords = Help::all(model).map(|help| help.keyword).collect();
        Self { keywords, system_variables: SystemVariable::all(model).map(|it| it.name).collect(), commands }
    }

    /// Says whether a file's name ends `line`. Only the platform can complete that.
    pub fn wants_file(line: &str) -> bool {
        [".load ", ".save ", ".screen "].iter().any(|command| line.starts_with(command))
    }

    /// Gives where the word that ends `line` starts, and what it could become.
    pub fn candidates(&self, line: &str) -> (usize, Vec<&'static str>) {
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
            _ if word.is_empty() || is_in_quotes(before) => Vec::new(),
            "" => starting(&mut self.commands.iter().copied()),
            _ => Vec::new(),
        };
        if found.is_empty() && before != "." && !word.is_empty() && !is_in_quotes(before) {
            found = starting(&mut self.keywords.iter().copied());
        }
        found.sort_unstable();
        (start, found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_completed_by_their_place() {
        let words = Words::new(Model::Zx48, Vec::new());
        assert_eq!(words.candidates("10 ran"), (3, vec!["RANDOMIZE"]));
        assert_eq!(words.candidates("10go"), (2, vec!["GO SUB", "GO TO"]));
        assert_eq!(words.candidates(".sc"), (1, vec!["screen"]));
        assert_eq!(words.candidates(".sys fr"), (5, vec!["FRAMES"]));
        assert_eq!(words.candidates("PRINT \"ran").1, [""; 0]);
    }
}
