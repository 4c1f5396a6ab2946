//! The functions that every template of a scenario can call.

use blocktree_runtime::Eval;
use blocktree_runtime::js::{Native, Roles, Value, Vm, write_descriptions};

static SHOW: Native = Native { name: "$show", call: Some(show) };
static STAND_IN: Native = Native { name: "$standIn", call: Some(stand_in) };

/// Each with its name.
pub(crate) fn global_properties<'a>() -> [(&'a str, Value<'a>); 2] {
    [&SHOW, &STAND_IN].map(|function| (function.name, Value::Native(function)))
}

fn show<'a>(vm: &Vm<'a>, _: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
    vm.with_buffer(|text| {
        write_descriptions(text, [arguments.first().copied().unwrap_or_default()]);
        vm.check_string_length(text.len())?;
        Ok(vm.string(vm.arena().alloc_str(text)))
    })
}

fn stand_in<'a>(vm: &Vm<'a>, this: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
    let (arena, kept, described) = (vm.arena(), vm.object(), vm.object());
    vm.for_each_entry(arguments.first().copied().unwrap_or_default(), |key, value| {
        let is_callable = value.is_function()
            || value.as_array().is_some_and(|array| array.iter().any(Value::is_function));
        let is_listener = is_callable && key.is(Roles::LISTENER);
        if is_listener && key.text().contains(':') {
            kept.set(arena, &*arena.alloc_str(&key.text().replace(':', "-")), value);
        } else if is_listener || key.is(Roles::CLASS | Roles::STYLE) {
            kept.set(arena, key, value);
        } else if !(key.is(Roles::LISTENER) && value.is_nullish()) {
            // A missing listener does what a cached handler does whose method is missing: nothing.
            described.set(arena, key, value);
        }
        Ok(())
    })?;
    kept.set(arena, "props", show(vm, this, &[Value::Object(described)])?);
    Ok(Value::Object(kept))
}
