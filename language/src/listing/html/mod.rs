//! Finds the listings in an HTML page: in `pre` and `code`, or as rows that `br`, paragraphs or a table keep apart.

mod render;

pub(super) use self::render::is_html;
use self::render::{Passage, render};
use super::row::Row;
use super::shape::{self, line_number, numbered};

/// Gives the rows of each listing in `page`.
pub(super) fn blocks(page: &str) -> Vec<Vec<Row>> {
    let mut blocks = Vec::<Vec<Row>>::new();
    // This is the last line's number, while nothing but lines has come since.
    let mut open = None;
    for Passage { rows, is_preformatted } in render(page) {
        let runs = if is_preformatted { vec![rows] } else { runs_of_lines(rows) };
        for mut run in runs {
            let mut numbers = run
                .iter()
                .map(|row| line_number(&row.text).filter(|_| is_preformatted || shape::may_be_a_line(&row.text)));
            let first = numbers.clone().next().flatten();
            let last = numbers.rfind(Option::is_some).flatten();
            // Some pages give each line an element of its own.
            match blocks.last_mut() {
                Some(block) if open.is_some() && open < first => block.append(&mut run),
                _ if last.is_some() || run.iter().any(|row| shape::label(&row.text).is_some()) => blocks.push(run),
                _ => {}
            }
            open = last;
        }
    }
    blocks.retain(|rows| is_listing(rows));
    blocks
}

/// Cuts the rows of a paragraph into runs of lines and runs of prose. A run of lines keeps the rows that may be wrapped.
fn runs_of_lines(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let (mut runs, mut in_lines) = (Vec::<Vec<Row>>::new(), None);
    for row in rows {
        let goes_on = in_lines == Some(true) && (!row.is_set_off || numbered(&row.text).is_some());
        let is_line = goes_on || shape::may_be_a_line(&row.text);
        match runs.last_mut() {
            Some(run) if in_lines == Some(is_line) => run.push(row),
            _ => runs.push(vec![row]),
        }
        in_lines = Some(is_line);
    }
    runs
}

/// Tells a listing from a table of figures or a dump of machine code, where a command turns up by chance.
fn is_listing(rows: &[Row]) -> bool {
    let lines = rows.iter().filter(|row| line_number(&row.text).is_some()).count();
    let numbered_rows = rows.iter().filter(|row| numbered(&row.text).is_some()).count();
    let has_labels = rows.iter().any(|row| shape::label(&row.text).is_some());
    has_labels && rows.iter().any(|row| shape::is_statement(&row.text))
        || rows.iter().any(|row| shape::is_surely_a_line(&row.text)) && (lines > 2 || 2 * lines > numbered_rows)
}
