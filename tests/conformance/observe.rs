//! What is compared after a run, in the form in which it was recorded from the ROM.

use serde_json::{Value, json};
use sinclair_interpreter::{End, Interpreter, Script};
use sinclair_machine::Family;

/// Name, address and size.
type Variable = (&'static str, usize, usize);

const ZX81: &[Variable] = &[("RAMTOP", 16388, 2), ("D_FILE", 16396, 2), ("SEED", 16434, 2), ("COORDS", 16438, 2)];
/// The edit line, or a collapsed display file, moves these.
const ZX81_MOVABLE: &[Variable] = &[("VARS", 16400, 2), ("E_LINE", 16404, 2)];
const ZX81_RUNNING: &[Variable] =
    &[("DF_CC", 16398, 2), ("DF_SZ", 16418, 1), ("PR_CC", 16440, 1), ("S_POSN", 16441, 2)];
#[rustfmt::skip]
const SPECTRUM: &[Variable] = &[
    ("CHARS", 23606, 2), ("BORDCR", 23624, 1), ("VARS", 23627, 2), ("PROG", 23635, 2), ("E_LINE", 23641, 2),
    ("SEED", 23670, 2), ("UDG", 23675, 2), ("COORDS", 23677, 2), ("ATTR_P", 23693, 1), ("MASK_P", 23694, 1),
    ("RAMTOP", 23730, 2),
];
const SPECTRUM_RUNNING: &[Variable] = &[("DF_SZ", 23659, 1), ("DF_CC", 23684, 2), ("S_POSN", 23688, 2)];

pub fn observe(interpreter: &Interpreter<Script>, end: End) -> Value {
    let memory = interpreter.dump_memory();
    let number =
        |address: usize, size| memory[address..][..size].iter().rfold(0, |sum, &byte| sum * 256 + usize::from(byte));
    let between = |start: usize, end: usize| memory.get(start..end).unwrap_or_default();
    let when = |condition: bool, variables: &'static [Variable]| if condition { variables } else { &[] };
    let family = interpreter.machine().model().family();
    let (df_sz, vars, e_line, program, system) = match family {
        Family::Zx81 => {
            let system = [
                ZX81,
                when(end != End::Waiting && memory[16389] >= 77, ZX81_MOVABLE),
                when(end == End::Limit, ZX81_RUNNING),
            ];
            (16418, 16400, 16404, between(16509, number(16396, 2)), system.concat())
        }
        Family::Spectrum => (
            23659,
            23627,
            23641,
            between(number(23635, 2), number(23627, 2)),
            [SPECTRUM, when(end == End::Limit, SPECTRUM_RUNNING)].concat(),
        ),
    };
    let height = 24 - if end == End::Waiting { number(df_sz, 1) } else { 0 };
    let mut observed = json!({
        "end": end.name(),
        "report": (end == End::Report).then(|| interpreter.report().map_or("", |reported| &reported.text)),
        "statements": interpreter.statements(),
        "seconds": interpreter.seconds(),
        "printer": interpreter.machine().printer.rows(),
        "screen": interpreter.screen().into_iter().take(height).collect::<Vec<_>>(),
        "program": digest(program),
        "variables": between(number(vars, 2), number(e_line, 2)).iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
        "system": Value::from_iter(system.iter().map(|&(name, address, size)| (name, number(address, size)))),
    });
    if family == Family::Spectrum {
        let runs = memory[22528..][..32 * height].chunk_by(|a, b| a == b);
        observed["attributes"] =
            runs.map(|run| format!("{}x{}", run[0], run.len())).collect::<Vec<_>>().join(" ").into();
        observed["graphics"] = digest(&drawn_cells(&memory, height)).into();
    }
    observed
}

pub fn digest(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()[..12].to_owned()
}

/// The cells that are no character of the font, its inverse or a block graphic.
fn drawn_cells(memory: &[u8], height: usize) -> Vec<u8> {
    let is_block =
        |half: &[u8]| [0x00, 0x0F, 0xF0, 0xFF].contains(&half[0]) && half.iter().all(|&bits| bits == half[0]);
    let is_text = |cell: &[u8; 8]| {
        cell.chunks(4).all(is_block)
            || memory[15616..16384].chunks(8).any(|glyph| glyph == cell || glyph == cell.map(|bits| !bits))
    };
    let cell = |index: usize| std::array::from_fn(|line| memory[16384 + index / 256 * 2048 + line * 256 + index % 256]);
    (0..32 * height).map(cell).filter(|cell| !is_text(cell)).flatten().collect()
}
