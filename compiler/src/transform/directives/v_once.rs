//! `v-once`.

use std::mem::take;

use crate::ast::{DirectiveKind, Node};
use crate::ir::{CacheReason, Helper};
use crate::transform::{Context, NodeTransform, Place, Step};

pub struct VOnce;

impl NodeTransform for VOnce {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let has_once =
            node.as_element().is_some_and(|it| it.directive(DirectiveKind::Once).is_some());
        if !has_once || context.in_v_once || context.options.ssr {
            return Step::Continue;
        }
        // A `v-else` element is removed before it can exit. As in Vue, its `v-once` then caches
        // nothing, and the rest of the template counts as being inside it.
        context.in_v_once = true;
        context.helper(Helper::SetBlockTracking);
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        context.in_v_once = false;
        let span = node.span();
        if let Some(codegen) = node.codegen_mut() {
            *codegen = context.cache(take(codegen), CacheReason::Once, span);
        }
    }
}
