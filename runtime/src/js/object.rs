//! Arrays and plain objects.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::value::{SHORT_TEXT, same_text};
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

type Entry<'a> = Cell<(&'a str, Value<'a>)>;
type Index<'a> = hashbrown::HashMap<&'a str, usize, FxBuildHasher, &'a Bump>;

/// Up to this many keys, a scan is quicker than a hash.
pub(crate) const SCAN_LIMIT: usize = 24;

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
        let object = arena.alloc_with(|| Self { entries, ..Self::default() });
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

    /// The common case calls nothing, and so has no registers to save.
    #[inline(never)]
    fn entry(&self, key: &str) -> Option<&'a Entry<'a>> {
        if key.len() > SHORT_TEXT || self.len() > SCAN_LIMIT {
            return self.search(key);
        }
        self.entries.cells().iter().find(|entry| same_text(entry.get().0, key))
    }

    #[inline(never)]
    fn search(&self, key: &str) -> Option<&'a Entry<'a>> {
        match self.index.get() {
            None => self.entries.cells().iter().find(|entry| entry.get().0 == key),
            Some(index) => self.entries.cells().get(*index.borrow().get(key)?),
        }
    }

    /// Like [`Object::get`], but quicker for a constant key.
    #[inline(always)]
    pub(crate) fn get_fixed(&self, key: &'static str) -> Value<'a> {
        for entry in self.entries.cells() {
            if entry.get().0 == key {
                return entry.get().1;
            }
        }
        Value::Undefined
    }

    /// The value of an own property.
    #[inline]
    pub fn own(&self, key: &str) -> Option<Value<'a>> {
        Some(self.entry(key)?.get().1)
    }

    /// The value of an own property, or `undefined`.
    #[inline]
    pub fn get(&self, key: &str) -> Value<'a> {
        self.own(key).unwrap_or_default()
    }

    /// Its keys, in order.
    #[inline(always)]
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.cells().iter().map(|entry| entry.get().0)
    }

    /// Whether it has this own property.
    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// Adds or changes a property.
    #[inline]
    pub fn set(&self, arena: &'a Bump, key: &'a str, value: Value<'a>) {
        match self.entry(key) {
            Some(entry) => entry.set((key, value)),
            None => self.add(arena, key, value),
        }
    }

    #[inline(never)]
    fn add(&self, arena: &'a Bump, key: &'a str, value: Value<'a>) {
        // Integer keys come first, in ascending order.
        let position = array_index(key).map_or(self.len(), |index| {
            self.entries.cells().partition_point(|entry| {
                array_index(entry.get().0).is_some_and(|other| other < index)
            })
        });
        self.entries.insert(arena, position, (key, value));
        match self.index.get() {
            Some(index) => index.borrow_mut().extend(self.positions(position)),
            None if self.len() > SCAN_LIMIT => self.reindex(arena),
            None => {}
        }
    }

    /// Deletes a property.
    pub fn remove(&self, key: &str) {
        let position = self.entry(key).and_then(|entry| self.entries.cells().element_offset(entry));
        let Some(position) = position else { return };
        self.entries.remove(position);
        if let Some(index) = self.index.get() {
            let mut index = index.borrow_mut();
            index.remove(key);
            index.extend(self.positions(position));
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

    fn positions(&self, from: usize) -> impl Iterator<Item = (&'a str, usize)> {
        self.entries.cells()[from..].iter().map(|entry| entry.get().0).zip(from..)
    }

    #[cold]
    fn reindex(&self, arena: &'a Bump) {
        let mut index = Index::with_hasher_in(FxBuildHasher, arena);
        index.extend(self.positions(0));
        self.index.set(Some(arena.alloc(RefCell::new(index))));
    }
}

/// The array index that `key` spells, if it spells one in the shortest way.
#[inline]
pub(crate) fn array_index(key: &str) -> Option<usize> {
    if !key.as_bytes().first()?.is_ascii_digit() {
        return None;
    }
    blocktree_compiler::shared::array_index(key).map(|index| index as usize)
}
