//! Turns a scenario's JSON into values.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use bumpalo::Bump;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value as Json;

use super::invented::Invented;
use super::object::{Entry, array_index};
use super::{Array, AsName, Key, Object, Value};

/// The bytes of a cache line.
const SHORT: usize = 64;

/// Makes equal JSON values into one object, so that an unchanged row keeps its identity from state to state.
pub struct Interner<'a> {
    arena: &'a Bump,
    /// One key for each name, so that keys are compared by their addresses.
    keys: FxHashMap<&'a str, &'a Key<'a>>,
    /// The key of each item of an array.
    no_key: &'a Key<'a>,
    /// The parts of the arrays and objects that are being interned, the innermost last.
    pending: Vec<Entry<'a>>,
    /// The parts of all that has been seen.
    parts: Vec<Entry<'a>>,
    seen: HashTable<Seen<'a>>,
}

/// Parts are interned first, so a flat list of them identifies an array or an object.
struct Seen<'a> {
    hash: u64,
    parts: Range<usize>,
    value: Value<'a>,
}

impl<'a> Interner<'a> {
    /// An interner that allocates in `arena`.
    pub fn new(arena: &'a Bump) -> Self {
        let (keys, pending, parts, seen) = Default::default();
        Self { arena, no_key: Key::EMPTY, keys, pending, parts, seen }
    }

    /// The value that `json` stands for, with `$function`, `$else` and `$undefined` understood.
    pub fn intern(&mut self, json: &'a Json) -> Value<'a> {
        let start = self.pending.len();
        match json {
            Json::Null => return Value::Null,
            Json::Bool(boolean) => return Value::from(*boolean),
            Json::Number(number) => return Value::from(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => return self.string(text),
            Json::Object(map) if map.keys().any(|key| key == "$undefined") => {
                return Value::Undefined;
            }
            Json::Array(items) => {
                for item in items {
                    let item = self.intern(item);
                    self.pending.push((self.no_key, item));
                }
            }
            Json::Object(map) => {
                for (name, value) in map {
                    let entry = (self.key(name), self.intern(value));
                    self.pending.push(entry);
                }
            }
        }
        let value = self.find_or_make(json.is_array(), start);
        self.pending.truncate(start);
        value
    }

    /// A short string is copied, so that it lies next to the row that has it and not all over the heap.
    fn string(&self, text: &'a str) -> Value<'a> {
        let text = if text.len() <= SHORT { self.arena.alloc_str(text) } else { text };
        Value::String(self.arena.alloc(text))
    }

    fn key(&mut self, name: &'a str) -> &'a Key<'a> {
        self.keys.entry(name).or_insert_with(|| name.to_key(self.arena))
    }

    /// The array or the object whose parts are pending from `start` on.
    fn find_or_make(&mut self, is_array: bool, start: usize) -> Value<'a> {
        let (arena, parts) = (self.arena, &mut self.pending[start..]);
        let identity = |&(key, value): &Entry<'a>| (std::ptr::from_ref(key), value);
        let mut hasher = FxBuildHasher.build_hasher();
        parts.iter().for_each(|part| identity(part).hash(&mut hasher));
        let hash = hasher.finish();
        let is_equal = |seen: &Seen<'a>| {
            let seen_parts = self.parts[seen.parts.clone()].iter().map(identity);
            seen.value.as_array().is_some() == is_array && seen_parts.eq(parts.iter().map(identity))
        };
        let entry = self.seen.entry(hash, is_equal, |seen| seen.hash).or_insert_with(|| {
            let first = self.parts.len();
            self.parts.extend(&*parts);
            let value = if is_array {
                Value::Array(Array::of_state(arena, parts.iter().map(|&(_, item)| item)))
            } else {
                object(arena, parts)
            };
            Seen { hash, parts: first..self.parts.len(), value }
        });
        entry.get().value
    }
}

fn object<'a>(arena: &'a Bump, entries: &mut [Entry<'a>]) -> Value<'a> {
    // Integer keys come first, in ascending order.
    entries.sort_by_key(|(key, _)| array_index(key.text()).unwrap_or(usize::MAX));
    let object = Object::from_entries(arena, entries.iter().copied());
    let fallback =
        if let Value::Function(fallback) = object.get("$else") { Some(fallback) } else { None };
    object.make_state(arena, fallback);
    if fallback.is_some() {
        object.remove("$else");
    }
    let Value::String(name) = object.get("$function") else { return Value::Object(object) };
    let returns = object.get("returns").as_array();
    object.remove("$function");
    object.remove("returns");
    Value::Function(Invented::function(arena, name, returns, object))
}
