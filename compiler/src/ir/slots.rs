//! Slots, on the side that passes them and on the side that shows them.

use super::{Expr, Key, SlotFlag};
use crate::expression::Expression;
use crate::{List, Span};

/// `{ name: function, _: flag }`, inside `_createSlots(object, [dynamic])` where any are dynamic.
#[derive(Debug)]
pub struct Slots<'a> {
    /// The slots that are always there.
    pub fixed: List<'a, Slot<'a>>,
    /// The `_` property, which code without optimisations lacks.
    pub flag: Option<SlotFlag>,
    /// For each `v-if` chain a [`Expr::Conditional`] and for each `v-for` a [`Expr::RenderList`],
    /// which give [`Expr::DynamicSlot`]s.
    pub dynamic: List<'a, Expr<'a>>,
}

/// One slot that is passed to a component.
#[derive(Debug)]
pub struct Slot<'a> {
    /// [`Key::Static`] or [`Key::Computed`].
    pub name: Key<'a>,
    /// An [`Expr::SlotFunction`], except in server code.
    pub function: Expr<'a>,
    /// The key that the compiler made up for a conditional slot. The code holds it as a string.
    pub branch_key: Option<u32>,
    /// The `<template>`, or the component for its default slot.
    pub span: Span,
}

/// `_withCtx((params) => body)`
#[derive(Debug)]
pub struct SlotFunction<'a> {
    /// The slot props, as a parameter list.
    pub params: Option<&'a Expression<'a>>,
    /// An array of vnodes, perhaps cached.
    pub body: Expr<'a>,
    /// `_withCtx(function, undefined, true)`, in Vue 2 compatibility mode.
    pub is_non_scoped: bool,
    /// There is no `withCtx` around the function, so whoever calls it leaves block tracking alone.
    pub is_bare: bool,
}

/// `_renderSlot(_ctx.$slots, name, props, () => fallback, noSlotted, key)`
///
/// Absent arguments are left out at the end. Before a later one, absent props are `{}` and the
/// others `undefined`.
#[derive(Debug)]
pub struct SlotOutlet<'a> {
    /// A string or the author's expression.
    pub name: Expr<'a>,
    /// The slot props.
    pub props: Option<Expr<'a>>,
    /// An array of vnodes.
    pub fallback: Option<Expr<'a>>,
    /// The component has scoped styles, and none of them is `:slotted`.
    pub no_slotted: bool,
    /// The key of the enclosing `v-if` branch or `<template v-for>`.
    pub key: Option<Expr<'a>>,
    /// The element.
    pub span: Span,
}
