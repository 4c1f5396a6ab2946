//! Moves the DOM nodes of a mounted vnode.

use super::{PatchContext, PatchPaths, Renderer, mounted};
use crate::vnode::{VNode, VNodeType};
use crate::{Eval, Event, Failure, FailureKind};

/// Why a vnode moves, which decides what its transition does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveType {
    Enter,
    Leave,
    Reorder,
}

impl<'a> Renderer<'a> {
    pub(super) fn move_vnode(
        &mut self,
        vnode: &'a VNode<'a>,
        context: PatchContext<'a>,
        why: MoveType,
    ) -> Eval<()> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.move_vnode(vnode, context, why));
        }
        match vnode.kind {
            VNodeType::Component(_) | VNodeType::Functional(_) | VNodeType::Options(_) => {
                self.move_vnode(sub_tree_of(vnode)?, context, why)
            }
            VNodeType::Suspense => self.move_suspense(vnode, context, why),
            VNodeType::Teleport => self.move_teleport(vnode, context),
            VNodeType::Static => {
                self.paths |= PatchPaths::MOVE_STATIC;
                self.for_each_static_node(vnode, |this, node| this.insert(node, vnode, context))
            }
            VNodeType::Fragment => {
                self.paths |= PatchPaths::MOVE_FRAGMENT;
                self.vm.notify(|| Event::MoveFragment { dom: &self.dom, fragment: vnode });
                self.insert(vnode.el.get(), vnode, context)?;
                for child in vnode.child_cells() {
                    self.move_vnode(mounted(child)?, context, why)?;
                }
                self.insert(vnode.anchor.get(), vnode, context)
            }
            _ => {
                self.paths |= PatchPaths::MOVE_NODE;
                match why {
                    MoveType::Enter if vnode.kind.is_element() => self.queue_enter(vnode),
                    MoveType::Leave if vnode.kind.is_element() => self.after_leave(vnode),
                    _ => {}
                }
                self.insert(vnode.el.get(), vnode, context)
            }
        }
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
