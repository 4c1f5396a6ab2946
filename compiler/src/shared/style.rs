//! The text of a `style` attribute.

use std::borrow::Cow;

use super::{hyphenate, js_trim, order_as_object};

/// The declarations of a `style` attribute, in the order of the object that Vue makes of them.
pub fn parse_string_style(css: &str) -> Vec<(Cow<'_, str>, Cow<'_, str>)> {
    match without_comments(css) {
        Cow::Borrowed(css) => declarations(css, Cow::Borrowed),
        Cow::Owned(css) => declarations(&css, |text| text.to_owned().into()),
    }
}

/// Appends `name:value;` as `stringifyStyle` does for one property of a style object.
pub fn push_style_declaration(out: &mut String, name: &str, value: &str) {
    let name = if name.starts_with("--") { name.into() } else { hyphenate(name) };
    if ["webkit-", "moz-", "ms-"].iter().any(|vendor| name.starts_with(vendor)) {
        out.push('-');
    }
    out.extend([&name, ":", value, ";"]);
}

fn declarations<'css, 'out>(
    css: &'css str,
    keep: impl Fn(&'css str) -> Cow<'out, str>,
) -> Vec<(Cow<'out, str>, Cow<'out, str>)> {
    // A semicolon counts unless the next bracket is a closing one, which is easiest seen backwards.
    let mut is_in_brackets = false;
    let ends_declaration = |character| {
        is_in_brackets = character == ')' || (is_in_brackets && character != '(');
        character == ';' && !is_in_brackets
    };
    let mut found: Vec<_> = css
        .rsplit(ends_declaration)
        .filter_map(|declaration| declaration.split_once(':'))
        .filter(|(name, value)| !value.is_empty() && js_trim(name) != "__proto__")
        .map(|(name, value)| (keep(js_trim(name)), keep(js_trim(value))))
        .collect();
    found.reverse();
    order_as_object(&mut found);
    found
}

fn without_comments(css: &str) -> Cow<'_, str> {
    let Some(last_close) = css.rfind("*/") else { return css.into() };
    let bytes = css.as_bytes();
    let mut kept = String::new();
    let mut unclosed_quotes = Vec::new();
    let (mut at, mut copied) = (0, 0);
    while at + 2 <= last_close {
        match bytes[at] {
            b'\\' => at += 1,
            quote @ (b'"' | b'\'') if !unclosed_quotes.contains(&quote) => {
                match closing_quote(bytes, at) {
                    Some(close) => at = close,
                    None => unclosed_quotes.push(quote),
                }
            }
            b'/' if bytes[at + 1] == b'*' => {
                kept.push_str(&css[copied..at]);
                at += css[at + 2..].find("*/").map_or(0, |length| length + 3);
                copied = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    (kept + &css[copied..]).into()
}

fn closing_quote(css: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    while *css.get(at)? != css[open] {
        at += if css[at] == b'\\' { 2 } else { 1 };
    }
    Some(at)
}
