//! From the props that can change to a patch flag.

use super::Purpose;
use crate::ir::{ConstantType, Expr, PatchFlags, Property};
use crate::names::NameMap;
use crate::shared::{is_on, is_reserved_prop};
use crate::transform::Context;

/// What may differ between two renders of some props.
pub(super) struct Changes<'a> {
    class: bool,
    pub style: bool,
    names: NameMap<'a, ()>,
    pub has_unknown_keys: bool,
    /// There is a ref or a vnode hook.
    pub needs_visit: bool,
    pub sets_dom_property: bool,
    /// There is a listener that hydration has no shortcut for.
    has_listener: bool,
}

impl<'a> Changes<'a> {
    /// `names` is room to use, whatever it holds.
    pub fn new(mut names: NameMap<'a, ()>) -> Self {
        names.clear();
        Self {
            class: false,
            style: false,
            names,
            has_unknown_keys: false,
            needs_visit: false,
            sets_dom_property: false,
            has_listener: false,
        }
    }

    /// Takes account of a prop that a directive gave.
    pub fn note(&mut self, property: &Property<'a>, purpose: Purpose) {
        let Some(name) = property.key.as_static() else {
            self.has_unknown_keys = true;
            return;
        };
        let mut value = &property.value;
        if is_on(name) {
            if is_reserved_prop(name) {
                self.needs_visit = true;
            } else if !purpose.is_component || purpose.is_dynamic_component {
                self.has_listener |=
                    !name.eq_ignore_ascii_case("onclick") && name != "onUpdate:modelValue";
            }
            // A guard such as `withModifiers` is as constant as the listener inside it.
            if let Expr::Call(guard) = value {
                value = guard.arguments.first().unwrap_or(value);
            }
        }
        self.needs_visit |= name == "ref";
        if value.constant_type() > ConstantType::NotConstant {
            return;
        }
        self.class |= name == "class";
        self.style |= name == "style";
        match name {
            "ref" | "key" => {}
            "class" | "style" if !purpose.is_component => {}
            _ => drop(self.names.add(name)),
        }
    }

    pub fn flags(&self, purpose: Purpose) -> PatchFlags {
        let mut flags = PatchFlags::FULL_PROPS;
        if !self.has_unknown_keys {
            flags = PatchFlags::empty();
            flags.set(PatchFlags::CLASS, self.class && !purpose.is_component);
            flags.set(PatchFlags::STYLE, self.style && !purpose.is_component);
            flags.set(PatchFlags::PROPS, !self.names.names().is_empty());
            flags.set(PatchFlags::NEED_HYDRATION, self.has_listener);
        }
        if self.sets_dom_property { flags | PatchFlags::NEED_HYDRATION } else { flags }
    }

    /// The `dynamicProps`.
    pub fn into_names(self, context: &mut Context<'a>) -> &'a [&'a str] {
        let names = context.arena.list(self.names.names().iter().map(|&(name, ())| name));
        context.dynamic_names = self.names;
        names.into_bump_slice()
    }
}
