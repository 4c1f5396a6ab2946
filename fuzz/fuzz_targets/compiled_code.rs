//! The reader of another compiler's JavaScript, and the runtime on whatever that code does.

#![no_main]

use blocktree::{Checker, Scenario};

/// It has the names that the cases of `blocktree fuzz` use most, so that their code gets far.
const STATES: &str = r#"[
    {"a": true, "b": true, "c": false, "k": 1, "n": 2, "s": "x", "t": "y", "f": {"$function": "f"},
     "xs": [1, 2], "ys": [3], "rows": [{"id": 1, "label": "x", "on": true}, {"id": 2, "label": "y"}]},
    {"a": false, "k": 2, "xs": [2, 3, 1], "rows": [{"id": 2, "label": "y"}]},
    {"a": true, "b": false, "c": true, "n": 0, "s": "y", "ys": []}
]"#;

libfuzzer_sys::fuzz_target!(|code: &str| {
    let mut scenario =
        Scenario::parse(&format!(r#"{{"template": "", "states": {STATES}}}"#)).unwrap();
    scenario.render = Some(code.into());
    let mut checker = Checker::default();
    checker.run(&scenario, blocktree::Lane::Block);
    checker.check(&scenario);
});
