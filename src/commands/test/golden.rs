//! What a run left, as the text and pictures that are kept as its golden.

use anyhow::{Result, ensure};
use sinclair_frontend::picture;
use sinclair_interpreter::screen_rows;
use sinclair_machine::{Family, Machine, Model};

/// Starts the line that names a section.
pub const HEADING: &str = "== ";
/// Starts a line that names a picture.
const PIXELS: &str = "pixels: ";

const ATTRIBUTES: u16 = 22528;
const BLACK_ON_WHITE: u8 = 0o70;
const BRIGHT: u8 = 0x40;
const FLASH: u8 = 0x80;
/// Black is `k`, as blue has the `b`.
const COLOUR_LETTERS: &[u8; 8] = b"kbrmgcyw";
const TIMEX_CONTROL: u16 = 255;
const VIDEO_MODE: u8 = 7;

#[derive(Default)]
pub struct Golden {
    pub text: String,
    /// PNG files, by the extension that their names end in.
    pub pictures: Vec<(String, Vec<u8>)>,
}

impl Golden {
    pub fn new(snapshots: &[(String, Machine)], end: &str, machine: &Machine) -> Result<Self> {
        let mut golden = Self::default();
        golden.line(format!("machine: {}", machine.model()));
        golden.line(format!("end: {end}"));
        for (name, machine) in snapshots {
            let in_file_name = name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "-");
            golden.screen(&format!("snapshot {name}"), format!("golden-{in_file_name}.png"), machine)?;
        }
        golden.screen("screen", "golden.png".to_owned(), machine)?;
        golden.printers(machine)?;
        Ok(golden)
    }

    fn line(&mut self, line: String) {
        self.text.extend([line.trim_end(), "\n"]);
    }

    fn heading(&mut self, title: &str) {
        self.line(format!("\n{HEADING}{title}"));
    }

    fn picture(&mut self, extension: String, png: Vec<u8>) -> Result<()> {
        ensure!(self.pictures.iter().all(|(taken, _)| *taken != extension), "two snapshots would share *.{extension}");
        self.line(format!("{PIXELS}*.{extension}"));
        self.pictures.push((extension, png));
        Ok(())
    }

    fn screen(&mut self, title: &str, extension: String, machine: &Machine) -> Result<()> {
        // With the clock at zero, FLASH is always in the same phase.
        let mut machine = machine.clone();
        machine.clock = Machine::new(machine.model(), 16).clock;
        let rows = screen_rows(&machine);
        self.heading(title);
        self.text += &numbered(&rows);
        if has_graphics(&rows) || has_special_display(&mut machine) {
            self.picture(extension, picture::screenshot(&machine.unblanked_frame()))?;
        }
        if machine.model().family() == Family::Spectrum {
            self.colours(title, &machine);
        }
        Ok(())
    }

    /// Rows that are all black on white are left out, and so is a white border.
    fn colours(&mut self, title: &str, machine: &Machine) {
        let rows = machine.memory.slice(ATTRIBUTES, 24 * 32).chunks(32).enumerate();
        let rows: Vec<_> = rows.filter(|(_, row)| *row != [BLACK_ON_WHITE; 32]).collect();
        if !rows.is_empty() || letter(machine.border) != 'w' {
            self.heading(&format!("{title}: ink | paper | flash"));
            self.line(format!("border: {}", letter(machine.border)));
        }
        for (number, row) in rows {
            let colours = |shift: u8| -> String {
                let brighten =
                    |cell: u8, letter: char| if cell & BRIGHT == 0 { letter } else { letter.to_ascii_uppercase() };
                row.iter().map(|&cell| brighten(cell, letter(cell >> shift))).collect()
            };
            let flashes: String = row.iter().map(|cell| if cell & FLASH == 0 { ' ' } else { '*' }).collect();
            self.line(format!("{number:2}|{}|{}|{flashes}", colours(0), colours(3)));
        }
    }

    fn printers(&mut self, machine: &Machine) -> Result<()> {
        let (rows, paper) = (machine.printer.rows(), machine.printer.paper());
        if !paper.is_empty() {
            self.heading("printer");
            rows.iter().for_each(|row| self.line(format!("  |{row}")));
        }
        if has_graphics(rows) || paper.len() != 8 * rows.len() {
            self.picture("golden.printer.png".to_owned(), picture::paper(paper))?;
        }
        if !machine.centronics.bytes().is_empty() {
            self.heading("centronics");
            for row in machine.centronics.bytes().split_inclusive(|&byte| byte == b'\n') {
                self.line(format!("  |{}|", row.escape_ascii()));
            }
        }
        Ok(())
    }
}

/// The rows that are not blank, each after its number.
pub fn numbered(rows: &[String]) -> String {
    let shown = rows.iter().enumerate().filter(|(_, row)| !row.is_empty());
    shown.map(|(number, row)| format!("{number:2}|{row}\n")).collect()
}

/// The extensions of the pictures that a golden's text names.
pub fn pictures_named(text: &str) -> impl Iterator<Item = &str> {
    let named = text.lines().filter_map(|line| line.trim_end().strip_prefix(PIXELS)?.strip_prefix("*."));
    named.filter(|name| name.starts_with("golden") && name.ends_with(".png") && !name.contains(['/', '\\']))
}

fn letter(colour: u8) -> char {
    COLOUR_LETTERS[usize::from(colour & 7)].into()
}

fn has_graphics(rows: &[String]) -> bool {
    rows.iter().any(|row| row.contains('░'))
}

/// A ZX81 with another character set, or a TS2068 in another video mode, shows what its rows don't say.
fn has_special_display(machine: &mut Machine) -> bool {
    match machine.model() {
        Model::Ts2068 => machine.input(TIMEX_CONTROL) & VIDEO_MODE != 0,
        model => model.family() == Family::Zx81 && u16::from(machine.cpu.i & 0xFE) << 8 != model.font_address(),
    }
}
