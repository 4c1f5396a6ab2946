//! Where a difference lies, in the DOM and in the templates.

use std::iter::successors;

use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::{Location, NodeId};
use rustc_hash::FxHashSet;

use super::difference::Difference;
use crate::Cause;
use crate::faults::{Harm, Incident, Scope};
use crate::lanes::CheckedPage;

pub(super) struct Surroundings<'p, 'a> {
    /// The page that is wrong.
    page: &'p CheckedPage<'a>,
    difference: &'p Difference,
    /// The wrong node and the elements around it.
    ancestry: FxHashSet<NodeId>,
    /// Those of them in which a missing or a surplus child would show as this difference.
    parents: FxHashSet<NodeId>,
    /// The places that made the wrong node and the elements and fragments around it, in either page.
    around: FxHashSet<Location>,
    /// The places that made the children which the `parents` have in this step, in either page.
    beside: FxHashSet<Location>,
}

impl<'p, 'a> Surroundings<'p, 'a> {
    pub fn new(
        difference: &'p Difference,
        actual: &'p CheckedPage<'a>,
        expected: &CheckedPage<'a>,
        may_be_shifted: bool,
    ) -> Self {
        let (ours, theirs) =
            (ancestry(actual, difference.nodes.0), ancestry(expected, difference.nodes.1));
        // Below a pair of nodes that come from different places, everything may differ.
        let mispaired = ours
            .iter()
            .zip(&theirs)
            .position(|(&a, &b)| actual.location(a) != expected.location(b));
        let may_be_shifted = may_be_shifted || Harm::STRUCTURE.contains(difference.kind.harm());
        let mut around =
            FxHashSet::from_iter(difference.location.iter().chain(&difference.trail).copied());
        let mut beside = FxHashSet::default();
        let [parents, _] = [(actual, &ours), (expected, &theirs)].map(|(page, chain)| {
            around.extend(
                chain
                    .iter()
                    .flat_map(|&node| places(page, node).chain(fragments_around(page, node))),
            );
            let first = if may_be_shifted { parent_position(page, chain) } else { chain.len() };
            let first = mispaired.map_or(first, |position| first.min(position.saturating_sub(1)));
            let parents = FxHashSet::from_iter(chain[first..].iter().copied());
            let children = current_nodes(page)
                .filter(|&node| page.home(node).is_some_and(|home| parents.contains(&home)));
            beside.extend(children.flat_map(|node| places(page, node)));
            parents
        });
        Self {
            page: actual,
            difference,
            ancestry: FxHashSet::from_iter(ours),
            parents,
            around,
            beside,
        }
    }

    /// Whether the difference lies where `incident` can do harm.
    pub fn is_within_reach(&self, incident: &Incident<'a, Cause>) -> bool {
        let (subject, page) = (incident.subject, self.page);
        let node = subject.node.filter(|&node| is_current(page, node));
        // Teleported nodes have their home in the Teleport's anchor, and that in an element.
        let mut homes = node.map(|node| ancestry(page, Some(node))).unwrap_or_default();
        homes.drain(..parent_position(page, &homes));
        homes.pop();
        let has_home_in = |nodes: &FxHashSet<NodeId>| homes.iter().any(|home| nodes.contains(home));
        let places = || {
            [subject.location, subject.around]
                .into_iter()
                .chain(subject.pair.map(|[old, _]| old.site().location))
        };
        let is_made_by = |seen: &FxHashSet<Location>| {
            places().any(|place| seen.iter().any(|&seen| place.encloses(seen)))
        };
        let is_inside = || {
            node.is_some_and(|node| self.ancestry.contains(&node))
                || is_made_by(&self.around)
                || (Harm::THROWS.contains(self.difference.kind.harm())
                    && self.difference.location.is_some_and(|outer| outer.encloses(subject.around)))
        };
        let is_beside = || has_home_in(&self.parents) || is_made_by(&self.beside);
        match incident.scope {
            Scope::Node => {
                (node.is_some() && node == self.difference.nodes.0)
                    || self.difference.location == Some(subject.around)
            }
            Scope::Inside => is_inside(),
            Scope::Siblings => is_inside() || is_beside(),
            Scope::Parent => is_inside() || is_beside() || has_home_in(&self.ancestry),
            Scope::Rows => is_inside() || is_beside() || self.lies_in_row_around(subject.around),
            Scope::Page => true,
            Scope::OtherPage => false,
        }
    }

    /// Whether it lies in an element that encloses `place` and has been rendered several times.
    fn lies_in_row_around(&self, place: Location) -> bool {
        let copies =
            |row| all_nodes(self.page).filter(move |&node| self.page.location(node) == row);
        self.around.iter().any(|&row| row.encloses(place) && copies(row).nth(1).is_some())
    }
}

fn all_nodes(page: &CheckedPage<'_>) -> impl Iterator<Item = NodeId> + use<> {
    (0..page.dom().node_count()).map(NodeId::new)
}

/// Whether `node` has not been removed before this step.
fn is_current(page: &CheckedPage<'_>, node: NodeId) -> bool {
    page.info(node).removed_at.is_none_or(|step| step == page.step())
}

fn current_nodes(page: &CheckedPage<'_>) -> impl Iterator<Item = NodeId> {
    all_nodes(page).filter(|&node| is_current(page, node))
}

/// The elements and Teleports around `node` from the outside in, then itself. It need no longer be on the page.
fn ancestry(page: &CheckedPage<'_>, node: Option<NodeId>) -> Vec<NodeId> {
    let mut chain =
        Vec::from_iter(successors(node, |&node| page.home(node)).take(page.dom().node_count()));
    chain.reverse();
    chain
}

/// Where in an ancestry the innermost element around its last node stands.
fn parent_position(page: &CheckedPage<'_>, ancestry: &[NodeId]) -> usize {
    let is_element = |&node: &NodeId| matches!(page.dom().kind(node), NodeKind::Element { .. });
    ancestry.split_last().and_then(|(_, around)| around.iter().rposition(is_element)).unwrap_or(0)
}

/// The places of the fragments that have one anchor before `node` and one after it.
fn fragments_around(page: &CheckedPage<'_>, node: NodeId) -> FxHashSet<Location> {
    let dom = page.dom();
    let siblings =
        Vec::from_iter(dom.parent_node(node).into_iter().flat_map(|parent| dom.children(parent)));
    let mut sides = siblings.split(|&sibling| sibling == node).map(|side| {
        let anchors = side.iter().filter(|&&sibling| dom.kind(sibling) == NodeKind::Text(""));
        FxHashSet::from_iter(anchors.map(|&anchor| page.location(anchor)))
    });
    &sides.next().unwrap_or_default() & &sides.next().unwrap_or_default()
}

/// The places of a node, of the components that made it, and of the `v-once` and `v-memo` that hold it.
fn places(page: &CheckedPage<'_>, node: NodeId) -> impl Iterator<Item = Location> {
    let info = page.info(node);
    info.locations()
        .chain(successors(info.region, |region| region.parent).map(|region| region.location))
}
