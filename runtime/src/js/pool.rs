//! Short slices from an arena, in fewer instructions than the arena itself takes.

use std::cell::Cell;
use std::ops::RangeInclusive;

use bumpalo::Bump;

/// How many cells are made at a time. Batches double in size, since most pages are small.
const BATCH: RangeInclusive<usize> = 16..=128;

/// Cells that are made in batches, and handed out a few at a time.
pub(crate) struct Pool<'a, T> {
    spare: Cell<&'a [Cell<T>]>,
    /// What a cell holds when it is handed out.
    blank: T,
    batch: Cell<usize>,
}

impl<'a, T: Copy> Pool<'a, T> {
    pub fn new(blank: T) -> Self {
        Self { spare: Cell::new(&[]), blank, batch: Cell::new(*BATCH.start()) }
    }

    pub fn take(&self, arena: &'a Bump, count: usize) -> &'a [Cell<T>] {
        loop {
            if let Some((taken, rest)) = self.spare.get().split_at_checked(count) {
                self.spare.set(rest);
                return taken;
            }
            self.refill(arena, count);
        }
    }

    #[cold]
    fn refill(&self, arena: &'a Bump, count: usize) {
        let batch = self.batch.replace((self.batch.get() * 2).min(*BATCH.end()));
        let cells = arena.alloc_slice_fill_copy(count.max(batch), self.blank);
        self.spare.set(Cell::from_mut(cells).as_slice_of_cells());
    }
}
