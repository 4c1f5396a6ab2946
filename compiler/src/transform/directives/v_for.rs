//! `v-for`.

use super::{take_content, take_structural};
use crate::Code;
use crate::ast::{Directive, DirectiveKind, Element, ElementKind, For, ForExpression, Node, Prop};
use crate::expression::Expression;
use crate::ir::{ConstantType, Expr, Helper, ListMemo, PatchFlags};
use crate::transform::inject::inject_key;
use crate::transform::{Context, NodeTransform, Place, Step};

/// Makes a fragment of the items, each of which is a block unless the source is constant.
pub struct VFor;

impl NodeTransform for VFor {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Node::Element(element) = node else { return Step::Continue };
        let (outer_names, mut directive_count, mut last) = (context.scope.len(), 0, None);
        while let Some(directive) = take_structural(element, |kind| kind == DirectiveKind::For) {
            match (directive.for_expression, directive.expression) {
                (Some(parts), _) => {
                    let expression = context.resolve_for(parts);
                    context.enter_scope(&expression.aliases);
                    (directive_count, last) = (directive_count + 1, Some((directive, expression)));
                }
                (None, Some(_)) => context.error(Code::VForMalformedExpression, directive.span),
                (None, None) => context.error(Code::VForNoExpression, directive.span),
            }
        }
        let Some((directive, expression)) = last else { return Step::Continue };
        context.loop_depth += 1;

        let is_template = element.kind == ElementKind::Template;
        let list = context.arena.alloc(For {
            expression,
            children: context.arena.list([]),
            span: directive.span,
            is_template,
            codegen: None,
            fragment: None,
            key: element.prop("key"),
            dependencies: None,
            memo: None,
            element_span: element.span,
            directive_count,
            name_count: context.scope.len() - outer_names,
        });
        if !context.writes_html {
            start_fragment(list, element, context);
        }
        list.children = take_content(node, is_template, context);
        *node = Node::For(list);
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let Node::For(list) = node else { return };
        context.loop_depth -= 1;
        context.remove_identifiers(list.name_count);
        let mut dropped = std::mem::take(&mut context.dropped_element);
        let dropped = dropped.as_element_mut().filter(|it| it.span == list.element_span);
        if list.is_template {
            let mut children = list.children.iter().filter_map(Node::as_element);
            let key = children.find_map(|child| child.valued_prop("key"));
            if let Some(key) = key.filter(|_| !context.writes_html) {
                (0..list.directive_count)
                    .for_each(|_| context.error(Code::VForTemplateKeyPlacement, key.span()));
            }
        } else if let Some(element) =
            list.children.first().and_then(Node::as_element).or(dropped.as_deref())
        {
            let resolved =
                |key: Prop<'a>| element.props.iter().copied().find(|it| it.span() == key.span());
            list.key = list.key.and_then(resolved).or(list.key);
            if dropped.is_some() && !element.analysis.has_list_memo {
                list.key = list.key.map(|key| as_written(key, context));
            }
            list.dependencies =
                element.valued_directive(DirectiveKind::Memo).and_then(|it| it.expression);
        }
        if context.writes_html {
            return;
        }
        finish_item(list, context);
        // Vue drops a `<script>` or `<style>`, but has kept hold of its content.
        dropped.into_iter().for_each(|element| list.children.append(&mut element.children));
        if let Some(dependencies) = list.dependencies {
            context.helper(Helper::IsMemoSame);
            let key = list.key.and_then(Prop::value);
            let memo = ListMemo { dependencies, key, index: context.next_cache_index() };
            list.memo = Some(context.arena.alloc(memo));
        }
    }
}

/// The key that Vue has kept of a dropped element. Only a single word shows that it was resolved.
fn as_written<'a>(key: Prop<'a>, context: &Context<'a>) -> Prop<'a> {
    let Prop::Directive(&key @ Directive { expression: Some(code), .. }) = key else { return key };
    let written =
        context.arena.alloc(Expression::new(context.arena, code.text, code.span, code.goal));
    let expression = Some(if code.is_compound() { written } else { code });
    Prop::Directive(context.arena.alloc(Directive { expression, ..key }))
}

/// Whether the items are the same on every render, so that they need no diffing.
fn is_stable(expression: &ForExpression<'_>) -> bool {
    !expression.source.is_compound()
        && expression.source.constant_type() > ConstantType::NotConstant
}

fn start_fragment<'a>(list: &mut For<'a>, element: &mut Element<'a>, context: &mut Context<'a>) {
    context.helper(Helper::RenderList);
    // No other transform will visit a `<template>`, so its expressions are resolved here.
    let memo = element.valued_directive(DirectiveKind::Memo).and_then(|it| it.expression);
    list.dependencies = memo.filter(|_| list.is_template).map(|memo| context.resolve(memo));
    element.analysis.has_list_memo = memo.is_some();
    if let Some(prop) = element.props.iter_mut().find(|prop| prop.sets("key"))
        && let Prop::Directive(&key) = *prop
        && (list.is_template || memo.is_some())
    {
        let expression = key.expression.map(|value| context.resolve(value));
        *prop = Prop::Directive(context.arena.alloc(Directive { expression, ..key }));
        list.key = Some(*prop);
    }

    let flags = match list.key {
        _ if is_stable(&list.expression) => PatchFlags::STABLE_FRAGMENT,
        Some(_) => PatchFlags::KEYED_FRAGMENT,
        None => PatchFlags::UNKEYED_FRAGMENT,
    };
    let fragment = context.fragment(None, flags.into(), element.span);
    fragment.disable_tracking = !is_stable(&list.expression);
    list.codegen = Some(Expr::VNode(fragment));
}

/// Makes the only child stand for an item, or else puts a fragment around the children.
fn finish_item<'a>(list: &mut For<'a>, context: &mut Context<'a>) {
    let key = list.key.and_then(Prop::value);
    let span = list.element_span;
    let [Node::Element(item)] = &mut *list.children else {
        list.fragment = Some(context.fragment(key, PatchFlags::STABLE_FRAGMENT.into(), span));
        return;
    };
    let Some(codegen) = &mut item.codegen else { return };
    if let Some(key) = key.filter(|_| list.is_template) {
        inject_key(codegen, key, span, context);
    }
    let is_stable = is_stable(&list.expression);
    match codegen {
        _ if item.kind == ElementKind::Slot => {}
        Expr::VNode(vnode) => {
            let is_block = !is_stable || item.analysis.needs_block;
            if !context.set_block(vnode, is_block) {
                context.import_creator(is_block, vnode.tag.is_component());
            }
            if !is_block && item.analysis.needs_patch {
                vnode.patch_flag = (vnode.patch_flag.bits() | PatchFlags::NEED_PATCH).into();
            }
        }
        // Vue takes the wrapper of `v-once` or `v-memo` for a plain vnode. Nothing comes of it but
        // a change of the imports, which can lose one that is still needed.
        _ => {
            context.remove_creator(false, false);
            context.import_creator(!is_stable, false);
        }
    }
}
