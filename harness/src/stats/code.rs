//! Finds each node of an outline in its generated code.

use std::ops::Range;

use blocktree_compiler::limits::guard_javascript;
use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, SourceType, Span};

use super::Outline;

/// Deeper code gets no links.
const MAX_BRACKETS: usize = 2000;

/// The code that makes one vnode.
#[derive(Clone, Debug)]
pub struct NodeCode {
    /// Its call, with the `openBlock` and the `withDirectives` around that.
    pub range: Range<usize>,
    /// Its patch flag.
    pub flag: Option<Range<usize>>,
}

impl Outline {
    /// The code of each node, or of none if that cannot be told.
    pub fn node_code(&self) -> Vec<NodeCode> {
        let (allocator, mut calls) = (oxc_allocator::Allocator::default(), Calls::default());
        let options =
            oxc_parser::ParseOptions { allow_return_outside_function: true, ..Default::default() };
        let parser =
            oxc_parser::Parser::new(&allocator, &self.code, SourceType::ts()).with_options(options);
        guard_javascript(&self.code, MAX_BRACKETS, || calls.visit_program(&parser.parse().program))
            .ok();
        // Each node is one call, and both come parents first.
        if calls.found.len() == self.nodes.len() { calls.found } else { Vec::new() }
    }
}

#[derive(Default)]
struct Calls {
    found: Vec<NodeCode>,
    /// What wraps the next call.
    around: Option<Span>,
}

impl<'a> Visit<'a> for Calls {
    fn visit_sequence_expression(&mut self, sequence: &js::SequenceExpression<'a>) {
        if let Some(js::Expression::CallExpression(first)) = sequence.expressions.first()
            && first.callee.is_specific_id("_openBlock")
        {
            self.around.get_or_insert(sequence.span.expand(1));
        }
        walk::walk_sequence_expression(self, sequence);
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let range = |span: Span| span.start as usize..span.end as usize;
        let flag = match call.callee.get_identifier_reference().map(|it| it.name.as_str()) {
            Some(
                "_createVNode" | "_createElementVNode" | "_createBlock" | "_createElementBlock",
            ) => call.arguments.get(3),
            Some("_createTextVNode") => call.arguments.get(1),
            Some("_createStaticVNode" | "_renderSlot") => None,
            other => {
                self.around =
                    self.around.or((other == Some("_withDirectives")).then_some(call.span));
                return walk::walk_call_expression(self, call);
            }
        };
        let whole = self.around.take().unwrap_or(call.span);
        self.found.push(NodeCode { range: range(whole), flag: flag.map(|it| range(it.span())) });
        walk::walk_call_expression(self, call);
    }
}
