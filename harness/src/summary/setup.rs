//! Lists the items of the Composition API: of `<script setup>`, of a `setup` function, and of a module.

use blocktree_compiler::shared::camelize;
use oxc_ast::ast as js;
use oxc_span::{GetSpan, Span};

use super::items::{Holder, Items, Kind, Node, Reactivity, Variable, argument, property};

impl<'a> Items<'a> {
    pub(super) fn read_statements(&mut self, statements: &'a [js::Statement<'a>]) {
        for statement in statements {
            let declaration = match statement {
                js::Statement::ExportDeclaration(export) => Some(&export.declaration),
                _ => statement.as_declaration(),
            };
            match (declaration, statement) {
                (Some(js::Declaration::VariableDeclaration(all)), _) if !all.declare => {
                    all.declarations
                        .iter()
                        .for_each(|one| self.read_declarator(one, all.kind.is_const()));
                }
                (Some(js::Declaration::FunctionDeclaration(function)), _)
                    if function.body.is_some() =>
                {
                    let kind = Kind::Function(Node::Function(function));
                    function.id.as_ref().inspect(|id| {
                        self.add_variable(id.name.as_str(), id.span, kind, Holder::Bare)
                    });
                }
                (Some(_), _) => {}
                _ if self.is_in_module || statement.is_module_declaration() => {}
                (_, js::Statement::ExpressionStatement(it))
                    if let Some(kind) = self.effect(&it.expression) =>
                {
                    self.add("", statement.span(), kind, Holder::Bare);
                }
                _ => drop(self.add(
                    "",
                    statement.span(),
                    Kind::Statement(Node::Statement(statement)),
                    Holder::Bare,
                )),
            }
        }
    }

    /// The watcher or the hook that `expression` starts.
    fn effect(&self, expression: &'a js::Expression<'a>) -> Option<Kind<'a>> {
        let js::Expression::CallExpression(call) = expression.get_inner_expression() else {
            return None;
        };
        let first = Node::Expression(argument(call, 0)?);
        Some(match self.callee_name(call)? {
            "watch" | "watchDebounced" | "watchThrottled" => {
                let callback = Some(Node::Expression(argument(call, 1)?));
                Kind::Watcher { source: first, callback, options: argument(call, 2) }
            }
            "watchEffect" | "watchPostEffect" | "watchSyncEffect" => {
                Kind::Watcher { source: first, callback: None, options: None }
            }
            "onMounted" => Kind::Hook { function: first, is_mounted: true },
            "onBeforeMount" => Kind::Hook { function: first, is_mounted: false },
            "onUpdated" | "onBeforeUpdate" | "onUnmounted" | "onBeforeUnmount" | "onActivated"
            | "onDeactivated" | "onErrorCaptured" | "onScopeDispose" | "defineExpose"
            | "provide" | "whenever" => Kind::Other(Node::Expression(expression)),
            name if name.starts_with("define") => Kind::Input(None),
            name if name.starts_with("watch") || name.ends_with("Watch") => {
                Kind::Other(Node::Expression(expression))
            }
            _ => return None,
        })
    }

    fn read_declarator(&mut self, declarator: &'a js::VariableDeclarator<'a>, is_const: bool) {
        let value = declarator.init.as_ref().map(js::Expression::get_inner_expression);
        if let Some(effect) =
            value.and_then(|it| self.effect(it)).filter(|it| matches!(it, Kind::Watcher { .. }))
        {
            self.add("", declarator.span, effect, Holder::Bare);
            return;
        }
        let is_single = declarator.id.is_binding_identifier();
        for (position, id) in declarator.id.get_binding_identifiers().into_iter().enumerate() {
            let name = id.name.as_str();
            let variable = Variable {
                value,
                pattern: Some(&declarator.id).filter(|_| !is_single),
                reactivity: if is_const { Reactivity::Const } else { Reactivity::Let },
            };
            let (kind, holder) = self
                .declared_by_macro(name)
                .or_else(|| {
                    let js::Expression::CallExpression(call) = value? else { return None };
                    self.declared_by_call(call, variable, key_of(&declarator.id, name))
                })
                .unwrap_or(match value {
                    Some(function) if function.is_function() && is_const => {
                        (Kind::Function(Node::Expression(function)), Holder::Bare)
                    }
                    Some(value) if self.may_be_ref(value) => {
                        (Kind::Variable(variable), Holder::Unknown)
                    }
                    _ => (Kind::Variable(variable), Holder::Bare),
                });
            // The callbacks in an initialiser are registered once.
            let kind = if let (Kind::Input(_), 1..) = (&kind, position) {
                Kind::Input(None)
            } else {
                kind
            };
            self.add_variable(
                name,
                if is_single { declarator.span } else { id.span },
                kind,
                holder,
            );
        }
    }

    fn declared_by_macro(&self, name: &str) -> Option<(Kind<'a>, Holder)> {
        let script = self.script;
        let prop_path = |prop: &str| format!("$props.{}", camelize(prop));
        Some(if let Some(model) = script.models.iter().find(|it| it.local == Some(name)) {
            (Kind::Accessor(prop_path(model.name)), Holder::Ref)
        } else if let Some(prop) = script.props.iter().find(|it| it.local == Some(name)) {
            (Kind::Alias(prop_path(&prop.name)), Holder::Bare)
        } else if script.props_variable == Some(name) {
            (Kind::Alias("$props".into()), Holder::Reactive)
        } else if script.emit_variable == Some(name) {
            (Kind::Alias("$emit".into()), Holder::Bare)
        } else {
            return None;
        })
    }

    /// `key` is the property that a pattern takes the name from.
    fn declared_by_call(
        &self,
        call: &'a js::CallExpression<'a>,
        variable: Variable<'a>,
        key: Option<&str>,
    ) -> Option<(Kind<'a>, Holder)> {
        let (callee, first) = (self.callee_name(call)?, argument(call, 0));
        // With `$` before them, these are the macros of the reactivity transform, which need no `.value`.
        let by_value = if callee.starts_with('$') { Holder::Bare } else { Holder::Ref };
        let state = |reactivity| Kind::Variable(Variable { value: first, reactivity, ..variable });
        let accessor = |name: &str| {
            let object = &self.all[self.resolve(first?)?.item];
            let object = if let Kind::Alias(target) = &object.kind { target } else { &object.name };
            Some((Kind::Accessor(format!("{object}.{}", camelize(name))), Holder::Ref))
        };
        let unknown = (Kind::Input(variable.value), Holder::Unknown);
        let is_single = variable.pattern.is_none();
        Some(match (callee.strip_prefix('$').unwrap_or(callee), first) {
            ("ref", _) if is_single && !first.is_some_and(|it| self.is_ref(it)) => {
                (state(Reactivity::Deep), by_value)
            }
            ("shallowRef", _) if is_single => (state(Reactivity::Shallow), by_value),
            ("reactive" | "shallowReactive", _) if is_single => {
                (state(Reactivity::Deep), Holder::Reactive)
            }
            ("computed" | "toRef", Some(getter)) if is_single && getter.is_function() => {
                (Kind::Computed { getter: Node::Expression(getter), setter: None }, by_value)
            }
            ("computed", Some(options))
                if is_single && let Some(getter) = property(options, "get") =>
            {
                let setter = property(options, "set").map(Node::Expression);
                (Kind::Computed { getter: Node::Expression(getter), setter }, by_value)
            }
            ("toRef" | "useVModel" | "useModel", _) => match argument(call, 1) {
                Some(js::Expression::StringLiteral(name)) => {
                    accessor(&name.value).unwrap_or(unknown)
                }
                _ => unknown,
            },
            ("toRefs", _) => key.and_then(accessor).unwrap_or(unknown),
            ("useSlots" | "defineSlots", _) if is_single => {
                (Kind::Alias("$slots".into()), Holder::Reactive)
            }
            ("useAttrs", _) if is_single => (Kind::Alias("$attrs".into()), Holder::Reactive),
            // What `$()` gives is a ref, whose every read is one of its value.
            ("", _) => (Kind::Input(None), Holder::Bare),
            (name, Some(function)) if is_single && function.is_function() && is_delay(name) => {
                (Kind::Function(Node::Expression(function)), Holder::Bare)
            }
            (
                "ref"
                | "computed"
                | "defineProps"
                | "withDefaults"
                | "defineModel"
                | "defineAsyncComponent",
                _,
            ) => (Kind::Input(None), Holder::Unknown),
            _ => return None,
        })
    }

    fn is_ref(&self, value: &js::Expression<'_>) -> bool {
        self.resolve(value)
            .is_some_and(|it| !it.is_value && self.all[it.item].holder == Holder::Ref)
    }

    /// Whether `value` comes from code that is not read.
    fn may_be_ref(&self, value: &'a js::Expression<'a>) -> bool {
        let (mut value, mut is_called) = (value, false);
        loop {
            value = match value.get_inner_expression() {
                js::Expression::AwaitExpression(it) => &it.argument,
                js::Expression::CallExpression(it) => {
                    is_called = true;
                    &it.callee
                }
                whole if let Some(reference) = self.resolve(whole) => {
                    let item = &self.all[reference.item];
                    return item.holder == Holder::Unknown
                        || (is_called && matches!(item.kind, Kind::Function(_)));
                }
                js::Expression::StaticMemberExpression(it) => &it.object,
                js::Expression::Identifier(it) => {
                    return !blocktree_compiler::shared::is_globally_allowed(&it.name);
                }
                _ => return false,
            };
        }
    }

    /// Declares the parameters of the option `setup`.
    pub(super) fn read_setup_parameters(&mut self, parameters: &'a js::FormalParameters<'a>) {
        for (position, parameter) in parameters.items.iter().enumerate() {
            for id in parameter.pattern.get_binding_identifiers() {
                let (name, span): (_, Span) = (id.name.as_str(), id.span);
                let (kind, holder) = match (position, key_of(&parameter.pattern, name)) {
                    (0, None) => (Kind::Alias("$props".into()), Holder::Reactive),
                    (1, Some("emit")) => (Kind::Alias("$emit".into()), Holder::Bare),
                    (1, Some(key @ ("slots" | "attrs"))) => {
                        (Kind::Alias(format!("${key}")), Holder::Reactive)
                    }
                    _ => (Kind::Input(None), Holder::Unknown),
                };
                self.add_variable(name, span, kind, holder);
            }
        }
    }
}

/// Whether a function of this name gives one that calls its argument a little later.
fn is_delay(name: &str) -> bool {
    matches!(name, "debounce" | "throttle" | "useDebounceFn" | "useThrottleFn")
}

/// The property of an object pattern that gives `name`.
fn key_of<'a>(pattern: &'a js::BindingPattern<'a>, name: &str) -> Option<&'a str> {
    let js::BindingPattern::ObjectPattern(object) = pattern else { return None };
    let gives =
        |it: &&js::BindingProperty| it.value.get_identifier_name().is_some_and(|own| own == name);
    match &object.properties.iter().find(gives)?.key {
        js::PropertyKey::StaticIdentifier(key) => Some(key.name.as_str()),
        _ => None,
    }
}
