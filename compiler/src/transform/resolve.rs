//! Decides where each identifier's value comes from, and how constant each expression is.

use super::{Context, NodeTransform, Place, Step};
use crate::ast::{Argument, Directive, DirectiveKind, ForExpression, Node, Prop};
use crate::expression::{Access, Dialect, Expression, Goal, Identifier, Role, State, Write};
use crate::ir::{ConstantType, Helper};
use crate::limits::{Exceeded, MAX_LET_ASSIGNMENT_DEPTH};
use crate::shared::is_globally_allowed;
use crate::{BindingType, Diagnostic, Span};

/// Resolves interpolations and directives, but for `v-for` and listeners, which have scopes of
/// their own.
pub(super) struct ResolveExpressions;

impl NodeTransform for ResolveExpressions {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        match node {
            Node::Interpolation(it) => it.expression = context.resolve(it.expression),
            Node::Element(element) if context.options.prefixes() => {
                let has_memo_key = element.analysis.has_list_memo
                    && matches!(element.prop("key"), Some(Prop::Directive(_)));
                for prop in &mut element.props {
                    if let Prop::Directive(directive) = prop {
                        resolve_directive(directive, has_memo_key, context);
                    }
                }
            }
            _ => {}
        }
        Step::Continue
    }
}

/// A memoised loop has resolved its key, so with `has_memo_key` Vue skips the value of all that has
/// that argument.
fn resolve_directive<'a>(
    directive: &mut &'a Directive<'a>,
    has_memo_key: bool,
    context: &mut Context<'a>,
) {
    let expression = match (directive.kind, directive.argument) {
        (DirectiveKind::For, _) | (DirectiveKind::On, Some(Argument::Static(_))) => return,
        (DirectiveKind::On, Some(_)) => directive.expression,
        (_, Some(Argument::Static("key") | Argument::Dynamic(Expression { text: "key", .. })))
            if has_memo_key =>
        {
            directive.expression
        }
        _ => directive.expression.map(|expression| context.resolve(expression)),
    };
    let name = directive.dynamic_argument().map(|name| context.resolve(name));
    // Only an expression that had not been read yet has moved.
    if [directive.expression, directive.dynamic_argument()]
        .iter()
        .flatten()
        .any(|it| it.state == State::Unread)
    {
        let argument = name.map(Argument::Dynamic).or(directive.argument);
        *directive = context.arena.alloc(Directive { argument, expression, ..**directive });
    }
}

impl<'a> Context<'a> {
    /// Resolves the identifiers of `expression` in the present scope, unless that has been done.
    /// The result is the same expression, or a copy if it still had to be read.
    pub fn resolve(&mut self, mut expression: &'a Expression<'a>) -> &'a Expression<'a> {
        if expression.is_resolved() || !self.options.prefixes() {
            return expression;
        }
        if expression.state == State::Unread {
            let copy = self.arena.alloc(expression.clone());
            let is_ts = self.options.is_ts || self.options.typescript_expressions;
            copy.dialect = Dialect::Module { is_ts };
            copy.is_as_written = self.source.get(copy.span.range()) == Some(copy.text);
            if let Err(error) = copy.read() {
                self.report(error);
            }
            expression = copy;
        }
        expression.resolution.set(Some(match (expression.state, expression.identifiers) {
            (State::Word, [word]) => self.resolve_word(word, expression.goal),
            (State::Parsed, identifiers) => {
                let mut level = ConstantType::CanStringify;
                for identifier in identifiers {
                    level = level.min(self.resolve_identifier(identifier));
                }
                level
            }
            _ => ConstantType::NotConstant,
        }));
        if self.options.inline {
            self.prepare_refs(expression);
        }
        expression
    }

