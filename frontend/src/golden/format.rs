//! What a run left, as the text and pictures that are kept as its golden.

use anyhow::{Result, bail, ensure};
use sha1_smol::Sha1;
use sinclair_interpreter::ExactText;
use sinclair_machine::{Frame, Machine, Overflow};

use super::difference;
use super::log::{Log, digest};
use super::screen::{self, Screen};
use super::sounds::SoundLog;
use super::witness::Witness;
use crate::{explain, picture};

/// This starts the line that names a section.
pub(super) const HEADING: &str = "== ";
/// This heads the digests of the screens that went by. It is the last section.
const VIEWS: &str = "screens on the way";
const FORMAT: &str = "golden: ";
/// This starts a line that names a picture.
const PIXELS: &str = "pixels: ";
const MOST_PRINTER_ROWS: usize = 1000;

/// A version of the golden's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// It has no version line, and holds only the snapshots, the last screen and the printers, with whole pictures.
    First,
    /// It holds all that the program did.
    Second,
}

impl Format {
    /// New goldens are written in this one.
    pub const LATEST: Self = Self::Second;

    /// Reads the format of a golden's text.
    pub fn of(golden: &str) -> Result<Self> {
        match golden.trim_start_matches('\u{FEFF}').lines().find_map(|line| line.strip_prefix(FORMAT)).map(str::trim) {
            None => Ok(Self::First),
            Some("2") => Ok(Self::Second),
            Some(other) => bail!("the golden has format {other}, which needs a later sinclair"),
        }
    }
}

/// What a scenario did.
pub struct Golden {
    /// This is the text of the golden's file.
    pub text: String,
    /// This says how the run ended, in words.
    pub end: String,
    /// These are the pictures that the text names.
    pub pictures: Vec<Picture>,
    format: Format,
    first_views: Vec<(String, Vec<String>)>,
}

/// Dots that the text can't say.
pub struct Picture {
    /// Its file is named after the scenario, with this extension.
    pub extension: String,
    /// These are the bytes of that file.
    pub png: Vec<u8>,
    /// If the text says all the rest, only the cells with these top left corners are compared.
    cells: Option<Vec<(usize, usize)>>,
}

impl Picture {
    /// Says how the picture differs from the PNG file `expected`, if it does.
    pub fn difference(&self, expected: &[u8]) -> Result<Option<String>> {
        difference::pixels(expected, &self.png, self.cells.as_deref())
    }
}

