//! Cuts a template into tokens. logos tells which comes next, and a search finds where it ends.
//!
//! What a byte means depends on the open elements, so the parser asks for each token and keeps the
//! lexer told of `v-pre`, foreign content and raw text. Recovery follows Vue, even where it is odd.

use logos::Logos;
use memchr::{memchr, memmem};

use super::token::{Token, TokenKind};
use crate::diagnostic::Diagnostics;
use crate::search::{after_whitespace, find_any, length_before_space, word_length};
use crate::shared::is_html_whitespace;
use crate::{Code, Span};

/// What can begin with `<`.
#[derive(Logos)]
#[logos(utf8 = false)]
enum Markup {
    #[regex(br"<[a-zA-Z]")]
    StartTag,
    #[regex(br"</[ \t\n\f\r]*")]
    EndTag,
    #[token(b"<!--")]
    Comment,
    #[token(b"<![CDATA[")]
    Cdata,
    #[token(b"<!")]
    Declaration,
    #[token(b"<?")]
    Instruction,
}

/// What can stand in a start tag and begins with `<`, `/` or `>`.
#[derive(Logos)]
#[logos(utf8 = false)]
enum InTag {
    #[token(b"<")]
    Bracket,
    #[token(b">")]
    End,
    #[regex(br"/[ \t\n\f\r]*>")]
    SelfClosingEnd,
    #[regex(br"/[ \t\n\f\r]*")]
    Slash,
    #[token(b"</")]
    NextEndTag,
}

pub(super) struct Lexer<'a> {
    pub source: &'a str,
    pub at: usize,
    pub delimiters: (&'a [u8], &'a [u8]),
    /// Inside `v-pre`, delimiters are text.
    pub in_v_pre: bool,
    /// The element whose end tag is the only markup that counts.
    pub raw_text: Option<RawText<'a>>,
    /// Whether the next token is read as the raw text. A start tag that never ended leaves
    /// `raw_text` set without it.
    pub is_in_raw_text: bool,
    /// The last attribute's name has no modifier, no bracket and no forbidden character.
    pub is_name_plain: bool,
    /// The last attribute had no value, so `</` is no sign of a forgotten `>`.
    follows_bare_name: bool,
    pub diagnostics: Diagnostics,
    /// Every token so far, if someone wants them.
    pub log: Option<Vec<Token>>,
}

