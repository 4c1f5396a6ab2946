//! The variables that a slot declares for its content.

use crate::ast::{Directive, DirectiveKind, ElementKind, Node, Prop};
use crate::expression::Expression;
use crate::transform::{Context, NodeTransform, Place, Step};

/// Puts a slot's props in scope for its content.
pub struct SlotScope;

fn slot_params<'a>(node: &Node<'a>) -> Option<&'a Expression<'a>> {
    let element = node
        .as_element()
        .filter(|it| matches!(it.kind, ElementKind::Component | ElementKind::Template))?;
    element.valued_directive(DirectiveKind::Slot)?.expression
}

impl NodeTransform for SlotScope {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(params) = slot_params(node) else { return Step::Continue };
        context.enter_scope(&[Some(params)]);
        context.slot_depth += 1;
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        context.leave_scope(&[slot_params(node)]);
        context.slot_depth -= 1;
    }
}

/// Puts the aliases of `<template v-for v-slot>` in scope for the slot's name, props and content.
pub struct SlotLoopScope;

impl NodeTransform for SlotLoopScope {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(element) = node.as_element_mut().filter(|it| it.is_slot_template()) else {
            return Step::Continue;
        };
        let is_loop = |prop: &&mut Prop<'_>| {
            prop.as_directive()
                .is_some_and(|it| it.kind == DirectiveKind::For && it.expression.is_some())
        };
        let Some(Prop::Directive(directive)) = element.props.iter_mut().find(is_loop) else {
            return Step::Continue;
        };
        let Some(parts) = directive.for_expression else { return Step::Continue };
        let parts = &*context.arena.alloc(context.resolve_for(parts));
        *directive = context.arena.alloc(Directive { for_expression: Some(parts), ..**directive });
        context.enter_scope(&parts.aliases);
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let directive = node.as_element().and_then(|it| it.valued_directive(DirectiveKind::For));
        if let Some(parts) = directive.and_then(|it| it.for_expression) {
            context.leave_scope(&parts.aliases);
        }
    }
}
