//! Lowers the JavaScript expressions that oxc has parsed.

use blocktree_compiler::Span;
use blocktree_compiler::expression::{Access, Expression};
use blocktree_compiler::shared::is_globally_allowed;
use oxc_ast::ast as js;
use oxc_span::GetSpan;
use oxc_syntax::operator::UpdateOperator;

use super::Lowerer;
use crate::program::{Change, Expr, ExprKind, Pattern, Statement};

/// Where a tree comes from, which decides what its names and offsets mean.
#[derive(Clone, Copy)]
pub(super) enum Script<'s> {
    /// Code in a template, whose names the compiler has resolved.
    Template(&'s dyn Origin),
    /// A whole module that a compiler has printed.
    Compiled,
    /// A component's script, in which any name that is neither local nor JavaScript's own is one of the component.
    Setup,
}

/// An [`Expression`] without its lifetime.
pub(super) trait Origin {
    fn span(&self, in_tree: oxc_span::Span) -> Span;
    fn access(&self, tree_offset: u32) -> Access;
}

impl Origin for Expression<'_> {
    fn span(&self, in_tree: oxc_span::Span) -> Span {
        self.span_at(in_tree)
    }

    fn access(&self, tree_offset: u32) -> Access {
        self.access_at(tree_offset)
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers a node that stands at `span` of its tree.
    pub(super) fn at_node<T>(
        &mut self,
        span: oxc_span::Span,
        script: Script<'_>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match script {
            Script::Template(code) => self.at(code.span(span), lower),
            Script::Compiled | Script::Setup => {
                self.at(Span { start: span.start, end: span.end }, lower)
            }
        }
    }

    pub(super) fn script(&mut self, tree: &js::Expression<'_>, script: Script<'_>) -> Expr<'a> {
        self.at_node(tree.span(), script, |this| {
            let kind = this.script_kind(tree, script);
            this.expr(kind)
        })
    }

    pub(super) fn boxed_script(
        &mut self,
        tree: &js::Expression<'_>,
        script: Script<'_>,
    ) -> &'a Expr<'a> {
        self.arena.alloc(self.script(tree, script))
    }

    fn script_kind(&mut self, tree: &js::Expression<'_>, script: Script<'_>) -> ExprKind<'a> {
        use js::Expression as Js;
        const HALF_PAIR: ExprKind<'_> = ExprKind::Unsupported("half of a surrogate pair");
        match tree.get_inner_expression() {
            Js::BooleanLiteral(literal) => ExprKind::Boolean(literal.value),
            Js::NullLiteral(_) => ExprKind::Null,
            Js::NumericLiteral(literal) => ExprKind::Number(literal.value),
            Js::StringLiteral(literal) if literal.lone_surrogates => HALF_PAIR,
            Js::StringLiteral(literal) => ExprKind::String(self.text(&literal.value)),
            Js::RegExpLiteral(literal) => ExprKind::RegExp {
                pattern: self.text(&literal.regex.pattern.text),
                flags: self.text(&literal.regex.flags.to_string()),
            },
            Js::TemplateLiteral(literal)
                if literal.quasis.iter().any(|quasi| quasi.lone_surrogates) =>
            {
                HALF_PAIR
            }
            Js::TemplateLiteral(literal) => self.template_literal(literal, script),
            Js::Identifier(identifier) => self.reference(identifier, script).kind,
            Js::ThisExpression(_) if self.has_own_this => {
                ExprKind::Unsupported("`this` inside a `function`")
            }
            Js::ThisExpression(_) => ExprKind::This,
            Js::ArrayExpression(array) => {
                ExprKind::Array(self.each(&array.elements, |this, item| match item {
                    js::ArrayExpressionElement::SpreadElement(spread) => {
                        this.spread(spread, script)
                    }
                    js::ArrayExpressionElement::Elision(_) => {
                        this.expr(ExprKind::Unsupported("an array with holes"))
                    }
                    _ => this.script(item.to_expression(), script),
                }))
            }
            Js::ObjectExpression(object) => self.object_literal(object, script).kind,
            Js::ArrowFunctionExpression(arrow) => {
                self.closure(&arrow.params, arrow.r#async, script, |this| match &arrow.body {
                    js::ArrowFunctionBody::FunctionBody(body) => {
                        this.function_body(&body.statements, script)
                    }
                    result => {
                        let result = this.script(result.to_expression(), script);
                        this.slice(&[Statement::Return(result)])
                    }
                })
            }
            Js::FunctionExpression(function) => self.function_value(function, script),
            Js::AssignmentExpression(assignment) => self.script_assignment(assignment, script),
            Js::UpdateExpression(update) => ExprKind::Modify {
                target: self.arena.alloc(self.simple_target(&update.argument, script)),
                change: Change::Step {
                    by: if update.operator == UpdateOperator::Increment { 1.0 } else { -1.0 },
                    prefix: update.prefix,
                },
            },
            Js::AwaitExpression(waited) => {
                ExprKind::Await(self.boxed_script(&waited.argument, script))
            }
            Js::UnaryExpression(unary) => ExprKind::Unary {
                operator: unary.operator,
                argument: self.boxed_script(&unary.argument, script),
            },
            Js::BinaryExpression(binary) => ExprKind::Binary {
                operator: binary.operator,
                left: self.boxed_script(&binary.left, script),
                right: self.boxed_script(&binary.right, script),
            },
            Js::LogicalExpression(logical) => {
                let (left, right) = (
                    self.boxed_script(&logical.left, script),
                    self.boxed_script(&logical.right, script),
                );
                ExprKind::Logical {
                    operator: logical.operator,
                    left,
                    right: self.recognize_once(logical.operator, right),
                }
            }
            Js::ConditionalExpression(conditional) => ExprKind::Conditional {
                test: self.boxed_script(&conditional.test, script),
                consequent: self.boxed_script(&conditional.consequent, script),
                alternate: self.boxed_script(&conditional.alternate, script),
            },
            Js::SequenceExpression(sequence) => ExprKind::Sequence(
                self.each(&sequence.expressions, |this, part| this.script(part, script)),
            ),
            Js::CallExpression(call) => self.call(call, script),
            Js::NewExpression(new) => ExprKind::New {
                callee: self.boxed_script(&new.callee, script),
                arguments: self.arguments(&new.arguments, script),
            },
            Js::ChainExpression(chain) => {
                let last = match &chain.expression {
                    js::ChainElement::CallExpression(call) => self.call(call, script),
                    js::ChainElement::TSNonNullExpression(asserted) => {
                        self.script_kind(&asserted.expression, script)
                    }
                    member => self.member(member.to_member_expression(), script),
                };
                ExprKind::Chain(self.boxed(self.expr(last)))
            }
            member if member.is_member_expression() => {
                self.member(member.to_member_expression(), script)
            }
            Js::BigIntLiteral(_) => ExprKind::Unsupported("a BigInt"),
            Js::TaggedTemplateExpression(_) => ExprKind::Unsupported("a tagged template"),
            Js::ClassExpression(_) => ExprKind::Unsupported("a class"),
            _ => ExprKind::Unsupported("this kind of expression"),
        }
    }

    pub(super) fn reference(
        &mut self,
        identifier: &js::IdentifierReference<'_>,
        script: Script<'_>,
    ) -> Expr<'a> {
        self.at_node(identifier.span, script, |this| match script {
            Script::Template(code) => {
                this.identifier(&identifier.name, code.access(identifier.span.start))
            }
            Script::Compiled => this.compiled_reference(&identifier.name),
            Script::Setup => match identifier.name.as_str() {
                name if this.find(name).is_some() || is_globally_allowed(name) => {
                    this.variable(name)
                }
                name => this.context(name),
            },
        })
    }

    pub(super) fn member(
        &mut self,
        member: &js::MemberExpression<'_>,
        script: Script<'_>,
    ) -> ExprKind<'a> {
        let (object, optional) = (self.boxed_script(member.object(), script), member.optional());
        if let Some(export) =
            member.static_property_name().and_then(|name| self.vue_member(*object, name))
        {
            return export.kind;
        }
        match (member, object.kind) {
            (js::MemberExpression::StaticMemberExpression(member), ExprKind::This) => {
                self.context(&member.property.name).kind
            }
            // Reading all of `$props` would depend on each of them.
            (js::MemberExpression::StaticMemberExpression(member), ExprKind::Context(name))
                if matches!(script, Script::Setup) && self.names[name as usize] == "$props" =>
            {
                self.context(&[super::PROPS_PREFIX, &member.property.name].concat()).kind
            }
            (js::MemberExpression::StaticMemberExpression(member), _) => {
                self.member_named(object, self.text(&member.property.name), optional)
            }
            (js::MemberExpression::ComputedMemberExpression(member), _) => {
                let index = self.boxed_script(&member.expression, script);
                match index.kind {
                    ExprKind::String(name) => self.member_named(object, name, optional),
                    _ => ExprKind::Index { object, index, optional },
                }
            }
            (js::MemberExpression::PrivateFieldExpression(_), _) => {
                ExprKind::Unsupported("a private field")
            }
        }
    }

    fn call(&mut self, call: &js::CallExpression<'_>, script: Script<'_>) -> ExprKind<'a> {
        let callee = self.boxed_script(&call.callee, script);
        if let Some(name) = self.export_name(*callee) {
            let arguments = self.arguments(&call.arguments, script);
            return self.export_call(name, arguments);
        }
        ExprKind::Call {
            callee,
            arguments: self.arguments(&call.arguments, script),
            optional: call.optional,
        }
    }

    fn arguments(&mut self, arguments: &[js::Argument<'_>], script: Script<'_>) -> &'a [Expr<'a>] {
        self.each(arguments, |this, argument| match argument {
            js::Argument::SpreadElement(spread) => this.spread(spread, script),
            _ => this.script(argument.to_expression(), script),
        })
    }

    fn spread(&mut self, spread: &js::SpreadElement<'_>, script: Script<'_>) -> Expr<'a> {
        let argument = self.boxed_script(&spread.argument, script);
        self.expr(ExprKind::Spread(argument))
    }

    fn template_literal(
        &mut self,
        literal: &js::TemplateLiteral<'_>,
        script: Script<'_>,
    ) -> ExprKind<'a> {
        let mut parts = Vec::new();
        for (index, quasi) in literal.quasis.iter().enumerate() {
            parts.extend(
                quasi.value.cooked.filter(|text| !text.is_empty()).map(|text| self.string(&text)),
            );
            parts.extend(literal.expressions.get(index).map(|part| self.script(part, script)));
        }
        ExprKind::Template(self.slice(&parts))
    }

    fn object_literal(
        &mut self,
        object: &js::ObjectExpression<'_>,
        script: Script<'_>,
    ) -> Expr<'a> {
        let entries = self.each(&object.properties, |this, property| match property {
            js::ObjectPropertyKind::SpreadProperty(spread) => {
                (None, this.script(&spread.argument, script))
            }
            js::ObjectPropertyKind::ObjectProperty(property)
                if property.kind == js::PropertyKind::Init =>
            {
                (
                    Some(this.property_key(&property.key, script)),
                    this.script(&property.value, script),
                )
            }
            js::ObjectPropertyKind::ObjectProperty(_) => {
                (None, this.expr(ExprKind::Unsupported("a getter or a setter")))
            }
        });
        self.object(entries)
    }

    pub(super) fn property_key(
        &mut self,
        key: &js::PropertyKey<'_>,
        script: Script<'_>,
    ) -> Expr<'a> {
        match key {
            js::PropertyKey::StaticIdentifier(identifier) => self.string(&identifier.name),
            js::PropertyKey::PrivateIdentifier(_) => {
                self.expr(ExprKind::Unsupported("a private field"))
            }
            _ => self.script(key.to_expression(), script),
        }
    }

    pub(super) fn function(
        &mut self,
        function: &js::Function<'_>,
        script: Script<'_>,
    ) -> ExprKind<'a> {
        let Some(body) = function.body.as_ref().filter(|_| !function.generator) else {
            return ExprKind::Unsupported("a generator, or a function with no body");
        };
        // A render function, which stands directly in its module, is called with the component as `this`.
        let outer = std::mem::replace(&mut self.has_own_this, self.frames.len() > 1);
        let closure = self.closure(&function.params, function.r#async, script, |this| {
            this.function_body(&body.statements, script)
        });
        self.has_own_this = outer;
        closure
    }

    /// A `function` whose name only its own body sees.
    pub(super) fn function_value(
        &mut self,
        function: &js::Function<'_>,
        script: Script<'_>,
    ) -> ExprKind<'a> {
        let Some(id) = &function.id else { return self.function(function, script) };
        self.scope(|this| {
            let target = Pattern::Slot(this.declare(&id.name));
            let value = this.function(function, script);
            this.assignment(target, this.expr(value)).kind
        })
    }

    fn closure(
        &mut self,
        parameters: &js::FormalParameters<'_>,
        is_async: bool,
        script: Script<'_>,
        body: impl FnOnce(&mut Self) -> &'a [Statement<'a>],
    ) -> ExprKind<'a> {
        if !is_async {
            let code = self.function_code(|this| (this.parameters(parameters, script), body(this)));
            return ExprKind::Function(code);
        }
        let outer = self.arrow(|this| {
            let inner = this.closure(parameters, false, script, body);
            let slot = Pattern::Slot(this.declare("...arguments"));
            let arguments = this.expr(ExprKind::Spread(this.boxed(this.variable("...arguments"))));
            let call = this.expr(ExprKind::Call {
                callee: this.boxed(this.expr(inner)),
                arguments: this.slice(&[arguments]),
                optional: false,
            });
            (
                this.slice(&[Pattern::Rest(this.boxed(slot))]),
                this.expr(ExprKind::Async(this.boxed(call))),
            )
        });
        outer.kind
    }

    fn script_assignment(
        &mut self,
        assignment: &js::AssignmentExpression<'_>,
        script: Script<'_>,
    ) -> ExprKind<'a> {
        let value = self.boxed_script(&assignment.right, script);
        let operator = assignment.operator;
        let change =
            (operator.to_binary_operator().map(|operator| Change::Binary(operator, value)))
                .or_else(|| {
                    operator.to_logical_operator().map(|operator| Change::Logical(operator, value))
                });
        match (change, assignment.left.as_simple_assignment_target()) {
            (Some(change), Some(target)) => ExprKind::Modify {
                target: self.arena.alloc(self.simple_target(target, script)),
                change,
            },
            _ => ExprKind::Assign {
                target: self.arena.alloc(self.target(&assignment.left, script)),
                value,
            },
        }
    }
}
