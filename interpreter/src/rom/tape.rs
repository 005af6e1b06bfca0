//! The Spectrum's and TS2068's tape: whole blocks, whole files, and the signal that programs borrow for its stripes.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::T_ADDR;
use sinclair_language::layout::tape::{self, DATA_FLAG, HEADER_FLAG, HEADER_LENGTH, Header};
use sinclair_language::report::Report;
use sinclair_language::rom::Tape;
use sinclair_language::{listing, media};
use sinclair_machine::{Cpu, Family, Keys};

use super::control;
use super::devices::enable_interrupts;
use crate::firmware::spectrum::tape::{ANY_NAME, File, carry_out, read_memory};
use crate::firmware::spectrum::{ULA_PORT, colour, loading};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::{Span, Store};

/// Each pulse of the signal lasts this many T-states.
const LEADER_PULSE: u32 = 2168;
const ZERO_PULSE: u32 = 855;
/// The border's port alternates between these, with the tape output in bit 3.
const LEADER_LEVELS: [u8; 2] = [0x02, 0x0D];
const DATA_LEVELS: [u8; 2] = [0x01, 0x0E];
/// This stands in for the ROM's code, about half of whose bits are the 1s that take twice as long to send.
const TYPICAL_CODE: u8 = 0b1100_1010;

pub(super) fn call(system: &mut System<impl Reentry>, routine: Tape) -> Result<()> {
    let cpu = system.store.machine.cpu.clone();
    match routine {
        Tape::SaBytes | Tape::SaBytesPlus4 => save(system),
        Tape::SaLeader => show_leader(system),
        Tape::SaStart => show_bytes(system),
        Tape::SaContrl => transfer_file(system, Keyword::Save),
        Tape::Sa1Sec => save_unprompted(system),
        Tape::SaAll if system.store.get(T_ADDR.low()) == 0 => transfer_file(system, Keyword::Save),
        Tape::SaAll | Tape::LdLook => match system.store.get(T_ADDR.low()) {
            2 => transfer_file(system, Keyword::Verify),
            3 => transfer_file(system, Keyword::Merge),
            _ => transfer_file(system, Keyword::Load),
        },
        Tape::LdBytes => load(system, starting_af(&cpu)),
        Tape::LdBytesPlus12 => load(system, cpu.af_alt),
        Tape::LdBlock => load_or_fail(system),
        Tape::SaLdRet => {
            system.store.machine.output(ULA_PORT, colour::of_border(&system.store));
            enable_interrupts(system)
        }
    }
}

/// Gives the bytes that IX and DE stand for. Those are left as they would be after the last.
fn take_place(store: &mut Store) -> Span {
    let cpu = &mut store.machine.cpu;
    let place = Span { address: cpu.ix, length: std::mem::take(&mut cpu.de) };
    cpu.ix = place.address.wrapping_add(place.length);
    place
}

fn save(system: &mut System<impl Reentry>) -> Result<()> {
    let (flag, place) = (system.store.cpu().a(), take_place(&mut system.store));
    save_block(system, flag, place)
}

/// A header is kept until its data comes, so that the two make one file.
fn save_block(system: &mut System<impl Reentry>, flag: u8, place: Span) -> Result<()> {
    let block = tape::block(flag, &read_memory(&system.store, place));
    if Header::in_block(&block).is_some() {
        system.schedule.tape.saved_header = Some(block);
    } else {
        let header = system.schedule.tape.saved_header.take();
        let name = header.as_deref().and_then(Header::in_block);
        let name = name.map_or("block".into(), |header| listing::characters(Family::Spectrum, &header.name));
        let blocks = header.into_iter().chain([block]).collect();
        let file = media::Tape::new(Family::Spectrum, blocks).to_tap().unwrap_or_default();
        system.host.save(&format!("{}.tap", name.trim_end()), &file);
    }
    system.wait(system.store.model().frame_length())?;
    enable_interrupts(system)
}

fn header_place(store: &Store) -> Span {
    Span { address: store.cpu().ix, length: HEADER_LENGTH as u16 }
}

