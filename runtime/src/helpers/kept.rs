//! The render cache: static content, handlers, and what `v-once` and `v-memo` keep.
//!
//! Vue has one cache entry for each `v-once` or `v-memo` in a template, however many copies of it are rendered.
//! With [`Keeping::PerCopy`] their content is always evaluated, and the renderer keeps each copy apart.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::component::Instance;
use crate::js::{Array, Frame, Value, Vm, context, describe};
use crate::program::{Expr, Memo, MemoCache, Site};
use crate::vnode::VNode;
use crate::{Eval, Failure, IncidentKind, Keeping, Location};

/// Says that a vnode is the content of a `v-once` or a `v-memo`.
pub(crate) struct Kept<'a> {
    pub location: Location,
    /// The description of a `v-memo`'s listed values.
    pub values: Option<&'a str>,
    /// Whether this copy was rendered with these values for an earlier state, so that Vue may show it as it was then.
    pub was_rendered_before: bool,
    /// Likewise for any copy, in any instance.
    pub was_any_rendered_before: bool,
    pub has_been_mounted: Cell<bool>,
    /// Whether the vnode merely stands for such content, so that any of it may be old at any time.
    pub is_loose: bool,
}

impl Kept<'_> {
    fn new(location: Location, is_loose: bool) -> Self {
        Self {
            location,
            values: None,
            was_rendered_before: false,
            was_any_rendered_before: false,
            has_been_mounted: Cell::new(false),
            is_loose,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    Once,
    Memo,
    RowMemo,
}

/// Tells the copies of a `v-once` or `v-memo` apart.
pub(crate) struct Keeper<'a> {
    pub keeping: Keeping,
    /// Vue itself does not, so an unobserved page with its caches needs no `path`.
    tells_copies_apart: bool,
    /// The loop items and slot outlets that enclose what is being rendered.
    path: RefCell<Vec<Value<'a>>>,
    /// The step at which each copy was first rendered, by its hash.
    first_steps: RefCell<FxHashMap<u64, u32>>,
    /// The copy that first used each cache entry, or `None` once a second one has been reported.
    users: RefCell<FxHashMap<(u32, Location), Option<User<'a>>>>,
}

/// The hash of a copy, and the component that rendered it.
type User<'a> = (u64, Option<&'a Instance<'a>>);

impl<'a> Keeper<'a> {
    pub fn new(keeping: Keeping, observes: bool) -> Self {
        Self {
            keeping,
            tells_copies_apart: observes || keeping == Keeping::PerCopy,
            path: RefCell::default(),
            first_steps: RefCell::default(),
            users: RefCell::default(),
        }
    }

    #[inline]
    pub fn for_item<T>(&self, item: Value<'a>, render: impl FnOnce() -> T) -> T {
        if self.tells_copies_apart {
            self.path.borrow_mut().push(item);
        }
        let result = render();
        if self.tells_copies_apart {
            self.path.borrow_mut().pop();
        }
        result
    }

    pub fn for_outlet<T>(&self, outlet: &Site<'a>, render: impl FnOnce() -> T) -> T {
        self.for_item(Value::from(f64::from(outlet.location.start)), render)
    }

    /// Tells copies apart by what encloses them. A `v-memo` on a `v-for` has one cache entry for all its own rows.
    fn hash_of_copy(&self, directive: Directive, more: impl Hash) -> u64 {
        let path = self.path.borrow();
        let own_loops = usize::from(directive == Directive::RowMemo);
        FxBuildHasher.hash_one((&path[..path.len().saturating_sub(own_loops)], more))
    }
}

impl<'a> Vm<'a> {
    /// Whether the code is optimised. Only that runs with Vue's own caches.
    pub(crate) fn has_hints(&self) -> bool {
        self.keeper.keeping == Keeping::InCache
    }

