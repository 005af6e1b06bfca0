//! The hardware that a program uses: what its keywords ask for, and the ports that its run touched.

use std::collections::BTreeSet;

use sinclair_interpreter::Program;
use sinclair_machine::{AY_DATA_128, Device, Family, Machine, Model, Paging};

const BY_KEYWORD: [(&str, &[&str]); 9] = [
    ("128K sound chip", &["PLAY"]),
    ("beeper", &["BEEP"]),
    ("disk", &["CAT", "MOVE", "ERASE", "FORMAT"]),
    ("joystick", &["STICK"]),
    ("machine code", &["USR"]),
    ("printer", &["LPRINT", "LLIST", "COPY"]),
    ("RAM disk", &["!"]),
    ("sound chip", &["SOUND"]),
    ("tape", &["LOAD", "SAVE", "MERGE", "VERIFY"]),
];
const SOUND_PORT: u16 = 9000;
const BANKM: u16 = 23388;
const SPEAKER: u8 = 0x10;

/// Sits on the expansion port, and only listens.
#[derive(Clone)]
pub struct Listener {
    model: Model,
    heard: BTreeSet<&'static str>,
}

impl Listener {
    pub fn new(model: Model) -> Self {
        Self { model, heard: BTreeSet::new() }
    }
}

impl Device for Listener {
    fn input(&mut self, port: u16, _: u64) -> Option<u8> {
        self.heard.extend(match (self.model, port as u8) {
            (_, 254) => Some("keyboard port"),
            (model, 31) if model.family() == Family::Spectrum => Some("Kempston joystick"),
            (Model::Ts2068, 246) => Some("joystick"),
            _ => None,
        });
        None
    }

    fn output(&mut self, port: u16, value: u8, _: u64) {
        self.heard.extend(match (self.model, port as u8) {
            (model, 254) if model.family() == Family::Spectrum && value & SPEAKER != 0 => Some("beeper"),
            (Model::Zx48 | Model::Zx128, _) if port == Paging::PORT => Some("128K paging"),
            (Model::Zx48 | Model::Zx128, _) if port == AY_DATA_128 => Some("128K sound chip"),
            (Model::Ts2068, 244) => Some("bank switching"),
            (Model::Ts2068, 246) => Some("sound chip"),
            (Model::Ts2068, 255) if value & 7 != 0 => Some("video modes"),
            _ => None,
        });
    }

    fn write(&mut self, address: u16, _: u8, _: u64) {
        if address == BANKM && self.model == Model::Zx128 {
            self.heard.insert("128K paging");
        }
        if address == SOUND_PORT && self.model.family() == Family::Zx81 {
            self.heard.insert("sound port");
        }
    }
}

pub fn used(program: &Program, machine: &Machine) -> BTreeSet<&'static str> {
    let mut used = machine.device::<Listener>().map(|listener| listener.heard.clone()).unwrap_or_default();
    used.extend(program.lines().flat_map(|line| named_in(&line.text())));
    used.extend((!machine.printer.paper().is_empty()).then_some("printer"));
    used.extend((!machine.centronics.bytes().is_empty()).then_some("Centronics port"));
    used.extend(machine.light_pen.as_ref().map(|_| "light pen"));
    used
}

fn named_in(line: &str) -> Vec<&'static str> {
    // USR of a string is the address of a graphic.
    let line = line.replace("USR \"", "\"").replace("USR CHR$", "");
    let outside_strings = line.split('"').step_by(2);
    let words =
        outside_strings.flat_map(|text| text.split(|character: char| !character.is_alphanumeric() && character != '!'));
    // A command that has a ! after it is for the RAM disk.
    let words: Vec<_> = words.map(|word| if word.starts_with('!') { "!" } else { word }).chain([""]).collect();
    let words = words.windows(2).filter(|pair| pair[1] != "!").map(|pair| pair[0]);
    let hardware = |word| BY_KEYWORD.iter().find(|(_, keywords)| keywords.contains(&word)).map(|&(name, _)| name);
    words.take_while(|&word| word != "REM").filter_map(hardware).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_keywords_count() {
        let line = r#"POKE USR "a",1: PRINT "LOAD": BEEP 1,USR 60000: REM COPY"#;
        assert_eq!(super::named_in(line), ["beeper", "machine code"]);
        assert_eq!(super::named_in(r#"SAVE !a$: CAT !: PLAY "!""#), ["RAM disk", "RAM disk", "128K sound chip"]);
    }
}