fn header_at_ix(store: &Store) -> Result<Header> {
    let block = tape::block(HEADER_FLAG, &read_memory(store, header_place(store)));
    Ok(Header::in_block(&block).ok_or(Report::TapeLoadingError)?)
}

fn save_unprompted(system: &mut System<impl Reentry>) -> Result<()> {
    let data = Span { length: header_at_ix(&system.store)?.length, address: system.store.machine.pop() };
    save_block(system, HEADER_FLAG, header_place(&system.store))?;
    save_block(system, DATA_FLAG, data)
}

fn transfer_file(system: &mut System<impl Reentry>, keyword: Keyword) -> Result<()> {
    let file = File { header: header_at_ix(&system.store)?, address: system.store.cpu().hl };
    let name = file.header.name;
    match carry_out(system, keyword, file, if name[0] == ANY_NAME { &[] } else { name.trim_ascii_end() })? {
        Flow::Jump { line, statement } => control::go_to(&mut system.store, line, statement),
        Flow::Next | Flow::NextLine => Ok(()),
    }
}

fn load_or_fail(system: &mut System<impl Reentry>) -> Result<()> {
    load(system, starting_af(system.store.cpu()))?;
    if system.store.cpu().flag(Cpu::CARRY) { Ok(()) } else { Err(Report::TapeLoadingError.into()) }
}

/// Gives AF as LD-BYTES keeps it, with zero only if D is 255.
fn starting_af(cpu: &Cpu) -> u16 {
    if cpu.d() == u8::MAX { cpu.af | u16::from(Cpu::ZERO) } else { cpu.af & !u16::from(Cpu::ZERO) }
}

/// Copiers ask for more than any block has, and set zero so that its flag is loaded as data. IX, DE and H then tell
/// them how long it was, and whether it was sound.
fn load(system: &mut System<impl Reentry>, af: u16) -> Result<()> {
    let [mut flag, flags] = af.to_be_bytes();
    system.host.search_tape();
    let (mut block, Cpu { ix, de, .. }) = (system.next_block("")?, system.store.cpu().clone());
    if flags & Cpu::ZERO != 0 {
        flag = 0;
        block.insert(0, flag);
    }
    let is_right = loading::transfer(system, &block, flag, Span { address: ix, length: de }, flags & Cpu::CARRY != 0);
    let read = if block.first() == Some(&flag) { block.len().min(usize::from(de) + 2) } else { block.len().min(1) };
    let stored = read.saturating_sub(1).min(de.into()) as u16;
    let cpu = &mut system.store.machine.cpu;
    (cpu.af, cpu.ix, cpu.de) = (is_right.into(), ix.wrapping_add(stored), de - stored);
    cpu.set_h(tape::checksum(&block[..read]));
    system.wait(system.store.model().frame_length())?;
    enable_interrupts(system)
}

fn pulse(system: &mut System<impl Reentry>, length: u32, level: u8) -> Result<()> {
    system.store.spend(length);
    system.store.machine.output(ULA_PORT, level);
    system.check_alarm()
}

fn show_leader(system: &mut System<impl Reentry>) -> Result<()> {
    let pulses = LEADER_LEVELS.into_iter().cycle().take(system.store.cpu().hl.into());
    pulses.into_iter().try_for_each(|level| pulse(system, LEADER_PULSE, level))?;
    system.store.machine.cpu.set_c(DATA_LEVELS[1]);
    show_bytes(system)
}

fn show_bytes(system: &mut System<impl Reentry>) -> Result<()> {
    let (levels, place) = ([DATA_LEVELS[0], system.store.cpu().c()], take_place(&mut system.store));
    let lacking = if system.store.machine.has_rom() { 0 } else { system.store.model().font_address() };
    for address in (0..place.length).map(|offset| place.address.wrapping_add(offset)) {
        let byte = if address < lacking { TYPICAL_CODE } else { system.store.byte(address) };
        for is_one in (0..8).rev().map(|bit| byte >> bit & 1) {
            levels.into_iter().try_for_each(|level| pulse(system, ZERO_PULSE << is_one, level))?;
        }
        if system.store.machine.keyboard.down().contains(Keys::SPACE) {
            break;
        }
    }
    system.store.machine.cpu.set_b(0);
    Ok(())
}
