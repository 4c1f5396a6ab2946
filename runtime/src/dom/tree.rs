//! The links between nodes.

use std::borrow::Cow;
use std::iter::successors;

use super::{Dom, NodeKind};
use crate::{Eval, Failure, FailureKind, NodeId, VNode, limits};

impl<'a> Dom<'a> {
    /// The children of `node`, in order.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    /// The topmost nodes that `vnode` has.
    pub fn nodes_of(&self, vnode: &'a VNode<'a>) -> impl Iterator<Item = NodeId> {
        let vnode = vnode.innermost();
        let last = vnode.anchor().or(vnode.el());
        successors(vnode.el(), move |&node| self.next_sibling(node).filter(|_| Some(node) != last))
    }

    /// `node`, then its parent, and so on.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.parent_node(node))
    }

    /// `root` and everything below it, in document order.
    pub(super) fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| {
            self.first_child(node).or_else(|| {
                self.ancestry(node)
                    .take_while(|&above| above != root)
                    .find_map(|above| self.next_sibling(above))
            })
        })
    }

    /// The text nodes among `nodes`, joined.
    pub(super) fn text_of(&self, nodes: impl Iterator<Item = NodeId>) -> Cow<'a, str> {
        nodes.fold(Cow::Borrowed(""), |joined, node| match self.kind(node) {
            NodeKind::Text(text) => joined + text,
            _ => joined,
        })
    }

    fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        self.ancestry(inner).any(|above| above == outer)
    }

    /// Throws what `insertBefore` throws. `child` is `None` for nodes that are yet to be made.
    pub(super) fn check_insertion(
        &self,
        child: Option<NodeId>,
        parent: NodeId,
        anchor: Option<NodeId>,
    ) -> Eval<()> {
        let makes_cycle = |child| {
            child == parent
                || (self.first_child(child).is_some()
                    && self.parent_node(child) != Some(parent)
                    && self.contains(child, parent))
        };
        if !matches!(self.kind(parent), NodeKind::Element { .. }) {
            Err(Failure::throw("HierarchyRequestError", "only an element can have children"))
        } else if child.is_some_and(makes_cycle) {
            Err(Failure::throw("HierarchyRequestError", "the new child contains the parent"))
        } else if anchor.is_some_and(|anchor| self.parent_node(anchor) != Some(parent)) {
            Err(Failure::throw(
                "NotFoundError",
                "the node to insert before is not a child of this node",
            ))
        } else {
            Ok(())
        }
    }

    /// Inserts a node that has no parent, and lets the controls around it react.
    pub(super) fn attach(&mut self, child: NodeId, parent: NodeId, anchor: Option<NodeId>) {
        self.link(child, parent, anchor);
        if self.has_groups {
            self.update_selects_above(parent, child);
            self.join_radio_groups(parent, child);
        }
    }

    pub(super) fn link(&mut self, child: NodeId, parent: NodeId, next: Option<NodeId>) {
        let previous = match next {
            Some(next) => self.node_mut(next).previous.replace(child),
            None => self.node_mut(parent).last_child.replace(child),
        };
        match previous {
            Some(previous) => self.node_mut(previous).next = Some(child),
            None => self.node_mut(parent).first_child = Some(child),
        }
        let node = self.node_mut(child);
        (node.parent, node.previous, node.next) = (Some(parent), previous, next);
    }

    pub(super) fn detach(&mut self, child: NodeId) {
        let node = self.node_mut(child);
        let Some(parent) = node.parent.take() else { return };
        let (previous, next) = (node.previous.take(), node.next.take());
        match previous {
            Some(previous) => self.node_mut(previous).next = next,
            None => self.node_mut(parent).first_child = next,
        }
        match next {
            Some(next) => self.node_mut(next).previous = previous,
            None => self.node_mut(parent).last_child = previous,
        }
        if self.has_groups {
            self.update_selects_above(parent, child);
        }
    }

    pub(super) fn remove_children(&mut self, parent: NodeId) {
        while let Some(child) = self.first_child(parent) {
            self.detach(child);
        }
    }

    pub(super) fn move_children(&mut self, from: NodeId, to: NodeId, anchor: Option<NodeId>) {
        while let Some(child) = self.first_child(from) {
            self.detach(child);
            self.attach(child, to, anchor);
        }
    }

    /// Inserts a copy of each sibling from `start` to `end`, or to the last one if `end` is not among them.
    pub(super) fn insert_copies(
        &mut self,
        start: NodeId,
        end: Option<NodeId>,
        parent: NodeId,
        anchor: Option<NodeId>,
    ) -> Eval<()> {
        let (mut next, originals) = (Some(start), self.nodes.len());
        while let Some(original) = next {
            if original.index() >= originals {
                return Err(Failure::new(
                    FailureKind::Limit,
                    "Vue goes on copying its own copies of this static content for ever",
                ));
            }
            let copy = limits::with_stack(|| self.copy(original))?;
            self.attach(copy, parent, anchor);
            next = self.next_sibling(original).filter(|_| Some(original) != end);
        }
        Ok(())
    }

    /// `cloneNode(true)`.
    fn copy(&mut self, original: NodeId) -> Eval<NodeId> {
        self.check_node_count()?;
        let copy = self.add(self.kind(original), self.node(original).control);
        for (name, value) in self.attributes(original) {
            self.set_attribute(copy, name, value);
        }
        self.copy_control_state(original, copy);
        if let Some(content) = self.existing_content(original) {
            let content = self.copy(content)?;
            self.extras(copy).content.set(Some(content));
        }
        if let Some(first) = self.first_child(original) {
            self.insert_copies(first, None, copy, None)?;
        }
        Ok(copy)
    }

    /// Guards the operations that make nodes without a vnode for each.
    pub(super) fn check_node_count(&self) -> Eval<()> {
        if self.nodes.len() > limits::DOM_NODES {
            Err(Failure::limit(limits::DOM_NODES, "DOM nodes"))
        } else {
            Ok(())
        }
    }

    pub(super) fn existing_content(&self, template: NodeId) -> Option<NodeId> {
        self.node(template).extras?.content.get()
    }

    /// The node whose children `innerHTML` stands for. Only a `<template>` has one apart from itself.
    pub(super) fn content(&mut self, element: NodeId) -> NodeId {
        if !self.is_html(element, "template") {
            return element;
        }
        let content = self.existing_content(element).unwrap_or_else(|| self.add_fragment());
        self.extras(element).content.set(Some(content));
        content
    }

    pub(super) fn add_fragment(&mut self) -> NodeId {
        self.add_element("#document-fragment", crate::Namespace::Html)
    }
}