    /// `_cache[index]`, if it has been filled.
    #[inline]
    pub(crate) fn cached(&self, index: u32, frame: &Frame<'a>) -> Option<Value<'a>> {
        frame.instance?.cache(self).get(index as usize).filter(|cached| cached.is_truthy())
    }

    #[inline(never)]
    pub(crate) fn eval_cached(
        &self,
        index: u32,
        value: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        match self.cached(index, frame) {
            Some(cached) => Ok(cached),
            None => self.store(context(frame)?.cache(self), index, self.eval(value, frame)?),
        }
    }

    fn store(&self, cache: &Array<'a>, index: u32, value: Value<'a>) -> Eval<Value<'a>> {
        self.lengthen(cache, index as usize + 1)?;
        cache.cells()[index as usize].set(value);
        Ok(value)
    }

    pub(crate) fn eval_once(
        &self,
        index: u32,
        value: &'a Expr<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<Value<'a>> {
        if self.keeper.keeping == Keeping::PerCopy {
            return self.eval_kept(Directive::Once, value, None, frame).map(Value::VNode);
        }
        self.note_cache_use(Directive::Once, value.location, frame)?;
        let cache = context(frame)?.cache(self);
        if let Some(cached) = self.cached(index, frame) {
            return Ok(cached);
        }
        self.blocks.set_tracking(-1, true);
        let vnode = self.eval_kept(Directive::Once, value, None, frame)?;
        self.blocks.set_tracking(1, false);
        vnode.change_extras(self.arena, |extras| extras.cache_index = Some(index));
        self.store(cache, index, Value::VNode(vnode))
    }

    pub(crate) fn eval_memo(&self, memo: &'a Memo<'a>, frame: &'a Frame<'a>) -> Eval<Value<'a>> {
        let Value::Array(values) = self.eval(&memo.values, frame)? else {
            return Err(Failure::unsupported("a `v-memo` whose value is no array"));
        };
        let directive = if let MemoCache::Row { .. } = memo.cache {
            Directive::RowMemo
        } else {
            Directive::Memo
        };
        if self.keeper.keeping == Keeping::PerCopy {
            return self.eval_kept(directive, &memo.value, Some(values), frame).map(Value::VNode);
        }
        self.note_cache_use(directive, memo.value.location, frame)?;
        let cache = context(frame)?.cache(self);
        let cached = match memo.cache {
            MemoCache::Entry(index) => cache.get(index as usize).and_then(Value::as_vnode),
            MemoCache::Row { cached, key } => {
                let row = frame.local(cached).get().as_vnode().filter(|row| row.el.get().is_some());
                match (row, key) {
                    (Some(row), Some(key)) if !row.key.strict_equals(self.eval(key, frame)?) => {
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
        let tracked = || self.blocks.collecting().map(|block| block.vnodes.cells());
        let tracked_before = tracked().map_or(0, <[_]>::len);
        let vnode = self.eval_kept(directive, &memo.value, Some(values), frame)?;
        let added = tracked().and_then(|all| all.get(tracked_before..));
        let is_plain_row = || {
            let is_in_list = self.blocks.is_tracking() && self.blocks.depth() > 0;
            is_in_list && vnode.dynamic_children.get().is_none() && !vnode.child_cells().is_empty()
        };
        let is_alone =
            |added: &[Cell<&VNode<'a>>]| matches!(added, [only] if std::ptr::eq(only.get(), vnode));
        if added.map_or_else(is_plain_row, |added| !is_alone(added)) {
            self.report(IncidentKind::MemoWithoutBlock, memo.value.location, None);
        }
        if let MemoCache::Entry(index) = memo.cache {
            vnode.change_extras(self.arena, |extras| {
                extras.memo = Some(self.copy_array(values));
                extras.cache_index = Some(index);
            });
            return self.store(cache, index, Value::VNode(vnode));
        }
        vnode.change_extras(self.arena, |extras| extras.memo = Some(values));
        Ok(Value::VNode(vnode))
    }

    pub(crate) fn eval_kept(
        &self,
        directive: Directive,
        value: &'a Expr<'a>,
        values: Option<&'a Array<'a>>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let vnode = self.eval(value, frame)?.as_vnode();
        let vnode = vnode.ok_or_else(|| {
            Failure::unsupported("`v-once` or `v-memo` on something that is no vnode")
        })?;
        // A vnode that was given to `:is` may have been kept already.
        let mut kept = Kept::new(value.location, vnode.extra(|extras| extras.kept).is_some());
        if self.keeper.keeping == Keeping::PerCopy {
            kept.values =
                values.map(|values| &*self.arena.alloc_str(&describe(Value::Array(values))));
            let copy = self
                .keeper
                .hash_of_copy(directive, (context(frame)?.uid, kept.location, kept.values));
            let step = self.step.get();
            let any_copy = FxBuildHasher.hash_one((kept.location, kept.values));
            let mut first_steps = self.keeper.first_steps.borrow_mut();
            [kept.was_rendered_before, kept.was_any_rendered_before] =
                [copy, any_copy].map(|hash| *first_steps.entry(hash).or_insert(step) < step);
        }
        vnode.change_extras(self.arena, |extras| extras.kept = Some(self.arena.alloc(kept)));
        Ok(vnode)
    }

    /// Sets one of the two properties of a vnode that compiled code writes.
    pub(crate) fn set_cache_field(
        &self,
        vnode: &VNode<'a>,
        name: &str,
        value: Value<'a>,
    ) -> Eval<()> {
        match (name, value) {
            ("cacheIndex", Value::Number(index)) => vnode
                .change_extras(self.arena, |extras| extras.cache_index = Some(index.get() as u32)),
            ("memo", Value::Array(values)) => vnode.change_extras(self.arena, |extras| {
                extras.memo = Some(values);
                extras.kept = Some(self.arena.alloc(Kept::new(vnode.site.location, false)));
            }),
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

    /// `result` was made from `sources`. If that dissolved a kept fragment or dropped a kept comment, it stands for it.
    pub(crate) fn stand_for_kept(
        &self,
        result: &'a VNode<'a>,
        sources: &[Cell<Value<'a>>],
    ) -> Eval<&'a VNode<'a>> {
        if self.observes
            && let Some(location) = self.dissolved_kept(result, sources)?
        {
            self.keep_loosely(result, location);
        }
        Ok(result)
    }

    /// Lets `vnode` stand for the `v-once` or `v-memo` at `location`.
    pub(crate) fn keep_loosely(&self, vnode: &VNode<'a>, location: Location) {
        vnode.change_extras(self.arena, |extras| {
            extras.kept = Some(self.arena.alloc(Kept::new(location, true)))
        });
    }

    fn dissolved_kept(
        &self,
        result: &VNode<'a>,
        sources: &[Cell<Value<'a>>],
    ) -> Eval<Option<Location>> {
        for source in sources.iter().filter_map(|source| source.get().as_vnode()) {
            if std::ptr::eq(source, result)
                || !(source.kind.is_fragment() || source.kind.is_comment())
            {
                continue;
            }
            let own = source.extra(|extras| extras.kept).map(|kept| kept.location);
            if let found @ Some(_) =
                own.or(self.nested(|| self.dissolved_kept(result, source.child_cells()))?)
            {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn note_cache_use(
        &self,
        directive: Directive,
        location: Location,
        frame: &Frame<'a>,
    ) -> Eval<()> {
        if !self.observes {
            return Ok(());
        }
        let copy = (self.keeper.hash_of_copy(directive, ()), self.reactivity.active.get());
        let mut users = self.keeper.users.borrow_mut();
        let user = users.entry((context(frame)?.uid, location)).or_insert(Some(copy));
        // Slot content is rendered by each component that calls it.
        let is_other_caller = |caller: &Instance| {
            !caller.is_unmounted.get() && copy.1.is_some_and(|now| now.uid != caller.uid)
        };
        if user
            .take_if(|(path, caller)| *path != copy.0 || caller.is_some_and(is_other_caller))
            .is_none()
        {
            user.iter_mut().for_each(|user| *user = copy);
        } else {
            self.report(
                IncidentKind::SharedCache { memo: directive != Directive::Once },
                location,
                None,
            );
        }
        Ok(())
    }
}
