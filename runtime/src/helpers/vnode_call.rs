//! Evaluates the calls that make elements, fragments and components, and lets the open block collect them.

use super::create::props_object;
use crate::js::{Frame, Value, Vm};
use crate::program::{Expr, ExprKind, Helper, VNodeCall};
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

impl<'a> Vm<'a> {
    #[inline(always)]
    pub(crate) fn eval_vnode(
        &self,
        call: &'a VNodeCall<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a VNode<'a>> {
        if let Some(disable_tracking) = call.open_block {
            self.blocks.open(self.arena, disable_tracking);
        }
        if call.is_element {
            self.eval_element(call, frame)
        } else {
            self.eval_any_vnode(call, frame)
        }
    }

    /// The arguments and the call of `createElementVNode` or `createElementBlock`.
    #[inline(never)]
    fn eval_element(&self, call: &'a VNodeCall<'a>, frame: &'a Frame<'a>) -> Eval<&'a VNode<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_element(call, frame));
        }
        let kind = match call.tag.kind {
            ExprKind::String(ref tag) => VNodeType::Element(tag),
            _ => element_type(self.eval(&call.tag, frame)?)?,
        };
        let props = match &call.props {
            None => None,
            Some(Expr { kind: ExprKind::Record(record), .. }) => {
                Some(self.eval_record_inline(record, frame)?)
            }
            Some(Expr { kind: ExprKind::Local(hoisted), .. }) => {
                props_object(frame.local(*hoisted).get())?
            }
            Some(props) => props_object(self.eval(props, frame)?)?,
        };
        let children = match &call.children {
            None => Children::None,
            Some(list @ Expr { kind: ExprKind::Array(items), .. }) => {
                Children::Array(list.locates(self.eval_array_inline(items, frame))?)
            }
            Some(text @ Expr { kind: ExprKind::Display(value), .. }) => {
                match text.locates(self.eval_inline(value, frame))? {
                    Value::String(text) => Children::from_text(text),
                    Value::Number(number) if kind.is_element() => Children::Number(number),
                    other => Children::from_text(text.locates(self.to_display_string(other))?),
                }
            }
            Some(other) => element_children(self.eval(other, frame)?)?,
        };
        let vnode = self.build_vnode(kind, props, children, PatchFlag(call.patch_flag), &call.site);
        self.collect(call, vnode);
        Ok(vnode)
    }

    /// The arguments and the call of `createVNode` or `createBlock`.
    #[inline(never)]
    fn eval_any_vnode(&self, call: &'a VNodeCall<'a>, frame: &'a Frame<'a>) -> Eval<&'a VNode<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_any_vnode(call, frame));
        }
        let tag = self.eval_inline(&call.tag, frame)?;
        let props = match &call.props {
            None => Value::Null,
            Some(Expr { kind: ExprKind::Record(record), .. }) => {
                Value::Object(self.eval_record_inline(record, frame)?)
            }
            Some(props) => self.eval(props, frame)?,
        };
        let children = match &call.children {
            None => Value::Null,
            Some(children) => self.eval(children, frame)?,
        };
        let flag = PatchFlag(call.patch_flag);
        let vnode = self.create_vnode(tag, props, children, flag, &call.site)?;
        if flag == PatchFlag::of(Flags::NEED_HYDRATION)
            && !call.is_block
            && vnode.kind.is_component()
        {
            self.report(IncidentKind::UntrackedComponent, call.site.location, None);
        }
        match tag {
            Value::VNode(original) if !call.is_block => self.track_clone(original, vnode),
            _ => self.collect(call, vnode),
        }
        Ok(vnode)
    }

    /// Lets the open block collect a new vnode, after that has closed its own.
    #[inline(always)]
    fn collect(&self, call: &VNodeCall<'a>, vnode: &'a VNode<'a>) {
        if call.is_block {
            self.blocks.close_into(self.arena, vnode);
        } else {
            self.blocks.track(self.arena, vnode);
        }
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

#[inline]
fn element_children(children: Value<'_>) -> Eval<Children<'_>> {
    match children {
        Value::Undefined | Value::Null => Ok(Children::None),
        Value::String(text) => Ok(Children::from_text(text)),
        Value::Array(array) => Ok(Children::Array(array)),
        _ => Err(Failure::unsupported("element children that are neither text nor an array")),
    }
}
