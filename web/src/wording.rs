//! The shared messages, as the page words them.

use serde_json::{Value, json};
use sinclair_frontend::message::Message;

/// Gives a message in the page's form.
pub fn message(message: &Message) -> Value {
    json!({"level": message.level.to_string(), "text": for_the_page(&message.text)})
}

/// Leaves out each clause that advises a command or an option, since the page has neither. Indented rows quote the
/// program, and stay as they are.
pub fn for_the_page(text: &str) -> String {
    let is_advice = |clause: &str| clause.contains("sinclair ") && clause.contains('`') || has_option(clause);
    let row = |row: &str| {
        let sentences = row.split_inclusive(". ").flat_map(|sentence| sentence.split_inclusive("; "));
        let kept: String = sentences.filter(|clause| !is_advice(clause)).collect();
        match kept.trim_end_matches([';', ' ']) {
            _ if row.starts_with(' ') => Some(row.to_owned()),
            "" => None,
            kept => Some(kept.to_owned()),
        }
    };
    let rows: Vec<_> = text.lines().filter_map(row).collect();
    if rows.is_empty() { text.to_owned() } else { rows.join("\n") }
}

fn has_option(clause: &str) -> bool {
    let is_option = |word: &str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase));
    clause.split(' ').any(is_option)
}

#[cfg(test)]
mod tests {
    use super::for_the_page;

    #[test]
    fn advice_for_the_command_line_is_left_out() {
        assert_eq!(for_the_page("it is a guess, zx81; --machine chooses another"), "it is a guess, zx81");
        let explained = "no routine\n  10 PRINT 1; --a\n--rom FILE supplies it. Or say --machine zx48.";
        assert_eq!(for_the_page(explained), "no routine\n  10 PRINT 1; --a");
    }

    #[test]
    fn a_message_is_never_emptied() {
        assert_eq!(for_the_page("--x.bas is damaged"), "--x.bas is damaged");
    }
}
