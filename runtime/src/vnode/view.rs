//! What an [`Observer`](crate::Observer) can read of a vnode.

use bumpalo::Bump;

use super::{Children, DirectiveBinding, PatchFlag, VNode, VNodeType};
use crate::js::{Object, Value};
use crate::program::Site;
use crate::{ChildList, Instance, NodeId};

impl<'a> VNode<'a> {
    /// Its type.
    pub fn kind(&self) -> VNodeType<'a> {
        self.kind
    }

    /// Its key, if it has one.
    pub fn key(&self) -> Option<Value<'a>> {
        Some(self.key.get()).filter(|key| !key.is_nullish())
    }

    /// Gives it another key.
    pub fn set_key(&self, key: Value<'a>) {
        self.key.set(key);
    }

    /// Its place in a template, with the hints that are the same for all its copies.
    pub fn site(&self) -> &'a Site<'a> {
        self.site
    }

    /// The component whose template made it.
    pub fn owner(&self) -> Option<&'a Instance<'a>> {
        self.ctx
    }

    /// Its props.
    pub fn props(&self) -> Option<&'a Object<'a>> {
        self.props.get()
    }

    /// Its patch flag.
    pub fn patch_flag(&self) -> PatchFlag {
        self.patch_flag.get()
    }

    /// Whether it has a list of dynamic children.
    pub fn is_block(&self) -> bool {
        self.dynamic_children.get().is_some()
    }

    /// Its children if they are an array, or else none.
    pub fn child_cells(&self) -> ChildList<'a> {
        if let Children::Array(array) = self.children.get() { array.cells() } else { &[] }
    }

    /// Those of them that are vnodes.
    pub fn child_vnodes(&self) -> impl Iterator<Item = &'a Self> + use<'a> {
        self.child_cells().iter().filter_map(|child| child.get().as_vnode())
    }

    /// Its first DOM node, as far as it knows.
    pub fn el(&self) -> Option<NodeId> {
        self.el.get()
    }

    /// The last DOM node of a fragment, a Teleport or stringified content.
    pub fn anchor(&self) -> Option<NodeId> {
        self.anchor.get()
    }

    /// The component that it stands for, once that is mounted.
    pub fn component(&self) -> Option<&'a Instance<'a>> {
        self.component.get()
    }

    /// Its runtime directives.
    pub fn directives(&self) -> &'a [DirectiveBinding<'a>] {
        self.extra(|extras| extras.directives).unwrap_or_default()
    }

    /// Its template ref.
    pub fn reference(&self) -> Option<Value<'a>> {
        self.extra(|extras| extras.reference)
    }

    /// The tree of a component, or the branch of a Suspense.
    pub fn rendered(&self) -> Option<&'a Self> {
        let branch = || self.extra(|extras| extras.suspense).map(|it| it.active_branch.get());
        self.component().and_then(Instance::sub_tree).or_else(branch)
    }

    /// What the default slot of a Suspense gave.
    pub fn suspense_content(&self) -> Option<&'a Self> {
        self.extra(|extras| extras.suspense_content)
    }

    /// What it renders as, below any components and Suspense boundaries.
    pub fn innermost(&'a self) -> &'a Self {
        std::iter::successors(Some(self), |vnode| vnode.rendered()).last().unwrap_or(self)
    }

    /// Its `el`, or else the first node of what it renders.
    pub fn first_host_node(&self) -> Option<NodeId> {
        self.el().or_else(|| self.rendered()?.innermost().el())
    }

    /// A number of the caller's own, which clones inherit.
    pub fn label(&self) -> Option<u32> {
        self.extra(|extras| extras.label)
    }

    /// Sets the [label](Self::label).
    pub fn set_label(&self, arena: &'a Bump, label: u32) {
        self.change_extras(arena, |extras| extras.label = Some(label));
    }
}
