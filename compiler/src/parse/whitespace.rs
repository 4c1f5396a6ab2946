//! Which whitespace stays.

use super::{Child, Parser};
use crate::ast::{Node, Text};
use crate::search::{find_any, length_before_space};
use crate::{Arena, List, Span, Whitespace};

/// What stands beside a run of whitespace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbour {
    Nothing,
    Element,
    Comment,
    Text,
}

impl Neighbour {
    fn of(child: Option<&Child<'_>>) -> Self {
        match child {
            None => Self::Nothing,
            Some(Child::Node(Node::Element(_))) => Self::Element,
            Some(Child::Node(Node::Comment(_))) => Self::Comment,
            Some(_) => Self::Text,
        }
    }
}

impl<'a> Parser<'a> {
    /// Takes the nodes from `first` on, as the children of an element that has ended.
    pub(super) fn take_children(&mut self, first: usize, tidies: bool) -> List<'a, Node<'a>> {
        self.finish_text();
        let (arena, source) = (self.arena, self.lexer.source);
        if self.nodes.len() == first {
            return arena.list([]);
        }
        let (condenses, is_in_pre) =
            (self.options.whitespace == Whitespace::Condense, self.open_pre_tags > 0);
        let mut pending = &mut self.nodes[first..];
        let mut children = arena
            .list_with_capacity(pending.iter().filter(|it| matches!(it, Child::Node(_))).count());
        let mut before = Neighbour::Nothing;
        while let [child, later @ ..] = pending {
            let blank = match child {
                _ if !tidies || is_in_pre => None,
                Child::Blank(span) => Some(&source.as_bytes()[span.range()]),
                Child::Node(Node::Text(text)) => {
                    Some(text.content.as_bytes()).filter(|it| it.trim_ascii_start().is_empty())
                }
                Child::Node(_) => None,
            };
            let after = Neighbour::of(later.first());
            pending = later;
            if blank.is_some_and(|blank| is_removed(before, blank, after, condenses)) {
                before = Neighbour::Nothing;
                continue;
            }
            before = Neighbour::of(Some(child));
            let mut node = match std::mem::replace(child, Child::Blank(Span::default())) {
                Child::Node(node) => node,
                Child::Blank(span) => {
                    Node::Text(arena.alloc(Text { content: &source[span.range()], span }))
                }
            };
            match &mut node {
                Node::Text(_) if !tidies => {}
                Node::Text(text) if is_in_pre => text.content = without_crlf(arena, text.content),
                Node::Text(text) if blank.is_some() => text.content = " ",
                Node::Text(text) if condenses => text.content = condense(arena, text.content),
                _ => {}
            }
            children.push(node);
        }
        self.nodes.truncate(first);
        children
    }
}

fn without_crlf<'a>(arena: &'a Arena, text: &'a str) -> &'a str {
    if text.contains('\r') { arena.keep(text.replace("\r\n", "\n").into()) } else { text }
}

fn is_removed(before: Neighbour, whitespace: &[u8], after: Neighbour, condenses: bool) -> bool {
    match (before, after) {
        (Neighbour::Nothing, _) | (_, Neighbour::Nothing) => true,
        (Neighbour::Text, _) | (_, Neighbour::Text) => false,
        (Neighbour::Element, Neighbour::Element) => {
            condenses && find_any(whitespace, *b"\n\r").is_some()
        }
        _ => condenses,
    }
}

/// `text` with each run of whitespace as one space.
pub(super) fn condense<'a>(arena: &'a Arena, text: &'a str) -> &'a str {
    let bytes = text.as_bytes();
    // Without an early exit this loop is vectorised.
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    let has_run = || pairs.fold(false, |found, (&a, &b)| found | ((a == b' ') & (b == b' ')));
    if find_any(bytes, *b"\t\n\x0c\r").is_none() && !has_run() {
        return text;
    }
    let mut condensed = arena.string(text.len());
    let mut rest = text;
    while let end = length_before_space(rest.as_bytes(), [])
        && end < rest.len()
    {
        condensed.push_str(&rest[..end]);
        condensed.push(' ');
        rest = rest[end..].trim_ascii_start();
    }
    condensed.push_str(rest);
    condensed.into_bump_str()
}
