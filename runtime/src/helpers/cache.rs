//! The render cache: static content, handlers, and what `v-once` and `v-memo` keep.
//!
//! Vue has one cache entry for each `v-once` or `v-memo` in a template, however many copies of it are rendered.

use crate::js::{Array, Frame, Value, Vm, context};
use crate::program::{CacheEntry, Expr, Memo, MemoCache};
use crate::vnode::VNode;
use crate::{Eval, Event, Failure, MemoKind};

impl<'a> Vm<'a> {
    /// The entry's value, if it has been filled.
    fn cached(&self, entry: CacheEntry, frame: &'a Frame<'a>) -> Option<Value<'a>> {
        let cache = self.cache_of(entry, frame).ok()?;
        cache.get(entry.index as usize).filter(|cached| cached.is_truthy())
    }

    fn cache_of(&self, entry: CacheEntry, frame: &'a Frame<'a>) -> Eval<&'a Array<'a>> {
        match entry.cache.and_then(|cache| frame.local(cache).get().as_array()) {
            Some(cache) => Ok(cache),
            None => Ok(context(frame)?.cache(self)),
        }
    }

    fn store(&self, entry: CacheEntry, value: Value<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        let (cache, index) = (self.cache_of(entry, frame)?, entry.index);
        self.lengthen(cache, index as usize + 1)?;
        cache.cells()[index as usize].set(value);
        Ok(value)
    }

    pub(crate) fn eval_cached(
        &self,
        entry: CacheEntry,
        value: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        match self.cached(entry, frame) {
            Some(cached) => Ok(cached),
            None => self.store(entry, self.eval(value, frame)?, frame),
        }
    }

    pub(crate) fn eval_once(
        &self,
        entry: CacheEntry,
        value: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        let (owner, kind) = (context(frame)?, MemoKind::Once);
        self.notify(|| Event::BeforeMemo { owner, location: value.location, kind });
        if self.cache.is_some() {
            return self.eval_content(kind, value, None, frame).map(Value::VNode);
        }
        if let Some(cached) = self.cached(entry, frame) {
            return Ok(cached);
        }
        self.blocks.set_tracking(-1, true);
        let vnode = self.eval_content(kind, value, None, frame)?;
        self.blocks.set_tracking(1, false);
        vnode.change_extras(self.arena, |extras| extras.cache_index = Some(entry.index));
        self.store(entry, Value::VNode(vnode), frame)
    }

    pub(crate) fn eval_memo(&self, memo: &'a Memo<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        let Value::Array(values) = self.eval(&memo.values, frame)? else {
            return Err(Failure::unsupported("a `v-memo` whose value is no array"));
        };
        let owner = context(frame)?;
        let kind =
            if let MemoCache::Row { .. } = memo.cache { MemoKind::Row } else { MemoKind::Memo };
        self.notify(|| Event::BeforeMemo { owner, location: memo.value.location, kind });
        if self.cache.is_some() {
            return self.eval_content(kind, &memo.value, Some(values), frame).map(Value::VNode);
        }
        let cached = match memo.cache {
            MemoCache::Entry(entry) => self.cached(entry, frame).and_then(Value::as_vnode),
            MemoCache::Row { cached, key } => {
                let row = frame.local(cached).get().as_vnode().filter(|row| row.el().is_some());
                match (row, key) {
                    (Some(row), Some(key))
                        if !row.key.get().strict_equals(self.eval(key, frame)?) =>
                    {
                        None
                    }
                    _ => row,
                }
            }
        };
        if let Some(cached) = cached
            && self.is_memo_same(cached, values)?
        {
            return Ok(Value::VNode(cached));
        }
        let vnode = self.eval_content(kind, &memo.value, Some(values), frame)?;
        if let MemoCache::Entry(entry) = memo.cache {
            vnode.change_extras(self.arena, |extras| {
                extras.memo = Some(self.copy_array(values));
                extras.cache_index = Some(entry.index);
            });
            return self.store(entry, Value::VNode(vnode), frame);
        }
        vnode.change_extras(self.arena, |extras| extras.memo = Some(values));
        Ok(Value::VNode(vnode))
    }

    /// Renders the content of a `v-once` or a `v-memo`.
    pub(crate) fn eval_content(
        &self,
        kind: MemoKind,
        content: &'a Expr<'a>,
        values: Option<&'a Array<'a>>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let collected = || self.blocks.collecting().map(|block| block.vnodes.cells());
        let (location, before) = (content.location, collected().map_or(0, <[_]>::len));
        let vnode = self.eval(content, frame)?.as_vnode();
        let vnode = vnode.ok_or_else(|| {
            Failure::unsupported("`v-once` or `v-memo` on something that is no vnode")
        })?;
        self.cache.as_ref().inspect(|cache| cache.store(vnode, location, values));
        let collected = collected().and_then(|all| all.get(before..));
        self.notify(|| Event::Memo { owner: frame.instance, vnode, location, kind, collected });
        Ok(vnode)
    }

    /// Whether the caller's cache leaves the DOM of `old` as it is.
    pub(crate) fn keeps(&self, old: &'a VNode<'a>, new: &'a VNode<'a>) -> bool {
        self.cache.as_ref().is_some_and(|cache| new.label().is_some() && cache.keeps(old, new))
    }

    /// Sets one of the two properties of a vnode that compiled code writes.
    pub(crate) fn set_cache_field(
        &self,
        vnode: &'a VNode<'a>,
        name: &str,
        value: Value<'a>,
    ) -> Eval<()> {
        match (name, value) {
            ("cacheIndex", Value::Number(index)) => {
                vnode.change_extras(self.arena, |extras| {
                    extras.cache_index = Some(index.get() as u32)
                });
            }
            ("memo", Value::Array(values)) => {
                vnode.change_extras(self.arena, |extras| extras.memo = Some(values));
                let location = vnode.site.location;
                self.notify(|| Event::Memo {
                    owner: vnode.owner(),
                    vnode,
                    location,
                    kind: MemoKind::Row,
                    collected: None,
                });
            }
            _ => {
                return Err(Failure::unsupported(format_args!(
                    "setting `{name}` on a vnode to {value:?}"
                )));
            }
        }
        Ok(())
    }

    /// `isMemoSame`, which also lets the open block collect a vnode that is to be reused.
    pub(super) fn is_memo_same(&self, cached: &'a VNode<'a>, values: &Array<'a>) -> Eval<bool> {
        let Some(before) = cached.extra(|extras| extras.memo) else {
            return Err(Failure::type_error(
                "Cannot read properties of undefined (reading 'length')",
            ));
        };
        let is_same = before.len() == values.len()
            && before.iter().zip(values.iter()).all(|(before, now)| before.same_value(now));
        if is_same {
            self.blocks.push(self.arena, cached);
        }
        Ok(is_same)
    }
}
