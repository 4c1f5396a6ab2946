//! Patches a vnode's children: through its block, or by diffing them all.

use std::cell::Cell;

use super::{PatchContext, PatchPaths, Renderer, mounted};
use crate::js::Value;
use crate::vnode::{Block, Children, Flags, VNode, VNodeType};
use crate::{ChildList, Eval, Failure};

impl<'a> Renderer<'a> {
    /// Makes a new child into a vnode that is free to take a DOM node, and puts that in its place.
    pub(super) fn prepare(&self, child: &Cell<Value<'a>>, optimized: bool) -> Eval<&'a VNode<'a>> {
        let vnode = match child.get().as_vnode() {
            Some(vnode) => self.vm.clone_if_mounted(vnode),
            None if optimized => {
                return Err(Failure::unsupported("a child of a block that is no vnode"));
            }
            None => self.vm.normalize_vnode(child.get())?,
        };
        child.set(Value::VNode(vnode));
        Ok(vnode)
    }

    pub(super) fn mount_children(
        &mut self,
        children: ChildList<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        self.vm.spend(children.len())?;
        for child in children {
            self.patch(None, self.prepare(child, context.optimized)?, context)?;
        }
        Ok(())
    }

    /// Patches two blocks' dynamic children pair by pair, wherever in the block's DOM each lies.
    pub(super) fn patch_block_children(
        &mut self,
        old: &Block<'a>,
        new: &Block<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        self.paths |= PatchPaths::BLOCK;
        let (old, new) = (old.vnodes.cells(), new.vnodes.cells());
        for (old, new) in old.iter().zip(new) {
            let (old, new) = (old.get(), new.get());
            let is_leaf = matches!(
                old.kind,
                VNodeType::Element(_) | VNodeType::Text | VNodeType::Comment | VNodeType::Static
            );
            // Looking up the real parent is needed only where nodes may be inserted beside the old one.
            let el =
                if is_leaf && old.is_same_type(new) { None } else { self.known_host_node(old) };
            let container = el.map_or(context.container, |el| self.dom.parent_node(el));
            self.patch(Some(old), new, context.inside(container).optimized(true))?;
        }
        if new.len() > old.len() {
            return Err(Failure::type_error(
                "a block has more dynamic children than the one that it replaces",
            ));
        }
        Ok(())
    }

    /// Diffs all the children.
    pub(super) fn patch_children(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let (old_cells, new_cells) = (old.child_cells(), new.child_cells());
        if new.patch_flag.get().has(Flags::KEYED_FRAGMENT) {
            return self.patch_keyed_children(old_cells, new_cells, context);
        }
        if new.patch_flag.get().has(Flags::UNKEYED_FRAGMENT) {
            self.paths |= PatchPaths::UNKEYED;
            return self.patch_unkeyed_children(old_cells, new_cells, context);
        }
        match (old.children.get(), new.children.get()) {
            (_, text) if text.is_text() => {
                if !old_cells.is_empty() {
                    self.paths |= PatchPaths::CHILDREN_TO_TEXT;
                    self.unmount_children(old_cells, context.parent, false)?;
                }
                if !old.has_same_children(new) {
                    self.set_element_text(context.container, text.text(), new)?;
                }
                Ok(())
            }
            (Children::Array(_), Children::Array(_)) => {
                self.patch_keyed_children(old_cells, new_cells, context)
            }
            (Children::Array(_), _) => {
                self.paths |= PatchPaths::CHILDREN_TO_NONE;
                self.unmount_children(old_cells, context.parent, true)
            }
            (old_children, _) => {
                if old_children.is_text() {
                    self.paths |= PatchPaths::TEXT_TO_CHILDREN;
                    self.set_element_text(context.container, "", new)?;
                }
                self.mount_children(new_cells, context)
            }
        }
    }

    /// Pairs the children by position.
    fn patch_unkeyed_children(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        for (old_child, new_child) in old.iter().zip(new) {
            let new_child = self.prepare(new_child, context.optimized)?;
            self.patch(Some(mounted(old_child)?), new_child, context.before(None))?;
        }
        let common = old.len().min(new.len());
        self.unmount_children(&old[common..], context.parent, true)?;
        self.mount_children(&new[common..], context)
    }
}
