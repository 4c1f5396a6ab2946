//! Prefetches for a walk in document order, which mostly meets the nodes in the order of their creation.

use super::{Dom, NodeKind};
use crate::NodeId;
use crate::js::Value;
use crate::prefetch::prefetch;

/// How many nodes lie between two stages of prefetching.
const STAGE: usize = 16;
/// A smaller document stays in the cache.
const LARGE: usize = 10_000;

impl Dom<'_> {
    /// Says that a walk has reached `node`. It only saves time.
    #[inline]
    pub fn look_ahead(&self, node: NodeId) {
        if self.nodes.len() >= LARGE {
            self.prefetch_after(node.index());
        }
    }

    #[inline(never)]
    fn prefetch_after(&self, index: usize) {
        let Some([near, .., far]) = self.nodes.get(index + STAGE..=index + 2 * STAGE) else {
            return;
        };
        if let NodeKind::Text(text) = far.kind {
            prefetch(text);
        }
        if let Some(attributes) = far.attributes {
            // Its entries lie next to it.
            prefetch(attributes);
            prefetch(std::ptr::from_ref(attributes).wrapping_add(1));
        }
        for (_, value) in near.attributes.iter().flat_map(|attributes| attributes.entries()) {
            if let Value::String(text) = value {
                prefetch(text);
            }
        }
    }
}
