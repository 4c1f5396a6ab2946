//! Unmounts vnodes, and removes their DOM nodes.

use super::moves::instance_of;
use super::{PatchPaths, PostJob, Renderer, node_of};
use crate::DirectiveHook;
use crate::Eval;
use crate::component::Instance;
use crate::js::Value;
use crate::vnode::{Flags, PatchFlag, VNode, VNodeType};
use crate::{ChildList, Event};

impl<'a> Renderer<'a> {
    /// With `optimized`, the vnode is one of a block's dynamic children, and the block reaches its descendants.
    pub(super) fn unmount(
        &mut self,
        vnode: &'a VNode<'a>,
        parent: Option<&'a Instance<'a>>,
        remove: bool,
        optimized: bool,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.unmount(vnode, parent, remove, optimized));
        }
        if let (Some(extras), Some(parent)) = (vnode.extras.get(), parent) {
            if extras.reference.is_some() {
                self.set_ref(vnode, None)?;
            }
            if let Some(index) = extras.cache_index
                && vnode.ctx.is_none_or(|owner| std::ptr::eq(owner, parent))
                && let Some(entry) = parent.cache(&self.vm).cells().get(index as usize)
            {
                entry.set(Value::Undefined);
            }
            if extras.should_keep_alive && self.deactivate(vnode, parent)? {
                return Ok(());
            }
        }
        match vnode.kind {
            VNodeType::Component(_) | VNodeType::Functional(_) | VNodeType::Options(_) => {
                self.unmount_component(instance_of(vnode)?, remove)
            }
            VNodeType::Suspense => self.unmount_suspense(vnode, remove),
            _ => self.unmount_nodes(vnode, parent, remove, optimized),
        }
        .map_err(|failure| failure.within(vnode.site.location, vnode.el.get()))?;
        // A memoised row that has left must not be taken from the cache.
        if vnode.extra(|extras| extras.memo.is_some() && extras.cache_index.is_none()) {
            self.post_jobs.push(PostJob::ForgetNode(vnode));
        }
        Ok(())
    }

    fn unmount_nodes(
        &mut self,
        vnode: &'a VNode<'a>,
        parent: Option<&'a Instance<'a>>,
        remove: bool,
        optimized: bool,
    ) -> Eval<()> {
        let (flag, block) = (vnode.patch_flag.get(), vnode.dynamic_children.get());
        let has_once = block.is_some_and(|block| block.has_once.get());
        let is_fragment = vnode.kind.is_fragment();
        self.vm.notify(|| Event::Unmount { vnode });
        let is_list = is_fragment && flag.has_bits(Flags::KEYED_FRAGMENT | Flags::UNKEYED_FRAGMENT);
        if vnode.kind.is_element() {
            self.invoke_directives(vnode, None, DirectiveHook::BeforeUnmount)?;
        }
        if let VNodeType::Teleport = vnode.kind {
            self.remove_teleport(vnode, parent, remove)?;
        } else if let Some(block) =
            block.filter(|_| !has_once && (!is_fragment || flag.has(Flags::STABLE_FRAGMENT)))
        {
            self.paths |= PatchPaths::UNMOUNT_BLOCK;
            block.vnodes.iter().try_for_each(|child| self.unmount(child, parent, false, true))?;
        } else if is_list || !optimized || has_once || flag == PatchFlag::BAIL {
            self.unmount_children(vnode.child_cells(), parent, false)?;
        }
        if remove && !self.delay_leave(vnode) {
            self.remove(vnode)?;
        }
        if vnode.kind.is_element() {
            self.queue_directives(vnode, None, DirectiveHook::Unmounted);
        }
        Ok(())
    }

    pub(super) fn unmount_children(
        &mut self,
        children: ChildList<'a>,
        parent: Option<&'a Instance<'a>>,
        remove: bool,
    ) -> Eval<()> {
        children
            .iter()
            .filter_map(|child| child.get().as_vnode())
            .try_for_each(|child| self.unmount(child, parent, remove, false))
    }

    pub(super) fn remove(&mut self, vnode: &'a VNode<'a>) -> Eval<()> {
        match vnode.kind {
            VNodeType::Static => {
                self.for_each_static_node(vnode, |this, node| this.remove_node(node, vnode))?
            }
            // Only with a transition does Vue allow for a fragment that has been removed already.
            VNodeType::Fragment
                if vnode.extra(|extras| extras.transition).is_some()
                    && self.dom.parent_node(node_of(vnode.el.get(), vnode)?).is_none() => {}
            VNodeType::Fragment => {
                let mut node = vnode.el.get();
                while node != vnode.anchor.get() {
                    let next = self.dom.next_sibling(node_of(node, vnode)?);
                    self.remove_node(node, vnode)?;
                    node = next;
                }
                self.remove_node(node, vnode)?;
            }
            _ => self.remove_node(vnode.el.get(), vnode)?,
        }
        self.after_leave(vnode);
        Ok(())
    }
}
