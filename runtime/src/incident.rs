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
    /// What a `v-once` or `v-memo` has cached is mounted a second time.
    CacheRemounted,
    /// A `v-memo` is no block, so the enclosing block has other dynamic children when the cache is used. Or it
    /// is a row, whose dynamic children no block collects.
    MemoWithoutBlock,
    /// A row that `v-memo` has cached is patched onto another row, and so forgets its own node.
    MemoRowsCrossed,
    /// The row of a constant `v-for` is no block, although it would be one anywhere else.
    RowWithoutBlock {
        /// Whether only its key asks for a block. Otherwise its tag does.
        for_key: bool,
    },
    /// A component whose props are all compared has none any more.
    NullProps,
    /// An element has a `.prop` or `.attr` binding and a plain one of the same name.
    TwoWriters,
    /// A Teleport's `to` changes in the update that disables it.
    RetargetMissed,
    /// A KeepAlive finds another component stored under the key of its child.
    KeptAliveUnderOneKey,
    /// An element takes its children from a conditional slot, which no block tracks.
    ConditionalSlotOnElement,
    /// A Suspense gives its content a block from which cached content is missing.
    OnceInSuspense,
    /// A Suspense gives its content a block while tracking is paused, so the block is empty.
    SuspenseUntracked,
    /// A child that has a DOM node of its own is handed that of the one that it replaced.
    NodeOverwritten,
    /// A vnode that is given to `:is` is shown twice, and both copies have one list of children.
    SharedChildren,
    /// Stringified content is patched into a copy that has no DOM nodes, and is given none.
    StringifiedWithoutNodes,
    /// A radio button or a checkbox should change, but the value of its `v-model` has not.
    ModelMissesValue,
    /// A radio button or an option is marked as chosen, but so is another that excludes it.
    TwoChosen,
    /// The DOM node of a vnode is not that of the Suspense content which it stands for.
    StaleSuspenseRoot,
    /// A component has no flag but `NEED_HYDRATION`, so no block tracks it.
    UntrackedComponent,
    /// A component no longer has the attributes that fell through to it, nor the flag that came with them.
    FallthroughEnded,
    /// A handler was dropped, because the same one is attached already.
    HandlerMerged,
    /// An outlet shows another slot, or another branch of a conditional slot, under the same key.
    OutletKeyHidesSlot,
    /// Two different outlets are patched as one.
    OutletKeysEqual,
    /// A Teleport found no target.
    NoTarget,
    /// A Transition waits for a child to enter or to leave that is no element, and so never does.
    TransitionStuck,
    /// A full diff made the element of one place into that of another.
    Reused,
    /// A property refused a value, and so kept the one before.
    PropertyRefused,
    /// The `type`, `min` or `max` of an input changed after its value was set.
    InputRestricted,
    /// An element with `v-show` has another, or a `style` that says `display: none`.
    HiddenTwice,
    /// Two rows of one `v-for` have the same key.
    RepeatedKey,
    /// An element that is no block was replaced, while its dynamic children stay listed in the enclosing block.
    ReplacedInsideBlock,
    /// A stable fragment was moved, but its static children had not been given their DOM nodes.
    MovedWithoutNodes,
    /// A component read the `$slots` of another in a slot, and was not rendered again when those changed.
    StaleSlots,
}
