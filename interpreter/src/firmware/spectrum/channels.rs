//! Streams, and the channels that they lead to.
//!
//! A channel is five bytes of RAM: the addresses of its output and input routines, and a letter. Programs change those
//! addresses, so every byte is sent by way of them.

use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::{Byte, Word};
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::Cpu;

use super::basic128::serial;
use super::{colour, editor, print, quirks, times};
use crate::firmware::{Reentry, System};
use crate::host::Crash;
use crate::stop::Result;
use crate::store::Store;

/// These are the ROM's own streams, which no program can move.
pub(crate) const KEYBOARD: i8 = -3;
pub(crate) const SCREEN: i8 = -2;
/// These are the streams that the editor, INPUT, PRINT and LPRINT use.
pub(crate) const COMMANDS: i8 = 0;
pub(crate) const ANSWERS: i8 = 1;
pub(crate) const PRINTED: i8 = 2;
pub(crate) const LPRINTED: i8 = 3;

const STREAMS: u8 = 16;
const INPUT_ROUTINE: u16 = 2;
const LETTER: u16 = 4;
/// This is where each channel lies, counted from 1 at CHANS.
const K: u16 = 1;
const S: u16 = 6;
const R: u16 = 11;
const P: u16 = 16;
/// Streams -3 to 3 start with these channels.
const FIRST_STREAMS: [u16; 7] = [K, S, R, K, K, S, P];

/// Sets up the channels and streams.
pub(crate) fn create(store: &mut Store) {
    let (rom, start) = (&quirks(store).routines, quirks(store).chans);
    let channels = [
        (rom.print, rom.key_input, b'K'),
        (rom.print, rom.no_input, b'S'),
        (rom.add_character, rom.no_input, b'R'),
        (rom.print, rom.no_input, b'P'),
    ];
    let mut address = start;
    for (output, input, letter) in channels {
        store.set(Word(address), output);
        store.set(Word(address + INPUT_ROUTINE), input);
        store.set(Byte(address + LETTER), letter);
        address += LETTER + 1;
    }
    store.set(Byte(address), super::codes::END_MARK);
    store.set(CHANS, start);
    (KEYBOARD..).zip(FIRST_STREAMS).for_each(|(stream, channel)| store.set(slot(stream), channel));
}

/// Gives channel P other routines.
pub(super) fn set_printer_routines(store: &mut Store, output: u16, input: u16) {
    let address = store.get(CHANS).wrapping_add(P - 1);
    store.set(Word(address), output);
    store.set(Word(address.wrapping_add(INPUT_ROUTINE)), input);
}

/// Machine code can ask for any stream at all, and the sum stays within the page.
fn slot(stream: i8) -> Word {
    let [low, page] = STRMS.0.to_le_bytes();
    Word(u16::from_le_bytes([low.wrapping_add_signed(stream.wrapping_sub(KEYBOARD).wrapping_mul(2)), page]))
}

/// Gives where the channel of an open stream lies.
fn channel(store: &Store, stream: i8) -> Option<u16> {
    store.get(slot(stream)).checked_sub(1).map(|offset| store.get(CHANS).wrapping_add(offset))
}

pub(crate) fn letter(store: &Store, channel: u16) -> u8 {
    store.get(Byte(channel.wrapping_add(LETTER)))
}

/// Gives the stream that a program means by `#number`.
pub(crate) fn stream(store: &mut Store, number: Number) -> Result<i8> {
    let stream = store.to_byte(number)?;
    if stream < STREAMS { Ok(stream as i8) } else { Err(Report::InvalidStream.into()) }
}

/// Makes a stream's channel the current one.
pub(crate) fn select(store: &mut Store, stream: i8) -> Result<()> {
    store.spend(times::OPEN_STREAM);
    select_channel(store, channel(store, stream).ok_or(Report::InvalidStream)?);
    Ok(())
}

pub(crate) fn select_channel(store: &mut Store, channel: u16) {
    store.set(CURCHL, channel);
    store.set(K_CHANNEL, false);
    set_flags(store, letter(store, channel));
}

/// Says where printing goes, by a channel's letter.
pub(crate) fn set_flags(store: &mut Store, letter: u8) {
    if letter == b'K' {
        store.set(K_CHANNEL, true);
        store.set(NEW_KEY, false);
    }
    if letter == b'P' {
        store.set(PRINTER_IN_USE, true);
    } else if letter == b'K' || letter == b'S' {
        store.set(LOWER_SCREEN, letter == b'K');
        store.set(PRINTER_IN_USE, false);
        colour::start_temporary(store);
    }
}

