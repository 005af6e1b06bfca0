//! PLAY against the 128's ROM, on statements that were made up at random.
//!
//! Each row of the file has a statement, and what the ROM did: its report, its time, and the number and SHA-1 of its
//! writes to the sound chip, each as a register and a value.

use serde_json::{Value, json};
use sinclair_interpreter::{Budget, Content, Interpreter, Program, Script, Settings};
use sinclair_machine::{Device, Model, SoundEvent};

use crate::observe::digest;

/// Registers 14 and 15 are ports, and make no sound.
const SOUND_REGISTERS: u8 = 14;
/// The report waits for the next frame, so the shortest pieces can be one out.
const FRAME: f64 = 0.021;

#[derive(Clone, Default)]
struct Writes(Vec<u8>);

impl Device for Writes {
    fn hear(&mut self, sound: SoundEvent, _: u64) {
        if let SoundEvent::Chip { register: register @ ..SOUND_REGISTERS, value } = sound {
            self.0.extend([register, value]);
        }
    }
}

#[test]
fn play_makes_the_roms_writes_in_the_roms_order_and_time() {
    let rows: Vec<&str> = include_str!("../cases/zx128/play-strings.jsonl").lines().collect();
    assert_eq!(rows.len(), 200);
    for row in rows {
        let rom: Value = serde_json::from_str(row).unwrap();
        let program = Program::from_text(&format!("10 {}\n", rom["statement"].as_str().unwrap()), Some(Model::Zx128));
        let mut interpreter = Interpreter::new(&Settings::new(Model::Zx128), Script::parse("").unwrap());
        interpreter.machine_mut().attach(Writes::default());
        interpreter.start(&Content::Listing(program.unwrap())).unwrap();
        interpreter.run(Budget { statements: None, seconds: Some(100.0) });

        let writes = &interpreter.machine().device::<Writes>().unwrap().0;
        let got = json!([interpreter.report().map(|reported| &reported.text), writes.len() / 2, digest(writes)]);
        assert_eq!(got, json!([rom["report"], rom["writes"], rom["sha1"]]), "{row}");
        let (seconds, wanted) = (interpreter.seconds(), rom["seconds"].as_f64().unwrap());
        assert!((seconds - wanted).abs() <= FRAME.max(0.03 * wanted), "{seconds} s for {row}");
    }
}
