//! Follows elements from step to step, to tell whether a row kept its node.

use blocktree_runtime::NodeId;

/// Which element of one page stood for which of the other, at the earlier steps.
#[derive(Default)]
pub(super) struct Pairing {
    of_actual: Vec<Option<(NodeId, u32)>>,
    of_expected: Vec<Option<(NodeId, u32)>>,
}

impl Pairing {
    /// Pairs two elements, and returns the partners that they had one step ago.
    ///
    /// An element that was not compared then, inside a `v-memo` or a KeepAlive, has no partner to hold it to.
    pub fn pair(
        &mut self,
        actual: NodeId,
        expected: NodeId,
        step: u32,
    ) -> (Option<NodeId>, Option<NodeId>) {
        let replace = |partners: &mut Vec<Option<_>>, node: NodeId, partner| {
            partners.resize(partners.len().max(node.index() + 1), None);
            let earlier = partners[node.index()].replace((partner, step));
            earlier.filter(|&(_, then)| then + 1 == step).map(|(partner, _)| partner)
        };
        (
            replace(&mut self.of_actual, actual, expected),
            replace(&mut self.of_expected, expected, actual),
        )
    }
}
