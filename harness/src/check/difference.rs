//! What a comparison of two pages finds.

use blocktree_runtime::{Failure, FailureKind, Location, NodeId};

/// The first way in which a page is not as expected.
#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub aspect: Aspect,
    pub actual: String,
    pub expected: String,
    /// The node at fault in each page, or else the parent that lacks it.
    pub nodes: (Option<NodeId>, Option<NodeId>),
    pub location: Option<Location>,
    /// The places of the vnodes that were being patched, or of the components around a component.
    pub trail: Vec<Location>,
}

/// What a [`Difference`] is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Throws { lost_node: bool },
    Nodes,
    Attribute,
    Property,
    Listener(String),
    Directive,
    Ref,
    Components,
    Leak,
    Identity,
}

impl Difference {
    pub fn thrown(failure: &Failure) -> Self {
        let aspect = Aspect::Throws { lost_node: failure.kind == FailureKind::LostNode };
        Self {
            location: failure.location,
            nodes: (failure.node, None),
            trail: failure.trail.clone(),
            ..Self::new(aspect, failure.message.clone(), String::new())
        }
    }

    pub fn new(aspect: Aspect, actual: String, expected: String) -> Self {
        Self { aspect, actual, expected, nodes: (None, None), location: None, trail: Vec::new() }
    }

    pub fn between(self, actual: NodeId, expected: NodeId) -> Self {
        Self { nodes: (Some(actual), Some(expected)), ..self }
    }
}
