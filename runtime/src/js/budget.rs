//! Counts what an update uses, and refuses at the [`limits`].

use std::cell::Cell;

use super::Vm;
use crate::{Eval, Failure, limits, stack};

/// What the current update has used.
#[derive(Default)]
pub(super) struct Budget {
    /// The steps so far are `granted - left`. The limits are tested whenever none is left.
    granted: Cell<usize>,
    left: Cell<usize>,
    depth: Cell<usize>,
    vnodes_before: Cell<u64>,
}

impl Budget {
    /// Notes the steps so far, and grants more up to the next multiple of 64.
    fn grant_after(&self, steps: usize) {
        self.granted.set(steps | 63);
        self.left.set((steps | 63) - steps);
    }
}

impl Vm<'_> {
    pub(crate) fn reset_budget(&self) {
        // The first step tests the limits, since many short updates add up too.
        self.budget.grant_after(63);
        self.budget.vnodes_before.set(self.counters.created.get());
    }

    /// The room that is left in the arena does not count, since it depends on what earlier inputs needed.
    fn memory_used(&self) -> usize {
        self.arena.allocated_bytes() - self.arena.chunk_capacity()
    }

    /// Counts `steps` of work, and refuses once the update is over a limit.
    pub(crate) fn spend(&self, steps: usize) -> Eval<()> {
        let Some(left) = self.budget.left.get().checked_sub(steps) else {
            return self.spend_and_check(steps);
        };
        self.budget.left.set(left);
        Ok(())
    }

    #[cold]
    fn spend_and_check(&self, more: usize) -> Eval<()> {
        let steps = (self.budget.granted.get() - self.budget.left.get()).saturating_add(more);
        self.budget.grant_after(steps);
        if steps > limits::STEPS {
            Err(Failure::limit(
                limits::STEPS,
                "steps in one update (calls, rounds of loops, pieces of text)",
            ))
        } else if self.counters.created.get() - self.budget.vnodes_before.get()
            > self.app.vnode_limit.get() as u64
        {
            Err(Failure::limit(self.app.vnode_limit.get(), "vnodes in one update"))
        } else if self.memory_used() > limits::MEMORY {
            Err(Failure::limit(limits::MEMORY >> 20, "MiB of memory"))
        } else {
            Ok(())
        }
    }

    /// Runs one level of a recursion whose depth the template controls.
    pub(crate) fn nested<T>(&self, work: impl FnOnce() -> Eval<T>) -> Eval<T> {
        let depth = self.budget.depth.get();
        if depth >= limits::CALL_DEPTH {
            return Err(Failure::limit(limits::CALL_DEPTH, "nested calls or values"));
        }
        self.spend(1)?;
        self.budget.depth.set(depth + 1);
        let result = if self.stack.is_low() { self.deeper(work) } else { work() };
        self.budget.depth.set(depth);
        result
    }

    /// Runs a level of a recursion for which the stack is low.
    pub(crate) fn deeper<T>(&self, level: impl FnOnce() -> T) -> T {
        stack::extend(self, |vm| &vm.stack, |_| level())
    }

    /// Refuses a string of `length` bytes before it is built.
    pub fn check_string_length(&self, length: usize) -> Eval<()> {
        if length > limits::STRING_LENGTH {
            return Err(Failure::limit(limits::STRING_LENGTH >> 20, "MiB in one string"));
        }
        self.spend(length >> 8)
    }

    /// Counts a text that goes on the page. It is not copied, but the page's HTML grows by it each time.
    pub(crate) fn spend_on_text(&self, text: &str) -> Eval<()> {
        if text.len() < 64 { Ok(()) } else { self.spend(text.len() / 16) }
    }

    /// Refuses an array of `length` items before it is built.
    pub(crate) fn check_array_length(&self, length: usize) -> Eval<()> {
        if length > limits::ARRAY_LENGTH {
            return Err(Failure::limit(limits::ARRAY_LENGTH, "items in one list"));
        }
        self.spend(length >> 3)
    }
}
