//! `patch`: what is done for a vnode of any type, before and after the work that its type calls for.

use std::ptr;

use super::moves::instance_of;
use super::{PatchContext, PatchPaths, PostJob, Renderer};
use crate::counters::count;
use crate::js::{Key, Roles, Value};
use crate::vnode::{PatchFlag, VNode, VNodeType};
use crate::{Eval, Event};

impl<'a> Renderer<'a> {
    /// Makes the DOM of `old` into that of `new`, or mounts `new`.
    pub(super) fn patch(
        &mut self,
        mut old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        mut context: PatchContext<'a>,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.patch(old, new, context));
        }
        let node = old.and_then(VNode::el).or(context.container);
        if let Some(previous) = old {
            if ptr::eq(previous, new) {
                self.paths |= PatchPaths::SAME_VNODE;
                return Ok(());
            }
            count(&self.vm.counters.visited);
            if !previous.is_same_type(new) {
                self.paths |= PatchPaths::REPLACE;
                self.vm.notify(|| Event::Replace {
                    old: previous,
                    new,
                    optimized: context.optimized,
                });
                context.anchor = self.next_host_node(previous)?;
                self.unmount(previous, context.parent, true, false)?;
                old = None;
            } else if self.vm.keeps(previous, new) {
                new.take_over(previous);
                return Ok(());
            }
        }
        if new.patch_flag.get() == PatchFlag::BAIL {
            self.paths |= PatchPaths::BAIL;
            context.optimized = false;
            new.dynamic_children.set(None);
        }
        // Cached `v-once` content is not rendered again, so only the old block knows of it.
        if let Some(block) = new.dynamic_children.get()
            && old.and_then(|old| old.dynamic_children.get()).is_some_and(|old| old.has_once.get())
        {
            block.has_once.set(true);
        }

        self.vm.notify(|| Event::Patch { dom: &self.dom, old, new, optimized: context.optimized });
        match new.kind {
            VNodeType::Text => self.process_text(old, new, context),
            VNodeType::Comment => self.process_comment(old, new, context),
            VNodeType::Static => self.process_static(old, new, context),
            VNodeType::Fragment => self.process_fragment(old, new, context),
            VNodeType::Element(tag) => self.process_element(old, new, tag, context),
            VNodeType::Component(_) | VNodeType::Functional(_) | VNodeType::Options(_) => {
                self.process_component(old, new, context)
            }
            VNodeType::Teleport => self.process_teleport(old, new, context),
            VNodeType::Suspense => self.process_suspense(old, new, context),
            VNodeType::Invalid(_) => Ok(()),
        }
        .and_then(|()| match (new.reference(), old) {
            (reference @ Some(_), _) => self.set_ref(new, reference),
            (None, Some(old)) if old.reference().is_some() => self.set_ref(old, None),
            _ => Ok(()),
        })
        .map_err(|failure| failure.within(new.site.location, node))?;
        if new.props_with(Roles::VNODE_HOOK).is_some() {
            self.queue_hooks(new, |key| key.is(Roles::VNODE_HOOK));
        }
        self.vm.notify(|| Event::Patched { dom: &self.dom, old, new });
        Ok(())
    }

    pub(super) fn set_ref(
        &mut self,
        vnode: &'a VNode<'a>,
        reference: Option<Value<'a>>,
    ) -> Eval<()> {
        if let VNodeType::Component(_) = vnode.kind {
            instance_of(vnode)?;
        }
        self.post_jobs
            .extend(reference.filter(|it| it.is_function()).map(|it| PostJob::Hook(vnode, it)));
        let is_reached = self.vm.fill_template_ref(vnode, reference.is_some());
        self.vm.notify(|| Event::SetRef { vnode, reference: reference.filter(|_| is_reached) });
        Ok(())
    }

    /// Queues the props of `vnode` that are hooks.
    pub(super) fn queue_hooks(&mut self, vnode: &'a VNode<'a>, is_hook: impl Fn(&Key<'a>) -> bool) {
        let props = vnode.props().into_iter().flat_map(|props| props.entries());
        let hooks = props.filter(|(key, _)| is_hook(key));
        self.post_jobs.extend(hooks.map(|(_, hook)| PostJob::Hook(vnode, hook)));
    }
}
