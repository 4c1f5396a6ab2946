//! Creates and clones vnodes.

use std::cell::Cell;

use crate::counters::count;
use crate::js::{Frame, Function, FunctionKind, Object, Value, Vm};
use crate::program::{Expr, ExprKind, Helper, Site, VNodeCall};
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Failure, IncidentKind};

impl<'a> Vm<'a> {
    #[inline(never)]
    pub(crate) fn eval_vnode(
        &self,
        call: &'a VNodeCall<'a>,
        frame: &'a Frame<'a>,
    ) -> Eval<&'a VNode<'a>> {
        if self.stack.is_low() {
            return self.deeper(|| self.eval_vnode(call, frame));
        }
        if let Some(disable_tracking) = call.open_block {
            self.blocks.open(self.arena, disable_tracking);
        }
        if !call.is_element {
            return self.eval_any_vnode(call, frame);
        }
        let kind = match call.tag.kind {
            ExprKind::String(tag) => VNodeType::Element(tag),
            _ => element_type(self.eval(&call.tag, frame)?)?,
        };
        let props = match &call.props {
            None => None,
            Some(Expr { kind: ExprKind::Record(fields), .. }) => {
                Some(self.eval_record(fields, frame)?)
            }
            Some(props) => props_object(self.eval(props, frame)?)?,
        };
        let children = match &call.children {
            None => Children::None,
            Some(list @ Expr { kind: ExprKind::Array(items), .. }) => {
                Children::Array(list.locates(self.eval_array(items, frame))?)
            }
            Some(text) if let Some(text) = self.eval_if_text(text, frame) => {
                Children::from_text(text?)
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
        let tag = self.eval(&call.tag, frame)?;
        let props = match &call.props {
            None => Value::Null,
            Some(Expr { kind: ExprKind::Record(fields), .. }) => {
                Value::Object(self.eval_record(fields, frame)?)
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

    /// `createVNode`, without the tracking.
    #[inline]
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
        if let Some(props) = props {
            for (name, value) in props.iter() {
                match name {
                    "key" if !value.is_nullish() => vnode.key = value,
                    "ref" if !value.is_nullish() => self.set_ref(vnode, props),
                    _ => {}
                }
            }
        }
        vnode
    }

    #[cold]
    fn set_ref(&self, vnode: &VNode<'a>, props: &Object<'a>) {
        vnode.change_extras(self.arena, |extras| extras.reference = props.own("ref"));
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
            clone.key =
                Some(props.get("key")).filter(|key| !key.is_nullish()).unwrap_or(Value::Null);
            if !extra_props.get("ref").is_nullish() {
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
        let is_new = vnode.el.get().is_none() && vnode.patch_flag.get() != PatchFlag::CACHED;
        if is_new || vnode.extra(|extras| extras.memo.is_some()) {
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
            _ => (VNodeType::Text, Children::Text(self.to_string(child)?)),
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
                let text = Value::String(self.to_string(children)?);
                Children::Array(self.array(&[Value::VNode(self.normalize_vnode(text)?)]))
            }
            _ => Children::Text(self.to_string(children)?),
        };
        vnode.children.set(normalized);
        Ok(())
    }
}

#[inline]
fn props_object(props: Value<'_>) -> Eval<Option<&Object<'_>>> {
    match props {
        Value::Object(props) => Ok(Some(props)),
        _ if !props.is_truthy() => Ok(None),
        _ => Err(no_props(props)),
    }
}

#[cold]
fn no_props(value: Value<'_>) -> Box<Failure> {
    Failure::unsupported(format_args!("{value:?} as the props of a vnode"))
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
