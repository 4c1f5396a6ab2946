//! The table of faults.
//!
//! An entry has a name, what goes wrong, a rewrite that avoids it, and the number of its issue in `vuejs/core` if it has
//! one. Its topic and its explanation go into `docs/vue-faults.md` and `blocktree explain`, with the two scenarios of its
//! name in `tests/faults/` and `tests/rewrites/`.
//!
//! Then comes its evidence. Each `on` is an event of the runtime with a condition, and gives the subjects of the
//! incidents that it shows, the harm that those can do, where, and when: `Now`, or also `Later` while their nodes last.
//!
//! One fault often leads to another. Where several explain a difference, the first in the table is named.

use std::ptr;

use blocktree_compiler::ir::PatchFlags;
use blocktree_runtime::js::Vm;
use blocktree_runtime::{Event, Location, MemoKind, PatchFlag, VNodeType};

use super::evidence::*;
use super::incident::{Harm, Incident, Scope, Subject};
use super::manual::{Manual, Topic};
use crate::observe::{Listener, Record};

/// The incidents of one page, in order.
#[derive(Default)]
pub(crate) struct Incidents<'a>(pub Vec<Incident<'a, Cause>>);

#[derive(PartialEq)]
enum When {
    Now,
    Later,
}

macro_rules! faults {
    (|$record:ident, $vm:ident| $($cause:ident = $name:literal {
        title: $title:literal,
        rewrite: $rewrite:expr,
        $(upstream: $upstream:literal,)?
        $(topic: $topic:ident, explanation: $explanation:literal,)?
        $(on $event:pat $(if $condition:expr)? => $subjects:expr, $($harm:ident)|+, $scope:ident, $when:ident;)*
    })*) => {
        /// Why a page went wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Cause {
            $(#[doc = concat!("`", $name, "`: ", $title, ".")] $cause,)*
        }

        impl Cause {
            /// Every cause.
            pub const ALL: &[Self] = &[$(Self::$cause),*];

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
                match self { $(Self::$cause => $rewrite,)* }
            }

            /// What the manual says of it. A symptom has no entry there.
            pub fn manual(self) -> Option<Manual> {
                match self { $(Self::$cause => None $(.or(Some(Manual {
                    topic: Topic::$topic,
                    explanation: $explanation,
                    wrong: include_str!(concat!("../../tests/faults/", $name, ".json")),
                    safe: include_str!(concat!("../../tests/rewrites/", $name, ".json")),
                })))?,)* }
            }

            /// The number of the issue in `vuejs/core` that reports it.
            pub fn upstream(self) -> Option<u32> {
                match self { $(Self::$cause => None $(.or(Some($upstream)))?,)* }
            }
        }

        impl<'a> Listener<'a> for Incidents<'a> {
            fn notify(&mut self, $record: &Record<'a>, $vm: &Vm<'a>, event: Event<'_, 'a>) {
                $($(if let $event = event $(&& $condition)? {
                    let (cause, harm, scope) = (Cause::$cause, $(Harm::$harm)|+, Scope::$scope);
                    let (step, lasts) = ($record.step, When::$when == When::Later);
                    self.0.extend($subjects.into_iter().map(|subject| Incident { cause, subject, harm, scope, step, lasts }));
                })*)*
            }
        }
    };
}

impl Cause {
    /// Whether it is a fault that `docs/vue-faults.md` lists. The others are only symptoms, and have no evidence.
    pub fn is_known(self) -> bool {
        self < Self::WrongAtMount
    }
}

const COMPILER: &str = "no rewrite should be needed: report this to the makers of the compiler";

