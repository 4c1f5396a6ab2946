//! Creates and clones vnodes.

use std::cell::Cell;

use crate::counters::count;
use crate::js::{Frame, Function, FunctionKind, Object, ObjectKind, Roles, Value, Vm};
use crate::program::{Expr, ExprKind, Helper, Site, VNodeCall};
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
        let vnode = match (tag, props) {
            // There is nothing to normalise in most components' vnodes.
            (Value::Component(definition), Value::Object(props))
                if props.kind.get() == ObjectKind::Plain
                    && !props.may_have(Roles::CLASS | Roles::STYLE)
                    && children.is_nullish() =>
            {
                self.build_vnode(
                    VNodeType::Component(definition),
                    Some(props),
                    Children::None,
                    flag,
                    &call.site,
                )
            }
            _ => self.create_vnode(tag, props, children, flag, &call.site)?,
        };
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

    /// `createVNode`, without the tracking.
    #[inline(never)]
    pub(crate) fn create_vnode(
        &self,
        tag: Value<'a>,
        props: Value<'a>,
        children: Value<'a>,
        flag: PatchFlag,
        site: &'a Site<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let kind = match tag {
            _ if !tag.is_truthy() => VNodeType::Comment,
            Value::String(tag) => VNodeType::Element(tag),
            Value::Component(definition) => VNodeType::Component(definition),
            Value::Function(function) => VNodeType::Functional(function),
            Value::Symbol(Helper::Fragment) => VNodeType::Fragment,
            Value::Symbol(Helper::Teleport) => VNodeType::Teleport,
            Value::Symbol(Helper::Suspense) => VNodeType::Suspense,
            Value::Symbol(Helper::CreateTextVNode) => VNodeType::Text,
            Value::Symbol(Helper::CreateCommentVNode) => VNodeType::Comment,
            Value::Symbol(Helper::CreateStaticVNode) => VNodeType::Static,
            Value::Number(_) | Value::Boolean(_) => VNodeType::Invalid(self.arena.alloc(tag)),
            Value::VNode(original) => {
                let clone = self.clone_vnode(original, props_object(props)?)?;
                if children.is_truthy() {
                    self.normalize_children(clone, children)?;
                }
                clone.patch_flag.set(PatchFlag::BAIL);
                return Ok(clone);
            }
            _ => return Err(Failure::unsupported(format_args!("{tag:?} as a component"))),
        };
        let props = props_object(self.guard_reactive_props(props))?;
        let props = props.map(|props| self.normalize_class_and_style(props)).transpose()?;
        let vnode = self.build_vnode(kind, props, Children::None, flag, site);
        if !children.is_nullish() {
            self.normalize_children(vnode, children)?;
        }
        if let VNodeType::Suspense = kind {
            self.normalize_suspense_children(vnode)?;
        }
        Ok(vnode)
    }

    /// A vnode whose props and children are taken as they are.
    pub(crate) fn new_vnode(
        &self,
        kind: VNodeType<'a>,
        props: Option<&'a Object<'a>>,
        children: Children<'a>,
        flag: PatchFlag,
        site: &'a Site<'a>,
    ) -> &'a VNode<'a> {
        self.build_vnode(kind, props, children, flag, site)
    }

    #[inline(always)]
    fn build_vnode(
        &self,
        kind: VNodeType<'a>,
        props: Option<&'a Object<'a>>,
        children: Children<'a>,
        flag: PatchFlag,
        site: &'a Site<'a>,
    ) -> &'a VNode<'a> {
        count(&self.counters.created);
        let vnode = self.arena.alloc_with(|| VNode {
            kind,
            key: Value::Null,
            props: Cell::new(props),
            children: Cell::new(children),
            dynamic_children: Cell::new(None),
            patch_flag: Cell::new(flag),
            el: Cell::new(None),
            anchor: Cell::new(None),
            component: Cell::new(None),
            site,
            ctx: self.rendering.get(),
            extras: Cell::new(None),
        });
        if let Some(props) = props.filter(|props| props.may_have(Roles::KEY | Roles::REF)) {
            vnode.key = key_in(props);
            if props.may_have(Roles::REF) {
                self.set_ref(vnode, props);
            }
        }
        vnode
    }

    #[cold]
    fn set_ref(&self, vnode: &VNode<'a>, props: &Object<'a>) {
        let reference = props.by_role(Roles::REF);
        if !reference.is_nullish() {
            vnode.change_extras(self.arena, |extras| extras.reference = Some(reference));
        }
    }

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
            clone.key = key_in(props);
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
    #[inline]
    pub(crate) fn clone_if_mounted(&self, vnode: &'a VNode<'a>) -> &'a VNode<'a> {
        if vnode.is_new() || vnode.extra(|extras| extras.memo.is_some()) {
            vnode
        } else {
            self.copy_vnode(vnode)
        }
    }

    /// `normalizeVNode`.
    #[inline(always)]
    pub(crate) fn normalize_vnode(&self, child: Value<'a>) -> Eval<&'a VNode<'a>> {
        match child {
            Value::VNode(vnode) => Ok(self.clone_if_mounted(vnode)),
            _ => self.wrap_in_vnode(child),
        }
    }

    #[inline(never)]
    fn wrap_in_vnode(&self, child: Value<'a>) -> Eval<&'a VNode<'a>> {
        let (kind, children) = match child {
            Value::Undefined | Value::Null | Value::Boolean(_) => {
                (VNodeType::Comment, Children::None)
            }
            Value::Array(array) => (VNodeType::Fragment, Children::Array(self.copy_array(array))),
            _ => (VNodeType::Text, Children::Text(self.to_text(child)?)),
        };
        Ok(self.new_vnode(kind, None, children, PatchFlag::default(), Site::NONE))
    }

    fn normalize_children(&self, vnode: &'a VNode<'a>, children: Value<'a>) -> Eval<()> {
        let is_teleport = matches!(vnode.kind, VNodeType::Teleport);
        let takes_no_slots = vnode.kind.is_element() || is_teleport;
        let normalized = match children {
            Value::Undefined | Value::Null => Children::None,
            Value::Array(array) => Children::Array(array),
            Value::Object(_) | Value::Function(_) if takes_no_slots => {
                let slot = children.as_object().map_or(children, |slots| slots.get("default"));
                if !slot.is_truthy() {
                    return Ok(());
                }
                if self.has_hints()
                    && matches!(
                        slot,
                        Value::Function(Function { kind: FunctionKind::KeyedSlot(_), .. })
                    )
                {
                    self.report(IncidentKind::ConditionalSlotOnElement, vnode.site.location, None);
                }
                return self.nested(|| {
                    self.normalize_children(vnode, self.call_with_tracking(slot, &[])?)
                });
            }
            Value::Object(slots) => {
                self.resolve_forwarded_slots(vnode, slots);
                Children::Slots(slots)
            }
            Value::Function(_) => {
                let slots = self.object();
                slots.set(self.arena, "default", children);
                Children::Slots(slots)
            }
            Value::VNode(_) => {
                return Err(Failure::unsupported("a vnode in place of an array of children"));
            }
            _ if is_teleport => {
                let text = Value::String(self.to_text(children)?);
                Children::Array(self.array(&[Value::VNode(self.normalize_vnode(text)?)]))
            }
            _ => Children::Text(self.to_text(children)?),
        };
        vnode.children.set(normalized);
        Ok(())
    }
}

#[inline(always)]
fn key_in<'a>(props: &Object<'a>) -> Value<'a> {
    match props.by_role(Roles::KEY) {
        Value::Undefined => Value::Null,
        key => key,
    }
}

#[inline(always)]
fn props_object(props: Value<'_>) -> Eval<Option<&Object<'_>>> {
    props
        .as_object()
        .map_or_else(|| refuse_unless_falsy(props).map(|()| None), |props| Ok(Some(props)))
}

#[inline(never)]
fn refuse_unless_falsy(props: Value<'_>) -> Eval<()> {
    if props.is_truthy() {
        return Err(Failure::unsupported(format_args!("{props:?} as the props of a vnode")));
    }
    Ok(())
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
