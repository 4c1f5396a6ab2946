//! `(value, key, index) in source`, which is no JavaScript.

use super::Parser;
use crate::Span;
use crate::ast::ForExpression;
use crate::expression::Goal;
use crate::shared::{is_js_whitespace, js_trim};

impl<'a> Parser<'a> {
    /// The parts of `code`, the value of a `v-for` that stands at `span`.
    pub(super) fn for_expression(
        &mut self,
        code: &'a str,
        span: Span,
    ) -> Option<&'a ForExpression<'a>> {
        let (aliases, source) = split_at_keyword(code)?;
        let [value, key, index] = split_aliases(aliases);
        let written = self.slice(span);
        let mut part = |text: &'a str, goal| {
            let start = text.as_ptr().addr() - code.as_ptr().addr();
            let [start, end] = [start, start + text.len()].map(|it| as_written(it, code, written));
            (!text.is_empty())
                .then(|| self.expression(text, Span::new(start, end).shifted(span.start), goal))
        };
        // This is the order in which Vue reports their errors.
        let source = part(source, Goal::Expression)?;
        let [key, index, value] = [key, index, value].map(|alias| part(alias, Goal::Params));
        Some(self.arena.alloc(ForExpression { source, aliases: [value, key, index] }))
    }
}

/// The offset in `written` that Vue takes for `offset` in `decoded`. It counts UTF-16 units and
/// forgets the entities, so after one the place is only near.
fn as_written(offset: usize, decoded: &str, written: &str) -> usize {
    if std::ptr::eq(decoded, written) {
        return offset;
    }
    let mut units = decoded[..offset].encode_utf16().count();
    let is_reached = |character: char| {
        let is_reached = units == 0;
        units = units.saturating_sub(character.len_utf16());
        is_reached
    };
    written.find(is_reached).unwrap_or(written.len())
}

/// The text on both sides of the first `in` or `of` that has whitespace around it.
fn split_at_keyword(code: &str) -> Option<(&str, &str)> {
    let keywords =
        code.as_bytes().windows(2).enumerate().filter(|(_, it)| matches!(*it, b"in" | b"of"));
    let (before, after) =
        keywords.map(|(at, _)| (&code[..at], &code[at + 2..])).find(|(before, after)| {
            before.ends_with(is_js_whitespace) && after.starts_with(is_js_whitespace)
        })?;
    Some((js_trim(before), js_trim(after)))
}

/// The value, the key and the index. Only the last two commas after any `}` or `]` separate them.
fn split_aliases(bracketed: &str) -> [&str; 3] {
    let aliases = bracketed.strip_prefix('(').unwrap_or(bracketed);
    let aliases = js_trim(aliases.strip_suffix(')').unwrap_or(aliases));
    // Vue finds their place by a search, which in `((` stops too early.
    let aliases = bracketed.get(..aliases.len()).filter(|&it| it == aliases).unwrap_or(aliases);
    let nothing = &aliases[..0];
    let parts = match split_last(aliases) {
        None => [aliases, nothing, nothing],
        Some((front, last)) => match split_last(front) {
            None => [front, last, nothing],
            Some((value, key)) => [value, key, last],
        },
    };
    parts.map(js_trim)
}

fn split_last(aliases: &str) -> Option<(&str, &str)> {
    let at = aliases.rfind([',', '}', ']'])?;
    Some((&aliases[..at], aliases[at..].strip_prefix(',')?))
}
