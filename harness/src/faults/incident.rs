//! A moment at which Vue relies on something untrue. It explains a wrong page, if one follows.

use blocktree_runtime::{Location, NodeId, VNode};

bitflags::bitflags! {
    /// The kinds of difference that a fault can lead to.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Harm: u16 {
        /// Vue throws, because a vnode has no DOM node or no component.
        const LOST_NODE = 1;
        /// It throws for another reason.
        const EXCEPTION = 1 << 1;
        /// A text differs from the one that should stand there.
        const TEXT = 1 << 2;
        /// A node is missing, surplus or of another kind.
        const NODES = 1 << 3;
        const ATTRIBUTE = 1 << 4;
        /// `checked` or `selected` is wrong, even with no optimisation.
        const CHOICE = 1 << 5;
        /// A DOM property is wrong otherwise.
        const PROPERTY = 1 << 6;
        /// A listener does what it should, but more often.
        const REPEATED_CALL = 1 << 7;
        /// A listener does something else, or a directive or a ref is out of date.
        const BEHAVIOUR = 1 << 8;
        /// A component is missing or surplus.
        const COMPONENTS = 1 << 9;
        /// Something is not unmounted.
        const LEAK = 1 << 10;
        /// A keyed row does not keep its node.
        const IDENTITY = 1 << 11;

        const THROWS = Self::LOST_NODE.bits() | Self::EXCEPTION.bits();
        /// What an element's props decide.
        const PROPS = Self::ATTRIBUTE.bits() | Self::CHOICE.bits() | Self::PROPERTY.bits();
        /// What comes of nodes that are in the wrong place, or in none.
        const STRUCTURE = Self::THROWS.bits() | Self::TEXT.bits() | Self::NODES.bits() | Self::COMPONENTS.bits()
            | Self::LEAK.bits() | Self::IDENTITY.bits();
        const ANY = (1 << 12) - 1;
    }
}

/// Where a fault does its harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// On the one node.
    Node,
    /// In what the vnode shows.
    Inside,
    /// There, or among the nodes beside it, which it may shift.
    Siblings,
    /// Anywhere in the element that holds it. A slot's content stands in another template, so only the DOM tells.
    Parent,
    /// In any row around it, since the copies spoil each other's rows.
    Rows,
    /// Anywhere, since nothing ties it to a node.
    Page,
    /// Anywhere, but the evidence is in the page that is right.
    OtherPage,
}

/// The vnode, or the bare node, that an incident happens to.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    /// The place to change.
    pub location: Location,
    /// The place around which the harm is done, where that is another.
    pub around: Location,
    pub node: Option<NodeId>,
    /// Two vnodes from different places that are taken for one, the older first.
    pub pair: Option<[&'a VNode<'a>; 2]>,
}

impl<'a> Subject<'a> {
    pub fn at(location: Location) -> Self {
        Self { location, around: location, node: None, pair: None }
    }

    pub fn node(node: NodeId) -> Self {
        Self { node: Some(node), ..Self::at(Location::NOWHERE) }
    }

    pub fn vnode(vnode: &VNode<'a>) -> Self {
        Self::patched(vnode, vnode)
    }

    /// `new`, which is about to get the nodes of `old`.
    pub fn patched(old: &VNode<'a>, new: &VNode<'a>) -> Self {
        Self { node: old.first_host_node(), ..Self::at(new.site().location) }
    }
}

/// One sighting of a fault. It need not have done any harm.
#[derive(Clone, Copy)]
pub(crate) struct Incident<'a, Cause> {
    pub cause: Cause,
    pub subject: Subject<'a>,
    pub harm: Harm,
    pub scope: Scope,
    /// When it happened.
    pub step: u32,
    /// Whether it can do harm in later steps too, for as long as its nodes are on the page.
    pub lasts: bool,
}
