//! Gathers the children of the open elements.

use super::Parser;
use crate::Span;
use crate::ast::{Node, Text};

/// A child of an element that is still open.
pub(super) enum Child<'a> {
    Node(Node<'a>),
    /// Whitespace, which is seldom kept, and so is no node yet.
    Blank(Span),
}

impl<'a> Parser<'a> {
    /// Adds to the text node that is being read. Text on both sides of dropped markup is one node.
    pub(super) fn push_text(&mut self, piece: &'a str, span: Span) {
        if let ([], [.., Child::Blank(blank)]) = (&*self.text.0, self.siblings()) {
            let blank = *blank;
            self.nodes.pop();
            self.push_text(self.slice(blank), blank);
        }
        let (pieces, whole) = &mut self.text;
        if span.start < span.end || !self.lexer.is_at_end() {
            *whole = if pieces.is_empty() { span } else { whole.to(span) };
            pieces.push(piece);
        }
    }

    /// Adds whitespace that stands before a tag.
    #[inline]
    pub(super) fn push_blank(&mut self, span: Span) {
        if self.text.0.is_empty() && !matches!(self.siblings(), [.., Child::Blank(_)]) {
            self.nodes.push(Child::Blank(span));
        } else {
            self.push_text(self.slice(span), span);
        }
    }

    /// The children so far of the innermost open element.
    pub(super) fn siblings(&self) -> &[Child<'a>] {
        &self.nodes[self.open.last().map_or(0, |open| open.first_child)..]
    }

    #[inline]
    pub(super) fn finish_text(&mut self) {
        if !self.text.0.is_empty() {
            self.join_text();
        }
    }

    fn join_text(&mut self) {
        let (pieces, span) = &mut self.text;
        let content = match **pieces {
            [only] => only,
            _ => self.arena.concat(pieces),
        };
        pieces.clear();
        self.nodes.push(Child::Node(Node::Text(self.arena.alloc(Text { content, span: *span }))));
    }

    pub(super) fn push_node(&mut self, node: Node<'a>) {
        self.finish_text();
        self.nodes.push(Child::Node(node));
    }
}
