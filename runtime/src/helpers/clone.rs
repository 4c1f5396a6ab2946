//! Clones vnodes.

use super::create::key_in;
use crate::Eval;
use crate::counters::count;
use crate::js::{Object, Roles, Value, Vm};
use crate::vnode::{Flags, PatchFlag, VNode};

impl<'a> Vm<'a> {
    /// `cloneVNode`. The clone shares the original's children and DOM nodes.
    pub(crate) fn clone_vnode(
        &self,
        vnode: &'a VNode<'a>,
        extra_props: Option<&'a Object<'a>>,
    ) -> Eval<&'a VNode<'a>> {
        let clone = self.copy_vnode(vnode);
        if let Some(extra_props) = extra_props {
            let props = self.merge_props(&[
                vnode.props.get().map_or(Value::Null, Value::Object),
                Value::Object(extra_props),
            ])?;
            clone.props.set(Some(props));
            clone.key.set(key_in(props));
            if extra_props.may_have(Roles::REF) {
                self.set_ref(clone, extra_props);
            }
            if !vnode.kind.is_fragment() {
                let flag = Some(vnode.patch_flag.get())
                    .filter(|&flag| flag != PatchFlag::CACHED)
                    .unwrap_or_default();
                clone.patch_flag.set(flag.with(Flags::FULL_PROPS));
            }
        }
        Ok(clone)
    }

    fn copy_vnode(&self, vnode: &'a VNode<'a>) -> &'a mut VNode<'a> {
        count(&self.counters.created);
        let copy = self.arena.alloc_with(|| vnode.clone());
        if vnode.extra(|extras| extras.memo.is_some() || extras.suspense_content.is_some()) {
            copy.change_extras(self.arena, |extras| {
                extras.memo = None;
                extras.suspense_content =
                    extras.suspense_content.map(|content| &*self.copy_vnode(content));
            });
        }
        copy
    }

    /// `cloneIfMounted`: a vnode that may be in use elsewhere is cloned before it is given a DOM node.
    pub(crate) fn clone_if_mounted(&self, vnode: &'a VNode<'a>) -> &'a VNode<'a> {
        if vnode.is_new() || vnode.extra(|extras| extras.memo.is_some()) {
            vnode
        } else {
            self.copy_vnode(vnode)
        }
    }
}
