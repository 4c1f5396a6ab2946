//! Writes a piece of a script as a scenario has it: with no `.value`, with no `async`, and without the statements that
//! change nothing.

use std::ops::Range;

use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, Span};

use super::items::{Kind, Node, Reference, argument, function_parts};
use super::uses::{Analysis, Uses, calls_back_at_once, method_of};

use crate::scenario::STEP;

/// Text, with where its pieces come from.
#[derive(Clone, Default)]
pub(super) struct Code {
    pub text: String,
    /// Where each copied piece starts, and its bytes in the file.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Code {
    /// The bytes of the file between the first and the last of `range` that were copied.
    pub fn locate(&self, range: Range<usize>) -> Option<Range<usize>> {
        let overlaps = |(at, piece): &&(usize, Range<usize>)| {
            *at < range.end && range.start < at + piece.len()
        };
        let mut pieces = self.pieces.iter().filter(overlaps);
        let (first, last) =
            pieces.next().map(|first| (first, pieces.next_back().unwrap_or(first)))?;
        let start = first.1.start + range.start.saturating_sub(first.0);
        Some(start..last.1.end.min(last.1.start + range.end - last.0).max(start))
    }
}

pub(super) struct Printer<'p, 's, 'a> {
    analysis: &'p Analysis<'s, 'a>,
    pub code: Code,
    /// How far the source has been copied or replaced.
    position: u32,
    /// Whether the code lies in a function.
    is_in_function: bool,
    /// Whether a function is handed to code that is not read, and may be called at any time.
    is_handed_over: bool,
}

impl<'p, 's, 'a> Printer<'p, 's, 'a> {
    pub fn new(analysis: &'p Analysis<'s, 'a>) -> Self {
        Self {
            analysis,
            code: Code::default(),
            position: 0,
            is_in_function: false,
            is_handed_over: false,
        }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.code.text += text;
        self
    }

    pub fn node(&mut self, node: Node<'a>) -> &mut Self {
        match node {
            Node::Expression(it) => self.expression(it),
            Node::Function(it) => self.part(it.span, |this| this.visit_function_value(it)),
            Node::Statement(it) => self.part(it.span(), |this| this.visit_statement(it)),
            Node::Path(path) => self.text("this.").text(&path.replace('.', "?.")),
        }
    }

    pub fn expression(&mut self, expression: &js::Expression<'a>) -> &mut Self {
        self.part(expression.span(), |this| this.visit_expression(expression))
    }

    pub fn pattern(&mut self, pattern: &js::BindingPattern<'a>) -> &mut Self {
        self.part(pattern.span(), |this| this.visit_binding_pattern(pattern))
    }

    /// Writes the source at `span`, with what `visit` replaces in it.
    fn part(&mut self, span: Span, visit: impl FnOnce(&mut Self)) -> &mut Self {
        self.position = span.start;
        visit(self);
        self.copy_until(span.end);
        self
    }

    fn copy_until(&mut self, end: u32) {
        if self.position < end {
            let span = Span::new(std::mem::replace(&mut self.position, end), end);
            self.code.pieces.push((self.code.text.len(), span.start as usize..span.end as usize));
            self.code.text += self.analysis.items.source(span);
        }
    }

    /// Writes something else in place of the source at `span`.
    fn replace(&mut self, span: Span, write: impl FnOnce(&mut Self) -> &mut Self) {
        self.copy_until(span.start);
        write(self);
        self.position = span.end;
    }

    /// An arrow function, since `this` is always the component.
    fn arrow(
        &mut self,
        parameters: &js::FormalParameters<'a>,
        body: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let outer = (
            std::mem::replace(&mut self.is_in_function, true),
            std::mem::take(&mut self.is_handed_over),
        );
        self.part(parameters.span, |this| this.visit_formal_parameters(parameters)).text(" => ");
        body(self);
        (self.is_in_function, self.is_handed_over) = outer;
        self
    }

    fn block(&mut self, body: &js::FunctionBody<'a>) -> &mut Self {
        self.part(body.span, |this| this.visit_function_body(body))
    }

    fn visit_function_value(&mut self, function: &js::Function<'a>) {
        if let Some(body) = &function.body {
            self.replace(function.span, |this| {
                this.arrow(&function.params, |this| this.block(body))
            });
        }
    }

