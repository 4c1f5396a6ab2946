//! The built-in directives, one in each file.

pub(super) mod v_bind;
mod v_content;
pub(super) mod v_for;
pub(super) mod v_if;
pub(super) mod v_memo;
pub(super) mod v_model;
mod v_on;
pub(super) mod v_once;
mod v_show;
pub(super) mod v_slot;

use super::{Context, DirectiveTransform, DirectiveUse, server};
use crate::ast::{Directive, DirectiveKind, Element, Node, Prop};

impl<'a> Context<'a> {
    /// What turns `directive` into props, if anything does.
    pub(super) fn directive_transform(
        &self,
        directive: &Directive<'a>,
    ) -> Option<&'a dyn DirectiveTransform> {
        let plugins = &self.options.directive_transforms;
        if let Some((_, plugin)) = plugins.iter().rfind(|(name, _)| name == directive.name) {
            return Some(&**plugin);
        }
        Some(match (directive.kind, self.writes_html) {
            (DirectiveKind::Bind, _) => &v_bind::VBind,
            (DirectiveKind::On, _) => &v_on::VOn,
            (DirectiveKind::Cloak, _) | (DirectiveKind::Once | DirectiveKind::Memo, true) => {
                &Ignored
            }
            (DirectiveKind::Model, false) => &v_model::VModel,
            (DirectiveKind::Model, true) => &server::VModel,
            (DirectiveKind::Show, false) => &v_show::VShow,
            (DirectiveKind::Show, true) => &server::VShow,
            (DirectiveKind::Html, false) => &v_content::VHtml,
            (DirectiveKind::Text, false) => &v_content::VText,
            _ => return None,
        })
    }
}

/// A directive that leaves nothing behind, such as `v-cloak`.
struct Ignored;

impl DirectiveTransform for Ignored {
    fn transform<'a>(&self, _: &mut DirectiveUse<'_, 'a>, _: &mut Context<'a>) {}
}

/// Removes the first directive of a wanted kind from an element. A slot's `<template>` keeps its
/// `v-if` and `v-for`, because they are compiled with the component's other slots.
fn take_structural<'a>(
    element: &mut Element<'a>,
    is_wanted: impl Fn(DirectiveKind) -> bool,
) -> Option<&'a Directive<'a>> {
    let is_match = |prop: &Prop<'_>| prop.as_directive().is_some_and(|it| is_wanted(it.kind));
    let index = element.props.iter().position(is_match).filter(|_| !element.is_slot_template())?;
    element.props.remove(index).as_directive()
}

/// What a structural directive repeats or hides: the content of a `<template>`, or else the element.
fn take_content<'a>(
    node: &mut Node<'a>,
    is_unwrapped: bool,
    context: &Context<'a>,
) -> crate::List<'a, Node<'a>> {
    match node {
        Node::Element(template) if is_unwrapped => context.arena.take(&mut template.children),
        _ => context.arena.list([std::mem::take(node)]),
    }
}
