#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(sinclair_frontend::source::OpenOptions::default().entries("a", bytes)));
