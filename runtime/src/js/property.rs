//! Reading, writing and listing properties.

use super::object::array_index;
use super::{AsName, FunctionKind, Key, Object, ObjectKind, Value, Vm, builtins};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// `object.name`.
    pub(crate) fn get(&self, object: Value<'a>, name: impl AsName<'a>) -> Eval<Value<'a>> {
        match object.as_object().and_then(|object| object.own(name)) {
            Some(value) => Ok(value),
            None => self.get_other(object, name.text()),
        }
    }

    fn get_other(&self, object: Value<'a>, name: &'a str) -> Eval<Value<'a>> {
        match object {
            Value::Undefined | Value::Null => {
                let what = self.to_string(object)?;
                Err(Failure::type_error(format_args!(
                    "Cannot read properties of {what} (reading '{name}')"
                )))
            }
            Value::Array(array) if name == "length" => Ok(Value::from(array.len())),
            Value::Array(array) if let Some(index) = array_index(name) => {
                Ok(array.get(index).unwrap_or_default())
            }
            Value::Object(inner) => {
                match (builtins::property(self, object, name)?, inner.kind.get()) {
                    (Value::Undefined, ObjectKind::State)
                        if let Some(fallback) = inner.fallback()
                            && !name.starts_with('_')
                            && name != "toJSON" =>
                    {
                        self.unlogged(|| {
                            self.call(
                                Value::Function(fallback),
                                Value::Undefined,
                                &[self.string(name)],
                            )
                        })
                    }
                    (Value::Undefined, ObjectKind::Slots(flag @ 1..)) if name == "_" => {
                        Ok(Value::from(f64::from(flag)))
                    }
                    (inherited, _) => Ok(inherited),
                }
            }
            Value::Function(function)
                if let FunctionKind::Host(function) = function.kind
                    && let Some(value) = function.properties().own(name) =>
            {
                Ok(value)
            }
            // Vue's wrappers take `...args`.
            Value::Function(function)
                if name == "length"
                    && matches!(
                        function.kind,
                        FunctionKind::Slot(_) | FunctionKind::KeyedSlot(_)
                    ) =>
            {
                Ok(Value::from(0.0))
            }
            Value::Instance(instance) => {
                self.read_context(instance, self.app.binding(instance.definition, name))
            }
            Value::VNode(vnode) => vnode.property(name),
            Value::Opaque(path) => Ok(Value::Opaque(self.text(self.concat(&[path, ".", name])?))),
            Value::Component(_) | Value::Symbol(_) | Value::Directive(_) => {
                Err(Failure::unsupported(format_args!(
                    "the property `{name}` of one of Vue's own objects"
                )))
            }
            _ => builtins::property(self, object, name),
        }
    }

    /// `object[key]`.
    pub(crate) fn get_computed(&self, object: Value<'a>, key: Value<'a>) -> Eval<Value<'a>> {
        if let (Value::Array(array), Some(number)) = (object, key.as_number())
            && number as usize as f64 == number
        {
            return Ok(array.get(number as usize).unwrap_or_default());
        }
        self.get(object, self.to_string(key)?)
    }

    /// `object.name = value`.
    pub(crate) fn set(&self, object: Value<'a>, name: &'a str, value: Value<'a>) -> Eval<()> {
        match object {
            Value::Object(inner) => {
                // Vue ignores an assignment that changes nothing, on which a watcher may count.
                if inner.proxy().is_none()
                    || !inner.own(name).is_some_and(|old| old.same_value(value))
                {
                    self.before_assignment(inner, name, value)?;
                    inner.set(self.arena, name, value);
                }
            }
            Value::Array(array) if let Some(index) = array_index(name) => {
                self.before_change(object, &[value])?;
                self.lengthen(array, index)?;
                if index == array.len() {
                    array.push(self.arena, value);
                }
                array.cells()[index].set(value);
            }
            Value::Array(array) if name == "length" => {
                let length = array_index(self.number_to_string(self.to_number(value)?));
                let length =
                    length.ok_or_else(|| Failure::throw("RangeError", "Invalid array length"))?;
                self.before_change(object, &[])?;
                self.lengthen(array, length)?;
                array.truncate(length);
            }
            Value::VNode(vnode) => self.set_cache_field(vnode, name, value)?,
            Value::Instance(instance) => self.write_context(instance, name, value)?,
            Value::Opaque(path) => self.log_assignment(self.concat(&[path, ".", name])?, value)?,
            _ if object.is_primitive() => {
                return Err(Failure::type_error(format_args!(
                    "Cannot set property '{name}' of {object:?}"
                )));
            }
            _ => return Err(Failure::unsupported(format_args!("setting `{name}` on {object:?}"))),
        }
        Ok(())
    }

    /// Fills an array with holes up to `length`.
    pub(crate) fn lengthen(&self, array: &super::Array<'a>, length: usize) -> Eval<()> {
        if length > array.len() {
            self.check_array_length(length)?;
            array.set_has_holes(self.arena, true);
            (array.len()..length).for_each(|_| array.push(self.arena, Value::Undefined));
        }
        Ok(())
    }

    /// `delete object.name`.
    pub(super) fn delete(&self, object: Value<'a>, name: &'a str) -> Eval<()> {
        match object {
            Value::Object(inner) => self.before_change(object, &[]).map(|()| inner.remove(name)),
            Value::Undefined | Value::Null => {
                Err(Failure::type_error("Cannot convert undefined or null to object"))
            }
            _ => Err(Failure::unsupported("`delete` on anything but a plain object")),
        }
    }

    /// `key in object`.
    pub(super) fn has_property(&self, object: Value<'a>, key: Value<'a>) -> Eval<bool> {
        let name = self.to_string(key)?;
        let is_own = match object {
            Value::Object(object) => object.has(name),
            Value::Array(array) => {
                name == "length" || array_index(name).unwrap_or(usize::MAX) < array.dense()?.len()
            }
            Value::Opaque(_) => true,
            _ if object.is_primitive() => {
                return Err(Failure::type_error(format_args!(
                    "Cannot use 'in' operator to search for '{name}'"
                )));
            }
            _ => return Err(Failure::unsupported(format_args!("`in` on {object:?}"))),
        };
        Ok(is_own || !builtins::property(self, object, name)?.is_nullish())
    }

    /// Visits what `for … in` and `Object.entries` list.
    pub fn for_each_entry(
        &self,
        object: Value<'a>,
        mut visit: impl FnMut(&'a Key<'a>, Value<'a>) -> Eval<()>,
    ) -> Eval<()> {
        let mut indexed = |items: &mut dyn Iterator<Item = Value<'a>>| {
            items.enumerate().try_for_each(|(index, item)| {
                visit(self.number_to_string(index as f64).to_key(self.arena), item)
            })
        };
        match object {
            Value::Array(array) => {
                indexed(&mut array.dense()?.iter())?;
                array
                    .traits()
                    .properties
                    .into_iter()
                    .flat_map(Object::entries)
                    .try_for_each(|(key, value)| visit(key, value))
            }
            Value::String(text) => indexed(&mut self.code_units(text)?),
            Value::Object(object) => {
                object.entries().try_for_each(|(key, value)| visit(key, value))
            }
            Value::Function(function) if let FunctionKind::Host(function) = function.kind => {
                function.properties().entries().try_for_each(|(key, value)| visit(key, value))
            }
            Value::VNode(_)
            | Value::Component(_)
            | Value::Instance(_)
            | Value::Symbol(_)
            | Value::Directive(_) => {
                Err(Failure::unsupported("listing the properties of one of Vue's own objects"))
            }
            _ => Ok(()),
        }
    }

    /// Visits what `for … of` and a spread give.
    pub(crate) fn iterate(
        &self,
        iterable: Value<'a>,
        mut visit: impl FnMut(Value<'a>) -> Eval<()>,
    ) -> Eval<()> {
        match iterable {
            Value::Array(array) => array.iter().try_for_each(visit),
            Value::String(text) => self.characters(text)?.try_for_each(visit),
            Value::Collection(collection) => collection.iterate(self, visit),
            // Its items are unknown, so it stands for them all.
            Value::Opaque(path) => visit(Value::Opaque(self.text(self.concat(&["...", path])?))),
            _ => Err(Failure::type_error(format_args!("{iterable:?} is not iterable"))),
        }
    }

    fn characters(&self, text: &'a str) -> Eval<impl Iterator<Item = Value<'a>>> {
        self.check_array_length(text.chars().count())?;
        Ok(text.split_inclusive(|_| true).map(|character| self.string(character)))
    }

    /// Each UTF-16 unit of `text` as a string.
    pub(crate) fn code_units(&self, text: &'a str) -> Eval<impl Iterator<Item = Value<'a>>> {
        if text.chars().any(|c| c.len_utf16() > 1) {
            return Err(Failure::unsupported("half of a surrogate pair"));
        }
        self.characters(text)
    }
}
