//! The hardware that a program uses: what its keywords ask for, and the ports that its run touched.

use std::collections::BTreeSet;

use sinclair_interpreter::Program;
use sinclair_language::keyword::Keyword::*;
use sinclair_language::layout::spectrum::BANKM;
use sinclair_language::listing::pieces::{Kind, words};
use sinclair_machine::{AY_DATA_128, Device, Machine, Model, Paging, PerModel};

const SOUND_PORT: u16 = 9000;
const SPEAKER: u8 = 0x10;

/// What a model's ports and addresses are taken to mean.
#[derive(Clone, Copy, PartialEq)]
enum Wiring {
    Zx81,
    /// A program for the 48 may try the 128's ports too.
    Zx48,
    Zx128,
    Timex,
}

const WIRINGS: PerModel<Wiring> = PerModel {
    zx81: Wiring::Zx81,
    ts1000: Wiring::Zx81,
    zx48: Wiring::Zx48,
    zx128: Wiring::Zx128,
    ts2068: Wiring::Timex,
};

/// A device that sits on the expansion port, and only listens.
#[derive(Clone)]
pub struct Listener {
    wiring: Wiring,
    heard: BTreeSet<&'static str>,
}

impl Listener {
    pub fn new(model: Model) -> Self {
        Self { wiring: WIRINGS.of(model), heard: BTreeSet::new() }
    }
}

impl Device for Listener {
    fn input(&mut self, port: u16, _: u64) -> Option<u8> {
        self.heard.extend(match (self.wiring, port as u8) {
            (_, 254) => Some("keyboard port"),
            (Wiring::Zx81, _) => None,
            (_, 31) => Some("Kempston joystick"),
            (Wiring::Timex, 246) => Some("joystick"),
            _ => None,
        });
        None
    }

    fn output(&mut self, port: u16, value: u8, _: u64) {
        self.heard.extend(match (self.wiring, port as u8) {
            (Wiring::Zx81, _) => None,
            (_, 254) if value & SPEAKER != 0 => Some("beeper"),
            (Wiring::Zx48 | Wiring::Zx128, _) if port == Paging::PORT => Some("128K paging"),
            (Wiring::Zx48 | Wiring::Zx128, _) if port == AY_DATA_128 => Some("128K sound chip"),
            (Wiring::Timex, 244) => Some("bank switching"),
            (Wiring::Timex, 246) => Some("sound chip"),
            (Wiring::Timex, 255) if value & 7 != 0 => Some("video modes"),
            _ => None,
        });
    }

    fn write(&mut self, address: u16, _: u8, _: u64) {
        self.heard.extend(match self.wiring {
            Wiring::Zx128 if address == BANKM.0 => Some("128K paging"),
            Wiring::Zx81 if address == SOUND_PORT => Some("sound port"),
            _ => None,
        });
    }
}

pub fn used(program: &Program, machine: &Machine) -> BTreeSet<&'static str> {
    let mut used = machine.device::<Listener>().map(|listener| listener.heard.clone()).unwrap_or_default();
    used.extend(program.lines().flat_map(|line| named_in(program.model(), line.body)));
    used.extend((!machine.printer.paper().is_empty()).then_some("printer"));
    used.extend((!machine.centronics.bytes().is_empty()).then_some("Centronics port"));
    used.extend(machine.light_pen.as_ref().map(|_| "light pen"));
    used
}

/// Gives the hardware that the keywords of a line ask for.
fn named_in(model: Model, body: &[u8]) -> Vec<&'static str> {
    let kinds: Vec<_> = words(model, body).map(|word| word.kind).chain([Kind::Blank]).collect();
    let hardware = |&[kind, next]: &[Kind; 2]| {
        let Kind::Keyword(keyword) = kind else { return None };
        Some(match (keyword, next) {
            (Load | Save | Merge | Verify | Cat | Erase, Kind::Symbol(b'!')) => "RAM disk",
            (Load | Save | Merge | Verify, _) => "tape",
            (Cat | Move | Erase | Format, _) => "disk",
            // USR of a string is the address of a graphic.
            (Usr, Kind::String | Kind::Keyword(Chr)) => return None,
            (Usr, _) => "machine code",
            (LPrint | LList | Copy, _) => "printer",
            (Beep, _) => "beeper",
            (Sound, _) => "sound chip",
            (Play, _) => "128K sound chip",
            (Stick, _) => "joystick",
            _ => return None,
        })
    };
    kinds.array_windows().filter_map(hardware).collect()
}

#[cfg(test)]
mod tests {
    use sinclair_language::listing::tokenize;
    use sinclair_machine::Model::{self, Zx48, Zx128};

    fn named_in(model: Model, line: &str) -> Vec<&'static str> {
        super::named_in(model, &tokenize(model, line).unwrap())
    }

    #[test]
    fn only_keywords_count() {
        let line = r#"POKE USR "a",1: PRINT "LOAD": BEEP 1,USR 60000: REM COPY"#;
        assert_eq!(named_in(Zx48, line), ["beeper", "machine code"]);
        assert_eq!(named_in(Zx128, r#"SAVE !a$: CAT !: PLAY "!""#), ["RAM disk", "RAM disk", "128K sound chip"]);
        assert!(named_in(Zx48, "LET SOUND=STICK+PLAY").is_empty());
    }
}
