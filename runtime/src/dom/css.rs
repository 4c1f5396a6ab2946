//! The declarations of a `style` attribute. Names and values are kept as they are written.

use std::borrow::Cow;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::css_value::is_refused;
use crate::js::same_text;

const IMPORTANT: &str = "!important";

/// Past this many declarations, names are found through a table.
const SCAN_LIMIT: usize = 16;

/// An element's `style`.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    /// A removed declaration stays, with an empty value.
    list: SmallVec<[Declaration<'a>; 6]>,
    positions: FxHashMap<Cow<'a, str>, usize>,
    /// Whether the attribute must be written again.
    pub has_changed: bool,
    /// The last value that was refused while its property had another.
    pub refused: Option<&'a str>,
}

struct Declaration<'a> {
    name: Cow<'a, str>,
    value: &'a str,
    is_important: bool,
}

impl<'a> Declarations<'a> {
    pub fn parse(mut text: &'a str) -> Self {
        let mut declarations = Self::default();
        while !text.is_empty() {
            let end = declaration_end(text).unwrap_or(text.len());
            let declaration = skip_comments(&text[..end]);
            if let Some(colon) = declaration.bytes().position(|byte| byte == b':')
                && let value = declaration[colon + 1..].trim_ascii()
                && !value.is_empty()
            {
                declarations.put(declaration[..colon].trim_ascii().into(), value);
            }
            text = text.get(end + 1..).unwrap_or_default();
        }
        declarations.has_changed = false;
        declarations
    }

    /// The value of a property, or an empty string.
    pub fn get(&self, name: &str) -> &'a str {
        self.position(name).map_or("", |position| self.list[position].value)
    }

    /// Sets a property, or removes it if `value` is empty. A value that would run into the next one is refused.
    pub fn set(&mut self, name: Cow<'a, str>, value: &'a str) {
        if declaration_end(value) == Some(value.len()) {
            self.put(name, value);
        }
    }

    fn put(&mut self, name: Cow<'a, str>, value: &'a str) {
        let Some(name) = stored_name(name) else { return };
        let value = value.trim_ascii();
        let is_important = value.ends_with(IMPORTANT);
        let value = value.strip_suffix(IMPORTANT).unwrap_or(value).trim_ascii_end();
        if is_refused(&name, value) {
            self.refused = self.position(&name).map(|_| value).or(self.refused);
        } else if let Some(position) = self.position(&name) {
            let old = &mut self.list[position];
            self.has_changed |= (old.value, old.is_important) != (value, is_important);
            (old.value, old.is_important) = (value, is_important);
        } else if !value.is_empty() {
            self.has_changed = true;
            if self.list.len() >= SCAN_LIMIT {
                self.positions.insert(name.clone(), self.list.len());
            }
            self.list.push(Declaration { name, value, is_important });
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_live = |&position: &usize| !self.list[position].value.is_empty();
        let scanned = (0..self.list.len().min(SCAN_LIMIT))
            .filter(is_live)
            .find(|&index| same_text(&self.list[index].name, name));
        scanned.or_else(|| self.positions.get(name).copied().filter(is_live))
    }

    /// The pieces of `cssText`.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        let live = self.list.iter().filter(|kept| !kept.value.is_empty());
        live.enumerate().flat_map(|(index, Declaration { name, value, is_important })| {
            let gap = if index == 0 { "" } else { " " };
            [gap, name, ": ", value, if *is_important { " !important;" } else { ";" }]
        })
    }

    /// `cssText`.
    pub fn text_in<'t>(&self, arena: &'t Bump) -> &'t str {
        let length = self.pieces().map(str::len).sum();
        let mut text = bumpalo::collections::String::with_capacity_in(length, arena);
        self.pieces().for_each(|piece| text.push_str(piece));
        text.into_bump_str()
    }

    /// `cssText`, with the declarations in the order of their names.
    pub fn sorted_text(mut self) -> String {
        self.list.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        self.pieces().collect()
    }
}

/// A property's name as it is stored, if it is valid.
fn stored_name(mut name: Cow<'_, str>) -> Option<Cow<'_, str>> {
    if name.bytes().next()?.is_ascii_digit() {
        return None;
    }
    if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') {
        name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_').then_some(())?;
        if !name.starts_with("--") {
            name.to_mut().make_ascii_lowercase();
        }
    }
    Some(name)
}

fn skip_comments(mut text: &str) -> &str {
    while let Some(comment) = text.trim_ascii_start().strip_prefix("/*") {
        text = comment.split_once("*/").map_or("", |(_, rest)| rest);
    }
    text
}

/// Where the first declaration ends, or `None` if it leaves a string, a bracket or a comment open.
fn declaration_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut index, mut depth, mut quote) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\\' => index += 1,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'/' if bytes.get(index + 1) == Some(&b'*') => {
                index += text[index + 2..].find("*/")? + 3
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b';' if depth == 0 => return Some(index),
            _ => {}
        }
        index += 1;
    }
    (depth == 0 && quote.is_none() && index == text.len()).then_some(index)
}
