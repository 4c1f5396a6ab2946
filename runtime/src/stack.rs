//! A test for the end of the native stack that is cheap enough for each vnode.

use std::cell::Cell;

use crate::limits::with_stack;

/// How much of the room that [`with_stack`] guarantees may be used before it is asked again.
const ALLOWANCE: usize = 32 << 10;

/// Remembers how far the stack may grow. A recursion tests [`Stack::is_low`], and if so calls itself in [`extend`].
pub(crate) struct Stack {
    floor: Cell<usize>,
}

impl Default for Stack {
    /// Nothing is known outside [`extend`], so the first test fails.
    fn default() -> Self {
        Self { floor: Cell::new(usize::MAX) }
    }
}

impl Stack {
    pub fn is_low(&self) -> bool {
        position() < self.floor.get()
    }
}

/// Runs `level` with enough stack. `stack` finds the [`Stack`] in `owner`, which `level` may need to change.
#[cold]
#[inline(never)]
pub(crate) fn extend<O, T>(
    mut owner: O,
    stack: impl Fn(&O) -> &Stack,
    level: impl FnOnce(&mut O) -> T,
) -> T {
    with_stack(|| {
        let outer = stack(&owner).floor.replace(position().saturating_sub(ALLOWANCE));
        let result = level(&mut owner);
        stack(&owner).floor.set(outer);
        result
    })
}

fn position() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}
