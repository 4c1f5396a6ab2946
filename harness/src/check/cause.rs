//! The causes of findings, with their words. Those that are faults of Vue come first.

use blocktree_runtime::IncidentKind;

/// Each entry has a variant, its name, the incident that shows it if one does, what goes wrong, and how to avoid that.
macro_rules! causes {
    ($($cause:ident = $name:literal $(, from $incident:pat)? => $title:literal, $help:expr;)*) => {
        /// Why a page went wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Cause {
            $(#[doc = concat!("`", $name, "`: ", $title, ".")] $cause,)*
        }

        impl Cause {
            /// The name that messages and JSON give it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$cause => $name,)* }
            }

            /// What goes wrong, in one line.
            pub fn title(self) -> &'static str {
                match self { $(Self::$cause => $title,)* }
            }

            /// A rewrite that avoids it.
            pub fn help(self) -> &'static str {
                match self { $(Self::$cause => $help,)* }
            }

            pub(super) fn of(incident: &IncidentKind) -> Self {
                use IncidentKind::*;
                match incident { $($($incident => Self::$cause,)?)* }
            }
        }
    };
}

impl Cause {
    /// Whether it is a fault of Vue 3.5.48 that `docs/vue-faults.md` lists.
    pub fn is_known(self) -> bool {
        self < Self::WrongAtMount
    }
}

const COMPILER: &str = "no rewrite should be needed: report this to the makers of the compiler";

