//! The loudspeaker: BEEP, and the editor's click and rasp.

use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::Machine;

use super::{colour, times};
use crate::firmware::{Reentry, System};
use crate::host::Event;
use crate::stop::Result;
use crate::store::Store;

const MIDDLE_C: f64 = 261.625_565_3;
/// The ROM makes a fraction of a semitone by a straight line of this slope.
const SLOPE: f64 = 0.057_762_260_6;
/// Half a cycle takes 4 T-states for each unit of delay, and 118 more. Both ROMs reckon with 3.5 MHz.
const DELAY_STEP: u32 = 4;
const LOOP_OVERHEAD: u32 = 118;
const LONGEST_BEEP: u8 = 10;
const CLICK_DELAY: u16 = 200;
const RASP_DELAY: u16 = 6800;

/// Carries out BEEP.
pub(crate) fn beep(system: &mut System<impl Reentry>, seconds: Number, pitch: Number) -> Result<()> {
    system.store.spend(times::BEEP);
    let pitch = approximate(&system.store, pitch);
    if !(-60.0..128.0).contains(&pitch) || system.store.to_byte(seconds)? > LONGEST_BEEP {
        return Err(Report::IntegerOutOfRange.into());
    }
    let hertz = MIDDLE_C * (pitch.floor() / 12.0).exp2() * (1.0 + pitch.rem_euclid(1.0) * SLOPE);
    let (delay, cycles) = (whole(437_500.0 / hertz - 30.125)?, whole(approximate(&system.store, seconds) * hertz)?);
    if cycles == 0 { Ok(()) } else { tone(system, delay, cycles - 1) }
}

fn approximate(store: &Store, number: Number) -> f64 {
    let [exponent, a, b, c, d] = store.arithmetic.restack(number).to_bytes();
    let size = f64::from(u32::from_be_bytes([a | 0x80, b, c, d])) * (f64::from(exponent) - 160.0).exp2();
    match exponent {
        0 => 0.0,
        _ if number.is_negative() => -size,
        _ => size,
    }
}

fn whole(value: f64) -> Result<u16> {
    Ok(u16::try_from((value + 0.5).floor() as i64).map_err(|_| Report::IntegerOutOfRange)?)
}

/// Sounds one cycle, and then `more_cycles`.
pub(crate) fn tone(system: &mut System<impl Reentry>, delay: u16, more_cycles: u16) -> Result<()> {
    system.notice(Event::Beep);
    sound(system, Machine::beep, delay, more_cycles)
}

fn sound(
    system: &mut System<impl Reentry>,
    start: fn(&mut Machine, u32, u64),
    delay: u16,
    more_cycles: u16,
) -> Result<()> {
    let half_period = u32::from(delay) * DELAY_STEP + LOOP_OVERHEAD;
    let duration = 2 * u64::from(half_period) * (u64::from(more_cycles) + 1);
    system.store.machine.output(super::ULA_PORT, colour::of_border(&system.store));
    start(&mut system.store.machine, half_period, duration);
    let waited = super::without_interrupts(system, |system| system.wait(duration));
    if waited.is_err() {
        system.store.machine.beep(half_period, 0);
    }
    waited
}

pub(crate) fn click(system: &mut System<impl Reentry>) -> Result<()> {
    sound(system, Machine::click, CLICK_DELAY, system.store.get(PIP).into())
}

pub(crate) fn rasp(system: &mut System<impl Reentry>) -> Result<()> {
    sound(system, Machine::click, RASP_DELAY, system.store.get(RASP).into())
}
