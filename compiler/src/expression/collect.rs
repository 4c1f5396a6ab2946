//! Lists the identifiers of an oxc tree, each with the role that Vue sees in it.
//!
//! Vue works on Babel's tree, and its scoping is an approximation: a function's own name and the
//! top-level declarations of a listener are not in scope. The output shows this, so it is kept.

use oxc_ast::ast as js;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::declarations::{block_names, bound_names, header_names, parameter_names};
use super::parser::{Refusal, in_text};
use super::{Dialect, Expression, Goal, Identifier, Role, Syntax, Write};
use crate::names::Scope;
use crate::{Arena, List};

/// The identifiers of `syntax`, or its first early error.
pub(super) fn identifiers<'a>(
    expression: &Expression<'a>,
    syntax: Syntax<'a>,
) -> Result<&'a [Identifier<'a>], Refusal> {
    let (arena, is_module) = (expression.arena, expression.dialect != Dialect::Script);
    let mut collector = Collector {
        arena,
        found: arena.list_with_capacity(4),
        scope: Scope::new(arena),
        target_role: Role::empty(),
        declares_parameters: expression.goal == Goal::Params,
        may_have_early_error: is_module,
    };
    match syntax {
        Syntax::Expression(tree) => {
            collector.visit_expression(tree);
            // Even `arguments` is a variable when it stands alone.
            if let (js::Expression::Identifier(_), [only]) =
                (tree.without_parentheses(), &mut *collector.found)
            {
                only.role |= Role::REFERENCE;
            }
        }
        Syntax::Params(params) => {
            collector.declare_parameters(params);
            collector.visit_formal_parameters(params);
        }
        Syntax::Statements(program) => collector.listener(&program.body),
        Syntax::Path(_) | Syntax::Blank | Syntax::Invalid => {}
    }
    if collector.may_have_early_error {
        expression.check_early_errors()?;
    }
    Ok(collector.found.into_bump_slice())
}

struct Collector<'a> {
    arena: &'a Arena,
    found: List<'a, Identifier<'a>>,
    scope: Scope<'a>,
    /// The role of a name in the assignment pattern that is being visited.
    target_role: Role,
    /// A binding at this point is one of the expression's own parameters.
    declares_parameters: bool,
    /// The check costs a second parse, which code without a declaration, a jump or a class does not need.
    may_have_early_error: bool,
}

impl<'a> Collector<'a> {
    fn declare_parameters(&mut self, params: &js::FormalParameters<'a>) {
        parameter_names(params, &mut |name| {
            self.may_have_early_error |= self.scope.contains(name);
            self.scope.declare(name);
        });
    }

    fn push(&mut self, name: &'a str, span: oxc_span::Span, mut role: Role) {
        if role.contains(Role::REFERENCE) {
            role.set(Role::LOCAL, self.scope.contains(name));
            role.set(Role::REFERENCE, name != "arguments");
        }
        // The calls that filters are rewritten to are none of the author's.
        if name.starts_with("_filter_") {
            return;
        }
        let range = in_text(span).range();
        self.found.push(Identifier::new(name, range.start, range.end, role));
    }

    fn push_reference(&mut self, reference: &js::IdentifierReference<'a>, role: Role) {
        self.push(reference.name.as_str(), reference.span, role);
    }

    fn push_written(&mut self, target: &js::IdentifierReference<'a>, write: Write<'a>) {
        self.push_reference(target, Role::REFERENCE);
        if let Some(identifier) = self.found.last() {
            identifier.write.set(Some(self.arena.alloc(write)));
        }
    }

    /// A name in a declaration. In Babel's tree it reaches over its type annotation, to `end`.
    fn binding(&mut self, pattern: &js::BindingPattern<'a>, end: Option<u32>, role: Role) {
        let js::BindingPattern::BindingIdentifier(binding) = pattern else {
            return self.visit_binding_pattern(pattern);
        };
        let span = oxc_span::Span::new(binding.span.start, end.unwrap_or(binding.span.end));
        let parameter = if self.declares_parameters { Role::PARAMETER } else { Role::empty() };
        self.push(binding.name.as_str(), span, role | parameter);
    }

