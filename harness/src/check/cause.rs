//! The causes of findings, with their words. Those that are faults of Vue come first.

/// Why a page went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cause {
    /// The author's key equals the one that the compiler gave another `v-if` branch.
    KeyEqualsBranchKey,
    /// The author gave two different elements equal keys.
    EqualKeys,
    /// Two rows of one `v-for` have the same key.
    RepeatedKey,
    /// Vnodes from two places met in one position, with no key or the same generated key.
    BlocksPaired,
    /// One `v-once` cache entry serves several rendered copies.
    SharedOnce,
    /// One `v-memo` cache entry serves several rendered copies.
    SharedMemo,
    /// An element that is no block was replaced, because a `v-bind` object changed its key.
    KeyInSpread,
    /// A stable fragment moved while its static children had no DOM nodes.
    StaticNodesLost,
    /// A stable slot reads `$slots`, which is not reactive.
    SlotsReadInSlot,
    /// What `v-once` or `v-memo` cached is mounted again while its first copy is being removed.
    CacheRemounted,
    /// A `v-memo` on something that is no block changes the length of the enclosing block.
    MemoWithoutBlock,
    /// The row of a constant `v-for` needs to be a block, and is none.
    RowWithoutBlock,
    /// A component's only props come from a `v-bind` object, which becomes `null`.
    NullProps,
    /// Two props write one attribute, one of them through `.prop` or `.attr`.
    TwoWriters,
    /// A Teleport's `to` changed in the update that disabled it.
    RetargetMissed,
    /// A KeepAlive was given two different components under one key.
    KeptAliveUnderOneKey,
    /// A tag that turned out to be an element has a conditional default slot.
    ConditionalSlotOnElement,
    /// The block that a Suspense makes for its content forgets that it holds `v-once`.
    OnceInSuspense,
    /// The block that a Suspense makes for its content is empty, because tracking was paused twice.
    SuspenseUntracked,
    /// A vnode that was given to `:is` and has just been mounted was handed the DOM node of the one that it replaced.
    NodeOverwritten,
    /// A copy of stringified content was not given the DOM nodes of the one before.
    StringifiedWithoutNodes,
    /// The `value` or `true-value` of a control changed while its `v-model` did not.
    ModelMissesValue,
    /// The root node below a Suspense changed, and a vnode above was not told.
    StaleSuspenseRoot,
    /// A component whose only binding is a constant `.prop` is missing from its block.
    UntrackedComponent,
    /// The last attribute that fell through to a root component went away.
    FallthroughEnded,
    /// A handler is given twice. Vue merges the two, but not once one is cached.
    HandlerMerged,
    /// An outlet has a key, from `v-if`, `v-for` or the author, which stays when it shows another slot.
    OutletKeyHidesSlot,
    /// Two outlets have equal keys, one of which came from a conditional slot.
    OutletKeysEqual,
    /// The compiler dropped the import of a helper that its code calls.
    HelperNotImported,
    /// A Teleport whose target does not exist is updated.
    NoTarget,
    /// A Transition with a `mode` waits for a child that is no element.
    TransitionStuck,
    /// A full diff made one element into another, and left what no prop describes.
    Reused,
    /// A DOM property ignored a value, and kept the one before.
    PropertyRefused,
    /// An input's value was set under another `type`, `min` or `max`.
    InputRestricted,
    /// Both a `v-show` and a `style` or another `v-show` hide an element.
    HiddenTwice,
    /// A select's choice depends on the order in which its options came.
    SelectKeepsChoice,
    /// The optimised code is wrong from the start.
    WrongAtMount,
    /// The hints let the renderer skip something that changed.
    SkippedUpdate,
    /// Another compiler refuses the template, crashes on it, hangs or answers nonsense.
    NoCode,
    /// Another compiler's code does not parse.
    InvalidCode,
    /// The optimised code throws.
    Throws,
    /// Something was not unmounted.
    MissedUnmount,
    /// A keyed row did not keep its node.
    KeyIgnored,
    /// Diffing the whole tree does not give what a new mount gives.
    Diffing,
}

impl Cause {
    /// The name that messages and JSON give it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether it is a fault of Vue 3.5.48 that `docs/vue-faults.md` lists.
    pub fn is_known(self) -> bool {
        self < Self::WrongAtMount
    }

