//! Names the cause of a difference from what the runtime saw.
//!
//! An [`Incident`] is a moment at which Vue relied on something untrue. It counts only if it can do that kind of
//! harm, and only if the difference lies where it happened. So a fault of Vue in one corner of a page does not
//! explain away another fault elsewhere.

use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::{Host, Incident, IncidentKind, Location, NodeId, Page};
use rustc_hash::FxHashSet;

use super::compare::{Aspect, Difference};
use super::{Blame, Cause};

/// The cause of `difference`, with the incident that shows it.
pub(super) fn diagnose<'a>(
    blame: Blame,
    difference: &Difference,
    actual: &Page<'a>,
    expected: &Page<'a>,
) -> (Cause, Option<Incident>) {
    let scene = Scene::new(difference, actual, expected);
    let incidents = actual.incidents();
    let suspects = incidents.iter().rev().filter(|incident| scene.is_explained_by(incident));
    match suspects.min_by_key(|incident| remoteness(&incident.kind)) {
        Some(incident) => (cause_of(incident, &incidents), Some(incident.clone())),
        None if is_unmerged_handler(difference, expected) => (Cause::HandlerMerged, None),
        None => (symptom(blame, difference, actual), None),
    }
}

/// One incident often leads to others. The lowest number is the closest to the root of the trouble.
fn remoteness(kind: &IncidentKind) -> u8 {
    match kind {
        IncidentKind::SharedCache { .. } => 0,
        IncidentKind::CacheRemounted
        | IncidentKind::MemoWithoutBlock
        | IncidentKind::RepeatedKey => 1,
        IncidentKind::RowWithoutBlock { .. }
        | IncidentKind::OutletKeyHidesSlot
        | IncidentKind::OutletKeysEqual => 2,
        IncidentKind::Reused => 4,
        _ => 3,
    }
}

fn cause_of(incident: &Incident, all: &[Incident]) -> Cause {
    let is_row = |other: &Incident| {
        matches!(other.kind, IncidentKind::RowWithoutBlock { .. })
            && other.location == incident.location
    };
    match incident.kind {
        IncidentKind::Collision { key: Some(_), own_keys: [true, true], .. } => Cause::EqualKeys,
        IncidentKind::Collision { key: Some(_), own_keys: [true, _] | [_, true], .. } => {
            Cause::KeyEqualsBranchKey
        }
        IncidentKind::Collision { .. } => Cause::BlocksPaired,
        IncidentKind::SharedCache { memo: true } => Cause::SharedMemo,
        IncidentKind::SharedCache { memo: false } => Cause::SharedOnce,
        IncidentKind::CacheRemounted => Cause::CacheRemounted,
        IncidentKind::MemoWithoutBlock => Cause::MemoWithoutBlock,
        IncidentKind::RepeatedKey => Cause::RepeatedKey,
        IncidentKind::ReplacedInsideBlock if !all.iter().any(is_row) => Cause::KeyInSpread,
        IncidentKind::ReplacedInsideBlock | IncidentKind::RowWithoutBlock { .. } => {
            Cause::RowWithoutBlock
        }
        IncidentKind::MovedWithoutNodes => Cause::StaticNodesLost,
        IncidentKind::StaleSlots => Cause::SlotsReadInSlot,
        IncidentKind::NullProps => Cause::NullProps,
        IncidentKind::TwoWriters => Cause::TwoWriters,
        IncidentKind::RetargetMissed => Cause::RetargetMissed,
        IncidentKind::KeptAliveUnderOneKey => Cause::KeptAliveUnderOneKey,
        IncidentKind::ConditionalSlotOnElement => Cause::ConditionalSlotOnElement,
        IncidentKind::OnceInSuspense => Cause::OnceInSuspense,
        IncidentKind::NodeOverwritten => Cause::NodeOverwritten,
        IncidentKind::StringifiedWithoutNodes => Cause::StringifiedWithoutNodes,
        IncidentKind::ModelMissesValue => Cause::ModelMissesValue,
        IncidentKind::StaleSuspenseRoot => Cause::StaleSuspenseRoot,
        IncidentKind::UntrackedComponent => Cause::UntrackedComponent,
        IncidentKind::FallthroughEnded => Cause::FallthroughEnded,
        IncidentKind::HandlerMerged => Cause::HandlerMerged,
        IncidentKind::OutletKeyHidesSlot => Cause::OutletKeyHidesSlot,
        IncidentKind::OutletKeysEqual => Cause::OutletKeysEqual,
        IncidentKind::NoTarget => Cause::NoTarget,
        IncidentKind::TransitionStuck => Cause::TransitionStuck,
        IncidentKind::Reused => Cause::Reused,
        IncidentKind::PropertyRefused => Cause::PropertyRefused,
        IncidentKind::InputRestricted => Cause::InputRestricted,
        IncidentKind::HiddenTwice => Cause::HiddenTwice,
    }
}

