//! The scenario reader, and the check of whatever it accepts.

#![no_main]

use blocktree::{Checker, Scenario};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let messages = match Scenario::parse(json) {
        Err(message) => vec![*message],
        Ok(scenario) => {
            assert_eq!(Scenario::parse(&scenario.to_json()).ok().as_ref(), Some(&scenario));
            let findings = Checker::default().check(&scenario).findings;
            findings
                .iter()
                .map(|finding| finding.message(|place| scenario.locate(json, place)))
                .collect()
        }
    };
    messages.iter().for_each(|message| drop(message.render("scenario.json", json)));
});
