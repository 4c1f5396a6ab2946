//! How Vue decides whether a prop is a class, a style, a listener, a property or an attribute.

use blocktree_compiler::shared::is_special_boolean_attr;

use super::{Control, Dom, NodeKind};
use crate::js::{AsName, Key, Roles, Value, Vm};
use crate::{Eval, Event, Failure, Namespace, NodeId};

impl<'a> Dom<'a> {
    pub(crate) fn patch_prop(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        is_svg: bool,
    ) -> Eval<()> {
        if key.is(Roles::LISTENER) {
            self.patch_listener(element, key, next);
            return Ok(());
        }
        let name = key.text();
        if !matches!(self.kind(element), NodeKind::Element { .. }) {
            return match name {
                "class" if !is_svg && !next.is_nullish() => Ok(()),
                _ => Err(Failure::type_error(format_args!(
                    "cannot set `{name}` on a node that is no element"
                ))),
            };
        }
        match name.as_bytes() {
            b"class" => self.patch_class(vm, element, next, is_svg),
            b"style" => self.patch_style(vm, element, previous, next),
            [b'.', ..] => self.patch_property(vm, element, &name[1..], next),
            [b'^', ..] => self.patch_plain_attribute(vm, element, &name[1..], next),
            _ if self.should_set_as_property(element, name, next, is_svg) => {
                self.patch_property(vm, element, name, next)
            }
            _ => self.patch_plain_attribute(vm, element, key, next),
        }
    }

    fn patch_class(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        class: Value<'a>,
        is_svg: bool,
    ) -> Eval<()> {
        if class.is_nullish() {
            self.write_attribute(element, Key::CLASS, None);
        } else if !is_svg && self.namespace(element) == Namespace::Svg {
            self.set_property(vm, element, "className", class)?;
        } else {
            self.write_attribute(element, Key::CLASS, Some(vm.to_text(class)?));
        }
        Ok(())
    }

    fn patch_listener(&mut self, element: NodeId, key: &'a Key<'a>, handler: Value<'a>) {
        if !handler.is_truthy() {
            self.node(element).extras.inspect(|extras| extras.listeners.remove(key));
        } else if !key.is(Roles::MODEL_LISTENER)
            && matches!(self.kind(element), NodeKind::Element { .. })
        {
            self.extras(element).listeners.set(self.arena, key, handler);
        }
    }

    fn should_set_as_property(
        &self,
        element: NodeId,
        key: &str,
        value: Value<'a>,
        is_svg: bool,
    ) -> bool {
        let is_native_listener = matches!(key.as_bytes(), [b'o', b'n', b'a'..=b'z', ..]);
        let exists = || self.property(element, key).is_some() || self.field(element, key).is_some();
        if is_svg {
            return matches!(key, "innerHTML" | "textContent")
                || (is_native_listener && value.is_function() && exists());
        }
        match (key, self.tag(element)) {
            // These properties are read-only, or would take "false" or "50%" for something else.
            ("spellcheck" | "draggable" | "translate" | "autocorrect" | "form", _)
            | ("sandbox", "iframe")
            | ("list", "input")
            | ("type", "textarea")
            | ("width" | "height", "img" | "video" | "canvas" | "source") => false,
            _ => !(is_native_listener && value.as_str().is_some()) && exists(),
        }
    }

    fn patch_property(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        key: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        let is_custom = self.tag(element).contains('-');
        match key {
            "innerHTML" | "textContent" if value.is_nullish() => {}
            "innerHTML" | "textContent" => self.set_property(vm, element, key, value)?,
            "value" if !is_custom && !self.is_html(element, "progress") => {
                self.patch_value(vm, element, value)?
            }
            _ => self.patch_other_property(vm, element, key, value)?,
        }
        // Vue sets the attribute too, so that resetting a form brings this state back.
        if !is_custom && matches!(key, "value" | "checked" | "selected") {
            self.patch_attribute(vm, element, key, value, key != "value")?;
        }
        Ok(())
    }

    fn patch_value(&mut self, vm: &Vm<'a>, element: NodeId, value: Value<'a>) -> Eval<()> {
        let control = self.node(element).control;
        let text = match value.is_nullish() {
            true if control == Control::Input && self.input_type(element) == "checkbox" => "on",
            true => "",
            false => vm.to_string(value)?,
        };
        if self.field(element, "_value").is_none()
            || self.control_value(element).as_deref() != Some(text)
        {
            self.set_property(vm, element, "value", vm.string(text))?;
        }
        self.set_field(element, "_value", value);
        Ok(())
    }

    fn patch_other_property(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        key: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        let is_blank = value.is_nullish() || value.as_str() == Some("");
        let type_of = || {
            self.field(element, key)
                .map(Value::type_of)
                .or(self.property(element, key).map(|p| p.type_of))
        };
        let (value, removes_attribute) = match is_blank.then(type_of).flatten() {
            Some("boolean") => (Value::from(!value.is_nullish()), false),
            Some("string") if value.is_nullish() => (Value::String(&""), true),
            Some("number") => (Value::from(0.0), true),
            _ => (value, false),
        };
        match self.set_property(vm, element, key, value) {
            Err(failure) if !failure.is_exception() => return Err(failure),
            Err(_) => vm.notify(|| Event::PropertyThrew { element }),
            Ok(()) => {}
        }
        if removes_attribute { self.assign_attribute(element, key, None) } else { Ok(()) }
    }

    fn patch_plain_attribute(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        key: impl AsName<'a>,
        value: Value<'a>,
    ) -> Eval<()> {
        match key.text() {
            "true-value" => self.set_field(element, "_trueValue", value),
            "false-value" => self.set_field(element, "_falseValue", value),
            _ => {}
        }
        self.patch_attribute(vm, element, key, value, is_special_boolean_attr(key.text()))
    }

    fn patch_attribute(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        name: impl AsName<'a>,
        value: Value<'a>,
        is_boolean: bool,
    ) -> Eval<()> {
        let text = match value {
            _ if is_boolean => (value.is_truthy() || value.as_str() == Some("")).then_some(&""),
            Value::Undefined | Value::Null => None,
            _ => Some(vm.to_text(value)?),
        };
        self.assign_attribute(element, name, text)
    }
}
