//! `v-if`, `v-else-if` and `v-else`.

use super::{take_content, take_structural};
use crate::Code;
use crate::ast::{Directive, DirectiveKind, Element, ElementKind, If, IfBranch, Node, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::{CommentVNode, Conditional, Expr, Helper, PatchFlags};
use crate::names::NameMap;
use crate::transform::inject::inject_key;
use crate::transform::{Context, NodeTransform, Place, Step};

/// Gathers the branches into one [`If`], and gives each a key, so that switching replaces it.
pub struct VIf;

impl NodeTransform for VIf {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        while let Node::Element(element) = node
            && let Some(directive) = take_structural(element, DirectiveKind::is_branch)
        {
            element.analysis.is_branch = true;
            let condition = condition(directive, context);
            if directive.kind == DirectiveKind::If {
                let condition = extra_branches(element, context).or(condition);
                *node = start_chain(node, condition, place, context);
                return Step::exit_if(!context.writes_html);
            }
            let is_empty = element.kind == ElementKind::Template && element.children.is_empty();
            if continue_chain(node, condition, place, context) {
                if let Node::Element(template) = node
                    && let Some(condition) = extra_branches(template, context)
                    && is_empty
                {
                    let chain = start_chain(node, Some(condition), place, context);
                    displace(chain, place, context);
                }
                return Step::Remove;
            }
        }
        Step::Continue
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let Node::If(chain) = node else { return };
        let Some(first) = chain.branches.first_mut() else { return };
        finish_branch(first, chain.first_key, context);
        let text = if context.options.development { "v-if" } else { "" };
        let placeholder = CommentVNode { text, is_block: true, span: chain.span };
        let otherwise = Expr::Comment(context.arena.alloc(placeholder));
        let conditional = Conditional { branches: context.arena.list([]), otherwise };
        chain.codegen = Some(Expr::Conditional(context.arena.alloc(conditional)));
    }
}

fn condition<'a>(
    directive: &Directive<'a>,
    context: &mut Context<'a>,
) -> Option<&'a Expression<'a>> {
    let arena = context.arena;
    let is_else = directive.kind == DirectiveKind::Else;
    let mut condition = directive.expression;
    if !is_else && condition.is_none_or(Expression::is_blank) {
        context.error(Code::VIfNoExpression, directive.span);
        condition =
            Some(arena.alloc(Expression::new(arena, "true", directive.span, Goal::Expression)));
    }
    condition.map(|condition| context.resolve(condition)).filter(|_| !is_else)
}

fn new_branch<'a>(
    node: &mut Node<'a>,
    condition: Option<&'a Expression<'a>>,
    context: &Context<'a>,
) -> &'a mut IfBranch<'a> {
    let template = node.as_element().filter(|it| it.kind == ElementKind::Template);
    let is_unwrapped = template.is_some_and(|it| it.valued_directive(DirectiveKind::For).is_none());
    context.arena.alloc(IfBranch {
        condition,
        span: node.span(),
        is_template: template.is_some(),
        user_key: node.as_element().and_then(|it| it.valued_prop("key")),
        children: take_content(node, is_unwrapped, context),
        fragment: None,
        hides_insignificant: false,
    })
}

/// Takes further branch directives off an element, and gives the condition of a repeated `v-if`.
fn extra_branches<'a>(
    element: &mut Element<'a>,
    context: &mut Context<'a>,
) -> Option<&'a Expression<'a>> {
    let mut last_condition = None;
    while let Some(extra) = take_structural(element, DirectiveKind::is_branch) {
        match (extra.kind, condition(extra, context)) {
            (DirectiveKind::If, condition) => last_condition = condition,
            _ => context.error(Code::VElseNoAdjacentIf, element.span),
        }
    }
    last_condition
}

fn start_chain<'a>(
    node: &mut Node<'a>,
    first_condition: Option<&'a Expression<'a>>,
    place: &Place<'_, 'a>,
    context: &mut Context<'a>,
) -> Node<'a> {
    let next_key = |sibling: &Node<'_>| match sibling {
        Node::If(chain) => Some(chain.first_key + chain.branches.len() as u32),
        _ => None,
    };
    Node::If(context.arena.alloc(If {
        span: node.span(),
        branches: context.arena.list([new_branch(node, first_condition, context)]),
        codegen: None,
        first_key: place.before.iter().rev().find_map(next_key).unwrap_or(0),
        user_keys: None,
    }))
}

/// A `v-if` after `v-else` on one empty `<template>` starts a second chain. Vue stores that where
/// the template was, although the next sibling has moved there.
#[cold]
fn displace<'a>(mut chain: Node<'a>, place: &mut Place<'_, 'a>, context: &mut Context<'a>) {
    if !context.writes_html {
        VIf.exit(&mut chain, context);
    }
    place.replace_next(chain);
}

