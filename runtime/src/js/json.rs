//! Turns a scenario's JSON into values.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::invented::Invented;
use super::{Array, List, Object, ObjectKind, Value};

/// Makes equal JSON values into one object, so that an unchanged row keeps its identity from state to state.
pub struct Interner<'a> {
    arena: &'a Bump,
    /// Parts are interned first, so a flat list of them identifies an array. An object's has its keys too.
    seen: FxHashMap<(bool, Vec<Value<'a>>), Value<'a>>,
}

impl<'a> Interner<'a> {
    /// An interner that allocates in `arena`.
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, seen: FxHashMap::default() }
    }

    /// The value that `json` stands for, with `$function`, `$else` and `$undefined` understood.
    pub fn intern(&mut self, json: &'a Json) -> Value<'a> {
        let parts: Vec<Value> = match json {
            Json::Null => return Value::Null,
            Json::Bool(boolean) => return Value::Boolean(*boolean),
            Json::Number(number) => return Value::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => return Value::String(text),
            Json::Object(map) if map.contains_key("$undefined") => return Value::Undefined,
            Json::Array(items) => items.iter().map(|item| self.intern(item)).collect(),
            Json::Object(map) => map
                .iter()
                .flat_map(|(key, value)| [Value::String(key), self.intern(value)])
                .collect(),
        };
        let arena = self.arena;
        *self.seen.entry((json.is_object(), parts)).or_insert_with_key(|(is_object, parts)| {
            if *is_object {
                object(arena, parts)
            } else {
                Value::Array(arena.alloc(Array {
                    items: List::from_slice(arena, parts),
                    is_state: true,
                    ..Array::default()
                }))
            }
        })
    }
}

fn object<'a>(arena: &'a Bump, parts: &[Value<'a>]) -> Value<'a> {
    let object = arena.alloc(Object::default());
    for pair in parts.chunks_exact(2) {
        object.set(arena, pair[0].as_str().unwrap_or_default(), pair[1]);
    }
    let fallback =
        if let Value::Function(fallback) = object.get("$else") { Some(fallback) } else { None };
    object.kind.set(ObjectKind::State(fallback));
    if fallback.is_some() {
        object.remove("$else");
    }
    let Value::String(name) = object.get("$function") else { return Value::Object(object) };
    let returns = object.get("returns").as_array();
    object.remove("$function");
    object.remove("returns");
    Value::Function(Invented::function(arena, name, returns, object))
}
