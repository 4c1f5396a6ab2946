//! The transforms that know about particular tags and attributes.

mod asset_urls;
mod nesting;

pub(super) use asset_urls::ImportAssets;
pub(super) use nesting::ValidateNesting;

use super::{Context, NodeTransform, Place, Step};
use crate::ast::{Attribute, Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use crate::expression::Expression;
use crate::ir::{ConstantType, Helper};
use crate::limits::with_stack;
use crate::shared::{parse_string_style, push_json_string};
use crate::{Arena, Code, Span};

/// Drops `<script>` and `<style>`, which would act each time that they are mounted.
pub(super) struct SideEffectTags;

impl NodeTransform for SideEffectTags {
    #[inline]
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(element) = node.as_element().filter(|it| matches!(it.tag, "script" | "style"))
        else {
            return Step::Continue;
        };
        if context.options.ssr || element.kind != ElementKind::Element {
            return Step::Continue;
        }
        if context.options.development {
            context.error(Code::IgnoredSideEffectTag, element.span);
        }
        context.dropped_element = std::mem::take(node);
        Step::Remove
    }
}

/// Reads `style="color: red"` as `:style='{"color":"red"}'`, so that it merges with bound styles.
pub(super) struct StaticStyle;

impl NodeTransform for StaticStyle {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        if let Node::Element(element) = node
            && !(context.writes_html && element.kind == ElementKind::Element)
        {
            bind_static_style(element, context.arena);
        }
        Step::Continue
    }
}

pub(super) fn bind_static_style<'a>(element: &mut Element<'a>, arena: &'a Arena) {
    for prop in &mut element.props {
        if let Prop::Attribute(&Attribute { name: "style", value: Some(css), span }) = *prop {
            let object = style_object(css, span, arena);
            *prop = Prop::Directive(arena.alloc(Directive::binding("style", object, span)));
        }
    }
}

/// The object that `css` stands for.
pub(super) fn style_object<'a>(css: &str, span: Span, arena: &'a Arena) -> &'a Expression<'a> {
    let mut json = String::with_capacity(css.len() * 2);
    json.push('{');
    for (index, (name, value)) in parse_string_style(css).iter().enumerate() {
        json.push_str(if index > 0 { "," } else { "" });
        push_json_string(&mut json, name);
        json.push(':');
        push_json_string(&mut json, value);
    }
    json.push('}');
    Expression::constant(arena, arena.keep(json.into()), span, ConstantType::CanStringify)
}

/// Checks that a `<Transition>` has one child, and tells it when `v-show` keeps that child mounted.
pub(super) struct TransitionChildren;

impl NodeTransform for TransitionChildren {
    fn enter<'a>(&self, node: &mut Node<'a>, _: &mut Place<'_, 'a>, _: &mut Context<'a>) -> Step {
        Step::exit_if(node.as_element().is_some_and(|element| {
            element.kind == ElementKind::Component
                && Helper::for_tag(element.tag) == Some(Helper::Transition)
        }))
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let Some(transition) = node.as_element_mut().filter(|it| !it.children.is_empty()) else {
            return;
        };
        let span = transition.span;
        transition.children.retain(|child| child.is_significant());
        let is_invalid = !has_one_root(&mut transition.children);
        let (Some(first), Some(last)) = (transition.children.first(), transition.children.last())
        else {
            return context.report_crash("`<Transition>` holds only comments", span);
        };
        if is_invalid && context.options.development {
            context.error(Code::TransitionInvalidChildren, first.span().to(last.span()));
        }
        if first.as_element().is_some_and(|child| child.directive(DirectiveKind::Show).is_some()) {
            let persisted = context.arena.alloc(Attribute { name: "persisted", value: None, span });
            transition.props.push(Prop::Attribute(persisted));
        }
    }
}

fn has_one_root(children: &mut [Node<'_>]) -> bool {
    let mut significant = children.iter_mut().filter(|child| child.is_significant());
    match (significant.next(), significant.next()) {
        (Some(Node::If(chain)), None) => chain.branches.iter_mut().all(|branch| {
            branch.hides_insignificant = true;
            with_stack(|| has_one_root(&mut branch.children))
        }),
        (Some(only), None) => !matches!(only, Node::For(_)),
        _ => false,
    }
}
