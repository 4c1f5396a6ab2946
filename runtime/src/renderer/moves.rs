//! Moves the DOM nodes of a mounted vnode.

use super::{PatchPaths, Place, Renderer, mounted};
use crate::host::Host;
use crate::vnode::{Flags, VNode, VNodeType};
use crate::{Eval, Failure, FailureKind, IncidentKind};

/// Why a vnode moves, which decides what its transition does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveType {
    Enter,
    Leave,
    Reorder,
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    pub(super) fn move_vnode(
        &mut self,
        vnode: &'a VNode<'a>,
        place: Place<'a>,
        why: MoveType,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.move_vnode(vnode, place, why));
        }
        match vnode.kind {
            VNodeType::Component(_) | VNodeType::Functional(_) => {
                self.move_vnode(sub_tree_of(vnode)?, place, why)
            }
            VNodeType::Suspense => self.move_suspense(vnode, place, why),
            VNodeType::Teleport => self.move_teleport(vnode, place),
            VNodeType::Static => {
                self.paths |= PatchPaths::MOVE_STATIC;
                self.for_each_static_node(vnode, |this, node| this.insert(node, vnode, place))
            }
            VNodeType::Fragment => {
                self.paths |= PatchPaths::MOVE_FRAGMENT;
                if self.observer.is_on && self.has_lost_static_nodes(vnode) {
                    self.vm.report(
                        IncidentKind::MovedWithoutNodes,
                        vnode.site.location,
                        vnode.el.get(),
                    );
                }
                self.insert(vnode.el.get(), vnode, place)?;
                for child in vnode.child_cells() {
                    self.move_vnode(mounted(child)?, place, why)?;
                }
                self.insert(vnode.anchor.get(), vnode, place)
            }
            _ => {
                self.paths |= PatchPaths::MOVE_NODE;
                match why {
                    MoveType::Enter if vnode.kind.is_element() => self.queue_enter(vnode),
                    MoveType::Leave if vnode.kind.is_element() => self.after_leave(vnode),
                    _ => {}
                }
                self.insert(vnode.el.get(), vnode, place)
            }
        }
    }

    /// Whether a child of a stable fragment has no DOM node, or that of another copy of it.
    fn has_lost_static_nodes(&self, fragment: &'a VNode<'a>) -> bool {
        let mut next = fragment.el.get().and_then(|start| self.host.next_sibling(start));
        let mut children = fragment.child_cells().iter().filter_map(|child| child.get().as_vnode());
        fragment.patch_flag.get().has(Flags::STABLE_FRAGMENT)
            && children.any(|child| {
                let expected =
                    std::mem::replace(&mut next, self.next_host_node(child).ok().flatten());
                !child.kind.is_component() && child.el.get() != expected
            })
    }
}

fn sub_tree_of<'a>(vnode: &VNode<'a>) -> Eval<&'a VNode<'a>> {
    instance_of(vnode)?
        .sub_tree
        .get()
        .ok_or_else(|| Failure::type_error("a component is used before it has rendered"))
}

/// The instance that Vue is about to use without checking that it is there.
pub(super) fn instance_of<'a>(vnode: &VNode<'a>) -> Eval<&'a crate::component::Instance<'a>> {
    vnode.component.get().ok_or_else(|| {
        Failure::new(FailureKind::LostNode, "TypeError: a vnode has lost its component")
            .at(vnode.site.location)
    })
}
