//! An element's children as a comparison sees them.

use std::borrow::Cow;
use std::ops::Range;

use crate::lanes::CheckedPage;
use crate::observe::Region;
use blocktree_runtime::NodeId;
use blocktree_runtime::dom::NodeKind;

/// A child, or a node that a Teleport among the children has sent elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Sibling<'a> {
    pub node: NodeId,
    pub kind: NodeKind<'a>,
    /// The Teleport target that holds it.
    pub target: Option<NodeId>,
    /// The `v-once` or `v-memo` that it lies in, unless its parent lies in that too.
    pub region: Option<&'a Region<'a>>,
}

/// Appends the children of `parent`.
///
/// Teleported nodes are listed where their Teleport stands, not in the target: the order of several Teleports in one
/// target is that of their mounts, which no template decides.
///
/// After a fault, the ranges of Teleports can form a cycle. So each node is counted off `unvisited`, and the list ends
/// when there are no more.
pub(super) fn push_children<'a>(
    page: &CheckedPage<'a>,
    parent: NodeId,
    siblings: &mut Vec<Sibling<'a>>,
    unvisited: &mut usize,
) {
    let dom = page.dom();
    let outer = page.info(parent).region;
    // The ranges to go on with: the next node, the end, the target, and the region of the Teleport.
    let mut suspended = Vec::new();
    let mut range = (dom.first_child(parent), None, None, None);
    loop {
        let (next, end, target, around) = range;
        let Some(node) = next.filter(|_| next != end && *unvisited > 0) else {
            let Some(outer_range) = suspended.pop() else { return };
            range = outer_range;
            continue;
        };
        range.0 = dom.next_sibling(page.teleported_until(node).unwrap_or(node));
        *unvisited -= 1;
        let mark = page.info(node);
        let region = mark.region.or(around).filter(|&region| Some(region) != outer);
        siblings.push(Sibling { node, kind: dom.kind(node), target, region });
        if let Some((start, end)) = mark.teleported {
            suspended.push(std::mem::replace(
                &mut range,
                (dom.next_sibling(start), Some(end), dom.parent_node(start), region),
            ));
        }
    }
}

/// Some siblings, and the `v-once` or `v-memo` that holds them all.
pub(super) struct Run<'a> {
    pub range: Range<usize>,
    pub region: Option<&'a Region<'a>>,
}

impl<'a> Run<'a> {
    /// Moves the siblings that lie in no further region to the front. Returns their range, and each next region whole,
    /// so that what an old one holds cannot shift the later ones.
    pub fn split(self, siblings: &mut [Sibling<'a>]) -> (Range<usize>, Vec<Self>) {
        let next_region = |sibling: &Sibling<'a>| {
            let outwards = std::iter::successors(sibling.region, |region| region.parent);
            outwards.take_while(|&region| Some(region) != self.region).last()
        };
        let siblings = &mut siblings[self.range.clone()];
        siblings.sort_by_cached_key(|sibling| next_region(sibling).is_some());
        let plain = siblings.partition_point(|sibling| next_region(sibling).is_none());
        let mut end = self.range.start + plain;
        let run = |members: &[Sibling<'a>]| {
            end += members.len();
            Self { range: end - members.len()..end, region: next_region(&members[0]) }
        };
        let regions = siblings[plain..].chunk_by(|a, b| next_region(a) == next_region(b));
        (self.range.start..self.range.start + plain, regions.map(run).collect())
    }
}

/// Something that a user can see: an element, or a run of text.
pub(super) struct Visible<'a> {
    pub first: Sibling<'a>,
    /// `None` for an element.
    pub text: Option<Cow<'a, str>>,
}

/// Takes the next visible thing off `range`. Comments and anchors are dropped, and the texts that then touch are joined.
pub(super) fn next_visible<'a>(
    siblings: &[Sibling<'a>],
    range: &mut Range<usize>,
) -> Option<Visible<'a>> {
    let mut visible: Option<Visible> = None;
    for &sibling in &siblings[range.clone()] {
        match (sibling.kind, &mut visible) {
            (NodeKind::Comment(_) | NodeKind::Text(""), _) => {}
            (NodeKind::Text(text), None) => {
                visible = Some(Visible { first: sibling, text: Some(text.into()) })
            }
            (_, None) => visible = Some(Visible { first: sibling, text: None }),
            (NodeKind::Text(more), Some(Visible { first, text: Some(text) }))
                if first.target == sibling.target =>
            {
                text.to_mut().push_str(more);
            }
            _ => break,
        }
        range.start += 1;
    }
    visible
}
