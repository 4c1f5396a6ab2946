//! Lists the items of the Options API.

use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::items::{
    Holder, Items, Kind, Node, Reactivity, Variable, argument, function_parts, properties,
    properties_of, property,
};

impl<'a> Items<'a> {
    pub(super) fn read_options(&mut self, options: &'a js::ObjectExpression<'a>) {
        let option = |name| {
            properties_of(options)
                .find(|it| it.0 == name)
                .map(|it| it.1.value.get_inner_expression())
        };
        option("setup").inspect(|setup| self.read_setup_function(setup));
        for (name, method) in option("methods").into_iter().flat_map(properties) {
            // `debounce(function () {…})` is as good as that function.
            let function = match method.value.get_inner_expression() {
                js::Expression::CallExpression(call) => argument(call, 0),
                function => Some(function),
            };
            match function.filter(|it| it.is_function()) {
                Some(it) => self.add_member(
                    name,
                    method.key.span(),
                    Kind::Function(Node::Expression(it)),
                    Holder::Bare,
                ),
                None => self.add_member(name, method.key.span(), Kind::Input(None), Holder::Bare),
            }
        }
        for (name, computed) in option("computed").into_iter().flat_map(properties) {
            let getter = property(&computed.value, "get").unwrap_or(&computed.value);
            let setter = property(&computed.value, "set").map(Node::Expression);
            let kind = match function_parts(getter) {
                Some((parameters, ..)) if parameters.items.is_empty() => {
                    Kind::Computed { getter: Node::Expression(getter), setter }
                }
                _ => Kind::Input(None),
            };
            self.add_member(name, computed.key.span(), kind, Holder::Bare);
        }
        let data = option("data").and_then(function_parts).and_then(|(_, _, result)| result);
        for (name, field) in data.into_iter().flat_map(properties) {
            let value = Some(field.value.get_inner_expression());
            let kind =
                Kind::Variable(Variable { value, pattern: None, reactivity: Reactivity::Deep });
            self.add_member(name, field.span, kind, Holder::Bare);
        }
        if option("data").is_none()
            || data.is_some_and(|it| {
                matches!(it.get_inner_expression(), js::Expression::ObjectExpression(_))
            })
        {
            self.add_undeclared_fields(options, [option("computed"), data]);
        }
        for (path, watcher) in option("watch").into_iter().flat_map(properties) {
            let callback = match property(&watcher.value, "handler").unwrap_or(&watcher.value) {
                js::Expression::StringLiteral(method) => Node::Path(method.value.as_str()),
                function => Node::Expression(function),
            };
            let options = Some(&watcher.value).filter(|it| property(it, "handler").is_some());
            let kind =
                Kind::Watcher { source: Node::Path(path), callback: Some(callback), options };
            self.add("", watcher.key.span(), kind, Holder::Bare);
        }
        for (name, hook) in properties_of(options) {
            let function = Node::Expression(&hook.value);
            let kind = match name {
                "created" | "beforeMount" | "mounted" => {
                    Kind::Hook { function, is_mounted: name == "mounted" }
                }
                "setup" | "data" => continue,
                _ if hook.value.is_function() => Kind::Other(function),
                _ => continue,
            };
            self.add("", hook.key.span(), kind, Holder::Bare);
        }
    }

    fn read_setup_function(&mut self, setup: &'a js::Expression<'a>) {
        let Some((parameters, statements, result)) = function_parts(setup) else { return };
        self.setup_scope = match setup {
            js::Expression::ArrowFunctionExpression(it) => it.scope_id.get(),
            js::Expression::FunctionExpression(it) => it.scope_id.get(),
            _ => None,
        };
        self.read_setup_parameters(parameters);
        self.read_statements(statements);
        for (name, field) in result.into_iter().flat_map(properties) {
            match &field.value {
                js::Expression::Identifier(variable) if variable.name == name => self.expose(name),
                value => {
                    let kind = match self.resolve(value) {
                        Some(it) if !it.is_value => Kind::Accessor(self.all[it.item].name.clone()),
                        _ => Kind::Input(Some(value)),
                    };
                    self.add_member(name, field.span, kind, Holder::Bare);
                }
            }
        }
    }

    /// Declares each `this.name` that is assigned, and that no option declares or may declare.
    fn add_undeclared_fields(
        &mut self,
        options: &'a js::ObjectExpression<'a>,
        lists: [Option<&js::Expression<'_>>; 2],
    ) {
        let has_spread = |list: &js::Expression<'_>| matches!(list, js::Expression::ObjectExpression(it) if it.properties.iter().any(|it| it.is_spread()));
        let is_open = |name| matches!(name, "inject" | "setup");
        if self.has_mixins
            || lists.into_iter().flatten().any(has_spread)
            || properties_of(options).any(|it| is_open(it.0))
        {
            return;
        }
        let mut fields = AssignedFields(Vec::new());
        fields.visit_object_expression(options);
        for (name, span) in fields.0 {
            if self.member(name).is_none() && !name.starts_with(['$', '_']) {
                let kind = Kind::Variable(Variable {
                    value: None,
                    pattern: None,
                    reactivity: Reactivity::Let,
                });
                self.add_member(name, span, kind, Holder::Bare);
            }
        }
    }
}

struct AssignedFields<'a>(Vec<(&'a str, Span)>);

impl<'a> Visit<'a> for AssignedFields<'a> {
    fn visit_assignment_expression(&mut self, assignment: &js::AssignmentExpression<'a>) {
        if let js::AssignmentTarget::StaticMemberExpression(member) = &assignment.left
            && let js::Expression::ThisExpression(_) = member.object
        {
            self.0.push((member.property.name.as_str(), assignment.span));
        }
        walk::walk_assignment_expression(self, assignment);
    }
}
