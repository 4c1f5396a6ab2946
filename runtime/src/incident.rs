//! Moments at which Vue relies on something that is not true. They explain a wrong page, if one follows.

use crate::{Location, NodeId};

/// Something suspect that the runtime saw. It need not have done any harm.
#[derive(Clone, Debug)]
pub struct Incident {
    /// What happened.
    pub kind: IncidentKind,
    /// The vnode that it happened to.
    pub location: Location,
    /// That vnode's first DOM node, where it has one.
    pub node: Option<NodeId>,
    /// The number of the state that was being rendered.
    pub step: u32,
}

/// The kinds of [`Incident`].
#[derive(Clone, Debug)]
pub enum IncidentKind {
    /// Vnodes from two places were patched as one, on hints that hold for only one place.
    Collision {
        /// The place of the old vnode.
        old: Location,
        /// The description of the key that they share, if they have one.
        key: Option<String>,
        /// Whether the author wrote the key of the old vnode, and that of the new one.
        own_keys: [bool; 2],
    },
    /// A `v-once` or `v-memo` has one cache entry, but is rendered for several items of a loop or calls of a slot.
    SharedCache {
        /// Whether it is `v-memo`.
        memo: bool,
    },
    /// Two rows of one `v-for` have the same key.
    RepeatedKey,
    /// An element that is no block was replaced, while its dynamic children stay listed in the enclosing block.
    ReplacedInsideBlock,
    /// A stable fragment was moved, but its static children had not been given their DOM nodes.
    MovedWithoutNodes,
    /// A component read the `$slots` of another in a slot, and was not rendered again when those changed.
    StaleSlots,
}
