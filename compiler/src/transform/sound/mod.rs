//! Rewrites finished IR wherever Vue's hints or generated keys can leave a page wrong.
//!
//! Hints are right for two renders of one place in a template. So most repairs keep two places from being patched as
//! one, by keys. Where only the author's keys decide that, the places give up their hints.

mod caches;
mod hints;
mod keys;
mod lists;
mod props;
mod siblings;
mod strings;

use super::Context;
use crate::Span;
use crate::expression::Expression;
use crate::ir::{CacheReason, ConstantType, Expr, Helper, Js, Repair, Tag, VNodeCall};

pub(super) fn apply<'a>(body: &mut Expr<'a>, context: &mut Context<'a>) {
    let has_caches = [Helper::SetBlockTracking, Helper::WithMemo, Helper::IsMemoSame]
        .into_iter()
        .any(|helper| context.imports.has(helper));
    hints::repair(body, context);
    if has_caches {
        caches::repair(body, context);
        body.walk_mut(&mut |expression| {
            if let Expr::VNode(vnode) = expression
                && !context.imports.has(Helper::creating(vnode.is_block, vnode.tag.is_component()))
            {
                context.import_creator(vnode.is_block, vnode.tag.is_component());
                context.repaired(Repair::HelperNotImported, vnode.span);
            }
        });
    }
    context.repairs.sort_unstable_by_key(|&(span, repair)| (span.start, span.end, repair));
    context.repairs.dedup();
}

impl<'a> Context<'a> {
    pub(super) fn repaired(&mut self, repair: Repair, span: Span) {
        self.repairs.push((span, repair));
    }

    fn js(&self, code: Js<'a>) -> Expr<'a> {
        Expr::Js(self.arena.alloc(code))
    }

    /// Fixed code, such as the name of a variable.
    fn snippet(&self, code: &'a str) -> &'a Expression<'a> {
        Expression::constant(self.arena, code, Span::default(), ConstantType::NotConstant)
    }

    fn invoke(&self, callee: Expr<'a>, arguments: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        self.js(Js::Call(callee, self.arena.list(arguments)))
    }

    /// `(name => body)(value)`
    fn bind(&self, name: &'a str, value: Option<Expr<'a>>, body: &mut Expr<'a>) {
        *body = self.invoke(self.js(Js::Function(name, std::mem::take(body))), value);
    }

    /// Unlike [`Self::set_block`], this removes no import, since Vue's count of the uses can be too low.
    fn make_block(&mut self, vnode: &mut VNodeCall<'a>, repair: Repair) {
        if !std::mem::replace(&mut vnode.is_block, true) {
            self.import_creator(true, vnode.tag.is_component());
            self.repaired(repair, vnode.span);
        }
    }
}

/// What `expression` creates, under its caches.
fn uncached<'e, 'a>(mut expression: &'e mut Expr<'a>) -> &'e mut Expr<'a> {
    loop {
        expression = match expression {
            Expr::Cache(cache) => &mut cache.value,
            Expr::Memo(memo) => &mut memo.vnode,
            other => return other,
        };
    }
}

/// Calls `visit` on each vnode or outlet that may stand in the place of `expression`, with any static cache around it.
fn alternatives<'e, 'a>(expression: &'e mut Expr<'a>, visit: &mut impl FnMut(&'e mut Expr<'a>)) {
    let is_static = matches!(expression, Expr::Cache(cache) if cache.reason == CacheReason::Static);
    if is_static || matches!(expression, Expr::VNode(_) | Expr::SlotOutlet(_)) {
        return visit(expression);
    }
    match expression {
        Expr::Cache(cache) => alternatives(&mut cache.value, visit),
        Expr::Memo(memo) => alternatives(&mut memo.vnode, visit),
        Expr::SlotFunction(function) => alternatives(&mut function.body, visit),
        Expr::DynamicSlot(slot) => alternatives(&mut slot.function, visit),
        Expr::Array(items) => items.iter_mut().for_each(|item| alternatives(item, visit)),
        Expr::Conditional(chain) => {
            chain.branches.iter_mut().for_each(|branch| alternatives(&mut branch.value, visit));
            alternatives(&mut chain.otherwise, visit);
        }
        _ => {}
    }
}

/// The value of `:is`, unless that is fixed.
fn dynamic_tag<'a>(vnode: &VNodeCall<'a>) -> Option<&'a Expression<'a>> {
    let Tag::Component(Expr::Call(call)) = &vnode.tag else { return None };
    match call.arguments.first()? {
        Expr::User(code) if code.constant_type() == ConstantType::NotConstant => Some(code),
        _ => None,
    }
}

/// Whether a component's tag can be that of an element. So is a custom element that the compiler was not told of.
fn may_be_element(vnode: &VNodeCall<'_>) -> bool {
    match &vnode.tag {
        Tag::Component(Expr::Asset(asset)) => asset.name.contains('-'),
        tag => matches!(tag, Tag::Component(Expr::Call(_))),
    }
}
