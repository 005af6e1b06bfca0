//! Tells the linker what the program needs on Windows and on Linux.

use std::env::var;
use std::path::Path;
use std::process::Command;

/// The main thread has this much stack on Linux and macOS. On Windows it would have 1 or 2 MiB.
const STACK: usize = 8 << 20;

/// Linux maps code 64 KiB at a time, so the megabyte that every run calls would bring in five if it lay scattered.
/// This script puts it together.
const ORDER: &str = "src/start_up.ld";

fn main() {
    println!("cargo::rerun-if-changed={ORDER}");
    let flag = match (&*setting("CARGO_CFG_TARGET_OS"), &*setting("CARGO_CFG_TARGET_ENV"), &*setting("PROFILE")) {
        ("windows", "msvc", _) => Some(format!("/STACK:{STACK}")),
        ("windows", ..) => Some(format!("-Wl,--stack,{STACK}")),
        ("linux", _, "release") => Some(format!("-T{}/{ORDER}", setting("CARGO_MANIFEST_DIR"))).filter(|it| links(it)),
        _ => None,
    };
    if let Some(flag) = flag {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}

fn setting(name: &str) -> String {
    var(name).unwrap_or_default()
}

/// Says whether an empty program can be linked with `flag`. Some linkers, such as mold, take no such script.
fn links(flag: &str) -> bool {
    let source = Path::new(&setting("OUT_DIR")).join("empty.rs");
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).args(["--out-dir", &setting("OUT_DIR"), "--target", &setting("TARGET")]);
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}"))).arg(format!("-Clink-arg={flag}"));
    std::fs::write(source, "fn main() {}").and_then(|()| rustc.status()).is_ok_and(|status| status.success())
}
