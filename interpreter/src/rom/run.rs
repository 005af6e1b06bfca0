//! Running machine code: the Z80 in RAM, and the table of entry points whenever it goes into the ROM.
//!
//! Code can call BASIC's routines, which can call code again, so these runs nest. Each ends when the Z80 returns to
//! the ROM address that its caller pushed.

use sinclair_language::report::Report;
use sinclair_language::rom::EXROM;
use sinclair_machine::{Family, Pause};

use crate::cost;
use crate::eval::{Evaluator, with_stack};
use crate::firmware::{Reentry, System, rom_bytes};
use crate::host::{Crash, End, Polled};
use crate::schedule::Frames;
use crate::stop::{Result, Stop};
use crate::store::Store;

/// Runs within runs, beyond which the Z80's stack is taken to have overflowed.
const MOST_RUNS: u8 = 100;

/// Runs from PC until it gets to `exit`.
pub(super) fn run_code(basic: &mut Evaluator, exit: Option<u16>) -> Result<()> {
    if basic.schedule.frames.code_depth == MOST_RUNS {
        return Err(Report::OutOfMemory.into());
    }
    if let Some(pen) = &mut basic.store.machine.light_pen {
        pen.announce_reads = true;
    }
    basic.update_frames();
    basic.schedule.frames.code_depth += 1;
    basic.set_alarms();
    let result = with_stack(|| run_catching(basic, exit));
    basic.schedule.frames.code_depth -= 1;
    basic.schedule.frames.last_interrupt = Frames::current(&basic.store.machine);
    basic.set_alarms();
    result
}

/// A report goes to a handler that this code has set up. Any other is for the callers.
fn run_catching(basic: &mut Evaluator, exit: Option<u16>) -> Result<()> {
    let callers = exit.map(|_| basic.store.get(basic.store.map.err_sp));
    loop {
        let result = run_to(basic, exit);
        let slot = basic.store.get(basic.store.map.err_sp);
        let is_caught = Some(slot) != callers && basic.store.word(slot) != basic.store.profile.addresses.report;
        match result {
            Err(Stop::Report(report)) if is_caught => unwind(&mut basic.store, report, slot),
            result => return result,
        }
    }
}

/// Does what RST 8 does: notes the report, and returns to the address at `slot`.
pub(super) fn unwind(store: &mut Store, report: Report, slot: u16) {
    store.set(store.map.err_nr, report.code().wrapping_sub(1));
    store.set(store.map.stkend, store.get(store.map.stkbot));
    store.spend(cost::REPORT);
    store.machine.cpu.sp = slot;
    store.machine.ret();
}

fn run_to(basic: &mut Evaluator, exit: Option<u16>) -> Result<()> {
    let top = basic.store.machine.cpu.sp;
    loop {
        let pause = if basic.host.steps_code() { step(basic, exit)? } else { basic.store.machine.run_code() };
        if basic.store.family == Family::Spectrum {
            // Those frames were counted if the code let their interrupts reach the ROM.
            basic.schedule.frames.counted = Frames::current(&basic.store.machine);
        }
        basic.store.note_writes();
        match pause {
            Pause::Alarm => basic.check_alarm()?,
            Pause::PenRead => basic.poll(Polled::Pen),
            Pause::Rom(address) if Some(address) == exit => return Ok(()),
            Pause::Rom(address) => enter_rom(basic, address, exit, top)?,
            Pause::ExtensionRom(address) => enter_rom(basic, EXROM + address, exit, top)?,
        }
    }
}

/// Shows the host the next instruction or ROM routine, and then runs no more than that.
#[cold]
fn step(system: &mut System<impl Reentry>, exit: Option<u16>) -> Result<Pause> {
    if system.store.machine.clock.is_ringing() {
        return Ok(Pause::Alarm);
    }
    if Some(system.store.machine.cpu.pc) != exit && !system.store.machine.cpu.halted {
        system.show_instruction()?;
    }
    let next_moment = system.store.machine.clock.now() + 1;
    system.store.machine.clock.set_alarm(next_moment);
    let pause = system.store.machine.run_code();
    system.set_alarms();
    Ok(pause)
}

fn enter_rom(basic: &mut Evaluator, address: u16, exit: Option<u16>, top: u16) -> Result<()> {
    let (rom, cpu) = (basic.store.profile.rom, basic.store.cpu());
    let is_from_usr = cpu.bc == address && cpu.hl == basic.store.profile.addresses.stack_bc;
    if let Some(entry) = rom.find(address) {
        super::call_entry(basic, entry)?
    } else if basic.store.machine.has_byte_at_pc() {
        run_image(basic, exit, top)?
    } else if let Some(alias) = rom.alias(address).filter(|alias| is_from_usr || !alias.needs_usr) {
        super::call_alias(basic, alias)?
    } else if rom_bytes::is_data(&basic.store, address) {
        return Err(Crash::RomData(address).into());
    } else {
        return Err(End::Rom(address % EXROM).into());
    }
    basic.store.note_writes();
    basic.update_frames();
    Ok(())
}

/// Runs the user's ROM image. Its routines rely on more of each other than the table promises, so it keeps control
/// until it goes back to RAM or needs the world outside.
fn run_image(system: &mut System<impl Reentry>, exit: Option<u16>, top: u16) -> Result<()> {
    let rom = system.store.profile.rom;
    let stops_at = |place, sp| {
        let address = match place {
            Pause::Rom(address) => address,
            Pause::ExtensionRom(address) => EXROM + address,
            Pause::Alarm | Pause::PenRead => return true,
        };
        // The image passes the exit in its own business too, with more on the stack.
        Some(address) == exit && sp > top || rom.find(address).is_some_and(|entry| entry.replaces_image)
    };
    loop {
        system.store.machine.run_image(&stops_at);
        system.check_alarm()?;
        let (machine, cpu) = (&system.store.machine, system.store.cpu());
        if cpu.halted || machine.trap_at(cpu.pc).is_none_or(|place| stops_at(place, cpu.sp)) {
            return Ok(());
        }
    }
}
