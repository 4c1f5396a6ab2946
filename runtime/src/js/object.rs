//! Plain objects.

use std::cell::{Cell, OnceCell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::{AsName, Function, Key, List, Map, Name, Roles, Text, Value};
use crate::component::Proxy;

/// A JavaScript object whose properties are all plain data. Keys keep JavaScript's order.
#[derive(Default)]
pub struct Object<'a> {
    entries: List<'a, Entry<'a>>,
    rare: OnceCell<&'a Rare<'a>>,
    /// Those of all the keys that it has had.
    roles: Cell<Roles>,
    pub(crate) kind: Cell<ObjectKind>,
}

pub(crate) type Entry<'a> = (&'a Key<'a>, Value<'a>);

/// What few objects have.
struct Rare<'a> {
    /// The position of each key. It holds only while there are more than [`SCAN_LIMIT`].
    index: RefCell<Map<'a, usize>>,
    fallback: Cell<Option<&'a Function<'a>>>,
    component: Cell<Option<Text<'a>>>,
    proxy: Cell<Option<&'a Proxy<'a>>>,
}

/// Up to this many keys, a scan is quicker than a hash.
pub(crate) const SCAN_LIMIT: usize = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    #[default]
    Plain,
    /// Part of a state, which rendering must not change.
    State,
    /// A component's `$attrs` or `$props`, which Vue copies before it uses them as a vnode's props.
    Internal,
    /// A component's `$slots`, with the `_` flag that `for … in` does not see, or 0.
    Slots(u8),
}

