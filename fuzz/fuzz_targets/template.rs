//! The template parser, and every stage after it. The last byte picks the options.

#![no_main]

#[expect(dead_code, reason = "the other check has a target of its own")]
#[path = "../../compiler/tests/invariants/mod.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((&switches, text)) = data.split_last() {
        invariants::check_template(&String::from_utf8_lossy(text), switches);
    }
});