    /// Visits the statements of a listener. The parameters of a function that comes first stay in
    /// scope for the rest.
    fn listener(&mut self, statements: &[js::Statement<'a>]) {
        if let Some(js::Statement::ExpressionStatement(first)) = statements.first() {
            match first.expression.without_parentheses() {
                js::Expression::ArrowFunctionExpression(arrow) => {
                    self.declare_parameters(&arrow.params)
                }
                js::Expression::FunctionExpression(function) => {
                    self.declare_parameters(&function.params)
                }
                _ => {}
            }
        }
        statements.iter().for_each(|statement| self.visit_statement(statement));
    }

    /// Visits part of a call, `new` or member access, where a bare name has `role`. Tells whether
    /// the part ends an optional chain, whose links Vue does not count as calls or accesses.
    fn operand(&mut self, operand: &js::Expression<'a>, role: Role) -> bool {
        let in_new = role & Role::IN_NEW;
        match operand {
            js::Expression::Identifier(name) => self.push_reference(name, role | Role::REFERENCE),
            js::Expression::ParenthesizedExpression(inner) => {
                self.operand(&inner.expression, role);
            }
            js::Expression::TSNonNullExpression(inner) => {
                return self.operand(&inner.expression, Role::empty());
            }
            js::Expression::CallExpression(call) => return self.call(call),
            _ => match operand.as_member_expression() {
                Some(member) => return self.member(member, in_new),
                None => self.visit_expression(operand),
            },
        }
        false
    }

    fn member(&mut self, member: &js::MemberExpression<'a>, in_new: Role) -> bool {
        let role = |is_optional| link_role(is_optional, in_new);
        let is_optional =
            member.optional() | self.operand(member.object(), role(member.optional()));
        match member {
            js::MemberExpression::StaticMemberExpression(access) => {
                self.push(access.property.name.as_str(), access.property.span, role(is_optional));
            }
            js::MemberExpression::ComputedMemberExpression(access) => {
                self.operand(&access.expression, role(is_optional));
            }
            js::MemberExpression::PrivateFieldExpression(access) => {
                self.visit_private_identifier(&access.field);
            }
        }
        is_optional
    }

    fn call(&mut self, call: &js::CallExpression<'a>) -> bool {
        let role = |is_optional| link_role(is_optional, Role::empty());
        let is_optional = call.optional | self.operand(&call.callee, role(call.optional));
        self.arguments(&call.arguments, role(is_optional));
        is_optional
    }

    fn arguments(&mut self, arguments: &[js::Argument<'a>], role: Role) {
        for argument in arguments {
            match argument.as_expression() {
                Some(expression) => drop(self.operand(expression, role)),
                None => self.visit_argument(argument),
            }
        }
    }

    /// Visits an assignment target in which bare names have `role`.
    fn target(&mut self, target: &js::AssignmentTarget<'a>, role: Role) {
        let outer = std::mem::replace(&mut self.target_role, role);
        self.visit_assignment_target(target);
        self.target_role = outer;
    }

    /// Visits a function or class, none of whose bindings is one of the outer parameters.
    fn nested(&mut self, params: Option<&js::FormalParameters<'a>>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.declares_parameters);
        self.scoped(|this| {
            params.inspect(|params| this.declare_parameters(params));
            walk(this);
        });
        self.declares_parameters = outer;
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        walk(self);
        self.scope.truncate(outer);
    }

    fn key(&mut self, key: &js::PropertyKey<'a>, is_computed: bool, role: Role) {
        if let (true, Some(expression)) = (is_computed, key.as_expression()) {
            self.operand(expression, role);
        }
    }
}

fn link_role(is_optional: bool, in_new: Role) -> Role {
    if is_optional { Role::empty() } else { Role::CALL_OR_MEMBER | in_new }
}

impl<'a> VisitJs<'a> for Collector<'a> {
    fn visit_identifier_reference(&mut self, reference: &js::IdentifierReference<'a>) {
        self.push_reference(reference, Role::REFERENCE);
    }

    fn visit_identifier_name(&mut self, name: &js::IdentifierName<'a>) {
        self.push(name.name.as_str(), name.span, Role::empty());
    }

    fn visit_binding_identifier(&mut self, binding: &js::BindingIdentifier<'a>) {
        let role = if self.declares_parameters { Role::PARAMETER } else { Role::empty() };
        self.push(binding.name.as_str(), binding.span, role);
    }

    fn visit_label_identifier(&mut self, label: &js::LabelIdentifier<'a>) {
        self.push(label.name.as_str(), label.span, Role::empty());
    }

    fn visit_private_identifier(&mut self, private: &js::PrivateIdentifier<'a>) {
        self.may_have_early_error = true;
        self.push(private.name.as_str(), private.span.shrink_left(1), Role::empty());
    }

    fn visit_member_expression(&mut self, member: &js::MemberExpression<'a>) {
        self.member(member, Role::empty());
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        self.call(call);
    }

    fn visit_new_expression(&mut self, new: &js::NewExpression<'a>) {
        self.operand(&new.callee, Role::CALL_OR_MEMBER | Role::IN_NEW);
        self.arguments(&new.arguments, Role::CALL_OR_MEMBER | Role::IN_NEW);
    }

    fn visit_import_expression(&mut self, import: &js::ImportExpression<'a>) {
        for argument in [&import.source].into_iter().chain(&import.options) {
            self.operand(argument, Role::CALL_OR_MEMBER);
        }
    }

    fn visit_import_meta(&mut self, _: &js::ImportMeta) {
        self.may_have_early_error = true;
    }

    fn visit_class(&mut self, class: &js::Class<'a>) {
        self.may_have_early_error = true;
        self.nested(None, |this| walk_js::walk_class(this, class));
    }

    fn visit_ts_enum_declaration(&mut self, _: &js::TSEnumDeclaration<'a>) {}

    fn visit_object_property(&mut self, property: &js::ObjectProperty<'a>) {
        self.key(&property.key, property.computed, Role::empty());
        let role = if property.shorthand { Role::SHORTHAND } else { Role::empty() };
        self.operand(&property.value, role);
    }

    fn visit_assignment_expression(&mut self, assignment: &js::AssignmentExpression<'a>) {
        if let js::AssignmentTarget::AssignmentTargetIdentifier(target) = &assignment.left {
            let right = in_text(assignment.right.without_parentheses().span());
            self.push_written(
                target,
                Write::Assign { operator: assignment.operator.as_str(), right },
            );
        } else {
            self.target(&assignment.left, Role::REFERENCE | Role::DESTRUCTURED);
        }
        self.visit_expression(&assignment.right);
    }

    fn visit_update_expression(&mut self, update: &js::UpdateExpression<'a>) {
        let js::SimpleAssignmentTarget::AssignmentTargetIdentifier(target) = &update.argument
        else {
            return self.visit_simple_assignment_target(&update.argument);
        };
        let (operator, whole) = (update.operator.as_str(), in_text(update.span));
        self.push_written(target, Write::Update { operator, is_prefix: update.prefix, whole });
    }

    fn visit_for_statement_left(&mut self, left: &js::ForStatementLeft<'a>) {
        match left.as_assignment_target() {
            Some(pattern) if pattern.is_assignment_target_pattern() => {
                self.target(pattern, Role::empty());
            }
            Some(target) => self.target(target, Role::REFERENCE),
            None => walk_js::walk_for_statement_left(self, left),
        }
    }

    fn visit_assignment_target(&mut self, target: &js::AssignmentTarget<'a>) {
        match target {
            js::AssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.push_reference(name, self.target_role);
            }
            _ => walk_js::walk_assignment_target(self, target),
        }
    }

    fn visit_assignment_target_rest(&mut self, rest: &js::AssignmentTargetRest<'a>) {
        self.target(&rest.target, Role::empty());
    }

    fn visit_assignment_target_with_default(&mut self, it: &js::AssignmentTargetWithDefault<'a>) {
        let is_name = matches!(it.binding, js::AssignmentTarget::AssignmentTargetIdentifier(_));
        self.target(&it.binding, if is_name { Role::REFERENCE } else { self.target_role });
        self.visit_expression(&it.init);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        property: &js::AssignmentTargetPropertyIdentifier<'a>,
    ) {
        if let Some(default) = &property.init {
            self.visit_identifier_reference(&property.binding);
            self.visit_expression(default);
        } else {
            self.push_reference(&property.binding, self.target_role | Role::SHORTHAND);
        }
    }

    fn visit_assignment_target_property_property(
        &mut self,
        property: &js::AssignmentTargetPropertyProperty<'a>,
    ) {
        self.key(&property.name, property.computed, self.target_role & Role::DESTRUCTURED);
        self.visit_assignment_target_maybe_default(&property.binding);
    }

    fn visit_binding_property(&mut self, property: &js::BindingProperty<'a>) {
        self.key(&property.key, property.computed, Role::empty());
        self.visit_binding_pattern(&property.value);
    }

    fn visit_assignment_pattern(&mut self, pattern: &js::AssignmentPattern<'a>) {
        self.binding(&pattern.left, None, Role::REFERENCE);
        self.visit_expression(&pattern.right);
    }

    fn visit_formal_parameter(&mut self, parameter: &js::FormalParameter<'a>) {
        let marked = parameter.optional.then(|| parameter.pattern.span().end + 1);
        let annotated = parameter.type_annotation.as_ref().map(|it| it.span.end).or(marked);
        if let Some(default) = &parameter.initializer {
            self.binding(&parameter.pattern, annotated, Role::REFERENCE);
            self.visit_expression(default);
        } else {
            self.binding(&parameter.pattern, Some(parameter.span.end), Role::empty());
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &js::VariableDeclarator<'a>) {
        let end = declarator.type_annotation.as_ref().map(|annotation| annotation.span.end);
        self.binding(&declarator.id, end, Role::empty());
        declarator.init.iter().for_each(|value| self.visit_expression(value));
    }

    fn visit_catch_parameter(&mut self, parameter: &js::CatchParameter<'a>) {
        self.binding(&parameter.pattern, Some(parameter.span.end), Role::empty());
    }

    fn visit_arrow_function_expression(&mut self, arrow: &js::ArrowFunctionExpression<'a>) {
        self.nested(Some(&arrow.params), |this| {
            walk_js::walk_arrow_function_expression(this, arrow)
        });
    }

    fn visit_function(&mut self, function: &js::Function<'a>, flags: ScopeFlags) {
        if function.body.is_some() {
            self.nested(Some(&function.params), |this| {
                walk_js::walk_function(this, function, flags)
            });
        }
    }

    fn visit_function_body(&mut self, body: &js::FunctionBody<'a>) {
        block_names(&body.statements, &mut |name| self.scope.declare(name));
        walk_js::walk_function_body(self, body);
    }

    fn visit_block_statement(&mut self, block: &js::BlockStatement<'a>) {
        block_names(&block.body, &mut |name| self.scope.declare(name));
        self.visit_statements(&block.body);
    }

    fn visit_try_statement(&mut self, statement: &js::TryStatement<'a>) {
        self.scoped(|this| this.visit_block_statement(&statement.block));
        if let Some(clause) = &statement.handler {
            self.scoped(|this| {
                clause
                    .param
                    .iter()
                    .for_each(|it| bound_names(&it.pattern, &mut |name| this.scope.declare(name)));
                this.visit_catch_clause(clause);
            });
        }
        statement.finalizer.iter().for_each(|block| self.visit_block_statement(block));
    }

    fn visit_statement(&mut self, statement: &js::Statement<'a>) {
        use js::Statement::{BlockStatement, ExpressionStatement, IfStatement, ReturnStatement};
        self.may_have_early_error |= !matches!(
            statement,
            BlockStatement(_) | ExpressionStatement(_) | IfStatement(_) | ReturnStatement(_)
        );
        self.scoped(|this| {
            header_names(statement, false, &mut |name| this.scope.declare(name));
            walk_js::walk_statement(this, statement);
        });
    }
}
