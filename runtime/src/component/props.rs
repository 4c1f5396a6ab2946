//! Sorts what a parent passes into props and attributes, and decides whether a child must render.

use blocktree_compiler::shared::{camelize, hyphenate};

use super::{Definition, Instance};
use crate::counters::count;
use crate::js::{AsName, Key, Object, Roles, Value, Vm};
use crate::vnode::{Children, Flags, VNode};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// Sets every prop and attribute that `passed` names. Returns whether an attribute changed.
    pub(crate) fn set_full_props(
        &self,
        instance: &Instance<'a>,
        passed: Option<&Object<'a>>,
    ) -> bool {
        let mut attrs_changed = false;
        for (key, value) in passed
            .iter()
            .flat_map(|passed| passed.entries())
            .filter(|(key, _)| !key.is(Roles::RESERVED))
        {
            if let Some(index) = instance.declared_prop(key) {
                self.set_prop(instance, index, Some(value));
            } else if !instance.definition.is_emit_listener(key)
                && !instance.attrs.own(key).is_some_and(|old| old.strict_equals(value))
            {
                instance.attrs.set(self.arena, key, value);
                attrs_changed = true;
            }
        }
        attrs_changed
    }

    /// `$props.name = { default, type }` in a script. The types are the names of constructors.
    pub(super) fn declare_prop(
        &self,
        instance: &Instance<'a>,
        index: usize,
        options: Value<'a>,
    ) -> Eval<()> {
        let all = instance
            .prop_options
            .get_or_init(|| self.arena.alloc_slice_fill_default(instance.props.len()));
        all[index].set(options.as_object());
        let mut passed = instance.first_props.get().into_iter().flat_map(|it| it.entries());
        let passed = passed.rfind(|(key, _)| instance.declared_prop(key) == Some(index));
        self.set_prop(instance, index, passed.map(|(_, value)| value));
        Ok(())
    }

    /// `resolvePropValue`: applies a prop's default, and casts a Boolean one.
    fn set_prop(&self, instance: &Instance<'a>, index: usize, passed: Option<Value<'a>>) {
        let mut value = passed.unwrap_or_default();
        if let Some(options) = instance.prop_options.get().and_then(|all| all[index].get()) {
            let types = || options.get("type").as_array().into_iter().flat_map(|it| it.iter());
            let first =
                types().filter_map(Value::as_str).find(|it| matches!(*it, "Boolean" | "String"));
            if let (Value::Undefined, Some(default)) = (value, options.own("default")) {
                value = default;
            } else if passed.is_none() && types().any(|it| it.as_str() == Some("Boolean")) {
                value = false.into();
            }
            let name = instance.definition.props[index].text;
            if first == Some("Boolean")
                && value.as_str().is_some_and(|it| it.is_empty() || it == hyphenate(name))
            {
                value = true.into();
            }
        }
        self.reactivity.write(&instance.props[index], value);
    }

    pub(crate) fn update_props(
        &self,
        instance: &Instance<'a>,
        previous: &VNode<'a>,
        next: &VNode<'a>,
    ) -> Eval<()> {
        let flag = next.patch_flag.get();
        let attrs_changed =
            if (instance.optimized || flag.0 > 0) && !flag.has_bits(Flags::FULL_PROPS) {
                flag.has_bits(Flags::PROPS) && self.update_dynamic_props(instance, next)?
            } else {
                self.update_all_props(instance, previous, next)
            };
        if attrs_changed {
            self.reactivity.trigger(&instance.attrs_dep);
        }
        Ok(())
    }

    fn update_dynamic_props(&self, instance: &Instance<'a>, vnode: &VNode<'a>) -> Eval<bool> {
        let mut attrs_changed = false;
        for (key, position) in vnode
            .site
            .dynamic_props
            .iter()
            .filter(|(key, _)| !instance.definition.is_emit_listener(key))
        {
            let value = props_of(vnode)?.own_at(key, *position).unwrap_or_default();
            if instance.attrs.has(key) || !instance.is_stateful() {
                if !instance.attrs.get(key).strict_equals(value) {
                    instance.attrs.set(self.arena, key, value);
                    attrs_changed = true;
                }
            } else if let Some(index) = instance.declared_prop(key) {
                self.set_prop(instance, index, Some(value));
            }
        }
        Ok(attrs_changed)
    }

    fn update_all_props(
        &self,
        instance: &Instance<'a>,
        previous: &VNode<'a>,
        next: &VNode<'a>,
    ) -> bool {
        let passed = next.props.get();
        let mut attrs_changed = self.set_full_props(instance, passed);
        for (index, name) in instance.definition.props.iter().enumerate() {
            if is_passed(name, passed) || matches!(instance.props[index].peek(), Value::Undefined) {
                continue;
            }
            let kebab = hyphenate(name.text);
            if !is_passed(&*kebab, passed)
                && [name.text, &*kebab]
                    .into_iter()
                    .any(|key| !matches!(previous.prop(key), Value::Undefined))
            {
                self.set_prop(instance, index, None);
            }
        }
        for (key, _) in instance.attrs.entries().rev().filter(|&(key, _)| !is_passed(key, passed)) {
            instance.attrs.remove(key);
            attrs_changed = true;
        }
        attrs_changed
    }

    pub(crate) fn should_update_component(
        &self,
        definition: &Definition<'a>,
        previous: &VNode<'a>,
        next: &VNode<'a>,
        optimized: bool,
    ) -> Eval<bool> {
        if next.extra(|extras| extras.directives.is_some() || extras.transition.is_some()) {
            return Ok(true);
        }
        let flag = next.patch_flag.get();
        if !optimized || flag.0 < 0 {
            return self.should_update_without_hints(definition, previous, next);
        }
        if flag.has(Flags::DYNAMIC_SLOTS) {
            return Ok(true);
        }
        if flag.has(Flags::FULL_PROPS) {
            let Some(old) = previous.props.get() else { return Ok(next.props.get().is_some()) };
            return self.have_props_changed(definition, old, props_of(next)?);
        }
        if !flag.has(Flags::PROPS) || next.site.dynamic_props.is_empty() {
            return Ok(false);
        }
        let (old, new) = (props_of(previous)?, props_of(next)?);
        for (key, position) in next.site.dynamic_props {
            let old = old.own_at(key, *position).unwrap_or_default();
            let new = new.own_at(key, *position).unwrap_or_default();
            if self.has_prop_changed(definition, key, old, new)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn should_update_without_hints(
        &self,
        definition: &Definition<'a>,
        previous: &VNode<'a>,
        next: &VNode<'a>,
    ) -> Eval<bool> {
        let has_children = |vnode: &VNode<'a>| vnode.children.get().value().is_truthy();
        let is_stable = |slots: &Object| slots.get("$stable").is_truthy();
        let has_stable_slots =
            matches!(next.children.get(), Children::Slots(slots) if is_stable(slots));
        if (has_children(previous) || has_children(next)) && !has_stable_slots {
            return Ok(true);
        }
        match (previous.props.get(), next.props.get()) {
            (Some(old), Some(new)) => {
                Ok(!std::ptr::eq(old, new) && self.have_props_changed(definition, old, new)?)
            }
            (old, new) => Ok(old.is_some() || new.is_some()),
        }
    }

    fn have_props_changed(
        &self,
        definition: &Definition<'a>,
        old: &Object<'a>,
        new: &Object<'a>,
    ) -> Eval<bool> {
        if old.len() != new.len() {
            return Ok(true);
        }
        for (key, value) in new.entries() {
            if old
                .own(key)
                .map_or(Ok(true), |old| self.has_prop_changed(definition, key, old, value))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_prop_changed(
        &self,
        definition: &Definition<'a>,
        key: &Key<'_>,
        old: Value<'a>,
        new: Value<'a>,
    ) -> Eval<bool> {
        count(&self.counters.props_compared);
        let is_same = old.strict_equals(new)
            || (key.is(Roles::STYLE)
                && old.is_object()
                && new.is_object()
                && self.loose_equal(new, old)?);
        Ok(!is_same && !definition.is_emit_listener(key))
    }
}

fn is_passed<'n>(name: impl AsName<'n>, passed: Option<&Object<'_>>) -> bool {
    passed.is_some_and(|passed| passed.has(name))
}

impl Instance<'_> {
    /// The index of the prop that `key` passes, in either spelling.
    pub(super) fn declared_prop(&self, key: &Key<'_>) -> Option<usize> {
        let (definition, name) = (self.definition, key.text());
        let may_differ = || !definition.props.is_empty() && name.as_bytes().contains(&b'-');
        let camelized = || may_differ().then(|| definition.prop_index(&*camelize(name)));
        definition.prop_index(key).or_else(|| camelized().flatten())
    }
}

/// The props of a vnode whose patch flag promises some.
fn props_of<'a>(vnode: &VNode<'a>) -> Eval<&'a Object<'a>> {
    vnode.props.get().ok_or_else(|| {
        Failure::type_error("a component that has no props is patched as if it had some")
    })
}
