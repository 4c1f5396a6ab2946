//! `v-memo`. Beside `v-for` the loop does the comparing: see [`ListMemo`](crate::ir::ListMemo).

use std::mem::take;

use crate::ast::{DirectiveKind, Element, ElementKind, Node};
use crate::ir::{Expr, Helper, Memo};
use crate::transform::{Context, NodeTransform, Place, Step};

pub struct VMemo;

impl NodeTransform for VMemo {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        Step::exit_if(node.as_element().is_some_and(|element| {
            element.valued_directive(DirectiveKind::Memo).is_some()
                && !element.analysis.has_list_memo
                && !context.options.ssr
        }))
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        match node {
            Node::Element(element) => {
                if let Some(directive) = element.valued_directive(DirectiveKind::Memo)
                    && let Some(dependencies) = directive.expression
                    && prepare(element, context)
                    && let Some(codegen) = &mut element.codegen
                {
                    let (index, span) = (reserve(context), element.span);
                    let memo =
                        Memo { dependencies, vnode: take(codegen), index, ignored_key: None, span };
                    *codegen = Expr::Memo(context.arena.alloc(memo));
                }
            }
            // Vue builds a `withMemo` call here too. It never prints it, but the traces remain.
            Node::For(list) => {
                let item = list.children.first_mut().and_then(Node::as_element_mut);
                if list.is_template
                    || list.fragment.is_some()
                    || item.is_some_and(|element| prepare(element, context))
                {
                    reserve(context);
                }
            }
            _ => {}
        }
    }
}

/// Makes an element a block, so that it can be skipped whole. Tells whether it has a vnode at all.
fn prepare<'a>(element: &mut Element<'a>, context: &mut Context<'a>) -> bool {
    let Some(Expr::VNode(vnode)) = &mut element.codegen else { return false };
    if element.kind != ElementKind::Component {
        context.set_block(vnode, true);
    }
    true
}

fn reserve(context: &mut Context<'_>) -> u32 {
    context.helper(Helper::WithMemo);
    context.next_cache_index()
}