/// Whether a listener does again what it should do, and the other page has merged two equal handlers.
fn is_unmerged_handler(difference: &Difference, expected: &Page<'_>) -> bool {
    let actions = |text| FxHashSet::from_iter(str::split(text, "; "));
    matches!(difference.aspect, Aspect::Listener(_))
        && actions(&difference.actual) == actions(&difference.expected)
        && expected
            .incidents()
            .iter()
            .any(|incident| matches!(incident.kind, IncidentKind::HandlerMerged))
}

/// With no incident, all that can be named is how the page is wrong.
fn symptom(blame: Blame, difference: &Difference, page: &Page<'_>) -> Cause {
    match difference.aspect {
        Aspect::Property if blame != Blame::Hints && difference.actual.contains(".selected") => {
            Cause::SelectKeepsChoice
        }
        _ if blame != Blame::Hints => Cause::Diffing,
        Aspect::Throws { .. }
            if page.step() == 0 && difference.actual.starts_with("SyntaxError") =>
        {
            Cause::InvalidCode
        }
        Aspect::Throws { .. } => Cause::Throws,
        Aspect::Leak => Cause::MissedUnmount,
        Aspect::Identity => Cause::KeyIgnored,
        _ if page.step() == 0 => Cause::WrongAtMount,
        _ => Cause::SkippedUpdate,
    }
}

/// Where a difference lies.
struct Scene<'d, 'a> {
    page: &'d Page<'a>,
    /// The wrong node and the elements around it.
    ancestry: FxHashSet<NodeId>,
    /// Those of them whose children may have shifted.
    parents: FxHashSet<NodeId>,
    difference: &'d Difference,
    /// The places that made the wrong node and the elements and fragments around it, in either page.
    around: FxHashSet<Location>,
    /// The places that have made its siblings, if a missing or a surplus sibling would show so.
    beside: FxHashSet<Location>,
}

impl<'d, 'a> Scene<'d, 'a> {
    fn new(difference: &'d Difference, actual: &'d Page<'a>, expected: &Page<'a>) -> Self {
        let mut scene = Self {
            page: actual,
            ancestry: FxHashSet::default(),
            difference,
            parents: FxHashSet::default(),
            around: difference.location.iter().chain(&difference.trail).copied().collect(),
            beside: FxHashSet::default(),
        };
        let [ours, theirs] = [(actual, difference.nodes.0), (expected, difference.nodes.1)]
            .map(|(page, node)| ancestry(page, node));
        // Below a pair of nodes that come from different places, everything may differ.
        let is_same_place =
            |&(&a, &b): &(&NodeId, &NodeId)| actual.mark(a).location == expected.mark(b).location;
        let matching = ours.iter().zip(&theirs).take_while(is_same_place).count();
        let may_be_shifted = matches!(
            difference.aspect,
            Aspect::Nodes
                | Aspect::Throws { .. }
                | Aspect::Leak
                | Aspect::Identity
                | Aspect::Components
        );
        for (page, chain) in [(actual, &ours), (expected, &theirs)] {
            scene.around.extend(chain.iter().flat_map(|&node| places(page, node)));
            scene.around.extend(chain.iter().flat_map(|&node| fragments_around(page, node)));
            let is_element =
                |&node: &NodeId| matches!(page.dom().kind(node), NodeKind::Element { .. });
            let parent =
                chain.split_last().and_then(|(_, around)| around.iter().rposition(is_element));
            let innermost = if may_be_shifted { parent.unwrap_or(0) } else { chain.len() };
            let first = if matching < ours.len().min(theirs.len()) {
                innermost.min(matching.saturating_sub(1))
            } else {
                innermost
            };
            let parents = FxHashSet::from_iter(&chain[first..]);
            let nodes = (0..page.dom().node_count()).map(NodeId::new);
            let siblings =
                nodes.filter(|&node| home(page, node).is_some_and(|home| parents.contains(&home)));
            if std::ptr::eq(page, actual) {
                scene.parents.extend(&chain[first..]);
            }
            scene.beside.extend(siblings.flat_map(|node| places(page, node)));
        }
        scene.ancestry.extend(ours);
        scene
    }

