//! The functions that a scenario gives its scripts, beside those of Vue.

use std::cell::Cell;

use blocktree_runtime::js::{Function, HostFunction, List, Object, Value, Vm, describe, is_alike};
use blocktree_runtime::{Bump, Eval, Instance, Location};

/// What the scripts of one page have registered.
pub(crate) struct Registry<'a> {
    /// Whether the page does what the author means: all is reactive, and a copy follows its source.
    pub follows: bool,
    copies: List<'a, &'a Copied<'a>>,
    callbacks: List<'a, Callback<'a>>,
}

/// What `$copy(name, getter, sources)` says: the variable was computed once, by that function. If `sources` is given,
/// that can give something else only when an item of the list that `sources` gives has been replaced.
pub(crate) struct Copied<'a> {
    pub owner: &'a Instance<'a>,
    pub name: &'a str,
    pub getter: Value<'a>,
    pub sources: Value<'a>,
    last_sources: Cell<Value<'a>>,
    /// What the getter gave last, with its description then.
    last: Cell<(Value<'a>, &'a str)>,
    /// How often it has given something else.
    pub changes: Cell<usize>,
}

/// What `$later(label, function, ...arguments)` says: code that is not in the scenario may call the function.
#[derive(Clone, Copy)]
pub(crate) struct Callback<'a> {
    pub label: &'a str,
    pub function: Value<'a>,
    pub arguments: &'a [Value<'a>],
}

impl<'a> Registry<'a> {
    pub fn new(arena: &'a Bump, follows: bool) -> &'a Self {
        arena.alloc(Self { follows, copies: List::default(), callbacks: List::default() })
    }

    /// The functions, each with its name.
    pub fn functions(&'a self, arena: &'a Bump) -> [(&'a str, Value<'a>); 4] {
        let properties = &*arena.alloc(Object::default());
        ["$plain", "$shallowRef", "$copy", "$later"].map(|name| {
            (name, Value::Function(Function::new(arena, Api { name, registry: self, properties })))
        })
    }

    /// Those of the mounted components.
    pub fn copies(&self) -> impl Iterator<Item = &'a Copied<'a>> + use<'a> {
        self.copies.iter().filter(|copy| !copy.owner.is_unmounted())
    }

    /// Each that would not now be computed as it was, with its declaration.
    pub fn outdated_copies(&self) -> impl Iterator<Item = Location> + use<'a> {
        self.copies().filter(|copy| copy.changes.get() > 0).filter_map(|copy| {
            let mut declared = copy.owner.definition().setup()?.variables.iter();
            declared.find(|(name, _)| *name == copy.name).map(|&(_, location)| location)
        })
    }

    /// Those of the mounted components.
    pub fn callbacks(&self) -> impl Iterator<Item = Callback<'a>> + use<'a> {
        self.callbacks.iter().filter(|it| it.function.owner().is_some_and(|it| !it.is_unmounted()))
    }
}

impl<'a> Copied<'a> {
    /// Takes note of what the getter gives now, and tells whether that is news. A new object with the same content is
    /// none, and nor is a change inside an object that the copy shares with its source.
    pub fn note(&self, arena: &'a Bump, value: Value<'a>, sources: Value<'a>) -> bool {
        let lists = self.last_sources.replace(sources).as_array().zip(sources.as_array());
        let has_same_sources = lists.is_some_and(|(old, new)| old.iter().eq(new.iter()));
        let text = &*arena.alloc_str(&describe(value));
        let (last, last_text) = self.last.replace((value, text));
        let is_news = !has_same_sources && text != last_text && !is_alike(last, value);
        self.changes.set(self.changes.get() + usize::from(is_news));
        is_news
    }
}

struct Api<'a> {
    name: &'static str,
    registry: &'a Registry<'a>,
    properties: &'a Object<'a>,
}

impl<'a> HostFunction<'a> for Api<'a> {
    fn name(&self) -> &'a str {
        self.name
    }

    fn properties(&self) -> &'a Object<'a> {
        self.properties
    }

    fn call(&self, vm: &Vm<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
        let (arena, Registry { follows, copies, callbacks }) = (vm.arena(), self.registry);
        let first = arguments.first().copied().unwrap_or_default();
        match (self.name, arguments) {
            ("$plain", _) if !follows => return Ok(first),
            ("$plain" | "$shallowRef", _) => return Ok(vm.new_ref(first, *follows)),
            ("$copy", &[Value::String(name), getter, ref rest @ ..])
                if let Some(owner) = getter.owner() =>
            {
                let sources = rest.first().copied().unwrap_or_default();
                let last_sources =
                    rest.first().map(|&it| vm.call(it, Value::Undefined, &[])).transpose()?;
                let last_sources = Cell::new(last_sources.into());
                let value = vm.call(getter, Value::Undefined, &[])?;
                let last = Cell::new((value, &*arena.alloc_str(&describe(value))));
                let copy = Copied {
                    owner,
                    name,
                    getter,
                    sources,
                    last_sources,
                    last,
                    changes: Cell::new(0),
                };
                copies.push(arena, arena.alloc(copy));
            }
            ("$later", &[Value::String(label), function, ref rest @ ..]) => {
                let new = Callback { label, function, arguments: arena.alloc_slice_copy(rest) };
                let uid = |it: Callback| it.function.owner().map(Instance::uid);
                let is_same = |old: Callback| old.label == *label && uid(old) == uid(new);
                match callbacks.cells().iter().find(|old| is_same(old.get())) {
                    Some(old) => old.set(new),
                    None => callbacks.push(arena, new),
                }
            }
            _ => {}
        }
        Ok(Value::Undefined)
    }
}
