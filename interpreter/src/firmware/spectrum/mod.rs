//! The firmware of the ZX Spectrum 48 and 128, and the TS2068.
//!
//! The model's profile holds all that differs between the ROMs, and `times` says how long each routine took.

pub(crate) mod basic128;
pub(crate) mod beeper;
pub(crate) mod channels;
pub(crate) mod codes;
pub(crate) mod colour;
pub(crate) mod commands;
pub(crate) mod curves;
pub(crate) mod disk;
pub(crate) mod display;
pub(crate) mod editor;
pub(crate) mod graphics;
pub(crate) mod items;
pub(crate) mod keyboard;
pub(crate) mod list;
pub(crate) mod loading;
pub(crate) mod print;
pub(crate) mod printer;
pub(crate) mod start;
pub(crate) mod tape;
#[cfg(test)]
mod tests;
pub(crate) mod times;
pub(crate) mod timex;
mod transcript;

use sinclair_language::layout::spectrum::{CURCHL, FRAMES, RUNNING};
use sinclair_language::number::Number;
use sinclair_language::profile::{Firmware, SpectrumQuirks};
use sinclair_language::report::Report;

use super::{Reentry, System, digits};
use crate::schedule::Frames;
use crate::stop::Result;
use crate::store::{Span, Store};

/// This port leads to the border, the loudspeaker and the keyboard.
pub(crate) const ULA_PORT: u16 = 254;

/// STR$ prints through a channel of its own. Going back to the old one ends any temporary colours.
pub(crate) fn str_function(store: &mut Store, number: Number) -> Result<Span> {
    let span = digits::in_work_space(store, number)?;
    channels::select_channel(store, store.get(CURCHL));
    Ok(span)
}

pub(crate) fn stop_running(store: &mut Store) {
    store.set(RUNNING, false);
}

pub(crate) fn show_report(system: &mut System<impl Reentry>, report: Report) -> String {
    finish_frame(system);
    commands::report(system, report)
}

pub(crate) fn count_frames(store: &mut Store, frames: u64) {
    let [low, middle, high] = store.machine.memory.array(FRAMES.0);
    let [low, middle, high, _] = u32::from_le_bytes([low, middle, high, 0]).wrapping_add(frames as u32).to_le_bytes();
    store.machine.memory.set_array(FRAMES.0, [low, middle, high]);
    keyboard::count_frames(store, frames);
}

/// Does `work` with interrupts off, so that FRAMES stands still and no IM 2 handler runs.
fn without_interrupts<R: Reentry, T>(system: &mut System<R>, work: impl FnOnce(&mut System<R>) -> T) -> T {
    system.update_frames();
    let frames = system.store.machine.memory.array::<3>(FRAMES.0);
    let were_on = std::mem::take(&mut system.store.machine.cpu.iff1);
    let result = work(system);
    system.update_frames();
    system.store.machine.memory.set_array(FRAMES.0, frames);
    system.store.machine.cpu.iff1 = were_on;
    system.schedule.frames.last_interrupt = Frames::current(&system.store.machine);
    system.set_alarms();
    result
}

/// The ROM halts for an interrupt before it looks at a report.
fn finish_frame(system: &mut System<impl Reentry>) {
    let frame = system.store.model().frame_length();
    system.store.machine.clock.wait(frame - system.store.machine.clock.now() % frame);
    system.update_frames();
}

/// Gives the ways in which this model's ROM differs from the others of the family.
#[inline]
pub(crate) fn quirks(store: &Store) -> &'static SpectrumQuirks {
    match &store.profile.firmware {
        Firmware::Spectrum(quirks) => quirks,
        Firmware::Zx81(_) => unreachable!("a ZX81 never runs this firmware"),
    }
}
