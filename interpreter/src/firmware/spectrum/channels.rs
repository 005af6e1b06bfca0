//! Streams, and the channels that they lead to.
//!
//! A channel is five bytes of RAM: the addresses of its output and input routines, and a letter. Programs change those
//! addresses, so every byte is sent by way of them.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::Cpu;

use super::system::*;
use super::variant::variant;
use super::{colour, editor, print, times};
use crate::runtime::{Core, Result};

/// The ROM's own streams, which no program can move.
pub(crate) const KEYBOARD: i8 = -3;
pub(crate) const SCREEN: i8 = -2;
/// The streams that the editor, INPUT, PRINT and LPRINT use.
pub(crate) const COMMANDS: i8 = 0;
pub(crate) const ANSWERS: i8 = 1;
pub(crate) const PRINTED: i8 = 2;
pub(crate) const LPRINTED: i8 = 3;

const STREAMS: u8 = 16;
const INPUT_ROUTINE: u16 = 2;
const LETTER: u16 = 4;
/// Where each channel lies, counted from 1 at CHANS.
const K: u16 = 1;
const S: u16 = 6;
const R: u16 = 11;
const P: u16 = 16;
/// From stream -3 to stream 3.
const FIRST_STREAMS: [u16; 7] = [K, S, R, K, K, S, P];

/// Sets up the channels and streams.
pub(super) fn create(core: &mut Core) {
    let (rom, start) = (&variant(core).routines, variant(core).chans);
    let channels = [
        (rom.print, rom.key_input, b'K'),
        (rom.print, rom.no_input, b'S'),
        (rom.add_character, rom.no_input, b'R'),
        (rom.print, rom.no_input, b'P'),
    ];
    let mut address = start;
    for (output, input, letter) in channels {
        Word(address).set(core, output);
        Word(address + INPUT_ROUTINE).set(core, input);
        Byte(address + LETTER).set(core, letter);
        address += LETTER + 1;
    }
    Byte(address).set(core, super::codes::END_MARK);
    CHANS.set(core, start);
    (KEYBOARD..).zip(FIRST_STREAMS).for_each(|(stream, channel)| slot(stream).set(core, channel));
}

/// Machine code can ask for any stream at all, and the sum stays within the page.
fn slot(stream: i8) -> Word {
    let [low, page] = STRMS.to_le_bytes();
    Word(u16::from_le_bytes([low.wrapping_add_signed(stream.wrapping_sub(KEYBOARD).wrapping_mul(2)), page]))
}

/// Where the channel of an open stream lies.
fn channel(core: &Core, stream: i8) -> Option<u16> {
    slot(stream).get(core).checked_sub(1).map(|offset| CHANS.get(core).wrapping_add(offset))
}

pub(crate) fn letter(core: &Core, channel: u16) -> u8 {
    Byte(channel.wrapping_add(LETTER)).get(core)
}

/// The stream that a program means by `#number`.
pub(super) fn stream(core: &mut Core, number: Number) -> Result<i8> {
    let stream = core.byte(number)?;
    if stream < STREAMS { Ok(stream as i8) } else { Err(Report::InvalidStream.into()) }
}

/// Makes a stream's channel the current one.
pub(crate) fn select(core: &mut Core, stream: i8) -> Result<()> {
    core.machine.clock.work(times::OPEN_STREAM);
    select_channel(core, channel(core, stream).ok_or(Report::InvalidStream)?);
    Ok(())
}

pub(crate) fn select_channel(core: &mut Core, channel: u16) {
    CURCHL.set(core, channel);
    K_CHANNEL.set(core, false);
    set_flags(core, letter(core, channel));
}

/// Says where printing goes, by a channel's letter.
pub(crate) fn set_flags(core: &mut Core, letter: u8) {
    if letter == b'K' {
        K_CHANNEL.set(core, true);
        NEW_KEY.set(core, false);
    }
    if letter == b'P' {
        PRINTER_IN_USE.set(core, true);
    } else if letter == b'K' || letter == b'S' {
        LOWER_SCREEN.set(core, letter == b'K');
        PRINTER_IN_USE.set(core, false);
        colour::start_temporary(core);
    }
}

