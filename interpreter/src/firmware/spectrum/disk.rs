//! The Aerco FD-68's CAT and MOVE, on the host's disk. CAT loads and MOVE saves, and the extension says what.
//!
//! | Extension | Operands | The file holds |
//! |---|---|---|
//! | `.BAS` | first line | a `.tap` image of the program. CAT also takes a text listing. |
//! | `.VAR` | | the variables area |
//! | `.SCR` | | the screen's 6,912 bytes |
//! | any other | address, and for MOVE length | the bytes. MOVE notes the address in a second file, `NAME.ADR`. |

use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::tape::{FileType, Header, NO_AUTOSTART};
use sinclair_language::listing::{self, Program};
use sinclair_language::media::Tape;
use sinclair_language::report::Report;

use super::channels::{self, PRINTED};
use super::codes::ENTER;
use super::loading;
use super::tape::{File, SCREEN_BYTES, read_memory};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::Span;

const ADDRESS_EXTENSION: &str = ".ADR";

pub(crate) fn catalogue(system: &mut System<impl Reentry>) -> Result<()> {
    channels::select(&mut system.store, PRINTED)?;
    for name in system.host.catalogue().iter().filter(|name| !name.to_ascii_uppercase().ends_with(ADDRESS_EXTENSION)) {
        channels::put_all(system, &listing::known_characters(system.store.model(), name))?;
        channels::put(system, ENTER)?;
    }
    Ok(())
}

fn read(system: &mut System<impl Reentry>, name: &str) -> Result<Vec<u8>> {
    Ok(system.host.load(name).ok_or(Report::InvalidFileName)?)
}

pub(crate) fn load(
    system: &mut System<impl Reentry>,
    name: &str,
    extension: &str,
    number: Option<u16>,
) -> Result<Flow> {
    let bytes = read(system, name)?;
    let address = match (extension, number) {
        ("BAS", _) => return load_program(system, &bytes, number),
        ("VAR", _) => return loading::variables(system, &bytes).map(|()| Flow::Next),
        (_, Some(address)) => address,
        ("SCR", None) => DISPLAY_FILE,
        (_, None) => {
            let noted = read(system, &format!("{name}{ADDRESS_EXTENSION}"))?;
            String::from_utf8_lossy(&noted).trim().parse().map_err(|_| Report::TapeLoadingError)?
        }
    };
    if usize::from(address) + bytes.len() > 1 << u16::BITS {
        return Err(Report::OutOfMemory.into());
    }
    loading::write_bytes(system, address, &bytes);
    Ok(Flow::Next)
}

fn load_program(system: &mut System<impl Reentry>, bytes: &[u8], first_line: Option<u16>) -> Result<Flow> {
    let from_text = || Program::from_text(&listing::decode(bytes).ok()?, Some(system.store.model())).ok();
    let tape = Tape::from_tap(bytes).ok().or_else(|| from_text().map(|program| Tape::from_program(&program)));
    let blocks = tape.map(|tape| tape.blocks).unwrap_or_default();
    let [header, data, ..] = blocks.as_slice() else { return Err(Report::TapeLoadingError.into()) };
    let header = Header::in_block(header).filter(|header| header.file_type == FileType::Program);
    let mut header = header.ok_or(Report::TapeLoadingError)?;
    header.start = first_line.unwrap_or(header.start);
    loading::program(system, header, data)
}

pub(crate) fn save(system: &mut System<impl Reentry>, name: &str, extension: &str, numbers: &[u16]) -> Result<()> {
    let bytes = match (extension, numbers) {
        ("BAS", [] | [_]) => {
            let stem = listing::known_characters(system.store.model(), &name[..name.len() - ".BAS".len()]);
            File::program(&system.store, numbers.first().copied().unwrap_or(NO_AUTOSTART))
                .named(&stem)
                .to_tap(&system.store)
        }
        ("VAR", []) => {
            let address = system.store.get(VARS);
            read_memory(
                &system.store,
                Span { address, length: system.store.get(E_LINE).wrapping_sub(address).wrapping_sub(1) },
            )
        }
        ("SCR", []) => read_memory(&system.store, SCREEN_BYTES),
        (_, &[address, length]) => {
            system.host.save(&format!("{name}{ADDRESS_EXTENSION}"), format!("{address}\n").as_bytes());
            read_memory(&system.store, Span { address, length })
        }
        _ => return Err(Report::ParameterError.into()),
    };
    system.host.save(name, &bytes);
    Ok(())
}
