//! Names the cause of a difference from what the runtime saw.

use blocktree_runtime::{Host, Incident, IncidentKind, NodeId, Page};

use super::Blame;
use super::compare::{Aspect, Difference};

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

/// The cause of `difference` in `page`, with the incident that shows it.
pub(super) fn diagnose(
    blame: Blame,
    difference: &Difference,
    page: &Page<'_>,
) -> (Cause, Option<Incident>) {
    let incident =
        page.incidents().into_iter().rev().find(|incident| explains(incident, difference, page));
    let cause = match incident.as_ref().map(|incident| &incident.kind) {
        Some(IncidentKind::Collision { own_keys: [true, true], key: Some(_), .. }) => {
            Cause::EqualKeys
        }
        Some(IncidentKind::Collision {
            own_keys: [true, false] | [false, true],
            key: Some(_),
            ..
        }) => Cause::KeyEqualsBranchKey,
        Some(IncidentKind::Collision { .. }) => Cause::BlocksPaired,
        Some(IncidentKind::SharedCache { memo: true }) => Cause::SharedMemo,
        Some(IncidentKind::SharedCache { memo: false }) => Cause::SharedOnce,
        Some(IncidentKind::RepeatedKey) => Cause::RepeatedKey,
        Some(IncidentKind::ReplacedInsideBlock) => Cause::KeyInSpread,
        Some(IncidentKind::MovedWithoutNodes) => Cause::StaticNodesLost,
        Some(IncidentKind::StaleSlots) => Cause::SlotsReadInSlot,
        None if blame != Blame::Hints => Cause::Diffing,
        None => match difference.aspect {
            Aspect::Throws { .. }
                if page.step() == 0
                    && difference.location.is_some()
                    && difference.actual.starts_with("SyntaxError") =>
            {
                Cause::InvalidCode
            }
            Aspect::Throws { .. } => Cause::Throws,
            Aspect::Leak => Cause::MissedUnmount,
            Aspect::Identity => Cause::KeyIgnored,
            _ if page.step() == 0 => Cause::WrongAtMount,
            _ => Cause::SkippedUpdate,
        },
    };
    (cause, incident)
}

/// Whether the incident happened where the difference is.
fn explains(incident: &Incident, difference: &Difference, page: &Page<'_>) -> bool {
    let dom = page.dom();
    let ancestors = |node: NodeId| std::iter::successors(Some(node), |&node| dom.parent_node(node));
    let encloses_location = difference.location.is_some_and(|inner| {
        inner.template == incident.location.template
            && incident.location.start <= inner.start
            && inner.end <= incident.location.end
    });
    match (&incident.kind, difference.nodes.0, incident.node) {
        (IncidentKind::MovedWithoutNodes, ..) => {
            difference.aspect == Aspect::Throws { lost_node: true }
        }
        (IncidentKind::RepeatedKey, Some(node), _) => {
            let mut near = ancestors(node).flat_map(|node| dom.children(node));
            near.any(|node| {
                page.mark(node).locations().any(|location| location == incident.location)
            })
        }
        (IncidentKind::SharedCache { .. }, Some(node), _) => {
            let children = dom.children(node).filter(|_| difference.aspect == Aspect::Nodes);
            children.chain([node]).any(|node| {
                let mut regions =
                    std::iter::successors(page.mark(node).region, |region| region.parent);
                regions.any(|region| region.location == incident.location)
            })
        }
        // A fragment's nodes are its anchor's siblings, and a missing node is noticed at its parent.
        (_, Some(node), Some(suspect)) => {
            let is_element =
                matches!(dom.kind(suspect), blocktree_runtime::dom::NodeKind::Element { .. });
            let holder = if is_element { Some(suspect) } else { dom.parent_node(suspect) };
            ancestors(node).any(|ancestor| Some(ancestor) == holder)
        }
        _ => encloses_location,
    }
}
