//! Components and slot outlets.
//!
//! A component may have a render function instead of server code. So each slot is compiled twice:
//! as HTML, and from a copy of its content as vnodes.

use std::mem::{replace, take};

use super::plan_of;
use crate::ast::{
    Argument, Directive, DirectiveKind, Element, ElementKind, ForExpression, Interpolation, Node,
    Prop,
};
use crate::expression::Expression;
use crate::ir::{Expr, Helper};
use crate::limits::{Exceeded, SERVER_COPY_ALLOWANCE, SERVER_COPY_FACTOR, with_stack};
use crate::transform::context::Imports;
use crate::transform::directives::v_slot::{
    ImplicitSlot, SlotSource, is_in_implicit_slot, plan_slots,
};
use crate::transform::props::{self, Purpose};
use crate::transform::{
    CLIENT_PIPELINE, Context, NodeTransform, Parent, Place, Step, component, link, slot_outlet,
};
use crate::{Arena, Diagnostic, List};

pub struct SlotOutlets;

impl NodeTransform for SlotOutlets {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(outlet) = node.as_element_mut().filter(|it| it.kind == ElementKind::Slot) else {
            return Step::Continue;
        };
        let (name, props) = slot_outlet::name_and_props(outlet, context);
        let holder = match place.parent {
            Parent::Branch(holder) if place.before.is_empty() => holder,
            parent => parent.as_element(),
        };
        let holder = holder.and_then(|holder| holder.analysis.server.as_ref());
        let is_in_transition = holder.is_some_and(|it| {
            matches!(it.target, Expr::Helper(Helper::Transition | Helper::TransitionGroup))
        }) && place
            .before
            .iter()
            .rev()
            .chain(place.after())
            .all(|it| it.as_element().is_none());
        context.helper(outlet_helper(is_in_transition));
        let plan = plan_of(outlet, context.arena);
        (plan.target, plan.props, plan.is_in_transition) = (name, props, is_in_transition);
        Step::Continue
    }
}

pub const fn outlet_helper(is_in_transition: bool) -> Helper {
    if is_in_transition { Helper::SsrRenderSlotInner } else { Helper::SsrRenderSlot }
}

pub struct Components;

impl NodeTransform for Components {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(element) = node.as_element_mut().filter(|it| it.kind == ElementKind::Component)
        else {
            return Step::Continue;
        };
        let target = component::resolve(element, context);
        let has_slots = !matches!(target, Expr::Helper(_)) && !element.children.is_empty();
        let copy =
            (has_slots && may_copy(element, context)).then(|| copy_element(element, context.arena));
        let plan = plan_of(element, context.arena);
        (plan.target, plan.copy) = (target, copy);
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let Node::Element(element) = node else { return };
        let arena = context.arena;
        let has_children = !element.children.is_empty();
        match plan_of(element, arena).target {
            Expr::Helper(Helper::Suspense) if has_children => {
                plan_of(element, arena).slots =
                    Some(plan_slots(element, context, &mut |_, _, _| {}));
            }
            Expr::Helper(Helper::TransitionGroup) => transition_group(element, context),
            Expr::Helper(_) => {}
            _ => user_component(element, context),
        }
    }
}

fn transition_group<'a>(group: &mut Element<'a>, context: &mut Context<'a>) {
    let Some(tag) = group.valued_prop("tag") else { return };
    let purpose = Purpose { is_component: true, skips_listeners: true, ..Purpose::default() };
    let props = props::build(group, |prop| prop.span() != tag.span(), purpose, context);
    if props.expression.is_some() || !props.directives.is_empty() {
        context.helper(Helper::SsrRenderAttrs);
        let props = context.merge_server_props(props);
        plan_of(group, context.arena).props = Some(context.call(Helper::SsrRenderAttrs, props));
    }
}

fn user_component<'a>(element: &mut Element<'a>, context: &mut Context<'a>) {
    let arena = context.arena;
    let mut vnodes = arena.list([]);
    if let Some(mut copy) = plan_of(element, arena).copy.take() {
        plan_slots(&mut copy, context, &mut |source, copy, context| {
            vnodes.push(slot_vnodes(source, copy, context))
        });
    }
    let is_dynamic_component = component::is_dynamic(&plan_of(element, arena).target);
    let purpose = Purpose { is_component: true, is_dynamic_component, skips_listeners: false };
    let props = props::build(element, |_| true, purpose, context);
    plan_of(element, arena).props = context.merge_server_props(props);

    let mut vnodes = vnodes.into_iter();
    if !element.children.is_empty() {
        let slots = plan_slots(element, context, &mut |source, element, _| {
            let owner = match source {
                SlotSource::Implicit(_) => Some(element),
                SlotSource::Template(index) => element.children[index].as_element_mut(),
            };
            owner.into_iter().for_each(|owner| plan_of(owner, arena).vnodes = vnodes.next());
        });
        plan_of(element, arena).slots = Some(slots);
    }
    if is_dynamic_component {
        context.helper(Helper::SsrRenderVNode);
        context.helper(Helper::CreateVNode);
    } else {
        context.helper(Helper::SsrRenderComponent);
    }
}

