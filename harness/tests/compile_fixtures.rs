//! The compiler's output beside Vue's. `tools/conformance/compiler` writes the expected text.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// What `blocktree compile` gives for the input of one fixture, laid out as the fixture is.
fn actual(input: &str, folder: &Path) -> String {
    let (flags, template) = match input.strip_prefix("flags: ") {
        Some(rest) => rest.split_once('\n').unwrap(),
        None => ("", input),
    };
    let template = serde_json::from_str(template).unwrap_or_else(|_| template.to_owned());
    let path = folder.join("fixture.html");
    fs::write(&path, template).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_blocktree"));
    let output = command
        .args(["compile", "--exact", "--json"])
        .args(flags.split_whitespace())
        .arg(path)
        .output()
        .unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let diagnostics = result["diagnostics"].as_array().unwrap().iter().map(|it| {
        format!("{} {} {}:{}\n", text(&it["severity"]), text(&it["code"]), it["line"], it["column"])
    });
    diagnostics.chain([text(&result["preamble"]), text(&result["code"])]).collect()
}

fn check(fixtures: &str) {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = format!("\n\n{}", fixtures.trim_end());
    let cases: Vec<_> = fixtures.split("\n\n=== ").skip(1).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let (name, rest) = case.split_once('\n').unwrap();
        let (input, expected) =
            rest.split_once("\n--- Vue\n").expect("the fixture has Vue's output");
        let actual = actual(input, folder.path());
        assert!(actual == expected, "{name}\n--- Vue\n{expected}\n--- ours\n{actual}");
    }
}

macro_rules! fixture_files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("fixtures/", stringify!($name), ".txt")));
        }
    )*};
}

fixture_files!(bindings errors expressions html options server statics structure);
