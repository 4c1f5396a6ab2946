//! The statements and template literals of server code.

use super::Printer;
use crate::ir::server::{Code, Part};
use crate::ir::{Expr, Helper};

impl Printer<'_> {
    pub(super) fn server(&mut self, code: &Code<'_>) {
        match code {
            Code::Verbatim(code) => self.push(code),
            Code::Joined(pieces) => pieces.iter().for_each(|piece| self.expression(piece)),
            Code::Call(callee, arguments) => {
                self.out.extend([callee, "("]);
                self.close_call(arguments);
            }
            Code::Key(key) => self.key_value(*key),
            Code::Aliases(aliases) => self.loop_params(aliases, 0),
            Code::DirectiveProps(directive) => {
                self.open_call(Helper::SsrGetDirectiveProps);
                self.push("_ctx, ");
                self.directive(directive, false);
                self.push(")");
            }
            Code::Template(parts) => self.template(parts),
            Code::Ternary { operands: [test, consequent, alternate], multiline } => {
                self.test(test);
                self.depth += usize::from(*multiline);
                self.operand("? ", consequent, *multiline);
                self.operand(": ", alternate, *multiline);
                self.depth -= usize::from(*multiline);
            }
            Code::Block(statements) => {
                for (index, statement) in statements.iter().enumerate() {
                    if index > 0 {
                        self.newline();
                    }
                    self.expression(statement);
                }
            }
            Code::If { branches, otherwise } => {
                self.separated(branches, " else ", |this, (test, body)| {
                    this.push("if (");
                    this.expression(test);
                    this.block(") ", body);
                });
                otherwise.iter().for_each(|body| self.block(" else ", body));
            }
            Code::Function { params, body } => {
                self.push("(");
                self.close_call(params);
                self.block(" => ", body);
            }
            Code::SlotFunction { params, body, is_non_scoped } => {
                self.push("_withCtx((");
                match params.filter(|params| !params.text.is_empty()) {
                    Some(params) => self.user(params),
                    None => self.push("_"),
                }
                self.block(", _push, _parent, _scopeId) => ", body);
                self.close_slot(*is_non_scoped);
            }
        }
    }

    fn block(&mut self, before: &str, body: &Expr<'_>) {
        self.push(before);
        self.braces(|this| this.expression(body));
    }

    fn template(&mut self, parts: &[Part<'_>]) {
        self.push("`");
        for part in parts {
            match part {
                Part::Markup(markup) => {
                    let mut copied = 0;
                    for special in memchr::memchr3_iter(b'`', b'$', b'\\', markup.as_bytes()) {
                        self.out.extend([&markup[copied..special], "\\"]);
                        copied = special;
                    }
                    self.push(&markup[copied..]);
                }
                Part::Value(value) => {
                    self.push("${");
                    self.lines(parts.len() > 3, |this| this.expression(value));
                    self.push("}");
                }
            }
        }
        self.push("`");
    }
}
