//! Gives each copy of a `v-once` or a `v-memo` a cache of its own, which lasts as long as that copy is mounted.
//!
//! ```js
//! (_rows => _renderList(list, row => (_cache => body)(_rows(row.id))))(_hoisted_1(_cache, 0))
//! ```

use std::mem::take;

use super::keys::{KnownKey, changing_name};
use super::{dynamic_tag, uncached};
use crate::Span;
use crate::ir::{CACHE, CacheReason, Expr, Helper, Js, Memo, RenderList, Repair};
use crate::limits::with_stack;
use crate::transform::Context;

/// Starts a render, and gives the function from a key to its cache. A key that a render does not ask for is forgotten.
/// Rows that have no key, or the same one, go by their order.
const CACHES: &str = "(cache, index) => {
  const old = cache[index], now = cache[index] = new globalThis.Map()
  return key => {
    const rows = now.get(key ??= null) || [], own = old?.get(key)?.[rows.length] || []
    now.set(key, rows)
    rows.push(own)
    return own
  }
}";

const ROWS: &str = "_rows";

/// What lies around a place.
#[derive(Clone, Copy, Default)]
struct Around {
    is_in_loop: bool,
    /// Something whose key or tag can change.
    is_replaceable: bool,

    /// The place is a row, whose key its list has seen to.
    is_row: bool,
}

pub(super) fn repair<'a>(body: &mut Expr<'a>, context: &mut Context<'a>) {
    Walk { context, function: None }.visit(body, Around::default());
}

struct Walk<'w, 'a> {
    context: &'w mut Context<'a>,
    /// The hoist that holds [`CACHES`].
    function: Option<u32>,
}

impl<'a> Walk<'_, 'a> {
    /// Tells whether `expression` now uses a local cache.
    fn visit(&mut self, expression: &mut Expr<'a>, around: Around) -> bool {
        let inside = Around { is_row: false, ..around };
        match expression {
            Expr::Cache(cache) if cache.reason == CacheReason::Once => {
                self.needs_own(around, Repair::SharedOnce, cache.span)
                    | self.visit(&mut cache.value, around)
            }
            Expr::Cache(_) => false,
            Expr::Memo(memo) => {
                self.needs_own(around, Repair::SharedMemo, memo.span)
                    | self.visit(&mut memo.vnode, around)
            }
            Expr::RenderList(list) => {
                let key = self.row_key(list);
                let is_used =
                    self.visit(&mut list.body, Around { is_in_loop: true, is_row: true, ..inside });
                if !is_used {
                    self.compare_real_key(list);
                    return list.memo.is_some()
                        && self.needs_own(around, Repair::SharedMemo, list.span);
                }
                // The row's cache has to be asked for even when its `v-memo` skips it.
                if let Some(memo) = list.memo.take() {
                    self.context.helper(Helper::WithMemo);
                    let (dependencies, index, vnode) =
                        (memo.dependencies, memo.index, take(&mut list.body));
                    let memo =
                        Memo { dependencies, vnode, index, ignored_key: None, span: list.span };
                    list.body = Expr::Memo(self.context.arena.alloc(memo));
                }
                self.enter_row(key, &mut list.body);
                self.start_rows(expression);
                true
            }
            Expr::Conditional(chain) => {
                let branches =
                    chain.branches.iter_mut().map(|it| &mut it.value).chain([&mut chain.otherwise]);
                let mut is_used = false;
                for (branch, number) in branches.zip(0..) {
                    if self.visit(branch, inside) {
                        self.enter_row(Some(Expr::Number(number)), branch);
                        is_used = true;
                    }
                }
                if is_used {
                    self.start_rows(expression);
                }
                is_used
            }
            _ => {
                let identity = self.identity(expression, around);
                let is_replaceable = around.is_replaceable || !identity.is_empty();
                let inside = Around { is_replaceable, ..inside };
                let mut is_used = false;
                with_stack(|| {
                    expression.for_each_child(&mut |child| is_used |= self.visit(child, inside))
                });
                for value in identity.into_iter().filter(|_| is_used) {
                    self.enter_row(Some(value), expression);
                    self.start_rows(expression);
                }
                is_used
            }
        }
    }

    fn needs_own(&mut self, around: Around, in_loop: Repair, span: Span) -> bool {
        let needs = around.is_in_loop || around.is_replaceable;
        if needs {
            self.context
                .repaired(if around.is_in_loop { in_loop } else { Repair::CacheRemounted }, span);
        }
        needs
    }

    fn key(&self, expression: &Expr<'a>) -> KnownKey<'a> {
        match expression {
            Expr::VNode(vnode) => self.context.known_key(vnode.props.as_ref()),
            Expr::SlotOutlet(outlet) => self.context.outlet_key(outlet),
            _ => KnownKey::None,
        }
    }

    /// A `v-memo` on a row tells rows apart by `:key`, which a `v-bind` object overrides.
    fn compare_real_key(&mut self, list: &mut RenderList<'a>) {
        if let (key @ KnownKey::Spread(_), Some(memo)) = (self.key(&list.body), &mut list.memo) {
            memo.key = self.context.own_key_value(key);
            self.context.repaired(Repair::KeyInSpread, list.span);
        }
    }

    fn row_key(&self, list: &mut RenderList<'a>) -> Option<Expr<'a>> {
        match uncached(&mut list.body) {
            Expr::DynamicSlot(slot) => {
                if let crate::ir::Key::Computed(name) = slot.name {
                    Some(Expr::User(name))
                } else {
                    None
                }
            }
            row => self.context.own_key_value(self.key(row)),
        }
    }

    /// The values whose change replaces a vnode.
    fn identity(&self, expression: &Expr<'a>, around: Around) -> Vec<Expr<'a>> {
        let key = Some(self.key(expression)).filter(|key| key.can_change() && !around.is_row);
        let tag = match expression {
            Expr::VNode(vnode) => dynamic_tag(vnode).map(Expr::User),
            Expr::SlotOutlet(outlet) => changing_name(outlet),
            _ => None,
        };
        key.and_then(|key| self.context.own_key_value(key)).into_iter().chain(tag).collect()
    }

    /// `(_cache => body)(_rows(key))`
    fn enter_row(&self, key: Option<Expr<'a>>, body: &mut Expr<'a>) {
        let cache = self.context.invoke(Expr::User(self.context.snippet(ROWS)), key);
        self.context.bind(CACHE, Some(cache), body);
    }

    /// `(_rows => body)(caches(_cache, index))`
    fn start_rows(&mut self, body: &mut Expr<'a>) {
        let context = &mut *self.context;
        let function = *self.function.get_or_insert_with(|| {
            let code = Expr::User(context.snippet(CACHES));
            context.hoists.push(code);
            context.hoists.len() as u32 - 1
        });
        let outer = context.js(Js::Cache);
        let index = Expr::Number(context.next_cache_index() as i32);
        context.bind(ROWS, Some(context.invoke(Expr::Hoisted(function), [outer, index])), body);
    }
}
