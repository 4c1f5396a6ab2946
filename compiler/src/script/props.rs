//! Props, and how they are declared by value.

use oxc_ast::ast as js;

use super::options::Entry;
use super::types::{Resolver, Scoped};
use super::{Analyzer, Loader, ValueType};
use crate::Span;

/// A prop that a component declares.
#[derive(Clone, Debug)]
pub struct Prop<'a> {
    /// Its name as declared. Vue camelizes it at run time.
    pub name: String,
    /// The names of the constructors in its `type`, in order: `Boolean`, `String`, `Array`, `null`
    /// and so on. Those of a TypeScript type are the ones that Vue infers. None means any value.
    pub types: Vec<&'a str>,
    /// It is declared as required.
    pub is_required: bool,
    /// Its value when none is passed.
    pub default: PropDefault<'a>,
    /// The variable that follows it: one of `const { … } = defineProps()`, or a model's ref.
    pub local: Option<&'a str>,
    /// Its declaration. If that is in another file, the type argument of `defineProps`.
    pub span: Span,
    pub(super) declared: Option<Scoped>,
}

/// The default of a [`Prop`].
#[derive(Clone, Copy, Debug)]
pub enum PropDefault<'a> {
    /// There is none.
    None,
    /// The value of this expression.
    Value(&'a js::Expression<'a>),
    /// What this function returns, for each instance.
    Factory(&'a js::Expression<'a>),
    /// There may be one, in an object that is not written out.
    Unknown,
}

impl<'a> Prop<'a> {
    pub(super) const fn new(name: String, span: Span) -> Self {
        let default = PropDefault::None;
        Self {
            name,
            types: Vec::new(),
            is_required: false,
            default,
            local: None,
            span,
            declared: None,
        }
    }

    /// The values that its TypeScript type or `PropType` allows, or else its [`Self::types`]. That
    /// an optional prop may be absent is not part of it. Each call works it out anew.
    pub fn value_type(&self, loader: &dyn Loader) -> ValueType {
        match self.declared.as_ref().map(|declared| Resolver::new(loader).value_type(declared)) {
            None | Some(ValueType::Unknown) => {
                ValueType::union(self.types.iter().map(|name| ValueType::of_constructor(name)))
            }
            Some(known) => known,
        }
    }

    /// Gives it a TypeScript type.
    pub(super) fn declare(&mut self, declared: Scoped, resolver: &mut Resolver<'_>) {
        self.types = resolver.prop_types(&declared);
        self.declared = Some(declared);
    }

    pub(super) fn set_default(&mut self, value: &'a js::Expression<'a>) {
        let value = value.get_inner_expression();
        let is_factory = value.is_function() && self.types != ["Function"];
        self.default =
            if is_factory { PropDefault::Factory(value) } else { PropDefault::Value(value) };
    }
}

impl<'a> Analyzer<'a, '_> {
    /// Reads `['a', 'b']` or `{ a: String, b: { type: Number } }`.
    pub(super) fn add_props(&mut self, declared: &'a js::Expression<'a>) {
        let (entries, is_whole) = self.entries(declared);
        self.script.has_all_props &= is_whole;
        for Entry { name, span, value } in entries {
            let mut prop = Prop::new(name.into_owned(), span);
            value.inspect(|options| self.read_prop_options(&mut prop, options));
            self.script.props.push(prop);
        }
    }

    pub(super) fn read_prop_options(&self, prop: &mut Prop<'a>, options: &'a js::Expression<'a>) {
        if !matches!(self.follow(options), js::Expression::ObjectExpression(_)) {
            if !self.read_prop_type(prop, options) {
                prop.default = PropDefault::Unknown;
            }
            return;
        }
        let (entries, is_whole) = self.entries(options);
        let option = |name| entries.iter().rfind(|entry| entry.name == name)?.value;
        option("type").inspect(|value| _ = self.read_prop_type(prop, value));
        if let Some(js::Expression::BooleanLiteral(it)) =
            option("required").map(|it| self.follow(it))
        {
            prop.is_required = it.value;
        }
        match option("default") {
            Some(value) => prop.set_default(value),
            None if !is_whole => prop.default = PropDefault::Unknown,
            None => {}
        }
    }

    /// Reads a constructor or a list of them, perhaps `as PropType<T>`. Tells whether it is one.
    fn read_prop_type(&self, prop: &mut Prop<'a>, value: &'a js::Expression<'a>) -> bool {
        if let js::Expression::TSAsExpression(cast) = value {
            let written = match &cast.type_annotation {
                js::TSType::TSTypeReference(it)
                    if it.type_name.to_string().ends_with("PropType") =>
                {
                    it.type_arguments.as_ref().and_then(|arguments| arguments.params.first())
                }
                js::TSType::TSFunctionType(it) => Some(&it.return_type.type_annotation),
                _ => None,
            };
            prop.declared = written.map(|written| self.script.scoped(written));
        }
        let constructor = |value: &'a js::Expression<'a>| match value.get_inner_expression() {
            js::Expression::Identifier(it) if it.name.starts_with(char::is_uppercase) => {
                Some(it.name.as_str())
            }
            js::Expression::NullLiteral(_) => Some("null"),
            _ => None,
        };
        let types = match self.follow(value) {
            js::Expression::NullLiteral(_) => Some(Vec::new()),
            js::Expression::ArrayExpression(array) => {
                array.elements.iter().map(|it| constructor(it.as_expression()?)).collect()
            }
            single => constructor(single).map(|name| vec![name]),
        };
        types.map(|types| prop.types = types).is_some()
    }
}
