//! The helpers of `v-on`.

use blocktree_compiler::shared::to_handler_key;

use crate::js::{Function, FunctionKind, Guard, Value, Vm};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    pub(super) fn to_handlers(&self, source: Value<'a>, preserve_case: bool) -> Eval<Value<'a>> {
        let handlers = self.object();
        self.for_each_entry(source, |event, handler| {
            let key = if preserve_case && event.text().bytes().any(|byte| byte.is_ascii_uppercase())
            {
                self.concat(&["on:", event.text()])?
            } else {
                self.arena.alloc_str(&to_handler_key(event.text()))
            };
            handlers.set(self.arena, key, handler);
            Ok(())
        })?;
        Ok(Value::Object(handlers))
    }

    /// `withKeys`, or else `withModifiers`.
    pub(super) fn guard(
        &self,
        handler: Value<'a>,
        names: Value<'a>,
        on_keys: bool,
    ) -> Eval<Value<'a>> {
        // A handler that Vue's cache would hold is read only when it is called. Without that cache it must not throw here.
        if !handler.is_truthy() && (!on_keys || self.cache.is_some()) {
            return Ok(handler);
        }
        // Vue keeps the guard in a property of the handler.
        if handler.is_primitive() {
            return Err(Failure::type_error(format_args!(
                "Cannot use {handler:?} as a handler with modifiers"
            )));
        }
        let names = self.join(names.as_array().into_iter().flat_map(|names| names.iter()), ".")?;
        let holder =
            if let Value::Function(function) = handler { Some(&function.guarded) } else { None };
        let earlier = holder.and_then(|holder| holder.get());
        let same = std::iter::successors(earlier, |&guarded| as_guard(guarded)?.earlier).find(
            |&guarded| {
                as_guard(guarded)
                    .is_some_and(|guard| guard.on_keys == on_keys && guard.names == names)
            },
        );
        Ok(Value::Function(same.unwrap_or_else(|| {
            let kind =
                FunctionKind::Guarded(self.arena.alloc(Guard { on_keys, names, handler, earlier }));
            let guarded = &*self.arena.alloc(Function { kind, guarded: None.into() });
            holder.inspect(|holder| holder.set(Some(guarded)));
            guarded
        })))
    }
}

fn as_guard<'a>(function: &Function<'a>) -> Option<&'a Guard<'a>> {
    if let FunctionKind::Guarded(guard) = function.kind { Some(guard) } else { None }
}
