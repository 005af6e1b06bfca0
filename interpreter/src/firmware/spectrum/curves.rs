//! CIRCLE, and DRAW with an angle: chords, each the last one turned through a fixed angle.
//!
//! The sums are done in the ROM's order, because their rounding decides which pixels are set.

use sinclair_language::layout::spectrum::*;
use sinclair_language::number::{Arithmetic, Number};

use super::graphics::{self, signed, unsigned};
use super::times;
use crate::firmware::{Reentry, System};
use crate::stop::Result;
use crate::store::Store;

const MOST_CHORDS: u8 = 252;
/// This is the exponent byte of the numbers from a half up to 1.
const HALF_EXPONENT: u8 = 0x80;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: Number,
    pub y: Number,
}

/// How a curve is cut into chords.
struct Chords {
    count: u8,
    /// Each turns through this angle from the one before.
    angle: Number,
    sine: Number,
    cosine: Number,
    half_sine: Number,
}

fn exponent(number: Number) -> u8 {
    number.to_bytes()[0]
}

fn is_under_one(number: Number) -> bool {
    exponent(number) <= HALF_EXPONENT
}

fn times_power_of_two(number: Number, power: u8) -> Number {
    let mut bytes = number.to_bytes();
    bytes[0] = bytes[0].wrapping_add(power);
    Number::from_bytes(bytes)
}

/// The count is a multiple of four that grows with the angle and with the square root of the size.
fn cut(math: Arithmetic, size: Number, turn: Number) -> Result<Chords> {
    let ideal = math.abs(math.divide(turn, math.divide(math.whole(2), math.sqr(size)?)?)?);
    let count = math.round(ideal).map_or(MOST_CHORDS, |(ideal, _)| ((ideal.min(248) & !3) + 4) as u8);
    let angle = math.divide(turn, math.whole(count.into()))?;
    let (sine, half_sine) = (math.sin(angle)?, math.sin(math.multiply(angle, Number::HALF)?)?);
    let square = math.multiply(half_sine, half_sine)?;
    let cosine = math.negate(math.subtract(math.add(square, square)?, math.whole(1))?);
    Ok(Chords { count, angle, sine, cosine, half_sine })
}

pub(crate) fn plot(store: &mut Store, at: Point) -> Result<()> {
    graphics::plot(store, unsigned(store, at.x)?, unsigned(store, at.y)?)
}

pub(crate) fn line(store: &mut Store, by: Point) -> Result<()> {
    graphics::line(store, signed(store, by.x)?, signed(store, by.y)?)
}

pub(crate) fn circle(system: &mut System<impl Reentry>, centre: Point, radius: Number) -> Result<()> {
    let math = system.store.arithmetic;
    let radius = math.restack(math.abs(radius));
    if is_under_one(radius) {
        return plot(&mut system.store, centre);
    }
    system.store.spend(times::CIRCLE);
    let chords = cut(math, radius, times_power_of_two(Number::HALF_PI, 2))?;
    let half_chord = math.multiply(radius, chords.half_sine)?;
    if exponent(half_chord) < HALF_EXPONENT {
        return plot(&mut system.store, centre);
    }
    // The first chord goes straight up the right-hand side.
    let start = Point { y: math.subtract(centre.y, half_chord)?, x: math.add(centre.x, radius)? };
    let place = [system.store.to_byte(start.x)?, system.store.to_byte(start.y)?];
    system.store.set(COORDS, u16::from_le_bytes(place));
    follow(system, &chords, Point { x: Number::ZERO, y: times_power_of_two(half_chord, 1) }, start, start)
}

/// An arc too slight to bend is a straight line.
pub(crate) fn arc(system: &mut System<impl Reentry>, by: Point, turn: Number) -> Result<()> {
    let math = system.store.arithmetic;
    let half_sine = math.sin(math.multiply(turn, Number::HALF)?)?;
    system.store.spend(times::ARC_TEST);
    if math.is_zero(half_sine) {
        return line(&mut system.store, by);
    }
    let diameter = math.restack(math.abs(math.divide(math.add(math.abs(by.x), math.abs(by.y))?, half_sine)?));
    if is_under_one(diameter) {
        return line(&mut system.store, by);
    }
    system.store.spend(times::ARC);
    let chords = cut(math, diameter, turn)?;
    let scale = math.divide(chords.half_sine, half_sine)?;
    let (x, y) = (math.multiply(by.x, scale)?, math.multiply(by.y, scale)?);
    let lean = math.multiply(math.subtract(turn, chords.angle)?, Number::HALF)?;
    let (sine, cosine) = (math.sin(lean)?, math.cos(lean)?);
    let first = Point {
        x: math.add(math.multiply(y, sine)?, math.multiply(cosine, x)?)?,
        y: math.subtract(math.multiply(y, cosine)?, math.multiply(x, sine)?)?,
    };
    if is_under_one(math.add(math.abs(first.y), math.abs(first.x))?) {
        return line(&mut system.store, by);
    }
    let start = last_plotted(&system.store);
    follow(system, &chords, first, start, Point { x: math.add(by.x, start.x)?, y: math.add(by.y, start.y)? })
}

fn last_plotted(store: &Store) -> Point {
    let [x, y] = store.get(COORDS).to_le_bytes().map(|value| store.arithmetic.whole(value.into()));
    Point { x, y }
}

/// The last chord goes to `end` itself, whatever error has built up.
fn follow(
    system: &mut System<impl Reentry>,
    chords: &Chords,
    mut chord: Point,
    mut at: Point,
    end: Point,
) -> Result<()> {
    let math = system.store.arithmetic;
    for _ in 1..chords.count {
        at = Point { x: math.add(at.x, chord.x)?, y: math.add(at.y, chord.y)? };
        line_to(&mut system.store, at)?;
        chord = Point {
            x: math.subtract(math.multiply(chord.x, chords.cosine)?, math.multiply(chord.y, chords.sine)?)?,
            y: math.add(math.multiply(chord.x, chords.sine)?, math.multiply(chord.y, chords.cosine)?)?,
        };
        system.store.spend(times::CHORD);
        system.check_alarm()?;
    }
    line_to(&mut system.store, end)
}

fn line_to(store: &mut Store, to: Point) -> Result<()> {
    let (math, from) = (store.arithmetic, last_plotted(store));
    line(store, Point { x: math.subtract(to.x, from.x)?, y: math.subtract(to.y, from.y)? })
}
