//! Lowers the code that a template's author wrote: expressions, parameters and handlers.

use blocktree_compiler::expression::{Access, Expression, Syntax};
use blocktree_compiler::ir::Handler;
use oxc_ast::ast as js;

use crate::lower::Lowerer;
use crate::lower::script::Script;
use crate::program::{Expr, ExprKind, LogicalOperator, Pattern, Statement};

impl<'a> Lowerer<'a> {
    pub(super) fn user(&mut self, code: &Expression<'_>) -> Expr<'a> {
        self.at(code.span, |this| match code.syntax() {
            Syntax::Path(path) => {
                let mut names = path.split('.');
                let first = this.identifier(names.next().unwrap_or_default(), code.path_access());
                names.fold(first, |object, name| {
                    this.expr(this.member_named(this.boxed(object), this.text(name), false))
                })
            }
            // Vue prints the text as it is, so the comma would separate arguments or properties.
            Syntax::Expression(js::Expression::SequenceExpression(_)) => {
                this.expr(ExprKind::Unsupported("a comma that is outside all brackets"))
            }
            Syntax::Expression(tree) => this.script(tree, Script::Template(code)),
            // A function that holds a `;` is parsed as a statement.
            Syntax::Statements(program)
                if let [js::Statement::ExpressionStatement(only)] = &program.body[..] =>
            {
                this.script(&only.expression, Script::Template(code))
            }
            Syntax::Statements(program)
                if let [js::Statement::FunctionDeclaration(only)] = &program.body[..] =>
            {
                let function = this.function_value(only, Script::Template(code));
                this.expr(function)
            }
            Syntax::Blank => this.expr(ExprKind::Undefined),
            _ => this.expr(ExprKind::Unsupported("an expression that does not parse")),
        })
    }

    /// Code around which Vue prints parentheses.
    pub(super) fn bracketed(&mut self, code: &Expression<'_>) -> Expr<'a> {
        if let Syntax::Expression(tree) = code.syntax() {
            self.script(tree, Script::Template(code))
        } else {
            self.user(code)
        }
    }

    pub(in crate::lower) fn identifier(&mut self, name: &str, access: Access) -> Expr<'a> {
        match access {
            Access::Unchanged => self.variable(name),
            // Whatever the script declares, a scenario's state supplies it.
            _ => self.context(name),
        }
    }

    pub(super) fn user_parameters(&mut self, code: &Expression<'_>) -> &'a [Pattern<'a>] {
        self.at(code.span, |this| match code.syntax() {
            Syntax::Path(name) => {
                std::slice::from_ref(this.arena.alloc(Pattern::Slot(this.declare(name))))
            }
            Syntax::Params(parameters) => this.parameters(parameters, Script::Template(code)),
            Syntax::Blank => &[],
            _ => this.slice(&[Pattern::Reference(
                this.expr(ExprKind::Unsupported("parameters that do not parse")),
            )]),
        })
    }

    pub(super) fn handler(&mut self, handler: Handler<'_>) -> Expr<'a> {
        let code = self.function_code(|this| {
            let is_forwarded = matches!(handler, Handler::Forward(_));
            let name = if is_forwarded { "args" } else { "$event" };
            let slot = Pattern::Slot(this.declare(name));
            let parameters =
                this.slice(&[if is_forwarded { Pattern::Rest(this.boxed(slot)) } else { slot }]);
            let result = match handler {
                Handler::Empty => this.expr(ExprKind::Undefined),
                Handler::Inline(code) if let Syntax::Statements(program) = code.syntax() => {
                    return (
                        parameters,
                        this.at(code.span, |this| {
                            this.function_body(&program.body, Script::Template(code))
                        }),
                    );
                }
                Handler::Inline(code) => this.bracketed(code),
                Handler::Forward(code) => {
                    let method = this.user(code);
                    let arguments =
                        this.slice(&[this.expr(ExprKind::Spread(this.boxed(this.variable(name))))]);
                    let call = this.expr(ExprKind::Call {
                        callee: this.boxed(method),
                        arguments,
                        optional: false,
                    });
                    this.logical(LogicalOperator::And, method, call)
                }
                Handler::Assign(target)
                | Handler::AssignRef(target)
                | Handler::AssignMaybeRef(target)
                | Handler::AssignLet(target) => {
                    let target = Pattern::Reference(this.user(target));
                    this.assignment(target, this.variable(name))
                }
            };
            (parameters, this.slice(&[Statement::Return(result)]))
        });
        self.expr(ExprKind::Function(code))
    }
}
