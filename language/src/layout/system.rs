//! Typed system variables. Each constant knows its size, so `DF_SZ.get(memory)` is a byte and `VARS.get(memory)` a word.

use sinclair_machine::Memory;

/// Anything that system variables can be read from.
pub trait Peek {
    /// Reads one byte.
    fn byte(&self, address: u16) -> u8;

    /// Reads two bytes, the low one first.
    #[inline]
    fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }
}

/// Anything that system variables can be written to.
pub trait Poke: Peek {
    /// Writes one byte.
    fn set_byte(&mut self, address: u16, value: u8);

    /// Writes two bytes, the low one first.
    #[inline]
    fn set_word(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.set_byte(address, low);
        self.set_byte(address.wrapping_add(1), high);
    }
}

impl Peek for Memory {
    #[inline(always)]
    fn byte(&self, address: u16) -> u8 {
        Memory::byte(self, address)
    }

    #[inline(always)]
    fn word(&self, address: u16) -> u16 {
        Memory::word(self, address)
    }
}

impl Poke for Memory {
    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        Memory::set_byte(self, address, value);
    }

    #[inline(always)]
    fn set_word(&mut self, address: u16, value: u16) {
        Memory::set_word(self, address, value);
    }
}

/// The address of a system variable of one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte(pub u16);

/// The address of a system variable of two bytes, the low one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word(pub u16);

/// The address of a system variable of more than two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block<const LENGTH: u8>(pub u16);

/// One bit of a system variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    /// The bit is in this byte.
    pub byte: Byte,
    /// This has just that bit set.
    pub mask: u8,
}

impl Byte {
    pub(super) const LENGTH: u8 = 1;

    /// Reads it.
    #[inline(always)]
    pub fn get(self, memory: &impl Peek) -> u8 {
        memory.byte(self.0)
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(self, memory: &mut impl Poke, value: u8) {
        memory.set_byte(self.0, value);
    }

    /// Writes just the bits of `mask`.
    #[inline(always)]
    pub fn set_bits(self, memory: &mut impl Poke, mask: u8, value: u8) {
        self.set(memory, self.get(memory) & !mask | value & mask);
    }
}

impl Word {
    pub(super) const LENGTH: u8 = 2;

    /// Reads it.
    #[inline(always)]
    pub fn get(self, memory: &impl Peek) -> u16 {
        memory.word(self.0)
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(self, memory: &mut impl Poke, value: u16) {
        memory.set_word(self.0, value);
    }

    /// Gives its first byte, which is the less significant.
    pub const fn low(self) -> Byte {
        Byte(self.0)
    }

    /// Gives its second byte.
    pub const fn high(self) -> Byte {
        Byte(self.0.wrapping_add(1))
    }

    /// Says whether `address` is one of its two bytes.
    #[inline]
    pub const fn contains(self, address: u16) -> bool {
        address.wrapping_sub(self.0) < 2
    }
}

impl<const LENGTH: u8> Block<LENGTH> {
    pub(super) const LENGTH: u8 = LENGTH;

    /// Gives the byte that lies `offset` bytes into it.
    pub const fn byte(self, offset: u16) -> Byte {
        Byte(self.0.wrapping_add(offset))
    }

    /// Gives the word that lies `offset` bytes into it.
    pub const fn word(self, offset: u16) -> Word {
        Word(self.0.wrapping_add(offset))
    }
}

impl Flag {
    /// Reads it.
    #[inline(always)]
    pub fn get(self, memory: &impl Peek) -> bool {
        self.byte.get(memory) & self.mask != 0
    }

    /// Writes it, and leaves the other bits alone.
    #[inline(always)]
    pub fn set(self, memory: &mut impl Poke, on: bool) {
        self.byte.set_bits(memory, self.mask, if on { self.mask } else { 0 });
    }
}

/// A system variable, named as in the manual but with `_` for a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemVariable {
    /// Its name is in capitals.
    pub name: &'static str,
    /// This is the address of its first byte, which is the least significant.
    pub address: u16,
    /// It takes this many bytes.
    pub length: u8,
    /// This says what it is for.
    pub meaning: &'static str,
}

/// Declares a typed constant for each variable, and a table that describes them all.
macro_rules! system_variables {
    ($(#[$doc:meta])* $table:ident: $($address:literal $name:ident: $kind:ident $(<$length:literal>)?, $meaning:literal;)+) => {
        $(
            #[doc = concat!("Address ", $address, ": ", $meaning, ".")]
            pub const $name: $kind $(<$length>)? = $kind($address);
        )+

        $(#[$doc])*
        pub const $table: &[super::SystemVariable] = &[$(super::SystemVariable {
            name: stringify!($name),
            address: $address,
            length: <$kind $(<$length>)?>::LENGTH,
            meaning: $meaning,
        },)+];
    };
}
pub(super) use system_variables;

/// Declares a constant for each flag, from its byte, its bit and what it means when it is set.
macro_rules! flags {
    ($($name:ident = $byte:expr, $bit:literal, $meaning:literal;)+) => {$(
        #[doc = concat!("This is set when ", $meaning, ".")]
        pub const $name: super::Flag = super::Flag { byte: $byte, mask: 1 << $bit };
    )+};
}
pub(super) use flags;
