//! Where a value comes from, which is all that finding a component needs.

use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};

use super::{argument, string};

/// The most objects, calls and member accesses inside one another that are looked into.
const MAX_DEPTH: usize = 8;

/// What an expression refers to. A call that hands back its component, such as
/// `defineAsyncComponent` or `markRaw`, stands for that component.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    /// Anything else.
    #[default]
    Unknown,
    /// `a.b.c`, where `a` is a top-level name of the same file.
    Local(Vec<String>),
    /// The same, where `a` is an export of the file with this specifier. With no names it is that
    /// file's namespace.
    Imported(String, Vec<String>),
    /// An object literal. A spread has no key.
    Object(Vec<(Option<String>, Value)>),
}

impl Value {
    pub(super) fn of(expression: &js::Expression<'_>) -> Self {
        Self::within(expression, MAX_DEPTH).unwrap_or_default()
    }

    pub(super) fn member(mut self, name: &str) -> Self {
        match &mut self {
            Self::Local(path) | Self::Imported(_, path) => path.push(name.into()),
            _ => return Self::Unknown,
        }
        self
    }

    fn within(expression: &js::Expression<'_>, depth: usize) -> Option<Self> {
        let depth = depth.checked_sub(1)?;
        let inner = |expression| Self::within(expression, depth);
        match expression.get_inner_expression() {
            js::Expression::Identifier(it) => Some(Self::Local(vec![it.name.to_string()])),
            js::Expression::ObjectExpression(object) => {
                let entries = object.properties.iter().filter_map(|property| {
                    let (key, value) = match property {
                        js::ObjectPropertyKind::SpreadProperty(it) => (None, &it.argument),
                        js::ObjectPropertyKind::ObjectProperty(it) => {
                            (Some(it.key.static_name()?.into_owned()), &it.value)
                        }
                    };
                    Some((key, inner(value).unwrap_or_default()))
                });
                Some(Self::Object(entries.collect()))
            }
            js::Expression::CallExpression(call) => match call.callee_name()? {
                "defineAsyncComponent" => Self::loaded_by(argument(call, 0)?),
                "markRaw" | "withInstall" => inner(argument(call, 0)?),
                _ => None,
            },
            other => {
                let access = other.as_member_expression()?;
                Some(inner(access.object())?.member(access.static_property_name()?))
            }
        }
    }

    /// What `() => import('./A.vue')` loads, also as the option `loader` or with a `then`.
    fn loaded_by(loader: &js::Expression<'_>) -> Option<Self> {
        let loader = match loader.get_inner_expression() {
            js::Expression::ObjectExpression(options) => {
                let mut options = options.properties.iter().filter_map(|it| it.as_property());
                &options.find(|it| it.key.is_specific_static_name("loader"))?.value
            }
            function => function,
        };
        let (promise, name) = match returned(loader)? {
            js::Expression::CallExpression(then) if then.callee_name() == Some("then") => {
                let picked = returned(argument(then, 0)?)?.as_member_expression()?;
                (then.callee.as_member_expression()?.object(), picked.static_property_name()?)
            }
            promise => (promise, "default"),
        };
        let js::Expression::ImportExpression(import) = promise else { return None };
        Some(Self::Imported(string(&import.source)?.into(), vec![name.into()]))
    }
}

/// The result of a function that does nothing but return it.
fn returned<'r, 'a>(function: &'r js::Expression<'a>) -> Option<&'r js::Expression<'a>> {
    let of_body = |body: &'r js::FunctionBody<'a>| match body.statements.as_slice() {
        [js::Statement::ReturnStatement(it)] => it.argument.as_ref(),
        _ => None,
    };
    let result = match function.get_inner_expression() {
        js::Expression::FunctionExpression(it) => of_body(it.body.as_ref()?),
        js::Expression::ArrowFunctionExpression(it) => match &it.body {
            js::ArrowFunctionBody::FunctionBody(body) => of_body(body),
            body => body.as_expression(),
        },
        _ => None,
    };
    Some(match result?.get_inner_expression() {
        js::Expression::AwaitExpression(it) => &it.argument,
        result => result,
    })
}

/// Finds the calls of `app.component`, and the members of the interface `GlobalComponents`.
#[derive(Default)]
pub(super) struct Registrations {
    /// Objects whose keys are the names of global components.
    pub found: Vec<Value>,
    /// What the innermost loop goes over.
    iterated: Value,
}

impl Registrations {
    fn add(&mut self, name: &str, component: Value) {
        self.found.push(Value::Object(vec![(Some(name.into()), component)]));
    }

    fn in_loop(&mut self, over: Option<&js::Expression<'_>>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.iterated, over.map(Value::of).unwrap_or_default());
        walk(self);
        self.iterated = outer;
    }
}

/// The `object` of `Object.entries(object)` or `Object.keys(object)`.
fn listed<'r, 'a>(list: &'r js::Expression<'a>) -> Option<&'r js::Expression<'a>> {
    let js::Expression::CallExpression(call) = list.get_inner_expression() else { return None };
    argument(call, 0).filter(|_| matches!(call.callee_name(), Some("entries" | "keys")))
}

/// What `typeof import('./A.vue')['default']` or `typeof A` is the type of.
fn queried(written: &js::TSType<'_>) -> Option<Value> {
    match written {
        js::TSType::TSIndexedAccessType(access) => {
            let js::TSType::TSLiteralType(index) = &access.index_type else { return None };
            let js::TSLiteral::StringLiteral(name) = &index.literal else { return None };
            Some(queried(&access.object_type)?.member(&name.value))
        }
        js::TSType::TSTypeQuery(query) => Some(match &query.expr_name {
            js::TSTypeQueryExprName::TSImportType(import) => {
                Value::Imported(import.source.value.to_string(), super::types::qualifier(import))
            }
            name => Value::Local(super::types::path(name.as_ts_type_name()?)),
        }),
        js::TSType::TSParenthesizedType(it) => queried(&it.type_annotation),
        // Nuxt wraps the type of a lazy component.
        js::TSType::TSTypeReference(it) => queried(it.type_arguments.as_ref()?.params.first()?),
        _ => None,
    }
}

impl<'a> Visit<'a> for Registrations {
    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let method = call.callee.get_member_expr();
        match (
            method.and_then(|it| it.static_property_name()),
            argument(call, 0),
            argument(call, 1),
        ) {
            (Some("component"), Some(name), Some(component)) => match string(name) {
                Some(name) => self.add(name, Value::of(component)),
                None if name.is_identifier_reference() => {
                    self.found.push(std::mem::take(&mut self.iterated));
                }
                None => {}
            },
            (Some("forEach"), ..) => {
                let over = method.and_then(|method| listed(method.object()));
                return self.in_loop(over, |this| walk::walk_call_expression(this, call));
            }
            _ => {}
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_for_in_statement(&mut self, it: &js::ForInStatement<'a>) {
        self.in_loop(Some(&it.right), |this| this.visit_statement(&it.body));
    }

    fn visit_for_of_statement(&mut self, it: &js::ForOfStatement<'a>) {
        self.in_loop(listed(&it.right), |this| this.visit_statement(&it.body));
    }

    fn visit_ts_interface_declaration(&mut self, interface: &js::TSInterfaceDeclaration<'a>) {
        if !interface.id.name.ends_with("GlobalComponents") {
            return;
        }
        for member in &interface.body.body {
            if let js::TSSignature::TSPropertySignature(member) = member
                && let (Some(name), Some(written)) =
                    (member.key.static_name(), &member.type_annotation)
                && let Some(component) = queried(&written.type_annotation)
            {
                self.add(&name, component);
            }
        }
    }
}
