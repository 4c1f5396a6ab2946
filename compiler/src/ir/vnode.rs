//! The calls that create vnodes.

use super::{Expr, PatchFlag};
use crate::expression::Expression;
use crate::{List, Span};

/// `_createElementVNode(tag, props, children, patchFlag, dynamicProps)`, or `_createVNode` for a
/// component.
///
/// A block is `(_openBlock(), _createElementBlock(...))`, or `_createBlock` for a component. With
/// directives, the whole is wrapped in `_withDirectives(vnode, [...])`.
#[derive(Debug)]
pub struct VNodeCall<'a> {
    /// What it creates.
    pub tag: Tag<'a>,
    /// An object, a hoisted object, or a call that merges or normalises several.
    pub props: Option<Expr<'a>>,
    /// Text, an array (perhaps cached), a [`Expr::RenderList`] or [`Expr::Slots`].
    pub children: Option<Expr<'a>>,
    /// What may change.
    pub patch_flag: PatchFlag,
    /// [`Expr::PropNames`], or the [`Expr::Hoisted`] that holds them.
    pub dynamic_props: Option<Expr<'a>>,
    /// The directives that run with the element.
    pub directives: &'a mut [RuntimeDirective<'a>],
    /// It collects its dynamic descendants.
    pub is_block: bool,
    /// `_openBlock(true)`: the block collects nothing, because its children are diffed in full.
    pub disable_tracking: bool,
    /// The element.
    pub span: Span,
}

/// The type of a vnode.
#[derive(Debug)]
pub enum Tag<'a> {
    /// A plain element.
    Element(&'a str),
    /// `_Fragment`
    Fragment,
    /// An asset, a setup binding, a built-in [`Expr::Helper`], or `_resolveDynamicComponent(is)`.
    Component(Expr<'a>),
}

impl Tag<'_> {
    /// Whether the vnode is made by `createVNode` or `createBlock`.
    pub const fn is_component(&self) -> bool {
        matches!(self, Self::Component(_))
    }
}

/// `[directive, value, argument, { modifier: true }]`
#[derive(Debug)]
pub struct RuntimeDirective<'a> {
    /// An asset, a setup binding or a built-in [`Expr::Helper`].
    pub directive: Expr<'a>,
    /// What follows `=`.
    pub value: Option<&'a Expression<'a>>,
    /// A string or the author's expression.
    pub argument: Option<Expr<'a>>,
    /// The names after the dots.
    pub modifiers: &'a [&'a str],
    /// The attribute.
    pub span: Span,
}

/// `_createTextVNode(content, patchFlag)`
#[derive(Debug)]
pub struct TextVNode<'a> {
    /// A string, an interpolation or a concatenation.
    pub content: Expr<'a>,
    /// `TEXT`, `Cached` or none.
    pub patch_flag: PatchFlag,
    /// The text.
    pub span: Span,
}

/// `_createCommentVNode(text)`, or `_createCommentVNode(text, true)` for a block.
#[derive(Debug)]
pub struct CommentVNode<'a> {
    /// What stands between `<!--` and `-->`.
    pub text: &'a str,
    /// It stands in for a `v-if` branch, so it is a block as the branch is.
    pub is_block: bool,
    /// The comment, or the `v-if` element.
    pub span: Span,
}

/// `_createStaticVNode(html, count)`
#[derive(Debug)]
pub struct StaticVNode<'a> {
    /// The markup.
    pub html: &'a str,
    /// The parts of `html` that are the code for an imported URL.
    pub urls: &'a [Span],
    /// The vnodes that it stands for, which are not printed. Exact code does not keep them.
    pub vnodes: List<'a, Expr<'a>>,
    /// How many sibling nodes the compiler put into it.
    pub count: u32,
    /// From the first of them to the last.
    pub span: Span,
}
