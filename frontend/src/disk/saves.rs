//! What a program's saves are called on the host, and how one joins the tape of its name.

use sinclair_interpreter::Tape;
use sinclair_language::layout::tape::{FileType, Header};
use sinclair_machine::Family;

const LONGEST_NAME: usize = 60;
const EXTENSIONS: [&str; 8] = ["p", "tap", "bas", "bin", "adr", "scr", "var", "dat"];
/// Windows takes these for devices, whatever the extension.
const DEVICE_NAMES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// Gives the name reduced to harmless characters and a Sinclair extension. Many names give the same.
pub fn harmless(name: &str) -> String {
    let is_known = |extension: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let (stem, extension) = name.rsplit_once('.').filter(|(_, extension)| is_known(extension)).unwrap_or((name, "bin"));
    let is_harmless = |at: usize, c: char| c.is_ascii_alphanumeric() || at > 0 && " -+.$()".contains(c);
    let harmless = |(at, character)| if is_harmless(at, character) { character } else { '_' };
    let stem: String = stem.trim().chars().take(LONGEST_NAME).enumerate().map(harmless).collect();
    let word = stem.split('.').next().unwrap_or("").trim_end_matches(|c: char| c.is_ascii_digit());
    let is_usable = !stem.is_empty() && !DEVICE_NAMES.iter().any(|device| device.eq_ignore_ascii_case(word));
    format!("{}{stem}.{extension}", if is_usable { "" } else { "_" })
}

/// Gives a harmless name that no other name has, such as `A_@5f3a09c1.p`.
pub fn distinct(name: &str) -> String {
    // Only a Spectrum's tape tells capitals from small letters.
    let spelling = if is_tap(name) { name.to_owned() } else { name.to_lowercase() };
    with_suffix(&harmless(name), &format!("@{}", &sha1_smol::Sha1::from(spelling).digest().to_string()[..8]))
}

/// Gives the name of a file's `number`th backup. No save can take it, since `~` is not harmless.
pub fn backup(name: &str, number: usize) -> String {
    with_suffix(name, &format!("~{number}"))
}

fn with_suffix(name: &str, suffix: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    format!("{stem}{suffix}.{extension}")
}

/// Says whether a save is a BASIC program on tape.
pub fn holds_program(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(".p")
        || is_tap(name) && first_header(bytes).is_some_and(|header| header.file_type == FileType::Program)
}

pub fn is_tap(name: &str) -> bool {
    name.ends_with(".tap")
}

/// Gives each file of a tape, as its blocks.
pub fn split(tape: &Tape) -> Vec<Vec<Vec<u8>>> {
    let model = tape.family().usual_model();
    let starts: Vec<_> = tape.files(model).iter().map(|file| file.block).chain([tape.blocks.len()]).collect();
    starts.windows(2).map(|file| tape.blocks[file[0]..file[1]].to_vec()).collect()
}

fn files(tap: &[u8]) -> Option<Vec<Vec<Vec<u8>>>> {
    Tape::from_tap(tap).ok().as_ref().map(split)
}

fn header(file: &[Vec<u8>]) -> Option<Header> {
    if let [header, _] = file { Header::in_block(header) } else { None }
}

/// Says whether the save `new` belongs in `file`, which has its name in some letter case and holds `old`.
pub fn belongs_in(name: &str, new: &[u8], file: &str, old: &[u8]) -> bool {
    let names = |tap| files(tap).into_iter().flatten().filter_map(|file| Some(header(&file)?.name));
    match name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
        // To a Spectrum `GAME` is not `game`, though the host's folder may have room for only one of them.
        _ if is_tap(name) && file != name => names(new).any(|wanted| names(old).any(|name| name == wanted)),
        // A tape never takes the place of the user's own text.
        Some("tap" | "bas") => files(old).is_some(),
        Some("p") => Tape::from_p(old).is_ok(),
        _ => true,
    }
}

/// Gives the tape `old` with the file that `new` holds.
///
/// It takes the place of one with its name, its type, and its address or array's letter. Otherwise a program goes
/// first, so that it can load the rest. Anything else goes after the last `fresh` files, which were saved just
/// before it, but ahead of any older one that LOAD would take for it.
pub fn merged(old: &[u8], new: &[u8], fresh: &[Header]) -> Option<Vec<u8>> {
    let (mut tape, [file]) = (files(old)?, <[_; 1]>::try_from(files(new)?).ok()?);
    let own = header(&file)?;
    let is_rival = |other: Header| (other.file_type, other.name) == (own.file_type, own.name);
    let is_same = |other: Header| match own.file_type {
        FileType::Program => true,
        FileType::Bytes => other.start == own.start,
        FileType::Numbers | FileType::Characters => other.start >> 8 == own.start >> 8,
    };
    let is_stale = |other: Header| !fresh.contains(&other) && other.is_screen() == own.is_screen();
    let find = |tape: &[Vec<Vec<u8>>], test: &dyn Fn(Header) -> bool| {
        tape.iter().position(|file| header(file).is_some_and(|other| is_rival(other) && test(other)))
    };
    let same = find(&tape, &is_same).inspect(|&place| drop(tape.remove(place)));
    let place = same.unwrap_or(if own.file_type == FileType::Program { 0 } else { tape.len() });
    tape.insert(find(&tape, &is_stale).map_or(place, |stale| stale.min(place)), file);
    Tape::new(Family::Spectrum, tape.concat()).to_tap()
}

/// Gives the header that a saved `.tap` starts with.
pub fn first_header(tap: &[u8]) -> Option<Header> {
    header(files(tap)?.first()?)
}

/// Says whether every file of the tape `old` is still in `new`.
pub fn keeps_all(old: &[u8], new: &[u8]) -> bool {
    let is_whole = Tape::from_tap(old).is_ok_and(|tape| tape.warnings().is_empty());
    is_whole && files(old).zip(files(new)).is_some_and(|(old, new)| old.iter().all(|file| new.contains(file)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_names_are_harmless() {
        let names = ["A B.p", "Makefile", "run.sh", "-rf.tap", "com1.BAS"].map(harmless);
        assert_eq!(names, ["A B.p", "Makefile.bin", "run.sh.bin", "_rf.tap", "_com1.BAS"]);
    }

    #[test]
    fn no_save_can_take_a_distinct_name_or_a_backups() {
        for name in [distinct("A*.p"), backup("a.tap", 1)] {
            assert_ne!(harmless(&name), name);
        }
        assert_ne!(distinct("A*.p"), distinct("A/.p"));
    }
}
