//! `<Teleport>`: two anchors in place, and the children between two more in the target.

use super::moves::MoveType;
use super::{PatchContext, PatchPaths, PostJob, Renderer, mounted};
use crate::component::Instance;
use crate::js::Value;
use crate::vnode::VNode;
use crate::{Eval, Event, Failure};
use crate::{Namespace, NodeId};

/// Where a Teleport's children are.
#[derive(Clone, Copy, Default)]
pub(crate) struct TeleportState {
    target: Option<NodeId>,
    start: Option<NodeId>,
    end: Option<NodeId>,
}

fn state_of(vnode: &VNode<'_>) -> TeleportState {
    vnode.extra(|extras| extras.teleport.copied().unwrap_or_default())
}

fn is_set(vnode: &VNode<'_>, name: &str) -> bool {
    let value = vnode.prop(name);
    value.is_truthy() || value.as_str().is_some()
}

fn is_disabled(vnode: &VNode<'_>) -> bool {
    is_set(vnode, "disabled")
}

impl<'a> Renderer<'a> {
    pub(super) fn process_teleport(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let Some(old) = old else {
            new.el.set(self.create_anchor(new));
            new.anchor.set(self.create_anchor(new));
            self.insert(new.el.get(), new, context)?;
            self.insert(new.anchor.get(), new, context)?;
            if is_set(new, "defer") || self.is_suspense_pending {
                self.defer_teleport(new, context);
                return Ok(());
            }
            return self.mount_teleport_children(new, context);
        };
        new.el.set(old.el.get());
        new.anchor.set(old.anchor.get());
        if self.cancel_deferred_teleport(old) {
            self.defer_teleport(new, context);
            return Ok(());
        }
        self.patch_teleport(old, new, context)
    }

    fn defer_teleport(&mut self, vnode: &'a VNode<'a>, context: PatchContext<'a>) {
        self.deferred_teleports.insert(std::ptr::from_ref(vnode));
        self.paths |= PatchPaths::DEFER_TELEPORT;
        self.post_jobs.push(PostJob::MountTeleport(vnode, context));
    }

    /// Returns whether the Teleport was still waiting to be mounted.
    fn cancel_deferred_teleport(&mut self, vnode: &VNode<'a>) -> bool {
        self.deferred_teleports.remove(&std::ptr::from_ref(vnode))
    }

    pub(super) fn mount_deferred_teleport(
        &mut self,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if !self.cancel_deferred_teleport(vnode) {
            return Ok(());
        }
        let container =
            vnode.el.get().and_then(|el| self.dom.parent_node(el)).or(context.container);
        self.vm.notify(|| Event::ResumeTeleport { vnode });
        self.mount_teleport_children(vnode, context.inside(container))
    }

    fn mount_teleport_children(
        &mut self,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if is_disabled(vnode) {
            self.mount_children(vnode.child_cells(), context.before(vnode.anchor.get()))?;
        }
        let state = TeleportState {
            target: self.resolve_target(vnode)?,
            start: self.create_anchor(vnode),
            end: self.create_anchor(vnode),
        };
        self.set_teleport_state(vnode, state);
        if let (Some(start), Some(end)) = (state.start, state.end) {
            self.teleport_ends.insert(start, end);
            self.vm.notify(|| Event::Teleport {
                vnode,
                target: state.target,
                anchors: (start, end),
            });
        }
        if state.target.is_none() {
            return Ok(());
        }
        let in_target = self.context_in_target(state, context);
        self.open_range(vnode, state, in_target)?;
        if is_disabled(vnode) {
            Ok(())
        } else {
            self.mount_children(vnode.child_cells(), in_target)
        }
    }

    /// Puts the Teleport's two anchors at the end of a target.
    fn open_range(
        &mut self,
        vnode: &'a VNode<'a>,
        state: TeleportState,
        target: PatchContext<'a>,
    ) -> Eval<()> {
        self.insert(state.start, vnode, target.before(None))?;
        self.insert(state.end, vnode, target.before(None))
    }

