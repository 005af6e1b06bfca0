//! The machines and the examples that the page offers.

use serde_json::{Value, json};
use sinclair_frontend::project::Project;
use sinclair_language::charset::{self, FIRST_UDG, INVERSE, UDG_COUNT};
use sinclair_machine::{Family, Keys, Machine, Model};
use sinclair_programs::{DEMOS, Demo};

/// A first visitor sees this one running.
const WELCOME: Demo = Demo { name: "welcome", listing: include_str!("../welcome.bas") };

/// These are the keys that (CAPS) SHIFT makes into editing keys, each with its label and its name in a browser.
const EDITING_KEYS: [(char, &str, &str); 7] = [
    ('1', "EDIT", "F4"),
    ('5', "←", "ArrowLeft"),
    ('6', "↓", "ArrowDown"),
    ('7', "↑", "ArrowUp"),
    ('8', "→", "ArrowRight"),
    ('9', "GFX", "F2"),
    ('0', "DEL", "Backspace"),
];

/// Lists the examples.
pub fn examples() -> Value {
    let example = |demo: &Demo| {
        let project = Project::of_text(demo.file(), demo.listing.to_owned());
        let (title, about) = demo.heading();
        json!({"title": title, "about": about, "machine": demo.machine(), "project": project})
    };
    [WELCOME].iter().chain(DEMOS).map(example).collect()
}

/// Describes every machine.
pub fn machines() -> Value {
    Model::ALL.iter().copied().map(machine).collect()
}

/// Describes a machine, with its graphics characters and what its shift keys give.
pub fn machine(model: Model) -> Value {
    let family = model.family();
    let (mut caps, symbol) = (symbols(family, Keys::SHIFT), symbols(family, Keys::SYMBOL_SHIFT));
    for (key, label, name) in EDITING_KEYS {
        caps[key.to_string()] = json!({"label": label, "key": name});
    }
    if family == Family::Spectrum {
        caps[" "] = json!({"label": "BREAK", "key": "Escape"});
    }
    json!({
        "name": model.name(),
        "title": model.title(),
        "family": if family == Family::Zx81 { "zx81" } else { "spectrum" },
        "graphics": graphics(family),
        "caps": caps,
        "symbol": symbol,
    })
}

/// Gives the symbol that each key types with `shift`.
fn symbols(family: Family, shift: Keys) -> Value {
    let found = (' '..='~').chain(['£']).filter(|symbol| !symbol.is_alphanumeric()).filter_map(|symbol| {
        let keys = Keys::typing(family, symbol).filter(|keys| keys.contains(shift))?;
        let mut legends = ('a'..='z').chain('0'..='9').chain([' ', '.']);
        let legend = legends.find(|&legend| Keys::typing(family, legend) == Some(keys.without(shift)))?;
        Some((legend, json!({"label": symbol, "key": symbol})))
    });
    found.collect()
}

fn graphics(family: Family) -> Vec<Value> {
    let codes: Vec<u8> = match family {
        Family::Zx81 => (1..=10).chain(INVERSE..INVERSE + 64).collect(),
        Family::Spectrum => (charset::COPYRIGHT..FIRST_UDG + UDG_COUNT).collect(),
    };
    // The ZX81's font has all of the Spectrum's block graphics too.
    let zx81 = Machine::new(Model::Zx81, 1);
    let rows = |text: &str| {
        let code = (0..=u8::MAX).find(|&code| charset::text(Family::Zx81, code) == Some(text))?;
        let rows: [u8; 8] = zx81.memory.array(Model::Zx81.font_address() + u16::from(code & !INVERSE) * 8);
        Some(rows.map(|bits| if code & INVERSE == 0 { bits } else { !bits }))
    };
    let graphic = |code| {
        let text = charset::text(family, code)?;
        Some(json!({"text": text, "label": format!("{text}, code {code}"), "rows": rows(text)}))
    };
    codes.into_iter().filter_map(graphic).collect()
}
