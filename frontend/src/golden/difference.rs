//! How a result differs from its golden, for a person to read.

use std::fmt::Write;
use std::io::Cursor;

use anyhow::Result;
use png::{Decoder, Transformations};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::format::HEADING;
use super::log::split_length;

/// After this many changed rows, the rest are only counted.
const MOST_ROWS: usize = 40;

/// Gives the rows that differ, under their headings. Line ends and trailing spaces don't count: editors change those.
pub fn rows(expected: &str, actual: &str) -> String {
    let [expected, mut actual] = [expected, actual].map(|text| {
        text.trim_start_matches('\u{FEFF}').lines().map(str::trim_end).filter(|row| !row.is_empty()).collect::<Vec<_>>()
    });
    let is_rough = |row: &&str| split_length(row).is_some();
    for (row, old) in actual.iter_mut().filter(|row| is_rough(row)).zip(expected.iter().copied().filter(is_rough)) {
        if split_length(old).zip(split_length(row)).is_some_and(sound_alike) {
            *row = old;
        }
    }
    let mut changes = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &expected, &actual) {
        let (tag, old, new) = operation.as_tag_tuple();
        for offset in (0..old.len().max(new.len())).filter(|_| tag != DiffTag::Equal) {
            let above = &actual[..new.end.min(new.start + offset)];
            let heading = above.iter().rev().find(|row| row.starts_with(HEADING));
            changes.push((heading, expected[old.clone()].get(offset), actual[new.clone()].get(offset)));
        }
    }
    let (mut text, mut last_heading) = (String::new(), None);
    for &(heading, expected, actual) in changes.iter().take(MOST_ROWS) {
        if let Some(heading) = heading.filter(|_| heading != last_heading) {
            let _ = writeln!(text, "{heading}");
        }
        last_heading = heading;
        text.extend(expected.map(|row| format!("expected {row}\n")));
        text.extend(actual.map(|row| format!("actual   {row}\n")));
        text.extend(expected.zip(actual).map(|(expected, actual)| format!("         {}\n", marks(expected, actual))));
    }
    if changes.len() > MOST_ROWS {
        let _ = writeln!(text, "and {} more rows", changes.len() - MOST_ROWS);
    }
    text
}

/// The sound chip plays on while BASIC works, so an edit changes the lengths of its notes a little.
fn sound_alike(((old, old_seconds), (new, seconds)): ((&str, f64), (&str, f64))) -> bool {
    old == new && (seconds - old_seconds).abs() <= 0.03 + old_seconds / 10.0
}

/// Gives a `^` under each place where the rows differ.
fn marks(expected: &str, actual: &str) -> String {
    let [expected, actual] = [expected, actual].map(|row| row.chars().collect::<Vec<_>>());
    let mark = |at| if expected.get(at).unwrap_or(&' ') == actual.get(at).unwrap_or(&' ') { ' ' } else { '^' };
    (0..expected.len().max(actual.len())).map(mark).collect::<String>().trim_end().to_owned()
}

/// Says how two PNG files differ, if their pixels do, within `cells` if those are given.
pub fn pixels(expected: &[u8], actual: &[u8], cells: Option<&[(usize, usize)]>) -> Result<Option<String>> {
    let ((expected_width, expected), (width, actual)) = (decode(expected)?, decode(actual)?);
    if (expected_width, expected.len()) != (width, actual.len()) {
        return Ok(Some("the picture has another size".to_owned()));
    }
    let in_cell = |&(x, y): &(usize, usize)| (0..64).map(move |at| (y + at / 8) * width + x + at % 8);
    let mut changed: Vec<usize> = match cells {
        Some(cells) => cells.iter().flat_map(in_cell).collect(),
        None => (0..actual.len()).collect(),
    };
    changed.retain(|&at| expected[at] != actual[at]);
    Ok(changed.iter().min().map(|first| {
        format!("pixels differ: {} in all, the first at x {}, y {}", changed.len(), first % width, first / width)
    }))
}

/// Gives the width, and each pixel's red, green and blue.
fn decode(png: &[u8]) -> Result<(usize, Vec<[u8; 3]>)> {
    let mut decoder = Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, samples) = (reader.info().width as usize, reader.output_color_type().0.samples());
    let mut pixels = Vec::new();
    while let Some(row) = reader.next_row()? {
        pixels.extend(row.data().chunks(samples).map(|pixel| *pixel.first_chunk().unwrap_or(&[pixel[0]; 3])));
    }
    Ok((width, pixels))
}

#[cfg(test)]
mod tests {
    use super::rows;

    #[test]
    fn a_changed_character_is_marked_under_its_heading() {
        let difference = rows("== a\n 0|SAME\n== b\n 0|HELLO\n", "== a\n 0|SAME\n== b\n 0|HALLO\n 1|MORE\n");
        assert_eq!(difference, "== b\nexpected  0|HELLO\nactual    0|HALLO\n             ^\nactual    1|MORE\n");
    }

    #[test]
    fn what_editors_change_makes_no_difference() {
        assert_eq!(rows("\u{FEFF}== a\r\n 0|X \r\n\r\n", "== a\n 0|X\n"), "");
    }
}
