//! Gives a key to a vnode that stands for a whole `v-if` branch or `<template v-for>` item.

use std::mem::take;

use super::Context;
use crate::Span;
use crate::ir::{Expr, Helper, Key, Object, Property};

/// Adds `key` to what `target` creates, unless it has a key of its own.
pub(super) fn inject_key<'a>(
    target: &mut Expr<'a>,
    key: Expr<'a>,
    span: Span,
    context: &mut Context<'a>,
) {
    match target {
        Expr::VNode(vnode) => match &mut vnode.props {
            Some(props) => inject_into_props(props, key, span, context),
            None => vnode.props = Some(context.key_object(key, span)),
        },
        Expr::SlotOutlet(outlet) => {
            let props = outlet.props.as_mut().map(without_normalizing);
            if !matches!(props, Some(Expr::Object(object)) if has_key(object)) {
                outlet.key = Some(key);
            }
        }
        Expr::Memo(memo) => memo.ignored_key = Some(key),
        _ => context.report_crash(
            "the only child of a `<template>` that needs a key has `v-once`; move that to the `<template>`",
            span,
        ),
    }
}

/// Makes the key of each outlet one of its props.
pub(super) fn move_slot_keys<'a>(body: &mut Expr<'a>, context: &mut Context<'a>) {
    body.walk_mut(&mut |expression| {
        if let Expr::SlotOutlet(outlet) = expression
            && let Some(key) = outlet.key.take()
        {
            match &mut outlet.props {
                Some(props) => inject_into_props(props, key, outlet.span, context),
                None => outlet.props = Some(context.key_object(key, outlet.span)),
            }
        }
    });
}

pub(super) fn inject_into_props<'a>(
    props: &mut Expr<'a>,
    key: Expr<'a>,
    span: Span,
    context: &mut Context<'a>,
) {
    let props = without_normalizing(props);
    let first_object = match props {
        Expr::Object(object) => object,
        Expr::Call(call) if call.helper == Helper::MergeProps => match call.arguments.first_mut() {
            Some(Expr::Object(object)) => object,
            _ => return call.arguments.insert(0, context.key_object(key, span)),
        },
        _ => {
            // `mergeProps` copies, so it takes the place of `guardReactiveProps`.
            let rest = match props {
                Expr::Call(guard) if guard.helper == Helper::GuardReactiveProps => {
                    guard.arguments.pop().unwrap_or_default()
                }
                _ => take(props),
            };
            *props = context.call(Helper::MergeProps, [context.key_object(key, span), rest]);
            return;
        }
    };
    if !has_key(first_object) {
        first_object.properties.insert(0, Property { key: Key::Static("key"), value: key, span });
    }
}

fn without_normalizing<'e, 'a>(props: &'e mut Expr<'a>) -> &'e mut Expr<'a> {
    if !matches!(props, Expr::Call(call) if call.helper == Helper::NormalizeProps) {
        return props;
    }
    match props {
        Expr::Call(call) => &mut call.arguments[0],
        other => other,
    }
}

fn has_key(object: &Object<'_>) -> bool {
    object.properties.iter().any(|property| match property.key {
        Key::Static(name) => name == "key",
        // Vue compares the code of the key, and forgets that it may be computed.
        Key::Computed(name) => name.text == "key" && name.is_bare_name(),
        _ => false,
    })
}
