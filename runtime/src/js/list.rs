//! A growable list in an arena.

use std::cell::Cell;

use bumpalo::Bump;

/// A list that changes through a shared reference, as a JavaScript array does.
///
/// It holds no borrow while it is iterated, so a callback may change it meanwhile.
pub struct List<'a, T> {
    buffer: Cell<&'a [Cell<T>]>,
    len: Cell<usize>,
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self::from_cells(&[])
    }
}

impl<'a, T> List<'a, T> {
    /// A list that takes over `cells`.
    pub fn from_cells(cells: &'a [Cell<T>]) -> Self {
        Self { buffer: Cell::new(cells), len: Cell::new(cells.len()) }
    }

    /// A list that takes over `items`.
    pub fn from_items(items: &'a mut [T]) -> Self {
        Self::from_cells(Cell::from_mut(items).as_slice_of_cells())
    }
}

impl<'a, T: Copy> List<'a, T> {
    /// A list of `items`.
    pub fn from_slice(arena: &'a Bump, items: &[T]) -> Self {
        Self::from_items(arena.alloc_slice_copy(items))
    }

    /// The items as they are now. The slice stops following the list once that grows.
    pub fn cells(&self) -> &'a [Cell<T>] {
        &self.buffer.get()[..self.len.get()]
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `index`.
    pub fn get(&self, index: usize) -> Option<T> {
        self.cells().get(index).map(Cell::get)
    }

    /// The items, in order.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone + use<'a, T> {
        self.cells().iter().map(Cell::get)
    }

    /// Adds an item at the end.
    pub fn push(&self, arena: &'a Bump, item: T) {
        let len = self.len.get();
        match self.buffer.get().get(len) {
            Some(spare) => spare.set(item),
            None if len > 0 => self.grow(arena, item),
            None if size_of::<T>() > size_of::<usize>() => {
                self.start(arena.alloc_with(|| [item, item]))
            }
            None => self.start(arena.alloc_with(|| [item; 4])),
        }
        self.len.set(len + 1);
    }

    fn start(&self, buffer: &'a mut [T]) {
        self.buffer.set(Cell::from_mut(buffer).as_slice_of_cells());
    }

    /// Doubles the buffer, and fills the new part with `item`.
    fn grow(&self, arena: &'a Bump, item: T) {
        self.reserve(arena, self.len().max(3), item);
    }

    /// Moves to a buffer with room for `more` items, and fills that with `filler`.
    pub(crate) fn reserve(&self, arena: &'a Bump, more: usize, filler: T) {
        let buffer = arena.alloc_slice_fill_copy(self.len() + more, filler);
        buffer.iter_mut().zip(self.iter()).for_each(|(room, item)| *room = item);
        self.start(buffer);
    }

    /// Takes out the item at `index`.
    pub fn remove(&self, index: usize) {
        self.cells()[index..].windows(2).for_each(|pair| pair[0].set(pair[1].get()));
        self.truncate(self.len() - 1);
    }

    /// Keeps at most the first `len` items.
    pub fn truncate(&self, len: usize) {
        self.len.set(len.min(self.len()));
    }

    /// Replaces all the items.
    pub fn replace(&self, arena: &'a Bump, items: &[T]) {
        self.buffer.set(Self::from_slice(arena, items).cells());
        self.len.set(items.len());
    }
}
