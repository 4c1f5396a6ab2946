//! Changing the case of names, and escaping text.

use std::borrow::Cow;

use crate::search::{ascii_name_length, end_of_plain_string};

/// Whether HTML counts the byte as whitespace.
pub const fn is_html_whitespace(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

/// Whether JavaScript's `trim` and `\s` count the character as whitespace.
pub const fn is_js_whitespace(character: char) -> bool {
    (character.is_whitespace() && character != '\u{85}') || character == '\u{feff}'
}

/// JavaScript's `trim`.
pub fn js_trim(text: &str) -> &str {
    text.trim_matches(is_js_whitespace)
}

/// Whether JavaScript's `\w` matches the byte.
pub(crate) const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether Vue takes the text for one identifier. Keywords and most non-ASCII text pass.
#[inline]
pub fn is_simple_identifier(text: &str) -> bool {
    let length = ascii_name_length(text.as_bytes());
    let is_in_name = |it: char| it >= '\u{a0}' || ascii_name_length(&[it as u8]) == 1;
    let is_rest_valid = match text.as_bytes().get(length) {
        None => true,
        Some(byte) => !byte.is_ascii() && text[length..].chars().all(is_in_name),
    };
    is_rest_valid && text.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// `foo-bar` to `fooBar`.
pub fn camelize(name: &str) -> Cow<'_, str> {
    if name.contains('-') { camelized(name).collect() } else { name.into() }
}

/// The characters of [`camelize`].
pub(crate) fn camelized(name: &str) -> impl Iterator<Item = char> {
    let mut rest = name.chars().peekable();
    std::iter::from_fn(move || {
        let character = rest.next()?;
        let word =
            rest.next_if(|&next| character == '-' && next.is_ascii() && is_word_byte(next as u8));
        Some(word.map_or(character, |first| first.to_ascii_uppercase()))
    })
}

/// `fooBar` to `foo-bar`.
pub fn hyphenate(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    let mut hyphenated = String::with_capacity(name.len() + 4);
    for (at, character) in name.char_indices() {
        if character.is_ascii_uppercase() && at > 0 && is_word_byte(name.as_bytes()[at - 1]) {
            hyphenated.push('-');
        }
        hyphenated.push(character);
    }
    hyphenated.to_lowercase().into()
}

/// `foo` to `Foo`.
pub fn capitalize(name: &str) -> String {
    let (first, rest) = capitalized(name);
    first.chain(rest.chars()).collect()
}

/// The capital that [`capitalize`] starts with, and the rest. JavaScript changes one UTF-16 unit,
/// so a character that takes two stays.
pub(crate) fn capitalized(name: &str) -> (impl Iterator<Item = char>, &str) {
    let first = name.chars().next().filter(|first| first.len_utf16() == 1);
    (first.into_iter().flat_map(char::to_uppercase), &name[first.map_or(0, char::len_utf8)..])
}

/// `click` to `onClick`.
pub fn to_handler_key(event: &str) -> String {
    if event.is_empty() { String::new() } else { format!("on{}", capitalize(event)) }
}

/// Text with `&`, `<`, `>` and both quotes as entities.
pub fn escape_html(text: &str) -> Cow<'_, str> {
    let mut escaped = String::new();
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'"' => "&quot;",
            b'&' => "&amp;",
            b'\'' => "&#39;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => continue,
        };
        escaped.extend([&text[copied..at], entity]);
        copied = at + 1;
    }
    if copied == 0 { text.into() } else { (escaped + &text[copied..]).into() }
}

/// Appends what `JSON.stringify` gives for a string.
#[inline]
pub fn push_json_string(out: &mut String, text: &str) {
    out.push('"');
    if end_of_plain_string(text.as_bytes(), b'"').is_some() {
        push_json_escaped(out, text);
    } else {
        out.push_str(text);
    }
    out.push('"');
}

fn push_json_escaped(out: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ..' ' => out.push_str(&format!("\\u{:04x}", character as u32)),
            _ => out.push(character),
        }
    }
}
