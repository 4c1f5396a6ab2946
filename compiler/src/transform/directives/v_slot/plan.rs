//! Checks a component's children, and decides what each is to it.

use super::stability::{depends_on_scope, holds_outlet};
use crate::Code;
use crate::ast::{Argument, Directive, DirectiveKind, Element, Node};
use crate::ir::{Helper, Key, SlotFlag};
use crate::names::NameMap;
use crate::transform::Context;

/// How the children of a component divide into slots.
#[derive(Clone, Copy, Debug)]
pub struct SlotPlan {
    /// Which of the children make a slot without a `<template>`, if any do.
    pub implicit: Option<ImplicitSlot>,
    pub flag: SlotFlag,
    /// Some slot has `v-if` or `v-for`.
    pub needs_create_slots: bool,
}

/// The children that make a slot without a `<template>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImplicitSlot {
    All,
    /// All but the slot templates and the comments.
    Others,
}

/// What a `<template v-slot>` is to its component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole {
    Fixed,
    If,
    Else,
    For,
}

/// Where one slot's content is.
#[derive(Clone, Copy)]
pub enum SlotSource {
    Implicit(ImplicitSlot),
    /// The child with this index.
    Template(usize),
}

/// Sees each slot as it is found.
pub type OnSlot<'f, 'a> = dyn FnMut(SlotSource, &mut Element<'a>, &mut Context<'a>) + 'f;

fn as_slot_template<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Element<'a>> {
    node.as_element().filter(|element| element.is_slot_template())
}

pub fn is_in_implicit_slot(node: &Node<'_>) -> bool {
    !node.is_comment() && as_slot_template(node).is_none()
}

/// Checks a component's children, and gives each slot template its role.
pub fn plan_slots<'a>(
    component: &mut Element<'a>,
    context: &mut Context<'a>,
    on_slot: &mut OnSlot<'_, 'a>,
) -> SlotPlan {
    context.helper(Helper::WithCtx);
    let mut planner = Planner {
        is_dynamic: depends_on_scope(component, context),
        needs_create_slots: false,
        names: NameMap::new(context.arena),
        follows_condition: false,
    };
    let implicit = if let Some(own) = component.directive(DirectiveKind::Slot) {
        planner.is_dynamic |= own.dynamic_argument().is_some();
        on_slot(SlotSource::Implicit(ImplicitSlot::All), component, context);
        let mut templates = component.children.iter().filter_map(as_slot_template);
        if let Some(nested) = templates.find_map(|it| it.directive(DirectiveKind::Slot)) {
            context.error(Code::VSlotMixedSlotUsage, nested.span);
        }
        Some(ImplicitSlot::All)
    } else {
        let has_templates = planner.templates(component, context, on_slot);
        let implicit = if has_templates {
            planner.others(component, context)
        } else {
            Some(ImplicitSlot::All)
        };
        implicit.inspect(|&implicit| on_slot(SlotSource::Implicit(implicit), component, context))
    };
    if planner.needs_create_slots {
        context.helper(Helper::CreateSlots);
    }
    let flag = if planner.is_dynamic || planner.needs_create_slots {
        SlotFlag::Dynamic
    } else if component.children.iter().any(holds_outlet) {
        SlotFlag::Forwarded
    } else {
        SlotFlag::Stable
    };
    SlotPlan { implicit, flag, needs_create_slots: planner.needs_create_slots }
}

struct Planner<'a> {
    is_dynamic: bool,
    needs_create_slots: bool,
    /// The fixed slots so far.
    names: NameMap<'a, ()>,
    /// The last child that counts has `v-if` or `v-else-if`.
    follows_condition: bool,
}

impl<'a> Planner<'a> {
    /// Plans each slot template, and tells whether there is any.
    fn templates(
        &mut self,
        component: &mut Element<'a>,
        context: &mut Context<'a>,
        on_slot: &mut OnSlot<'_, 'a>,
    ) -> bool {
        let mut has_templates = false;
        for index in 0..component.children.len() {
            let child = &component.children[index];
            if as_slot_template(child).is_none() {
                self.follows_condition &= !child.is_significant();
                continue;
            }
            has_templates = true;
            on_slot(SlotSource::Template(index), component, context);
            if let Node::Element(template) = &mut component.children[index] {
                template.analysis.slot_role = self.role(template, context);
                self.needs_create_slots |=
                    matches!(template.analysis.slot_role, Some(SlotRole::If | SlotRole::For));
                let has = |kind| template.valued_directive(kind).is_some();
                self.follows_condition = has(DirectiveKind::If) || has(DirectiveKind::ElseIf);
            }
        }
        has_templates
    }

    fn role(&mut self, template: &Element<'a>, context: &mut Context<'a>) -> Option<SlotRole> {
        let slot = template.directive(DirectiveKind::Slot)?;
        self.is_dynamic |= slot.dynamic_argument().is_some();
        let (code, span) = if template.valued_directive(DirectiveKind::If).is_some() {
            return Some(SlotRole::If);
        } else if let Some(branch) = later_branch(template) {
            if self.follows_condition {
                return Some(SlotRole::Else);
            }
            (Code::VElseNoAdjacentIf, branch.span)
        } else if let Some(list) = template.valued_directive(DirectiveKind::For) {
            self.is_dynamic = true;
            if list.for_expression.is_some() {
                context.helper(Helper::RenderList);
                return Some(SlotRole::For);
            }
            (Code::VForMalformedExpression, list.span)
        } else if slot_name(slot).as_static().is_none_or(|name| self.names.add(name)) {
            return Some(SlotRole::Fixed);
        } else {
            (Code::VSlotDuplicateSlotNames, slot.span)
        };
        context.error(code, span);
        None
    }

    /// Whether what stands beside the slot templates makes a default slot.
    fn others(&self, component: &Element<'a>, context: &mut Context<'a>) -> Option<ImplicitSlot> {
        let mut others = component.children.iter().filter(|child| is_in_implicit_slot(child));
        let first = others.clone().next()?;
        others.find(|child| !child.is_whitespace())?;
        if self.names.get("default").is_some() {
            context.error(Code::VSlotExtraneousDefaultSlotChildren, first.span());
            return None;
        }
        Some(ImplicitSlot::Others)
    }
}

pub fn later_branch<'a>(template: &Element<'a>) -> Option<&'a Directive<'a>> {
    template.directives().find(|it| matches!(it.kind, DirectiveKind::Else | DirectiveKind::ElseIf))
}

pub fn slot_name<'a>(slot: &Directive<'a>) -> Key<'a> {
    slot.argument.unwrap_or(Argument::Static("default")).into()
}
