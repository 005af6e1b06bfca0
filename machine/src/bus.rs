//! Address decoding: which device answers a port, or a read or write of memory.
//!
//! | Port | Device | Machines |
//! |---|---|---|
//! | even (254 alone on the TS2068) | keyboard; border and speaker; NMI generator on; light pen | all |
//! | A1 low | NMI generator off | ZX81 |
//! | 251, and from then on any with A2 low | ZX Printer, TS2040 | all |
//! | A5 low, as 31 | Kempston joystick, if fitted | Spectrum, TS2068 |
//! | 127 | Centronics | TS2068 |
//! | 244, 255 | paging and video modes | TS2068 |
//! | 245, 246 | AY and joysticks | TS2068 |
//! | A15 and A1 low, as 32765 | paging | Spectrum 128 |
//! | A15 high and A1 low, as 65533 and 49149 | AY | Spectrum 128 |

use crate::rom::ROM_END;
use crate::{AY_DATA_128, AY_SELECT_128, Family, Machine, Model, Paging, SoundEvent};

const CENTRONICS: u8 = 0x7F;
const BANK_SELECT: u8 = 0xF4;
const AY_ADDRESS: u8 = 0xF5;
const AY_DATA: u8 = 0xF6;
const ULA: u8 = 0xFE;
const TIMEX_CONTROL: u8 = 0xFF;

/// The joystick answers whenever this address line is low.
const KEMPSTON_LINE: u8 = 0x20;
/// The Spectrum 128's own ports look only at A15, A14 and A1, and its paging not even at A14.
const UNDECODED_128: u16 = 0x3FFD;
const A14: u16 = 0x4000;

const NOTHING: u8 = 0xFF;
const SPEAKER: u8 = 0x10;
const EAR: u8 = 0x40;
const SOUND_PORT: u16 = 9000;

impl Machine {
    /// Reads memory as the Z80 or PEEK does, noting a ROM byte that we lack.
    #[inline(always)]
    pub fn peek(&mut self, address: u16) -> u8 {
        let address = self.memory.decode(address);
        self.peek_ram(address).unwrap_or_else(|| self.peek_outside_ram(address))
    }

    /// Reads an address that has been decoded, if RAM answers there.
    #[inline(always)]
    pub fn peek_ram(&self, address: u16) -> Option<u8> {
        (address >= ROM_END && !self.timex.pages_out(address)).then(|| self.memory.byte(address))
    }

    fn peek_outside_ram(&mut self, address: u16) -> u8 {
        if self.timex.shows_extension_rom(address) {
            self.rom.extension_byte(address).unwrap_or(NOTHING)
        } else if self.shows_editor_rom()
            && let Some(byte) = self.rom.editor_byte(address)
        {
            byte
        } else if self.timex.pages_out(address) {
            NOTHING
        } else {
            self.rom.note_read(address);
            self.memory.byte(address)
        }
    }

    /// Writes memory as the Z80 or POKE does, where devices can see it.
    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        if address == SOUND_PORT || !self.devices.is_empty() {
            self.write_to_devices(address, value);
        }
        if !self.timex.pages_out(address) {
            self.memory.write(address, value);
        }
    }

    /// Says whether a write to an address that has been decoded would reach RAM and nothing else.
    #[inline(always)]
    pub fn is_plain_ram(&self, address: u16) -> bool {
        self.peek_ram(address).is_some() && self.devices.is_empty()
    }

    fn write_to_devices(&mut self, address: u16, value: u8) {
        let now = self.clock.now();
        if address == SOUND_PORT && self.light_pen.is_some() {
            self.make_sound(SoundEvent::Port(value));
        }
        self.devices.write(address, value, now);
    }

    /// Reads a port.
    pub fn input(&mut self, port: u16) -> u8 {
        if let Some(value) = self.devices.input(port, self.clock.now()) {
            return value;
        }
        let [high, low] = port.to_be_bytes();
        let is_for_printer = self.printer.is_selected_by(low);
        match (self.model, low) {
            (Model::Ts2068, CENTRONICS) => self.centronics.status(),
            (Model::Ts2068, BANK_SELECT) => self.timex.bank_select,
            (Model::Ts2068, TIMEX_CONTROL) => self.timex.control,
            (Model::Ts2068, AY_DATA) => self.ay.read(high, self.joysticks),
            (Model::Zx128, _) if port | UNDECODED_128 == AY_SELECT_128 => self.ay.read(0, self.joysticks),
            _ if self.selects_ula(low) => self.read_ula(high),
            _ if self.has_kempston && low & KEMPSTON_LINE == 0 => self.joysticks[0].kempston_bits(),
            _ if is_for_printer => self.printer.read(),
            _ => NOTHING,
        }
    }

    /// Writes to a port.
    pub fn output(&mut self, port: u16, value: u8) {
        let (low, now) = (port as u8, self.clock.now());
        self.devices.output(port, value, now);
        if self.printer.is_selected_by(low) {
            self.printer.write(value);
        }
        if self.paging().is_some() {
            self.output_to_128(port, value);
        }
        match (self.model, low) {
            (Model::Ts2068, CENTRONICS) => self.centronics.write(value),
            (Model::Ts2068, BANK_SELECT) => self.timex.bank_select = value,
            (Model::Ts2068, TIMEX_CONTROL) => self.timex.control = value,
            (Model::Ts2068, AY_ADDRESS) => self.ay.select(value),
            (Model::Ts2068, AY_DATA) => self.write_ay(value),
            _ if self.model.family() == Family::Zx81 => {
                self.nmi_generator = low & 1 == 0 || self.nmi_generator && low & 2 != 0;
            }
            _ if self.selects_ula(low) => {
                self.set_border(value & 7);
                self.speaker_is_high = value & SPEAKER != 0;
                self.make_sound(SoundEvent::Speaker(self.speaker_is_high));
            }
            _ => {}
        }
    }

    fn output_to_128(&mut self, port: u16, value: u8) {
        match port | UNDECODED_128 {
            AY_SELECT_128 => self.ay.select(value),
            AY_DATA_128 => self.write_ay(value),
            port if port | A14 == Paging::PORT => self.page(Paging(value)),
            _ => {}
        }
    }

    fn write_ay(&mut self, value: u8) {
        let register = self.ay.write(value);
        self.make_sound(SoundEvent::Chip { register, value });
    }

    /// The Spectrum's speaker and its EAR socket share a pin of the ULA. The TS2068 keeps them apart.
    fn read_ula(&mut self, half_rows: u8) -> u8 {
        let ear = match self.model {
            Model::Zx48 | Model::Zx128 if self.speaker_is_high => EAR,
            Model::Zx81 | Model::Ts1000 | Model::Zx48 | Model::Zx128 | Model::Ts2068 => 0,
        };
        self.with_pen_signal(self.model.idle_ula_bits() | ear | self.keyboard.read(half_rows))
    }

    fn selects_ula(&self, low: u8) -> bool {
        match self.model {
            Model::Zx81 | Model::Ts1000 | Model::Zx48 | Model::Zx128 => low & 1 == 0,
            Model::Ts2068 => low == ULA,
        }
    }
}
