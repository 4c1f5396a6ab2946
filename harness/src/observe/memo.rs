//! Tells the rendered copies of each `v-once` and `v-memo` apart, as their author does and Vue does not.
//!
//! As a page's [`Cache`], it lets each copy keep its own content.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::ptr;

use blocktree_compiler::limits::with_stack;
use blocktree_runtime::js::{Array, Value, Vm, describe};
use blocktree_runtime::{Bump, Cache, ChildList, Instance, Location, MemoKind, VNode};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// One render of the content of a `v-once` or a `v-memo`.
pub(crate) struct Memo<'a> {
    pub location: Location,
    /// The description of a `v-memo`'s listed values.
    pub(super) values: Option<&'a str>,
    /// Whether the vnode merely stands for such content, so that any of it may be old at any time.
    pub is_indirect: bool,
    /// Whether the enclosing block has collected anything but the content itself.
    pub spills_into_block: Cell<bool>,
    /// Whether this copy was rendered with these values for an earlier state, so that Vue may show it as it was then.
    pub(super) was_rendered_before: Cell<bool>,
    /// Likewise for any copy, in any instance.
    pub(super) was_any_rendered_before: Cell<bool>,
    pub has_been_mounted: Cell<bool>,
}

/// The nodes that one copy of a `v-once` or a `v-memo` has on the page.
pub(crate) struct Region<'a> {
    /// The element that has the directive.
    pub location: Location,
    /// The region around it.
    pub parent: Option<&'a Region<'a>>,
    /// The last step at which it had to show the state of that moment.
    pub(super) current_at: Cell<Option<u32>>,
    /// Whether it kept old content at the step before that one.
    pub(super) had_paused: Cell<bool>,
    /// See [`Memo::is_indirect`]. The content may have left no node, as with an outlet that falls back for want of any.
    pub is_indirect: Cell<bool>,
}

/// Two copies are never equal, whatever they show.
impl PartialEq for Region<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Region<'_> {
    /// Whether the author allowed it to show old content at `step`. Only a page without hints can tell.
    pub fn may_be_stale(&self, step: u32) -> bool {
        std::iter::successors(Some(self), |region| region.parent)
            .any(|region| region.current_at.get() != Some(step))
    }
}

/// What is known about a vnode and its clones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notes<'a> {
    pub memo: Option<&'a Memo<'a>>,
    pub(super) region: Option<&'a Region<'a>>,
    /// Only a strict page notes this.
    pub(super) row: Option<super::rows::Row<'a>>,
    /// For an outlet: the name of the slot that it shows, and the key of that slot's branch.
    pub slot: Option<(&'a str, Value<'a>)>,
}

pub(crate) struct Memos<'a> {
    pub(super) arena: &'a Bump,
    /// Whether no copy keeps its content.
    is_strict: bool,
    /// By the labels of their vnodes.
    notes: RefCell<Vec<Notes<'a>>>,
    /// The loop items and slot outlets that enclose what is being rendered.
    path: RefCell<Vec<Value<'a>>>,
    /// The step at which each copy was first rendered, by its hash.
    first_steps: RefCell<FxHashMap<u64, u32>>,
    /// For each of Vue's cache entries, the copy that last used it.
    users: RefCell<FxHashMap<(u32, Location), User<'a>>>,
}

/// The hash of a copy, and the component that rendered it.
type User<'a> = (u64, Option<&'a Instance<'a>>);

impl<'a> Cache<'a> for Memos<'a> {
    fn store(&self, content: &'a VNode<'a>, location: Location, values: Option<&'a Array<'a>>) {
        let values = values.map(|values| &*self.arena.alloc_str(&describe(Value::Array(values))));
        // A vnode that was given to `:is` may have been cached already.
        self.add(content, location, values, self.of(content).memo.is_some());
    }

    fn keeps(&self, old: &'a VNode<'a>, new: &'a VNode<'a>) -> bool {
        self.of(old).memo.zip(self.of(new).memo).is_some_and(|(old, new)| {
            !self.is_strict
                && (old.location, old.values) == (new.location, new.values)
                && !old.is_indirect
                && !new.is_indirect
        })
    }
}

impl<'a> Memos<'a> {
    pub fn new(arena: &'a Bump, is_strict: bool) -> Self {
        let (notes, path, first_steps, users) = Default::default();
        Self { arena, is_strict, notes, path, first_steps, users }
    }

    pub fn of(&self, vnode: &VNode<'a>) -> Notes<'a> {
        vnode.label().map(|label| self.notes.borrow()[label as usize]).unwrap_or_default()
    }

    /// Clones that exist already keep the notes that they have.
    pub(super) fn annotate(&self, vnode: &VNode<'a>, change: impl FnOnce(&mut Notes<'a>)) {
        let mut notes = self.of(vnode);
        change(&mut notes);
        vnode.set_label(self.arena, self.notes.borrow().len() as u32);
        self.notes.borrow_mut().push(notes);
    }

