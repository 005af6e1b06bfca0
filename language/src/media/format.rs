//! Tells what a file is by its contents. Its extension only decides for a file that is too damaged to show.

use sinclair_machine::Model;

use super::snapshot::{sna, szx, z80};
use super::{Snapshot, Tape, TapeError, p, plus3dos, t81, tap, tzx, zx80};
use crate::listing;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// This is a ZX81's memory, with or without a name before it.
    P,
    /// This is EightyOne's tape of several ZX81 programs.
    T81,
    /// This is a Spectrum's blocks, each after its length.
    Tap,
    /// This is a tape of either family, with its timings.
    Tzx,
    /// This is one file from a +3 disk, with its header.
    Plus3Dos,
    /// This is a snapshot that keeps the program counter on its stack.
    Sna,
    /// This is a snapshot, which may be compressed.
    Z80,
    /// This is a snapshot in chunks.
    Szx,
    /// This is sound, as WAV, FLAC or MP3.
    Recording,
    /// This is an archive of other files.
    Zip,
    /// This is a listing or a page.
    Text,
    /// This is a Sinclair file of a kind that is not run. The words say what it is.
    Unsupported(&'static str),
    /// This is a file that holds no program at all.
    Other(&'static str),
}

use Format::{Other, Unsupported};

const ZX80: Format = Unsupported("a program for the ZX80");
const DISK: Format = Unsupported("a +3 or CPC disk image");
const TR_DOS: Format = Unsupported("a TR-DOS disk image");
const PLUS_D: Format = Unsupported("a +D or DISCiPLE disk image");
const MICRODRIVE: Format = Unsupported("a Microdrive cartridge image");
const DOCK: Format = Unsupported("a TS2068 cartridge image");
const ROM: Format = Unsupported("a ROM or cartridge image");
const SOUND: Format = Unsupported("sound in a format other than WAV, FLAC and MP3");
const ARCHIVE: Format = Unsupported("an archive in a format other than zip");
const PICTURE: Format = Other("a picture");

const SIGNATURES: &[(&[u8], Format)] = &[
    (b"ZXTape!", Format::Tzx),
    (t81::SIGNATURE, Format::T81),
    (plus3dos::SIGNATURE, Format::Plus3Dos),
    (szx::SIGNATURE, Format::Szx),
    (b"PK\x03\x04", Format::Zip),
    (b"PK\x05\x06", Format::Zip),
    (b"fLaC", Format::Recording),
    (b"ID3\x02", Format::Recording),
    (b"ID3\x03", Format::Recording),
    (b"ID3\x04", Format::Recording),
    (b"\xFF\xFE", Format::Text),
    (b"\xFE\xFF", Format::Text),
    (b"MV - CPC", DISK),
    (b"EXTENDED CPC DSK", DISK),
    (b"RS-IDE\x1A", Unsupported("a hard disk image")),
    (b"PZXT", Unsupported("a .pzx tape")),
    (b"Compressed Square Wave\x1A", Unsupported("a .csw tape")),
    (b"RZX!", Unsupported("an emulator's record of play")),
    (b"[CPU]", Unsupported("an emulator's .z81 snapshot")),
    (b"[MACHINE]", Unsupported("an emulator's .z81 snapshot")),
    (b"OggS", SOUND),
    (b"Creative Voice File", SOUND),
    (b"Rar!\x1A", ARCHIVE),
    (b"7z\xBC\xAF", ARCHIVE),
    (b"\x1F\x8B\x08", ARCHIVE),
    (b"\x89PNG", PICTURE),
    (b"GIF87a", PICTURE),
    (b"GIF89a", PICTURE),
    (b"\xFF\xD8\xFF", PICTURE),
    (b"%PDF-", Other("a PDF document")),
    (b"{\\rtf", Other("a document in Rich Text Format; save it as plain text")),
];

const MDR_SECTOR: usize = 543;

impl Format {
    /// This much of a file is enough for [`Format::by_start`].
    pub const HEAD: usize = 32;

    /// Says what a whole file is. The extension is in lower case, without its dot.
    pub fn of(bytes: &[u8], extension: &str) -> Self {
        let named = Self::by_extension(extension);
        match (Self::by_start(bytes, extension), named) {
            // A snapshot starts with registers, which can look like anything.
            (_, Some(Self::Sna)) if sna::is_one(bytes) => Self::Sna,
            (_, Some(Self::Z80)) if z80::is_one(bytes) => Self::Z80,
            (Some(format), _) => format,
            // An early zero marks a binary format, however much of the rest is text.
            _ if bytes.iter().take(Self::HEAD).any(|&byte| byte == 0)
                && let Some(format) = Self::by_shape(bytes) =>
            {
                format
            }
            _ if is_text(bytes, named.is_some()) && !(bytes.is_empty() && named.is_some()) => Self::Text,
            _ => Self::by_shape(bytes).or(named).unwrap_or(Other("neither text nor any format that is known")),
        }
    }

    /// Says what a file is, if its first bytes show that.
    pub fn by_start(head: &[u8], extension: &str) -> Option<Self> {
        let is_wav = head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE");
        // An MP3 without tags starts with a frame of layer 3, or else with any padding.
        let is_frame = matches!(head, [0xFF, second, ..] if second & 0xE6 == 0xE2);
        let is_mp3 = is_frame && Self::by_extension(extension).is_none() || extension == "mp3";
        let signed = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)).map(|found| found.1);
        signed.or((is_wav || is_mp3).then_some(Self::Recording))
    }

    /// Says whether programs are read from such a file.
    pub fn is_read(self) -> bool {
        !matches!(self, Unsupported(_) | Other(_))
    }

    fn by_shape(bytes: &[u8]) -> Option<Self> {
        let is_p = || p::is_sound(bytes) || p::split_name(bytes).is_some_and(|named| p::is_sound(named.1));
        Some(match bytes {
            _ if tap::is_one(bytes) => Self::Tap,
            _ if zx80::is_image(bytes) => ZX80,
            _ if is_p() => Self::P,
            _ if sna::is_one(bytes) => Self::Sna,
            _ if z80::is_one(bytes) => Self::Z80,
            _ if is_dock(bytes) => DOCK,
            _ if is_microdrive(bytes) => MICRODRIVE,
            _ if is_tr_dos(bytes) => TR_DOS,
            [b'F', b'O', b'R', b'M', _, _, _, _, b'A', b'I', b'F', ..] => SOUND,
            _ => return None,
        })
    }

    /// Says what a file with this extension should be, other than text.
    pub fn by_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "p" | "81" | "p81" => Self::P,
            "t81" => Self::T81,
            "tap" => Self::Tap,
            "tzx" => Self::Tzx,
            "sna" => Self::Sna,
            "z80" => Self::Z80,
            "szx" => Self::Szx,
            "wav" | "flac" => Self::Recording,
            "zip" => Self::Zip,
            "80" => ZX80,
            "dsk" => Unsupported("a disk image"),
            "trd" | "scl" => TR_DOS,
            "mgt" => PLUS_D,
            "opd" | "opu" => Unsupported("an Opus Discovery disk image"),
            "d40" | "d80" => Unsupported("a Didaktik disk image"),
            "mdr" => MICRODRIVE,
            "dck" => DOCK,
            "rom" => ROM,
            "nex" => Unsupported("a program for the Spectrum Next"),
            "m4a" => SOUND,
            "scr" => PICTURE,
            _ => return None,
        })
    }

    /// Reads a file of this format, if it is one that holds a single tape. `name` serves where a program has none.
    pub fn read(self, bytes: &[u8], name: &str) -> Option<Result<Tape, TapeError>> {
        let taken = |snapshot: Snapshot| snapshot.into_tape(name);
        Some(match self {
            Self::P => p::read(bytes),
            Self::T81 => t81::read(bytes),
            Self::Tap => tap::read(bytes),
            Self::Tzx => tzx::read(bytes),
            Self::Plus3Dos => plus3dos::read(bytes, &listing::known_characters(Model::Zx48, name)),
            Self::Sna => sna::read(bytes).map(taken),
            Self::Z80 => z80::read(bytes).map(taken),
            Self::Szx => szx::read(bytes).map(taken),
            Self::Recording | Self::Zip | Self::Text | Unsupported(_) | Other(_) => return None,
        })
    }
}

