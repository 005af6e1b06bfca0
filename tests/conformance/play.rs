//! PLAY against the 128's ROM, on statements that were made up at random.
//!
//! Each row of the file has a statement, and what the ROM did: its report, its time, and the number and SHA-1 of its
//! writes to the sound chip, each as a register and a value.

use std::ops::ControlFlow;

use serde_json::{Value, json};
use sinclair_interpreter::{Budget, Content, Context, Deadline, Host, Interpreter, Program, Script, Settings};
use sinclair_machine::{Device, Family, Keys, Model, SoundEvent};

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
fn break_stops_an_endless_piece_and_silences_the_chip() {
    struct BreakAfterASecond;
    impl Host for BreakAfterASecond {
        fn deadline(&self, context: &Context) -> Deadline {
            let is_pressed = context.machine.keyboard.down() != Keys::NONE;
            Deadline { time: if is_pressed { u64::MAX } else { Model::Zx128.hz() }, ..Deadline::NEVER }
        }

        fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
            context.machine.keyboard.hold(Keys::breaking(Family::Spectrum));
            ControlFlow::Continue(())
        }
    }
    for string in ["9c)", ")"] {
        let program = Program::from_text(&format!("10 PLAY \"{string}\"\n"), Some(Model::Zx128)).unwrap();
        let mut interpreter = Interpreter::new(&Settings::new(Model::Zx128), BreakAfterASecond);
        interpreter.start(&Content::Listing(program)).unwrap();
        interpreter.run(Budget { statements: None, seconds: Some(1.5) });
        assert_eq!(interpreter.report().unwrap().text, "L BREAK into program, 10:1");
        assert_eq!(interpreter.machine().sound_chip()[7..11], [0xFF, 0, 0, 0]);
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
