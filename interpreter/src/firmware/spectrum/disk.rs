//! The Aerco FD-68's CAT and MOVE, on the host's disk. CAT loads and MOVE saves, and the extension says what.
//!
//! | Extension | Operands | The file holds |
//! |---|---|---|
//! | `.BAS` | first line | a `.tap` image of the program. CAT also takes a text listing. |
//! | `.VAR` | | the variables area |
//! | `.SCR` | | the screen's 6,912 bytes |
//! | any other | address, and for MOVE length | the bytes. MOVE notes the address in a second file, `NAME.ADR`. |

use sinclair_language::keyword::Keyword;
use sinclair_language::listing::{self, Program};
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Expr, Num, Str};
use sinclair_machine::Family;

use super::channels::{self, PRINTED};
use super::codes::ENTER;
use super::loading;
use super::system::*;
use super::tape::{self, File, FileType, NO_AUTOSTART, SCREEN_BYTES, read_memory};
use super::variant::variant;
use crate::runtime::{Core, Flow, Result, Span};

const ADDRESS_EXTENSION: &str = ".ADR";

/// Any other form of CAT or MOVE, like ERASE, FORMAT and the TS2068's `LOAD *`, gives the report of a machine with no disk.
pub(super) fn execute(core: &mut Core, keyword: Keyword, operands: &[Expr]) -> Result<Flow> {
    let no_disk = Err(variant(core).no_disk.into());
    let [Expr::Str(name), rest @ ..] = operands else { return no_disk };
    let name = file_name(core, name)?;
    let numbers = rest.iter().map_while(|operand| if let Expr::Num(number) = operand { Some(number) } else { None });
    let numbers: Vec<&Num> = numbers.collect();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_uppercase());
    let is_aerco = variant(core).has_timex_basic && numbers.len() == rest.len();
    if is_aerco && keyword == Keyword::Cat && name.is_empty() && numbers.is_empty() {
        return catalogue(core).map(|()| Flow::Next);
    }
    if !is_aerco || !matches!(keyword, Keyword::Cat | Keyword::Move) || extension.is_none() && numbers.is_empty() {
        return no_disk;
    }
    let numbers = numbers.into_iter().map(|number| core.whole_number(number)).collect::<Result<Vec<_>>>()?;
    match keyword {
        Keyword::Cat => load(core, &name, &extension.unwrap_or_default(), numbers.first().copied()),
        _ => save(core, &name, &extension.unwrap_or_default(), &numbers).map(|()| Flow::Next),
    }
}

/// Without its drive. The name `"a$"` stands for what `a$` holds.
fn file_name(core: &mut Core, name: &Str) -> Result<String> {
    let mut span = core.string(name)?;
    if let [letter, b'$'] = *core.text(span)
        && letter.is_ascii_alphabetic()
    {
        let variable = sinclair_language::syntax::Name::short(
            sinclair_language::syntax::Kind::String,
            letter.to_ascii_lowercase() - b'a',
        );
        span = core.string(&Str::Variable(variable))?;
    }
    let codes = match core.text(span) {
        [_, b':', rest @ ..] => rest,
        codes => codes,
    };
    Ok(listing::characters(Family::Spectrum, codes).trim().to_owned())
}

fn catalogue(core: &mut Core) -> Result<()> {
    channels::select(core, PRINTED)?;
    for name in core.host.catalogue().iter().filter(|name| !name.to_ascii_uppercase().ends_with(ADDRESS_EXTENSION)) {
        channels::put_all(core, &listing::known_characters(core.model(), name))?;
        channels::put(core, ENTER)?;
    }
    Ok(())
}

fn read(core: &mut Core, name: &str) -> Result<Vec<u8>> {
    Ok(core.host.load(name).ok_or(Report::InvalidFileName)?)
}

fn load(core: &mut Core, name: &str, extension: &str, number: Option<u16>) -> Result<Flow> {
    let bytes = read(core, name)?;
    let address = match (extension, number) {
        ("BAS", _) => return load_program(core, &bytes, number),
        ("VAR", _) => return loading::variables(core, &bytes).map(|()| Flow::Next),
        (_, Some(address)) => address,
        ("SCR", None) => DISPLAY_FILE,
        (_, None) => {
            let noted = read(core, &format!("{name}{ADDRESS_EXTENSION}"))?;
            String::from_utf8_lossy(&noted).trim().parse().map_err(|_| Report::TapeLoadingError)?
        }
    };
    if usize::from(address) + bytes.len() > 1 << u16::BITS {
        return Err(Report::OutOfMemory.into());
    }
    loading::store(core, address, &bytes);
    Ok(Flow::Next)
}

fn load_program(core: &mut Core, bytes: &[u8], first_line: Option<u16>) -> Result<Flow> {
    let from_text = || Program::from_text(str::from_utf8(bytes).ok()?, Some(core.model())).ok();
    let tape = Tape::from_tap(bytes).ok().or_else(|| from_text().map(|program| Tape::from_program(&program)));
    let blocks = tape.map(|tape| tape.blocks).unwrap_or_default();
    let [header, data, ..] = blocks.as_slice() else { return Err(Report::TapeLoadingError.into()) };
    let header = tape::header_in(header).filter(|header| header.file_type == FileType::Program);
    let mut header = header.ok_or(Report::TapeLoadingError)?;
    header.start = first_line.unwrap_or(header.start);
    loading::program(core, header, data)
}

fn save(core: &mut Core, name: &str, extension: &str, numbers: &[u16]) -> Result<()> {
    let bytes = match (extension, numbers) {
        ("BAS", [] | [_]) => {
            let stem = listing::known_characters(core.model(), &name[..name.len() - ".BAS".len()]);
            File::program(core, numbers.first().copied().unwrap_or(NO_AUTOSTART)).named(&stem).to_tap(core)
        }
        ("VAR", []) => {
            let address = VARS.get(core);
            read_memory(core, Span { address, length: E_LINE.get(core).wrapping_sub(address).wrapping_sub(1) })
        }
        ("SCR", []) => read_memory(core, SCREEN_BYTES),
        (_, &[address, length]) => {
            core.host.save(&format!("{name}{ADDRESS_EXTENSION}"), format!("{address}\n").as_bytes());
            read_memory(core, Span { address, length })
        }
        _ => return Err(Report::ParameterError.into()),
    };
    core.host.save(name, &bytes);
    Ok(())
}