impl<'a> Object<'a> {
    /// An object that takes over `entries`, whose keys are distinct, are in JavaScript's order, and have `roles`.
    pub(crate) fn new(arena: &'a Bump, entries: &'a [Cell<Entry<'a>>], roles: Roles) -> &'a Self {
        let object = arena.alloc_with(|| Self {
            entries: List::from_cells(entries),
            roles: Cell::new(roles),
            ..Self::default()
        });
        if entries.len() > SCAN_LIMIT {
            object.reindex(arena);
        }
        object
    }

    /// An object of `entries`, whose keys are distinct and in JavaScript's order.
    pub(crate) fn from_entries(
        arena: &'a Bump,
        entries: impl IntoIterator<Item = Entry<'a>, IntoIter: ExactSizeIterator>,
    ) -> &'a Self {
        let entries = arena.alloc_slice_fill_iter(entries.into_iter().map(Cell::new));
        Self::new(arena, entries, entries.iter().map(|entry| entry.get().0.roles).collect())
    }

    /// An object that is part of a state. Its keys must be distinct.
    pub fn of_state(arena: &'a Bump, entries: &mut [(&'a Key<'a>, Value<'a>)]) -> &'a Self {
        // Integer keys come first, in ascending order.
        entries.sort_by_key(|(key, _)| array_index(key.text()).unwrap_or(usize::MAX));
        let object = Self::from_entries(arena, entries.iter().copied());
        object.kind.set(ObjectKind::State);
        object
    }

    /// Lets `fallback` answer for its missing properties, as the `get` of a proxy would.
    pub fn set_fallback(&self, arena: &'a Bump, fallback: &'a Function<'a>) {
        self.rare(arena).fallback.set(Some(fallback));
    }

    /// Makes it the options object of the component that is registered under `name`.
    pub fn set_component(&self, arena: &'a Bump, name: Text<'a>) {
        self.rare(arena).component.set(Some(name));
    }

    pub(crate) fn component(&self) -> Option<Text<'a>> {
        self.rare.get()?.component.get()
    }

    /// The function that answers for its missing properties.
    pub(crate) fn fallback(&self) -> Option<&'a Function<'a>> {
        self.rare.get()?.fallback.get()
    }

    pub(crate) fn proxy(&self) -> Option<&'a Proxy<'a>> {
        self.rare.get()?.proxy.get()
    }

    pub(crate) fn set_proxy(&self, arena: &'a Bump, proxy: &'a Proxy<'a>) {
        self.rare(arena).proxy.set(Some(proxy));
    }

    /// Whether a change of it is noticed.
    pub fn is_reactive(&self) -> bool {
        self.proxy().is_some()
    }

    /// Whether it is a component's `$attrs`, `$props` or `$slots`.
    pub(crate) fn is_vues(&self) -> bool {
        matches!(self.kind.get(), ObjectKind::Internal | ObjectKind::Slots(_))
    }

    /// How many properties it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no property.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its properties as they are now.
    pub(crate) fn cells(&self) -> &'a [Cell<Entry<'a>>] {
        self.proxy().inspect(|proxy| proxy.track());
        self.entries.cells()
    }

    /// Its keys and values, in order.
    pub fn entries(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&'a Key<'a>, Value<'a>)> + ExactSizeIterator + Clone + use<'a>
    {
        self.cells().iter().map(Cell::get)
    }

    /// The names and values of its properties, in order.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&'a str, Value<'a>)> + ExactSizeIterator + Clone + use<'a>
    {
        self.entries().map(|(key, value)| (key.text(), value))
    }

    /// Whether one of its keys may have one of `roles`. It takes no search.
    pub(crate) fn may_have(&self, roles: Roles) -> bool {
        self.roles.get().intersects(roles)
    }

    /// The value of the first key that has `role`, or `undefined`.
    pub(crate) fn by_role(&self, role: Roles) -> Value<'a> {
        let entry = self.cells().iter().find(|entry| entry.get().0.is(role));
        entry.map_or(Value::Undefined, |entry| entry.get().1)
    }

    fn find(&self, name: &Name<'_>) -> Option<&'a Cell<Entry<'a>>> {
        let entries = self.cells();
        if entries.len() > SCAN_LIMIT {
            return self.look_up(name.text);
        }
        entries.iter().find(|entry| entry.get().0.name.is(name))
    }

    #[cold]
    fn look_up(&self, name: &str) -> Option<&'a Cell<Entry<'a>>> {
        self.cells().get(*self.rare.get()?.index.borrow().get(name)?)
    }

    /// Like [`Object::own`], for a key that is likely to stand at `position`.
    pub(crate) fn own_at(&self, key: &Key<'_>, position: u32) -> Option<Value<'a>> {
        match self.cells().get(position as usize) {
            Some(entry) if entry.get().0.name.is(&key.name) => Some(entry.get().1),
            _ => self.own(key),
        }
    }

    /// The value of an own property.
    pub fn own<'n>(&self, name: impl AsName<'n>) -> Option<Value<'a>> {
        Some(name.with_name(|name| self.find(name))?.get().1)
    }

    /// The value of an own property, or `undefined`.
    pub fn get<'n>(&self, name: impl AsName<'n>) -> Value<'a> {
        self.own(name).unwrap_or_default()
    }

    /// Whether it has this own property.
    pub fn has<'n>(&self, name: impl AsName<'n>) -> bool {
        self.own(name).is_some()
    }

    /// Makes room for `more` properties.
    pub(crate) fn reserve(&self, arena: &'a Bump, more: usize) {
        self.entries.reserve(arena, more, (Key::EMPTY, Value::Undefined));
    }

    /// Adds or changes a property.
    pub fn set(&self, arena: &'a Bump, name: impl AsName<'a>, value: Value<'a>) {
        match name.with_name(|name| self.find(name)) {
            Some(entry) => entry.set((entry.get().0, value)),
            None => self.add(arena, name.to_key(arena), value),
        }
    }

    fn add(&self, arena: &'a Bump, key: &'a Key<'a>, value: Value<'a>) {
        let mut position = self.len();
        self.entries.push(arena, (key, value));
        self.roles.set(self.roles.get() | key.roles);
        if let Some(index) = array_index(key.text()) {
            position = self.sort_in(index);
        }
        match self.len().cmp(&(SCAN_LIMIT + 1)) {
            std::cmp::Ordering::Less => {}
            std::cmp::Ordering::Equal => self.reindex(arena),
            std::cmp::Ordering::Greater => self.index_from(position),
        }
    }

    /// Integer keys come first, in ascending order. Moves the last one, which is `index`, to its position.
    #[cold]
    fn sort_in(&self, index: usize) -> usize {
        let entries = self.cells();
        let position = entries.partition_point(|entry| {
            array_index(entry.get().0.text()).is_some_and(|other| other < index)
        });
        let last = entries[entries.len() - 1].get();
        entries[position..].iter().fold(last, |carried, entry| entry.replace(carried));
        position
    }

    /// Deletes a property.
    pub fn remove<'n>(&self, name: impl AsName<'n>) {
        let Some(entry) = name.with_name(|name| self.find(name)) else { return };
        let Some(position) = self.cells().element_offset(entry) else { return };
        self.rare.get().map(|rare| rare.index.borrow_mut().remove(entry.get().0.text()));
        self.entries.remove(position);
        self.index_from(position);
    }

    /// A plain object with the same properties.
    pub fn copy(&self, arena: &'a Bump) -> &'a Self {
        Self::new(arena, arena.alloc_slice_clone(self.cells()), self.roles.get())
    }

    /// Takes back the properties of `copy`, which was made from it.
    pub(crate) fn restore(&self, arena: &'a Bump, copy: &Self) {
        self.entries.replace(arena, &Vec::from_iter(copy.entries()));
        if self.len() > SCAN_LIMIT {
            self.reindex(arena);
        }
    }

    fn rare(&self, arena: &'a Bump) -> &'a Rare<'a> {
        self.rare.get_or_init(|| {
            let index = Map::with_hasher_in(FxBuildHasher, arena);
            arena.alloc(Rare {
                index: index.into(),
                fallback: None.into(),
                component: None.into(),
                proxy: None.into(),
            })
        })
    }

    #[cold]
    fn reindex(&self, arena: &'a Bump) {
        self.rare(arena).index.borrow_mut().clear();
        self.index_from(0);
    }

    /// Notes the positions of the keys from `first` on, if it is large.
    fn index_from(&self, first: usize) {
        if let Some(rare) = self.rare.get().filter(|_| self.len() > SCAN_LIMIT) {
            let names = self.cells()[first..].iter().map(|entry| entry.get().0.text());
            rare.index.borrow_mut().extend(names.zip(first..));
        }
    }
}

/// The array index that `key` spells, if it spells one in the shortest way.
pub(crate) fn array_index(key: &str) -> Option<usize> {
    if !key.as_bytes().first()?.is_ascii_digit() {
        return None;
    }
    blocktree_compiler::shared::array_index(key).map(|index| index as usize)
}
