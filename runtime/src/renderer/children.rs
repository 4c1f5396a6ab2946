//! Patches a vnode's children: through its block, or by diffing them all.

use std::cell::Cell;

use super::{PatchPaths, Place, Renderer, mounted};
use crate::host::Host;
use crate::js::Value;
use crate::prefetch::{AHEAD, prefetch_row};
use crate::vnode::{Block, Children, Flags, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

pub(super) type ChildList<'a> = &'a [Cell<Value<'a>>];

impl<'a, H: Host<'a>> Renderer<'a, H> {
    /// Makes a new child into a vnode that is free to take a DOM node, and puts that in its place.
    #[inline(always)]
    pub(super) fn prepare(&self, child: &Cell<Value<'a>>, optimized: bool) -> Eval<&'a VNode<'a>> {
        match child.get() {
            Value::VNode(vnode) if vnode.is_new() => Ok(vnode),
            _ => self.prepare_other(child, optimized),
        }
    }

    #[inline(never)]
    fn prepare_other(&self, child: &Cell<Value<'a>>, optimized: bool) -> Eval<&'a VNode<'a>> {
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

    #[inline]
    pub(super) fn mount_children(
        &mut self,
        children: ChildList<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        self.vm.spend(children.len())?;
        for (index, child) in children.iter().enumerate() {
            prefetch_row(children, index + AHEAD);
            self.patch(None, self.prepare(child, place.optimized)?, place)?;
        }
        Ok(())
    }

    /// Patches two blocks' dynamic children pair by pair, wherever in the block's DOM each lies.
    #[inline(always)]
    pub(super) fn patch_block_children(
        &mut self,
        old: &Block<'a>,
        new: &Block<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        self.patch_dynamic_children(old, new, &place.before(None).optimized(true))
    }

    #[inline(never)]
    fn patch_dynamic_children(
        &mut self,
        old: &Block<'a>,
        new: &Block<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.patch_dynamic_children(old, new, place));
        }
        self.paths |= PatchPaths::BLOCK;
        let (old, new) = (old.vnodes.cells(), new.vnodes.cells());
        for (old, new) in old.iter().zip(new) {
            let (old, new) = (old.get(), new.get());
            if old.kind.is_element() && old.is_same_type(new) {
                self.patch_same_type(old, new, place)?;
            } else {
                self.patch_dynamic_child(old, new, place)?;
            }
        }
        if new.len() > old.len() {
            return Err(Failure::type_error(
                "a block has more dynamic children than the one that it replaces",
            ));
        }
        Ok(())
    }

    #[inline(never)]
    fn patch_dynamic_child(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        place: &Place<'a>,
    ) -> Eval<()> {
        let is_same_type = old.is_same_type(new);
        let is_leaf = matches!(
            old.kind,
            VNodeType::Element(_) | VNodeType::Text | VNodeType::Comment | VNodeType::Static
        );
        // Looking up the real parent is needed only where nodes may be inserted beside the old one.
        let el = if is_same_type && is_leaf { None } else { self.known_host_node(old) };
        if !is_same_type
            && new.kind.is_element()
            && new.dynamic_children.get().is_none()
            && !new.child_cells().is_empty()
        {
            self.vm.report(IncidentKind::ReplacedInsideBlock, new.site.location, el);
        }
        let container = el.map_or(place.container, |el| self.host.parent_node(el));
        self.patch(Some(old), new, &place.inside(container))
    }

    /// Diffs all the children.
    #[inline(never)]
    pub(super) fn patch_children(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        let (old_cells, new_cells) = (old.child_cells(), new.child_cells());
        if new.patch_flag.get().has(Flags::KEYED_FRAGMENT) {
            return self.patch_keyed_children(old_cells, new_cells, place);
        }
        if new.patch_flag.get().has(Flags::UNKEYED_FRAGMENT) {
            self.paths |= PatchPaths::UNKEYED;
            return self.patch_unkeyed_children(old_cells, new_cells, place);
        }
        match (old.children.get(), new.children.get()) {
            (_, text) if text.is_text() => {
                if !old_cells.is_empty() {
                    self.paths |= PatchPaths::CHILDREN_TO_TEXT;
                    self.unmount_children(old_cells, place.parent, false)?;
                }
                if !old.has_same_children(&self.vm, new) {
                    self.set_element_text(place.container, text.text(&self.vm), new)?;
                }
                Ok(())
            }
            (Children::Array(_), Children::Array(_)) => {
                self.patch_keyed_children(old_cells, new_cells, place)
            }
            (Children::Array(_), _) => {
                self.paths |= PatchPaths::CHILDREN_TO_NONE;
                self.unmount_children(old_cells, place.parent, true)
            }
            (old_children, _) => {
                if old_children.is_text() {
                    self.paths |= PatchPaths::TEXT_TO_CHILDREN;
                    self.set_element_text(place.container, "", new)?;
                }
                self.mount_children(new_cells, &place)
            }
        }
    }

    /// Pairs the children by position.
    fn patch_unkeyed_children(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        for (index, (old_child, new_child)) in old.iter().zip(new).enumerate() {
            prefetch_row(old, index + AHEAD);
            prefetch_row(new, index + AHEAD);
            let new_child = self.prepare(new_child, place.optimized)?;
            self.patch(Some(mounted(old_child)?), new_child, &place.before(None))?;
        }
        let common = old.len().min(new.len());
        self.unmount_children(&old[common..], place.parent, true)?;
        self.mount_children(&new[common..], &place)
    }
}
