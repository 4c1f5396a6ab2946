//! Changing the case of names, and escaping text.

use std::borrow::Cow;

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

/// Whether the byte is a letter, a digit, `_` or `$`.
#[inline]
pub(crate) const fn is_ascii_name_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 0x80 {
            table[byte as usize] = is_word_byte(byte) || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

/// Whether Vue takes the text for one identifier. Keywords and most non-ASCII text pass.
#[inline]
pub fn is_simple_identifier(text: &str) -> bool {
    let is_rest_valid = match text.bytes().position(|byte| !is_ascii_name_byte(byte)) {
        None => true,
        Some(at) if text.as_bytes()[at].is_ascii() => false,
        Some(at) => text[at..].chars().all(|it| it >= '\u{a0}' || is_ascii_name_byte(it as u8)),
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
    capitalized(name.chars()).collect()
}

/// The characters of [`capitalize`]. JavaScript changes one UTF-16 unit, so half of a pair stays.
pub(crate) fn capitalized(mut name: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    let first = name.next();
    let upper = first.filter(|it| it.len_utf16() == 1).into_iter().flat_map(char::to_uppercase);
    upper.chain(first.filter(|it| it.len_utf16() == 2)).chain(name)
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
    let needs_escape = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    out.push('"');
    // Without an early exit this loop is vectorised, and nearly all strings need no escape.
    if text.bytes().fold(false, |found, byte| found | needs_escape(byte)) {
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
