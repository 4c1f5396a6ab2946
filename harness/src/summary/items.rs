//! The names, watchers and hooks of a script, and which of them an expression stands for.

use blocktree_compiler::script::Script;
use blocktree_compiler::shared::camelize;
use oxc_ast::ast as js;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

/// A piece of a script.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Expression(&'a js::Expression<'a>),
    Function(&'a js::Function<'a>),
    Statement(&'a js::Statement<'a>),
    /// A member of `this`, or a path from one, that the Options API names in a string.
    Path(&'a str),
}

pub(super) struct Item<'a> {
    /// It is empty for a watcher, a hook or a statement.
    pub name: String,
    pub span: Span,
    pub kind: Kind<'a>,
    pub holder: Holder,
    /// Whether it stands outside `setup`, so that all instances share it.
    pub is_shared: bool,
}

pub(super) enum Kind<'a> {
    /// Its value comes from code that is not read.
    Input(Option<&'a js::Expression<'a>>),
    Prop,
    /// Another name for one of Vue's properties, such as `$props`, or for a prop.
    Alias(String),
    /// A ref that stands for this path, such as `$props.open`. Writing to a prop emits its update.
    Accessor(String),
    Function(Node<'a>),
    Computed {
        getter: Node<'a>,
        setter: Option<Node<'a>>,
    },
    Variable(Variable<'a>),
    /// With no callback, it is a `watchEffect`.
    Watcher {
        source: Node<'a>,
        callback: Option<Node<'a>>,
        options: Option<&'a js::Expression<'a>>,
    },
    /// A function that is called at the mount, or else before it.
    Hook {
        function: Node<'a>,
        is_mounted: bool,
    },
    Statement(Node<'a>),
    /// Code that runs at times which are not simulated. It counts only for what it writes.
    Other(Node<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub value: Option<&'a js::Expression<'a>>,
    /// The pattern that takes it out of `value`.
    pub pattern: Option<&'a js::BindingPattern<'a>>,
    pub reactivity: Reactivity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reactivity {
    Const,
    Let,
    Shallow,
    Deep,
}

/// How a script gets at the value of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    /// The name is the value.
    Bare,
    /// The name is the value, and that is reactive.
    Reactive,
    /// By `.value`.
    Ref,
    /// It comes from other code, and is a ref if it is read as one.
    Unknown,
}

/// The mention of an item.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub item: usize,
    /// Whether it gives the item's value, and not a ref.
    pub is_value: bool,
}

pub(super) struct Items<'a> {
    pub all: Vec<Item<'a>>,
    pub text: &'a str,
    pub script: &'a Script<'a>,
    variables: FxHashMap<&'a str, usize>,
    /// What `this` has.
    members: FxHashMap<String, usize>,
    props: FxHashMap<String, usize>,
    /// For each script, its end and its scopes.
    scopes: Vec<(Span, Scoping)>,
    /// The scope of the option `setup`.
    pub setup_scope: Option<oxc_semantic::ScopeId>,
    /// Whether `this` may have members that are declared elsewhere.
    pub has_mixins: bool,
    pub is_in_module: bool,
}

impl<'a> Items<'a> {
    pub fn of(script: &'a Script<'a>, text: &'a str) -> Self {
        let programs = script.plain.into_iter().chain(script.setup);
        let scopes = programs.map(|program| {
            let end = program.span.end;
            (Span::new(0, end), SemanticBuilder::new().build(program).semantic.into_scoping())
        });
        let (all, variables, members, props) = Default::default();
        let mut items = Self {
            all,
            text,
            script,
            variables,
            members,
            props,
            scopes: scopes.collect(),
            setup_scope: None,
            has_mixins: !script.has_all_props,
            is_in_module: true,
        };
        items.scopes.sort_by_key(|(span, _)| span.end);
        for prop in &script.props {
            let (name, span) =
                (camelize(&prop.name).into_owned(), Span::new(prop.span.start, prop.span.end));
            let index = items.add(&name, span, Kind::Prop, Holder::Bare);
            items.props.insert(name, index);
        }
        for name in ["$props", "$slots", "$attrs", "$emit"] {
            let holder = if name == "$emit" { Holder::Bare } else { Holder::Reactive };
            items.add_member(name, Span::default(), Kind::Alias(name.into()), holder);
        }
        for import in &script.imports {
            let span = Span::new(import.span.start, import.span.end);
            items.add_variable(import.local, span, Kind::Input(None), Holder::Unknown);
        }
        script.plain.inspect(|program| items.read_statements(&program.body));
        items.is_in_module = false;
        script.setup.inspect(|program| items.read_statements(&program.body));
        script.options.inspect(|options| items.read_options(options));
        items
    }

    pub fn add(&mut self, name: &str, span: Span, kind: Kind<'a>, holder: Holder) -> usize {
        self.all.push(Item { name: name.into(), span, kind, holder, is_shared: self.is_in_module });
        self.all.len() - 1
    }

    pub fn add_variable(&mut self, name: &'a str, span: Span, kind: Kind<'a>, holder: Holder) {
        let index = self.add(name, span, kind, holder);
        self.variables.insert(name, index);
    }

    pub fn add_member(&mut self, name: &str, span: Span, kind: Kind<'a>, holder: Holder) {
        let index = self.add(name, span, kind, holder);
        self.members.insert(name.into(), index);
    }

    /// Lets `this` have a variable of `setup`.
    pub fn expose(&mut self, name: &str) {
        self.members.extend(self.variables.get(name).map(|&index| (name.into(), index)));
    }

    pub fn member(&self, name: &str) -> Option<usize> {
        self.members.get(name).or(self.props.get(name)).copied()
    }

    pub fn prop(&self, name: &str) -> Option<usize> {
        self.props.get(name).copied()
    }

    /// What a name means in the template.
    pub fn in_template(&self, name: &str) -> Option<usize> {
        let variable = self.variables.get(name).filter(|_| self.script.setup.is_some());
        self.members.get(name).or(variable).or(self.props.get(name)).copied()
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.get(name).copied()
    }

    /// Whether a name in a script is declared inside a function or a block.
    pub fn is_local(&self, name: &js::IdentifierReference<'_>) -> bool {
        let scopes = self.scopes.iter().find(|(span, _)| name.span.end <= span.end);
        scopes.zip(name.reference_id.get()).is_some_and(|((_, scoping), id)| {
            let scope = scoping.get_reference(id).symbol_id().map(|it| scoping.symbol_scope_id(it));
            scope.is_some_and(|scope| {
                scope != scoping.root_scope_id() && Some(scope) != self.setup_scope
            })
        })
    }

    pub fn resolve_name(&self, name: &js::IdentifierReference<'_>) -> Option<Reference> {
        let item = self.variable(&name.name).filter(|_| !self.is_local(name))?;
        Some(Reference {
            item,
            is_value: matches!(self.all[item].holder, Holder::Bare | Holder::Reactive),
        })
    }

    /// The item that `this.name`, `name.value` or `props.name` stands for.
    pub fn resolve_member(&self, member: &js::StaticMemberExpression<'_>) -> Option<Reference> {
        let (object, name) = (member.object.get_inner_expression(), member.property.name.as_str());
        let item = match object {
            js::Expression::ThisExpression(_) => self.member(name)?,
            js::Expression::Identifier(_) | js::Expression::StaticMemberExpression(_) => {
                // Any longer path is a member of a value.
                let is_short = |it: &js::StaticMemberExpression| {
                    matches!(it.object, js::Expression::ThisExpression(_))
                };
                if matches!(object, js::Expression::StaticMemberExpression(it) if !is_short(it)) {
                    return None;
                }
                let Reference { item, is_value } = self.resolve(object)?;
                match &self.all[item].kind {
                    Kind::Alias(target) if target == "$props" => self.prop(name)?,
                    _ if !is_value && name == "value" => item,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Reference { item, is_value: true })
    }

    pub fn resolve(&self, expression: &js::Expression<'_>) -> Option<Reference> {
        match expression.get_inner_expression() {
            js::Expression::Identifier(name) => self.resolve_name(name),
            js::Expression::StaticMemberExpression(member) => self.resolve_member(member),
            _ => None,
        }
    }

    /// The name by which Vue or a library exports the function that `call` calls, unless the script defines that.
    pub fn callee_name(&self, call: &js::CallExpression<'a>) -> Option<&'a str> {
        match call.callee.get_inner_expression() {
            js::Expression::Identifier(name) if !self.is_local(name) => {
                let import = self.script.imports.iter().find(|it| it.local == name.name.as_str());
                match import {
                    Some(import) if import.imported != "default" => Some(import.imported),
                    None if self.variable(&name.name).is_some() => None,
                    _ => Some(name.name.as_str()),
                }
            }
            js::Expression::StaticMemberExpression(member) => {
                let is_global = match member.object.get_inner_expression() {
                    js::Expression::Identifier(it) => matches!(it.name.as_str(), "Vue" | "window"),
                    js::Expression::ThisExpression(_) => member.property.name.starts_with('$'),
                    _ => false,
                };
                is_global.then(|| member.property.name.as_str().trim_start_matches('$'))
            }
            _ => None,
        }
    }

    pub fn source(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Self::Expression(it) => it.span(),
            Self::Function(it) => it.span,
            Self::Statement(it) => it.span(),
            Self::Path(_) => Span::default(),
        }
    }
}

impl<'a> Kind<'a> {
    /// Its code.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        let nodes = match *self {
            Self::Input(value) | Self::Variable(Variable { value, .. }) => {
                [value.map(Node::Expression), None]
            }
            Self::Prop | Self::Alias(_) | Self::Accessor(_) => [None, None],
            Self::Function(node)
            | Self::Statement(node)
            | Self::Other(node)
            | Self::Hook { function: node, .. } => [Some(node), None],
            Self::Computed { getter, setter } => [Some(getter), setter],
            Self::Watcher { source, callback, .. } => [Some(source), callback],
        };
        nodes.into_iter().flatten()
    }
}

pub(super) fn argument<'r, 'a>(
    call: &'r js::CallExpression<'a>,
    index: usize,
) -> Option<&'r js::Expression<'a>> {
    Some(call.arguments.get(index)?.as_expression()?.get_inner_expression())
}

/// The properties of an object literal whose names are written out.
pub(super) fn properties<'a>(
    object: &'a js::Expression<'a>,
) -> impl Iterator<Item = (&'a str, &'a js::ObjectProperty<'a>)> {
    let object = match object.get_inner_expression() {
        js::Expression::ObjectExpression(object) => Some(&**object),
        _ => None,
    };
    object.into_iter().flat_map(properties_of)
}