    /// Registers a function that other code may call, with an input for each of its first parameters.
    fn later(&mut self, function: &js::Expression<'a>) -> &mut Self {
        let start = function.span().start;
        let line = self.analysis.items.text[..start as usize].matches('\n').count() + 1;
        let count =
            function_parts(function).map_or(1, |(parameters, ..)| parameters.items.len().min(2));
        let was_handed_over = std::mem::take(&mut self.is_handed_over);
        self.text(&format!("$later('line {line}', ")).expression(function);
        self.is_handed_over = was_handed_over;
        (0..count).for_each(|position| _ = self.text(&format!(", $argument{start}_{position}")));
        self.text(")")
    }

    /// What `await value` gives. A request is also given the step, so that each one fetches other data.
    fn awaited(&mut self, value: &js::Expression<'a>) -> &mut Self {
        self.text("$await(");
        match value.get_inner_expression() {
            js::Expression::CallExpression(call)
                if self.is_in_function && self.is_request(call) =>
            {
                let inner = Span::new(
                    call.span.start,
                    call.arguments.last().map_or(call.span.end - 1, |it| it.span().end),
                );
                self.part(inner, |this| this.visit_call_parts(call));
                self.text(if call.arguments.is_empty() { "" } else { ", " }).text(STEP).text("))")
            }
            _ => self.expression(value).text(")"),
        }
    }

    /// Whether `call` only runs code that is not read.
    fn is_request(&self, call: &js::CallExpression<'a>) -> bool {
        let items = self.analysis.items;
        let is_own = items
            .resolve(&call.callee)
            .is_some_and(|it| !matches!(items.all[it.item].kind, Kind::Input(_)));
        let is_chained = method_of(call)
            .is_some_and(|it| matches!(it.property.name.as_str(), "then" | "catch" | "finally"));
        !is_own
            && !is_chained
            && items.callee_name(call) != Some("nextTick")
            && Uses::of_expression(items, &call.callee).is_open
    }

    fn visit_call_parts(&mut self, call: &js::CallExpression<'a>) {
        let items = self.analysis.items;
        let is_own = items.resolve(&call.callee).is_some_and(|it| {
            matches!(items.all[it.item].kind, Kind::Function(_) | Kind::Alias(_))
        });
        let is_at_once =
            is_own || method_of(call).is_some_and(|it| calls_back_at_once(&it.property.name));
        let outer = std::mem::take(&mut self.is_handed_over);
        self.visit_expression(&call.callee);
        self.is_handed_over = !is_at_once;
        self.visit_arguments(&call.arguments);
        self.is_handed_over = outer;
    }

    fn is_callback(&self, value: &js::Expression<'a>) -> bool {
        let items = self.analysis.items;
        let is_own = |it: Reference| matches!(items.all[it.item].kind, Kind::Function(_));
        self.is_handed_over
            && (value.is_function() || items.resolve(value).is_some_and(is_own))
            && self.analysis.has_effects(value)
    }
}

