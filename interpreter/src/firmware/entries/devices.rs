//! The Spectrum's and TS2068's interrupt, keyboard, loudspeaker, printer and tape.

use sinclair_language::listing;
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_machine::{Cpu, Family};

use super::printing::{at, give_input};
use super::{EXROM, NONE, Section, answer, cpu, entry, give_a, give_hl, stack};
use crate::firmware::spectrum::display::LEFT_COLUMN;
use crate::firmware::spectrum::keyboard::{self, Mode, NO_KEY, Scan};
use crate::firmware::spectrum::system::{DISPLAY_FILE, LAST_K};
use crate::firmware::spectrum::tape::{self, HEADER_FLAG};
use crate::firmware::spectrum::variant::variant;
use crate::firmware::spectrum::{beeper, colour, loading, printer};
use crate::runtime::{Core, Result, Span};

#[rustfmt::skip]
pub(super) const KEYBOARD: Section = Section { title: "The Spectrum's keyboard", replaces_image: false, entries: &[
    entry(at(0x028E, 0x02B0), "KEY-SCAN", 470, "E = the key that is down, from 0 to 39, and D = the shift; 255 for none. Zero unless there are too many.",
        scan),
    entry(at(0x031E, 0x035C), "K-TEST", 80, "For such a DE: carry if there is a key, with its legend in A, at HL, and the shift in B.", test),
    entry(at(0x0333, 0x0371), "K-DECODE", 100, "A = the code for legend E with shift B, in MODE C and with FLAGS in D. Extended mode is not decoded.",
        decode),
    entry(at(0x10A8, 0x0C0E), "KEY-INPUT", 100, "The input routine of channel K: carry, with the code in A, if a key has been pressed.",
        |core| keyboard::take_key(core).and_then(|code| give_input(core, code))),
    entry(at(0x10B5, 0x0C1B), "KEY-INPUT+13", 80, "The same, with LAST_K whether or not it is new. `POKE 23736,181` makes SAVE start at once.",
        |core| keyboard::accept_key(core, LAST_K.get(core)).and_then(|()| give_input(core, Some(LAST_K.get(core))))),
    entry(at(0x1F54, 0x2009), "BREAK-KEY", 45, "No carry if BREAK is down.", |core| answer(core, !core.is_break_down(), false)),
]};

#[rustfmt::skip]
pub(super) const OUTSIDE: Section = Section { title: "The Spectrum's interrupt, sound, printer and tape", replaces_image: true, entries: &[
    entry(at(0x0038, 0x0038), "MASK-INT", 880, "`RST 56`. Counts a frame, reads the keyboard and enables interrupts. All registers are kept.",
        interrupt),
    entry(at(NONE, EXROM + 0x0038), "MASK-INT", 1500, "The same.", interrupt),
    entry(at(0x003A, 0x003A), "MASK-INT+2", 860, "The same, for a handler that has pushed AF and HL.", interrupt_after_pushes),
    entry(at(0x02BF, 0x02E1), "KEYBOARD", 700, "Keeps LAST_K up to date, which here happens whenever a key moves.", |_| Ok(())),
    entry(at(0x15D4, 0x11CF), "WAIT-KEY", 200, "Waits for a byte from the current channel, and gives it in A.", wait_for_key),
    entry(at(0x15DE, 0x11D9), "WAIT-KEY1", 150, "The same.", wait_for_key),
    entry(at(0x1F3D, 0x1FF2), "PAUSE-1", 0, "PAUSE BC.", pause),
    entry(at(0x1F3A, 0x1FEB), "PAUSE", 1050, "The same, with the number from the calculator stack.",
        |core| stack::pop_whole(core).and_then(|_| pause(core))),
    entry(at(0x03B5, 0x03F3), "BEEPER", 130, "Sounds DE + 1 cycles of 8 * HL + 236 T-states, and enables interrupts.", tone),
    entry(at(0x03F8, 0x0436), "BEEP", 0, "BEEP, with the length and pitch from the calculator stack.", beep),
    entry(at(0x0EAC, 0x0A02), "COPY", 0, "COPY.", |core| copy(core, DISPLAY_FILE, 8 * printer::COPIED_ROWS)),
    entry(at(0x0EAF, 0x0A05), "COPY+3", 0, "The same for the top B lines of pixels, in whole rows.", |core| copy(core, DISPLAY_FILE, cpu(core).b())),
    entry(at(0x0EB2, 0x0A08), "COPY-1", 0, "The same, from the row at HL.", |core| copy(core, cpu(core).hl, cpu(core).b())),
    entry(at(0x0ECD, 0x0A23), "COPY-BUFF", 0, "Prints the printer's buffer.", printer::print_buffer),
    entry(at(0x0EDF, 0x0A35), "CLEAR-PRB", 7000, "Empties the printer's buffer.", |core| { printer::clear_buffer(core); Ok(()) }),
    entry(at(0x04C2, EXROM + 0x0068), "SA-BYTES", 0, "Saves the DE bytes at IX as a block with flag A. A header and its data make one file.", save),
    entry(at(0x04C6, EXROM + 0x006C), "SA-BYTES+4", 0, "The same.", save),
    entry(at(0x0556, EXROM + 0x00FC), "LD-BYTES", 0,
        "Loads the next block, with flag A, to the DE bytes at IX; with no carry, verifies it. Carry if it is right.",
        |core| load(core, cpu(core).af)),
    entry(at(0x0562, EXROM + 0x0108), "LD-BYTES+12", 0, "The same, with A and the carry in AF'.", |core| load(core, cpu(core).af_alt)),
    entry(at(0x0802, NONE), "LD-BLOCK", 30, "LD-BYTES, with report R unless the block is right.", load_or_fail),
    entry(at(0x053F, EXROM + 0x00E5), "SA/LD-RET", 100, "Enables interrupts.", enable_interrupts),
]};