    /// What goes wrong, in one line.
    pub fn title(self) -> &'static str {
        self.words().1
    }

    /// A rewrite that avoids it.
    pub fn help(self) -> &'static str {
        self.words().2
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        const COMPILER: &str =
            "no rewrite should be needed: report this to the makers of the compiler";
        match self {
            Self::KeyEqualsBranchKey => (
                "key-equals-branch-key",
                "two different blocks are patched as one, because this key equals the one generated for a `v-if` branch",
                "branches are numbered from 0, so use a key that is a string, or give each branch a key of its own",
            ),
            Self::EqualKeys => (
                "equal-keys",
                "two different blocks are patched as one, because their keys are equal",
                "put a different prefix before each key",
            ),
            Self::RepeatedKey => (
                "repeated-key",
                "this list is diffed wrongly, because two of its rows have the same key",
                "key the rows by something that is distinct for each",
            ),
            Self::BlocksPaired => (
                "blocks-paired",
                "two different blocks are patched as one, because no key tells them apart",
                "give each a `key` that the other never has",
            ),
            Self::SharedOnce => (
                "shared-once",
                "one copy of this `v-once` shows another's content, because all share one cache entry",
                "put `v-once` on the element that has the `v-for`, or move the content into a component",
            ),
            Self::SharedMemo => (
                "shared-memo",
                "a copy of this `v-memo` is wrong, because all copies share one cache entry",
                "put `v-memo` on the element that has the `v-for`, or move the content into a component",
            ),
            Self::KeyInSpread => (
                "key-in-spread",
                "the children of this element stop updating once a `v-bind` object has changed its key",
                "bind the key with `:key`, which makes the element a block",
            ),
            Self::StaticNodesLost => (
                "static-nodes-lost",
                "moving this fragment throws, because its static children have lost their DOM nodes",
                "wrap the constant `v-for` in an element, or loop over a value that is not constant",
            ),
            Self::SlotsReadInSlot => (
                "slots-read-in-slot",
                "this component's slot goes stale, because it reads `$slots`, which is not reactive",
                "read `$slots` outside the slot, for instance in a `v-if` on the slot's `<template>`",
            ),
            Self::CacheRemounted => (
                "remounted-cache",
                "the cached content of this `v-once` or `v-memo` is mounted twice, because what holds it was replaced",
                "put the directive on the element whose key or tag changes, or move the content into a component",
            ),
            Self::MemoWithoutBlock => (
                "memo-without-block",
                "this `v-memo` is no block, so the block around it pairs the wrong nodes when the cache is used",
                "put `v-memo` on a native element around this one",
            ),
            Self::RowWithoutBlock => (
                "constant-loop-drops-block",
                "this has to be a block, but a constant `v-for` takes that away from its row",
                "wrap it in an element that has the `v-for`, or loop over a value that is not constant",
            ),
            Self::NullProps => (
                "props-become-null",
                "updating this component throws, because its `v-bind` object has become `null` or `undefined`",
                "write `v-bind=\"object ?? {}\"`",
            ),
            Self::TwoWriters => (
                "attribute-bound-twice",
                "two bindings write this attribute, so the one that changed last wins",
                "bind it once",
            ),
            Self::RetargetMissed => (
                "teleport-target-missed",
                "this Teleport goes back to its old target, because `to` changed in the update that disabled it",
                "give it a key that changes with `to`",
            ),
            Self::KeptAliveUnderOneKey => (
                "keep-alive-shared-key",
                "updating this KeepAlive throws, because it stores two different components under one key",
                "key the child by the component that it shows; a `v-if` gives it a key too",
            ),
            Self::ConditionalSlotOnElement => (
                "conditional-slot-on-element",
                "these children never update, because a conditional slot was given to what is no component",
                "put the `v-if` inside the default slot",
            ),
            Self::OnceInSuspense => (
                "once-in-suspense",
                "what this `v-once` holds is not unmounted with its Suspense",
                "make the root of the Suspense a block, for instance with a `:key`",
            ),
            Self::SuspenseUntracked => (
                "suspense-untracked",
                "what lies below the root of this nested Suspense is never updated",
                "move the inner Suspense into a component of its own",
            ),
            Self::NodeOverwritten => (
                "picked-vnode-loses-node",
                "this vnode is handed the DOM node of the one that it replaced, because it is taken for static",
                "wrap the `<component>` in an element",
            ),
            Self::StringifiedWithoutNodes => (
                "stringified-nodes-lost",
                "an update throws, because this stringified content has lost its DOM nodes",
                "wrap the content in one element",
            ),
            Self::ModelMissesValue => (
                "model-misses-value",
                "this control is not checked again when its own value changes, but only when that of its `v-model` does",
                "give it a key that changes with its value",
            ),
            Self::StaleSuspenseRoot => (
                "suspense-root-stale",
                "Vue uses a DOM node that has left the page, because a change of root does not get past this Suspense",
                "wrap the content of the Suspense in an element",
            ),
            Self::UntrackedComponent => (
                "prop-modifier-on-component",
                "this component is never unmounted or handed on, because a constant `.prop` keeps it out of its block",
                "drop `.prop`, or bind a value that is not constant",
            ),
            Self::FallthroughEnded => (
                "fallthrough-not-removed",
                "this root component keeps the last attributes that fell through to it, because their flag went with them",
                "write `v-bind=\"$attrs\"` on it, with `inheritAttrs: false`",
            ),
            Self::HandlerMerged => (
                "cached-handler-not-merged",
                "this handler runs twice, because caching wraps it so that Vue no longer sees that it is given twice",
                "attach it in one place",
            ),
            Self::OutletKeyHidesSlot => (
                "outlet-key-hides-slot",
                "two different slots are patched as one, because the key of this outlet stays the same",
                "give the outlet a `:key` that changes with its name and with its content",
            ),
            Self::OutletKeysEqual => (
                "outlet-keys-equal",
                "two different slots are patched as one, because their outlets have equal keys",
                "give each outlet a `key` that is a string of its own",
            ),
            Self::HelperNotImported => (
                "helper-not-imported",
                "this throws, because the compiler drops the import of `createElementVNode` when a `<template v-for>` holds only a `v-memo`",
                "put `v-memo` and `v-for` on one element",
            ),
            Self::NoTarget => (
                "teleport-without-target",
                "this Teleport has no target, so its children were never mounted",
                "give it a `to` that exists before it is mounted, or add `defer`",
            ),
            Self::TransitionStuck => (
                "transition-stuck",
                "this Transition waits for ever, because it has a `mode` and one of its children is no single element",
                "wrap each branch in an element",
            ),
            Self::Reused => (
                "element-reused",
                "this takes over the element of another, with what its directives and properties left there",
                "give each a `key` that the other never has",
            ),
            Self::PropertyRefused => (
                "property-refused",
                "this property does not take a value as it does on a new element, so the one before shows through",
                "bind it with `.attr`, or keep the value in range",
            ),
            Self::InputRestricted => (
                "input-type-changed",
                "this input keeps what was set under its earlier `type`, `min` or `max`",
                "give it a key that changes with them",
            ),
            Self::HiddenTwice => (
                "hidden-twice",
                "`v-show` shares this element's `display` with a `style` or another `v-show`, and the last to change wins",
                "hide the element with one `v-show` alone",
            ),
            Self::SelectKeepsChoice => (
                "select-keeps-choice",
                "this select keeps an option that a new mount would not choose",
                "render the options in the template that binds the select, so that both update together",
            ),
            Self::WrongAtMount => (
                "wrong-at-mount",
                "the optimised code mounts something else than the template says",
                "long static runs are parsed as HTML, so check that the nesting is valid HTML, or bind one value in the run",
            ),
            Self::SkippedUpdate => (
                "skipped-update",
                "an update is skipped, because no hint says that this can change",
                COMPILER,
            ),
            Self::NoCode => {
                ("no-code", "the compiler gives no code for this valid template", COMPILER)
            }
            Self::InvalidCode => ("invalid-code", "the compiled code does not parse", COMPILER),
            Self::Throws => ("throws", "the optimised code throws", COMPILER),
            Self::MissedUnmount => {
                ("missed-unmount", "this is not unmounted when its nodes leave the page", COMPILER)
            }
            Self::KeyIgnored => ("key-ignored", "a keyed row does not keep its DOM node", COMPILER),
            Self::Diffing => (
                "diffing",
                "an update gives another page than a new mount does, even with every optimisation off",
                "make the keys of siblings distinct, or give the element a key that changes with this state",
            ),
        }
    }
}
