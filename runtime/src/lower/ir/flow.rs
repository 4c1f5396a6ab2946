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
            [self.whole_cache(), ExprKind::Number(memo.index.into())].map(|kind| self.expr(kind));
        self.helper(Helper::RenderList, &[source, render, cache, index])
    }

    fn whole_cache(&self) -> ExprKind<'a> {
        self.local_cache().map_or(ExprKind::Cache, ExprKind::Local)
    }

    pub(super) fn js(&mut self, code: &ir::Js<'_>, module: &Module<'_>) -> Expr<'a> {
        match code {
            ir::Js::Cache => self.expr(self.whole_cache()),
            ir::Js::Call(callee, arguments) => {
                let (callee, arguments) =
                    (self.ir(callee, module), self.ir_each(arguments, module));
                self.expr(ExprKind::Call { callee: self.boxed(callee), arguments, optional: false })
            }
            ir::Js::Function(name, body) => self.arrow(|this| {
                let parameter = Pattern::Slot(this.declare(name));
                (this.slice(&[parameter]), this.ir(body, module))
            }),
            ir::Js::Assign(name, value) => {
                let value = self.ir(value, module);
                self.assignment(Pattern::Reference(self.variable(name)), value)
            }
        }
    }

    pub(super) fn cache(&mut self, cache: &ir::Cache<'_>, module: &Module<'_>) -> Expr<'a> {
        let (entry, value) = (self.cache_entry(cache.index), self.ir(&cache.value, module));
        let cached = self.expr(ExprKind::Cached { entry, value: self.boxed(value) });
        match cache.reason {
            CacheReason::Once => {
                // Beside a `v-for`, the cache stands at that directive and the vnode at the whole element.
                let value =
                    if let ExprKind::VNode(_) = value.kind { value } else { self.expr(value.kind) };
                self.expr(ExprKind::Once { entry, value: self.boxed(value) })
            }
            CacheReason::StaticChildren => self.expr(ExprKind::Array(
                self.slice(&[self.expr(ExprKind::Spread(self.boxed(cached)))]),
            )),
            CacheReason::Static | CacheReason::Handler | CacheReason::Plugin => cached,
        }
    }
}
