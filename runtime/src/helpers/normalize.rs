//! Normalises and merges props.

use blocktree_compiler::shared::parse_string_style;
use smallvec::SmallVec;

use crate::js::{Key, Object, ObjectKind, Roles, Value, Vm};
use crate::{Eval, Event};

impl<'a> Vm<'a> {
    pub(crate) fn normalize_style(&self, value: Value<'a>) -> Eval<Value<'a>> {
        // Vue reads a style object while it patches, which counts as part of the render.
        value.proxy().inspect(|proxy| proxy.track());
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
                        &*self.arena.alloc_str(&name),
                        self.string(self.arena.alloc_str(&value)),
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
        let style = props.get(Key::STYLE);
        if style.is_truthy() && matches!(self.normalize_style(style)?, Value::Undefined) {
            props = self.with_prop(props, Key::STYLE, Value::Undefined);
        }
        Ok(Value::Object(props))
    }

    pub(super) fn normalize_class_and_style(
        &self,
        mut props: &'a Object<'a>,
    ) -> Eval<&'a Object<'a>> {
        if !props.may_have(Roles::CLASS | Roles::STYLE) {
            return Ok(props);
        }
        for (key, value) in props.entries() {
            let normalized = match key.roles {
                Roles::CLASS if value.is_truthy() && value.as_str().is_none() => {
                    Value::String(self.normalize_class(value)?)
                }
                Roles::STYLE if value.as_array().is_some() => self.normalize_style(value)?,
                _ => continue,
            };
            props = self.with_prop(props, key, normalized);
        }
        Ok(props)
    }

    /// Vue changes `props` in place. An object of the state is copied first, because pages may share it.
    pub(super) fn with_prop(
        &self,
        props: &'a Object<'a>,
        key: &'a Key<'a>,
        value: Value<'a>,
    ) -> &'a Object<'a> {
        let props =
            if props.kind.get() == ObjectKind::State { props.copy(self.arena) } else { props };
        props.set(self.arena, key, value);
        props
    }

    pub(super) fn guard_reactive_props(&self, props: Value<'a>) -> Value<'a> {
        match props {
            Value::Object(object) if object.is_vues() || object.is_reactive() => {
                Value::Object(object.copy(self.arena))
            }
            _ if props.is_truthy() => props,
            _ => Value::Null,
        }
    }

    pub(super) fn merge_props(&self, sources: &[Value<'a>]) -> Eval<&'a Object<'a>> {
        let merged = self.object();
        let objects = sources.iter().filter_map(|source| source.as_object());
        merged.reserve(self.arena, objects.map(Object::len).sum());
        for &source in sources {
            self.for_each_entry(source, |key, incoming| {
                if let Some(value) = self.merge_prop(key, merged, incoming)? {
                    merged.set(self.arena, key, value);
                }
                Ok(())
            })?;
        }
        Ok(merged)
    }

    /// The new value of one prop, if it is to be set.
    fn merge_prop(
        &self,
        key: &'a Key<'a>,
        merged: &Object<'a>,
        incoming: Value<'a>,
    ) -> Eval<Option<Value<'a>>> {
        let both = || Value::Array(self.array(&[merged.get(key), incoming]));
        Ok(match key.roles {
            _ if key.text().is_empty() => None,
            Roles::CLASS if merged.get(key).strict_equals(incoming) => None,
            Roles::CLASS => Some(Value::String(self.normalize_class(both())?)),
            Roles::STYLE => Some(self.normalize_style(both())?),
            _ if key.is(Roles::LISTENER) => self.merge_listeners(key, merged.get(key), incoming),
            _ => Some(incoming),
        })
    }

    fn merge_listeners(
        &self,
        key: &'a Key<'a>,
        existing: Value<'a>,
        incoming: Value<'a>,
    ) -> Option<Value<'a>> {
        if !incoming.is_truthy() {
            return (incoming.is_nullish()
                && existing.is_nullish()
                && !key.is(Roles::MODEL_LISTENER))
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
            self.notify(|| Event::DuplicateListener);
            return None;
        }
        all.extend(items(incoming));
        Some(Value::Array(self.array(&all)))
    }
}
