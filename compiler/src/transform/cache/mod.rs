//! Caches static vnodes, hoists static props, and turns long static runs into HTML.

mod constant;
mod evaluate;
mod stringify;

use std::mem::take;
use std::num::NonZeroU32;

use self::constant::{constant_type, props_constant_type, vnode_of};
use super::directives::v_slot::SlotRole;
use super::{Content, Context};
use crate::ast::{Argument, DirectiveKind, Element, ElementKind, Node};
use crate::ir::{CacheReason, ConstantType, Expr, PatchFlag, PatchFlags};
use crate::limits::with_stack;
use crate::{List, Optimizations};

pub(super) fn cache_static<'a>(roots: &mut List<'a, Node<'a>>, context: &mut Context<'a>) {
    let mut content = roots.iter().filter(|root| !root.is_comment());
    // A single root gets the attributes that fall through, so it has to be made anew each time.
    let is_single = matches!((content.next(), content.next()), (Some(Node::Element(_)), None));
    visit(roots, Holder { keeps_dynamic: is_single, ..Holder::default() }, context);
}

/// What the owner of some children allows.
#[derive(Clone, Copy, Default)]
struct Holder {
    /// The child is a block of its own, and cannot be cached.
    keeps_dynamic: bool,
    /// If all children are static, they are cached as one array.
    caches_array: bool,
    /// Its slot templates can have their content cached as one array.
    has_plain_slots: bool,
    /// See [`IfBranch::hides_insignificant`](crate::ast::IfBranch::hides_insignificant).
    hides_insignificant: bool,
    /// The children are part of a slot, whose vnodes a component may look into.
    in_component: bool,
}

/// Optimises `children`, and gives the entry of `_cache` if they are cached as one array.
fn visit<'a>(
    children: &mut List<'a, Node<'a>>,
    holder: Holder,
    context: &mut Context<'a>,
) -> Option<u32> {
    let mut static_count = 0;
    let seen = children.iter_mut().filter(|it| !holder.hides_insignificant || it.is_significant());
    for child in seen {
        if mark_if_static(child, holder, context) {
            static_count += 1;
        } else if !matches!(child, Node::Element(leaf) if leaf.children.is_empty())
            || holder.has_plain_slots
        {
            with_stack(|| descend(child, holder, context));
        }
    }
    let as_array = holder.caches_array && static_count == children.len();
    if static_count > 0 && !holder.in_component {
        stringify::replace_runs(children, context);
    }
    if as_array {
        return Some(context.next_cache_index());
    }
    for child in children.iter_mut().filter(|child| static_count > 0 && is_marked(child)) {
        let span = child.span();
        if let Some(codegen) = child.codegen_mut() {
            *codegen = context.cache(take(codegen), CacheReason::Static, span);
        }
    }
    None
}

/// Gives a static child the flag `CACHED`. Of a dynamic element, it hoists what it can.
fn mark_if_static<'a>(child: &mut Node<'a>, holder: Holder, context: &mut Context<'a>) -> bool {
    let is_plain = child.as_element().is_some_and(|it| it.kind == ElementKind::Element);
    let level = match child {
        _ if holder.keeps_dynamic => ConstantType::NotConstant,
        _ => constant_type(child, context),
    };
    match (level, child) {
        (ConstantType::NotConstant, Node::Element(element)) if is_plain => {
            hoist_props(element, context)
        }
        (ConstantType::NotConstant | ConstantType::CanSkipPatch, _) => {}
        (_, child) => {
            match child.codegen_mut() {
                Some(Expr::VNode(vnode)) => vnode.patch_flag = PatchFlag::Cached,
                Some(Expr::Text(text)) => text.patch_flag = PatchFlag::Cached,
                _ => return false,
            }
            return true;
        }
    }
    false
}

/// Whether [`mark_if_static`] or stringifying has picked the node for the cache.
fn is_marked(node: &Node<'_>) -> bool {
    let codegen = match node {
        Node::Element(element) => element.codegen.as_ref(),
        Node::TextRun(run) => run.codegen.as_ref(),
        Node::Rendered(rendered) => Some(&rendered.codegen),
        _ => None,
    };
    match codegen {
        Some(Expr::VNode(vnode)) => vnode.patch_flag == PatchFlag::Cached,
        Some(Expr::Text(text)) => text.patch_flag == PatchFlag::Cached,
        other => matches!(other, Some(Expr::Static(_))),
    }
}

fn hoist_props<'a>(element: &mut Element<'a>, context: &mut Context<'a>) {
    let Some(vnode) = vnode_of(element) else { return };
    let bits = vnode.patch_flag.bits();
    let has_fixed_props =
        [PatchFlags::empty(), PatchFlags::TEXT, PatchFlags::NEED_PATCH].contains(&bits);
    if has_fixed_props && props_constant_type(vnode) >= ConstantType::CanCache {
        vnode.props = vnode.props.take().map(|props| context.hoist(props));
    }
    if context.options.optimizations.contains(Optimizations::PATCH_FLAGS) {
        vnode.dynamic_props = vnode.dynamic_props.take().map(|names| context.hoist(names));
    }
}

fn descend<'a>(node: &mut Node<'a>, outer: Holder, context: &mut Context<'a>) {
    let inner = Holder { in_component: outer.in_component, ..Holder::default() };
    match node {
        Node::Element(element) => {
            let holder = holder_of(element, outer);
            let index = visit(&mut element.children, holder, context);
            element.analysis.children_cache = index.and_then(|index| NonZeroU32::new(index + 1));
        }
        Node::For(list) => {
            let keeps_dynamic = list.children.len() == 1;
            visit(&mut list.children, Holder { keeps_dynamic, ..inner }, context);
        }
        Node::If(chain) => {
            for branch in &mut chain.branches {
                let hides_insignificant = branch.hides_insignificant;
                let seen =
                    branch.children.iter().filter(|it| !hides_insignificant || it.is_significant());
                let holder =
                    Holder { keeps_dynamic: seen.count() == 1, hides_insignificant, ..inner };
                visit(&mut branch.children, holder, context);
            }
        }
        _ => {}
    }
}

fn holder_of(element: &mut Element<'_>, outer: Holder) -> Holder {
    let is_component = element.kind == ElementKind::Component;
    let mut holder =
        Holder { in_component: outer.in_component || is_component, ..Holder::default() };
    let has_vnode = vnode_of(element).is_some();
    let slot_name = || element.directive(DirectiveKind::Slot).and_then(|slot| slot.argument);
    match element.analysis.content {
        Content::Array => holder.caches_array = has_vnode && !is_component,
        Content::Slots(plan) if has_vnode && !plan.needs_create_slots => {
            holder.has_plain_slots = true;
            holder.caches_array =
                slot_name().is_none_or(|name| matches!(name, Argument::Static("default")));
        }
        _ => {
            let is_fixed_slot = element.analysis.slot_role == Some(SlotRole::Fixed);
            holder.caches_array = outer.has_plain_slots && is_fixed_slot && slot_name().is_some();
        }
    }
    holder
}
