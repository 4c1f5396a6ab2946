//! What keeps slots from being stable: a variable of the template around them, or a `<slot>`.

use crate::Optimizations;
use crate::ast::{Directive, DirectiveKind, Element, ElementKind, Node};
use crate::ir::SlotFlag;
use crate::limits::with_stack;
use crate::transform::{Content, Context};

/// Whether the slots may render differently although nothing that they read is reactive.
pub fn depends_on_scope<'a>(component: &Element<'a>, context: &Context<'a>) -> bool {
    if !context.options.optimizations.contains(Optimizations::STABLE_SLOTS) {
        return true;
    }
    if context.writes_html || !context.options.prefixes() {
        return context.loop_depth > 0 || context.slot_depth > 0;
    }
    let mut own = component.directives().filter(|it| it.kind == DirectiveKind::Slot);
    !context.scope.is_empty()
        && (own.any(|it| directive_uses_scope(it, context))
            || any_uses_scope(&component.children, context))
}

fn directive_uses_scope<'a>(directive: &Directive<'a>, context: &Context<'a>) -> bool {
    let expressions = [directive.dynamic_argument(), directive.expression];
    expressions.into_iter().flatten().any(|expression| context.refers_to_scope(expression))
}

/// The flag of a component's slots, which spares the search for the component around it.
fn planned_flag(element: &Element<'_>) -> Option<SlotFlag> {
    match element.analysis.content {
        Content::Slots(plan) => Some(plan.flag),
        _ => None,
    }
}

fn any_uses_scope<'a>(nodes: &[Node<'a>], context: &Context<'a>) -> bool {
    let uses_scope = |node: &Node<'a>| match node {
        Node::Element(element) => {
            element.directives().any(|it| directive_uses_scope(it, context))
                || (matches!(planned_flag(element), None | Some(SlotFlag::Dynamic))
                    && any_uses_scope(&element.children, context))
        }
        Node::For(list) => {
            context.refers_to_scope(list.expression.source)
                || any_uses_scope(&list.children, context)
        }
        Node::If(chain) => chain.branches.iter().any(|branch| {
            branch.condition.is_some_and(|it| context.refers_to_scope(it))
                || any_uses_scope(&branch.children, context)
        }),
        Node::Interpolation(interpolation) => context.refers_to_scope(interpolation.expression),
        Node::TextRun(run) => any_uses_scope(run.parts, context),
        _ => false,
    };
    with_stack(|| nodes.iter().any(uses_scope))
}

pub fn holds_outlet(node: &Node<'_>) -> bool {
    let any = |nodes: &[Node<'_>]| with_stack(|| nodes.iter().any(holds_outlet));
    match node {
        Node::Element(element) => match planned_flag(element) {
            Some(SlotFlag::Stable) => false,
            Some(SlotFlag::Forwarded) => true,
            _ => element.kind == ElementKind::Slot || any(&element.children),
        },
        Node::For(list) => any(&list.children),
        Node::If(chain) => chain.branches.iter().any(|branch| any(&branch.children)),
        _ => false,
    }
}