/// Compiles one slot of `copy` as the client would.
fn slot_vnodes<'a>(
    source: SlotSource,
    copy: &mut Element<'a>,
    context: &mut Context<'a>,
) -> Expr<'a> {
    let arena = context.arena;
    let owner = match source {
        SlotSource::Implicit(implicit) => {
            copy.children
                .retain(|child| implicit == ImplicitSlot::All || is_in_implicit_slot(child));
            copy
        }
        SlotSource::Template(index) => match &mut copy.children[index] {
            Node::Element(template) => template,
            _ => return Expr::Null,
        },
    };
    // A `<template>` around the content brings the slot's props and aliases into scope.
    let mut wrapper =
        Element { kind: ElementKind::Template, ..Element::new(arena, "template", owner.span) };
    let expression = owner.directive(DirectiveKind::Slot).and_then(|slot| slot.expression);
    let slot = &*arena.alloc(Directive { expression, ..Directive::new("slot", owner.span) });
    let list = owner.valued_directive(DirectiveKind::For);
    wrapper.props.extend([slot].into_iter().chain(list).map(Prop::Directive));
    wrapper.children = arena.take(&mut owner.children);

    let mut roots = arena.list([Node::Element(arena.alloc(wrapper))]);
    traverse_as_client(&mut roots, context);
    if let Some(children) = roots.first_mut().and_then(Node::children_mut) {
        owner.children = arena.take(children);
    }
    link::array(&mut owner.children, context)
}

/// For a slot's vnodes, Vue copies the scope into a plain object, which seems to hold these too.
const INHERITED_NAMES: [&str; 8] = [
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

fn traverse_as_client<'a>(roots: &mut List<'a, Node<'a>>, context: &mut Context<'a>) {
    let pipeline = context.pipeline;
    let imports = replace(&mut context.imports, Imports::new(context.arena));
    let cache_size = take(&mut context.cache_size);
    context.writes_html = false;
    context.pipeline = CLIENT_PIPELINE;
    INHERITED_NAMES.iter().for_each(|name| context.add_identifier(name));
    context.traverse_root(roots);
    context.remove_identifiers(INHERITED_NAMES.len());
    (context.writes_html, context.pipeline, context.cache_size) = (true, pipeline, cache_size);
    let added = replace(&mut context.imports, imports);
    context.imports.merge(&added);
}

fn may_copy(component: &Element<'_>, context: &mut Context<'_>) -> bool {
    context.copied_bytes += component.span.range().len();
    let limit = SERVER_COPY_ALLOWANCE + SERVER_COPY_FACTOR * context.source.len();
    let room =
        Exceeded::check(context.copied_bytes, limit, "bytes of slots repeated in server code");
    room.map_err(|limit| context.report(Diagnostic::exceeded(limit, component.span))).is_ok()
}

fn copy_prop<'a>(prop: Prop<'a>, arena: &'a Arena) -> Prop<'a> {
    let Prop::Directive(directive) = prop else { return prop };
    let copy_loop = |parts: &ForExpression<'a>| {
        let aliases = parts.aliases.map(|alias| alias.map(Expression::duplicate));
        &*arena.alloc(ForExpression { source: parts.source.duplicate(), aliases })
    };
    let argument = directive.dynamic_argument().map(|name| Argument::Dynamic(name.duplicate()));
    Prop::Directive(arena.alloc(Directive {
        argument: argument.or(directive.argument),
        expression: directive.expression.map(Expression::duplicate),
        for_expression: directive.for_expression.map(copy_loop),
        ..*directive
    }))
}

/// A copy of an element whose children no transform has seen yet.
fn copy_element<'a>(element: &Element<'a>, arena: &'a Arena) -> Element<'a> {
    let copy_child = |child: &Node<'a>| {
        Some(match child {
            Node::Element(it) => Node::Element(arena.alloc(with_stack(|| copy_element(it, arena)))),
            Node::Text(it) => Node::Text(arena.alloc(**it)),
            Node::Comment(it) => Node::Comment(arena.alloc(**it)),
            Node::Interpolation(it) => Node::Interpolation(
                arena.alloc(Interpolation { expression: it.expression.duplicate(), span: it.span }),
            ),
            _ => return None,
        })
    };
    Element {
        kind: element.kind,
        namespace: element.namespace,
        props: arena.list(element.props.iter().map(|&prop| copy_prop(prop, arena))),
        children: arena.list(element.children.iter().filter_map(copy_child)),
        ..Element::new(arena, element.tag, element.span)
    }
}
