//! What root elements get from outside: the attributes that fall through, and style variables.

use crate::ast::{Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::Helper;
use crate::limits::with_stack;
use crate::transform::{Context, NodeTransform, Parent, Place, Step};
use crate::{Arena, Span};

/// Gives a single root `v-bind="_attrs"`.
pub struct FallthroughAttrs;

impl NodeTransform for FallthroughAttrs {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let is_first = || !place.before.iter().rev().any(Node::is_significant);
        let mut later = place.after().filter(|sibling| sibling.is_significant());
        let arena = context.arena;
        match (place.parent, node) {
            (Parent::None, _) => context.add_identifier("_attrs"),
            (Parent::Root, Node::If(_)) => {
                context.is_root_chain = is_first() && later.all(is_later_branch);
            }
            (Parent::Root, Node::Group(branch)) if context.is_root_chain => {
                pass_to_only_child(&mut branch.children, arena);
            }
            (Parent::Root, Node::Element(element)) if is_first() && later.next().is_none() => {
                let is_wrapper = matches!(
                    Helper::for_tag(element.tag),
                    Some(Helper::Transition | Helper::KeepAlive)
                );
                if is_wrapper && element.kind == ElementKind::Component {
                    pass_to_only_child(&mut element.children, arena);
                } else {
                    pass_attrs(element, arena);
                }
            }
            _ => {}
        }
        Step::Continue
    }
}

fn is_later_branch(node: &Node<'_>) -> bool {
    node.as_element().is_some_and(|element| {
        element.valued_directive(DirectiveKind::If).is_none()
            && element.directives().any(|directive| directive.name.contains("else"))
    })
}

/// Vue takes the first child for the only one, so a comment before it keeps the attributes away.
fn pass_to_only_child<'a>(children: &mut [Node<'a>], arena: &'a Arena) {
    if children.iter().filter(|child| child.is_significant()).count() == 1
        && let Node::Element(first) = &mut children[0]
    {
        pass_attrs(first, arena);
    }
}

fn pass_attrs<'a>(element: &mut Element<'a>, arena: &'a Arena) {
    if element.valued_directive(DirectiveKind::For).is_none() {
        spread(element, "_attrs", arena);
    }
}

/// Gives every root `v-bind="_cssVars"`.
pub struct CssVars;

impl NodeTransform for CssVars {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        match place.parent {
            _ if context.options.active_css_vars().is_none() => {}
            Parent::None => context.add_identifier("_cssVars"),
            Parent::Root => pass_css_vars(node, context.arena),
            _ => {}
        }
        Step::Continue
    }
}

fn pass_css_vars<'a>(node: &mut Node<'a>, arena: &'a Arena) {
    if let Node::Element(element) = node {
        let is_transparent =
            Helper::for_tag(element.tag).is_some_and(|it| it != Helper::TransitionGroup);
        if !is_transparent && element.kind != ElementKind::Template {
            return spread(element, "_cssVars", arena);
        }
    }
    for child in node.children_mut().into_iter().flatten() {
        with_stack(|| pass_css_vars(child, arena));
    }
}

fn spread<'a>(element: &mut Element<'a>, variable: &'a str, arena: &'a Arena) {
    if matches!(element.kind, ElementKind::Element | ElementKind::Component) {
        let span = Span::at(element.span.range().start);
        let expression =
            Some(&*arena.alloc(Expression::new(arena, variable, span, Goal::Expression)));
        element.props.push(Prop::Directive(
            arena.alloc(Directive { expression, ..Directive::new("bind", span) }),
        ));
    }
}
