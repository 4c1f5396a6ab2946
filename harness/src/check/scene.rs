//! Where a difference lies, in the DOM and in the templates.

use std::iter::successors;

use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::{Host, Location, NodeId, Page};
use rustc_hash::FxHashSet;

use super::Blame;
use super::difference::{Aspect, Difference};

pub(super) struct Scene<'p, 'a> {
    /// The page that is wrong.
    page: &'p Page<'a>,
    /// The wrong node and the elements around it.
    ancestry: FxHashSet<NodeId>,
    /// Those of them in which a missing or a surplus child would show as this difference.
    parents: FxHashSet<NodeId>,
    /// The places that made the wrong node and the elements and fragments around it, in either page.
    around: FxHashSet<Location>,
    /// The places that have made children of the `parents`, in either page.
    beside: FxHashSet<Location>,
}

impl<'p, 'a> Scene<'p, 'a> {
    pub fn new(
        blame: Blame,
        difference: &Difference,
        actual: &'p Page<'a>,
        expected: &Page<'a>,
    ) -> Self {
        let (ours, theirs) =
            (ancestry(actual, difference.nodes.0), ancestry(expected, difference.nodes.1));
        // Below a pair of nodes that come from different places, everything may differ.
        let mispaired = ours
            .iter()
            .zip(&theirs)
            .position(|(&a, &b)| actual.mark(a).location != expected.mark(b).location);
        let may_be_shifted = blame != Blame::Hints
            || matches!(
                difference.aspect,
                Aspect::Nodes
                    | Aspect::Throws { .. }
                    | Aspect::Leak
                    | Aspect::Identity
                    | Aspect::Components
            );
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
            let children = all_nodes(page)
                .filter(|&node| home(page, node).is_some_and(|home| parents.contains(&home)));
            beside.extend(children.flat_map(|node| places(page, node)));
            parents
        });
        Self { page: actual, ancestry: FxHashSet::from_iter(ours), parents, around, beside }
    }

    /// Whether it lies in, or beside, something that `place` made.
    pub fn lies_at(&self, place: Location) -> bool {
        self.around.iter().chain(&self.beside).any(|&seen| place.encloses(seen))
    }

    pub fn lies_in_template(&self, template: u32) -> bool {
        self.around.iter().chain(&self.beside).any(|seen| seen.template == template)
    }

    /// Whether it lies in an element that encloses `place` and has been rendered several times.
    pub fn lies_in_row_around(&self, place: Location) -> bool {
        let copies =
            |row| all_nodes(self.page).filter(move |&node| self.page.mark(node).location == row);
        self.around.iter().any(|&row| row.encloses(place) && copies(row).nth(1).is_some())
    }

    pub fn lies_in_or_beside(&self, node: NodeId) -> bool {
        self.ancestry.contains(&node)
            || home(self.page, node).is_some_and(|home| self.parents.contains(&home))
    }

    pub fn lies_in_parent_of(&self, node: NodeId) -> bool {
        home(self.page, node).is_some_and(|home| self.ancestry.contains(&home))
    }
}

/// Those that have left the page are among them.
fn all_nodes(page: &Page<'_>) -> impl Iterator<Item = NodeId> + use<> {
    (0..page.dom().node_count()).map(NodeId::new)
}

fn home(page: &Page<'_>, node: NodeId) -> Option<NodeId> {
    page.mark(node).home.or_else(|| page.dom().parent_node(node))
}

/// The elements and Teleports around `node` from the outside in, then itself. It need no longer be on the page.
fn ancestry(page: &Page<'_>, node: Option<NodeId>) -> Vec<NodeId> {
    let mut chain =
        Vec::from_iter(successors(node, |&node| home(page, node)).take(page.dom().node_count()));
    chain.reverse();
    chain
}

/// Where in an ancestry the innermost element around its last node stands.
fn parent_position(page: &Page<'_>, ancestry: &[NodeId]) -> usize {
    let is_element = |&node: &NodeId| matches!(page.dom().kind(node), NodeKind::Element { .. });
    ancestry.split_last().and_then(|(_, around)| around.iter().rposition(is_element)).unwrap_or(0)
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
    mark.locations()
        .chain(successors(mark.region, |region| region.parent).map(|region| region.location))
}
