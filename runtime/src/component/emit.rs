//! Component events.

use blocktree_compiler::shared::{camelize, hyphenate, is_on, to_handler_key};

use super::{Definition, Instance};
use crate::js::{Value, Vm};
use crate::{Eval, Failure};

impl Definition<'_> {
    /// Whether the prop `key` listens to an event that the component declares.
    pub(crate) fn is_emit_listener(&self, key: &str) -> bool {
        if self.emits.is_empty() || !is_on(key) {
            return false;
        }
        let event = &key[2..];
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
            if let modifiers @ Value::Object(_) = vnode.prop(&format!("{model}Modifiers")) {
                self.log(format_args!("with {modifiers:?}"));
            }
        }
        let key =
            keys.iter().find(|key| vnode.prop(key).is_truthy()).unwrap_or(&keys[keys.len() - 1]);
        self.call_handlers(vnode.prop(key), arguments)?;
        self.call_handlers(vnode.prop(&format!("{key}Once")), arguments)
    }
}
