//! Where Babel allows each slip.

use oxc_ast::{AstKind, ast as js};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::{Edit, Mender, Slip};
use crate::Span;
use crate::expression::parser::in_text;
use crate::expression::{Dialect, Goal};

impl<'a> Visit<'a> for Mender<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        for index in 0..self.edits.len() {
            let Edit { slip, place, .. } = self.edits[index];
            if let Some(unseen) = self.allows(node, slip, place) {
                self.edits[index] = Edit { slip, place, is_allowed: true, unseen };
            }
        }
        self.parents.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.parents.pop();
    }
}

impl<'a> Mender<'a> {
    /// Whether `node` is what Babel allows `slip` at `place` in. Gives the part that Vue misses.
    fn allows(&self, node: AstKind<'a>, slip: Slip, place: Span) -> Option<Span> {
        let is_after = |node: oxc_span::Span| self.touch(in_text(node), place);
        let ends = |target: oxc_span::Span| {
            in_text(target).end > place.start && in_text(target).end <= place.end
        };
        let is_sloppy = || {
            self.code.dialect == Dialect::Script
                && !self.parents.iter().any(|it| matches!(it, AstKind::Class(_)))
        };
        let is_key = |key: oxc_span::Span| {
            let text_at = |range| self.written.get(range).unwrap_or_default();
            let (types, rest) =
                (text_at(place.range()), text_at(place.range().end..self.written.len()));
            let are_parameters = || self.probe(&["function", types, "(){}"], Some).is_some();
            is_after(key) && !rest.starts_with('=') && are_parameters()
        };
        let is_allowed = match (slip, node) {
            (Slip::Types, AstKind::ObjectProperty(it)) => is_key(it.key.span()),
            (Slip::Types, AstKind::BindingProperty(it)) => is_key(it.key.span()),
            (Slip::Types, AstKind::AssignmentTargetPropertyIdentifier(it)) => {
                is_key(it.binding.span)
            }
            (Slip::Types, AstKind::AssignmentTargetPropertyProperty(it)) => is_key(it.name.span()),
            (Slip::Types, AstKind::ArrowFunctionExpression(it)) => {
                self.touch(place, in_text(it.span))
            }
            (Slip::Types, AstKind::BinaryExpression(it)) => {
                is_after(it.left.span()) && matches!(it.operator.as_str(), "in" | "<")
            }
            (Slip::Chain, AstKind::BinaryExpression(it)) => is_after(it.left.span()),
            (Slip::Annotation, AstKind::AssignmentExpression(it)) => {
                return (is_after(it.left.span()) && self.is_in_list())
                    .then(|| in_text(it.left.span()));
            }
            (Slip::Annotation, AstKind::AssignmentTargetWithDefault(it)) => {
                return (is_after(it.binding.span()) && self.is_in_list())
                    .then(|| in_text(it.binding.span()));
            }
            (Slip::Annotation, AstKind::AssignmentPattern(it)) => {
                is_after(it.left.span())
                    && matches!(self.parents.last(), Some(AstKind::ArrayPattern(_)))
            }
            (Slip::AnnotatedOperand, AstKind::AssignmentExpression(it)) => ends(it.left.span()),
            (
                Slip::Let,
                AstKind::IdentifierReference(js::IdentifierReference { span, .. })
                | AstKind::LabelIdentifier(js::LabelIdentifier { span, .. }),
            ) => {
                return (in_text(*span) == place && is_sloppy()).then(Span::default);
            }
            (Slip::CallTarget, AstKind::AssignmentExpression(it)) => {
                ends(it.left.span()) && !it.operator.is_logical() && is_sloppy()
            }
            (Slip::CallTarget, AstKind::UpdateExpression(it)) => {
                ends(it.argument.span()) && is_sloppy()
            }
            (Slip::CallTarget, AstKind::ForInStatement(it)) => ends(it.left.span()) && is_sloppy(),
            (Slip::CallTarget, AstKind::ForOfStatement(it)) => ends(it.left.span()) && is_sloppy(),
            _ => false,
        };
        // Of all edits, only one of a call's brackets keeps names that the author wrote.
        let is_made_up = self.code.text.get(place.range()).is_some_and(|it| !it.starts_with('['));
        is_allowed.then_some(if is_made_up { place } else { Span::default() })
    }

    /// Whether the node that is visited is a whole item between round or square brackets.
    fn is_in_list(&self) -> bool {
        let mut around =
            self.parents.iter().filter(|it| !matches!(it, AstKind::SequenceExpression(_)));
        match around.next_back() {
            None => self.code.goal == Goal::Expression,
            Some(list) => matches!(
                list,
                AstKind::ParenthesizedExpression(_)
                    | AstKind::ArrayExpression(_)
                    | AstKind::ArrayAssignmentTarget(_)
                    | AstKind::CallExpression(_)
                    | AstKind::NewExpression(_)
            ),
        }
    }
}
