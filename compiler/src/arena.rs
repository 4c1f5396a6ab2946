//! The memory that one compile lives in.

use std::borrow::Cow;
use std::fmt;

use bumpalo::Bump;

use crate::search::holds;
use crate::shared::{camelized, capitalized};

/// A growable list that lives in an [`Arena`].
pub type List<'a, T> = bumpalo::collections::Vec<'a, T>;

/// Holds the AST, the IR and the expression trees of any number of compiles, until it is reset.
///
/// Keep one for each thread and [`reset`](Self::reset) it between files: a warm arena asks the
/// system for no more memory.
#[derive(Default)]
pub struct Arena {
    nodes: Bump,
    /// oxc accepts only an allocator of its own.
    pub(crate) javascript: oxc_allocator::Allocator,
}

impl Arena {
    /// An empty arena.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets everything that was allocated, and keeps the memory.
    pub fn reset(&mut self) {
        self.nodes.reset();
        self.javascript.reset();
    }

    /// Moves `value` into the arena. Its destructor never runs.
    #[inline]
    pub fn alloc<T>(&self, value: T) -> &mut T {
        self.nodes.alloc(value)
    }

    /// A list of `items`.
    #[inline]
    pub fn list<T>(&self, items: impl IntoIterator<Item = T>) -> List<'_, T> {
        let items = items.into_iter();
        let mut list = self.list_with_capacity(items.size_hint().0);
        items.for_each(|item| list.push(item));
        list
    }

    /// A list of copies of `items`.
    #[inline]
    pub(crate) fn copy_list<T: Copy>(&self, items: &[T]) -> List<'_, T> {
        let mut list = self.list_with_capacity(items.len());
        list.extend_from_slice_copy(items);
        list
    }

    /// An empty list with room for `capacity` items.
    #[inline]
    pub fn list_with_capacity<T>(&self, capacity: usize) -> List<'_, T> {
        List::with_capacity_in(capacity, &self.nodes)
    }

    /// A copy of `items`.
    #[inline]
    pub fn slice<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.nodes.alloc_slice_copy(items)
    }

    /// A slice of `items`.
    #[inline]
    pub(crate) fn slice_of<T>(&self, items: impl ExactSizeIterator<Item = T>) -> &mut [T] {
        if items.len() == 0 { &mut [] } else { self.nodes.alloc_slice_fill_iter(items) }
    }

    /// A clone of `items`.
    #[inline]
    pub(crate) fn clone_slice<T: Clone>(&self, items: &[T]) -> &[T] {
        self.nodes.alloc_slice_clone(items)
    }

    /// One string made of `parts`.
    #[inline]
    pub fn concat(&self, parts: &[&str]) -> &str {
        let mut text = self.string(parts.iter().map(|part| part.len()).sum());
        for part in parts {
            text.push_str(part);
        }
        text.into_bump_str()
    }

    /// [`camelize`](crate::shared::camelize), without the heap.
    pub(crate) fn camelize<'a>(&'a self, name: &'a str) -> &'a str {
        if !holds(name, b'-') {
            return name;
        }
        let mut text = self.string(name.len());
        text.extend(camelized(name));
        text.into_bump_str()
    }

    /// `prefix`, and then `name` in PascalCase.
    pub(crate) fn pascal_case<'a>(&'a self, prefix: &str, name: &'a str) -> &'a str {
        let (first, rest) = capitalized(self.camelize(name));
        let mut text = self.string(prefix.len() + name.len());
        text.push_str(prefix);
        first.for_each(|letter| text.push(letter));
        text.push_str(rest);
        text.into_bump_str()
    }

    /// Makes a value right in the arena, where a large one would be copied there.
    #[inline(always)]
    pub(crate) fn make<T>(&self, make: impl FnOnce() -> T) -> &mut T {
        self.nodes.alloc_with(make)
    }

    /// Moves the items out of `list`, and leaves it empty.
    pub(crate) fn take<'a, T>(&'a self, list: &mut List<'a, T>) -> List<'a, T> {
        std::mem::replace(list, List::new_in(&self.nodes))
    }

    /// An empty string with room for `capacity` bytes.
    #[inline]
    pub(crate) fn string(&self, capacity: usize) -> bumpalo::collections::String<'_> {
        bumpalo::collections::String::with_capacity_in(capacity, &self.nodes)
    }

    /// `text` itself where it is borrowed, or else a copy.
    pub(crate) fn keep<'a>(&'a self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.nodes.alloc_str(&text),
        }
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Arena")
    }
}
