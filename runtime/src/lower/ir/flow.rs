//! Lowers what decides whether and how often a vnode is made: `v-if`, `v-for` and the cache.

use blocktree_compiler::ir::{self, CacheReason};

use super::Module;
use crate::lower::Lowerer;
use crate::program::{Expr, ExprKind, Helper, Memo, MemoCache, Pattern};

impl<'a> Lowerer<'a> {
    pub(super) fn conditional(
        &mut self,
        conditional: &ir::Conditional<'_>,
        module: &Module<'_>,
    ) -> Expr<'a> {
        let branches = self.each(&conditional.branches, |this, branch| {
            (this.bracketed(branch.condition), this.ir(&branch.value, module))
        });
        let otherwise = self.ir(&conditional.otherwise, module);
        branches.iter().rev().fold(otherwise, |alternate, &(test, consequent)| {
            self.choice(test, consequent, alternate)
        })
    }

    pub(super) fn render_list(
        &mut self,
        list: &ir::RenderList<'_>,
        module: &Module<'_>,
    ) -> Expr<'a> {
        let source = self.user(list.source);
        let render = self.arrow(|this| {
            let mut parameters = Vec::with_capacity(4);
            let named = list.aliases.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            for alias in &list.aliases[..if list.memo.is_some() { 3 } else { named }] {
                parameters.extend(
                    alias.map_or(&[Pattern::Ignore][..], |alias| this.user_parameters(alias)),
                );
            }
            let value = this.ir(&list.body, module);
            let Some(memo) = &list.memo else { return (this.slice(&parameters), value) };
            let slot = this.new_slot();
            parameters.push(Pattern::Slot(slot));
            let key = memo.key.as_ref().map(|key| &*this.arena.alloc(this.ir(key, module)));
            let cache = MemoCache::Row { cached: this.local(this.frames.len() - 1, slot), key };
            let memo = Memo { values: this.user(memo.dependencies), cache, value };
            (this.slice(&parameters), this.expr(ExprKind::Memo(this.boxed(memo))))
        });
        let Some(memo) = &list.memo else {
            return self.helper(Helper::RenderList, &[source, render]);
        };
        let [cache, index] =
            [ExprKind::Cache, ExprKind::Number(memo.index.into())].map(|kind| self.expr(kind));
        self.helper(Helper::RenderList, &[source, render, cache, index])
    }

    pub(super) fn cache(&mut self, cache: &ir::Cache<'_>, module: &Module<'_>) -> Expr<'a> {
        let (index, value) = (cache.index, self.ir(&cache.value, module));
        let cached = self.expr(ExprKind::Cached { index, value: self.boxed(value) });
        match cache.reason {
            CacheReason::Once => {
                // Beside a `v-for`, the cache stands at that directive and the vnode at the whole element.
                let value =
                    if let ExprKind::VNode(_) = value.kind { value } else { self.expr(value.kind) };
                self.expr(ExprKind::Once { index, value: self.boxed(value) })
            }
            CacheReason::StaticChildren => self.expr(ExprKind::Array(
                self.slice(&[self.expr(ExprKind::Spread(self.boxed(cached)))]),
            )),
            CacheReason::Static | CacheReason::Handler | CacheReason::Plugin => cached,
        }
    }
}
