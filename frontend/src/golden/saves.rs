//! Describes a file that a program has saved.

use sha1_smol::Sha1;
use sinclair_interpreter::Tape;
use sinclair_machine::{Family, Model};

use super::log::digest;

/// A saved program counts by its start and its variables. Its lines would change with every edit, and a ZX81's
/// system variables with the time.
pub fn describe(model: Model, name: &str, bytes: &[u8]) -> String {
    let tape = if model.family() == Family::Zx81 { Tape::from_p(bytes) } else { Tape::from_tap(bytes) };
    let name = name.escape_debug();
    let Some(file) = tape.ok().and_then(|tape| tape.files(model).pop()) else {
        return format!("{name}: {} bytes, digest {}", bytes.len(), digest(&Sha1::from(bytes)));
    };
    match file.program {
        Some(program) => {
            format!("{name}: {}, variables {}", file.description, digest(&Sha1::from(program.variables())))
        }
        None => format!("{name}: {}, digest {}", file.description, digest(&Sha1::from(bytes))),
    }
}
