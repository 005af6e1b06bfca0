//! The TS2068's two control ports. On the other models they stay at 0.
//!
//! Each bit of port 244 pages out 8K of the home bank, for the extension ROM if bit 7 of port 255 is set and
//! otherwise for the (empty) cartridge dock. Port 255 also has the video mode in bits 0-2, the colours of the
//! 64-column mode in bits 3-5, and the frame interrupt's inhibit in bit 6.

#[derive(Clone, Debug, Default)]
pub(crate) struct Timex {
    pub(crate) bank_select: u8,
    pub(crate) control: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VideoMode {
    Normal,
    SecondScreen,
    /// Every byte of pixels has an attribute.
    FineColour,
    /// The two screens' bytes alternate, in this ink on its complement.
    Wide {
        ink: u8,
    },
}

impl Timex {
    #[inline]
    pub(crate) fn pages_out(&self, address: u16) -> bool {
        self.bank_select >> (address >> 13) & 1 != 0
    }

    pub(crate) fn shows_extension_rom(&self, address: u16) -> bool {
        self.pages_out(address) && self.control & 0x80 != 0
    }

    pub(crate) fn inhibits_interrupts(&self) -> bool {
        self.control & 0x40 != 0
    }

    pub(crate) fn video_mode(&self) -> VideoMode {
        match self.control & 7 {
            0 => VideoMode::Normal,
            1 => VideoMode::SecondScreen,
            2 | 3 => VideoMode::FineColour,
            _ => VideoMode::Wide { ink: self.control >> 3 & 7 },
        }
    }
}
