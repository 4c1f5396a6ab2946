//! From the props that can change to a patch flag.

use super::Purpose;
use crate::ir::{ConstantType, Expr, PatchFlags, Property};
use crate::names::NameMap;
use crate::shared::{is_on, is_reserved_prop};

/// What may differ between two renders of some props.
#[derive(Default)]
pub(super) struct Changes {
    class: bool,
    pub style: bool,
    /// Some other prop changes.
    has_names: bool,
    pub has_unknown_keys: bool,
    /// There is a ref or a vnode hook.
    pub needs_visit: bool,
    pub sets_dom_property: bool,
    /// There is a listener that hydration has no shortcut for.
    has_listener: bool,
}

impl Changes {
    /// Takes account of a prop that a directive gave. `names` gathers the `dynamicProps`.
    pub fn note<'a>(
        &mut self,
        property: &Property<'a>,
        purpose: Purpose,
        names: &mut NameMap<'a, ()>,
    ) {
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
            _ => self.has_names |= names.add(name),
        }
    }

    pub fn flags(&self, purpose: Purpose) -> PatchFlags {
        let mut flags = PatchFlags::FULL_PROPS;
        if !self.has_unknown_keys {
            flags = PatchFlags::empty();
            flags.set(PatchFlags::CLASS, self.class && !purpose.is_component);
            flags.set(PatchFlags::STYLE, self.style && !purpose.is_component);
            flags.set(PatchFlags::PROPS, self.has_names);
            flags.set(PatchFlags::NEED_HYDRATION, self.has_listener);
        }
        if self.sets_dom_property { flags | PatchFlags::NEED_HYDRATION } else { flags }
    }
}
