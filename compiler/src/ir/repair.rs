//! Each way in which the default code differs from Vue's.

macro_rules! repairs {
    ($($variant:ident = $name:literal { code: $code:literal, $(limit: $limit:literal,)? })*) => {
        /// A difference from Vue's code, named after the fault of Vue that it removes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Repair {
            $(#[doc = concat!("`", $name, "`: the code ", $code, ".")] $variant,)*
        }

        impl Repair {
            /// Every repair.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the fault.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What the code does about it, as the end of a sentence.
            pub const fn description(self) -> &'static str {
                match self { $(Self::$variant => $code,)* }
            }

            /// Where the fault remains, as a sentence.
            pub fn limit(self) -> Option<&'static str> {
                match self { $(Self::$variant => None $(.or(Some($limit)))?,)* }
            }
        }
    };
}

repairs! {
    KeyEqualsBranchKey = "key-equals-branch-key" {
        code: "keys a branch with a string of its own, where a key beside it may be a number",
    }
    EqualKeys = "equal-keys" {
        code: "gives no hints for two vnodes whose keys may turn out equal",
        limit: "A key inside a `v-bind` object counts only if the template spells it out.",
    }
    BlocksPaired = "blocks-paired" {
        code: "gives a key to each vnode that a full diff may take for another",
    }
    OutletKeyHidesSlot = "outlet-key-hides-slot" {
        code: "leaves out a branch key that an outlet does not need, and adds a changing name to any other key",
        limit: "An outlet with a key of its own still hides the conditional slots of a caller that Vue compiled.",
    }
    OutletKeysEqual = "outlet-keys-equal" {
        code: "makes the keys of neighbouring outlets distinct",
    }
    KeyInSpread = "key-in-spread" {
        code: "makes a block of an element that has a `v-bind` object and dynamic content",
    }
    RowWithoutBlock = "constant-loop-drops-block" {
        code: "keeps the row a block, and diffs the list by key if the keys can change",
    }
    StaticNodesLost = "static-nodes-lost" {
        code: "gives a key to a stable fragment that has static children and can be moved",
    }
    StringifiedWithoutNodes = "stringified-nodes-lost" {
        code: "makes no HTML string of a component's roots, or of what may be diffed in full",
    }
    SharedOnce = "shared-once" {
        code: "keeps a cache for each row",
        limit: "Copies that a child makes of one slot still share a cache: only a component around each could tell them apart.",
    }
    SharedMemo = "shared-memo" {
        code: "keeps a cache for each row",
        limit: "Copies that a child makes of one slot still share a cache: only a component around each could tell them apart.",
    }
    CacheRemounted = "remounted-cache" {
        code: "starts a new cache when the key or the tag of what holds it changes",
        limit: "A child that replaces the element around its outlet still mounts the caller's cached content again.",
    }
    MemoWithoutBlock = "memo-without-block" {
        code: "makes a block of a tag with `v-memo` that may turn out to be an element",
    }
    MemoRowsCrossed = "memo-rows-crossed" {
        code: "keys the rows by their position, where a child may diff them in full",
    }
    HelperNotImported = "helper-not-imported" {
        code: "imports each helper that it calls",
    }
    OnceInSuspense = "once-in-suspense" {
        code: "makes the block of a Suspense's root itself, if that holds `v-once` or `v-memo`",
    }
    SuspenseUntracked = "suspense-untracked" {
        code: "makes the block of a Suspense's root itself, where block tracking may be paused",
    }
    NullProps = "props-become-null" {
        code: "passes an empty object in place of `null`",
    }
    FallthroughEnded = "fallthrough-not-removed" {
        code: "compares all the props of a component that is a root",
    }
    UntrackedComponent = "prop-modifier-on-component" {
        code: "adds the flag `NEED_PATCH`",
    }
    HandlerMerged = "cached-handler-not-merged" {
        code: "passes a method as it is, where Vue may merge it with other listeners",
        limit: "The wrapper stays on a member such as `store.save`, which needs its `this`, on a `let`, and on a tag that is no root and has no `v-bind` object.",
    }
    SlotsReadInSlot = "slots-read-in-slot" {
        code: "marks such a slot as forwarded, so that it is only as stable as the component's own",
    }
    ConditionalSlotOnElement = "conditional-slot-on-element" {
        code: "has a tag with dynamic slots diffed in full, if it may turn out to be an element",
    }
    NodeOverwritten = "picked-vnode-loses-node" {
        code: "has the fragment around such a vnode diffed in full",
        limit: "The template has to show that `:is` takes the vnode from a slot.",
    }
    SharedChildren = "picked-vnode-shown-twice" {
        code: "keys the vnode by its position in the slot, so that another replaces it whole",
        limit: "The template has to show that `:is` takes the vnode from a slot, and give it no key that changes.",
    }
    InputTypeChanged = "input-type-changed" {
        code: "sets an input's `value` after its other props, as a full diff does",
        limit: "What the DOM or `v-model` keeps from the earlier type stays.",
    }
    SelectKeepsChoice = "select-keeps-choice" {
        code: "sets a constant `:value` again when the options change",
        limit: "Options that another component renders are still missed.",
    }
    KeptAliveUnderOneKey = "keep-alive-shared-key" {
        code: "leaves out the generated key, if the dynamic component is the only branch",
        limit: "A key of the author's, or one that tells several branches apart, stays.",
    }
}
