//! Character references, such as `&amp;`.

use htmlize::Context;

use super::Parser;
use crate::Span;

/// Most ampersands are those of `&&`.
pub(super) fn holds_entity(text: &str) -> bool {
    let starts_entity = |next: &u8| next.is_ascii_alphanumeric() || *next == b'#';
    memchr::memchr_iter(b'&', text.as_bytes())
        .any(|at| text.as_bytes().get(at + 1).is_some_and(starts_entity))
}

impl<'a> Parser<'a> {
    pub(super) fn decode_text(&self, text: &'a str) -> &'a str {
        if self.has_entities { self.decode(text, Context::General) } else { text }
    }

    #[inline(always)]
    pub(super) fn decode_value(&self, span: Span) -> &'a str {
        let text = self.slice(span);
        if self.has_entities { self.decode(text, Context::Attribute) } else { text }
    }

    #[inline(never)]
    fn decode(&self, text: &'a str, place: Context) -> &'a str {
        if !holds_entity(text) {
            return text;
        }
        if place == Context::General {
            return self.arena.keep(htmlize::unescape(text));
        }
        let mut decoded = self.arena.string(text.len());
        let mut start = 0;
        for end in text.match_indices('&').map(|it| it.0).chain([text.len()]) {
            let piece = &text[start..end];
            let place = if is_misread(piece) { Context::General } else { place };
            decoded.push_str(&htmlize::unescape_in(piece, place));
            start = end;
        }
        decoded.into_bump_str()
    }
}

/// In an attribute, HTML leaves a reference without `;` alone if a letter follows it. Vue's decoder
/// forgets that where `piece` is a longer name without its `;`, as `&notin` is, and where it starts
/// like one of a few such names and then differs, as `&ltitle` does.
fn is_misread(piece: &str) -> bool {
    const NAMES: [(&str, &str); 8] = [
        ("&divideo", "ntimes"),
        ("&gtl", "Par"),
        ("&gtq", "uest"),
        ("&gtreql", "ess"),
        ("&gtrl", "ess"),
        ("&lti", "mes"),
        ("&ltl", "arr"),
        ("&ltq", "uest"),
    ];
    let differs =
        |(start, end): &(_, _)| piece.strip_prefix(start).is_some_and(|it| !it.starts_with(end));
    let after_name =
        piece.trim_start_matches('&').trim_start_matches(|it: char| it.is_ascii_alphanumeric());
    let is_name = || {
        let ended = format!("{};", &piece[..piece.len() - after_name.len()]);
        htmlize::unescape_attribute(&ended) != ended
    };
    NAMES.iter().any(differs) || (!after_name.starts_with(['=', ';']) && is_name())
}
