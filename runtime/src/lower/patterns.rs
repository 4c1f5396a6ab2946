//! Lowers parameters, declared names and the targets of assignments.

use oxc_ast::ast as js;

use super::script::Script;
use super::{Lowerer, Meaning};
use crate::limits::with_stack;
use crate::program::{Expr, ExprKind, Pattern};

impl<'a> Lowerer<'a> {
    /// Declares the parameters in the current function.
    pub(super) fn parameters(
        &mut self,
        parameters: &js::FormalParameters<'_>,
        script: Script<'_>,
    ) -> &'a [Pattern<'a>] {
        let rest = parameters.rest.as_ref().map(|rest| &rest.rest.argument);
        for pattern in parameters.items.iter().map(|parameter| &parameter.pattern).chain(rest) {
            self.declare_all(pattern);
        }
        let first = parameters.items.first().and_then(|first| first.pattern.get_identifier_name());
        if first.is_some_and(|name| name == "_ctx") && self.frames.len() == 2 {
            self.set_meaning("_ctx", Meaning::Context);
        }
        let mut patterns = Vec::new();
        for parameter in &parameters.items {
            let pattern = self.binding(&parameter.pattern, script);
            patterns.push(self.with_default(pattern, parameter.initializer.as_deref(), script));
        }
        patterns
            .extend(rest.map(|rest| Pattern::Rest(self.arena.alloc(self.binding(rest, script)))));
        self.slice(&patterns)
    }

    pub(super) fn declare_all(&mut self, pattern: &js::BindingPattern<'_>) {
        for identifier in pattern.get_binding_identifiers() {
            self.declare(&identifier.name);
        }
    }

    /// A pattern whose names have been declared.
    pub(super) fn binding(
        &mut self,
        pattern: &js::BindingPattern<'_>,
        script: Script<'_>,
    ) -> Pattern<'a> {
        with_stack(|| match pattern {
            js::BindingPattern::BindingIdentifier(identifier) => {
                self.find_mut(&identifier.name).into_iter().for_each(|it| it.is_pending = false);
                self.declared(&identifier.name)
            }
            js::BindingPattern::AssignmentPattern(defaulted) => {
                let pattern = self.binding(&defaulted.left, script);
                self.with_default(pattern, Some(&defaulted.right), script)
            }
            js::BindingPattern::ArrayPattern(array) => {
                let items = self.each(&array.elements, |this, item| {
                    item.as_ref().map(|item| this.binding(item, script))
                });
                let rest = array.rest.as_ref().map(|rest| self.binding(&rest.argument, script));
                self.array_pattern(items, rest)
            }
            js::BindingPattern::ObjectPattern(object) => {
                let entries = self.each(&object.properties, |this, property| {
                    (
                        this.property_key(&property.key, script),
                        this.binding(&property.value, script),
                    )
                });
                let rest = object.rest.as_ref().map(|rest| self.binding(&rest.argument, script));
                self.object_pattern(entries, rest)
            }
        })
    }

    pub(super) fn declared(&self, name: &str) -> Pattern<'a> {
        let variable = self.variable(name);
        match variable.kind {
            ExprKind::Local(local) if local.depth == 0 => Pattern::Slot(local.slot),
            _ => Pattern::Reference(variable),
        }
    }

    pub(super) fn target(
        &mut self,
        target: &js::AssignmentTarget<'_>,
        script: Script<'_>,
    ) -> Pattern<'a> {
        with_stack(|| match target {
            js::AssignmentTarget::ArrayAssignmentTarget(array) => {
                let items = self.each(&array.elements, |this, item| {
                    item.as_ref().map(|item| this.defaulted_target(item, script))
                });
                let rest = array.rest.as_ref().map(|rest| self.target(&rest.target, script));
                self.array_pattern(items, rest)
            }
            js::AssignmentTarget::ObjectAssignmentTarget(object) => {
                let entries = self.each(&object.properties, |this, property| match property {
                    js::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(shorthand) => {
                        let pattern = Pattern::Reference(this.assigned(&shorthand.binding, script));
                        (
                            this.string(&shorthand.binding.name),
                            this.with_default(pattern, shorthand.init.as_ref(), script),
                        )
                    }
                    js::AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) => (
                        this.property_key(&property.name, script),
                        this.defaulted_target(&property.binding, script),
                    ),
                });
                let rest = object.rest.as_ref().map(|rest| self.target(&rest.target, script));
                self.object_pattern(entries, rest)
            }
            _ => {
                Pattern::Reference(self.simple_target(target.to_simple_assignment_target(), script))
            }
        })
    }

    fn defaulted_target(
        &mut self,
        target: &js::AssignmentTargetMaybeDefault<'_>,
        script: Script<'_>,
    ) -> Pattern<'a> {
        if let js::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(defaulted) = target {
            let pattern = self.target(&defaulted.binding, script);
            return self.with_default(pattern, Some(&defaulted.init), script);
        }
        self.target(target.to_assignment_target(), script)
    }

    pub(super) fn simple_target(
        &mut self,
        target: &js::SimpleAssignmentTarget<'_>,
        script: Script<'_>,
    ) -> Expr<'a> {
        match (target, target.get_expression()) {
            (js::SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier), _) => {
                self.assigned(identifier, script)
            }
            (_, Some(asserted)) => self.script(asserted, script),
            _ => {
                let member = self.member(target.to_member_expression(), script);
                self.expr(member)
            }
        }
    }

    fn assigned(&mut self, name: &js::IdentifierReference<'_>, script: Script<'_>) -> Expr<'a> {
        let target = self.reference(name, script);
        let is_const = self.find(&name.name).is_some_and(|variable| variable.is_const);
        if is_const {
            self.expr(ExprKind::Unsupported("an assignment to a constant"))
        } else {
            target
        }
    }

    fn with_default(
        &mut self,
        pattern: Pattern<'a>,
        default: Option<&js::Expression<'_>>,
        script: Script<'_>,
    ) -> Pattern<'a> {
        default.map_or(pattern, |default| {
            Pattern::Default(self.boxed(pattern), self.script(default, script))
        })
    }

    fn array_pattern(
        &self,
        items: &[Option<Pattern<'a>>],
        rest: Option<Pattern<'a>>,
    ) -> Pattern<'a> {
        let items = items.iter().map(|item| item.unwrap_or(Pattern::Ignore));
        Pattern::Array(
            self.slice(&Vec::from_iter(
                items.chain(rest.map(|rest| Pattern::Rest(self.boxed(rest)))),
            )),
        )
    }

    fn object_pattern(
        &self,
        entries: &[(Expr<'a>, Pattern<'a>)],
        rest: Option<Pattern<'a>>,
    ) -> Pattern<'a> {
        let entries = entries.iter().map(|&(key, pattern)| (Some(key), pattern));
        Pattern::Object(self.slice(&Vec::from_iter(entries.chain(rest.map(|rest| (None, rest))))))
    }
}
