//! Builds the IR of the slots that were planned.

use super::plan::{ImplicitSlot, SlotPlan, SlotRole, is_in_implicit_slot, later_branch, slot_name};
use crate::List;
use crate::ast::{DirectiveKind, Element, Node};
use crate::expression::Expression;
use crate::ir::{Branch, Conditional, Expr, Key, RenderList, Slot, Slots};
use crate::transform::Context;

/// Makes the function of one slot from the element that declares it, and from its content.
pub type MakeFunction<'f, 'a> = dyn FnMut(SlotContent<'_, 'a>, &mut Context<'a>) -> Expr<'a> + 'f;

/// One slot, when its function is made.
pub struct SlotContent<'s, 'a> {
    /// The `<template>`, or the component for its implicit default slot.
    pub owner: &'s mut Element<'a>,
    pub params: Option<&'a Expression<'a>>,
    pub children: List<'a, Node<'a>>,
    /// In Vue 2 compatibility mode, no `v-slot` declares it.
    pub is_non_scoped: bool,
}

/// Builds the slots as planned, and takes the component's children for them.
pub fn build_slots<'a>(
    component: &mut Element<'a>,
    plan: SlotPlan,
    context: &mut Context<'a>,
    make_function: &mut MakeFunction<'_, 'a>,
) -> Expr<'a> {
    let arena = context.arena;
    let mut slot = |owner: &mut Element<'a>, children, context: &mut Context<'a>| {
        let directive = owner.directive(DirectiveKind::Slot);
        let (name, span) = (directive.map_or(Key::Static("default"), slot_name), owner.span);
        let params = directive.and_then(|directive| directive.expression);
        let is_non_scoped = directive.is_none() && context.options.compat.is_some();
        let function =
            make_function(SlotContent { owner, params, children, is_non_scoped }, context);
        Slot { name, function, branch_key: None, span }
    };
    let slots = arena.alloc(Slots {
        fixed: arena.list([]),
        flag: Some(plan.flag),
        dynamic: arena.list([]),
    });
    let mut implicit = arena.take(&mut component.children);
    if plan.implicit != Some(ImplicitSlot::All) {
        let mut branch_count = 0;
        for child in &mut implicit {
            let Some(template) = child.as_element_mut().filter(|it| it.is_slot_template()) else {
                continue;
            };
            let children = arena.take(&mut template.children);
            let mut slot = slot(template, children, context);
            let Some(role) = template.analysis.slot_role else { continue };
            if matches!(role, SlotRole::If | SlotRole::Else) {
                slot.branch_key = Some(branch_count);
                branch_count += 1;
            }
            add_slot(slots, slot, role, template, context);
        }
        implicit.retain(|child| is_in_implicit_slot(child));
    }
    if plan.implicit.is_some() {
        slots.fixed.push(slot(component, implicit, context));
    }
    Expr::Slots(slots)
}

fn add_slot<'a>(
    slots: &mut Slots<'a>,
    slot: Slot<'a>,
    role: SlotRole,
    template: &Element<'a>,
    context: &Context<'a>,
) {
    let (arena, span) = (context.arena, template.span);
    let directive = match role {
        SlotRole::Fixed => return slots.fixed.push(slot),
        SlotRole::If => template.valued_directive(DirectiveKind::If),
        SlotRole::Else => later_branch(template),
        SlotRole::For => template.valued_directive(DirectiveKind::For),
    };
    let Some(directive) = directive else { return };
    let value = Expr::DynamicSlot(arena.alloc(slot));
    if let Some(parts) = directive.for_expression {
        let (source, aliases, span) = (parts.source, parts.aliases, directive.span);
        let list = RenderList { source, aliases, body: value, memo: None, span };
        return slots.dynamic.push(Expr::RenderList(arena.alloc(list)));
    }
    if role == SlotRole::If {
        let chain = Conditional { branches: arena.list([]), otherwise: Expr::Undefined };
        slots.dynamic.push(Expr::Conditional(arena.alloc(chain)));
    }
    if let Some(Expr::Conditional(chain)) = slots.dynamic.last_mut() {
        match directive.expression {
            Some(condition) => chain.branches.push(Branch { condition, value, span }),
            None => chain.otherwise = value,
        }
    }
}
