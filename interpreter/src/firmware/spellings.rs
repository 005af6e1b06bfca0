//! The keywords' spellings, laid out in the ROM area for the programs that look them up there.

use sinclair_language::charset::{self, QUOTE_IMAGE};
use sinclair_language::keyword::{Keyword, keywords};
use sinclair_language::profile::Profile;
use sinclair_machine::{Family, Model};

use crate::store::Store;

/// This is set on the last character of each.
const END: u8 = 0x80;
/// The 128 has the spellings of SPECTRUM and PLAY elsewhere.
const KEPT_APART: [u8; 2] = [163, 164];

fn start(model: Model) -> u16 {
    Profile::of(model).addresses.spellings
}

/// Gives the spellings, after a question mark that stands for any code without one.
fn table(model: Model) -> impl Iterator<Item = Vec<u8>> {
    let codes: Vec<u8> = match model.family() {
        Family::Zx81 => (QUOTE_IMAGE..=255).chain(64..=66).collect(),
        Family::Spectrum => keywords(model).map(|entry| entry.0).filter(|code| !KEPT_APART.contains(code)).collect(),
    };
    std::iter::once(0).chain(codes).map(move |code| {
        let unspelt = if code == QUOTE_IMAGE { "\"\"" } else { "?" };
        let text = Keyword::from_code(model, code).and_then(|keyword| keyword.spelling(model)).unwrap_or(unspelt);
        let mut bytes: Vec<u8> = text.chars().filter_map(|letter| charset::code(model.family(), letter)).collect();
        bytes.last_mut().into_iter().for_each(|last| *last |= END);
        bytes
    })
}

pub(crate) fn provide(store: &mut Store) {
    let bytes: Vec<u8> = table(store.model()).flatten().collect();
    store.machine.provide(start(store.model()), &bytes);
}

/// Gives where a spelling lies, counting from 0 after the question mark. Beyond the last, it is that mark.
pub(crate) fn address(model: Model, place: u8) -> u16 {
    let lengths: Vec<u16> = table(model).map(|bytes| bytes.len() as u16).collect();
    start(model) + lengths[..lengths.len() - 1].get(..=place.into()).unwrap_or_default().iter().sum::<u16>()
}
