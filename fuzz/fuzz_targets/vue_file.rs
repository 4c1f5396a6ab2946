//! The reader of `.vue` files.

#![no_main]

#[expect(dead_code, reason = "the other check has a target of its own")]
#[path = "../../compiler/tests/invariants/mod.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| invariants::check_file(&String::from_utf8_lossy(data)));
