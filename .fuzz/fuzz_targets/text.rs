#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sinclair_fuzz::text(bytes));