impl<'a> Visit<'a> for Printer<'_, '_, 'a> {
    fn visit_expression(&mut self, expression: &js::Expression<'a>) {
        let span = expression.span();
        match expression {
            _ if self.is_callback(expression) => self.replace(span, |this| this.later(expression)),
            js::Expression::FunctionExpression(function) => self.visit_function_value(function),
            js::Expression::ArrowFunctionExpression(arrow) => self.replace(span, |this| {
                this.arrow(&arrow.params, |this| match &arrow.body {
                    js::ArrowFunctionBody::FunctionBody(body) => this.block(body),
                    result => this.text("(").expression(result.to_expression()).text(")"),
                })
            }),
            js::Expression::AwaitExpression(waited) => {
                self.replace(span, |this| this.awaited(&waited.argument))
            }
            js::Expression::ImportMeta(_) | js::Expression::ImportExpression(_) => {
                self.replace(span, |this| this.text("$import"))
            }
            _ => walk::walk_expression(self, expression),
        }
    }

    fn visit_identifier_reference(&mut self, name: &js::IdentifierReference<'a>) {
        let items = self.analysis.items;
        let reference = items.resolve_name(name).map(|it| it.item);
        if let Some(Kind::Alias(target)) = reference.map(|it| &items.all[it].kind) {
            self.replace(name.span, |this| this.text(target));
        } else if !items.is_local(name)
            && items
                .member(&name.name)
                .is_some_and(|it| Some(it) != reference && items.prop(&name.name).is_none())
        {
            // It is not the member of `this` that has its name.
            self.copy_until(name.span.end);
            self.text("$");
        }
    }

    fn visit_static_member_expression(&mut self, member: &js::StaticMemberExpression<'a>) {
        let items = self.analysis.items;
        match items.resolve(&member.object) {
            Some(Reference { is_value: false, .. }) if member.property.name == "value" => {
                self.replace(member.span, |this| {
                    this.expression(member.object.get_inner_expression())
                });
            }
            _ => walk::walk_static_member_expression(self, member),
        }
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let (first, method) = (argument(call, 0), method_of(call));
        let callee = self.analysis.items.callee_name(call);
        let outer = std::mem::take(&mut self.is_handed_over);
        match (
            callee.or(method.map(|it| it.property.name.as_str())),
            method.filter(|_| callee.is_none()),
            first,
        ) {
            (Some("nextTick"), None, Some(function)) => {
                self.replace(call.span, |this| {
                    this.text("(").expression(function).text(")($await())")
                });
            }
            (Some("nextTick"), None, None) => self.replace(call.span, |this| this.text("$await()")),
            (Some("then" | "finally"), Some(promise), Some(function)) => {
                self.replace(call.span, |this| {
                    this.text("(")
                        .expression(function)
                        .text(")(")
                        .awaited(&promise.object)
                        .text(")")
                });
            }
            (Some("catch"), Some(promise), _) => {
                self.replace(call.span, |this| this.text("(").expression(&promise.object).text(")"))
            }
            (
                Some("unref" | "toRaw" | "markRaw" | "readonly" | "reactive" | "shallowReactive"),
                None,
                Some(value),
            ) => {
                self.replace(call.span, |this| this.text("(").expression(value).text(")"));
            }
            (Some("structuredClone" | "cloneDeep"), None, Some(value)) => {
                self.replace(call.span, |this| {
                    this.text("JSON.parse(JSON.stringify((").expression(value).text(") ?? null))")
                });
            }
            _ => self.visit_call_parts(call),
        }
        self.is_handed_over = outer;
    }

    fn visit_new_expression(&mut self, new: &js::NewExpression<'a>) {
        let outer = std::mem::replace(&mut self.is_handed_over, true);
        walk::walk_new_expression(self, new);
        self.is_handed_over = outer;
    }

    fn visit_object_property(&mut self, property: &js::ObjectProperty<'a>) {
        if (property.method || property.shorthand) && !property.computed {
            let key = self.analysis.items.source(property.key.span());
            self.replace(property.span, |this| {
                this.text(key).text(": ").expression(&property.value)
            });
        } else {
            walk::walk_object_property(self, property);
        }
    }

    fn visit_statement(&mut self, statement: &js::Statement<'a>) {
        let span = statement.span();
        match statement {
            js::Statement::ExpressionStatement(it) => {
                let uses = self
                    .analysis
                    .with_calls(Uses::of_expression(self.analysis.items, &it.expression));
                // An assignment to a local variable is no effect, but later statements may need it.
                let is_call = matches!(
                    it.expression,
                    js::Expression::CallExpression(_) | js::Expression::ChainExpression(_)
                );
                let is_needed = uses.has_effects
                    || (!uses.is_open && !is_call)
                    || method_calls_back(&it.expression);
                self.replace(span, |this| match (is_needed, uses.awaits) {
                    // What a replacement starts with must not continue the line before.
                    (true, _) => this.text("{ (").expression(&it.expression).text(") }"),
                    (false, true) => this.text("{ $await() }"),
                    (false, false) => this.text("{}"),
                });
            }
            js::Statement::TryStatement(it) => self.replace(span, |this| {
                this.text("{ ");
                for block in [&it.block].into_iter().chain(&it.finalizer) {
                    this.part(block.span, |this| this.visit_block_statement(block));
                }
                this.text(" }")
            }),
            js::Statement::FunctionDeclaration(function) if let Some(id) = &function.id => self
                .replace(span, |this| {
                    this.text(&format!("const {} = ", id.name))
                        .part(span, |this| this.visit_function_value(function))
                        .text(";")
                }),
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_function(&mut self, _: &js::Function<'a>, _: ScopeFlags) {}

    fn visit_ts_type(&mut self, _: &js::TSType<'a>) {}
}

/// Whether it is a call such as that of `forEach`, whose function may assign to a local variable.
fn method_calls_back(expression: &js::Expression<'_>) -> bool {
    matches!(expression, js::Expression::CallExpression(call) if method_of(call).is_some_and(|it| it.property.name == "forEach"))
}
