//! The kinds of needless work, and how work is weighed.

use blocktree_runtime::Counters;

/// Beside its vnodes, a render resolves props and slots and runs an effect. This is that, in vnodes.
const RENDER: u64 = 10;

/// Why a line wastes work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WasteKind {
    /// A prop is a new object or function on every render.
    UnstableProp,
    /// A listener cannot be cached.
    UncachedHandler,
    /// Two listeners for one event make a new array on every render.
    MergedListeners,
    /// A component's slots are dynamic.
    DynamicSlots,
    /// A component has a directive.
    ComponentDirective,
    /// A spread or a dynamic argument has all props compared.
    FullProps,
    /// A list has no key.
    MissingKey,
    /// A list's key is the position.
    IndexKey,
}

impl WasteKind {
    /// Every kind.
    pub const ALL: [Self; 8] = [
        Self::UnstableProp,
        Self::UncachedHandler,
        Self::MergedListeners,
        Self::DynamicSlots,
        Self::ComponentDirective,
        Self::FullProps,
        Self::MissingKey,
        Self::IndexKey,
    ];

    /// What happens, in one line.
    pub fn title(self) -> &'static str {
        match self {
            Self::UnstableProp => {
                "a child renders again because a prop is a new object or function on every render"
            }
            Self::UncachedHandler => {
                "a handler uses a loop or slot variable, so it is new on every render"
            }
            Self::MergedListeners => {
                "a child renders again because two listeners for one event merge into a new array on every render"
            }
            Self::DynamicSlots => {
                "a child renders whenever its parent does, because its slots are dynamic"
            }
            Self::ComponentDirective => {
                "a child renders whenever its parent does, because it has a directive"
            }
            Self::FullProps => "a spread or a dynamic argument has every prop compared",
            Self::MissingKey => {
                "rows are rewritten when their items move, because the list has no key"
            }
            Self::IndexKey => {
                "rows are rewritten when their items move, because the key follows the index"
            }
        }
    }

    /// The usual rewrite.
    pub fn help(self) -> &'static str {
        match self {
            Self::UnstableProp => "make the value once, in a `computed`",
            Self::UncachedHandler => {
                "have the child declare the event in `emits` and emit it, or move the row into a component of its own"
            }
            Self::MergedListeners => "listen once, with one method that does the work of both",
            Self::DynamicSlots | Self::ComponentDirective | Self::FullProps => {
                "move the row into a component of its own"
            }
            Self::MissingKey | Self::IndexKey => "key each row by its item",
        }
    }

    /// The name that messages and JSON give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnstableProp => "unstable-prop",
            Self::UncachedHandler => "uncached-handler",
            Self::MergedListeners => "merged-listeners",
            Self::DynamicSlots => "dynamic-slots",
            Self::ComponentDirective => "component-directive",
            Self::FullProps => "full-props",
            Self::MissingKey => "missing-key",
            Self::IndexKey => "index-key",
        }
    }

    pub(super) fn is_key(self) -> bool {
        matches!(self, Self::MissingKey | Self::IndexKey)
    }
}

/// All the work as one number.
pub(super) fn weight(
    Counters { visited, created, props_compared, dom_ops, renders }: Counters,
) -> u64 {
    visited + created + props_compared + dom_ops + RENDER * renders
}
