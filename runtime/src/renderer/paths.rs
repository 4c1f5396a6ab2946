//! Which of its branches the renderer has taken, so that a fuzzer can tell what it has not tried.

bitflags::bitflags! {
    /// Branches of the renderer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PatchPaths: u64 {
        /// A vnode was replaced by one of another type or key.
        const REPLACE = 1;
        /// A cached vnode was met again, and skipped.
        const SAME_VNODE = 1 << 1;
        /// A vnode's hints were dropped, as `BAIL` asks.
        const BAIL = 1 << 2;
        /// Two blocks were patched through their dynamic children.
        const BLOCK = 1 << 3;
        /// Two blocks differed in length, and were diffed in full.
        const UNEQUAL_BLOCKS = 1 << 4;
        /// An element was patched by its flags.
        const FLAGGED_PROPS = 1 << 5;
        /// All the props of an element were compared.
        const ALL_PROPS = 1 << 6;
        /// An element lost its `innerHTML` or `textContent`.
        const DROP_CONTENT = 1 << 7;
        /// Children gave way to text.
        const CHILDREN_TO_TEXT = 1 << 8;
        /// Children gave way to nothing.
        const CHILDREN_TO_NONE = 1 << 9;
        /// Text or nothing gave way to children.
        const TEXT_TO_CHILDREN = 1 << 10;
        /// Children were paired by position.
        const UNKEYED = 1 << 11;
        /// The keyed diff had only insertions left.
        const KEYED_INSERT = 1 << 12;
        /// The keyed diff had only removals left.
        const KEYED_REMOVE = 1 << 13;
        /// The keyed diff had to match its children through a map.
        const KEYED_MATCH = 1 << 14;
        /// A stable fragment was patched through its dynamic children.
        const STABLE_FRAGMENT = 1 << 15;
        /// An element, a text or a comment was moved.
        const MOVE_NODE = 1 << 16;
        /// A fragment was moved.
        const MOVE_FRAGMENT = 1 << 17;
        /// Stringified content was moved.
        const MOVE_STATIC = 1 << 18;
        /// A Teleport was moved.
        const MOVE_TELEPORT = 1 << 19;
        /// A Suspense was moved.
        const MOVE_SUSPENSE = 1 << 20;
        /// Stringified content was copied from an earlier mount.
        const COPY_STATIC = 1 << 21;
        /// A block was unmounted through its dynamic children.
        const UNMOUNT_BLOCK = 1 << 22;
        /// A parent's patch left a component alone.
        const SKIP_COMPONENT = 1 << 23;
        /// A parent's patch made a component render.
        const PARENT_UPDATE = 1 << 24;
        /// A component other than the root rendered of its own accord.
        const OWN_UPDATE = 1 << 25;
        /// A Teleport was disabled or enabled.
        const TOGGLE_TELEPORT = 1 << 26;
        /// A Teleport changed its target.
        const RETARGET_TELEPORT = 1 << 27;
        /// A Teleport waited for the end of an update.
        const DEFER_TELEPORT = 1 << 28;
        /// A KeepAlive brought a component back.
        const ACTIVATE = 1 << 29;
        /// A KeepAlive was over its `max`.
        const EVICT = 1 << 30;
        /// A Suspense changed its branch.
        const SWAP_SUSPENSE = 1 << 31;
        /// A Transition let its old child leave first.
        const OUT_IN = 1 << 32;
        /// A Transition let its new child enter first.
        const IN_OUT = 1 << 33;
    }
}