faults! { |record, vm|
    SharedOnce = "shared-once" {
        title: "one copy of this `v-once` shows another's content, because all share one cache entry",
        rewrite: "put `v-once` on the element that has the `v-for`, or move the content into a component",
        upstream: 4310,
        topic: Caches,
        explanation: "A `v-once` has one cache entry, however often a loop or a slot renders it.",
        on Event::BeforeMemo { owner, location, kind: kind @ MemoKind::Once }
            if record.memos.is_shared(vm, owner, location, kind)
            => [Subject::at(location)], ANY, Rows, Later;
    }
    SharedMemo = "shared-memo" {
        title: "a copy of this `v-memo` is wrong, because all copies share one cache entry",
        rewrite: "put `v-memo` on the element that has the `v-for`, or move the content into a component",
        upstream: 4262,
        topic: Caches,
        explanation: "A `v-memo` has one cache entry, however often a loop or a slot renders it. One on a `v-for` has an \
            entry for each of its own rows, but not for those of a loop around it.",
        on Event::BeforeMemo { owner, location, kind }
            if kind != MemoKind::Once && record.memos.is_shared(vm, owner, location, kind)
            => [Subject::at(location)], ANY, Rows, Later;
    }
    CacheRemounted = "remounted-cache" {
        title: "the cached content of this `v-once` or `v-memo` is mounted twice, because what holds it was replaced",
        rewrite: "move the content into a component, or list the key or the tag that changes in `v-memo`",
        topic: Caches,
        explanation: "When the parent is replaced, the new one is given the cached vnode before the old one is unmounted. \
            Unmounting then empties the cache and acts on the wrong nodes.",
        on Event::Patch { old: None, new, .. } => memo_used_again(record, None, new), ANY, Siblings, Later;
    }
    MemoWithoutBlock = "memo-without-block" {
        title: "this `v-memo` is no block, so the block around it pairs the wrong nodes when the cache is used, or misses them",
        rewrite: "put `v-memo` on a native element around this one",
        topic: Caches,
        explanation: "`v-memo` makes no block of a component. If that turns out to be an element, the enclosing block \
            lists other vnodes when the cache is used than when it is filled. As the only child of a `<template \
            v-for>` it has no such block, so its children never update.",
        on Event::Patch { new, .. } => memo_in_block(record, new), ANY, Siblings, Later;
    }
    RepeatedKey = "repeated-key" {
        title: "this list is diffed wrongly, because two of its rows have the same key",
        rewrite: "key the rows by something that is distinct for each",
        topic: Keys,
        explanation: "Two rows have one key, so the keyed diff patches both into the same new row. Vue's development build \
            warns of this.",
        on Event::List { rows, .. } => repeated_key(rows), ANY, Siblings, Later;
        on Event::KeyedDiff { children } => children.into_iter().filter_map(repeated_key), ANY, Siblings, Later;
    }
    IndexKey = "state-in-wrong-row" {
        title: "what a row holds ends up in the wrong row, because this list is keyed by position",
        rewrite: "key each row by something of its item that never changes, such as its `id`",
        topic: Scripts,
        explanation: "With the index as the key, or with no key, Vue keeps each row where it is and hands it another \
            item. What the row holds stays behind: typed text, the focus, an open `<details>`, or the state of a \
            component at any depth. A list that only grows at its end is safe, and so are rows that hold nothing.",
        on event @ Event::Patch { .. } => row_pairs(record, event).filter(|it| it.0.is_shifted()).map(|it| it.1), ANY, Parent, Later;
    }
    KeyEdited = "key-edited" {
        title: "this row is replaced at each keystroke, because its key is the text that is being typed",
        rewrite: "key the row by something that the user does not edit",
        topic: Scripts,
        explanation: "The row's own `v-model` changes its key, so Vue makes a new row, and the control loses the focus.",
        on event @ Event::Patch { .. } => row_pairs(record, event).filter(|it| it.0.is_key_edited).map(|it| it.1), ANY, Parent, Later;
    }
    StaleCopy = "stale-copy" {
        title: "this is computed once, and goes stale when what it was computed from changes",
        rewrite: "make it a `computed`; if the component also assigns it, keep it in step with a `watch`",
        topic: Scripts,
        explanation: "A script runs once for each instance. A `const`, a `ref(props.x)` or a field of `data()` keeps the \
            value of that moment, while the prop, the slot or the ref that it came from goes on changing.",
        on Event::Flushed { .. } => record.registry.outdated_copies().map(Subject::at), ANY, Page, Now;
    }
    NotReactive = "not-reactive" {
        title: "this shows a value that is not reactive, so it is not updated when that changes",
        rewrite: "declare it with `ref` or `reactive`, or in `data()`",
        topic: Scripts,
        explanation: "Vue does not notice a change of a `let`, of a plain object or array, of the inside of a \
            `shallowRef`, or of a field of `this` that `data()` does not list. The page catches up only when something \
            else renders it, and never where the build takes the name for a constant.",
        on Event::Flushed { .. } => record.variables.changed().map(Subject::at), ANY, Page, Now;
    }
    RefUnreachable = "ref-not-set" {
        title: "the production build never fills the variable that this `:ref` names",
        rewrite: "use a function, as in `:ref=\"el => field = el\"`, or `useTemplateRef`",
        upstream: 11518,
        topic: Scripts,
        explanation: "A production build puts the render function inside `<script setup>`, and links only a plain \
            `ref=\"name\"` to its variable. A name that is bound with `:ref` reaches it in development alone.",
        on Event::RefUnreachable { vnode } => [Subject::vnode(vnode)], ANY, Page, Later;
    }
    LateTarget = "teleport-target-late" {
        title: "the content of this Teleport never appears, because its target is mounted in the same update",
        rewrite: "add `defer`",
        upstream: 9270,
        topic: BuiltIns,
        explanation: "Vue builds new elements before it puts them on the page, so a Teleport does not find a target that \
            comes with it. Its content is never mounted, and a later update of that may throw.",
        on Event::Flushed { dom } => late_targets(record, dom), STRUCTURE, Page, Now;
    }
    RowWithoutBlock = "constant-loop-drops-block" {
        title: "this has to be a block, but a constant `v-for` takes that away from its row",
        rewrite: "wrap it in an element that has the `v-for`, or loop over a value that is not constant",
        topic: Static,
        explanation: "The compiler takes the block away from the row of a constant `v-for`, even if it is a dynamic \
            component, a Teleport, a Suspense or a KeepAlive, or has a key that changes.",
        on Event::List { render: Some(render), .. } if record.has_hints
            => plain_row(render).filter(|row| has_block_tag(row)).map(|row| Subject::at(row.site.location)), ANY, Siblings, Later;
        on Event::List { render: Some(render), .. } if record.has_hints
            => plain_row(render).filter(|row| row.site.has_own_key).map(|row| Subject::at(row.site.location)), IDENTITY, Siblings, Now;
        on Event::Replace { old, new, optimized: true } if is_row(record, new) && orphans_children(new)
            => [Subject::patched(old, new)], ANY, Siblings, Later;
    }
    OutletKeyHidesSlot = "outlet-key-hides-slot" {
        title: "two different slots are patched as one, because the key of this outlet stays the same",
        rewrite: "give the outlet a `:key` that changes with its name and with its content",
        topic: Keys,
        explanation: "An outlet is keyed by its name, unless it has a key from `v-if`, `v-for` or the author. Then it \
            shows another slot under the same key.",
        on Event::Patch { old: Some(old), new, .. }
            if shows_other_slot(record, old, new) && ptr::eq(old.site(), new.site())
            => [Subject::patched(old, new)], ANY, Parent, Later;
    }
    OutletKeysEqual = "outlet-keys-equal" {
        title: "two different slots are patched as one, because their outlets have equal keys",
        rewrite: "give each outlet a `key` that is a string of its own",
        topic: Keys,
        explanation: "An outlet's first branch has the key 0, which is falsy, so it takes the key of the parent's \
            conditional slot. That can equal the key of its next branch.",
        on Event::Patch { old: Some(old), new, .. }
            if shows_other_slot(record, old, new) && !ptr::eq(old.site(), new.site())
            => [Subject::patched(old, new)], ANY, Parent, Later;
    }
    KeyEqualsBranchKey = "key-equals-branch-key" {
        title: "two different blocks are patched as one, because this key equals the one generated for a `v-if` branch",
        rewrite: "branches are numbered from 0, so use a key that is a string, or give each branch a key of its own",
        upstream: 13881,
        topic: Keys,
        explanation: "The compiler numbers `v-if` branches from 0. A key of the author's that equals one of those makes \
            two blocks look like one, and their static parts are never compared.",
        on event @ (Event::Patch { .. } | Event::KeyedDiff { .. })
            => collisions(event).into_iter().filter(|it| it.trusts_hints && it.own_keys == 1).map(|it| it.subject), ANY, Siblings, Later;
    }
    EqualKeys = "equal-keys" {
        title: "two different blocks are patched as one, because their keys are equal",
        rewrite: "put a different prefix before each key",
        upstream: 8459,
        topic: Keys,
        explanation: "Two blocks whose keys turn out equal look like one, so their static parts are never compared.",
        on event @ (Event::Patch { .. } | Event::KeyedDiff { .. })
            => collisions(event).into_iter().filter(|it| it.trusts_hints && it.own_keys == 2).map(|it| it.subject), ANY, Siblings, Later;
    }
    BlocksPaired = "blocks-paired" {
        title: "two different blocks are patched as one, because no key tells them apart",
        rewrite: "give each a `key` that the other never has",
        upstream: 3569,
        topic: Keys,
        explanation: "Blocks from two places meet in one position, with no key or the same generated one. Here two slots \
            swap their names, and both start with a branch keyed 0.",
        on event @ (Event::Patch { .. } | Event::KeyedDiff { .. })
            => collisions(event).into_iter().filter(|it| it.trusts_hints && it.own_keys == 0).map(|it| it.subject), ANY, Siblings, Later;
    }
    KeyInSpread = "key-in-spread" {
        title: "the children of this element stop updating once a `v-bind` object has changed its key",
        rewrite: "bind the key with `:key`, which makes the element a block",
        topic: Keys,
        explanation: "Only `:key` makes an element a block. When a key inside a `v-bind` object changes, the element is \
            replaced, and the enclosing block goes on patching the old children.",
        on Event::Replace { old, new, optimized: true } if orphans_children(new)
            => [Subject::patched(old, new)], ANY, Siblings, Later;
    }
    StaticNodesLost = "static-nodes-lost" {
        title: "moving this fragment throws, because its static children have lost their DOM nodes",
        rewrite: "wrap the constant `v-for` in an element, or loop over a value that is not constant",
        topic: Static,
        explanation: "A constant `v-for` has no key, so its static children are not handed their DOM nodes. Moving the \
            fragment around it, or the Teleport, then throws. Only the production build does so.",
        on Event::MoveFragment { dom, fragment } if has_lost_static_nodes(dom, fragment)
            => [Subject::vnode(fragment)], ANY, Siblings, Later;
    }
    SlotsReadInSlot = "slots-read-in-slot" {
        title: "this component's slot goes stale, because it reads `$slots`, which is not reactive",
        rewrite: "read `$slots` outside the slot, for instance in a `v-if` on the slot's `<template>`",
        topic: Components,
        explanation: "`$slots` is not reactive, and a slot that reads it still counts as stable.",
        on Event::Flushed { .. }
            => record.components.stale_slots_readers().map(|reader| Subject::vnode(reader.vnode())), ANY, Siblings, Later;
    }
    MemoRowsCrossed = "memo-rows-crossed" {
        title: "a row that `v-memo` has cached takes the node of another, because the rows have no keys and are not paired by position",
        rewrite: "give each row a `key`",
        topic: Caches,
        explanation: "A list that is given to `:is` loses its flag, so rows without keys are paired by their tags. A row \
            that `v-memo` has cached is in both lists, and takes the node of another row before its own is \
            removed.",
        on Event::Patch { old: Some(old), new, .. } => memo_used_again(record, Some(old), new), ANY, Siblings, Later;
    }
    NullProps = "props-become-null" {
        title: "updating this component throws, because its `v-bind` object has become `null` or `undefined`",
        rewrite: "write `v-bind=\"object ?? {}\"`",
        topic: Components,
        explanation: "Comparing a component's props throws once it has none at all.",
        on Event::Patch { old: Some(old), new, .. }
            if new.kind().is_component() && old.props().is_some() && new.props().is_none()
            => [Subject::patched(old, new)], EXCEPTION, Inside, Now;
    }
    TwoWriters = "attribute-bound-twice" {
        title: "two bindings write this attribute, so the one that changed last wins",
        rewrite: "bind it once",
        topic: Dom,
        explanation: "With `.prop` or `.attr` a binding has another key, so it is not merged with a plain one of the same \
            name.",
        on Event::Patched { new, .. } if new.kind().is_element() && has_two_writers(new)
            => [Subject::vnode(new)], PROPS, Node, Later;
    }
    RetargetMissed = "teleport-target-missed" {
        title: "this Teleport goes back to its old target, because `to` changed in the update that disabled it",
        rewrite: "give it a key that changes with `to`, and wrap bare text in an element",
        topic: BuiltIns,
        explanation: "A change of `to` is noticed neither in the update that disables the Teleport nor later. \
            The element is for Vue 3.5.22, which throws when it moves a Teleport's bare text.",
        on Event::Patch { old: Some(old), new, .. } if misses_target(old, new)
            => [Subject::patched(old, new)], STRUCTURE, Siblings, Later;
    }
    KeptAliveUnderOneKey = "keep-alive-shared-key" {
        title: "updating this KeepAlive throws, because it stores two different components under one key",
        rewrite: "key the child by the component that it shows; a `v-if` gives it a key too",
        topic: BuiltIns,
        explanation: "KeepAlive stores its children by key alone, and `v-if` gives every one of them the key 0.",
        on Event::Restore { keep_alive, stored, child } if !stored.is_same_type(child)
            => [Subject::at(keep_alive.vnode().site().location)], ANY, Siblings, Later;
    }
    ConditionalSlotOnElement = "conditional-slot-on-element" {
        title: "these children never update, because a conditional slot was given to what is no component",
        rewrite: "put the `v-if` inside the default slot",
        topic: Components,
        explanation: "A conditional slot is wrapped in a function that no block tracks. A component makes up for that, and \
            an element does not.",
        on Event::SlotAsChildren { vnode, is_conditional: true } if record.has_hints
            => [Subject::vnode(vnode)], ANY, Siblings, Later;
        on Event::SlotAsChildren { vnode, .. } if vnode.patch_flag().has(PatchFlags::DYNAMIC_SLOTS)
            => [Subject::vnode(vnode)], TEXT | NODES, Inside, Now;
    }
    OnceInSuspense = "once-in-suspense" {
        title: "what this `v-once` holds is not unmounted with its Suspense",
        rewrite: "make the root of the Suspense a block, for instance with a `:key`",
        topic: Caches,
        explanation: "Suspense makes a block of its content, and forgets that it holds `v-once` or `v-memo` content. So \
            the components in there are never unmounted, and may throw when they next update.",
        on Event::SuspenseBlock { branch, has_once } if has_once || record.memos.of(branch).memo.is_some()
            => [Subject::at(branch.site().location)], LEAK | LOST_NODE, Siblings, Later;
    }
    SuspenseUntracked = "suspense-untracked" {
        title: "what lies below the root of this nested Suspense is never updated",
        rewrite: "move the inner Suspense into a component of its own",
        topic: Caches,
        explanation: "A Transition pauses block tracking, and a Suspense in it pauses it again. A Suspense in there takes \
            two pauses for none, and gives its content a block that has collected nothing.",
        on Event::SuspenseBlock { branch, .. } if !vm.is_tracking_blocks()
            => [Subject::at(branch.site().location)], ANY, Siblings, Later;
    }
    NodeOverwritten = "picked-vnode-loses-node" {
        title: "this vnode is handed the DOM node of the one that it replaced, because it is taken for static",
        rewrite: "wrap the `<component>` in an element",
        topic: Components,
        explanation: "A vnode that is given to `:is` looks static to the stable fragment around it, which overwrites its \
            new DOM node with the one that it replaced.",
        on Event::Inherit { fragment, old, new } if has_replaced(old, new)
            => [Subject::patched(new, fragment)], ANY, Siblings, Later;
    }
    SharedChildren = "picked-vnode-shown-twice" {
        title: "only one copy of this vnode has its children updated, because all that are given to `:is` share them",
        rewrite: "give the vnode a `key`, so that another replaces it whole",
        topic: Components,
        explanation: "`:is` copies a vnode, but not the list of its children. Where one vnode is shown twice, as a cached \
            one may be, that list knows the DOM nodes of only the last copy.",
        on Event::Patch { dom, old, new, .. } if new.patch_flag() == PatchFlag::BAIL && new.kind().is_element()
            => other_holder(dom, old, new), ANY, Siblings, Later;
    }
    StringifiedWithoutNodes = "stringified-nodes-lost" {
        title: "an update throws, because this stringified content has lost its DOM nodes",
        rewrite: "wrap the content in one element",
        topic: Static,
        explanation: "A directive on a component makes Vue clone its root. If the root is stringified, the clone is not \
            handed the DOM nodes, and the next update throws.",
        on Event::Patch { old: Some(old), new, .. } if matches!(new.kind(), VNodeType::Static) && new.el() != old.el()
            => [Subject::patched(old, new)], STRUCTURE, Siblings, Later;
    }
    ModelMissesValue = "model-misses-value" {
        title: "this control is not checked again when its own value changes, but only when that of its `v-model` does",
        rewrite: "give it a key that changes with its value",
        topic: Dom,
        explanation: "`v-model` looks at a radio button or a checkbox again only when the model has changed.",
        on Event::Patch { old: Some(old), new, .. } if model_misses_value(old, new)
            => [Subject::patched(old, new)], CHOICE | PROPERTY, Node, Later;
    }
    StaleSuspenseRoot = "suspense-root-stale" {
        title: "Vue uses a DOM node that has left the page, because a change of root does not get past this Suspense",
        rewrite: "wrap the content of the Suspense in an element",
        topic: BuiltIns,
        explanation: "When a component's root changes, the vnodes above it are told, but not past two Suspense boundaries.",
        on Event::HostNode { vnode, node } => stale_suspense(vnode, node), STRUCTURE, Siblings, Later;
    }
    UntrackedComponent = "prop-modifier-on-component" {
        title: "this component is never unmounted or handed on, because a constant `.prop` keeps it out of its block",
        rewrite: "drop `.prop`, or bind a value that is not constant",
        topic: Components,
        explanation: "A constant `.prop` gives a component the flag `NEED_HYDRATION` alone, and a block lists no vnode \
            with just that flag.",
        on Event::Patched { new, .. }
            if new.kind().is_component() && new.patch_flag() == PatchFlag::of(PatchFlags::NEED_HYDRATION) && !new.is_block()
            => [Subject::vnode(new)], ANY, Siblings, Later;
    }
    FallthroughEnded = "fallthrough-not-removed" {
        title: "this root component keeps the last attributes that fell through to it, because their flag went with them",
        rewrite: "write `v-bind=\"$attrs\"` on it, with `inheritAttrs: false`",
        topic: Components,
        explanation: "Attributes that fall through bring a flag with them. When the last one goes, so does the flag, and a \
            root that is a component is not updated.",
        on Event::Patch { old: Some(old), new, .. } if record.has_hints && new.kind().is_component() && ptr::eq(old.site(), new.site())
            && old.patch_flag().has(PatchFlags::FULL_PROPS) && !new.patch_flag().has_bits(PatchFlags::FULL_PROPS)
            => [Subject::patched(old, new)], ANY, Siblings, Later;
    }
    HandlerMerged = "cached-handler-not-merged" {
        title: "this handler runs twice, because caching wraps it so that Vue no longer sees that it is given twice",
        rewrite: "attach it in one place",
        topic: Components,
        explanation: "Vue drops a handler that is attached already. Caching wraps each in a function of its own, so \
            optimised code calls it twice.",
        on Event::DuplicateListener => [Subject::at(Location::NOWHERE)], REPEATED_CALL, OtherPage, Later;
    }
    HelperNotImported = "helper-not-imported" {
        title: "this throws, because the compiler drops the import of `createElementVNode` when a `<template v-for>` holds only a `v-memo`",
        rewrite: "put `v-memo` and `v-for` on one element",
        topic: Caches,
        explanation: "The compiler takes the `v-memo` for a plain element, and counts one use of `createElementVNode` too \
            few. If that leaves none, the helper is called but not imported.",
        on Event::Undeclared { name: "_createElementVNode" }
            => [Subject::at(Location::NOWHERE)], EXCEPTION, Page, Now;
    }
    NoTarget = "teleport-without-target" {
        title: "this Teleport has no target, so its children were never mounted",
        rewrite: "give it a `to` that exists before it is mounted, or add `defer`; wrap bare text in an element",
        topic: BuiltIns,
        explanation: "With no target the children are never mounted, and an update throws. Vue's development build warns \
            of this. The element is for Vue 3.5.22, which throws when it moves a Teleport's bare text.",
        on Event::Teleport { vnode, target: None, .. } => [Subject::vnode(vnode)], STRUCTURE, Siblings, Later;
    }
    TransitionStuck = "transition-stuck" {
        title: "this Transition waits for ever, because it has a `mode` and one of its children is no single element",
        rewrite: "wrap each branch in an element",
        topic: BuiltIns,
        explanation: "With a `mode`, one child waits for the other's transition, which never runs for text.",
        on Event::Flushed { .. }
            => record.components.mounted().filter(|it| it.is_in_transition()).map(|it| Subject::vnode(it.vnode())), ANY, Parent, Now;
    }
    PropertyRefused = "property-refused" {
        title: "this property does not take a value as it does on a new element, so the one before shows through",
        rewrite: "bind it with `.attr`, or keep the value in range",
        topic: Dom,
        explanation: "A property ignores a value that is out of its range, and keeps the one before. A `.prop` of the \
            author's own is converted by the type of the value before.",
        on Event::PropertyThrew { element } => [Subject::node(element)], PROPS, Node, Later;
        on Event::PatchProp { dom, element, name, value }
            if (value.is_nullish() || value.as_str() == Some("")) && dom.has_expando(element, name.trim_start_matches('.'))
            => [Subject::node(element)], PROPS, Node, Later;
    }
    StyleFalse = "style-false" {
        title: "the browser refuses `false` as a CSS value, so the one before stays",
        rewrite: "write `test ? value : null` in place of `test && value`",
        topic: Dom,
        explanation: "Vue hands `false` to the browser as text. The browser refuses it, and keeps the value before.",
        on Event::StyleRefused { element, value: "false" } => [Subject::node(element)], ATTRIBUTE, Node, Later;
    }
    StyleRefused = "style-refused" {
        title: "the browser refuses a CSS value that has no unit, or `NaN` or `undefined` in it, so the one before stays",
        rewrite: "give a length its unit, and give `null` where there is no value",
        topic: Dom,
        explanation: "The browser refuses `NaN%`, `undefinedpx` and a length with no unit, and keeps the value before. On \
            invented states this is a warning, since the real data may never give such a value.",
        on Event::StyleRefused { element, .. } => [Subject::node(element)], ATTRIBUTE, Node, Later;
    }
    StyleMutated = "style-mutated" {
        title: "this element keeps its old style, because the style inside its `v-bind` object is changed in place",
        rewrite: "give the object a new `style`, or bind that with `:style`",
        upstream: 11691,
        topic: Dom,
        explanation: "Vue compares the props of a `v-bind` object by identity. A style object that was changed in place \
            is still the same object, so it is not written again.",
        on Event::Patch { old: Some(old), new, .. } if has_same_style(old, new) => [Subject::patched(old, new)], ATTRIBUTE, Node, Later;
    }
    InputRestricted = "input-type-changed" {
        title: "this input keeps what was set under its earlier `type`, `min` or `max`",
        rewrite: "give it a key that changes with them",
        topic: Dom,
        explanation: "An input keeps a value that was set or cut under its earlier `type`, `min` or `max`, and `v-model` \
            keeps the listeners of the earlier type.",
        on Event::PatchProp { dom, element, name: "type" | "min" | "max", .. }
            if dom.tag(element) == "input" && dom.parent_node(element).is_some()
            => [Subject::node(element)], PROPS, Node, Later;
    }
    HiddenTwice = "hidden-twice" {
        title: "`v-show` shares this element's `display` with a `style` or another `v-show`, and the last to change wins",
        rewrite: "hide the element with one `v-show` alone",
        topic: Dom,
        explanation: "At the mount `v-show` overrides a `display: none`, and in an update it does not. Two `v-show`s on \
            one element, one of them on its component, undo each other.",
        on Event::Patched { new, .. } if new.kind().is_element() && is_hidden_twice(new)
            => [Subject::vnode(new)], ATTRIBUTE, Node, Later;
    }
    TwoChosen = "two-chosen" {
        title: "two radio buttons of one group, or two options of one select, are chosen at once, so the last to change wins",
        rewrite: "derive each `checked` or `selected` from one value, or use `v-model`",
        topic: Dom,
        explanation: "The browser lets one radio button of a group be checked, and one option of a select. Vue does not \
            know that it has cleared the other, and so does not set that again.",
        on Event::Overruled { control }
            => [Subject { node: Some(control), ..Subject::at(record.nodes.get(control).location) }], CHOICE, Parent, Later;
    }
    Reused = "element-reused" {
        title: "this takes over the element of another, with what its directives and properties left there",
        rewrite: "give each a `key` that the other never has",
        topic: Keys,
        explanation: "A full diff makes one element into another of the same tag and key, but does not undo what a \
            directive did. It shows where Vue diffs in full, as in a dynamic slot.",
        on event @ Event::Patch { .. }
            => collisions(event).into_iter().filter(|it| !it.trusts_hints).map(|it| it.subject), ANY, Node, Later;
    }
    SelectKeepsChoice = "select-keeps-choice" {
        title: "this select keeps an option that a new mount would not choose",
        rewrite: "render the options in the template that binds the select, so that both update together",
        topic: Dom,
        explanation: "A select is given its value when its own component renders. Options that arrive in another update \
            are not looked at.",
        on Event::Insert { dom, parent, .. } => select_around(dom, Some(parent)), CHOICE, Inside, Later;
        on Event::Remove { dom, node } | Event::PatchProp { dom, element: node, .. }
            => select_around(dom, dom.parent_node(node)), CHOICE, Inside, Later;
    }

    MemoMisses = "memo-misses-value" {
        title: "this `v-memo` shows old content, because it does not list a value that the content shows",
        rewrite: "list every value that the content shows and that can change",
        topic: Caches,
        explanation: "The content is rendered again only when a listed value changes. Whatever else it shows stays as it was.",
        on Event::BeforeMemo { location, kind, .. } if record.is_strict && kind != MemoKind::Once => [Subject::at(location)], ANY, Siblings, Later;
    }
    OnceOutdated = "once-outdated" {
        title: "this `v-once` shows a value that the component itself changes",
        rewrite: "remove `v-once`, unless the first value is the one to show",
        topic: Caches,
        explanation: "The content is rendered once. That may be meant, so this is a warning.",
        on Event::BeforeMemo { location, kind: MemoKind::Once, .. } if record.is_strict => [Subject::at(location)], ANY, Siblings, Later;
    }
    RenderChangesState = "render-changes-state" {
        title: "this changes the state while the template renders, so each render gives another page",
        rewrite: "work on a copy, as `toReversed()` does, or move the change into a handler",
        topic: Scripts,
        explanation: "Vue renders a template as often as it sees fit. One that assigns to its state, or changes a list in \
            place as `reverse()` does, shows something else each time, and changes the data for everyone else too.",
    }
    WrongAtMount = "wrong-at-mount" {
        title: "the optimised code mounts something else than the template says",
        rewrite: "if it lies in a long static run, which is parsed as HTML, check that its nesting is valid HTML; else report this to the makers of the compiler",
    }
    SkippedUpdate = "skipped-update" {
        title: "an update is skipped, because no hint says that this can change",
        rewrite: COMPILER,
    }
    NoCode = "no-code" {
        title: "the compiler gives no code for this valid template",
        rewrite: COMPILER,
    }
    InvalidCode = "invalid-code" {
        title: "the compiled code does not parse",
        rewrite: COMPILER,
    }
    Throws = "throws" {
        title: "the optimised code throws",
        rewrite: COMPILER,
    }
    MissedUnmount = "missed-unmount" {
        title: "this is not unmounted when its nodes leave the page",
        rewrite: COMPILER,
    }
    KeyIgnored = "key-ignored" {
        title: "a keyed row does not keep its DOM node",
        rewrite: COMPILER,
    }
    Diffing = "diffing" {
        title: "an update gives another page than a new mount does, even with every optimisation off",
        rewrite: "make the keys of siblings distinct, or give the element a key that changes with this state",
    }
}
