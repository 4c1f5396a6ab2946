//! Runs oxc on an expression.

use oxc_ast::ast as js;
use oxc_diagnostics::Diagnostics;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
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
    Syntax(String),
}

impl<'a> Expression<'a> {
    /// Parses the text inside the brackets that Vue puts around it, and hands the tree to `then`
    /// while there is stack enough to walk it.
    pub(super) fn parse<T>(
        &self,
        then: impl FnOnce(Syntax<'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let run = || self.in_dialect(|language| self.run_oxc(language));
        Exceeded::check(self.text.len(), MAX_EXPRESSION_BYTES, "bytes in an expression")
            .and_then(|()| guard_javascript(self.text, MAX_BRACKET_DEPTH, || then(run()?)))
            .map_err(Refusal::Limit)?
    }

    /// Finds the syntax errors that oxc's parser leaves to a later pass, such as a name that is declared twice.
    pub(super) fn check_early_errors(&self) -> Result<(), Refusal> {
        self.in_dialect(|language| {
            let parsed = self.parser(language).parse();
            let program = self.arena.alloc(parsed.program);
            refuse(&parsed.diagnostics)?;
            refuse(&SemanticBuilder::new().with_check_syntax_error(true).build(program).diagnostics)
        })
    }

    fn in_dialect<T>(&self, run: impl Fn(SourceType) -> Result<T, Refusal>) -> Result<T, Refusal> {
        match self.dialect {
            // oxc takes a few comparisons for type arguments.
            Dialect::Script => run(SourceType::ts().with_script(true))
                .or_else(|error| run(SourceType::script()).map_err(|_| error)),
            Dialect::Module { is_ts: true } => run(SourceType::ts().with_module(true)),
            Dialect::Module { is_ts: false } => run(SourceType::mjs()),
        }
    }

    fn parser(&self, language: SourceType) -> Parser<'a> {
        let code = self.arena.concat(&match self.goal {
            Goal::Expression => ["(", self.text, ")"],
            Goal::Statements => [" ", self.text, " "],
            Goal::Params => ["(", self.text, ")=>{}"],
        });
        Parser::new(&self.arena.javascript, code, language)
    }

    fn run_oxc(&self, language: SourceType) -> Result<Syntax<'a>, Refusal> {
        let options = ParseOptions { enable_ident_hashes: false, ..ParseOptions::default() };
        let parser = self.parser(language).with_options(options);
        if self.goal == Goal::Statements {
            let parsed = parser.parse();
            refuse(&parsed.diagnostics)?;
            return Ok(Syntax::Statements(self.arena.alloc(parsed.program)));
        }
        match parser.parse_expression() {
            Ok(tree) => Ok(self.unwrapped(self.arena.alloc(tree))),
            Err(errors) => refuse(&errors).map(|()| Syntax::Invalid),
        }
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

fn refuse(errors: &Diagnostics) -> Result<(), Refusal> {
    errors.iter().next().map_or(Ok(()), |error| Err(Refusal::Syntax(error.message.to_string())))
}
