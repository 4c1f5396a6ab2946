//! Creates vnodes, from the arguments of `createVNode` or from any child.

use std::cell::Cell;

use crate::counters::count;
use crate::js::{Function, FunctionKind, Key, Object, Roles, Value, Vm};
use crate::program::{Helper, Site};
use crate::vnode::{Children, PatchFlag, VNode, VNodeType};
use crate::{Eval, Event, Failure};

impl<'a> Vm<'a> {
    /// `createVNode`, without the tracking.
    pub(crate) fn create_vnode(
        &self,
        tag: Value<'a>,
        props: Value<'a>,
        children: Value<'a>,
        flag: PatchFlag,
        site: &'a Site<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let kind = match tag {
            Value::Component(definition) => VNodeType::Component(definition),
            Value::VNode(original) => return self.create_from(original, props, children),
            _ => self.vnode_type(tag)?,
        };
        let props = props_object(self.guard_reactive_props(props))?;
        let mut props = props.map(|props| self.normalize_class_and_style(props)).transpose()?;
        if let Some(all) = props.filter(|props| props.may_have(Roles::STYLE))
            && let Some(style) = all.get(Key::STYLE).as_object().filter(|it| it.is_reactive())
        {
            props = Some(self.with_prop(all, Key::STYLE, style.copy(self.arena).into()));
        }
        let vnode = self.new_vnode(kind, props, Children::None, flag, site);
        if !children.is_nullish() {
            self.normalize_children(vnode, children)?;
        }
        if let VNodeType::Suspense = kind {
            self.normalize_suspense_children(vnode)?;
        }
        Ok(vnode)
    }

    /// `createVNode` with a vnode for its type, as `<component :is>` allows.
    fn create_from(
        &self,
        original: &'a VNode<'a>,
        props: Value<'a>,
        children: Value<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let clone = self.clone_vnode(original, props_object(props)?)?;
        if children.is_truthy() {
            self.normalize_children(clone, children)?;
        }
        clone.patch_flag.set(PatchFlag::BAIL);
        Ok(clone)
    }

    /// The type that any tag but a component or a vnode stands for.
    fn vnode_type(&self, tag: Value<'a>) -> Eval<VNodeType<'a>> {
        Ok(match tag {
            _ if !tag.is_truthy() => VNodeType::Comment,
            Value::String(tag) => VNodeType::Element(tag),
            Value::Function(function) => VNodeType::Functional(function),
            Value::Object(options) if options.len() == 1 && options.get("render").is_function() => {
                VNodeType::Options(options)
            }
            Value::Symbol(Helper::Fragment) => VNodeType::Fragment,
            Value::Symbol(Helper::Teleport) => VNodeType::Teleport,
            Value::Symbol(Helper::Suspense) => VNodeType::Suspense,
            Value::Symbol(Helper::CreateTextVNode) => VNodeType::Text,
            Value::Symbol(Helper::CreateCommentVNode) => VNodeType::Comment,
            Value::Symbol(Helper::CreateStaticVNode) => VNodeType::Static,
            Value::Number(_) | Value::Boolean(_) => VNodeType::Invalid(self.arena.alloc(tag)),
            _ => return Err(Failure::unsupported(format_args!("{tag:?} as a component"))),
        })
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
        count(&self.counters.created);
        let vnode = self.arena.alloc_with(|| VNode {
            kind,
            key: Cell::new(Value::Null),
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
            vnode.key.set(key_in(props));
            if props.may_have(Roles::REF) {
                self.set_ref(vnode, props);
            }
        }
        vnode
    }

    #[cold]
    pub(super) fn set_ref(&self, vnode: &VNode<'a>, props: &Object<'a>) {
        let reference = props.by_role(Roles::REF);
        if !reference.is_nullish() {
            vnode.change_extras(self.arena, |extras| extras.reference = Some(reference));
        }
    }

    /// `normalizeVNode`.
    pub(crate) fn normalize_vnode(&self, child: Value<'a>) -> Eval<&'a VNode<'a>> {
        let (kind, children) = match child {
            Value::VNode(vnode) => return Ok(self.clone_if_mounted(vnode)),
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
                let is_conditional = matches!(
                    slot,
                    Value::Function(Function { kind: FunctionKind::KeyedSlot(_), .. })
                );
                self.notify(|| Event::SlotAsChildren { vnode, is_conditional });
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

pub(super) fn key_in<'a>(props: &Object<'a>) -> Value<'a> {
    match props.by_role(Roles::KEY) {
        Value::Undefined => Value::Null,
        key => key,
    }
}

pub(super) fn props_object(props: Value<'_>) -> Eval<Option<&Object<'_>>> {
    match props {
        Value::Object(props) => Ok(Some(props)),
        _ if !props.is_truthy() => Ok(None),
        _ => Err(Failure::unsupported(format_args!("{props:?} as the props of a vnode"))),
    }
}
