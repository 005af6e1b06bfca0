//! Pages of timexsinclair.com, and other Markdown: front matter that names the machine, prose, and fenced listings.
//!
//! The archive's export runs each listing together on one row. `split_run` finds its lines again.

use sinclair_machine::Model;

use super::header::model_named;
use super::reader::Block;
use super::row::Row;
use super::shape::count_quotes;
use super::tokens::leading_command;

const FENCE: &str = "```";
/// One line may hold this many things that look like the start of another.
const LOOK_BACK: usize = 64;

pub(super) fn is_markdown(text: &str) -> bool {
    let text = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
    text.starts_with("---") && text.contains("title:")
        || heading(text, ["Source", "Code"]).is_some() && text.contains(FENCE)
        || text.lines().any(|row| row.starts_with(FENCE))
}

/// Finds where a heading of two words stands, whatever kind of space is between them.
fn heading(page: &str, [first, second]: [&str; 2]) -> Option<usize> {
    let mut places = page.match_indices(first).map(|found| found.0);
    places.find(|&at| page[..at].trim_end().ends_with('#') && page[at + first.len()..].trim_start().starts_with(second))
}

/// Gives the machine in the front matter's `model:` list.
pub(super) fn model(page: &str) -> Option<Model> {
    let (_, name) = page.split_once("model:")?.1.split_once("name:")?;
    model_named(name.trim_start().trim_start_matches('"').split(['"', '\n']).next()?)
}

/// Gives the `title:` in the front matter.
pub(super) fn title(page: &str) -> Option<&str> {
    page.split_once("title:")?.1.trim_start().strip_prefix('"')?.split('"').next()
}

/// Gives the blocks after the "Source Code" heading, or all of them if there is none. Those in the archive's
/// analysis of a program are only quotations.
pub(super) fn blocks(page: &str) -> Vec<Block> {
    let end_of_analysis = heading(page, ["Program", "Analysis"]).map(|_| page.len());
    let start = heading(page, ["Source", "Code"]).or(end_of_analysis).unwrap_or(0);
    let fences: Vec<_> = page[start..].match_indices(FENCE).map(|(at, _)| start + at).collect();
    let block = |pair: &[usize]| {
        let end = pair.get(1).copied().unwrap_or(page.len());
        let inside = &page[pair[0] + FENCE.len()..end];
        // A word straight after the fence names the language.
        let has_language = inside.starts_with(|first: char| first.is_ascii_alphabetic());
        let inside = inside.trim_start_matches(|letter: char| has_language && !letter.is_whitespace());
        match inside.trim_start_matches(' ').starts_with(['\r', '\n']) {
            true => Block::Rows(Row::all(page, end - inside.len()..end)),
            false => Block::Collapsed(Row::new(&inside.replace('\n', " "), end - inside.len())),
        }
    };
    fences.chunks(2).map(block).collect()
}

/// Cuts a run of lines apart.
///
/// A number and then a command cannot stand in a statement, so each such place starts a line, unless it is inside a
/// string or REM. The cuts chosen are the most that keep the numbers rising and the quotes in pairs.
pub(super) fn split_run(run: &Row) -> Vec<Row> {
    let starts = possible_starts(&run.text);
    // For each start, the best score of the cuts before it, and the cut just before.
    let mut best = vec![(0, None); starts.len()];
    for (index, next) in starts.iter().enumerate().skip(1) {
        let score = |earlier: usize| {
            let line = &starts[earlier];
            let has_odd_quote = !line.is_remark && (next.quotes - line.quotes) % 2 == 1;
            let gain = if has_odd_quote { -2 } else { 2 } + i32::from(next.is_in_capitals);
            (best[earlier].0 + gain, Some(earlier))
        };
        let is_reached = |earlier: usize| earlier == 0 || best[earlier].1.is_some();
        let earlier = (index.saturating_sub(LOOK_BACK)..index).filter(|&earlier| is_reached(earlier));
        best[index] = earlier.filter(|&at| starts[at].number < next.number).map(score).max().unwrap_or((0, None));
    }
    let cuts = std::iter::successors(best.last().and_then(|end| end.1), |&index| best[index].1);
    let mut end = run.text.len();
    let mut rows = Vec::new();
    for start in cuts.map(|index| starts[index].at) {
        rows.push(run.slice(start..start + run.text[start..end].trim_end().len()));
        end = start;
    }
    rows.push(run.slice(0..end));
    rows.retain(|row| !row.text.trim().is_empty());
    rows.reverse();
    rows
}

struct Start {
    at: usize,
    number: u32,
    /// This many quotes come before it.
    quotes: usize,
    is_remark: bool,
    is_in_capitals: bool,
}

/// Gives every number that has a command after it, and then the end of the text.
fn possible_starts(text: &str) -> Vec<Start> {
    let (mut starts, mut at, mut quotes) = (Vec::<Start>::new(), 0, 0);
    for word in text.split_inclusive(' ') {
        let rest = &text[at + word.len()..];
        if let (Ok(number), Some(command)) = (word.trim_end().parse::<u16>(), leading_command(rest, false))
            && word.starts_with(|first: char| first.is_ascii_digit())
        {
            let is_in_capitals = !command.contains(|letter: char| letter.is_ascii_lowercase());
            // In a listing in capitals, "see line 90 for more" is no FOR.
            if is_in_capitals || starts.first().is_none_or(|first| !first.is_in_capitals) {
                let is_remark = command.eq_ignore_ascii_case("REM");
                starts.push(Start { at, number: number.into(), quotes, is_remark, is_in_capitals });
            }
        }
        quotes += count_quotes(word);
        at += word.len();
    }
    starts.push(Start { at, number: u32::MAX, quotes, is_remark: false, is_in_capitals: false });
    starts
}
