//! Fragments: several siblings between two empty text nodes.

use super::{PatchContext, PatchPaths, Renderer};
use crate::js::Value;
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Event, Failure};

impl<'a> Renderer<'a> {
    pub(super) fn process_fragment(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if matches!(new.children.get(), Children::Text(_) | Children::Slots(_)) {
            return Err(Failure::unsupported("a fragment whose children are no array"));
        }
        let Some(old) = old else {
            new.el.set(self.create_anchor(new));
            new.anchor.set(self.create_anchor(new));
            self.insert(new.el.get(), new, context)?;
            self.insert(new.anchor.get(), new, context)?;
            return self.mount_children(new.child_cells(), context.before(new.anchor.get()));
        };
        new.el.set(old.el.get());
        new.anchor.set(old.anchor.get());
        match (old.dynamic_children.get(), new.dynamic_children.get()) {
            (Some(old_block), Some(new_block))
                if new.patch_flag.get().has(Flags::STABLE_FRAGMENT)
                    && old_block.vnodes.len() == new_block.vnodes.len() =>
            {
                self.paths |= PatchPaths::STABLE_FRAGMENT;
                self.patch_block_children(old_block, new_block, context)?;
                // Vue expects only these fragments to be moved. One that lies inside another can be too.
                let root = context.parent.and_then(|parent| parent.sub_tree.get());
                if new.has_key() || root.is_some_and(|root| std::ptr::eq(root, new)) {
                    self.inherit_static_nodes(old, new)?;
                }
                Ok(())
            }
            _ => self.patch_children(old, new, context.before(new.anchor.get())),
        }
    }

    /// `traverseStaticChildren`: hands the DOM nodes on to the children that the block skipped.
    pub(super) fn inherit_static_nodes(
        &self,
        old: &VNode<'a>,
        fragment: &'a VNode<'a>,
    ) -> Eval<()> {
        let Children::Array(new_children) = fragment.children.get() else { return Ok(()) };
        for (index, old) in old.child_cells().iter().enumerate() {
            let cell = new_children.cells().get(index);
            let cell = cell.ok_or_else(|| {
                Failure::type_error(
                    "a stable fragment has fewer children than the one that it replaces",
                )
            })?;
            let (Value::VNode(old), Value::VNode(mut new)) = (old.get(), cell.get()) else {
                continue;
            };
            let flag = new.patch_flag.get();
            let may_be_shared = match new.kind {
                VNodeType::Element(_)
                    if new.dynamic_children.get().is_none()
                        && (flag.0 <= 0 || flag == PatchFlag::of(Flags::NEED_HYDRATION)) =>
                {
                    true
                }
                VNodeType::Static => true,
                VNodeType::Text => flag == PatchFlag::CACHED,
                VNodeType::Comment if new.el.get().is_none() => false,
                _ => continue,
            };
            self.vm.notify(|| Event::Inherit { fragment, old, new });
            if may_be_shared {
                new = self.vm.clone_if_mounted(new);
                cell.set(Value::VNode(new));
            }
            new.el.set(old.el.get());
            if let VNodeType::Static = new.kind {
                new.anchor.set(old.anchor.get());
            }
        }
        Ok(())
    }
}
