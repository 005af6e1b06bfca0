//! What a printer was given after it had no more room.

const FNV_PRIME: u64 = 0x0100_0000_01B3;

/// A count and a digest, which are enough to tell one long printout from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overflow {
    /// This many rows or bytes were not kept.
    pub count: u64,
    /// This is a hash of them.
    pub digest: u64,
}

impl Overflow {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.count += 1;
        let mix = |digest: u64, &byte: &u8| (digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        self.digest = bytes.iter().fold(self.digest ^ self.count, mix);
    }
}
