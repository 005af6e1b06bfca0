//! The calls that the module makes to the page. `../page/common/module.ts` supplies them.

use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[allow(unsafe_code, reason = "a WebAssembly import can be declared in no other way")]
mod imports {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        pub safe fn now() -> f64;
        pub safe fn sleep(milliseconds: f64);
        pub safe fn inbox_length() -> usize;
        pub safe fn take_inbox(bytes: *mut u8);
        pub safe fn answer(json: *const u8, length: usize);
        pub safe fn notify(json: *const u8, length: usize);
        pub safe fn show(rgba: *const u8, length: usize, width: usize);
        pub safe fn play(samples: *const f32, length: usize, rate: u32);
    }
}

/// Reads the page's clock.
pub fn now() -> Duration {
    Duration::from_secs_f64(imports::now() / 1000.0)
}

/// Gives the browser its turn. This is the one call that waits.
pub fn sleep(time: Duration) {
    imports::sleep(time.as_secs_f64() * 1000.0);
}

/// Takes the request, or after that whatever the user has done since the last call.
pub fn receive<T: DeserializeOwned>() -> Result<T> {
    let mut json = vec![0; imports::inbox_length()];
    imports::take_inbox(json.as_mut_ptr());
    Ok(serde_json::from_slice(&json)?)
}

/// Answers the request.
pub fn answer(value: &Value) {
    let json = value.to_string();
    imports::answer(json.as_ptr(), json.len());
}

/// Tells the page of something that has happened during play.
pub fn notify(notice: &Value) {
    let json = notice.to_string();
    imports::notify(json.as_ptr(), json.len());
}

/// Shows a picture.
pub fn show(rgba: &[[u8; 4]], width: usize) {
    imports::show(rgba.as_flattened().as_ptr(), size_of_val(rgba), width);
}

/// Plays these samples after the last.
pub fn play(samples: &[f32], rate: u32) {
    imports::play(samples.as_ptr(), samples.len(), rate);
}
