//! How many times faster than the real machine the Z80 runs: `cargo bench --bench z80`.

use std::time::Instant;

use sinclair_machine::{Machine, Model, Pause};

const SECONDS: u64 = 100;
const ORIGIN: u16 = 0x7000;
/// LD HL,0xE000 / LD B,0 / LD A,(HL) / ADD A,B / LD (HL),A / INC HL / DJNZ back / JR to the start
const CODE: [u8; 13] = [0x21, 0x00, 0xE0, 0x06, 0x00, 0x7E, 0x80, 0x77, 0x23, 0x10, 0xFA, 0x18, 0xF3];

fn main() {
    for (model, origin) in [(Model::Zx81, ORIGIN), (Model::Zx48, ORIGIN), (Model::Zx48, ORIGIN + 0x4000)] {
        let mut machine = Machine::new(model, 16);
        machine.memory.store(origin, &CODE);
        machine.cpu.pc = origin;
        machine.clock.set_alarm(SECONDS * model.hz());
        let start = Instant::now();
        assert_eq!(machine.run_code(), Pause::Alarm);
        println!("{model}, code at {origin}: {:.0} times", SECONDS as f64 / start.elapsed().as_secs_f64());
    }
}
