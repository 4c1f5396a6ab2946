//! `<Suspense>`. No component here is asynchronous, so each branch resolves at once and no fallback shows.

use std::cell::Cell;

use super::component::update_host_el;
use super::moves::MoveType;
use super::transition::single_root;
use super::{PatchContext, PatchPaths, Renderer};
use crate::component::Instance;
use crate::helpers::as_slot;
use crate::js::{List, Value, Vm};
use crate::vnode::{Block, Children, VNode};
use crate::{Eval, Event, Failure, FailureKind};
use crate::{Namespace, NodeId};

pub(crate) struct SuspenseBoundary<'a> {
    pub vnode: Cell<&'a VNode<'a>>,
    pub active_branch: Cell<&'a VNode<'a>>,
    parent: Option<&'a Instance<'a>>,
    container: Cell<Option<NodeId>>,
    anchor: Cell<Option<NodeId>>,
    /// Where a new branch is mounted before it is shown.
    hidden: NodeId,
}

impl<'a> Vm<'a> {
    /// Renders both slots of a new Suspense vnode, in the render of its parent.
    pub(crate) fn normalize_suspense_children(&self, vnode: &VNode<'a>) -> Eval<()> {
        let content = match vnode.children.get() {
            Children::Slots(slots) => {
                let content = self.suspense_branch(slots.get("default"))?;
                self.suspense_branch(slots.get("fallback"))?;
                content
            }
            children => self.suspense_branch(children.value())?,
        };
        vnode.change_extras(self.arena, |extras| extras.suspense_content = Some(content));
        Ok(())
    }

    fn suspense_branch(&self, slot: Value<'a>) -> Eval<&'a VNode<'a>> {
        let (content, block) = if self.blocks.lets_suspense_collect()
            && as_slot(slot).is_some_and(|slot| slot.is_compiled)
        {
            self.blocks.open(self.arena, false);
            (self.call_with_tracking(slot, &[])?, self.blocks.close())
        } else if slot.is_function() {
            (self.call(slot, Value::Undefined, &[])?, None)
        } else {
            (slot, None)
        };
        let all = content.as_array().map_or(&[][..], |all| all.cells());
        let root = if content.as_array().is_some() {
            single_root(all).map_or(Value::Undefined, Value::VNode)
        } else {
            content
        };
        let branch = self.normalize_vnode(root)?;
        self.notify(|| Event::Unwrap { result: branch, sources: all });
        if let Some(block) = block.filter(|_| branch.dynamic_children.get().is_none()) {
            self.notify(|| Event::SuspenseBlock { branch, has_once: block.has_once.get() });
            let others: Vec<_> =
                block.vnodes.iter().filter(|&vnode| !std::ptr::eq(vnode, branch)).collect();
            let block = Block { vnodes: List::from_slice(self.arena, &others), ..Block::default() };
            branch.dynamic_children.set(Some(self.arena.alloc(block)));
        }
        Ok(branch)
    }
}

impl<'a> Renderer<'a> {
    pub(super) fn process_suspense(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let branch = new
            .extra(|extras| extras.suspense_content)
            .expect("`create_vnode` gives each Suspense its content");
        let suspense = match old {
            Some(old) => boundary_of(old)?,
            None => self.vm.arena.alloc(SuspenseBoundary {
                vnode: Cell::new(new),
                active_branch: Cell::new(branch),
                parent: context.parent,
                container: Cell::new(context.container),
                anchor: Cell::new(context.anchor),
                hidden: self.dom.create_element(&self.vm, "div", Namespace::Html, None)?,
            }),
        };
        suspense.vnode.set(new);
        new.change_extras(self.vm.arena, |extras| extras.suspense = Some(suspense));
        let was_pending = self.is_suspense_pending;
        match old.map(|_| suspense.active_branch.get()) {
            Some(active) if active.is_same_type(branch) => {
                self.is_suspense_pending = false;
                self.patch(Some(active), branch, context)?;
            }
            active => {
                self.is_suspense_pending = true;
                let context = if active.is_some() { context } else { context.for_root(branch) };
                self.patch(None, branch, context.inside(Some(suspense.hidden)))?;
                self.resolve_suspense(suspense, active, branch, context)?;
            }
        }
        self.is_suspense_pending = was_pending;
        self.set_active_branch(suspense, branch);
        Ok(())
    }

    /// Shows the mounted `branch` in place of the active one.
    fn resolve_suspense(
        &mut self,
        suspense: &SuspenseBoundary<'a>,
        active: Option<&'a VNode<'a>>,
        branch: &'a VNode<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        if let Some(active) = active {
            self.paths |= PatchPaths::SWAP_SUSPENSE;
            if self.dom.parent_node(super::node_of(self.known_host_node(active), active)?)
                == suspense.container.get()
            {
                suspense.anchor.set(self.next_host_node(active)?);
            }
            self.unmount(active, suspense.parent, true, false)?;
        }
        self.move_vnode(
            branch,
            context.inside(suspense.container.get()).before(suspense.anchor.get()),
            MoveType::Enter,
        )
    }

    fn set_active_branch(&self, suspense: &'a SuspenseBoundary<'a>, branch: &'a VNode<'a>) {
        suspense.active_branch.set(branch);
        branch.change_extras(self.vm.arena, |extras| extras.branch_of = Some(suspense));
        let (vnode, el) = (suspense.vnode.get(), branch.first_host_node());
        vnode.el.set(el);
        if let Some(parent) = suspense
            .parent
            .filter(|parent| parent.sub_tree.get().is_some_and(|root| std::ptr::eq(root, vnode)))
        {
            parent.vnode.get().el.set(el);
            update_host_el(parent, el);
        }
    }

    pub(super) fn move_suspense(
        &mut self,
        vnode: &VNode<'a>,
        context: PatchContext<'a>,
        why: MoveType,
    ) -> Eval<()> {
        let suspense = boundary_of(vnode)?;
        self.paths |= PatchPaths::MOVE_SUSPENSE;
        suspense.container.set(context.container);
        self.move_vnode(suspense.active_branch.get(), context, why)
    }

    pub(super) fn unmount_suspense(&mut self, vnode: &VNode<'a>, remove: bool) -> Eval<()> {
        let suspense = boundary_of(vnode)?;
        self.unmount(suspense.active_branch.get(), suspense.parent, remove, false)
    }
}

fn boundary_of<'a>(vnode: &VNode<'a>) -> Eval<&'a SuspenseBoundary<'a>> {
    let boundary = vnode.extra(|extras| extras.suspense);
    boundary.ok_or_else(|| {
        Failure::new(FailureKind::LostNode, "TypeError: a Suspense has lost its boundary")
    })
}
