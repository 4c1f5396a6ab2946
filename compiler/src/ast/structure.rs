//! The nodes that transforms make.

use super::{ForExpression, Node};
use crate::expression::Expression;
use crate::ir::{Expr, ListMemo, VNodeCall};
use crate::names::NameMap;
use crate::{List, Span};

/// A `v-if` with the branches that follow it.
#[derive(Debug)]
pub struct If<'a> {
    /// The branches so far.
    pub branches: List<'a, &'a mut IfBranch<'a>>,
    /// The first branch.
    pub span: Span,
    /// The conditional, which gets its branches last.
    pub codegen: Option<Expr<'a>>,
    /// The generated key of the first branch. Sibling chains count on from each other.
    pub(crate) first_key: u32,
    /// How many branches have each of the author's keys.
    pub(crate) user_keys: Option<&'a mut NameMap<'a, u32>>,
}

/// One branch of an [`If`].
#[derive(Debug)]
pub struct IfBranch<'a> {
    /// The test, unless it is `v-else`.
    pub condition: Option<&'a Expression<'a>>,
    /// The element, or the content of a `<template>`.
    pub children: List<'a, Node<'a>>,
    /// The element.
    pub span: Span,
    /// The element is a `<template>`.
    pub is_template: bool,
    /// The element's own `key`.
    pub(crate) user_key: Option<super::Prop<'a>>,
    /// The fragment around the children, unless the only child stands for the branch.
    pub(crate) fragment: Option<&'a mut VNodeCall<'a>>,
    /// A `<Transition>` has struck the comments and whitespace from this branch. They are still
    /// printed, because Vue has built the fragment by then, but static caching does not see them.
    pub(crate) hides_insignificant: bool,
}

/// An element with `v-for`.
#[derive(Debug)]
pub struct For<'a> {
    /// The source and the aliases.
    pub expression: ForExpression<'a>,
    /// The element, or the content of a `<template>`.
    pub children: List<'a, Node<'a>>,
    /// The directive.
    pub span: Span,
    /// The element is a `<template>`.
    pub is_template: bool,
    /// The fragment of all items, which gets its list last.
    pub codegen: Option<Expr<'a>>,
    /// The fragment around one item's children, unless the only child stands for the item.
    pub(crate) fragment: Option<&'a mut VNodeCall<'a>>,
    /// The element's `key`.
    pub(crate) key: Option<super::Prop<'a>>,
    /// The value of the element's `v-memo`.
    pub(crate) dependencies: Option<&'a Expression<'a>>,
    pub(crate) memo: Option<&'a mut ListMemo<'a>>,
    pub(crate) element_span: Span,
    /// How many `v-for` the element has, and how many names they declare. The last one loops.
    pub(crate) directive_count: usize,
    pub(crate) name_count: usize,
}

/// Text and interpolations that stood side by side, and are rendered as one string.
#[derive(Debug)]
pub struct TextRun<'a> {
    /// The [`Node::Text`]s and [`Node::Interpolation`]s.
    pub parts: &'a mut [Node<'a>],
    /// The first part.
    pub span: Span,
    /// The text vnode, unless the run is all that its element holds.
    pub codegen: Option<Expr<'a>>,
}

/// The root, or the content of one `v-if` branch, while transforms visit it.
#[derive(Debug)]
pub struct Group<'a> {
    /// The content.
    pub children: List<'a, Node<'a>>,
    /// The template, or the branch's element.
    pub span: Span,
    /// It is the root.
    pub is_root: bool,
}

/// Finished IR in the place of a node.
#[derive(Debug)]
pub struct Rendered<'a> {
    /// The vnode.
    pub codegen: Expr<'a>,
    /// What it stands for.
    pub span: Span,
}
