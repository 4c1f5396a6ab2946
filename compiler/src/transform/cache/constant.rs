//! How constant a node is.

use crate::ast::{DirectiveKind, Element, ElementKind, Node};
use crate::ir::{ConstantType, Expr, Helper, Key, PatchFlag, VNodeCall};
use crate::limits::with_stack;
use crate::transform::Context;
use crate::transform::element::starts_namespace;

/// The element's vnode, unless `v-once` or `v-memo` has wrapped it.
pub(super) fn vnode_of<'e, 'a>(element: &'e mut Element<'a>) -> Option<&'e mut VNodeCall<'a>> {
    match &mut element.codegen {
        Some(Expr::VNode(vnode)) if !element.analysis.has_list_memo => Some(vnode),
        _ => None,
    }
}

pub(super) fn constant_type<'a>(node: &mut Node<'a>, context: &mut Context<'a>) -> ConstantType {
    match node {
        Node::Text(_) | Node::Comment(_) => ConstantType::CanStringify,
        Node::Interpolation(interpolation) => interpolation.expression.constant_type(),
        Node::TextRun(run) => lowest(run.parts, context),
        Node::Element(element) if element.kind == ElementKind::Element => {
            let level =
                element.analysis.constant_type.unwrap_or_else(|| element_type(element, context));
            *element.analysis.constant_type.insert(level)
        }
        _ => ConstantType::NotConstant,
    }
}

/// The level of the least constant node. Nodes after a dynamic one are not looked at.
fn lowest<'a>(nodes: &mut [Node<'a>], context: &mut Context<'a>) -> ConstantType {
    let mut level = ConstantType::CanStringify;
    for node in nodes {
        level = level.min(constant_type(node, context));
        if level == ConstantType::NotConstant {
            break;
        }
    }
    level
}

fn element_type<'a>(element: &mut Element<'a>, context: &mut Context<'a>) -> ConstantType {
    let may_be_block = starts_namespace(element.tag);
    let own = match vnode_of(element) {
        Some(vnode) if vnode.patch_flag == PatchFlag::NONE && (may_be_block || !vnode.is_block) => {
            props_constant_type(vnode)
        }
        _ => ConstantType::NotConstant,
    };
    if own == ConstantType::NotConstant {
        return own;
    }
    let mut level = own.min(with_stack(|| lowest(&mut element.children, context)));
    if level > ConstantType::CanSkipPatch {
        let bindings = element.directives().filter(|it| it.kind == DirectiveKind::Bind);
        level = bindings
            .filter_map(|it| it.expression)
            .fold(level, |level, it| level.min(it.constant_type()));
    }
    let has_directive = element.directives().next().is_some();
    if let Some(vnode) =
        vnode_of(element).filter(|it| it.is_block && level > ConstantType::NotConstant)
    {
        if has_directive {
            return ConstantType::NotConstant;
        }
        // A static `<svg>` has nothing to collect.
        context.set_block(vnode, false);
    }
    level
}

/// How constant the vnode's props are, if they are an object.
pub(super) fn props_constant_type(vnode: &VNodeCall<'_>) -> ConstantType {
    let Some(Expr::Object(object)) = &vnode.props else { return ConstantType::CanStringify };
    let levels = object.properties.iter().map(|property| match property.key {
        Key::Static(_) => value_type(&property.value),
        _ => ConstantType::NotConstant,
    });
    levels.min().unwrap_or(ConstantType::CanStringify)
}

fn value_type(value: &Expr<'_>) -> ConstantType {
    use Helper::{GuardReactiveProps, NormalizeClass, NormalizeProps, NormalizeStyle};
    match value {
        Expr::Call(call)
            if matches!(
                call.helper,
                NormalizeClass | NormalizeStyle | NormalizeProps | GuardReactiveProps
            ) =>
        {
            call.arguments.first().map(value_type).unwrap_or_default()
        }
        _ if value.is_simple() => value.constant_type(),
        _ => ConstantType::NotConstant,
    }
}