/// Moves `node` into the chain before it, and tells whether there is one.
fn continue_chain<'a>(
    node: &mut Node<'a>,
    condition: Option<&'a Expression<'a>>,
    place: &mut Place<'_, 'a>,
    context: &mut Context<'a>,
) -> bool {
    let gap_start = place.before.iter().rposition(Node::is_significant).map_or(0, |last| last + 1);
    let mut comments = context.arena.list(place.before.drain(gap_start..).filter(Node::is_comment));
    let Some(Node::If(chain)) = place.before.last_mut() else {
        context.error(Code::VElseNoAdjacentIf, node.span());
        return false;
    };
    if chain.branches.last().is_some_and(|last| last.condition.is_none()) {
        context.error(Code::VElseNoAdjacentIf, node.span());
    }
    let key = chain.first_key + chain.branches.len() as u32;
    let branch = new_branch(node, condition, context);
    let in_transition =
        place.parent.as_element().is_some_and(|it| matches!(it.tag, "transition" | "Transition"));
    if context.options.development && !in_transition && !comments.is_empty() {
        comments.append(&mut branch.children);
        branch.children = comments;
    }
    check_user_key(chain, branch, context);

    context.traverse_group(&mut branch.children, branch.span, place);
    if !context.writes_html {
        finish_branch(branch, key, context);
    }
    if let Some(Node::If(chain)) = place.before.last_mut() {
        chain.branches.push(branch);
    }
    true
}

/// Reports a key that an earlier branch has too. Vue compares the new key as written with the
/// earlier ones as compiled, so it misses those that read the component's state.
fn check_user_key<'a>(chain: &mut If<'a>, branch: &IfBranch<'a>, context: &mut Context<'a>) {
    let arena = context.arena;
    let spelling = |key: Prop<'a>| match key {
        Prop::Attribute(attribute) => Some(arena.concat(&["=", attribute.value?])),
        Prop::Directive(directive) => {
            let code = directive.expression?;
            let is_as_written =
                !code.is_compound() && code.identifiers.iter().all(|it| it.is_bare());
            is_as_written.then(|| arena.concat(&[":", code.text]))
        }
    };
    if let Some(earlier) = chain.branches.last().and_then(|it| compiled_key(it)).and_then(spelling)
        && let keys = chain.user_keys.get_or_insert_with(|| arena.alloc(NameMap::new(arena)))
        && let Some(count) = keys.insert(earlier, 1)
    {
        *count += 1;
    }
    let Some(key) = branch.user_key else { return };
    let repeats =
        spelling(key).and_then(|key| chain.user_keys.as_ref()?.get(key).copied()).unwrap_or(0);
    for _ in (0..repeats).take(if context.diagnostics.is_past_limit() { 0 } else { usize::MAX }) {
        context.error(Code::VIfSameKey, key.span());
    }
}

/// The branch's own key, after its element has been transformed.
fn compiled_key<'a>(branch: &IfBranch<'a>) -> Option<Prop<'a>> {
    let written = branch.user_key?;
    let compiled = match branch.children.last() {
        Some(Node::For(list)) => list.key,
        Some(Node::Element(element)) => element.valued_prop("key"),
        _ => None,
    };
    compiled.filter(|key| key.span() == written.span()).or(Some(written))
}

/// Puts `key` on the branch's only child, or else on a fragment around its children.
fn finish_branch<'a>(branch: &mut IfBranch<'a>, key: u32, context: &mut Context<'a>) {
    let key = Expr::BranchKey(key);
    if let [only @ (Node::Element(_) | Node::For(_))] = &mut *branch.children {
        if let Some(codegen) = only.codegen_mut() {
            let target = match codegen {
                Expr::Memo(memo) => &mut memo.vnode,
                other => other,
            };
            if let Expr::VNode(vnode) = target {
                context.set_block(vnode, true);
            }
            inject_key(target, key, branch.span, context);
        }
    } else {
        let has_one_root = branch.children.iter().filter(|child| !child.is_comment()).count() == 1;
        let mut flags = PatchFlags::STABLE_FRAGMENT;
        let is_padded_root = context.options.development && !branch.is_template && has_one_root;
        flags.set(PatchFlags::DEV_ROOT_FRAGMENT, is_padded_root);
        branch.fragment = Some(context.fragment(Some(key), flags.into(), branch.span));
    }
    if branch.condition.is_some() {
        context.helper(Helper::CreateCommentVNode);
    }
}
