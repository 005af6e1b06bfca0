//! Where each variable was last found, and what the ROM would spend in finding it there.

use std::ops::Range;

use sinclair_language::syntax::{Kind, Name};

#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// The last byte of its name lies here. This is 0 if it has to be looked for.
    pub address: u16,
    /// This is what the ROM spends in passing the variables before it.
    pub cost: u32,
}

#[derive(Clone, Default)]
pub(super) struct VariableCache {
    by_name: Vec<Known>,
    /// These are the names that are known, by address, so that a move touches only those that it moves.
    in_order: Vec<Name>,
    /// This goes up whenever a known variable that is not a string is moved or forgotten.
    pub layout: u64,
}

impl VariableCache {
    pub fn clear(&mut self) {
        self.layout += 1;
        self.in_order.drain(..).for_each(|name| self.by_name[name.index()].address = 0);
    }

    #[inline(always)]
    pub fn get(&self, name: Name) -> Option<Known> {
        self.by_name.get(name.index()).copied().filter(|known| known.address != 0)
    }

    #[inline(always)]
    pub fn has_only_strings_after(&self, address: u16) -> bool {
        let mut later = self.in_order.iter().rev().take_while(|name| self.by_name[name.index()].address > address);
        later.all(|name| name.kind() == Kind::String)
    }

    pub fn insert(&mut self, name: Name, known: Known) {
        self.by_name.resize(self.by_name.len().max(name.index() + 1), Known::default());
        let position = self.in_order.iter().rposition(|other| self.by_name[other.index()].address < known.address);
        self.in_order.insert(position.map_or(0, |before| before + 1), name);
        self.by_name[name.index()] = known;
    }

    /// Forgets the variables in `gone`. Those after them then cost `saving` less to find.
    pub fn remove(&mut self, gone: Range<u16>, saving: u32) {
        let address = |name: &Name| self.by_name[name.index()].address;
        let after =
            |limit| self.in_order.len() - self.in_order.iter().rev().take_while(|name| address(name) >= limit).count();
        let (first, kept) = (after(gone.start), after(gone.end));
        if first < kept {
            for name in &self.in_order[kept..] {
                let known = &mut self.by_name[name.index()];
                known.cost = known.cost.saturating_sub(saving);
            }
            self.layout += u64::from(self.in_order[first..].iter().any(|name| name.kind() != Kind::String));
            self.in_order.drain(first..kept).for_each(|name| self.by_name[name.index()].address = 0);
        }
    }

    #[inline]
    pub fn shift(&mut self, from: u16, distance: u16) {
        for name in self.in_order.iter().rev() {
            let known = &mut self.by_name[name.index()];
            if known.address < from {
                break;
            }
            known.address = known.address.wrapping_add(distance);
            self.layout += u64::from(name.kind() != Kind::String);
        }
    }
}
