//! SARIF 2.1.0, which code scanning reads.

use std::collections::BTreeSet;

use blocktree::message::{printable, printable_json};
use blocktree::policy::Rule;
use blocktree::results::{Diagnostic, LabelResult};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::{in_checkout, text};

/// The result for a diagnostic of the file at `path`.
pub fn result(diagnostic: &Diagnostic, path: &str) -> Json {
    let related = diagnostic.labels.iter().zip(0..).skip(1).map(|(label, id)| {
        json!({ "id": id, "physicalLocation": location(label), "message": message(&label.caption) })
    });
    let first = diagnostic.labels.first();
    json!({
        "ruleId": Rule::of(diagnostic).map(Rule::name).or(diagnostic.original.code.as_deref()).unwrap_or("invalid-input"),
        "level": diagnostic.severity,
        "message": message(&text(diagnostic)),
        "locations": [{ "physicalLocation": first.map_or_else(|| file(path), location) }],
        "relatedLocations": Vec::from_iter(related),
    })
}

/// The whole log.
pub fn log(results: Vec<Json>) -> String {
    let ids = BTreeSet::from_iter(results.iter().filter_map(|it| it["ruleId"].as_str()));
    let rules = Vec::from_iter(ids.into_iter().map(|id| match id.parse::<Rule>() {
        Ok(rule) => json!({ "id": id, "shortDescription": { "text": rule.title() }, "help": { "text": rule.help(), "markdown": rule.explain() } }),
        Err(_) => json!({ "id": id }),
    }));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "blocktree", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    });
    printable_json(format!("{log:#}\n"))
}

fn file(path: &str) -> Json {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    json!({ "artifactLocation": { "uri": utf8_percent_encode(&in_checkout(path), RESERVED).to_string() } })
}

fn location(label: &LabelResult) -> Json {
    let mut location = file(&label.path);
    location["region"] = json!({ "startLine": label.line, "startColumn": label.column, "endLine": label.end_line, "endColumn": label.end_column });
    location
}

/// In SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link.
fn message(text: &str) -> Json {
    let mut text = printable(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}
