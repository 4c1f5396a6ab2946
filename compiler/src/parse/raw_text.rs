//! The content of `<script>`, `<style>`, `<title>` and `<textarea>`, where tags are text.

use memchr::{memchr, memchr2};

use super::lexer::{Lexer, RawText, partial_match};
use super::token::{Token, TokenKind};
use crate::shared::is_html_whitespace;

const RAW_TEXT_TAGS: [RawText<'static>; 4] = [
    RawText { tag: "script", is_escapable: false },
    RawText { tag: "style", is_escapable: false },
    RawText { tag: "title", is_escapable: true },
    RawText { tag: "textarea", is_escapable: true },
];

impl RawText<'static> {
    /// The raw text element that `tag` opens.
    pub fn opened_by(tag: &str) -> Option<Self> {
        Self::begun_by(tag).filter(|element| element.tag.len() == tag.len())
    }

    /// A raw text element whose name starts with `prefix`. Case counts in the first two letters.
    #[inline]
    pub fn begun_by(prefix: &str) -> Option<Self> {
        let prefix = prefix.as_bytes();
        if !matches!(prefix, [b's' | b't'] | [b's', b'c' | b't', ..] | [b't', b'i' | b'e', ..]) {
            return None;
        }
        RAW_TEXT_TAGS.into_iter().find(|element| {
            element
                .tag
                .as_bytes()
                .get(..prefix.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(prefix))
        })
    }
}

impl<'a> Lexer<'a> {
    /// The next token inside `element`.
    pub(super) fn raw_content(&mut self, element: RawText<'a>) -> Token {
        let text = if element.is_escapable { TokenKind::Text } else { TokenKind::RawText };
        let opener = self.opener().filter(|_| element.is_escapable);
        let mut from = self.at;
        loop {
            let found = match opener {
                Some(opener) => memchr2(b'<', opener, self.rest(from)),
                None => memchr(b'<', self.rest(from)),
            };
            let Some(found) = found.map(|length| from + length) else {
                return self.plain_token(text, self.source.len());
            };
            let rest = self.rest(found);
            let is_bracket = rest[0] == b'<';
            let skipped = if is_bracket {
                partial_end_tag(rest, element.tag)
            } else {
                partial_match(rest, self.delimiters.0)
            };
            let swallows_entity =
                is_bracket && skipped.is_some_and(|length| rest[length - 1] == b'&');
            match skipped {
                Some(length) if !(swallows_entity && element.is_escapable) => from = found + length,
                _ if found > self.at => return self.plain_token(text, found),
                Some(length) => return self.plain_token(TokenKind::RawText, found + length),
                None if is_bracket => return self.end_tag(found + 2),
                None => return self.interpolation(),
            }
        }
    }
}

/// How many bytes to step over if `text`, which starts with `<`, is not the end tag of `tag`. The
/// byte that breaks the match is stepped over too, unless it is a `<` or follows the whole name.
fn partial_end_tag(text: &[u8], tag: &str) -> Option<usize> {
    let expected = b"</".iter().chain(tag.as_bytes());
    let matched = text.iter().zip(expected).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let is_whole = matched == tag.len() + 2;
    match text.get(matched) {
        Some(&next) if is_whole && (next == b'>' || is_html_whitespace(next)) => None,
        Some(&next) if !is_whole && next != b'<' => Some(matched + 1),
        _ => Some(matched),
    }
}
