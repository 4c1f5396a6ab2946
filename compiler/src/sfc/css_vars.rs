//! The `v-bind()` of `<style>` blocks, which server code writes onto root elements.

use indexmap::IndexSet;

use super::Block;
use crate::shared::js_trim;

/// The object for [`Options::ssr_css_vars`](crate::Options), if the styles bind anything.
pub(super) fn object(styles: &[Block<'_>], id: &str, development: bool) -> Option<String> {
    let styles = Vec::from_iter(styles.iter().map(|style| without_comments(style.content)));
    let bound = IndexSet::<_>::from_iter(styles.iter().flat_map(|css| bindings(css)));
    let property = |code: &&str| {
        let name = if development { readable_name(id, code) } else { hashed_name(id, code) };
        format!("\":--{name}\": ({code})")
    };
    let properties = Vec::from_iter(bound.iter().map(property));
    (!properties.is_empty()).then(|| format!("{{\n  {}\n}}", properties.join(",\n  ")))
}

/// Takes out the comments of CSS and of its preprocessors, but nothing in strings and in `url()`.
fn without_comments(mut css: &str) -> String {
    let mut kept = String::new();
    while let Some(first) = css.chars().next() {
        let until =
            |from: usize, end: &[char]| css[from..].find(end).map_or(css.len(), |at| from + at);
        let is_url = css.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("url("));
        let (length, is_kept) = match first {
            '/' if css.starts_with("/*") => {
                (css[2..].find("*/").map_or(css.len(), |at| at + 4), false)
            }
            '/' if css.starts_with("//") => (until(0, &['\n', '\r']), false),
            '"' | '\'' => (css.ceil_char_boundary(until(1, &[first, '\n', '\r']) + 1), true),
            '\\' => (css.ceil_char_boundary(2), true),
            _ if is_url => (until(0, &[')', '"', '\'']), true),
            _ => (first.len_utf8(), true),
        };
        kept.push_str(if is_kept { &css[..length] } else { "" });
        css = &css[length..];
    }
    kept
}

/// The code inside each `v-bind()`.
fn bindings(mut css: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let inside = loop {
            css = css.split_once("v-bind")?.1;
            if let Some(inside) = css.trim_start().strip_prefix('(') {
                break inside;
            }
        };
        let (mut depth, mut quote) = (0, None);
        let end = inside.find(|it| {
            match (quote, it) {
                (None, '"' | '\'') => quote = Some(it),
                (None, '(') => depth += 1,
                (None, ')') => depth -= 1,
                _ => quote = quote.filter(|&open| open != it),
            }
            depth < 0
        })?;
        css = &inside[end..];
        let code = js_trim(&inside[..end]);
        let unquoted = |quote| code.strip_prefix(quote)?.strip_suffix(quote);
        Some(unquoted('\'').or(unquoted('"')).unwrap_or(code))
    })
}

fn readable_name(id: &str, code: &str) -> String {
    let mut name = format!("{id}-");
    for character in code.chars() {
        let is_special =
            character == ' ' || (character.is_ascii_punctuation() && !"-_".contains(character));
        name.push_str(match character {
            '"' => r"\\\",
            _ if is_special => r"\\",
            _ => "",
        });
        name.push(character);
    }
    name
}

/// The name that Vue's style compiler gives the variable: the `hash-sum` of a string.
fn hashed_name(id: &str, code: &str) -> String {
    let fold = |hash: i64, text: &str| {
        let step = |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit));
        let hash = i64::from(text.encode_utf16().fold(hash as i32, step));
        if hash < 0 { hash * -2 } else { hash }
    };
    let hash = format!(
        "{:08x}",
        ["[object String]", "string", &[id, code].concat()].into_iter().fold(0, fold)
    );
    if hash.starts_with(|it: char| it.is_ascii_digit()) { format!("v{hash}") } else { hash }
}
