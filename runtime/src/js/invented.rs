//! The functions that a scenario supplies, as `docs/scenarios.md` defines them.

use std::cell::RefCell;
use std::fmt::Write;

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::{Array, Function, FunctionKind, Map, Native, Object, Roles, Value, Vm, describe};
use crate::Eval;

/// Longer arguments are shown as their hash.
const MAX_ARGUMENTS_TEXT: usize = 40;

/// A pure function that is given as data.
pub(crate) struct Invented<'a> {
    pub name: &'a str,
    /// The results to pick from. With none, the result is the text of the call.
    pub returns: Option<&'a Array<'a>>,
    pub properties: &'a Object<'a>,
    results: RefCell<Map<'a, Value<'a>>>,
}

impl<'a> Invented<'a> {
    pub fn function(
        arena: &'a Bump,
        name: &'a str,
        returns: Option<&'a Array<'a>>,
        properties: &'a Object<'a>,
    ) -> &'a Function<'a> {
        let results = RefCell::new(Map::with_hasher_in(FxBuildHasher, arena));
        let kind = FunctionKind::Invented(arena.alloc(Self { name, returns, properties, results }));
        arena.alloc(Function { kind, guarded: None.into() })
    }
}

impl<'a> Vm<'a> {
    pub(super) fn call_invented(
        &self,
        invented: &Invented<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        if let Value::Object(cases) = invented.properties.get("$for")
            && let Some(case) = arguments.iter().find_map(|argument| cases.own(argument.as_str()?))
        {
            return self.call(case, Value::Undefined, arguments);
        }
        self.with_buffer(|text| self.invent_result(invented, arguments, text))
    }

    fn invent_result(
        &self,
        invented: &Invented<'a>,
        arguments: &[Value<'a>],
        text: &mut String,
    ) -> Eval<Value<'a>> {
        describe::write_list(text, arguments.iter().copied(), 0);
        self.check_string_length(text.len())?;
        self.log(format_args!("calls {}({text})", invented.name));
        if let (Some(name), Some(&first)) =
            (invented.properties.get("$by").as_str(), arguments.first())
        {
            text.clear();
            describe::write(
                text,
                first.as_object().and_then(|row| row.own(name)).unwrap_or(first),
                0,
            );
        }
        let hash = text
            .bytes()
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        if text.len() > MAX_ARGUMENTS_TEXT {
            text.clear();
            write!(text, "#{hash:08x}").expect("a String takes any text");
        }
        if let Some(&result) = invented.results.borrow().get(text.as_str()) {
            return Ok(result);
        }
        let text = self.arena.alloc_str(text);
        let result = match invented.returns {
            Some(returns) => self.fill(
                returns.get((hash >> 16) as usize % returns.len().max(1)).unwrap_or_default(),
                text,
            ),
            None => self.string(self.concat(&[invented.name, "(", text, ")"])?),
        };
        invented.results.borrow_mut().insert(text, result);
        Ok(result)
    }

    /// A copy of `template` with `{args}` replaced. JSON's nesting limit bounds the recursion.
    fn fill(&self, template: Value<'a>, arguments: &str) -> Value<'a> {
        match template {
            Value::String(text) => self.string(self.fill_text(text, arguments)),
            Value::Array(array) => Value::Array(self.fill_array(array, arguments)),
            Value::Object(object) => Value::Object(self.fill_object(object, arguments)),
            Value::Function(function) => Value::Function(self.fill_function(function, arguments)),
            _ => template,
        }
    }

    fn fill_text(&self, text: &'a str, arguments: &str) -> &'a str {
        if text.contains('{') && text.contains("{args}") {
            self.arena.alloc_str(&text.replace("{args}", arguments))
        } else {
            text
        }
    }

    fn fill_array(&self, array: &Array<'a>, arguments: &str) -> &'a Array<'a> {
        Array::of_state(self.arena, array.iter().map(|item| self.fill(item, arguments)))
    }

    fn fill_object(&self, object: &Object<'a>, arguments: &str) -> &'a Object<'a> {
        let entries = object.entries().map(|(key, value)| (key, self.fill(value, arguments)));
        let filled = Object::from_entries(self.arena, entries);
        let fallback = object.fallback().map(|fallback| self.fill_function(fallback, arguments));
        filled.make_state(self.arena, fallback);
        filled
    }

    fn fill_function(&self, function: &'a Function<'a>, arguments: &str) -> &'a Function<'a> {
        let FunctionKind::Invented(invented) = function.kind else { return function };
        Invented::function(
            self.arena,
            self.fill_text(invented.name, arguments),
            invented.returns.map(|returns| self.fill_array(returns, arguments)),
            self.fill_object(invented.properties, arguments),
        )
    }
}

/// `$show(value)`.
pub(crate) static SHOW: Native = Native { name: "$show", call: Some(show) };

fn show<'a>(vm: &Vm<'a>, _: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
    vm.with_buffer(|text| {
        describe::write(text, arguments.first().copied().unwrap_or_default(), 0);
        vm.check_string_length(text.len())?;
        Ok(vm.string(vm.arena.alloc_str(text)))
    })
}

/// `$standIn($attrs)`.
pub(crate) static STAND_IN: Native = Native { name: "$standIn", call: Some(stand_in) };

fn stand_in<'a>(vm: &Vm<'a>, this: Value<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
    let (kept, described) = (vm.object(), vm.object());
    vm.for_each_entry(arguments.first().copied().unwrap_or_default(), |key, value| {
        let is_callable = value.is_function()
            || value.as_array().is_some_and(|array| array.iter().any(Value::is_function));
        let is_listener = is_callable && key.is(Roles::LISTENER);
        if is_listener && key.text().contains(':') {
            kept.set(vm.arena, &*vm.arena.alloc_str(&key.text().replace(':', "-")), value);
        } else if is_listener || key.is(Roles::CLASS | Roles::STYLE) {
            kept.set(vm.arena, key, value);
        } else {
            described.set(vm.arena, key, value);
        }
        Ok(())
    })?;
    kept.set(vm.arena, "props", show(vm, this, &[Value::Object(described)])?);
    Ok(Value::Object(kept))
}
