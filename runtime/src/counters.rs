//! Counts of the work that a page has done.

use std::cell::Cell;

/// The work that a page has done since it was created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counters<Count = u64> {
    /// Pairs of an old and a new vnode that reached `patch` and were not the same vnode.
    pub visited: Count,
    /// Vnodes that were created or cloned.
    pub created: Count,
    /// Props whose old and new values were compared.
    pub props_compared: Count,
    /// Calls that changed the DOM.
    pub dom_ops: Count,
    /// Renders of components.
    pub renders: Count,
}

impl Counters {
    /// Combines the counts one by one.
    #[must_use]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            visited: combine(self.visited, other.visited),
            created: combine(self.created, other.created),
            props_compared: combine(self.props_compared, other.props_compared),
            dom_ops: combine(self.dom_ops, other.dom_ops),
            renders: combine(self.renders, other.renders),
        }
    }
}

impl std::ops::Sub for Counters {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        self.zip(earlier, u64::saturating_sub)
    }
}

impl std::ops::AddAssign for Counters {
    fn add_assign(&mut self, more: Self) {
        *self = self.zip(more, u64::saturating_add);
    }
}

impl Counters<Cell<u64>> {
    pub(crate) fn read(&self) -> Counters {
        Counters {
            visited: self.visited.get(),
            created: self.created.get(),
            props_compared: self.props_compared.get(),
            dom_ops: self.dom_ops.get(),
            renders: self.renders.get(),
        }
    }
}

pub(crate) fn count(counter: &Cell<u64>) {
    counter.set(counter.get() + 1);
}
