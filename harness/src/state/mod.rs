//! Turns the JSON of a scenario's states into values, as `docs/scenarios.md` defines them.

mod function;
mod globals;
mod script;

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use blocktree_runtime::Bump;
use blocktree_runtime::js::{Array, AsName, Key, Object, Value};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value as Json;

pub(crate) use self::globals::global_properties;
pub(crate) use self::script::Registry;
use crate::Scenario;
use crate::scenario::{EVENT, State};

type Entry<'a> = (&'a Key<'a>, Value<'a>);

/// The whole state at each step. Every item is the same object, so it holds only until the next one is taken.
pub(crate) fn whole_states<'a>(
    arena: &'a Bump,
    scenario: &'a Scenario,
) -> impl Iterator<Item = &'a Object<'a>> {
    whole_states_from(arena, scenario, 0)
}

fn whole_states_from<'a>(
    arena: &'a Bump,
    scenario: &'a Scenario,
    first: usize,
) -> impl Iterator<Item = &'a Object<'a>> {
    let (mut whole, (before, rest)) = (WholeState::new(arena), scenario.states.split_at(first));
    let latest = FxHashMap::from_iter(before.iter().flatten());
    latest.into_iter().for_each(|(key, value)| whole.set(key, value));
    rest.iter().map(move |state| whole.assign(state))
}

/// All the keys that the steps so far have assigned.
pub(crate) struct WholeState<'a> {
    interner: Interner<'a>,
    object: &'a Object<'a>,
}

impl<'a> WholeState<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { interner: Interner::new(arena), object: arena.alloc(Object::default()) }
    }

    pub fn assign(&mut self, step: &'a State) -> &'a Object<'a> {
        self.object.remove(EVENT);
        step.iter().for_each(|(key, value)| self.set(key, value));
        self.object
    }

    fn set(&mut self, key: &'a str, value: &'a Json) {
        self.object.set(self.interner.arena, key, self.interner.intern(value));
    }
}

/// The same for two pages, from step `first` on. Where they change their state, each has its own.
pub(crate) fn states_of_lanes<'a>(
    arena: &'a Bump,
    scenario: &'a Scenario,
    first: usize,
) -> impl Iterator<Item = [&'a Object<'a>; 2]> {
    let mut own = scenario.is_live().then(|| whole_states_from(arena, scenario, first));
    whole_states_from(arena, scenario, first)
        .map(move |state| [state, own.as_mut().and_then(Iterator::next).unwrap_or(state)])
}

/// Makes equal JSON values into one object, so that an unchanged row keeps its identity from state to state.
struct Interner<'a> {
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
    fn new(arena: &'a Bump) -> Self {
        let (keys, pending, parts, seen) = Default::default();
        Self { arena, no_key: "".to_key(arena), keys, pending, parts, seen }
    }

    fn intern(&mut self, json: &'a Json) -> Value<'a> {
        let start = self.pending.len();
        match json {
            Json::Null => return Value::Null,
            Json::Bool(boolean) => return Value::from(*boolean),
            Json::Number(number) => return Value::from(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => return Value::String(self.arena.alloc(text.as_str())),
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
                    let key =
                        *self.keys.entry(name).or_insert_with(|| name.as_str().to_key(self.arena));
                    let value = self.intern(value);
                    self.pending.push((key, value));
                }
            }
        }
        let value = self.find_or_make(json, start);
        self.pending.truncate(start);
        value
    }

    /// The array or the object whose parts are pending from `start` on.
    fn find_or_make(&mut self, json: &'a Json, start: usize) -> Value<'a> {
        let (arena, parts) = (self.arena, &mut self.pending[start..]);
        let identity = |&(key, value): &Entry<'a>| (std::ptr::from_ref(key), value);
        let mut hasher = FxBuildHasher.build_hasher();
        parts.iter().for_each(|part| identity(part).hash(&mut hasher));
        let hash = hasher.finish();
        let is_equal = |seen: &Seen<'a>| {
            let seen_parts = self.parts[seen.parts.clone()].iter().map(identity);
            seen.value.as_array().is_some() == json.is_array()
                && seen_parts.eq(parts.iter().map(identity))
        };
        let entry = self.seen.entry(hash, is_equal, |seen| seen.hash).or_insert_with(|| {
            let first = self.parts.len();
            self.parts.extend(&*parts);
            let value = match json {
                Json::Array(_) => {
                    Value::Array(Array::of_state(arena, parts.iter().map(|&(_, item)| item)))
                }
                _ => function::object_or_function(arena, parts, json, None),
            };
            Seen { hash, parts: first..self.parts.len(), value }
        });
        entry.get().value
    }
}