    pub(super) fn resolve_for(&mut self, parts: &ForExpression<'a>) -> ForExpression<'a> {
        let source = self.resolve(parts.source);
        let [value, key, index] = parts.aliases;
        let [key, index, value] = [key, index, value].map(|it| it.map(|alias| self.resolve(alias)));
        ForExpression { source, aliases: [value, key, index] }
    }

    fn resolve_word(&self, word: &Identifier<'a>, goal: Goal) -> ConstantType {
        let binding = self.options.binding(word.name);
        if self.scope.contains(word.name) {
            ConstantType::NotConstant
        } else if matches!(word.name, "true" | "false" | "null" | "this") {
            ConstantType::CanStringify
        } else if goal == Goal::Params || (binding.is_none() && is_globally_allowed(word.name)) {
            ConstantType::CanCache
        } else {
            word.access.set(self.access(word));
            let is_const = binding.is_some_and(BindingType::is_const);
            if is_const { ConstantType::CanSkipPatch } else { ConstantType::NotConstant }
        }
    }

    fn resolve_identifier(&self, identifier: &Identifier<'a>) -> ConstantType {
        let Identifier { name, role, .. } = *identifier;
        if role.contains(Role::REFERENCE) && !is_globally_allowed(name) && name != "require" {
            if !role.contains(Role::LOCAL) && !self.scope.contains(name) {
                identifier.access.set(self.access(identifier));
            }
            ConstantType::NotConstant
        } else if role.contains(Role::CALL_OR_MEMBER) {
            ConstantType::NotConstant
        } else {
            ConstantType::CanStringify
        }
    }

    /// How to reach a name that nothing in the template declares.
    #[inline(always)]
    fn access(&self, identifier: &Identifier<'a>) -> Access {
        use BindingType as Type;
        if self.let_locals.contains(identifier.name) {
            return Access::InlineConst;
        }
        let Some(binding) = self.options.binding(identifier.name) else { return Access::Context };
        let is_written = identifier.write.get().is_some();
        let is_destructured = identifier.role.contains(Role::DESTRUCTURED);
        match (self.options.inline, binding) {
            (false, Type::Data) => Access::Data,
            (false, Type::Options) => Access::Options,
            (false, Type::Props | Type::PropsAliased(_)) => Access::Props,
            (false, _) => Access::Setup,
            (true, Type::Data | Type::Options) => Access::Context,
            (true, Type::Props | Type::PropsAliased(_)) => Access::InlineProps,
            (true, Type::SetupRef) => Access::InlineRef,
            (true, Type::SetupMaybeRef) if is_written || is_destructured => Access::InlineRef,
            (true, Type::SetupLet) if is_written => Access::InlineLet,
            (true, Type::SetupLet) if is_destructured => Access::InlineConst,
            (true, Type::SetupLet | Type::SetupMaybeRef) => Access::InlineUnref,
            (true, Type::SetupConst | Type::SetupReactiveConst | Type::LiteralConst) => {
                Access::InlineConst
            }
        }
    }

    /// Imports `unref` and `isRef`, and compiles the right side of each assignment to a `let`.
    fn prepare_refs(&mut self, expression: &Expression<'a>) {
        for (index, identifier) in expression.identifiers.iter().enumerate() {
            let access = identifier.access();
            if let (Access::InlineLet, Some(&Write::Assign { operator, right })) =
                (access, identifier.write.get())
            {
                let inside = expression.identifiers[index + 1..]
                    .iter()
                    .take_while(|it| it.start < right.end);
                let right = self.resolve_right_side(expression, right, inside);
                identifier.write.set(Some(self.arena.alloc(Write::AssignLet { operator, right })));
            }
            match access {
                Access::InlineUnref => self.helper(Helper::Unref),
                Access::InlineLet => self.helper(Helper::IsRef),
                _ => {}
            }
        }
    }

    fn resolve_right_side(
        &mut self,
        whole: &Expression<'a>,
        right: Span,
        identifiers: impl Iterator<Item = &'a Identifier<'a>>,
    ) -> &'a Expression<'a> {
        let text = whole.text.get(right.range()).unwrap_or_default();
        let span = whole.span_of(right.start, right.end);
        let right = self.arena.alloc(Expression::new(self.arena, text, span, Goal::Expression));
        let (depth, outer_locals) = (self.let_depth + 1, self.let_locals.len());
        if let Err(limit) =
            Exceeded::check(depth, MAX_LET_ASSIGNMENT_DEPTH, "nested assignments to a `let`")
        {
            self.report(Diagnostic::exceeded(limit, span));
        }
        if self.diagnostics.is_past_limit() {
            return right;
        }
        identifiers
            .filter(|it| it.role.contains(Role::LOCAL))
            .for_each(|it| self.let_locals.declare(it.name));
        self.let_depth = depth;
        let right = self.resolve(right);
        self.let_depth = depth - 1;
        self.let_locals.truncate(outer_locals);
        right
    }

    /// Whether `expression` uses a variable of an enclosing `v-for` or `v-slot`. Like Vue, this goes
    /// by name alone, so a property that is named as such a variable counts too.
    pub fn refers_to_scope(&self, expression: &Expression<'a>) -> bool {
        !self.scope.is_empty()
            && (expression.is_resolved() || expression.state == State::Word)
            && expression.identifiers.iter().any(|it| it.is_bare() && self.scope.contains(it.name))
    }
}
