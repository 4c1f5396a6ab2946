//! Sets and patches the props of an element. `outer` is the namespace of the element's container.

use super::element::namespace_of;
use super::{Renderer, node_of};
use crate::Namespace;
use crate::counters::count;
use crate::js::{Key, Object, Roles, Value};
use crate::vnode::{Flags, PatchFlag, VNode};
use crate::{Eval, Event};

impl<'a> Renderer<'a> {
    pub(super) fn mount_props(
        &mut self,
        vnode: &VNode<'a>,
        props: &Object<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        for (key, next) in props.entries() {
            if !key.is(Roles::RESERVED | Roles::VALUE) {
                self.patch_prop(vnode, key, Value::Null, next, outer)?;
            }
        }
        match value_prop(props) {
            Some((key, next)) => self.patch_prop(vnode, key, Value::Null, next, outer),
            None => Ok(()),
        }
    }

    pub(super) fn patch_flagged_props(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        flag: PatchFlag,
        outer: Namespace,
    ) -> Eval<()> {
        let site = new.site;
        if flag.has(Flags::CLASS) {
            let previous = old.prop_at(Key::CLASS, site.class_position);
            let next = new.prop_at(Key::CLASS, site.class_position);
            self.patch_if_changed(new, Key::CLASS, previous, next, outer)?;
        }
        if flag.has(Flags::STYLE) {
            count(&self.vm.counters.props_compared);
            let previous = old.prop_at(Key::STYLE, site.style_position);
            let next = new.prop_at(Key::STYLE, site.style_position);
            self.patch_prop(new, Key::STYLE, previous, next, outer)?;
        }
        if flag.has(Flags::PROPS) {
            for (key, position) in site.dynamic_props {
                let (previous, next) = (old.prop_at(key, *position), new.prop_at(key, *position));
                self.patch_if_changed(new, key, previous, next, outer)?;
            }
        }
        Ok(())
    }

    pub(super) fn patch_all_props(
        &mut self,
        old: &VNode<'a>,
        new: &VNode<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        let (old_props, new_props) = (old.props.get(), new.props.get());
        if old_props.map(std::ptr::from_ref) == new_props.map(std::ptr::from_ref) {
            return Ok(());
        }
        if let Some(old_props) = old_props {
            for ((key, previous), position) in old_props.entries().zip(0..) {
                let stays = new_props.is_some_and(|props| props.own_at(key, position).is_some());
                if !stays && !key.is(Roles::RESERVED) {
                    self.patch_prop(new, key, previous, Value::Null, outer)?;
                }
            }
        }
        let Some(new_props) = new_props else { return Ok(()) };
        for ((key, next), position) in new_props.entries().zip(0..) {
            if !key.is(Roles::RESERVED | Roles::VALUE) {
                self.patch_if_changed(new, key, old.prop_at(key, position), next, outer)?;
            }
        }
        match value_prop(new_props) {
            Some((key, next)) => self.patch_if_changed(new, key, old.prop(key), next, outer),
            None => Ok(()),
        }
    }

    /// `value` is always set, because the user may have typed.
    fn patch_if_changed(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        count(&self.vm.counters.props_compared);
        if previous.strict_equals(next) && !key.is(Roles::VALUE) {
            Ok(())
        } else {
            self.patch_prop(vnode, key, previous, next, outer)
        }
    }

    fn patch_prop(
        &mut self,
        vnode: &VNode<'a>,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        outer: Namespace,
    ) -> Eval<()> {
        if key.is(Roles::MODEL_LISTENER) {
            return Ok(());
        }
        count(&self.vm.counters.dom_ops);
        self.vm.spend_on_text(next.as_str().unwrap_or_default())?;
        let element = node_of(vnode.el(), vnode)?;
        self.vm.notify(|| Event::PatchProp {
            dom: &self.dom,
            element,
            name: key.text(),
            value: next,
        });
        let is_svg = namespace_of(vnode, outer) == Namespace::Svg;
        self.dom.patch_prop(&self.vm, element, key, previous, next, is_svg)
    }
}

/// `value` is set after the other props, since `min`, `max` and `type` limit it.
fn value_prop<'a>(props: &Object<'a>) -> Option<(&'a Key<'a>, Value<'a>)> {
    props.may_have(Roles::VALUE).then(|| props.entries().find(|(key, _)| key.is(Roles::VALUE)))?
}
