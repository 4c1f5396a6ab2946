//! What the renderer and the DOM both speak of.

use std::num::NonZeroU32;

/// A DOM node. Nodes are numbered densely, in the order of their creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// The node that was created `index`th, from 0.
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// The inverse of [`NodeId::new`].
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The namespace of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Namespace {
    /// HTML.
    #[default]
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}
