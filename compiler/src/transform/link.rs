//! The last pass: moves each node's IR into its parent's.

use super::directives::v_slot::build_slots;
use super::text::bare_text;
use super::{Content, Context};
use crate::ast::{DirectiveKind, Element, For, If, Node};
use crate::ir::{
    Branch, Cache, CacheReason, CommentVNode, Expr, PatchFlags, RenderList, SlotFunction, VNodeCall,
};
use crate::limits::with_stack;
use crate::{Code, Diagnostic, List, Span};

/// What the render function returns: one block, so that all dynamic nodes are collected.
pub(super) fn root<'a>(mut children: List<'a, Node<'a>>, context: &mut Context<'a>) -> Expr<'a> {
    match &mut *children {
        [] => Expr::Null,
        [only] => {
            if let Node::Element(Element { codegen: Some(Expr::VNode(vnode)), .. }) = only {
                context.set_block(vnode, true);
            }
            node(only, context)
        }
        several => {
            let has_one_root = several.iter().filter(|child| !child.is_comment()).count() == 1;
            let mut flags = PatchFlags::STABLE_FRAGMENT;
            flags.set(PatchFlags::DEV_ROOT_FRAGMENT, has_one_root && context.options.development);
            let fragment = context.fragment(None, flags.into(), Span::new(0, context.source.len()));
            fragment.children = Some(array(several, context));
            Expr::VNode(fragment)
        }
    }
}

pub(super) fn array<'a>(nodes: &mut [Node<'a>], context: &mut Context<'a>) -> Expr<'a> {
    let arena = context.arena;
    with_stack(|| {
        Expr::Array(arena.alloc(arena.list(nodes.iter_mut().map(|it| node(it, context)))))
    })
}

pub(super) fn node<'a>(node: &mut Node<'a>, context: &mut Context<'a>) -> Expr<'a> {
    let arena = context.arena;
    let Some(mut codegen) = node.codegen_mut().map(std::mem::take) else {
        return match node {
            Node::Comment(comment) => {
                let (text, span) = (comment.content, comment.span);
                Expr::Comment(arena.alloc(CommentVNode { text, is_block: false, span }))
            }
            Node::Element(template) => stray_template(template, context),
            _ => bare_text(node, arena).unwrap_or_default(),
        };
    };
    match node {
        Node::Element(it) => element(it, &mut codegen, context),
        Node::If(chain) => conditional(chain, &mut codegen, context),
        Node::For(list) => {
            let items = render_list(list, context);
            set_children(&mut codegen, items);
        }
        _ => {}
    }
    codegen
}

/// A `<template>` that no component or structural directive has claimed has no code.
fn stray_template<'a>(template: &Element<'a>, context: &mut Context<'a>) -> Expr<'a> {
    let span = template.directive(DirectiveKind::Slot).map_or(template.span, |slot| slot.span);
    context.crash.get_or_insert(Diagnostic::new(Code::VSlotMisplaced, span));
    Expr::Null
}

/// What a node's IR creates, under the caches and calls around it.
fn core<'e, 'a>(mut codegen: &'e mut Expr<'a>) -> Option<&'e mut Expr<'a>> {
    loop {
        codegen = match codegen {
            Expr::Cache(cache) => &mut cache.value,
            Expr::Memo(memo) => &mut memo.vnode,
            Expr::Call(call) => call.arguments.first_mut()?,
            core => return Some(core),
        };
    }
}

fn set_children<'a>(codegen: &mut Expr<'a>, children: Expr<'a>) {
    match core(codegen) {
        Some(Expr::VNode(vnode)) => vnode.children = Some(children),
        Some(Expr::SlotOutlet(outlet)) => outlet.fallback = Some(children),
        _ => {}
    }
}

fn element<'a>(element: &mut Element<'a>, codegen: &mut Expr<'a>, context: &mut Context<'a>) {
    let children = match element.analysis.content {
        Content::Done => return,
        Content::Array => {
            let children = array(&mut element.children, context);
            cached_children(children, element, context)
        }
        Content::Slots(plan) => build_slots(element, plan, context, &mut |mut slot, context| {
            let body = cached_children(array(&mut slot.children, context), slot.owner, context);
            let function = SlotFunction {
                params: slot.params,
                body,
                is_non_scoped: slot.is_non_scoped,
                is_bare: false,
            };
            Expr::SlotFunction(context.arena.alloc(function))
        }),
    };
    set_children(codegen, children);
}

fn cached_children<'a>(value: Expr<'a>, owner: &Element<'a>, context: &Context<'a>) -> Expr<'a> {
    let Some(index) = owner.analysis.children_cache else { return value };
    let (index, reason) = (index.get() - 1, CacheReason::StaticChildren);
    Expr::Cache(context.arena.alloc(Cache { index, reason, value, span: owner.span }))
}

/// One branch or one item: its fragment, or else its only child.
fn block<'a>(
    fragment: Option<&'a mut VNodeCall<'a>>,
    children: &mut [Node<'a>],
    context: &mut Context<'a>,
) -> Expr<'a> {
    match (fragment, children) {
        (Some(fragment), children) => {
            fragment.children = Some(array(children, context));
            Expr::VNode(fragment)
        }
        (None, [only]) => with_stack(|| node(only, context)),
        (None, _) => Expr::Null,
    }
}

fn conditional<'a>(chain: &mut If<'a>, codegen: &mut Expr<'a>, context: &mut Context<'a>) {
    let Some(Expr::Conditional(conditional)) = core(codegen) else { return };
    conditional
        .branches
        .reserve_exact(chain.branches.iter().filter(|it| it.condition.is_some()).count());
    let mut placeholder = None;
    for branch in &mut chain.branches {
        let value = block(branch.fragment.take(), &mut branch.children, context);
        // A branch after `v-else` is an error, and takes its place.
        if let Some(placeholder) = placeholder.take() {
            conditional.otherwise = placeholder;
        }
        match branch.condition {
            Some(condition) => {
                conditional.branches.push(Branch { condition, value, span: branch.span })
            }
            None => placeholder = Some(std::mem::replace(&mut conditional.otherwise, value)),
        }
    }
}

fn render_list<'a>(list: &mut For<'a>, context: &mut Context<'a>) -> Expr<'a> {
    Expr::RenderList(context.arena.alloc(RenderList {
        source: list.expression.source,
        aliases: list.expression.aliases,
        body: block(list.fragment.take(), &mut list.children, context),
        memo: list.memo.take(),
        span: list.span,
    }))
}
