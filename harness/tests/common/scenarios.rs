//! Reads and makes scenarios.

use std::path::{Path, PathBuf};

use blocktree::Scenario;
use blocktree_compiler::{Arena, Options};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(relative)
}

pub fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

pub fn scenario_names(folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let names = Vec::from_iter(
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(".json")?.to_owned())),
    );
    assert!(!names.is_empty());
    names
}

pub fn saved(folder: &str, name: &str) -> Scenario {
    Scenario::parse(&read(&format!("{folder}/{name}.json"))).unwrap()
}

pub fn parse(template: &str, states: &str) -> Scenario {
    Scenario {
        template: template.into(),
        states: serde_json::from_str(states).unwrap(),
        ..Scenario::default()
    }
}

/// Gives the scenario its own compiled code, with `right` replaced by `wrong`.
#[track_caller]
pub fn with_render(scenario: Scenario, right: &str, wrong: &str) -> Scenario {
    let code = blocktree_compiler::compile(
        &Arena::new(),
        &scenario.template,
        &Options { exact: true, ..Options::default() },
    )
    .code;
    assert!(code.contains(right), "{code}");
    Scenario { render: Some(code.replace(right, wrong)), ..scenario }
}

pub fn scenario(json: serde_json::Value) -> Scenario {
    serde_json::from_value(json).unwrap()
}