    /// Whether the difference lies in an element that encloses `location` and has been rendered several times.
    fn is_in_row_around(&self, location: Location) -> bool {
        let copies = |place| {
            (0..self.page.dom().node_count())
                .filter(move |&index| self.page.mark(NodeId::new(index)).location == place)
        };
        self.around.iter().any(|&place| place.encloses(location) && copies(place).nth(1).is_some())
    }

    fn is_explained_by(&self, incident: &Incident) -> bool {
        let Difference { aspect, nodes: (node, _), location, .. } = self.difference;
        let is_on_node = incident.node.is_some() && incident.node == *node;
        let is_within = |place: Location| {
            self.around.iter().chain(&self.beside).any(|&seen| place.encloses(seen))
        };
        let is_around_node = incident.node.is_some_and(|node| self.ancestry.contains(&node));
        let is_beside_node = incident
            .node
            .and_then(|node| home(self.page, node))
            .is_some_and(|home| self.parents.contains(&home));
        let throws_around = matches!(aspect, Aspect::Throws { .. })
            && location.is_some_and(|outer| outer.encloses(incident.location));
        match incident.kind {
            IncidentKind::HiddenTwice => is_on_node && *aspect == Aspect::Attribute,
            IncidentKind::ModelMissesValue => is_on_node && *aspect == Aspect::Property,
            IncidentKind::HandlerMerged => false,
            IncidentKind::PropertyRefused
            | IncidentKind::InputRestricted
            | IncidentKind::TwoWriters => {
                is_on_node && matches!(aspect, Aspect::Attribute | Aspect::Property)
            }
            IncidentKind::NullProps | IncidentKind::Reused
                if matches!(aspect, Aspect::Throws { .. }) =>
            {
                *location == Some(incident.location)
            }
            IncidentKind::Reused => is_on_node,
            IncidentKind::MovedWithoutNodes if *aspect == Aspect::Throws { lost_node: true } => {
                true
            }
            IncidentKind::OnceInSuspense => *aspect == Aspect::Leak && is_within(incident.location),
            IncidentKind::RowWithoutBlock { for_key: true } => {
                *aspect == Aspect::Identity && is_within(incident.location)
            }
            // A slot's content stands in another template, so only the DOM tells that it belongs there.
            IncidentKind::TransitionStuck
            | IncidentKind::OutletKeyHidesSlot
            | IncidentKind::OutletKeysEqual
                if incident
                    .node
                    .and_then(|node| home(self.page, node))
                    .is_some_and(|home| self.ancestry.contains(&home)) =>
            {
                true
            }
            // The copies spoil each other's rows.
            IncidentKind::SharedCache { .. } if self.is_in_row_around(incident.location) => true,
            // The whole block around it is out of step.
            IncidentKind::MemoWithoutBlock => self
                .around
                .iter()
                .chain(&self.beside)
                .any(|seen| seen.template == incident.location.template),
            IncidentKind::Collision { old, .. } if is_within(old) => true,
            _ => throws_around || is_within(incident.location) || is_around_node || is_beside_node,
        }
    }
}

fn home(page: &Page<'_>, node: NodeId) -> Option<NodeId> {
    page.mark(node).home.or_else(|| page.dom().parent_node(node))
}

/// The elements around `node` from the outside in, then itself. It need no longer be on the page.
fn ancestry(page: &Page<'_>, node: Option<NodeId>) -> Vec<NodeId> {
    let mut chain = Vec::from_iter(
        std::iter::successors(node, |&node| home(page, node)).take(page.dom().node_count()),
    );
    chain.reverse();
    chain
}

/// The places of the fragments that have one anchor before `node` and one after it.
fn fragments_around(page: &Page<'_>, node: NodeId) -> FxHashSet<Location> {
    let dom = page.dom();
    let siblings =
        Vec::from_iter(dom.parent_node(node).into_iter().flat_map(|parent| dom.children(parent)));
    let mut sides = siblings.split(|&sibling| sibling == node).map(|side| {
        let anchors = side.iter().filter(|&&sibling| dom.kind(sibling) == NodeKind::Text(""));
        FxHashSet::from_iter(anchors.map(|&anchor| page.mark(anchor).location))
    });
    &sides.next().unwrap_or_default() & &sides.next().unwrap_or_default()
}

/// The places of a node, of the components that made it, and of the `v-once` and `v-memo` that hold it.
fn places(page: &Page<'_>, node: NodeId) -> impl Iterator<Item = Location> {
    let mark = page.mark(node);
    mark.locations().chain(
        std::iter::successors(mark.region, |region| region.parent).map(|region| region.location),
    )
}