    fn patch_teleport(
        &mut self,
        old: &'a VNode<'a>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let state = state_of(old);
        self.set_teleport_state(new, state);
        let in_target = self.context_in_target(state, context);
        let in_place =
            PatchContext { namespace: in_target.namespace, ..context.before(new.anchor.get()) };
        let was_disabled = is_disabled(old);
        let current = if was_disabled { in_place } else { in_target };
        if let Some(new_block) = new.dynamic_children.get() {
            self.patch_block_children(
                old.dynamic_children.get().unwrap_or(&Default::default()),
                new_block,
                current,
            )?;
            self.inherit_static_nodes(old, new)?;
        } else if !context.optimized {
            self.patch_children(old, new, current)?;
        }

        let is_retargeted = !new.prop("to").strict_equals(old.prop("to"));
        if was_disabled != is_disabled(new) {
            self.paths |= PatchPaths::TOGGLE_TELEPORT;
        }
        match (was_disabled, is_disabled(new)) {
            (false, true) => self.move_teleported(new, in_place),
            // The change of target is noticed once the Teleport is enabled.
            (true, true) => {
                if let Some(props) =
                    new.props.get().filter(|_| is_retargeted).map(|props| props.copy(self.vm.arena))
                {
                    props.set(self.vm.arena, "to", old.prop("to"));
                    new.props.set(Some(props));
                }
                Ok(())
            }
            (_, false) if is_retargeted => {
                self.paths |= PatchPaths::RETARGET_TELEPORT;
                let target @ Some(_) = self.resolve_target(new)? else { return Ok(()) };
                self.set_teleport_state(new, TeleportState { target, ..state });
                self.open_range(new, state, context.inside(target))?;
                self.move_teleported(new, context.inside(target).before(state.end))
            }
            (true, false) => self.move_teleported(new, in_target),
            (false, false) => Ok(()),
        }
    }

    /// Moves the Teleport itself. Its children go along only while it is disabled.
    pub(super) fn move_teleport(
        &mut self,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        self.paths |= PatchPaths::MOVE_TELEPORT;
        self.insert(vnode.el.get(), vnode, context)?;
        if is_disabled(vnode) && !self.deferred_teleports.contains(&std::ptr::from_ref(vnode)) {
            self.move_teleported(vnode, context)?;
        }
        self.insert(vnode.anchor.get(), vnode, context)
    }

    fn move_teleported(&mut self, vnode: &'a VNode<'a>, context: PatchContext<'a>) -> Eval<()> {
        vnode
            .child_cells()
            .iter()
            .try_for_each(|child| self.move_vnode(mounted(child)?, context, MoveType::Reorder))
    }

    pub(super) fn remove_teleport(
        &mut self,
        vnode: &'a VNode<'a>,
        parent: Option<&'a Instance<'a>>,
        remove: bool,
    ) -> Eval<()> {
        let (state, disabled) = (state_of(vnode), is_disabled(vnode));
        let was_deferred = self.cancel_deferred_teleport(vnode);
        if state.target.is_some() {
            self.remove_node(state.start, vnode)?;
            self.remove_node(state.end, vnode)?;
        }
        if remove {
            self.remove_node(vnode.anchor.get(), vnode)?;
        }
        if was_deferred || (!disabled && state.target.is_none()) {
            return Ok(());
        }
        for child in vnode.child_vnodes() {
            self.unmount(
                child,
                parent,
                remove || !disabled,
                child.dynamic_children.get().is_some(),
            )?;
        }
        Ok(())
    }

    fn resolve_target(&self, vnode: &VNode<'a>) -> Eval<Option<NodeId>> {
        match vnode.prop("to") {
            Value::String(selector) => self.dom.find(selector),
            target if target.is_truthy() => {
                Err(Failure::unsupported("a Teleport target that is no selector"))
            }
            _ => Ok(None),
        }
    }

    fn context_in_target(
        &self,
        state: TeleportState,
        context: PatchContext<'a>,
    ) -> PatchContext<'a> {
        let namespace =
            match (context.namespace, state.target.map(|target| self.dom.namespace(target))) {
                (Namespace::Svg, _) | (_, None | Some(Namespace::Html)) => context.namespace,
                (_, Some(namespace)) => namespace,
            };
        PatchContext { container: state.target, anchor: state.end, namespace, ..context }
    }

    fn set_teleport_state(&self, vnode: &VNode<'a>, state: TeleportState) {
        vnode.change_extras(self.vm.arena, |extras| {
            extras.teleport = Some(self.vm.arena.alloc(state))
        });
    }
}
