//! Elements, with their attributes and directives.

use super::Node;
use crate::expression::Expression;
use crate::ir::{Expr, Helper};
use crate::transform::Analysis;
use crate::{Arena, List, Span};

/// An element, a component, a `<slot>` or a `<template>`.
#[derive(Debug)]
pub struct Element<'a> {
    /// The name as written.
    pub tag: &'a str,
    /// What the tag means.
    pub kind: ElementKind,
    /// The namespace.
    pub namespace: Namespace,
    /// The attributes and directives, in order.
    pub props: List<'a, Prop<'a>>,
    /// The content.
    pub children: List<'a, Node<'a>>,
    /// From the start tag's `<` to the end tag's `>`.
    pub span: Span,
    /// The IR for this element, from the end of its transforms. Its children are put in last, after
    /// static ones have been cached.
    pub codegen: Option<Expr<'a>>,
    pub(crate) analysis: Analysis<'a>,
}

/// What a tag means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementKind {
    /// A DOM element.
    Element,
    /// A component, built in or not.
    Component,
    /// `<slot>`.
    Slot,
    /// `<template>` with `v-if`, `v-else-if`, `v-else`, `v-for` or `v-slot`.
    Template,
}

/// The namespace of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// HTML.
    #[default]
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}

/// Something written inside a start tag.
#[derive(Clone, Copy, Debug)]
pub enum Prop<'a> {
    /// `name="value"`
    Attribute(&'a Attribute<'a>),
    /// `v-name:argument.modifier="expression"`, or a shorthand of it.
    Directive(&'a Directive<'a>),
}

/// `name="value"`
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// The name.
    pub name: &'a str,
    /// The value, with entities decoded, if there is an `=`.
    pub value: Option<&'a str>,
    /// The whole attribute.
    pub span: Span,
}

/// `v-name:argument.modifier="expression"`
#[derive(Clone, Copy, Debug)]
pub struct Directive<'a> {
    /// Which built-in directive it is, if any.
    pub kind: DirectiveKind,
    /// The name without `v-`: `bind` for `:` and `.`, `on` for `@`, and `slot` for `#`.
    pub name: &'a str,
    /// All that stands before the `=`.
    pub raw_name: &'a str,
    /// What follows the colon or the shorthand.
    pub argument: Option<Argument<'a>>,
    /// The names after the dots.
    pub modifiers: &'a [&'a str],
    /// The value. That of `v-for` is no JavaScript: see `for_expression`.
    pub expression: Option<&'a Expression<'a>>,
    /// The parts of a well-formed `v-for`.
    pub for_expression: Option<&'a ForExpression<'a>>,
    /// The whole attribute.
    pub span: Span,
    /// The argument, with any brackets.
    pub argument_span: Span,
}

/// The argument of a directive.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    /// `:name`
    Static(&'a str),
    /// `:[expression]`
    Dynamic(&'a Expression<'a>),
}

/// `(value, key, index) in source`
#[derive(Clone, Copy, Debug)]
pub struct ForExpression<'a> {
    /// What is iterated.
    pub source: &'a Expression<'a>,
    /// The value, the key and the index, each as a parameter.
    pub aliases: [Option<&'a Expression<'a>>; 3],
}

macro_rules! directive_kinds {
    ($($variant:ident = $name:literal,)*) => {
        /// The directives that Vue knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DirectiveKind {
            $(#[doc = concat!("`v-", $name, "`")] $variant,)*
            /// Any other.
            Custom,
        }

        impl DirectiveKind {
            /// The kind of the directive `v-name`.
            pub fn of(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ => Self::Custom,
                }
            }
        }
    };
}

directive_kinds! {
    Bind = "bind",
    Cloak = "cloak",
    Else = "else",
    ElseIf = "else-if",
    For = "for",
    Html = "html",
    If = "if",
    Memo = "memo",
    Model = "model",
    On = "on",
    Once = "once",
    Pre = "pre",
    Show = "show",
    Slot = "slot",
    Text = "text",
}

impl DirectiveKind {
    /// Whether it starts or continues a `v-if` chain.
    pub const fn is_branch(self) -> bool {
        matches!(self, Self::If | Self::ElseIf | Self::Else)
    }
}

impl<'a> Directive<'a> {
    /// The directive `v-name`, with nothing else to it.
    pub fn new(name: &'a str, span: Span) -> Self {
        Self {
            kind: DirectiveKind::of(name),
            name,
            raw_name: name,
            argument: None,
            modifiers: &[],
            expression: None,
            for_expression: None,
            span,
            argument_span: span,
        }
    }

