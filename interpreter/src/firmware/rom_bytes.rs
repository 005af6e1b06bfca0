//! The few bytes of the ROM that programs rely on as facts.

use sinclair_language::profile::Firmware;

use crate::store::Store;

const RET: u8 = 0xC9;
const UNUSED: u8 = 0xFF;
/// The 128's copy of the Spectrum's ROM has other marks. It has code in the unused stretch, around two IM 2 vectors.
const MARKS_OF_128: [(u16, u8); 6] =
    [(75, 110), (2899, 159), (0x39FF, UNUSED), (0x3A00, UNUSED), (0x3BFF, UNUSED), (0x3C00, UNUSED)];

pub(super) fn provide(store: &mut Store) {
    let (rom, is_128) = (store.profile.rom, is_128(store));
    let machine = &mut store.machine;
    rom.plain_returns().for_each(|address| machine.provide(address, &[RET]));
    rom.marks().iter().for_each(|&(address, byte)| machine.provide(address, &[byte]));
    if is_128 {
        MARKS_OF_128.into_iter().for_each(|(address, byte)| machine.provide(address, &[byte]));
    } else {
        machine.provide(rom.unused().start, &vec![UNUSED; rom.unused().len()]);
    }
}

/// Says whether this model's ROM has data, and no code, at `address`.
pub(crate) fn is_data(store: &Store, address: u16) -> bool {
    let rom = store.profile.rom;
    rom.has_data_at(address) && !(is_128(store) && rom.unused().contains(&address))
}

fn is_128(store: &Store) -> bool {
    matches!(&store.profile.firmware, Firmware::Spectrum(quirks) if quirks.has_128_basic)
}
