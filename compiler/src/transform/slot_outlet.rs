//! `<slot>`.

use super::props::{self, Purpose};
use super::{Content, Context, NodeTransform, Place, Step};
use crate::Code;
use crate::ast::{Argument, Attribute, Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use crate::ir::{Expr, Helper, SlotOutlet};
use crate::search::holds;

pub(super) struct SlotOutlets;

impl NodeTransform for SlotOutlets {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        if let Node::Element(element) = node
            && element.kind == ElementKind::Slot
        {
            let (name, props) = name_and_props(element, context);
            context.helper(Helper::RenderSlot);
            let no_slotted =
                context.options.active_scope_id().is_some() && !context.options.slotted;
            let span = element.span;
            let outlet = SlotOutlet { name, props, fallback: None, no_slotted, key: None, span };
            element.codegen = Some(Expr::SlotOutlet(context.arena.alloc(outlet)));
            if !element.children.is_empty() {
                element.analysis.content = Content::Array;
            }
        }
        Step::Continue
    }
}

/// Which slot the outlet shows, and what it passes to it.
pub(super) fn name_and_props<'a>(
    outlet: &mut Element<'a>,
    context: &mut Context<'a>,
) -> (Expr<'a>, Option<Expr<'a>>) {
    let arena = context.arena;
    let mut name = Expr::String("default");
    for prop in &mut outlet.props {
        match *prop {
            _ if prop.sets("name") => name = prop.value().unwrap_or(name),
            Prop::Attribute(&attribute) if holds(attribute.name, b'-') => {
                let name = arena.camelize(attribute.name);
                *prop = Prop::Attribute(arena.alloc(Attribute { name, ..attribute }));
            }
            Prop::Directive(&directive @ Directive { kind: DirectiveKind::Bind, .. }) => {
                if let Some(name) = directive.static_argument().filter(|it| holds(it, b'-')) {
                    let argument = Some(Argument::Static(arena.camelize(name)));
                    *prop = Prop::Directive(arena.alloc(Directive { argument, ..directive }));
                }
            }
            _ => {}
        }
    }
    let is_passed = |prop: Prop<'a>| {
        !prop.sets("name") && !matches!(prop, Prop::Attribute(Attribute { value: None, .. }))
    };
    let props = props::build(outlet, is_passed, Purpose::default(), context);
    if let Some((directive, _)) = props.directives.first() {
        context.error(Code::VSlotUnexpectedDirectiveOnSlotOutlet, directive.span);
    }
    (name, props.expression)
}
