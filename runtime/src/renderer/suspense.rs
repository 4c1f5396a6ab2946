//! `<Suspense>`. No component here is asynchronous, so each branch resolves at once and no fallback shows.

use std::cell::Cell;

use super::component::update_host_el;
use super::moves::MoveType;
use super::transition::single_root;
use super::{PatchPaths, Place, Renderer, first_host_node};
use crate::component::Instance;
use crate::helpers::as_slot;
use crate::host::{Host, Namespace, NodeId};
use crate::js::{List, Value, Vm};
use crate::vnode::{Block, Children, VNode};
use crate::{Eval, Failure, FailureKind, IncidentKind};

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
            children => self.suspense_branch(children.value(self))?,
        };
        vnode.change_extras(self.arena, |extras| extras.suspense_content = Some(content));
        Ok(())
    }

    fn suspense_branch(&self, slot: Value<'a>) -> Eval<&'a VNode<'a>> {
        let (content, block) = if self.has_hints()
            && !self.blocks.is_paused_once()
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
        let branch = self.stand_for_kept(self.normalize_vnode(root)?, all)?;
        if let Some(block) = block.filter(|_| branch.dynamic_children.get().is_none()) {
            if block.has_once.get() || branch.extra(|extras| extras.kept).is_some() {
                self.report(IncidentKind::OnceInSuspense, branch.site.location, None);
            }
            if !self.blocks.is_tracking() {
                self.report(IncidentKind::SuspenseUntracked, branch.site.location, None);
            }
            let others: Vec<_> =
                block.vnodes.iter().filter(|&vnode| !std::ptr::eq(vnode, branch)).collect();
            let block = Block { vnodes: List::from_slice(self.arena, &others), ..Block::default() };
            branch.dynamic_children.set(Some(self.arena.alloc(block)));
        }
        Ok(branch)
    }
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    #[inline(never)]
    pub(super) fn process_suspense(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        let branch = new
            .extra(|extras| extras.suspense_content)
            .expect("`create_vnode` gives each Suspense its content");
        let suspense = match old {
            Some(old) => boundary_of(old)?,
            None => self.vm.arena.alloc(SuspenseBoundary {
                vnode: Cell::new(new),
                active_branch: Cell::new(branch),
                parent: place.parent,
                container: Cell::new(place.container),
                anchor: Cell::new(place.anchor),
                hidden: self.host.create_element(&self.vm, "div", Namespace::Html, None)?,
            }),
        };
        suspense.vnode.set(new);
        new.change_extras(self.vm.arena, |extras| extras.suspense = Some(suspense));
        let was_pending = self.is_suspense_pending;
        match old.map(|_| suspense.active_branch.get()) {
            Some(active) if active.is_same_type(branch) => {
                self.is_suspense_pending = false;
                self.patch(Some(active), branch, &place)?;
            }
            active => {
                self.is_suspense_pending = true;
                let place = if active.is_some() { place } else { place.for_root(branch) };
                self.patch(None, branch, &place.inside(Some(suspense.hidden)))?;
                self.resolve_suspense(suspense, active, branch, place)?;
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
        place: Place<'a>,
    ) -> Eval<()> {
        if let Some(active) = active {
            self.paths |= PatchPaths::SWAP_SUSPENSE;
            if self.host.parent_node(super::node_of(self.known_host_node(active), active)?)
                == suspense.container.get()
            {
                suspense.anchor.set(self.next_host_node(active)?);
            }
            self.unmount(active, suspense.parent, true, false)?;
        }
        self.move_vnode(
            branch,
            place.inside(suspense.container.get()).before(suspense.anchor.get()),
            MoveType::Enter,
        )
    }

    fn set_active_branch(&self, suspense: &'a SuspenseBoundary<'a>, branch: &'a VNode<'a>) {
        suspense.active_branch.set(branch);
        branch.change_extras(self.vm.arena, |extras| extras.branch_of = Some(suspense));
        let (vnode, el) = (suspense.vnode.get(), first_host_node(branch));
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
        place: Place<'a>,
        why: MoveType,
    ) -> Eval<()> {
        let suspense = boundary_of(vnode)?;
        self.paths |= PatchPaths::MOVE_SUSPENSE;
        suspense.container.set(place.container);
        self.move_vnode(suspense.active_branch.get(), place, why)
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
