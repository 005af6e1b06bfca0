//! Parts a text that holds several programs, one after another.

use std::collections::HashSet;

use super::header::Header;
use super::row::Row;
use super::shape::{self, line_number};

/// Gives the rows of each program. A new one starts where the numbers fall and something else says so too, since lines
/// that are merely out of order are one program's.
pub(super) fn split(mut rows: Vec<Row>, is_exact: bool) -> Vec<Vec<Row>> {
    if rows.iter().any(|row| shape::label(&row.text).is_some()) {
        return vec![rows];
    }
    let lines: Vec<_> = rows.iter().enumerate().filter_map(|(at, row)| Some((at, line_number(&row.text)?))).collect();
    let (mut cuts, mut numbers, mut lowest) = (Vec::new(), HashSet::new(), usize::MAX);
    for (index, &[(above, last), (below, number)]) in lines.array_windows().enumerate() {
        numbers.insert(last);
        lowest = lowest.min(last);
        if number > last {
            continue;
        }
        let find = |wanted: fn(&Row) -> bool| (above + 1..below).find(|&at| wanted(&rows[at]));
        let blank = (above + 1..=below).find(|&at| rows[at].is_set_off);
        let header = find(Header::names_machine);
        let divider = find(|row| shape::is_rule(&row.text) || row.is_set_off && is_prose(row));
        let title = find(|row| is_prose(row) && shape::is_wordy(&row.text)).filter(|_| number <= lowest);
        // After a blank row alone, it takes a run of lines from the top that would replace some of those above.
        let repeats = lines.get(index + 2).is_some_and(|&(_, second)| {
            number <= lowest
                && number < second
                && numbers.len() > 1
                && [number, second].iter().any(|it| numbers.contains(it))
        });
        if header.is_some() || !is_exact && (divider.is_some() || title.is_some() || blank.is_some() && repeats) {
            cuts.extend([blank, header, divider].into_iter().flatten().min().or(title));
            (numbers, lowest) = (HashSet::new(), usize::MAX);
        }
    }
    let mut parts: Vec<_> = cuts.into_iter().rev().map(|cut| rows.split_off(cut)).collect();
    parts.push(rows);
    parts.reverse();
    parts
}

fn is_prose(row: &Row) -> bool {
    !row.text.trim_start().starts_with('#') && shape::numbered(&row.text).is_none()
}
