//! Turns a scenario's JSON into values.

use std::hash::BuildHasher;
use std::ops::Range;

use bumpalo::Bump;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::Value as Json;

use super::invented::Invented;
use super::object::array_index;
use super::{Array, List, Object, ObjectKind, Value};

/// Makes equal JSON values into one object, so that an unchanged row keeps its identity from state to state.
pub struct Interner<'a> {
    arena: &'a Bump,
    /// Rows that share their keys are looked into without a trip to the JSON of each.
    keys: FxHashSet<&'a str>,
    /// The parts of the arrays and objects that are being interned, the innermost last.
    pending: Vec<Value<'a>>,
    /// The parts of all that has been seen.
    parts: Vec<Value<'a>>,
    seen: HashTable<Seen<'a>>,
}

/// Parts are interned first, so a flat list of them identifies an array. An object's has its keys too.
struct Seen<'a> {
    hash: u64,
    parts: Range<usize>,
    value: Value<'a>,
}

impl<'a> Interner<'a> {
    /// An interner that allocates in `arena`.
    pub fn new(arena: &'a Bump) -> Self {
        let (keys, pending, parts, seen) = Default::default();
        Self { arena, keys, pending, parts, seen }
    }

    /// The value that `json` stands for, with `$function`, `$else` and `$undefined` understood.
    pub fn intern(&mut self, json: &'a Json) -> Value<'a> {
        let start = self.pending.len();
        match json {
            Json::Null => return Value::Null,
            Json::Bool(boolean) => return Value::Boolean(*boolean),
            Json::Number(number) => return Value::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => return Value::String(text),
            Json::Object(map) if map.keys().any(|key| key == "$undefined") => {
                return Value::Undefined;
            }
            Json::Array(items) => {
                for item in items {
                    let item = self.intern(item);
                    self.pending.push(item);
                }
            }
            Json::Object(map) => {
                for (key, value) in map {
                    let entry = [Value::String(self.key(key)), self.intern(value)];
                    self.pending.extend(entry);
                }
            }
        }
        let value = self.find_or_make(json.is_array(), start);
        self.pending.truncate(start);
        value
    }

    fn key(&mut self, key: &'a str) -> &'a str {
        self.keys.get(key).copied().unwrap_or_else(|| {
            self.keys.insert(key);
            key
        })
    }

    /// The array or the object whose parts are pending from `start` on.
    fn find_or_make(&mut self, is_array: bool, start: usize) -> Value<'a> {
        let (arena, parts) = (self.arena, &self.pending[start..]);
        let hash = FxBuildHasher.hash_one(parts);
        let is_equal = |seen: &Seen<'a>| {
            seen.value.as_array().is_some() == is_array && self.parts[seen.parts.clone()] == *parts
        };
        let entry = self.seen.entry(hash, is_equal, |seen| seen.hash).or_insert_with(|| {
            let first = self.parts.len();
            self.parts.extend(parts);
            let value = if is_array { array(arena, parts) } else { object(arena, parts) };
            Seen { hash, parts: first..self.parts.len(), value }
        });
        entry.get().value
    }
}

fn array<'a>(arena: &'a Bump, parts: &[Value<'a>]) -> Value<'a> {
    let items = List::from_slice(arena, parts);
    Value::Array(arena.alloc(Array { items, is_state: true, ..Array::default() }))
}

fn object<'a>(arena: &'a Bump, parts: &[Value<'a>]) -> Value<'a> {
    let entries = parts.chunks_exact(2).map(|pair| (pair[0].as_str().unwrap_or_default(), pair[1]));
    let entries = arena.alloc_slice_fill_iter(entries);
    // Integer keys come first, in ascending order.
    entries.sort_by_key(|(key, _)| array_index(key).unwrap_or(usize::MAX));
    let object = Object::from_entries(arena, List::from_items(entries));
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
