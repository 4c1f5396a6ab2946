//! Assignments to an element's properties.

use super::property_table::{self, OutOfRange, Property, Setter};
use super::{Control, Dom};
use crate::js::{Value, Vm, to_int32};
use crate::{Eval, Failure, NodeId};

impl<'a> Dom<'a> {
    /// What the DOM itself defines under `name` for this element.
    pub(super) fn property(&self, element: NodeId, name: &str) -> Option<&'static Property> {
        property_table::find(self.tag(element), self.namespace(element), name)
    }

    /// A property that was set and that no attribute reflects.
    pub(super) fn field(&self, element: NodeId, name: &str) -> Option<Value<'a>> {
        self.node(element).extras?.fields.own(name)
    }

    /// Whether `element` has been given a property of this name that the DOM does not define.
    pub fn has_expando(&self, element: NodeId, name: &str) -> bool {
        self.field(element, name).is_some() && self.property(element, name).is_none()
    }

    pub(super) fn set_field(&mut self, element: NodeId, name: &'a str, value: Value<'a>) {
        self.extras(element).fields.set(self.arena, name, value);
    }

    /// `element[name] = value`, in strict mode.
    pub(super) fn set_property(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        let Some(property) = self.property(element, name) else {
            self.set_field(element, name, value);
            return Ok(());
        };
        let attribute = match property.setter {
            Setter::String => Some(vm.to_text(value)?),
            Setter::Nullable if value.is_nullish() => None,
            Setter::Nullable => Some(vm.to_text(value)?),
            Setter::Boolean => value.is_truthy().then_some(&""),
            Setter::Number { is_integer, zero, negative } => {
                let number = vm.to_number(value)?;
                let number = if is_integer { to_int32(number).into() } else { number };
                if !number.is_finite() {
                    return Err(Failure::type_error(format_args!(
                        "`{name}` takes only a finite number"
                    )));
                }
                match if number > 0.0 {
                    OutOfRange::Same
                } else if number == 0.0 {
                    zero
                } else {
                    negative
                } {
                    OutOfRange::Same => Some(vm.text(vm.number_to_string(number))),
                    OutOfRange::Becomes(text) => Some(vm.text(text)),
                    OutOfRange::Skip => {
                        return Err(Failure::throw(
                            "IndexSizeError",
                            format_args!("`{name}` is out of range"),
                        ));
                    }
                }
            }
            Setter::Text => {
                return vm.to_string(value).map(|text| self.set_element_text(element, text));
            }
            Setter::Field | Setter::Handler => {
                return self.set_live_property(vm, element, name, property, value);
            }
            Setter::Special => return self.set_special_property(vm, element, name, value),
            Setter::ReadOnly => {
                return Err(Failure::type_error(format_args!("`{name}` has only a getter")));
            }
        };
        self.write_attribute(element, &property.attribute, attribute);
        Ok(())
    }

    fn set_live_property(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        name: &'a str,
        property: &Property,
        value: Value<'a>,
    ) -> Eval<()> {
        let value = match property.type_of {
            "string" => Value::String(vm.to_text(value)?),
            "number" => Value::from(vm.to_number(value)?),
            "boolean" => Value::from(value.is_truthy()),
            _ if property.setter == Setter::Handler && value.is_primitive() => Value::Null,
            _ => value,
        };
        match (self.node(element).control, name, value) {
            (Control::Input, "value", Value::String(text)) => {
                self.set_input_value(element, text)?
            }
            (Control::TextArea, "value", Value::String(text)) => {
                self.control(element).value.set(text);
                self.control(element).value_is_dirty.set(true);
            }
            (Control::Select, "value", Value::String(text)) => {
                self.choose_options(element, |dom, _, option| {
                    dom.control_value(option).as_deref() == Some(text)
                });
            }
            (Control::Select, "selectedIndex", Value::Number(chosen)) => {
                self.choose_options(element, |_, index, _| {
                    usize::try_from(to_int32(chosen.get())) == Ok(index)
                });
            }
            (Control::Input, "checked", _) | (Control::Option, "selected", _) => {
                self.set_on(element, value.is_truthy())
            }
            _ => self.set_field(element, name, value),
        }
        Ok(())
    }

    fn set_special_property(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        match name {
            "innerHTML" => self.set_inner_html(element, vm.to_string(value)?)?,
            "type" => {
                let asked = vm.to_string(value)?;
                let known =
                    ["button", "reset"].into_iter().find(|known| known.eq_ignore_ascii_case(asked));
                self.set_attribute(element, name, known.unwrap_or("submit"));
            }
            "draggable" => {
                self.set_attribute(element, name, if value.is_truthy() { "true" } else { "false" })
            }
            "translate" => {
                self.set_attribute(element, name, if value.is_truthy() { "yes" } else { "no" })
            }
            _ => {
                return Err(Failure::unsupported(format_args!(
                    "setting `{name}` on a <{}>",
                    self.tag(element)
                )));
            }
        }
        Ok(())
    }
}