/// An element such as `<script>` or `<textarea>`.
#[derive(Clone, Copy)]
pub(super) struct RawText<'a> {
    pub tag: &'a str,
    /// Entities and interpolations still count.
    pub is_escapable: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, delimiters: (&'a str, &'a str)) -> Self {
        Self {
            source,
            at: 0,
            delimiters: (delimiters.0.as_bytes(), delimiters.1.as_bytes()),
            in_v_pre: false,
            raw_text: None,
            is_in_raw_text: false,
            is_name_plain: false,
            follows_bare_name: false,
            diagnostics: Diagnostics::default(),
            log: None,
        }
    }

    pub fn rest(&self, from: usize) -> &'a [u8] {
        self.source.as_bytes().get(from..).unwrap_or_default()
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.source.len()
    }

    /// Reports an error about the character at `offset`.
    #[cold]
    pub fn error(&mut self, code: Code, offset: usize) {
        let end = self.source.ceil_char_boundary(offset + 1);
        self.diagnostics.report(code, Span::new(offset, end));
    }

    /// The token from here to `end`, whose content is `inner`.
    #[inline]
    pub fn token(&mut self, kind: TokenKind, inner: Span, end: usize) -> Token {
        let token = Token { kind, span: Span::new(self.at, end), inner };
        self.at = end;
        if let Some(log) = &mut self.log {
            log.push(token);
        }
        token
    }

    #[inline]
    pub fn plain_token(&mut self, kind: TokenKind, end: usize) -> Token {
        self.token(kind, Span::new(self.at, end), end)
    }

    /// What is left of an unfinished construct becomes text, starting at `from`.
    pub fn unfinished(&mut self, from: usize) -> Token {
        let end = self.source.len();
        self.token(TokenKind::RawText, Span::new(self.source.floor_char_boundary(from), end), end)
    }

    #[inline]
    fn is_at_tag(&self, offset: usize) -> bool {
        matches!(self.rest(offset), [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/', ..])
    }

    /// Reads the next token if it is only whitespace before a tag, as most text is.
    #[inline]
    pub fn indentation(&mut self) -> Option<Span> {
        let end = self.after_whitespace(self.at);
        let is_plain = self.raw_text.is_none() && !self.opener().is_some_and(is_html_whitespace);
        (end > self.at && self.is_at_tag(end) && is_plain)
            .then(|| self.plain_token(TokenKind::Text, end).span)
    }

    /// The next token outside a start tag, unless the template has ended.
    pub fn content(&mut self) -> Option<Token> {
        if self.is_at_end() {
            return None;
        }
        if let Some(element) = self.raw_text.filter(|_| self.is_in_raw_text) {
            return Some(self.raw_content(element));
        }
        if self.is_at_tag(self.at) {
            return Some(self.markup());
        }
        let opener = self.opener().unwrap_or(b'<');
        let mut from = self.at;
        while let Some(found) = find_any(self.rest(from), [b'<', opener]).map(|it| from + it) {
            let matched = match self.rest(found) {
                [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!' | b'?', ..] | [b'<'] => None,
                [b'<', ..] => Some(1),
                rest => partial_match(rest, self.delimiters.0),
            };
            match matched {
                Some(length)
                    if self.raw_text.is_some()
                        && self.source.as_bytes()[found] != b'<'
                        && self.source.is_char_boundary(found + length) =>
                {
                    self.is_in_raw_text = true;
                    return Some(self.plain_token(TokenKind::Text, found + length));
                }
                Some(length) => from = found + length,
                None if found > self.at => return Some(self.plain_token(TokenKind::Text, found)),
                None if self.source.as_bytes()[found] == b'<' => return Some(self.markup()),
                None => return Some(self.interpolation()),
            }
        }
        Some(self.plain_token(TokenKind::Text, self.source.len()))
    }

    /// The first byte of an interpolation, where there can be one.
    pub fn opener(&self) -> Option<u8> {
        self.delimiters.0.first().copied().filter(|_| !self.in_v_pre)
    }

    pub fn interpolation(&mut self) -> Token {
        let (open, close) = self.delimiters;
        let start = self.at + open.len();
        let mut from = start;
        while let Some(found) = close.first().and_then(|&first| find_any(self.rest(from), [first]))
        {
            from += found;
            let Some(length) = partial_match(self.rest(from), close) else {
                self.is_in_raw_text = true;
                return self.token(
                    TokenKind::Interpolation,
                    Span::new(start, from),
                    from + close.len(),
                );
            };
            from += length;
        }
        self.diagnostics.report(Code::MissingInterpolationEnd, Span::new(self.at, start));
        self.unfinished(self.at)
    }

    fn markup(&mut self) -> Token {
        let mut lexer = Markup::lexer(self.rest(self.at));
        let markup = lexer.next();
        let after = self.at + lexer.span().end;
        match markup {
            Some(Ok(Markup::StartTag)) => {
                self.follows_bare_name = false;
                let end = after + length_before_space(self.rest(after), *b"/>");
                self.token(TokenKind::StartTag, Span::new(self.at + 1, end), end)
            }
            Some(Ok(Markup::EndTag)) => self.end_tag(after),
            // The dashes that open a comment can also close it.
            Some(Ok(Markup::Comment)) => self.section(TokenKind::Comment, after, after - 2, "-->"),
            Some(Ok(Markup::Cdata)) => self.section(TokenKind::Cdata, after, after, "]]>"),
            Some(Ok(Markup::Instruction)) => {
                self.up_to_bracket(TokenKind::Instruction, after, after)
            }
            Some(Ok(Markup::Declaration)) => {
                let unread = if self.rest(after).starts_with(b"-") { 2 } else { 1 };
                self.up_to_bracket(TokenKind::Declaration, after, after + unread)
            }
            _ => {
                self.error(Code::EofBeforeTagName, self.source.len());
                self.unfinished(self.at)
            }
        }
    }

    /// A comment or CDATA section, whose content begins at `start`.
    fn section(&mut self, kind: TokenKind, start: usize, search_from: usize, close: &str) -> Token {
        // After a start tag that never ended, Vue now forgets which end tag it was waiting for.
        self.raw_text = self.raw_text.map(|_| RawText { tag: " ", is_escapable: false });
        if let Some(length) = memmem::find(self.rest(search_from), close.as_bytes()) {
            let end = search_from + length;
            return self.token(kind, Span::new(start, end.max(start)), end + close.len());
        }
        let end = self.source.len();
        let kind = if start < end { kind } else { TokenKind::Declaration };
        self.token(kind, Span::new(start, end), end)
    }

    fn up_to_bracket(&mut self, kind: TokenKind, start: usize, search_from: usize) -> Token {
        match memchr(b'>', self.rest(search_from)).map(|length| search_from + length) {
            Some(end) => self.token(kind, Span::new(start, end), end + 1),
            None => self.unfinished(start),
        }
    }

    /// An end tag whose name should begin at `start`.
    pub fn end_tag(&mut self, start: usize) -> Token {
        match self.rest(start).first() {
            Some(first) if first.is_ascii_alphabetic() => {}
            Some(b'>') => {
                self.error(Code::MissingEndTagName, start);
                return self.plain_token(TokenKind::Declaration, start + 1);
            }
            Some(_) => return self.up_to_bracket(TokenKind::Comment, start, start),
            None => {
                self.error(Code::EofBeforeTagName, start);
                return self.unfinished(self.at);
            }
        }
        let name_end = self.end_of_word(start);
        if name_end == self.source.len() {
            return self.cut_tag();
        }
        let bracket = find_any(self.rest(name_end), *b">");
        let end = bracket.map_or(self.source.len(), |length| name_end + length + 1);
        self.token(TokenKind::EndTag, Span::new(start, name_end), end)
    }

    /// The offset of the next whitespace or `>`, or of the end.
    fn end_of_word(&self, from: usize) -> usize {
        from + length_before_space(self.rest(from), *b">")
    }

    /// The offset of the next byte that is not whitespace.
    #[inline]
    fn after_whitespace(&self, from: usize) -> usize {
        after_whitespace(self.source.as_bytes(), from)
    }

    fn cut_tag(&mut self) -> Token {
        self.error(Code::EofInTag, self.source.len());
        self.plain_token(TokenKind::CutTag, self.source.len())
    }

    /// The next token of a start tag: an attribute's name, or one of the ways for the tag to end.
    pub fn in_tag(&mut self) -> Token {
        loop {
            self.at = self.after_whitespace(self.at);
            if self.rest(self.at).first().is_some_and(|byte| !b"</>".contains(byte)) {
                return self.attribute_name();
            }
            let mut lexer = InTag::lexer(self.rest(self.at));
            let Some(Ok(token)) = lexer.next() else { return self.cut_tag() };
            let end = self.at + lexer.span().end;
            match token {
                InTag::Bracket => return self.attribute_name(),
                InTag::End => {
                    self.is_in_raw_text = true;
                    return self.plain_token(TokenKind::TagEnd, end);
                }
                InTag::SelfClosingEnd => {
                    if end - self.at > 2 {
                        self.stray_slash();
                    }
                    self.raw_text = None;
                    return self.plain_token(TokenKind::SelfClosingEnd, end);
                }
                InTag::NextEndTag if self.follows_bare_name => {
                    self.is_name_plain = false;
                    return self.plain_token(TokenKind::AttributeName, self.at + 1);
                }
                InTag::NextEndTag => {
                    self.is_in_raw_text = false;
                    return self.plain_token(TokenKind::TagEnd, self.at);
                }
                InTag::Slash => {
                    self.stray_slash();
                    (self.at, self.follows_bare_name) = (end, false);
                    if self.is_at_end() {
                        self.error(Code::EofInTag, end);
                        return self.unfinished(end - 1);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn attribute_name(&mut self) -> Token {
        let name = self.rest(self.at);
        let length = 1 + length_before_space(&name[1..], *b"/>=");
        self.is_name_plain = word_length(name, *b"-:@#") == length;
        if name[0] == b'=' {
            self.error(Code::UnexpectedEqualsSignBeforeAttributeName, self.at);
        }
        self.plain_token(TokenKind::AttributeName, self.at + length)
    }

    #[cold]
    fn stray_slash(&mut self) {
        self.error(Code::UnexpectedSolidusInTag, self.at);
        // Where the slash also cuts off a dynamic argument, Vue reports that second.
        if let [.., argument, slash] = &mut *self.diagnostics.0
            && (argument.code, slash.code)
                == (Code::MissingDynamicDirectiveArgumentEnd, Code::UnexpectedSolidusInTag)
            && argument.span == slash.span
        {
            std::mem::swap(argument, slash);
        }
    }

    /// The value after an attribute's name, if there is an `=` and the value ends.
    #[inline(always)]
    pub fn attribute_value(&mut self) -> Option<Token> {
        self.at = self.after_whitespace(self.at);
        self.follows_bare_name = self.source.as_bytes().get(self.at) != Some(&b'=');
        if self.follows_bare_name {
            return None;
        }
        self.at = self.after_whitespace(self.at + 1);
        let start = self.at;
        let (inner, end) = if let [quote @ (b'"' | b'\''), rest @ ..] = self.rest(start) {
            let close = start + 1 + find_any(rest, [*quote]).unwrap_or(rest.len());
            (Span::new(start + 1, close), close + 1)
        } else {
            let end = self.end_of_word(start);
            for offset in start..end {
                if matches!(self.source.as_bytes()[offset], b'"' | b'\'' | b'<' | b'=' | b'`') {
                    self.error(Code::UnexpectedCharacterInUnquotedAttributeValue, offset);
                }
            }
            (Span::new(start, end), end)
        };
        if inner.end as usize == self.source.len() {
            self.at = self.source.len();
            return None;
        }
        Some(self.token(TokenKind::AttributeValue, inner, end))
    }
}

/// How many bytes to step over if `text` starts with only a part of `delimiter`. Vue never looks
/// again at the characters that did match.
pub(super) fn partial_match(text: &[u8], delimiter: &[u8]) -> Option<usize> {
    let matched = text.iter().zip(delimiter).take_while(|(left, right)| left == right).count();
    // Two characters may share their first bytes.
    let whole = || delimiter[..matched].utf8_chunks().next().map_or(0, |it| it.valid().len());
    (matched < delimiter.len()).then(|| whole().max(1))
}
