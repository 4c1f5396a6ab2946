//! The lines of `compile --json`.

use blocktree::message::{Message, Severity, printable_json};
use blocktree_compiler::{BindingMetadata, BindingType, line_columns};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::Compiled;
use crate::commands::input::Input;

/// The fields after `path` and `code`.
#[derive(serde::Serialize)]
struct Details<'l> {
    #[serde(skip_serializing_if = "str::is_empty")]
    preamble: &'l str,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<&'l RawValue>,
    diagnostics: Vec<Diagnostic<'l>>,
}

#[derive(serde::Serialize)]
struct Diagnostic<'l> {
    code: &'l str,
    severity: &'static str,
    message: &'l str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'l str>,
    line: u32,
    column: u32,
}

/// The code goes past serde, which would take a third as long to escape it as compiling takes.
pub fn line(input: &Input, compiled: &Compiled) -> String {
    let code = compiled.code.as_deref();
    let mut line = String::with_capacity(code.map_or(0, str::len) * 5 / 4 + 256);
    line.push_str(r#"{"path":"#);
    push_string(&mut line, &input.name());
    line.push_str(r#","code":"#);
    match code {
        Some(code) => push_string(&mut line, code),
        None => line.push_str("null"),
    }
    let details = serde_json::to_string(&details(compiled)).expect("results are plain data");
    line.extend([",", &details[1..], "\n"]);
    printable_json(line)
}

/// Vue's `bindingMetadata`, in the order of the names.
pub fn bindings(metadata: Option<&BindingMetadata>) -> String {
    let mut object = json!({});
    for (name, binding) in metadata.iter().flat_map(|it| &it.bindings) {
        object[name] = binding.name().into();
        if let BindingType::PropsAliased(prop) = binding {
            object["__propsAliases"][name] = Json::from(&**prop);
        }
    }
    if metadata.is_some_and(|it| it.is_plain_script) {
        object["__isScriptSetup"] = false.into();
    }
    object.sort_all_objects();
    format!("{object:#}")
}

fn push_string(line: &mut String, mut text: &str) {
    line.push('"');
    while !text.is_empty() {
        // The library reserves six times the length of what it gets.
        let (piece, rest) = text.split_at(text.floor_char_boundary(16 << 10));
        let quoted = json_escape_simd::escape(piece);
        line.push_str(&quoted[1..quoted.len() - 1]);
        text = rest;
    }
    line.push('"');
}

fn details<'l>(compiled: &'l Compiled) -> Details<'l> {
    let starts =
        compiled.messages.iter().map(|it| it.labels.first().map_or(0, |label| label.range.start));
    let positions = line_columns(&compiled.text, starts);
    let diagnostic = |(message, (line, column)): (&'l Message, (u32, u32))| Diagnostic {
        code: message.code.as_deref().unwrap_or("UNREADABLE_INPUT"),
        severity: if message.severity == Severity::Error { "error" } else { "warning" },
        message: &message.title,
        hint: message.help.as_deref(),
        line: line + 1,
        column: column + 1,
    };
    Details {
        preamble: &compiled.preamble,
        map: compiled.map.as_deref().and_then(|map| serde_json::from_str(map).ok()),
        diagnostics: compiled.messages.iter().zip(positions).map(diagnostic).collect(),
    }
}
