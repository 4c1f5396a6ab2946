//! The render IR: what a render function computes, as a typed tree.
//!
//! The JavaScript printer and the runtime both read this tree. Each node's documentation shows the
//! JavaScript that it stands for, and it is evaluated in that JavaScript's order. Every node has one
//! owner, so code that holds a [`Program`] can change it in place: see [`Program::walk_mut`].

mod flags;
mod helper;
mod js;
mod props;
mod repair;
pub mod server;
mod shape;
mod slots;
mod vnode;
mod walk;

pub use flags::{ConstantType, PatchFlag, PatchFlags, SlotFlag};
pub use helper::Helper;
pub use js::{CACHE, Js};
pub use props::{BindKey, Handler, Key, Object, OnKey, Property};
pub use repair::Repair;
pub use slots::{Slot, SlotFunction, SlotOutlet, Slots};
pub use vnode::{CommentVNode, RuntimeDirective, StaticVNode, Tag, TextVNode, VNodeCall};

use crate::expression::Expression;
use crate::{Diagnostic, List, Span};

/// A compiled template: one render function and the constants around it.
#[derive(Debug)]
pub struct Program<'a> {
    /// What the render function returns. [`Expr::Null`] for an empty template.
    pub body: Expr<'a>,
    /// The values that are made once for the module, which [`Expr::Hoisted`] indexes.
    pub hoists: List<'a, Expr<'a>>,
    /// The imports, in the order in which they are printed.
    pub helpers: List<'a, Helper>,
    /// The files that are imported as `_imports_0` and so on, escaped for single quotes.
    pub asset_paths: List<'a, &'a str>,
    /// The components, directives and filters that each render first resolves by name.
    pub assets: List<'a, Asset<'a>>,
    /// How many entries of `_cache` the function uses.
    pub cache_size: u32,
    /// How many `_temp` variables server code uses.
    pub temps: u32,
    /// Where the code differs from Vue's, in the order of the template.
    pub repairs: List<'a, (Span, Repair)>,
    /// The template.
    pub source: &'a str,
    /// All errors and warnings, the parser's first.
    pub diagnostics: Vec<Diagnostic>,
}

/// An expression of the render function.
#[derive(Debug, Default)]
pub enum Expr<'a> {
    /// `null`
    #[default]
    Null,
    /// `undefined`
    Undefined,
    /// `true` or `false`
    Bool(bool),
    /// An integer.
    Number(i32),
    /// A string.
    String(&'a str),
    /// The number that the compiler made up as the key of a `v-if` branch.
    BranchKey(u32),
    /// An expression that the author wrote, or the object that a static `style` stands for.
    User(&'a Expression<'a>),
    /// `_toDisplayString(expression)`, for `{{ expression }}`.
    Interpolation(&'a Expression<'a>),
    /// `a + b + c`, where each is a [`String`](Self::String) or an interpolation.
    Concat(&'a mut [Expr<'a>]),
    /// `[a, b, c]`
    Array(&'a mut List<'a, Expr<'a>>),
    /// `{ a: b }`
    Object(&'a mut Object<'a>),
    /// `["a", "b"]`: the `dynamicProps` of a vnode.
    PropNames(&'a [&'a str]),
    /// `["a","b"]`: the second argument of `withModifiers` and `withKeys`.
    EventModifiers(&'a [&'a str]),
    /// `{ a: true, b: true }`: the modifiers of `v-model` on a component.
    ModelModifiers(&'a [&'a str]),
    /// A helper as a value: a built-in component or directive.
    Helper(Helper),
    /// `_helper(arguments)`
    Call(&'a mut Call<'a>),
    /// `_component_name` or `_directive_name`: one of [`Program::assets`].
    Asset(&'a Asset<'a>),
    /// A component or directive that `<script setup>` declares.
    Setup(&'a SetupReference<'a>),
    /// `_hoisted_N`: the entry of [`Program::hoists`] at this index, which is `N - 1`.
    Hoisted(u32),
    /// A listener that the compiler wraps around the author's code.
    Handler(Handler<'a>),
    /// A value that is computed once for each component instance.
    Cache(&'a mut Cache<'a>),
    /// `v-memo`.
    Memo(&'a mut Memo<'a>),
    /// A `v-if` chain, of vnodes or of slots.
    Conditional(&'a mut Conditional<'a>),
    /// `v-for`, over vnodes or over slots.
    RenderList(&'a mut RenderList<'a>),
    /// An element, component or fragment.
    VNode(&'a mut VNodeCall<'a>),
    /// A text node among other children.
    Text(&'a mut TextVNode<'a>),
    /// A comment, or the placeholder of a `v-if` that shows nothing.
    Comment(&'a mut CommentVNode<'a>),
    /// A run of static nodes, as HTML.
    Static(&'a mut StaticVNode<'a>),
    /// `<slot>`.
    SlotOutlet(&'a mut SlotOutlet<'a>),
    /// The children of a component.
    Slots(&'a mut Slots<'a>),
    /// `{ name, fn, key }`: a slot inside [`Slots::dynamic`].
    DynamicSlot(&'a mut Slot<'a>),
    /// The function of one slot.
    SlotFunction(&'a mut SlotFunction<'a>),
    /// Code that only a [`Repair`] holds.
    Js(&'a mut Js<'a>),
    /// Code that only `ssrRender` functions hold.
    Server(&'a mut server::Code<'a>),
}

/// `_helper(arguments)`
#[derive(Debug)]
pub struct Call<'a> {
    /// The function.
    pub helper: Helper,
    /// Its arguments.
    pub arguments: List<'a, Expr<'a>>,
}

