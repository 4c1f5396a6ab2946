//! Which whitespace stays.

use super::Parser;
use crate::ast::Node;
use crate::shared::is_html_whitespace;
use crate::{Arena, List, Whitespace};

/// What stands beside a run of whitespace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbour {
    Nothing,
    Element,
    Comment,
    Text,
}

impl Neighbour {
    fn of(node: Option<&Node<'_>>) -> Self {
        match node {
            None => Self::Nothing,
            Some(Node::Element(_)) => Self::Element,
            Some(Node::Comment(_)) => Self::Comment,
            Some(_) => Self::Text,
        }
    }
}

impl<'a> Parser<'a> {
    /// Takes the nodes from `first` on, as the children of an element that has ended.
    pub(super) fn take_children(&mut self, first: usize, tidies: bool) -> List<'a, Node<'a>> {
        self.finish_text();
        let arena = self.arena;
        let condenses = self.options.whitespace == Whitespace::Condense;
        let mut kept = first;
        let mut before = Neighbour::Nothing;
        for index in first..self.nodes.len() {
            let after = Neighbour::of(self.nodes.get(index + 1));
            let node = &mut self.nodes[index];
            match node {
                Node::Text(_) if !tidies => {}
                Node::Text(text) if self.open_pre_tags > 0 => {
                    text.content = without_crlf(arena, text.content);
                }
                Node::Text(text) if text.content.trim_ascii_start().is_empty() => {
                    if is_removed(before, text.content, after, condenses) {
                        before = Neighbour::Nothing;
                        continue;
                    }
                    text.content = " ";
                }
                Node::Text(text) if condenses => text.content = condense(arena, text.content),
                _ => {}
            }
            before = Neighbour::of(Some(node));
            self.nodes.swap(kept, index);
            kept += 1;
        }
        self.nodes.truncate(kept);
        arena.list(self.nodes.drain(first..))
    }
}

fn without_crlf<'a>(arena: &'a Arena, text: &'a str) -> &'a str {
    if text.contains('\r') { arena.keep(text.replace("\r\n", "\n").into()) } else { text }
}

fn is_removed(before: Neighbour, whitespace: &str, after: Neighbour, condenses: bool) -> bool {
    match (before, after) {
        (Neighbour::Nothing, _) | (_, Neighbour::Nothing) => true,
        (Neighbour::Text, _) | (_, Neighbour::Text) => false,
        (Neighbour::Element, Neighbour::Element) => {
            condenses && whitespace.bytes().any(|byte| byte == b'\n' || byte == b'\r')
        }
        _ => condenses,
    }
}

/// `text` with each run of whitespace as one space.
pub(super) fn condense<'a>(arena: &'a Arena, text: &'a str) -> &'a str {
    let bytes = text.as_bytes();
    // Without an early exit these loops are vectorised, and most text needs no change.
    let has_control = bytes.iter().fold(false, |found, &byte| found | (byte < b' '));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    if !has_control && !pairs.fold(false, |found, (&a, &b)| found | ((a == b' ') & (b == b' '))) {
        return text;
    }
    let mut condensed = arena.string(text.len());
    let mut rest = text;
    while let Some(end) = rest.bytes().position(is_html_whitespace) {
        condensed.push_str(&rest[..end]);
        condensed.push(' ');
        rest = rest[end..].trim_ascii_start();
    }
    condensed.push_str(rest);
    condensed.into_bump_str()
}