impl Golden {
    pub(super) fn new(format: Format, end: String, machine: &Machine, witness: &mut Witness) -> Result<Self> {
        let mut golden = Self { text: String::new(), end, pictures: Vec::new(), format, first_views: Vec::new() };
        if format == Format::Second {
            golden.line(&format!("{FORMAT}2"));
        }
        golden.line(&format!("machine: {}", machine.model()));
        golden.line(&format!("end: {}", golden.end));
        for (name, machine) in witness.script.snapshots() {
            let in_file_name = name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "-");
            golden.screen(&format!("snapshot {name}"), format!("golden-{in_file_name}.png"), machine)?;
        }
        golden.screen("screen", "golden.png".to_owned(), machine)?;
        golden.printer(machine)?;
        golden.centronics(machine);
        if format == Format::Second {
            witness.finish();
            explain::hardware_warnings(machine).into_iter().for_each(|warning| witness.warnings.push(warning));
            golden.section("printed", witness.printed.lines());
            let sounds = machine.device::<SoundLog>().map(|log| log.clone().lines(machine.clock.now()));
            golden.section("sound", sounds.unwrap_or_default());
            golden.section("saved", witness.saved.lines());
            golden.section("warnings", witness.warnings.lines());
            golden.section(VIEWS, witness.views.lines());
            golden.first_views = std::mem::take(&mut witness.first_views);
        }
        Ok(golden)
    }

    /// Says how the text differs from `expected`, for a person to read. It is empty if there is no difference.
    pub fn difference(&self, expected: &str) -> String {
        let heading = format!("\n{HEADING}{VIEWS}");
        let [(expected, expected_views), (actual, views)] =
            [expected, &self.text].map(|text| text.split_once(&heading).unwrap_or((text, "")));
        // Nearly every other change shows in these digests too, where nobody could read it.
        let (rest, views) = (difference::rows(expected, actual), difference::rows(expected_views, views));
        if !rest.is_empty() || views.is_empty() {
            return rest;
        }
        let mut pairs = self.first_views.iter().zip(expected_views.trim().lines().map(str::trim_end).chain([""]));
        let first = pairs.find(|(view, expected)| view.0 != *expected);
        let shown =
            first.map(|(view, _)| format!("The first that differs now has this text:\n{}", screen::numbered(&view.1)));
        format!("{HEADING}{VIEWS}\n{views}{}", shown.unwrap_or_default())
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line.trim_end(), "\n"]);
    }

    fn heading(&mut self, title: &str) {
        self.line(&format!("\n{HEADING}{title}"));
    }

    /// An empty section is left out.
    fn section(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.heading(title);
            lines.iter().for_each(|line| self.line(line));
        }
    }

    fn picture(&mut self, picture: Picture) -> Result<()> {
        let extension = &picture.extension;
        ensure!(
            self.pictures.iter().all(|taken| taken.extension != *extension),
            "two snapshots would share *.{extension}"
        );
        self.line(&format!("{PIXELS}*.{extension}"));
        self.pictures.push(Picture { cells: picture.cells.filter(|_| self.format != Format::First), ..picture });
        Ok(())
    }

    fn screen(&mut self, title: &str, extension: String, machine: &Machine) -> Result<()> {
        let screen = Screen::of(machine, self.format);
        self.heading(title);
        self.text += &screen::numbered(&screen.text.rows);
        screen::graphics(&screen.text).iter().for_each(|line| self.line(line));
        if screen.needs_picture() {
            let cells =
                screen.special.is_none().then(|| corners(&screen.text, Frame::BORDER_WIDTH, Frame::BORDER_HEIGHT));
            self.picture(Picture { extension, png: picture::screenshot(&screen::still(machine)), cells })?;
        }
        self.section(&format!("{title}: ink | paper | flash"), screen.colours());
        Ok(())
    }

    fn printer(&mut self, machine: &Machine) -> Result<()> {
        let (printer, paper) = (&machine.printer, machine.printer.paper());
        if paper.is_empty() {
            return Ok(());
        }
        let text = match self.format {
            Format::First => ExactText { rows: printer.rows().to_vec(), ..ExactText::default() },
            Format::Second => ExactText::of_paper(machine),
        };
        self.heading("printer");
        self.rows(text.rows.iter().map(|row| format!("  |{row}")), printer.overflow);
        screen::graphics(&text).iter().for_each(|line| self.line(line));
        let is_all_rows = paper.len() == 8 * text.rows.len();
        if !is_all_rows || text.rows.iter().any(|row| row.contains('░')) {
            let (extension, cells) = ("golden.printer.png".to_owned(), is_all_rows.then(|| corners(&text, 0, 0)));
            self.picture(Picture { extension, png: picture::paper(paper), cells })?;
        }
        Ok(())
    }

    fn centronics(&mut self, machine: &Machine) {
        let bytes = machine.centronics.bytes();
        if !bytes.is_empty() {
            self.heading("centronics");
            let rows = bytes.split_inclusive(|&byte| byte == b'\n');
            self.rows(rows.map(|row| format!("  |{}|", row.escape_ascii())), machine.centronics.overflow);
        }
    }

    /// Adds a printer's rows, and what it had no room for.
    fn rows(&mut self, rows: impl Iterator<Item = String>, overflow: Overflow) {
        let mut log = Log::new(if self.format == Format::First { usize::MAX } else { MOST_PRINTER_ROWS });
        rows.for_each(|row| log.push(row));
        log.lines().iter().for_each(|line| self.line(line));
        if overflow.count > 0 && self.format != Format::First {
            let digest = digest(&Sha1::from(overflow.digest.to_le_bytes()));
            self.line(&format!("... {} more that did not fit, with digest {digest}", overflow.count));
        }
    }
}

fn corners(text: &ExactText, left: usize, top: usize) -> Vec<(usize, usize)> {
    text.drawn.iter().map(|&(row, column, _)| (left + 8 * column, top + 8 * row)).collect()
}

/// Gives the extensions of the pictures that a golden's text names.
pub fn pictures_named(text: &str) -> impl Iterator<Item = &str> {
    let named = text.lines().filter_map(|line| line.trim_end().strip_prefix(PIXELS)?.strip_prefix("*."));
    named.filter(|name| name.starts_with("golden") && name.ends_with(".png") && !name.contains(['/', '\\']))
}
