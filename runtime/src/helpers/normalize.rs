//! Normalises and merges props.

use blocktree_compiler::shared::{is_model_listener, is_on, parse_string_style};
use smallvec::SmallVec;

use crate::js::{Object, ObjectKind, Value, Vm};
use crate::{Eval, IncidentKind, Location};

impl<'a> Vm<'a> {
    pub(crate) fn normalize_style(&self, value: Value<'a>) -> Eval<Value<'a>> {
        let Value::Array(items) = value else {
            return Ok(if value.is_object() || value.as_str().is_some() {
                value
            } else {
                Value::Undefined
            });
        };
        let merged = self.object();
        for item in items.iter() {
            if let Value::String(text) = item {
                for (name, value) in parse_string_style(text) {
                    merged.set(
                        self.arena,
                        self.arena.alloc_str(&name),
                        Value::String(self.arena.alloc_str(&value)),
                    );
                }
            } else {
                self.for_each_entry(self.nested(|| self.normalize_style(item))?, |name, value| {
                    merged.set(self.arena, name, value);
                    Ok(())
                })?;
            }
        }
        Ok(Value::Object(merged))
    }

    pub(super) fn normalize_props(&self, props: Value<'a>) -> Eval<Value<'a>> {
        let Value::Object(mut props) = props else {
            return Ok(if props.is_truthy() { props } else { Value::Null });
        };
        props = self.normalize_class_and_style(props)?;
        let style = props.get("style");
        if style.is_truthy() && style.as_str().is_none() && !style.is_object() {
            props = self.with_prop(props, "style", Value::Undefined);
        }
        Ok(Value::Object(props))
    }

    #[inline]
    pub(super) fn normalize_class_and_style(&self, props: &'a Object<'a>) -> Eval<&'a Object<'a>> {
        if props.keys().any(|name| matches!(name, "class" | "style")) {
            self.with_normal_class_and_style(props)
        } else {
            Ok(props)
        }
    }

    fn with_normal_class_and_style(&self, mut props: &'a Object<'a>) -> Eval<&'a Object<'a>> {
        for (name, value) in props.iter() {
            let normalized = match name {
                "class" if value.is_truthy() && value.as_str().is_none() => {
                    Value::String(self.normalize_class(value)?)
                }
                "style" if value.as_array().is_some() => self.normalize_style(value)?,
                _ => continue,
            };
            props = self.with_prop(props, name, normalized);
        }
        Ok(props)
    }

    /// Vue changes `props` in place. An object of the state is copied first, because the lanes share it.
    fn with_prop(&self, props: &'a Object<'a>, name: &'a str, value: Value<'a>) -> &'a Object<'a> {
        let props = if let ObjectKind::State(_) = props.kind.get() {
            props.copy(self.arena)
        } else {
            props
        };
        props.set(self.arena, name, value);
        props
    }

    pub(super) fn guard_reactive_props(&self, props: Value<'a>) -> Value<'a> {
        match props {
            Value::Object(object)
                if matches!(object.kind.get(), ObjectKind::Internal | ObjectKind::Slots(_)) =>
            {
                Value::Object(object.copy(self.arena))
            }
            _ if props.is_truthy() => props,
            _ => Value::Null,
        }
    }

    pub(super) fn merge_props(&self, sources: &[Value<'a>]) -> Eval<&'a Object<'a>> {
        let merged = self.object();
        for &source in sources {
            self.for_each_entry(source, |name, incoming| {
                if let Some(value) = self.merge_prop(name, merged, incoming)? {
                    merged.set(self.arena, name, value);
                }
                Ok(())
            })?;
        }
        Ok(merged)
    }

    /// The new value of one prop, if it is to be set.
    fn merge_prop(
        &self,
        name: &str,
        merged: &Object<'a>,
        incoming: Value<'a>,
    ) -> Eval<Option<Value<'a>>> {
        let both = || Value::Array(self.array(&[merged.get(name), incoming]));
        Ok(match name {
            "" => None,
            "class" if merged.get(name).strict_equals(incoming) => None,
            "class" => Some(Value::String(self.normalize_class(both())?)),
            "style" => Some(self.normalize_style(both())?),
            _ if is_on(name) => self.merge_listeners(name, merged.get(name), incoming),
            _ => Some(incoming),
        })
    }

    fn merge_listeners(
        &self,
        name: &str,
        existing: Value<'a>,
        incoming: Value<'a>,
    ) -> Option<Value<'a>> {
        if !incoming.is_truthy() {
            return (incoming.is_nullish() && existing.is_nullish() && !is_model_listener(name))
                .then_some(incoming);
        }
        if !existing.is_truthy() {
            return Some(incoming);
        }
        let items = |value: Value<'a>| -> SmallVec<[Value<'a>; 4]> {
            value
                .as_array()
                .map_or_else(|| [value].into_iter().collect(), |array| array.iter().collect())
        };
        let mut all = items(existing);
        if existing.strict_equals(incoming) || all.contains(&incoming) {
            self.report(IncidentKind::HandlerMerged, Location::NOWHERE, None);
            return None;
        }
        all.extend(items(incoming));
        Some(Value::Array(self.array(&all)))
    }
}
