//! The template as a tree.
//!
//! [`parse`](crate::parse) gives only elements, text, interpolations and comments, with every
//! directive still an attribute. The other kinds of [`Node`] are made by transforms.

mod element;
mod structure;

pub use element::{
    Argument, Attribute, Directive, DirectiveKind, Element, ElementKind, ForExpression, Namespace,
    Prop,
};
pub use structure::{For, Group, If, IfBranch, Rendered, TextRun};

use crate::expression::Expression;
use crate::ir::Expr;
use crate::{Diagnostic, List, Span};

/// A parsed template.
#[derive(Debug)]
pub struct Root<'a> {
    /// The top-level nodes.
    pub children: List<'a, Node<'a>>,
    /// The text that was parsed.
    pub source: &'a str,
    /// What the parser found wrong. It always recovers, so there is a tree all the same.
    pub diagnostics: Vec<Diagnostic>,
}

/// A node of the template.
#[derive(Debug, Default)]
pub enum Node<'a> {
    /// An element, a component, a `<slot>` or a `<template>`.
    Element(&'a mut Element<'a>),
    /// Text, with entities decoded and whitespace condensed.
    Text(&'a mut Text<'a>),
    /// `{{ expression }}`
    Interpolation(&'a mut Interpolation<'a>),
    /// `<!-- text -->`
    Comment(&'a mut Text<'a>),
    /// A `v-if` with the branches that follow it.
    If(&'a mut If<'a>),
    /// An element with `v-for`.
    For(&'a mut For<'a>),
    /// Text and interpolations that stood side by side.
    TextRun(&'a mut TextRun<'a>),
    /// The root, or the content of one `v-if` branch, while transforms visit it.
    Group(&'a mut Group<'a>),
    /// Finished IR, such as a stringified static run.
    Rendered(&'a mut Rendered<'a>),
    /// What [`std::mem::take`] leaves behind while a transform moves a node.
    #[default]
    Taken,
}

/// The content of a text node or a comment.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    /// The characters.
    pub content: &'a str,
    /// The whole node.
    pub span: Span,
}

/// `{{ expression }}`
#[derive(Clone, Copy, Debug)]
pub struct Interpolation<'a> {
    /// What stands between the delimiters, without whitespace around it.
    pub expression: &'a Expression<'a>,
    /// The whole node.
    pub span: Span,
}

impl<'a> Node<'a> {
    /// Where the node stands in the template.
    pub fn span(&self) -> Span {
        match self {
            Self::Element(element) => element.span,
            Self::Text(text) | Self::Comment(text) => text.span,
            Self::Interpolation(interpolation) => interpolation.span,
            Self::If(chain) => chain.span,
            Self::For(list) => list.span,
            Self::TextRun(run) => run.span,
            Self::Group(group) => group.span,
            Self::Rendered(rendered) => rendered.span,
            Self::Taken => Span::default(),
        }
    }

    /// The element, if it is one.
    pub fn as_element(&self) -> Option<&Element<'a>> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    /// The element, if it is one.
    pub fn as_element_mut(&mut self) -> Option<&mut Element<'a>> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    /// The IR that transforms have made for it so far.
    pub fn codegen_mut(&mut self) -> Option<&mut Expr<'a>> {
        match self {
            Self::Element(element) => element.codegen.as_mut(),
            Self::If(chain) => chain.codegen.as_mut(),
            Self::For(list) => list.codegen.as_mut(),
            Self::TextRun(run) => run.codegen.as_mut(),
            Self::Rendered(rendered) => Some(&mut rendered.codegen),
            _ => None,
        }
    }

    /// The content of an element, a loop or a group.
    pub fn children_mut(&mut self) -> Option<&mut List<'a, Self>> {
        match self {
            Self::Element(element) => Some(&mut element.children),
            Self::For(list) => Some(&mut list.children),
            Self::Group(group) => Some(&mut group.children),
            _ => None,
        }
    }

    /// Whether it is a comment.
    pub const fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_))
    }

    /// Whether it is text that holds only whitespace.
    pub fn is_whitespace(&self) -> bool {
        match self {
            Self::Text(text) => text.content.trim_ascii_start().is_empty(),
            Self::TextRun(run) => matches!(&*run.parts, [only] if only.is_whitespace()),
            _ => false,
        }
    }

    /// Whether it is neither a comment nor whitespace.
    pub fn is_significant(&self) -> bool {
        !self.is_comment() && !self.is_whitespace()
    }
}
