//! Arrays and plain objects.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::value::same_text;
use super::{Function, List, Value};
use crate::{Eval, Failure};

/// A JavaScript array.
#[derive(Default)]
pub struct Array<'a> {
    /// Its items.
    pub items: List<'a, Value<'a>>,
    /// Whether it is part of a state, which rendering must not change.
    pub(crate) is_state: bool,
    /// The `key` property that a conditional slot puts on its content.
    pub(crate) key: Cell<Option<&'a Value<'a>>>,
    /// The `index`, `input` and `groups` of a regular expression's match.
    pub(crate) properties: Cell<Option<&'a Object<'a>>>,
    /// Whether some of its `undefined`s may stand for holes, as in `Array(3)`.
    pub(crate) has_holes: Cell<bool>,
}

impl<'a> Array<'a> {
    /// Refuses an array with holes, on behalf of an operation that treats them apart.
    pub(crate) fn dense(&self) -> Eval<&Self> {
        if self.has_holes.get() {
            Err(Failure::unsupported("the holes of an array"))
        } else {
            Ok(self)
        }
    }
}

impl<'a> std::ops::Deref for Array<'a> {
    type Target = List<'a, Value<'a>>;

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}

/// A JavaScript object whose properties are all plain data. Keys keep JavaScript's order.
#[derive(Default)]
pub struct Object<'a> {
    entries: List<'a, (&'a str, Value<'a>)>,
    /// Only a large object has one.
    index: Cell<Option<&'a RefCell<Index<'a>>>>,
    pub(crate) kind: Cell<ObjectKind<'a>>,
}

type Index<'a> = hashbrown::HashMap<&'a str, usize, FxBuildHasher, &'a Bump>;

/// Up to this many keys, a scan is quicker than a hash.
const SCAN_LIMIT: usize = 24;

#[derive(Clone, Copy, Default)]
pub(crate) enum ObjectKind<'a> {
    #[default]
    Plain,
    /// Part of a state, which rendering must not change. The function answers for missing properties.
    State(Option<&'a Function<'a>>),
    /// A component's `$attrs` or `$props`, which Vue copies before it uses them as a vnode's props.
    Internal,
    /// A component's `$slots`, with the `_` flag that `for … in` does not see, or 0.
    Slots(u8),
}

impl<'a> Object<'a> {
    /// An object of `entries`, whose keys are distinct and in JavaScript's order.
    #[inline]
    pub(crate) fn from_entries(
        arena: &'a Bump,
        entries: List<'a, (&'a str, Value<'a>)>,
    ) -> &'a Self {
        let object = arena.alloc(Self { entries, ..Self::default() });
        if object.len() > SCAN_LIMIT {
            object.reindex(arena);
        }
        object
    }

    /// How many properties it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no property.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its keys and values, in order.
    #[inline]
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&'a str, Value<'a>)> + ExactSizeIterator + Clone + use<'a>
    {
        self.entries.iter()
    }

    #[inline]
    fn position(&self, key: &str) -> Option<usize> {
        match self.index.get() {
            None => self.entries.cells().iter().position(|entry| same_text(entry.get().0, key)),
            Some(index) => index.borrow().get(key).copied(),
        }
    }

    /// The value of an own property.
    #[inline]
    pub fn own(&self, key: &str) -> Option<Value<'a>> {
        Some(self.entries.get(self.position(key)?)?.1)
    }

    /// The value of an own property, or `undefined`.
    #[inline]
    pub fn get(&self, key: &str) -> Value<'a> {
        self.own(key).unwrap_or_default()
    }

    /// Whether it has this own property.
    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    /// Adds or changes a property.
    pub fn set(&self, arena: &'a Bump, key: &'a str, value: Value<'a>) {
        if let Some(position) = self.position(key) {
            return self.entries.cells()[position].set((key, value));
        }
        // Integer keys come first, in ascending order.
        let position = array_index(key).map_or(self.len(), |index| {
            self.entries.cells().partition_point(|entry| {
                array_index(entry.get().0).is_some_and(|other| other < index)
            })
        });
        self.entries.insert(arena, position, (key, value));
        match self.index.get() {
            Some(index) => index.borrow_mut().extend(self.positions().skip(position)),
            None if self.len() > SCAN_LIMIT => self.reindex(arena),
            None => {}
        }
    }

    /// Deletes a property.
    pub fn remove(&self, key: &str) {
        let Some(position) = self.position(key) else { return };
        self.entries.remove(position);
        if let Some(index) = self.index.get() {
            let mut index = index.borrow_mut();
            index.remove(key);
            index.extend(self.positions().skip(position));
        }
    }

    /// A plain object with the same properties.
    pub fn copy(&self, arena: &'a Bump) -> &'a Self {
        Self::from_entries(arena, List::from_cells(arena.alloc_slice_clone(self.entries.cells())))
    }

    /// Takes over the properties of `other`.
    pub(crate) fn restore(&self, arena: &'a Bump, other: &Self) {
        self.entries.replace(arena, &other.iter().collect::<Vec<_>>());
        self.index.set(other.index.get());
    }

    fn positions(&self) -> impl Iterator<Item = (&'a str, usize)> {
        self.entries.cells().iter().enumerate().map(|(position, entry)| (entry.get().0, position))
    }

    fn reindex(&self, arena: &'a Bump) {
        let mut index = Index::with_hasher_in(FxBuildHasher, arena);
        index.extend(self.positions());
        self.index.set(Some(arena.alloc(RefCell::new(index))));
    }
}

/// The array index that `key` spells, if it spells one in the shortest way.
#[inline]
pub(crate) fn array_index(key: &str) -> Option<usize> {
    blocktree_compiler::shared::array_index(key).map(|index| index as usize)
}