pub(crate) fn set_output(store: &mut Store, routine: u16) {
    store.set(Word(store.get(CURCHL)), routine);
}

pub(crate) fn set_input(store: &mut Store, routine: u16) {
    store.set(input_routine(store), routine);
}

fn input_routine(store: &Store) -> Word {
    Word(store.get(CURCHL).wrapping_add(INPUT_ROUTINE))
}

/// Says whether the current channel's input is what the user types.
pub(crate) fn reads_keyboard(store: &Store) -> bool {
    store.get(input_routine(store)) == quirks(store).routines.key_input
}

/// Sends a byte to the current channel, as RST 16 does.
pub(crate) fn put(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    system.store.spend(times::CHANNEL_OUTPUT);
    let rom = &quirks(&system.store).routines;
    match system.store.get(Word(system.store.get(CURCHL))) {
        routine if routine == rom.print => print::print(system, code),
        routine if routine == rom.first_of_two_operands => print::take_first_operand(&mut system.store, code),
        routine if routine == rom.last_operand => print::take_last_operand(system, code),
        routine if routine == rom.add_character => editor::insert(&mut system.store, &[code]),
        routine if routine == rom.no_input => Err(Report::InvalidDevice.into()),
        serial::OUTPUT if quirks(&system.store).has_128_basic => serial::put(system, code),
        routine => call_program_routine(system, routine, code).map(drop),
    }
}

pub(crate) fn put_all(system: &mut System<impl Reentry>, codes: &[u8]) -> Result<()> {
    codes.iter().try_for_each(|&code| put(system, code))
}

/// Takes a byte from the current channel, if it has one ready.
pub(crate) fn get(system: &mut System<impl Reentry>) -> Result<Option<u8>> {
    let rom = &quirks(&system.store).routines;
    match system.store.get(input_routine(&system.store)) {
        routine if routine == rom.key_input => super::keyboard::take_key(&mut system.store),
        routine if routine == rom.no_input => Err(Report::InvalidDevice.into()),
        serial::INPUT if quirks(&system.store).has_128_basic => Ok(None),
        routine => call_program_routine(system, routine, 0),
    }
}

/// Calls machine code that a program has put in a channel, with `a` in A. An input routine gives a byte by returning
/// it in A with carry set.
fn call_program_routine(system: &mut System<impl Reentry>, routine: u16, a: u8) -> Result<Option<u8>> {
    system.call_channel(routine, system.store.get(CURCHL), a)?;
    Ok(system.store.machine.cpu.flag(Cpu::CARRY).then_some(system.store.machine.cpu.a()))
}

/// Carries out OPEN #.
pub(crate) fn open(store: &mut Store, number: Number, name: &[u8]) -> Result<()> {
    let stream = stream(store, number)?;
    if channel(store, stream).is_some_and(|channel| !b"KSP".contains(&letter(store, channel))) {
        return Err(Report::InvalidStream.into());
    }
    let channel = match name {
        b"K" | b"k" => K,
        b"S" | b"s" => S,
        b"P" | b"p" => P,
        _ => return Err(quirks(store).no_such_channel.into()),
    };
    store.set(slot(stream), channel);
    Ok(())
}

/// Carries out CLOSE #. Streams 0 to 3 go back to their first channels. Only the TS2068 checks that the stream is open.
pub(crate) fn close(store: &mut Store, stream: i8) -> Result<()> {
    if !is_open(store, stream) && !quirks(store).has_timex_basic {
        return Err(Crash::ClosedStream.into());
    }
    let first = FIRST_STREAMS.get(stream.abs_diff(KEYBOARD) as usize);
    store.set(slot(stream), first.copied().unwrap_or(0));
    Ok(())
}

/// After a report, commands come from the keyboard again.
pub(crate) fn restore_commands(store: &mut Store) {
    store.set(slot(COMMANDS), K);
}

pub(crate) fn is_open(store: &Store, stream: i8) -> bool {
    channel(store, stream).is_some()
}

/// Carries out INKEY$ #.
pub(crate) fn read_stream(system: &mut System<impl Reentry>, number: Number) -> Result<Option<u8>> {
    let stream = stream(&mut system.store, number).map_err(|_| Report::IntegerOutOfRange)?;
    let current = system.store.get(CURCHL);
    select(&mut system.store, stream)?;
    let code = get(system)?;
    select_channel(&mut system.store, current);
    Ok(code)
}
