//! Puts a snapshot's memory and hardware into a machine.

use sinclair_language::layout::spectrum::DISPLAY_FILE;
use sinclair_language::media::Snapshot;
use sinclair_language::profile::Firmware;
use sinclair_machine::{AY_DATA_128, AY_SELECT_128, Machine, Paging};

use super::Store;

const ULA_PORT: u16 = 254;
const TIMEX_PORTS: [u16; 2] = [244, 255];
const TIMEX_SOUND_PORTS: [u16; 2] = [245, 246];

impl Store {
    pub fn load_snapshot(&mut self, snapshot: &Snapshot) {
        if let Some(latch) = snapshot.paging {
            restore_128(&mut self.machine, snapshot, Paging(latch));
        }
        let memory = snapshot.seen_banks().map(|bank| snapshot.banks[bank]);
        self.machine.memory.store(DISPLAY_FILE, memory.as_flattened());
        self.machine.cpu = snapshot.cpu.clone();
        self.machine.output(ULA_PORT, snapshot.border);
        if matches!(&self.profile.firmware, Firmware::Spectrum(quirks) if quirks.has_timex_basic) {
            restore_timex(&mut self.machine, snapshot);
        }
        self.redraw_letters(snapshot);
        self.invalidate_caches();
    }

    /// Puts the text on the screen into this machine's font, without which neither SCREEN$ nor a host could read it.
    fn redraw_letters(&mut self, snapshot: &Snapshot) {
        for letter in snapshot.letters() {
            let glyph = self.model().font_address() + u16::from(letter.code - b' ') * 8;
            for (address, row) in letter.rows.into_iter().zip(self.machine.memory.array::<8>(glyph)) {
                self.set_byte(address, if letter.is_inverse { !row } else { row });
            }
        }
    }
}

fn restore_timex(machine: &mut Machine, snapshot: &Snapshot) {
    for (port, value) in TIMEX_PORTS.into_iter().zip(snapshot.timex_ports.unwrap_or_default()) {
        machine.output(port, value);
    }
    restore_sound_chip(machine, snapshot, TIMEX_SOUND_PORTS);
}

fn restore_128(machine: &mut Machine, snapshot: &Snapshot, latch: Paging) {
    for (number, bytes) in (0..).zip(&snapshot.banks) {
        machine.bank_mut(number).into_iter().for_each(|bank| bank.copy_from_slice(bytes));
    }
    machine.page(latch);
    restore_sound_chip(machine, snapshot, [AY_SELECT_128, AY_DATA_128]);
}

fn restore_sound_chip(machine: &mut Machine, snapshot: &Snapshot, [select, write]: [u16; 2]) {
    if let Some(chip) = snapshot.sound_chip {
        for (register, value) in (0..).zip(chip.registers) {
            machine.output(select, register);
            machine.output(write, value);
        }
        machine.output(select, chip.selected);
    }
}
