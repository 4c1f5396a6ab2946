//! Gives up the HTML strings that Vue would lose track of.

use crate::ir::{CacheReason, Expr, Repair};
use crate::transform::Context;

impl<'a> Context<'a> {
    /// Puts the vnodes back for each HTML string among `children`. A full diff does not hand a string its DOM nodes.
    pub(super) fn restore_vnodes(&mut self, children: &mut Expr<'a>) {
        let (items, is_cached) = match children {
            Expr::Array(items) => (items, false),
            Expr::Cache(cache) => match &mut cache.value {
                Expr::Array(items) => (items, true),
                _ => return,
            },
            _ => return,
        };
        if !items.iter_mut().any(|item| matches!(super::uncached(item), Expr::Static(_))) {
            return;
        }
        for mut item in self.arena.take(items) {
            let Expr::Static(run) = super::uncached(&mut item) else {
                items.push(item);
                continue;
            };
            self.repaired(Repair::StringifiedWithoutNodes, run.span);
            for vnode in self.arena.take(&mut run.vnodes) {
                items.push(if is_cached {
                    vnode
                } else {
                    self.cache(vnode, CacheReason::Static, run.span)
                });
            }
        }
    }
}
