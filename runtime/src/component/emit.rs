//! Component events.

use blocktree_compiler::shared::{camelize, hyphenate, to_handler_key};

use super::{Definition, Instance};
use crate::js::{Key, Roles, Value, Vm};
use crate::{Eval, Failure};

impl Definition<'_> {
    /// Whether the prop `key` listens to an event that the component declares.
    pub fn is_emit_listener(&self, key: &Key<'_>) -> bool {
        key.is(Roles::LISTENER)
            && !self.emits.is_empty()
            && self.declares(&key.text()["on".len()..])
    }

    /// Whether it declares the event that a listener's name ends with.
    fn declares(&self, event: &str) -> bool {
        let event = event.strip_suffix("Once").filter(|event| !event.is_empty()).unwrap_or(event);
        let (first, rest) = event.split_at(event.ceil_char_boundary(1));
        let is_declared = |name: &str| self.emits.contains(&name);
        is_declared(&(first.to_lowercase() + rest))
            || is_declared(&hyphenate(event))
            || is_declared(event)
    }
}

impl<'a> Vm<'a> {
    /// `$emit(event, ...arguments)`.
    pub(crate) fn emit(&self, instance: &'a Instance<'a>, arguments: &[Value<'a>]) -> Eval<()> {
        let Some((&Value::String(event), arguments)) = arguments.split_first() else {
            return Err(Failure::type_error("the name of an event must be a string"));
        };
        self.log(format_args!("emits {event} with {arguments:?}"));
        let vnode = instance.vnode.get();
        let mut keys =
            vec![to_handler_key(event).to_string(), to_handler_key(&camelize(event)).to_string()];
        if let Some(model) = event.strip_prefix("update:") {
            keys.push(to_handler_key(&hyphenate(event)).to_string());
            let model = if matches!(model, "modelValue" | "model-value") { "model" } else { model };
            if let modifiers @ Value::Object(_) = vnode.prop(format!("{model}Modifiers").as_str()) {
                self.log(format_args!("with {modifiers:?}"));
            }
        }
        let key = keys
            .iter()
            .find(|key| vnode.prop(key.as_str()).is_truthy())
            .unwrap_or(&keys[keys.len() - 1]);
        self.call_handlers(vnode.prop(key.as_str()), arguments)?;
        self.call_handlers(vnode.prop(format!("{key}Once").as_str()), arguments)
    }
}
