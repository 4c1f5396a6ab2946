//! Sets of names that are quick when small and stay linear when huge.

use oxc_allocator::HashMap;

use crate::{Arena, List};

/// Rules out most words that are not in a fixed list, by their first byte and their length.
pub(crate) struct WordFilter([u16; 64]);

impl WordFilter {
    pub const fn of(mut words: &[&str]) -> Self {
        let mut lengths = [0; 64];
        while let [word, rest @ ..] = words {
            let (index, bit) = Self::place(word);
            lengths[index] |= bit;
            words = rest;
        }
        Self(lengths)
    }

    #[inline]
    pub const fn may_hold(&self, word: &str) -> bool {
        let (index, bit) = Self::place(word);
        self.0[index] & bit != 0
    }

    const fn place(word: &str) -> (usize, u16) {
        let first = if let [first, ..] = word.as_bytes() { *first } else { 0 };
        (first as usize % 64, 1 << (word.len() % 16))
    }
}

/// One of 64 bits, which two different names seldom share.
#[inline]
pub(crate) fn name_bit(name: &str) -> u64 {
    let tail = name.as_bytes().last_chunk().map_or(0, |&tail| u32::from_le_bytes(tail));
    let first = name.as_bytes().first().map_or(0, |&byte| u32::from(byte));
    1 << ((tail ^ first << 8).wrapping_add(name.len() as u32).wrapping_mul(0x9e37_79b1) >> 26)
}

/// Names in the order of their first insertion, each with a value.
#[derive(Debug)]
pub(crate) struct NameMap<'a, T> {
    entries: List<'a, (&'a str, T)>,
    /// The [`name_bit`] of each entry, which spares most searches for a new name.
    bits: u64,
    /// Built once a search through `entries` would cost more than hashing.
    index: Option<&'a mut HashMap<'a, &'a str, usize>>,
    arena: &'a Arena,
}

impl<'a, T> NameMap<'a, T> {
    const MAX_SEARCHED: usize = 24;

    pub fn new(arena: &'a Arena) -> Self {
        Self { entries: arena.list([]), bits: 0, index: None, arena }
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        if self.bits & name_bit(name) == 0 { None } else { self.search(name) }
    }

    #[inline(never)]
    fn search(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(name).copied(),
            None => self.entries.iter().position(|entry| entry.0 == name),
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|position| &self.entries[position].1)
    }

    /// Adds `name` with `value`, or gives the value that it already has.
    #[inline(always)]
    pub fn insert(&mut self, name: &'a str, value: T) -> Option<&mut T> {
        if let Some(position) = self.position(name) {
            return Some(&mut self.entries[position].1);
        }
        self.bits |= name_bit(name);
        if self.entries.capacity() == 0 {
            self.entries = self.arena.list_with_capacity(8);
        }
        self.entries.push((name, value));
        if self.entries.len() > Self::MAX_SEARCHED {
            self.extend_index();
        }
        None
    }

    #[cold]
    fn extend_index(&mut self) {
        let arena = self.arena;
        let index =
            self.index.get_or_insert_with(|| arena.alloc(HashMap::new_in(&arena.javascript)));
        let unindexed = self.entries.iter().enumerate().skip(index.len());
        index.extend(unindexed.map(|(position, entry)| (entry.0, position)));
    }

    pub fn names(&self) -> &[(&'a str, T)] {
        &self.entries
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        (self.bits, self.index) = (0, None);
    }
}

impl<'a> NameMap<'a, ()> {
    /// Adds `name`, and tells whether it is new.
    #[inline]
    pub fn add(&mut self, name: &'a str) -> bool {
        self.insert(name, ()).is_none()
    }
}

/// The variables that are declared around some point, innermost last.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    declared: List<'a, &'a str>,
    counts: NameMap<'a, u32>,
}

impl<'a> Scope<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { declared: arena.list([]), counts: NameMap::new(arena) }
    }

    pub fn len(&self) -> usize {
        self.declared.len()
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty()
    }

    #[inline]
    pub fn contains(&self, name: &str) -> bool {
        !self.is_empty() && self.counts.get(name).is_some_and(|&count| count > 0)
    }

    pub fn declare(&mut self, name: &'a str) {
        self.declared.push(name);
        if let Some(count) = self.counts.insert(name, 1) {
            *count += 1;
        }
    }

    /// Forgets all but the first `len` declarations.
    pub fn truncate(&mut self, len: usize) {
        while self.declared.len() > len {
            if let Some(count) = self.declared.pop().and_then(|name| self.counts.insert(name, 0)) {
                *count -= 1;
            }
        }
    }
}
