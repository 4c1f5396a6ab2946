//! The pure functions that a state gives as data, and the objects that they answer for.

use std::cell::RefCell;
use std::fmt::Write;

use blocktree_runtime::js::{
    Array, AsName, Function, HostFunction, Key, Object, Value, Vm, write_descriptions,
};
use blocktree_runtime::{Bump, Eval};
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

/// Longer arguments are shown as their hash.
const MAX_ARGUMENTS_TEXT: usize = 40;

/// An object with a `$function` key.
struct PureFunction<'a> {
    name: &'a str,
    /// The results to pick from. With none, the result is the text of the call.
    returns: Option<&'a [Json]>,
    /// If it is part of another function's result, what `{args}` stands for.
    outer_arguments: Option<&'a str>,
    properties: &'a Object<'a>,
    results: RefCell<hashbrown::HashMap<&'a str, Value<'a>, FxBuildHasher, &'a Bump>>,
}

/// What the JSON object stands for, whose properties have become `entries`.
pub(super) fn object_or_function<'a>(
    arena: &'a Bump,
    entries: &mut [(&'a Key<'a>, Value<'a>)],
    json: &'a Json,
    outer_arguments: Option<&'a str>,
) -> Value<'a> {
    let object = Object::of_state(arena, entries);
    if !object.iter().any(|(name, _)| name.starts_with('$')) {
        return Value::Object(object);
    }
    if let Value::Function(fallback) = object.get("$else") {
        object.set_fallback(arena, fallback);
        object.remove("$else");
    }
    if let Value::String(name) = object.get("$component") {
        object.set_component(arena, name);
    }
    let Value::String(name) = object.get("$function") else { return Value::Object(object) };
    object.remove("$function");
    object.remove("returns");
    let returns = json["returns"].as_array().map(Vec::as_slice);
    let results = RefCell::new(hashbrown::HashMap::with_hasher_in(FxBuildHasher, arena));
    let function = PureFunction { name, returns, outer_arguments, properties: object, results };
    Value::Function(Function::new(arena, function))
}

impl<'a> HostFunction<'a> for PureFunction<'a> {
    fn name(&self) -> &'a str {
        self.name
    }

    fn properties(&self) -> &'a Object<'a> {
        self.properties
    }

    fn call(&self, vm: &Vm<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
        if let Value::Object(cases) = self.properties.get("$for")
            && let Some(case) = arguments.iter().find_map(|argument| cases.own(argument.as_str()?))
        {
            return vm.call(case, Value::Undefined, arguments);
        }
        vm.with_buffer(|text| {
            write_descriptions(text, arguments.iter().copied());
            vm.check_string_length(text.len())?;
            vm.log(format_args!("calls {}({text})", self.name));
            if let (Some(name), Some(&first)) =
                (self.properties.get("$by").as_str(), arguments.first())
            {
                text.clear();
                write_descriptions(
                    text,
                    [first.as_object().and_then(|row| row.own(name)).unwrap_or(first)],
                );
            }
            Ok(self.result(vm, text))
        })
    }
}

impl<'a> PureFunction<'a> {
    /// The result for the arguments that `text` describes.
    fn result(&self, vm: &Vm<'a>, text: &mut String) -> Value<'a> {
        let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let (arena, hash) = (vm.arena(), text.bytes().fold(0x811c_9dc5, fnv));
        if text.len() > MAX_ARGUMENTS_TEXT {
            text.clear();
            write!(text, "#{hash:08x}").expect("a String takes any text");
        }
        if let Some(&result) = self.results.borrow().get(text.as_str()) {
            return result;
        }
        let text = &*arena.alloc_str(text);
        let result = match self.returns {
            Some(returns) => match returns.get((hash >> 16) as usize % returns.len().max(1)) {
                Some(json) => fill(arena, json, self.outer_arguments.unwrap_or(text)),
                None => Value::Undefined,
            },
            None => vm.string(arena.alloc_str(&format!("{}({text})", self.name))),
        };
        self.results.borrow_mut().insert(text, result);
        result
    }
}

/// A new value for `json`, with `{args}` replaced. JSON's nesting limit bounds the recursion.
fn fill<'a>(arena: &'a Bump, json: &'a Json, arguments: &'a str) -> Value<'a> {
    match json {
        Json::Null => Value::Null,
        Json::Bool(boolean) => Value::from(*boolean),
        Json::Number(number) => Value::from(number.as_f64().unwrap_or(f64::NAN)),
        Json::String(text) => {
            Value::String(arena.alloc(&*arena.alloc_str(&text.replace("{args}", arguments))))
        }
        Json::Array(items) => {
            Value::Array(Array::of_state(arena, items.iter().map(|it| fill(arena, it, arguments))))
        }
        Json::Object(map) if map.contains_key("$undefined") => Value::Undefined,
        Json::Object(map) => {
            let entries = map
                .iter()
                .map(|(name, it)| (name.as_str().to_key(arena), fill(arena, it, arguments)));
            object_or_function(arena, &mut Vec::from_iter(entries), json, Some(arguments))
        }
    }
}
