//! The reader of another compiler's JavaScript, and the runtime on whatever that code does.

#![no_main]

use blocktree::{Checker, Scenario};

const STATES: &str = r#"[{"a": true, "n": 2, "s": "x", "xs": [1, 2]}, {"a": false, "xs": [2, 3, 1]}, {"a": true, "s": "y"}]"#;

libfuzzer_sys::fuzz_target!(|code: &str| {
    let mut scenario =
        Scenario::parse(&format!(r#"{{"template": "", "states": {STATES}}}"#)).unwrap();
    scenario.render = Some(code.into());
    let mut checker = Checker::default();
    checker.run(&scenario, blocktree::Lane::Block);
    checker.check(&scenario);
});