pub(crate) fn set_output(core: &mut Core, routine: u16) {
    Word(CURCHL.get(core)).set(core, routine);
}

pub(super) fn set_input(core: &mut Core, routine: u16) {
    input_routine(core).set(core, routine);
}

fn input_routine(core: &Core) -> Word {
    Word(CURCHL.get(core).wrapping_add(INPUT_ROUTINE))
}

/// Whether the current channel's input is what the user types.
pub(super) fn reads_keyboard(core: &Core) -> bool {
    input_routine(core).get(core) == variant(core).routines.key_input
}

/// Sends a byte to the current channel, as RST 16 does.
pub(crate) fn put(core: &mut Core, code: u8) -> Result<()> {
    core.machine.clock.work(times::CHANNEL_OUTPUT);
    let rom = &variant(core).routines;
    match Word(CURCHL.get(core)).get(core) {
        routine if routine == rom.print => print::print(core, code),
        routine if routine == rom.first_of_two_operands => print::take_first_operand(core, code),
        routine if routine == rom.last_operand => print::take_last_operand(core, code),
        routine if routine == rom.add_character => editor::insert(core, &[code]),
        routine if routine == rom.no_input => Err(Report::InvalidDevice.into()),
        routine => call_program_routine(core, routine, code).map(drop),
    }
}

pub(crate) fn put_all(core: &mut Core, codes: &[u8]) -> Result<()> {
    codes.iter().try_for_each(|&code| put(core, code))
}

/// Takes a byte from the current channel, if it has one ready.
pub(crate) fn get(core: &mut Core) -> Result<Option<u8>> {
    let rom = &variant(core).routines;
    match input_routine(core).get(core) {
        routine if routine == rom.key_input => super::keyboard::take_key(core),
        routine if routine == rom.no_input => Err(Report::InvalidDevice.into()),
        routine => call_program_routine(core, routine, 0),
    }
}

/// Calls machine code that a program has put in a channel, with `a` in A. An input routine gives a byte by returning
/// it in A with carry set.
fn call_program_routine(core: &mut Core, routine: u16, a: u8) -> Result<Option<u8>> {
    core.call_channel(routine, CURCHL.get(core), a)?;
    Ok(core.machine.cpu.flag(Cpu::CARRY).then_some(core.machine.cpu.a()))
}

/// OPEN #.
pub(super) fn open(core: &mut Core, number: Number, name: &[u8]) -> Result<()> {
    let stream = stream(core, number)?;
    if channel(core, stream).is_some_and(|channel| !b"KSP".contains(&letter(core, channel))) {
        return Err(Report::InvalidStream.into());
    }
    let channel = match name {
        b"K" | b"k" => K,
        b"S" | b"s" => S,
        b"P" | b"p" => P,
        _ => return Err(variant(core).no_such_channel.into()),
    };
    slot(stream).set(core, channel);
    Ok(())
}

/// CLOSE #. Streams 0 to 3 go back to their first channels. Closing a closed stream, which can crash a Spectrum, does
/// nothing.
pub(super) fn close(core: &mut Core, stream: i8) {
    let first = FIRST_STREAMS.get(stream.abs_diff(KEYBOARD) as usize);
    slot(stream).set(core, first.copied().unwrap_or(0));
}

/// After a report, commands come from the keyboard again.
pub(super) fn restore_commands(core: &mut Core) {
    slot(COMMANDS).set(core, K);
}

pub(super) fn is_open(core: &Core, stream: i8) -> bool {
    channel(core, stream).is_some()
}

/// INKEY$ #.
pub(crate) fn read_stream(core: &mut Core, number: Number) -> Result<Option<u8>> {
    let stream = stream(core, number).map_err(|_| Report::IntegerOutOfRange)?;
    let current = CURCHL.get(core);
    select(core, stream)?;
    let code = get(core)?;
    select_channel(core, current);
    Ok(code)
}
