//! Measures how much work the hints save, and finds the lines that waste some.
//!
//! 1. A [`Meter`] gets the scenarios of an input, and `play` counts their work in each lane.
//! 2. `trace` notes the work that changes nothing, and `ledger` adds that up for each place.
//! 3. `adviser` finds each `culprit`, plays its `rewrite`, and keeps what saves work as [`Advice`].

mod advice;
mod adviser;
mod code;
mod culprit;
mod habits;
mod ledger;
mod meter;
mod outline;
mod play;
mod rewrite;
mod trace;
mod waste;

use std::sync::Arc;
use std::time::Duration;

use blocktree_compiler::Optimizations;
pub use blocktree_runtime::Counters;

pub use self::advice::Advice;
pub use self::code::NodeCode;
pub use self::meter::Meter;
pub use self::outline::{Outline, OutlineNode};
pub use self::waste::WasteKind;
use crate::message::SourceFile;

/// Each optimisation that can be switched off, with its name.
pub const OPTIMIZATIONS: [(Optimizations, &str); 5] = [
    (Optimizations::BLOCKS, "blocks"),
    (Optimizations::PATCH_FLAGS, "patch flags"),
    (Optimizations::HOIST_STATIC, "static caching"),
    (Optimizations::CACHE_HANDLERS, "handler caching"),
    (Optimizations::STABLE_SLOTS, "stable slots"),
];

/// What was measured on one input.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The work with all hints.
    pub block: Work,
    /// The work with none.
    pub full: Work,
    /// The work without each of the [`OPTIMIZATIONS`] in turn.
    pub without: [Counters; OPTIMIZATIONS.len()],
    /// Each update, in order.
    pub updates: Vec<Update>,
    /// What to rewrite, the greatest waste first.
    pub advice: Vec<Advice>,
    /// The input's own templates, by the numbers that locations give them.
    pub outlines: Vec<Outline>,
    /// A `.vue` file and its real children, by the same numbers, each with the offset of its template.
    pub files: Vec<(Arc<SourceFile>, usize)>,
}

/// The work of one lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// The counts, summed over the updates, without the mount.
    pub counters: Counters,
    /// The time to mount.
    pub mount: Duration,
    /// The time for all updates.
    pub update: Duration,
}

/// One change of state.
#[derive(Clone, Debug)]
pub struct Update {
    /// The paths in the state that change, such as `rows[0].label`.
    pub paths: Vec<String>,
    /// The change, as a clause.
    pub change: String,
    /// Its work with all hints.
    pub block: Counters,
    /// Its work with none.
    pub full: Counters,
    /// What became of each node of each outline, in their order.
    pub statuses: Vec<NodeStatus>,
}

/// What one update did with a vnode. Of several rendered copies, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeStatus {
    /// It is not on the page.
    Absent,
    /// The renderer did not look at it.
    Skipped,
    /// It was compared, and had not changed.
    Visited,
    /// It was changed or mounted.
    Changed,
    /// It took the place of a vnode that differs, and the DOM was not touched.
    Stale,
}

/// The share of the full lane's visits that the block lane does not make.
pub fn share_skipped(block: Counters, full: Counters) -> f64 {
    if full.visited == 0 { 0.0 } else { 1.0 - block.visited as f64 / full.visited as f64 }
}

impl Stats {
    /// See [`share_skipped`].
    pub fn skipped(&self) -> f64 {
        share_skipped(self.block.counters, self.full.counters)
    }
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.counters += more.counters;
        self.mount += more.mount;
        self.update += more.update;
    }
}