    /// `:name="value"`
    pub fn binding(name: &'a str, value: &'a Expression<'a>, span: Span) -> Self {
        Self {
            argument: Some(Argument::Static(name)),
            expression: Some(value),
            ..Self::new("bind", span)
        }
    }

    /// The argument, if it is a fixed name.
    pub const fn static_argument(&self) -> Option<&'a str> {
        match self.argument {
            Some(Argument::Static(name)) => Some(name),
            _ => None,
        }
    }

    /// The argument, if it is in brackets.
    pub const fn dynamic_argument(&self) -> Option<&'a Expression<'a>> {
        match self.argument {
            Some(Argument::Dynamic(expression)) => Some(expression),
            _ => None,
        }
    }

    /// Whether it is `v-bind` for the fixed `name`.
    pub fn binds(&self, name: &str) -> bool {
        self.kind == DirectiveKind::Bind && self.static_argument() == Some(name)
    }
}

impl<'a> Prop<'a> {
    /// The whole attribute.
    pub const fn span(self) -> Span {
        match self {
            Self::Attribute(attribute) => attribute.span,
            Self::Directive(directive) => directive.span,
        }
    }

    /// The directive, if it is one.
    pub const fn as_directive(self) -> Option<&'a Directive<'a>> {
        match self {
            Self::Directive(directive) => Some(directive),
            Self::Attribute(_) => None,
        }
    }

    /// The attribute, if it is a plain one.
    pub const fn as_attribute(self) -> Option<&'a Attribute<'a>> {
        match self {
            Self::Attribute(attribute) => Some(attribute),
            Self::Directive(_) => None,
        }
    }

    /// Whether it is the attribute `name`, or `v-bind` for it.
    pub fn sets(self, name: &str) -> bool {
        match self {
            Self::Attribute(attribute) => attribute.name == name,
            Self::Directive(directive) => directive.binds(name),
        }
    }

    /// Its string or its expression, if it has an `=`.
    pub fn value(self) -> Option<Expr<'a>> {
        match self {
            Self::Attribute(attribute) => attribute.value.map(Expr::String),
            Self::Directive(directive) => directive.expression.map(Expr::User),
        }
    }
}

impl<'a> Element<'a> {
    /// A plain HTML element with nothing in it.
    pub fn new(arena: &'a Arena, tag: &'a str, span: Span) -> Self {
        Self {
            tag,
            kind: ElementKind::Element,
            namespace: Namespace::Html,
            props: arena.list([]),
            children: arena.list([]),
            span,
            codegen: None,
            analysis: Analysis::default(),
        }
    }

    /// Its directives.
    pub fn directives(&self) -> impl Iterator<Item = &'a Directive<'a>> {
        self.props.iter().filter_map(|prop| prop.as_directive())
    }

    /// Its first directive of this kind.
    pub fn directive(&self, kind: DirectiveKind) -> Option<&'a Directive<'a>> {
        self.directives().find(|directive| directive.kind == kind)
    }

    /// Its first directive of this kind that has a value.
    pub fn valued_directive(&self, kind: DirectiveKind) -> Option<&'a Directive<'a>> {
        self.directives().find(|it| it.kind == kind && it.expression.is_some())
    }

    /// Its first attribute or `v-bind` for `name`.
    pub fn prop(&self, name: &str) -> Option<Prop<'a>> {
        self.props.iter().copied().find(|prop| prop.sets(name))
    }

    /// Its first attribute or `v-bind` for `name` that has a value.
    pub fn valued_prop(&self, name: &str) -> Option<Prop<'a>> {
        self.props.iter().copied().find(|prop| prop.sets(name) && prop.value().is_some())
    }

    /// Whether it has `v-bind="object"` or `:[name]`, which may set any prop.
    pub fn binds_unknown_keys(&self) -> bool {
        self.directives().any(|it| it.kind == DirectiveKind::Bind && it.static_argument().is_none())
    }

    /// Whether it is a `<template>` that fills a slot.
    pub fn is_slot_template(&self) -> bool {
        self.kind == ElementKind::Template && self.directive(DirectiveKind::Slot).is_some()
    }
}

impl Helper {
    /// The built-in component that a tag names.
    pub fn for_tag(tag: &str) -> Option<Self> {
        Some(match tag {
            "Teleport" | "teleport" => Self::Teleport,
            "Suspense" | "suspense" => Self::Suspense,
            "KeepAlive" | "keep-alive" => Self::KeepAlive,
            "BaseTransition" | "base-transition" => Self::BaseTransition,
            "Transition" | "transition" => Self::Transition,
            "TransitionGroup" | "transition-group" => Self::TransitionGroup,
            _ => return None,
        })
    }
}