/// The bit of FLAGS that is set when a key gives a letter and not a keyword.
const LETTERS: u8 = 0x08;
/// The scan goes round the eight half rows and ends at the first again.
const LAST_KEYBOARD_PORT: u16 = 0xFEFE;
/// The bit of the border's port that keeps the tape output off.
const NO_MIC: u8 = 0x08;
const HEADER_NAME: std::ops::Range<usize> = 2..12;

fn scan(core: &mut Core) -> Result<()> {
    let found = keyboard::scan(core);
    let Scan { shift, key } = found.unwrap_or(Scan { shift: NO_KEY, key: NO_KEY });
    (core.machine.cpu.bc, core.machine.cpu.de) = (LAST_KEYBOARD_PORT, u16::from_be_bytes([shift, key]));
    answer(core, false, found.is_some())
}

fn test(core: &mut Core) -> Result<()> {
    let (shift, key) = (cpu(core).d(), cpu(core).e());
    let legend = keyboard::legend(Scan { shift, key });
    core.machine.cpu.set_b(shift);
    core.machine.cpu.set_d(0);
    if legend.is_some() {
        give_hl(core, variant(core).key_table + u16::from(key))?;
    }
    give_a(core, legend.unwrap_or(key))?;
    answer(core, legend.is_some(), false)
}

fn decode(core: &mut Core) -> Result<()> {
    let cpu = cpu(core);
    let mode = match cpu.c() {
        keyboard::GRAPHICS_MODE => Mode::Graphics,
        0 if cpu.d() & LETTERS == 0 => Mode::Keywords,
        _ => Mode::Letters,
    };
    give_a(core, keyboard::decode(core, cpu.e(), cpu.b(), mode))
}

fn enable_interrupts(core: &mut Core) -> Result<()> {
    // The frames that went by while they were off are lost.
    core.catch_up();
    (core.machine.cpu.iff1, core.machine.cpu.iff2) = (true, true);
    Ok(())
}

fn interrupt(core: &mut Core) -> Result<()> {
    core.firmware.count_frames(core, 1);
    enable_interrupts(core)
}

fn interrupt_after_pushes(core: &mut Core) -> Result<()> {
    core.machine.cpu.hl = core.machine.pop();
    core.machine.cpu.af = core.machine.pop();
    interrupt(core)
}

fn wait_for_key(core: &mut Core) -> Result<()> {
    let code = keyboard::wait_for_key(core)?;
    give_input(core, Some(code))
}

fn pause(core: &mut Core) -> Result<()> {
    let frames = std::mem::take(&mut core.machine.cpu.bc);
    keyboard::pause(core, frames)
}

fn copy(core: &mut Core, start: u16, lines: u8) -> Result<()> {
    printer::copy_rows(core, start, lines.wrapping_sub(1) / 8 + 1)?;
    core.machine.cpu.bc = LEFT_COLUMN.into();
    Ok(())
}

fn tone(core: &mut Core) -> Result<()> {
    beeper::tone(core, cpu(core).hl, cpu(core).de)?;
    (core.machine.cpu.bc, core.machine.cpu.de) =
        (cpu(core).hl & 0xFF00 | u16::from(colour::of_border(core) | NO_MIC), 0);
    enable_interrupts(core)
}

fn beep(core: &mut Core) -> Result<()> {
    let [pitch, seconds] = [(); 2].map(|()| core.pop());
    beeper::beep(core, seconds, pitch)?;
    enable_interrupts(core)
}

/// The bytes that IX and DE stand for. They are left as they would be after the last.
fn take_place(core: &mut Core) -> Span {
    let cpu = &mut core.machine.cpu;
    let place = Span { address: cpu.ix, length: std::mem::take(&mut cpu.de) };
    cpu.ix = place.address.wrapping_add(place.length);
    place
}

fn save(core: &mut Core) -> Result<()> {
    let (flag, place) = (cpu(core).a(), take_place(core));
    let block = tape::block(flag, &tape::read_memory(core, place));
    if flag == HEADER_FLAG && tape::header_in(&block).is_some() {
        core.code.saved_header = Some(block);
    } else {
        let header = core.code.saved_header.take();
        let name = header
            .as_ref()
            .map_or("block".into(), |header| listing::characters(Family::Spectrum, &header[HEADER_NAME]));
        let file =
            Tape::new(Family::Spectrum, header.into_iter().chain([block]).collect()).to_tap().unwrap_or_default();
        core.host.save(&format!("{}.tap", name.trim_end()), &file);
    }
    core.wait(core.model().frame_length())?;
    enable_interrupts(core)
}

fn load_or_fail(core: &mut Core) -> Result<()> {
    load(core, cpu(core).af)?;
    if cpu(core).flag(Cpu::CARRY) { Ok(()) } else { Err(Report::TapeLoadingError.into()) }
}

fn load(core: &mut Core, af: u16) -> Result<()> {
    let [flag, flags] = af.to_be_bytes();
    let (block, place) = (core.next_block("")?, take_place(core));
    let is_right = loading::transfer(core, &block, flag, place, flags & Cpu::CARRY != 0);
    core.machine.cpu.af = is_right.into();
    core.wait(core.model().frame_length())?;
    enable_interrupts(core)
}
