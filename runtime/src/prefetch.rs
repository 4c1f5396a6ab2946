//! Asks the processor for memory before it is needed.
//!
//! A large page does not fit in the cache, and each part of a row would be waited for in turn. The arena grows
//! downwards, and things are mostly visited in the order in which they were made, so addresses tell what comes next.
//! A wrong guess loses only time.

use std::cell::Cell;
use std::ptr;

use crate::js::Value;

/// How many rows lie between the one that is asked for and the one that is patched.
pub(crate) const AHEAD: usize = 3;
/// A shorter list stays in the nearest caches.
const LONG_LIST: usize = 500;
/// The most bytes that are asked for at a time.
const MOST: usize = 8 << 10;
const CACHE_LINE: usize = 64;

/// Asks for the row at `index` of a long list.
#[inline(always)]
pub(crate) fn prefetch_row(rows: &[Cell<Value<'_>>], index: usize) {
    if let Some((start, length)) = extent(rows, index) {
        prefetch_range(start, length);
    }
}

/// The address and the length of a row of a long list. Its vnode was made last, so its parts lie between that and
/// the row before.
#[inline(always)]
fn extent(rows: &[Cell<Value<'_>>], index: usize) -> Option<(usize, usize)> {
    if rows.len() < LONG_LIST {
        return None;
    }
    let address = |index: usize| Some(ptr::from_ref(rows.get(index)?.get().as_vnode()?).addr());
    let start = address(index)?;
    Some((start, address(index.wrapping_sub(1))?.checked_sub(start)?.min(MOST)))
}

/// Follows a walk down the arena, and keeps ahead of it.
#[derive(Default)]
pub(crate) struct Stream {
    last: Cell<usize>,
}

impl Stream {
    /// The walk has reached `item`. One that goes back or leaps is not followed.
    #[inline(always)]
    pub fn reach<T: ?Sized>(&self, item: &T) {
        let address = ptr::from_ref(item).addr();
        let stride = self.last.replace(address).wrapping_sub(address);
        if stride <= MOST {
            prefetch_range(address.wrapping_sub(MOST), stride);
        }
    }
}

/// Asks for the start of `item`.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(item: *const T) {
    branches::prefetch_read_data::<u8, 0>(item.cast());
}

#[inline(always)]
fn prefetch_range(start: usize, length: usize) {
    let mut offset = 0;
    while offset < length {
        for _ in 0..4 {
            prefetch(ptr::without_provenance::<u8>(start.wrapping_add(offset)));
            offset += CACHE_LINE;
        }
    }
}