    fn add(
        &self,
        vnode: &VNode<'a>,
        location: Location,
        values: Option<&'a str>,
        is_indirect: bool,
    ) -> &'a Memo<'a> {
        let (spills_into_block, was_rendered_before, was_any_rendered_before, has_been_mounted) =
            Default::default();
        let memo = &*self.arena.alloc(Memo {
            location,
            values,
            is_indirect,
            spills_into_block,
            was_rendered_before,
            was_any_rendered_before,
            has_been_mounted,
        });
        self.annotate(vnode, |notes| notes.memo = Some(memo));
        memo
    }

    pub(super) fn enter(&self, item_or_outlet: Value<'a>) {
        self.path.borrow_mut().push(item_or_outlet);
    }

    pub(super) fn leave(&self) {
        self.path.borrow_mut().pop();
    }

    /// Tells copies apart by what encloses them.
    fn hash_of_copy(&self, kind: MemoKind, more: impl Hash) -> u64 {
        let path = self.path.borrow();
        let own_loops = usize::from(kind == MemoKind::Row);
        FxBuildHasher.hash_one((&path[..path.len().saturating_sub(own_loops)], more))
    }

    /// Whether the copy that is about to be rendered has the cache entry of another.
    pub fn is_shared(
        &self,
        vm: &Vm<'a>,
        owner: &Instance<'a>,
        location: Location,
        kind: MemoKind,
    ) -> bool {
        // Slot content is rendered by each component that calls it.
        let is_other_caller = |caller: &Instance| {
            !caller.is_unmounted()
                && vm.active_instance().is_some_and(|now| now.uid() != caller.uid())
        };
        self.users.borrow().get(&(owner.uid(), location)).is_some_and(|(copy, caller)| {
            *copy != self.hash_of_copy(kind, ()) || caller.is_some_and(is_other_caller)
        })
    }

    pub(super) fn note_use(
        &self,
        vm: &Vm<'a>,
        owner: &Instance<'a>,
        location: Location,
        kind: MemoKind,
    ) {
        self.users
            .borrow_mut()
            .insert((owner.uid(), location), (self.hash_of_copy(kind, ()), vm.active_instance()));
    }

    /// `vnode` goes into Vue's own cache.
    pub(super) fn note_cached(
        &self,
        vm: &Vm<'a>,
        vnode: &'a VNode<'a>,
        location: Location,
        kind: MemoKind,
        collected: Option<&[Cell<&'a VNode<'a>>]>,
    ) {
        let memo = self.add(vnode, location, None, self.of(vnode).memo.is_some());
        let spills = match collected {
            Some(collected) => !matches!(collected, [only] if ptr::eq(only.get(), vnode)),
            // A list collects nothing, so the dynamic children of a row that is no block are lost.
            None => vm.is_tracking_blocks() && !vnode.is_block() && !vnode.child_cells().is_empty(),
        };
        memo.spills_into_block.set(spills && kind != MemoKind::Once);
    }

    /// `vnode` has been given to [`Cache::store`].
    pub(super) fn note_rendered(
        &self,
        owner: Option<&Instance<'a>>,
        vnode: &VNode<'a>,
        kind: MemoKind,
        step: u32,
    ) {
        let Some(memo) = self.of(vnode).memo else { return };
        let is_old = |hash| *self.first_steps.borrow_mut().entry(hash).or_insert(step) < step;
        let owner = owner.map(Instance::uid);
        memo.was_rendered_before
            .set(is_old(self.hash_of_copy(kind, (owner, memo.location, memo.values))));
        memo.was_any_rendered_before
            .set(is_old(FxBuildHasher.hash_one((memo.location, memo.values))));
    }

    /// If `result` was made by dissolving a cached fragment or dropping a cached comment, it stands for that.
    pub(super) fn note_unwrapped(&self, result: &VNode<'a>, sources: ChildList<'a>) {
        if let Some(location) = self.dissolved(result, sources) {
            self.add(result, location, None, true);
        }
    }

    fn dissolved(&self, result: &VNode<'a>, sources: ChildList<'a>) -> Option<Location> {
        let is_dissolved = |it: &&VNode<'a>| {
            !ptr::eq(*it, result) && (it.kind().is_fragment() || it.kind().is_comment())
        };
        sources.iter().filter_map(|source| source.get().as_vnode()).filter(is_dissolved).find_map(
            |source| {
                let own = self.of(source).memo.map(|memo| memo.location);
                own.or_else(|| with_stack(|| self.dissolved(result, source.child_cells())))
            },
        )
    }

    pub(super) fn note_placeholder(&self, vnode: &VNode<'a>) {
        self.of(vnode).memo.map(|memo| self.add(vnode, memo.location, None, true));
    }
}
