//! Runs oxc on code as Vue runs Babel on it.

use oxc_ast::ast as js;
use oxc_diagnostics::Diagnostics;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::{Dialect, Expression, Goal, Syntax};
use crate::Span;
use crate::limits::{Exceeded, MAX_BRACKET_DEPTH, MAX_EXPRESSION_BYTES, guard_javascript};

/// How far the text is shifted in what oxc reads, by the bracket or space before it.
pub(super) const TREE_OFFSET: u32 = 1;

/// The place in the text of a node of the tree.
pub(super) const fn in_text(span: oxc_span::Span) -> Span {
    Span {
        start: span.start.saturating_sub(TREE_OFFSET),
        end: span.end.saturating_sub(TREE_OFFSET),
    }
}

/// Why some code has no tree.
pub(super) enum Refusal {
    Limit(Exceeded),
    /// The reason, and the place in the text where the parser stopped.
    Syntax(String, Span),
}

impl<'a> Expression<'a> {
    /// Parses the text inside the brackets that Vue puts around it, and hands the tree to `then`
    /// while there is stack enough to walk it.
    pub(super) fn parse<T>(
        &self,
        then: impl FnOnce(Syntax<'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let run = || match self.dialect {
            // oxc takes a few comparisons for type arguments, where Babel does not.
            Dialect::Script => self
                .run_oxc(SourceType::ts().with_script(true))
                .or_else(|error| self.run_oxc(SourceType::script()).map_err(|_| error)),
            Dialect::Module { is_ts: true } => self.run_oxc(SourceType::ts().with_module(true)),
            Dialect::Module { is_ts: false } => self.run_oxc(SourceType::mjs()),
        };
        Exceeded::check(self.text.len(), MAX_EXPRESSION_BYTES, "bytes in an expression")
            .and_then(|()| guard_javascript(self.text, MAX_BRACKET_DEPTH, || then(run()?)))
            .map_err(Refusal::Limit)?
    }

    fn run_oxc(&self, dialect: SourceType) -> Result<Syntax<'a>, Refusal> {
        let arena = self.arena;
        let code = arena.concat(&match self.goal {
            Goal::Expression => ["(", self.text, ")"],
            Goal::Statements => [" ", self.text, " "],
            Goal::Params => ["(", self.text, ")=>{}"],
        });
        let options = ParseOptions { enable_ident_hashes: false, ..ParseOptions::default() };
        let parser = || Parser::new(&arena.javascript, code, dialect).with_options(options);
        if self.goal != Goal::Statements {
            match parser().parse_expression() {
                Ok(tree) => return Ok(self.unwrapped(arena.alloc(tree))),
                Err(errors) => refuse_as_babel(&errors)?,
            }
        }
        // Only a whole program keeps its tree in spite of errors.
        let parsed = parser().parse();
        refuse_as_babel(&parsed.diagnostics)?;
        let program = &*arena.alloc(parsed.program);
        Ok(match (self.goal, program.body.first()) {
            (Goal::Statements, _) => Syntax::Statements(program),
            (_, Some(js::Statement::ExpressionStatement(only))) => self.unwrapped(&only.expression),
            _ => Syntax::Invalid,
        })
    }

    /// The tree without the brackets that were put around the text.
    fn unwrapped(&self, tree: &'a js::Expression<'a>) -> Syntax<'a> {
        match (tree, self.goal) {
            (js::Expression::ArrowFunctionExpression(arrow), Goal::Params) => {
                Syntax::Params(&arrow.params)
            }
            (js::Expression::ParenthesizedExpression(ours), _) => {
                Syntax::Expression(&ours.expression)
            }
            (unbalanced, _) => Syntax::Expression(unbalanced),
        }
    }
}

/// Fails with the first of oxc's errors that Babel reports too.
fn refuse_as_babel(errors: &Diagnostics) -> Result<(), Refusal> {
    first_error(errors).map_or(Ok(()), |(message, place)| {
        Err(Refusal::Syntax(message, place.map(in_text).unwrap_or_default()))
    })
}

/// The message and the place of the first of oxc's errors that Babel reports too.
pub(crate) fn first_error(errors: &Diagnostics) -> Option<(String, Option<oxc_span::Span>)> {
    let mut errors = errors.iter();
    let error = errors.find(|it| !it.code.number.as_deref().is_some_and(is_left_to_typescript))?;
    Some((error.message.to_string(), error.labels.first().map(|label| label.span())))
}

word_set! {
    /// The numbers of the errors about a misplaced `?` or `!` that oxc reports and Babel does not.
    fn is_left_to_typescript: "1015" "1016" "1263" "1264"
}