pub(super) fn properties_of<'a>(
    object: &'a js::ObjectExpression<'a>,
) -> impl Iterator<Item = (&'a str, &'a js::ObjectProperty<'a>)> {
    let all = object.properties.iter().filter_map(js::ObjectPropertyKind::as_property);
    all.filter_map(|property| match &property.key {
        js::PropertyKey::StaticIdentifier(key) => Some((key.name.as_str(), property)),
        js::PropertyKey::StringLiteral(key) => Some((key.value.as_str(), property)),
        _ => None,
    })
}

pub(super) fn property<'a>(
    object: &'a js::Expression<'a>,
    name: &str,
) -> Option<&'a js::Expression<'a>> {
    properties(object).find(|(own, _)| *own == name).map(|(_, it)| it.value.get_inner_expression())
}

/// The parameters and the body of a function. The body is either statements or the result.
pub(super) fn function_parts<'r, 'a>(
    function: &'r js::Expression<'a>,
) -> Option<(&'r js::FormalParameters<'a>, &'r [js::Statement<'a>], Option<&'r js::Expression<'a>>)>
{
    let (parameters, statements) = match function.get_inner_expression() {
        js::Expression::ArrowFunctionExpression(arrow) => match &arrow.body {
            js::ArrowFunctionBody::FunctionBody(body) => (&arrow.params, &body.statements),
            result => return Some((&arrow.params, &[], Some(result.to_expression()))),
        },
        js::Expression::FunctionExpression(function) => {
            (&function.params, &function.body.as_ref()?.statements)
        }
        _ => return None,
    };
    Some(match statements.split_last() {
        Some((js::Statement::ReturnStatement(last), rest)) => {
            (parameters, rest, last.argument.as_ref())
        }
        _ => (parameters, statements, None),
    })
}