causes! {
    KeyEqualsBranchKey = "key-equals-branch-key", from Collision { key: Some(_), own_keys: [true, false] | [false, true], .. } =>
        "two different blocks are patched as one, because this key equals the one generated for a `v-if` branch",
        "branches are numbered from 0, so use a key that is a string, or give each branch a key of its own";
    EqualKeys = "equal-keys", from Collision { key: Some(_), own_keys: [true, true], .. } =>
        "two different blocks are patched as one, because their keys are equal",
        "put a different prefix before each key";
    RepeatedKey = "repeated-key", from RepeatedKey =>
        "this list is diffed wrongly, because two of its rows have the same key",
        "key the rows by something that is distinct for each";
    BlocksPaired = "blocks-paired", from Collision { .. } =>
        "two different blocks are patched as one, because no key tells them apart",
        "give each a `key` that the other never has";
    SharedOnce = "shared-once", from SharedCache { memo: false } =>
        "one copy of this `v-once` shows another's content, because all share one cache entry",
        "put `v-once` on the element that has the `v-for`, or move the content into a component";
    SharedMemo = "shared-memo", from SharedCache { memo: true } =>
        "a copy of this `v-memo` is wrong, because all copies share one cache entry",
        "put `v-memo` on the element that has the `v-for`, or move the content into a component";
    KeyInSpread = "key-in-spread", from ReplacedInsideBlock =>
        "the children of this element stop updating once a `v-bind` object has changed its key",
        "bind the key with `:key`, which makes the element a block";
    StaticNodesLost = "static-nodes-lost", from MovedWithoutNodes =>
        "moving this fragment throws, because its static children have lost their DOM nodes",
        "wrap the constant `v-for` in an element, or loop over a value that is not constant";
    SlotsReadInSlot = "slots-read-in-slot", from StaleSlots =>
        "this component's slot goes stale, because it reads `$slots`, which is not reactive",
        "read `$slots` outside the slot, for instance in a `v-if` on the slot's `<template>`";
    CacheRemounted = "remounted-cache", from CacheRemounted =>
        "the cached content of this `v-once` or `v-memo` is mounted twice, because what holds it was replaced",
        "put the directive on the element whose key or tag changes, or move the content into a component";
    MemoWithoutBlock = "memo-without-block", from MemoWithoutBlock =>
        "this `v-memo` is no block, so the block around it pairs the wrong nodes when the cache is used, or misses them",
        "put `v-memo` on a native element around this one";
    MemoRowsCrossed = "memo-rows-crossed", from MemoRowsCrossed =>
        "a row that `v-memo` has cached takes the node of another, because the rows have no keys and are not paired by position",
        "give each row a `key`";
    RowWithoutBlock = "constant-loop-drops-block", from RowWithoutBlock { .. } =>
        "this has to be a block, but a constant `v-for` takes that away from its row",
        "wrap it in an element that has the `v-for`, or loop over a value that is not constant";
    NullProps = "props-become-null", from NullProps =>
        "updating this component throws, because its `v-bind` object has become `null` or `undefined`",
        "write `v-bind=\"object ?? {}\"`";
    TwoWriters = "attribute-bound-twice", from TwoWriters =>
        "two bindings write this attribute, so the one that changed last wins",
        "bind it once";
    RetargetMissed = "teleport-target-missed", from RetargetMissed =>
        "this Teleport goes back to its old target, because `to` changed in the update that disabled it",
        "give it a key that changes with `to`";
    KeptAliveUnderOneKey = "keep-alive-shared-key", from KeptAliveUnderOneKey =>
        "updating this KeepAlive throws, because it stores two different components under one key",
        "key the child by the component that it shows; a `v-if` gives it a key too";
    ConditionalSlotOnElement = "conditional-slot-on-element", from ConditionalSlotOnElement =>
        "these children never update, because a conditional slot was given to what is no component",
        "put the `v-if` inside the default slot";
    OnceInSuspense = "once-in-suspense", from OnceInSuspense =>
        "what this `v-once` holds is not unmounted with its Suspense",
        "make the root of the Suspense a block, for instance with a `:key`";
    SuspenseUntracked = "suspense-untracked", from SuspenseUntracked =>
        "what lies below the root of this nested Suspense is never updated",
        "move the inner Suspense into a component of its own";
    NodeOverwritten = "picked-vnode-loses-node", from NodeOverwritten =>
        "this vnode is handed the DOM node of the one that it replaced, because it is taken for static",
        "wrap the `<component>` in an element";
    SharedChildren = "picked-vnode-shown-twice", from SharedChildren =>
        "only one copy of this vnode has its children updated, because all that are given to `:is` share them",
        "give the vnode a `key`, so that another replaces it whole";
    StringifiedWithoutNodes = "stringified-nodes-lost", from StringifiedWithoutNodes =>
        "an update throws, because this stringified content has lost its DOM nodes",
        "wrap the content in one element";
    ModelMissesValue = "model-misses-value", from ModelMissesValue =>
        "this control is not checked again when its own value changes, but only when that of its `v-model` does",
        "give it a key that changes with its value";
    StaleSuspenseRoot = "suspense-root-stale", from StaleSuspenseRoot =>
        "Vue uses a DOM node that has left the page, because a change of root does not get past this Suspense",
        "wrap the content of the Suspense in an element";
    UntrackedComponent = "prop-modifier-on-component", from UntrackedComponent =>
        "this component is never unmounted or handed on, because a constant `.prop` keeps it out of its block",
        "drop `.prop`, or bind a value that is not constant";
    FallthroughEnded = "fallthrough-not-removed", from FallthroughEnded =>
        "this root component keeps the last attributes that fell through to it, because their flag went with them",
        "write `v-bind=\"$attrs\"` on it, with `inheritAttrs: false`";
    HandlerMerged = "cached-handler-not-merged", from HandlerMerged =>
        "this handler runs twice, because caching wraps it so that Vue no longer sees that it is given twice",
        "attach it in one place";
    OutletKeyHidesSlot = "outlet-key-hides-slot", from OutletKeyHidesSlot =>
        "two different slots are patched as one, because the key of this outlet stays the same",
        "give the outlet a `:key` that changes with its name and with its content";
    OutletKeysEqual = "outlet-keys-equal", from OutletKeysEqual =>
        "two different slots are patched as one, because their outlets have equal keys",
        "give each outlet a `key` that is a string of its own";
    HelperNotImported = "helper-not-imported" =>
        "this throws, because the compiler drops the import of `createElementVNode` when a `<template v-for>` holds only a `v-memo`",
        "put `v-memo` and `v-for` on one element";
    NoTarget = "teleport-without-target", from NoTarget =>
        "this Teleport has no target, so its children were never mounted",
        "give it a `to` that exists before it is mounted, or add `defer`";
    TransitionStuck = "transition-stuck", from TransitionStuck =>
        "this Transition waits for ever, because it has a `mode` and one of its children is no single element",
        "wrap each branch in an element";
    Reused = "element-reused", from Reused =>
        "this takes over the element of another, with what its directives and properties left there",
        "give each a `key` that the other never has";
    PropertyRefused = "property-refused", from PropertyRefused =>
        "this property does not take a value as it does on a new element, so the one before shows through",
        "bind it with `.attr`, or keep the value in range";
    InputRestricted = "input-type-changed", from InputRestricted =>
        "this input keeps what was set under its earlier `type`, `min` or `max`",
        "give it a key that changes with them";
    HiddenTwice = "hidden-twice", from HiddenTwice =>
        "`v-show` shares this element's `display` with a `style` or another `v-show`, and the last to change wins",
        "hide the element with one `v-show` alone";
    TwoChosen = "two-chosen", from TwoChosen =>
        "two radio buttons of one group, or two options of one select, are chosen at once, so the last to change wins",
        "derive each `checked` or `selected` from one value, or use `v-model`";
    SelectKeepsChoice = "select-keeps-choice" =>
        "this select keeps an option that a new mount would not choose",
        "render the options in the template that binds the select, so that both update together";

    // The rest are only symptoms.
    WrongAtMount = "wrong-at-mount" =>
        "the optimised code mounts something else than the template says",
        "long static runs are parsed as HTML, so check that the nesting is valid HTML, or bind one value in the run";
    SkippedUpdate = "skipped-update" =>
        "an update is skipped, because no hint says that this can change",
        COMPILER;
    NoCode = "no-code" =>
        "the compiler gives no code for this valid template",
        COMPILER;
    InvalidCode = "invalid-code" =>
        "the compiled code does not parse",
        COMPILER;
    Throws = "throws" =>
        "the optimised code throws",
        COMPILER;
    MissedUnmount = "missed-unmount" =>
        "this is not unmounted when its nodes leave the page",
        COMPILER;
    KeyIgnored = "key-ignored" =>
        "a keyed row does not keep its DOM node",
        COMPILER;
    Diffing = "diffing" =>
        "an update gives another page than a new mount does, even with every optimisation off",
        "make the keys of siblings distinct, or give the element a key that changes with this state";
}
