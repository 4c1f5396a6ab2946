//! The text form of a value that `docs/scenarios.md` calls its description.

use super::{FunctionKind, Value};

/// Values nested deeper than this are left out, so a cycle ends.
const MAX_DEPTH: usize = 8;

/// A short text that is the same for equal values, whichever page they come from.
pub fn describe(value: Value<'_>) -> String {
    let mut text = String::with_capacity(64);
    write(&mut text, value, 0);
    text
}

/// Appends the descriptions of `values`, with commas between them.
pub fn write_descriptions<'a>(text: &mut String, values: impl IntoIterator<Item = Value<'a>>) {
    write_list(text, values, 0);
}

fn write_list<'a>(text: &mut String, values: impl IntoIterator<Item = Value<'a>>, depth: usize) {
    for (index, value) in values.into_iter().enumerate() {
        separate(text, index);
        write(text, value, depth);
    }
}

fn separate(text: &mut String, index: usize) {
    if index > 0 {
        text.push_str(", ");
    }
}

fn needs_escapes(text: &str) -> bool {
    // With no early exit, many bytes are tested at once.
    text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
}

fn write(text: &mut String, value: Value<'_>, depth: usize) {
    match value {
        Value::Undefined => text.push_str("undefined"),
        Value::Null => text.push_str("null"),
        Value::Boolean(&boolean) => text.push_str(if boolean { "true" } else { "false" }),
        Value::Number(number) => text.push_str(ryu_js::Buffer::new().format(number.get())),
        Value::String(string) if !needs_escapes(string) => {
            text.push('"');
            text.push_str(string);
            text.push('"');
        }
        Value::String(string) => text.push_str(&serde_json::Value::from(*string).to_string()),
        Value::Object(object) if object.is_vues() => {
            text.push_str("object");
        }
        // Values that share their parts can be exponentially larger as text.
        Value::Array(_) | Value::Object(_)
            if depth >= MAX_DEPTH || text.len() > crate::limits::STRING_LENGTH =>
        {
            text.push('…');
        }
        Value::Array(array) => {
            text.push('[');
            write_list(text, array.iter(), depth + 1);
            text.push(']');
        }
        Value::Object(object) => {
            let mut entries: smallvec::SmallVec<[_; 8]> = object.iter().collect();
            // The first bytes mostly decide, with no call of `memcmp`.
            entries.sort_unstable_by_key(|&(key, _)| (key.bytes().next(), key));
            text.push('{');
            for (index, (key, value)) in entries.into_iter().enumerate() {
                separate(text, index);
                text.push_str(key);
                text.push_str(": ");
                write(text, value, depth + 1);
            }
            text.push('}');
        }
        Value::Function(function) if let FunctionKind::Host(function) = function.kind => {
            text.push_str(function.name())
        }
        Value::Opaque(path) => text.push_str(path),
        Value::VNode(_) => text.push_str("vnode"),
        _ => text.push_str(value.type_of()),
    }
}
