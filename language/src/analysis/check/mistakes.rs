//! What a name that is never set may have been meant as.

use sinclair_machine::Model;

use crate::analysis::finding::{Found, Rule};
use crate::analysis::variables::Variables;
use crate::keyword::keywords;
use crate::listing::pieces::{Kind, Piece, spelling, words};

/// Longer names are nobody's slip.
const LONGEST_NAME: usize = 32;

/// Print makes O look like 0, and l and I like 1.
fn as_digits(name: &str) -> String {
    name.replace('O', "0").replace(['L', 'I'], "1")
}

/// Gives the number, or the variable that is set, which `name` looks like.
pub(super) fn look_alike(name: &str, variables: &Variables) -> Option<String> {
    let shape = as_digits(name);
    let variable = variables.names().find(|other| other.len() == name.len() && as_digits(other) == shape);
    match variable {
        Some(other) => Some(format!("the variable {}", other.trim_end_matches('('))),
        None => shape.bytes().all(|digit| digit.is_ascii_digit()).then(|| format!("the number {shape}")),
    }
}

/// Gives two variables that run together as `name`: `A<B THEN ... IF C>D` leaves `AD`.
pub(super) fn halves<'a>(name: &'a str, variables: &Variables) -> Option<(&'a str, &'a str)> {
    let mut cuts = (1..name.len().min(LONGEST_NAME)).map(|at| name.split_at(at));
    let (left, right) = cuts.find(|(left, right)| variables.is_set(left) && variables.is_set(right))?;
    Some((left, right.trim_end_matches('(')))
}

/// Gives the function and variable that run together as `name`, such as `SQR X`.
pub(super) fn lacks_space(model: Model, name: &str, variables: &Variables) -> Option<String> {
    keywords(model).filter(|entry| !entry.1.is_command()).find_map(|(_, _, function)| {
        let argument = name.strip_prefix(function).filter(|argument| variables.is_set(argument))?;
        Some(format!("{function} {}", argument.trim_end_matches('(')))
    })
}

/// Finds numbers such as `1O` and `2l`.
pub(super) fn letters_in_numbers(model: Model, body: &[u8]) -> Vec<Found> {
    let words: Vec<_> = words(model, body).collect();
    let pairs = words.windows(2).filter(|pair| (pair[0].kind, pair[1].kind) == (Kind::Number, Kind::Name));
    let slip = |pair: &[Piece]| {
        let [digits, letters] = [0, 1].map(|index| spelling(model, &body[pair[index].range.clone()]));
        let meant = Some(as_digits(&letters)).filter(|meant| meant.bytes().all(|digit| digit.is_ascii_digit()))?;
        let message = format!("this number has a letter in it; is it {digits}{meant}?");
        Some(Found::new(Rule::LookAlike, pair[0].range.start..pair[1].range.end, message))
    };
    pairs.filter_map(slip).collect()
}