/// `const _component_name = _resolveComponent("name")`, and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asset<'a> {
    /// Which registry holds it.
    pub kind: AssetKind,
    /// The name as the template spells it.
    pub name: &'a str,
    /// The name is that of the file, so the component may mean itself.
    pub maybe_self: bool,
}

/// What an [`Asset`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    /// `resolveComponent`
    Component,
    /// `resolveDirective`
    Directive,
    /// `resolveFilter`, in Vue 2 compatibility mode.
    Filter,
}

impl AssetKind {
    /// The helper that looks it up.
    pub const fn resolver(self) -> Helper {
        match self {
            Self::Component => Helper::ResolveComponent,
            Self::Directive => Helper::ResolveDirective,
            Self::Filter => Helper::ResolveFilter,
        }
    }
}

impl Asset<'_> {
    /// Appends the name of the variable that holds it, such as `_component_my_list`.
    pub fn push_variable(&self, out: &mut String) {
        match self.kind {
            AssetKind::Component => out.push_str("_component_"),
            AssetKind::Directive => out.push_str("_directive_"),
            AssetKind::Filter => out.push_str("_filter_"),
        }
        if crate::search::word_length(self.name.as_bytes(), *b"_") == self.name.len() {
            return out.push_str(self.name);
        }
        for unit in self.name.encode_utf16() {
            match u8::try_from(unit) {
                Ok(b'-') => out.push('_'),
                Ok(byte) if crate::shared::is_word_byte(byte) => out.push(byte.into()),
                _ => out.push_str(itoa::Buffer::new().format(unit)),
            }
        }
    }
}

/// `$setup["Name"].member`, `_unref(Name).member`, and their like.
#[derive(Clone, Copy, Debug)]
pub struct SetupReference<'a> {
    /// The binding.
    pub name: &'a str,
    /// It is a prop, read from `$props` or `__props`.
    pub is_prop: bool,
    /// The value goes through `unref`.
    pub unref: bool,
    /// The rest of a dotted tag such as `<Form.Input>`, with its dot, or nothing.
    pub member: &'a str,
}

/// `_cache[index] || (_cache[index] = value)`
#[derive(Debug)]
pub struct Cache<'a> {
    /// The entry of `_cache`.
    pub index: u32,
    /// Why it exists, which also decides its form.
    pub reason: CacheReason,
    /// What the first render computes.
    pub value: Expr<'a>,
    /// The cached source.
    pub span: Span,
}

/// Why a [`Cache`] exists. `v-memo` uses the cache through [`Memo`] and [`ListMemo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheReason {
    /// A static vnode.
    Static,
    /// An array of static children, copied on each use: `[...(_cache[0] || (_cache[0] = [a, b]))]`.
    StaticChildren,
    /// A listener.
    Handler,
    /// `v-once`, which is computed with block tracking paused:
    ///
    /// ```js
    /// _cache[0] || (_setBlockTracking(-1, true), (_cache[0] = value).cacheIndex = 0,
    ///               _setBlockTracking(1), _cache[0])
    /// ```
    Once,
    /// A plugin or a [`Repair`] asked for it.
    Plugin,
}

/// `_withMemo(dependencies, () => vnode, _cache, index)`
#[derive(Debug)]
pub struct Memo<'a> {
    /// The array of values to compare.
    pub dependencies: &'a Expression<'a>,
    /// What is rendered when one of them changed.
    pub vnode: Expr<'a>,
    /// The entry of `_cache`.
    pub index: u32,
    /// The key of an enclosing `<template v-for>`. Vue passes it as a sixth argument, which
    /// `withMemo` does not read.
    pub ignored_key: Option<Expr<'a>>,
    /// The element.
    pub span: Span,
}

/// `(a) ? x : (b) ? y : otherwise`
#[derive(Debug)]
pub struct Conditional<'a> {
    /// The `v-if` and each `v-else-if`.
    pub branches: List<'a, Branch<'a>>,
    /// The `v-else`, or else a placeholder comment for vnodes and `undefined` for slots.
    pub otherwise: Expr<'a>,
}

/// One test of a [`Conditional`].
#[derive(Debug)]
pub struct Branch<'a> {
    /// The test.
    pub condition: &'a Expression<'a>,
    /// The result when it holds.
    pub value: Expr<'a>,
    /// The element that carries the directive.
    pub span: Span,
}

/// `_renderList(source, (value, key, index) => { return body })`
#[derive(Debug)]
pub struct RenderList<'a> {
    /// What is iterated.
    pub source: &'a Expression<'a>,
    /// The parameters for value, key and index, where the author named them.
    pub aliases: [Option<&'a Expression<'a>>; 3],
    /// One item: a vnode, or an [`Expr::DynamicSlot`].
    pub body: Expr<'a>,
    /// `v-memo` on the same element.
    pub memo: Option<&'a mut ListMemo<'a>>,
    /// The directive.
    pub span: Span,
}

/// `v-memo` beside `v-for`, which turns the call into:
///
/// ```js
/// _renderList(source, (value, key, index, _cached) => {
///   const _memo = (dependencies)
///   if (_cached && _cached.el && _cached.key === (key) && _isMemoSame(_cached, _memo)) return _cached
///   const _item = body
///   _item.memo = _memo
///   return _item
/// }, _cache, index)
/// ```
#[derive(Debug)]
pub struct ListMemo<'a> {
    /// The array of values to compare.
    pub dependencies: &'a Expression<'a>,
    /// The item's key. Without one, that comparison is left out.
    pub key: Option<Expr<'a>>,
    /// The entry of `_cache` that holds the previous list.
    pub index: u32,
}
