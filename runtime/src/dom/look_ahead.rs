//! Prefetches for a walk in document order, which mostly meets the nodes in the order of their creation.

use super::{Dom, NodeKind};
use crate::NodeId;
use crate::js::Value;
use crate::prefetch::prefetch;

/// How many nodes lie between two stages of prefetching.
const STAGE: usize = 16;
/// How many nodes a stage takes for each element, since texts and comments lie between elements.
const WINDOW: usize = 4;
/// A smaller document stays in the cache.
const LARGE: usize = 20_000;

impl Dom<'_> {
    /// Says that a walk has reached `element`. It only saves time.
    #[inline]
    pub fn look_ahead(&self, element: NodeId) {
        if self.nodes.len() >= LARGE {
            self.prefetch_after(element.index());
        }
    }

    #[inline(never)]
    fn prefetch_after(&self, index: usize) {
        let nodes = |first: usize| self.nodes.get(first..first + WINDOW).unwrap_or_default();
        for node in nodes(index + 4 * STAGE) {
            prefetch(node);
        }
        for node in nodes(index + 2 * STAGE) {
            if let NodeKind::Text(text) = node.kind {
                prefetch(text);
            } else if let Some(attributes) = node.attributes {
                prefetch(attributes);
            }
        }
        for attributes in nodes(index + STAGE).iter().filter_map(|node| node.attributes) {
            prefetch(attributes.cells());
        }
        for attributes in nodes(index + STAGE / 2).iter().filter_map(|node| node.attributes) {
            for (_, value) in attributes.entries().take(WINDOW) {
                if let Value::String(text) = value {
                    prefetch(text);
                }
            }
        }
    }
}