/// Text has next to no control codes, and none at all if its name says that it is something else.
fn is_text(bytes: &[u8], is_named_otherwise: bool) -> bool {
    let start = &bytes[..bytes.len().min(4096)];
    // A text may have been copied from a terminal, with its escapes and bells.
    let usual: &[u8] = if is_named_otherwise { b"\t\n\r\x0C\x1A" } else { b"\t\n\r\x0C\x1A\x1B\x07" };
    let controls = start.iter().filter(|&&byte| byte < b' ' && !usual.contains(&byte)).count();
    if is_named_otherwise { controls == 0 } else { controls <= 1 + start.len() / 200 }
}

/// A `.dck` file names a bank and says what each 8K of it is. Those with bit 1 set follow.
fn is_dock(bytes: &[u8]) -> bool {
    let Some(([0 | 254 | 255, kinds @ ..], rest)) = bytes.split_first_chunk::<9>() else { return false };
    let stored = kinds.iter().filter(|&&kind| kind & 2 != 0).count();
    kinds.iter().all(|&kind| kind <= 3) && stored > 0 && rest.len() == stored * 8192
}

/// A `.mdr` file is sectors, and perhaps a flag. Each starts with 14 bytes and their sum, modulo 255.
fn is_microdrive(bytes: &[u8]) -> bool {
    let has_sum =
        |head: &[u8]| head[..14].iter().map(|&byte| usize::from(byte)).sum::<usize>() % 255 == head[14].into();
    bytes.len() > 8 * MDR_SECTOR && bytes.len() % MDR_SECTOR <= 1 && bytes[0] & 1 == 1 && has_sum(bytes)
}

/// A `.trd` file has the disk's type and TR-DOS's mark in its ninth sector, and a `.scl` file has a signature.
fn is_tr_dos(bytes: &[u8]) -> bool {
    let is_marked = matches!(bytes.get(0x8E3..0x8E8), Some([0x16..=0x19, _, _, _, 0x10]));
    is_marked && bytes.len().is_multiple_of(256) || bytes.starts_with(b"SINCLAIR")
}
