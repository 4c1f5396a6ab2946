//! Evaluates the calls that make elements, fragments and components, and lets the open block collect them.

use super::create::props_object;
use crate::js::{Frame, Value, Vm};
use crate::program::{Expr, Helper, VNodeCall};
use crate::vnode::{Children, PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// The arguments and the call of `createVNode`, `createBlock`, or one of their two forms for elements.
    pub(crate) fn eval_vnode(
        &self,
        call: &'a VNodeCall<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a VNode<'a>> {
        if let Some(disable_tracking) = call.open_block {
            self.blocks.open(self.arena, disable_tracking);
        }
        let argument = |it: &'a Option<Expr<'a>>| {
            it.as_ref().map_or(Ok(Value::Null), |it| self.eval(it, frame))
        };
        let tag = self.eval(&call.tag, frame)?;
        let (props, children) = (argument(&call.props)?, argument(&call.children)?);
        let flag = PatchFlag(call.patch_flag);
        let vnode = if call.is_element {
            self.new_vnode(
                element_type(tag)?,
                props_object(props)?,
                element_children(children)?,
                flag,
                &call.site,
            )
        } else {
            self.create_vnode(tag, props, children, flag, &call.site)?
        };
        match tag {
            _ if call.is_block => self.blocks.close_into(self.arena, vnode),
            Value::VNode(original) => self.track_clone(original, vnode),
            _ => self.blocks.track(self.arena, vnode),
        }
        Ok(vnode)
    }

    /// A clone of a component takes the original's place in the block.
    fn track_clone(&self, original: &'a VNode<'a>, clone: &'a VNode<'a>) {
        let listed = self
            .blocks
            .collecting()
            .filter(|_| clone.kind.is_component())
            .map(|block| block.vnodes.cells());
        match listed.into_iter().flatten().find(|cell| std::ptr::eq(cell.get(), original)) {
            Some(cell) => cell.set(clone),
            None => self.blocks.push(self.arena, clone),
        }
    }
}

fn element_type(tag: Value<'_>) -> Eval<VNodeType<'_>> {
    match tag {
        Value::String(tag) => Ok(VNodeType::Element(tag)),
        Value::Symbol(Helper::Fragment) => Ok(VNodeType::Fragment),
        _ => Err(Failure::unsupported("an element helper that is given no tag")),
    }
}

fn element_children(children: Value<'_>) -> Eval<Children<'_>> {
    match children {
        Value::Undefined | Value::Null => Ok(Children::None),
        Value::String(text) => Ok(Children::from_text(text)),
        Value::Array(array) => Ok(Children::Array(array)),
        _ => Err(Failure::unsupported("element children that are neither text nor an array")),
    }
}
