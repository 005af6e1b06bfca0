//! The addresses that are no routine's start, but at which a call does what one of the table's routines does.
//!
//! `tools/aliases.py` finds them by trying every address of each ROM, and writes the files in `aliases/`. A row there
//! has a routine's address, any conditions and loads, a colon, and the addresses that lead to it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{Entry, Rom};

/// The row that lists the bytes which are a plain RET starts with this.
const PLAIN_RETURNS: &str = "ret:";

/// Another way into a routine.
#[derive(Clone, Debug)]
pub struct Alias {
    /// The call ends up in this routine.
    pub entry: &'static Entry,
    /// On the way, these registers get these values.
    pub loads: Vec<(Register, u8)>,
    /// It holds only for `USR` of this very address, which fixes the registers and looks at none but BC.
    pub needs_usr: bool,
}

/// What an alias can load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the registers and flags have their usual names")]
pub enum Register {
    A,
    B,
    C,
    D,
    E,
    H,
    L,
    Carry,
    Zero,
    /// Interrupts are enabled for 1, and disabled for 0.
    Interrupts,
}

impl Rom {
    /// Finds what a call to `address` does, if no routine starts there.
    pub fn alias(self, address: u16) -> Option<&'static Alias> {
        static INDICES: [OnceLock<BTreeMap<u16, Alias>>; Rom::ALL.len()] = [const { OnceLock::new() }; _];
        let rows = || self.alias_rows().lines().filter_map(|row| self.read_row(row)).flatten().collect();
        INDICES[self as usize].get_or_init(rows).get(&address)
    }

    /// Gives the addresses at which the ROM has a RET.
    pub fn plain_returns(self) -> impl Iterator<Item = u16> {
        self.alias_rows().lines().find_map(|row| row.strip_prefix(PLAIN_RETURNS)).into_iter().flat_map(addresses)
    }

    fn alias_rows(self) -> &'static str {
        match self {
            Self::Zx81 => include_str!("aliases/zx81.txt"),
            Self::Zx48 => include_str!("aliases/zx48.txt"),
            Self::Ts2068 => include_str!("aliases/ts2068.txt"),
        }
    }

    fn read_row(self, row: &str) -> Option<impl Iterator<Item = (u16, Alias)>> {
        let (head, list) = row.split_once(':')?;
        let mut words = head.split(' ');
        let mut alias = Alias { entry: self.find(hex(words.next()?)?)?, loads: Vec::new(), needs_usr: false };
        for word in words {
            match word.split_once('=') {
                Some((name, value)) => alias.loads.push((register(name)?, hex(value)? as u8)),
                None => alias.needs_usr = true,
            }
        }
        Some(addresses(list).map(move |address| (address, alias.clone())))
    }
}

/// Reads a list such as `0A01 0A04-0A07`.
fn addresses(list: &str) -> impl Iterator<Item = u16> {
    let ranges = list.split_whitespace().map(|range| range.split_once('-').unwrap_or((range, range)));
    ranges.filter_map(|(first, last)| Some(hex(first)?..=hex(last)?)).flatten()
}

fn hex(digits: &str) -> Option<u16> {
    u16::from_str_radix(digits, 16).ok()
}

fn register(name: &str) -> Option<Register> {
    use Register::*;
    let all = [("a", A), ("b", B), ("c", C), ("d", D), ("e", E), ("h", H), ("l", L)];
    let flags = [("carry", Carry), ("zero", Zero), ("interrupts", Interrupts)];
    all.into_iter().chain(flags).find_map(|(known, register)| (known == name).then_some(register))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_leads_to_a_routine() {
        for rom in Rom::ALL {
            for row in rom.alias_rows().lines().filter(|row| !row.starts_with('#') && !row.starts_with(PLAIN_RETURNS)) {
                assert!(rom.read_row(row).is_some_and(|mut aliases| aliases.next().is_some()), "{rom:?}: {row}");
            }
        }
    }

    #[test]
    fn an_alias_has_its_loads() {
        let alias = Rom::Zx48.alias(0x04F5).unwrap();
        assert!(alias.entry.name == "SA-START" && alias.loads.contains(&(Register::C, 0x3B)));
        assert!(Rom::Zx48.plain_returns().any(|address| address == 0x1792));
    }
}
