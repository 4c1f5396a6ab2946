//! Joins neighbouring text and interpolations, and makes vnodes of them where they need to be.

use std::mem::take;

use super::{Context, NodeTransform, Place, Step};
use crate::ast::{ElementKind, Node, TextRun};
use crate::ir::{ConstantType, Expr, Helper, PatchFlag, PatchFlags, TextVNode};
use crate::{Arena, List};

pub(super) struct MergeText;

impl NodeTransform for MergeText {
    fn enter<'a>(&self, node: &mut Node<'a>, _: &mut Place<'_, 'a>, _: &mut Context<'a>) -> Step {
        Step::exit_if(node.children_mut().is_some())
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        if !node.children_mut().is_some_and(|children| children.iter().any(is_text)) {
            return;
        }
        // One text child can be the element's `textContent`, unless a directive might add others.
        let takes_bare_text = match node {
            Node::Element(element) => {
                element.kind == ElementKind::Element
                    && element.tag != "template"
                    && element.directives().all(|it| context.directive_transform(it).is_some())
            }
            Node::Group(group) => group.is_root,
            _ => false,
        };
        let Some(children) = node.children_mut() else { return };
        if takes_bare_text && children.len() == 1 {
            return;
        }
        gather_runs(children, context.arena);
        if takes_bare_text && children.len() == 1 {
            return;
        }
        for child in children {
            if let Node::TextRun(run) = child {
                run.codegen = Some(text_vnode(run, context));
            }
        }
    }
}

const fn is_text(node: &Node<'_>) -> bool {
    matches!(node, Node::Text(_) | Node::Interpolation(_))
}

fn gather_runs<'a>(children: &mut List<'a, Node<'a>>, arena: &'a Arena) {
    for run in children.chunk_by_mut(|left, right| is_text(left) && is_text(right)) {
        if is_text(&run[0]) {
            let (span, parts) = (run[0].span(), arena.slice_of(run.iter_mut().map(take)));
            run[0] = Node::TextRun(arena.alloc(TextRun { span, parts, codegen: None }));
        }
    }
    children.retain(|child| !matches!(child, Node::Taken));
}

fn text_vnode<'a>(run: &TextRun<'a>, context: &mut Context<'a>) -> Expr<'a> {
    context.helper(Helper::CreateTextVNode);
    let content = concatenation(run.parts, context.arena);
    let patch_flag = match content.constant_type() {
        ConstantType::NotConstant => PatchFlags::TEXT.into(),
        _ => PatchFlag::NONE,
    };
    let span = run.parts.last().map_or(run.span, |last| run.span.to(last.span()));
    Expr::Text(context.arena.alloc(TextVNode { content, patch_flag, span }))
}

/// The string that `node` gives, if it is text that has not been made a vnode.
pub(super) fn bare_text<'a>(node: &Node<'a>, arena: &'a Arena) -> Option<Expr<'a>> {
    match node {
        Node::Text(text) => Some(Expr::String(text.content)),
        Node::Interpolation(interpolation) => Some(Expr::Interpolation(interpolation.expression)),
        Node::TextRun(run) if run.codegen.is_none() => Some(concatenation(run.parts, arena)),
        _ => None,
    }
}

fn concatenation<'a>(parts: &[Node<'a>], arena: &'a Arena) -> Expr<'a> {
    let text = |part| bare_text(part, arena).unwrap_or_default();
    match parts {
        [only] => text(only),
        _ => Expr::Concat(arena.slice_of(parts.iter().map(text))),
    }
}
