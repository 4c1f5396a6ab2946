//! `Set`, `Map`, and the iterators that they and arrays give.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::{Call, Members};
use crate::component::Proxy;
use crate::js::{List, Native, Value, Vm};
use crate::{Eval, Failure};

/// A set, a map, or an iterator.
pub struct Collection<'a> {
    pub(crate) kind: CollectionKind,
    /// A set's values are its keys. A deleted entry leaves a gap.
    entries: List<'a, Option<(Value<'a>, Value<'a>)>>,
    positions: RefCell<hashbrown::HashMap<Value<'a>, usize, FxBuildHasher, &'a Bump>>,
    /// Whether a listener made it. What a listener does to an older one could not be undone.
    is_temporary: bool,
    pub(crate) proxy: Cell<Option<&'a Proxy<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CollectionKind {
    Set,
    Map,
    /// Its items are taken when it is made, and going through it uses them up.
    Iterator,
}

pub(super) static SET: Native =
    native!("Set", |_| Err::<(), _>(Failure::type_error("Constructor Set requires 'new'")));
pub(super) static MAP: Native =
    native!("Map", |_| Err::<(), _>(Failure::type_error("Constructor Map requires 'new'")));

static SHARED: Members = Members {
    owner: "Set.prototype",
    methods: &[
        native!("has", |call| Ok(this(call)?.has(call.argument(0)))),
        native!("delete", delete),
        native!("clear", |call| changeable(call).map(|it| {
            it.positions.borrow_mut().clear();
            it.entries.truncate(0);
        })),
        native!("forEach", for_each),
        native!("keys", |call| iterator(call, this(call)?.entries().map(|(key, _)| key))),
        native!("values", |call| iterator(call, this(call)?.entries().map(|(_, value)| value))),
        native!("entries", |call| iterator(
            call,
            this(call)?.entries().map(|(key, value)| call.pair(key, value))
        )),
    ],
    constants: &[],
    unsupported: "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union",
};

static ADD: Native = native!("add", |call| insert(call, call.argument(0)));
static PUT: Native = native!("set", |call| insert(call, call.argument(1)));
static GET: Native = native!("get", |call| Ok(this(call)?.get(call.argument(0))));

impl<'a> Collection<'a> {
    fn new(vm: &Vm<'a>, kind: CollectionKind) -> &'a Self {
        let positions = RefCell::new(hashbrown::HashMap::with_hasher_in(FxBuildHasher, vm.arena));
        vm.arena.alloc(Self {
            kind,
            entries: List::default(),
            positions,
            is_temporary: vm.is_probing(),
            proxy: Cell::new(None),
        })
    }

    fn track(&self) {
        self.proxy.get().inspect(|proxy| proxy.track());
    }

    pub(crate) fn has(&self, key: Value<'a>) -> bool {
        self.track();
        self.positions.borrow().contains_key(&key)
    }

    pub(crate) fn size(&self) -> usize {
        self.track();
        self.positions.borrow().len()
    }

    fn get(&self, key: Value<'a>) -> Option<Value<'a>> {
        self.track();
        Some(self.entries.get(*self.positions.borrow().get(&key)?)??.1)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + use<'a> {
        self.track();
        self.entries.iter().flatten()
    }

    /// What `for … of` gives.
    pub(crate) fn iterate(
        &self,
        vm: &Vm<'a>,
        mut visit: impl FnMut(Value<'a>) -> Eval<()>,
    ) -> Eval<()> {
        vm.check_array_length(self.entries.len())?;
        let mut entries = self.entries();
        if self.kind == CollectionKind::Iterator {
            self.entries.truncate(0);
        }
        entries.try_for_each(|(key, value)| match self.kind {
            CollectionKind::Map => visit(vm.array(&[key, value]).into()),
            _ => visit(value),
        })
    }

    /// What `toString` gives.
    pub(crate) fn text(&self) -> Eval<&'static str> {
        match self.kind {
            CollectionKind::Set => Ok("[object Set]"),
            CollectionKind::Map => Ok("[object Map]"),
            CollectionKind::Iterator => Err(Failure::unsupported("an iterator as text")),
        }
    }

    pub(super) fn property(&self, name: &str) -> Eval<Option<Value<'a>>> {
        Ok(Some(match (self.kind, name) {
            (CollectionKind::Iterator, "length" | "size") => Value::Undefined,
            (CollectionKind::Iterator, _) => {
                return Err(Failure::unsupported(format_args!("`{name}` of an iterator")));
            }
            (_, "size") => self.size().into(),
            (CollectionKind::Set, "add") => Value::Native(&ADD),
            (CollectionKind::Map, "set") => Value::Native(&PUT),
            (CollectionKind::Map, "get") => Value::Native(&GET),
            _ => return SHARED.find(name),
        }))
    }

    fn put(&self, vm: &Vm<'a>, key: Value<'a>, value: Value<'a>) -> Eval<()> {
        // Adding zero makes -0 into 0.
        let key = key.as_number().map_or(key, |number| Value::from(number + 0.0));
        let entry = Some((key, if self.kind == CollectionKind::Set { key } else { value }));
        let position = *self.positions.borrow_mut().entry(key).or_insert(self.entries.len());
        match self.entries.cells().get(position) {
            Some(cell) => cell.set(entry),
            None => self.entries.push(vm.arena, entry),
        }
        vm.spend(1)
    }
}

pub(super) fn construct<'a>(
    vm: &Vm<'a>,
    kind: CollectionKind,
    source: Value<'a>,
) -> Eval<Value<'a>> {
    let collection = Collection::new(vm, kind);
    if !source.is_nullish() {
        vm.iterate(source, |item| match kind {
            CollectionKind::Map => super::object::entry(vm, item)
                .and_then(|(key, value)| collection.put(vm, key, value)),
            _ => collection.put(vm, item, item),
        })?;
    }
    Ok(Value::Collection(collection))
}

pub(super) fn iterator<'a>(
    call: Call<'_, 'a>,
    items: impl IntoIterator<Item = Value<'a>>,
) -> Eval<Value<'a>> {
    let iterator = Collection::new(call.vm, CollectionKind::Iterator);
    items.into_iter().for_each(|item| iterator.entries.push(call.vm.arena, Some((item, item))));
    call.vm.spend(iterator.entries.len()).map(|()| Value::Collection(iterator))
}

fn this<'a>(call: Call<'_, 'a>) -> Eval<&'a Collection<'a>> {
    if let Value::Collection(collection) = call.this {
        Ok(collection)
    } else {
        Err(call.wrong_receiver())
    }
}

fn changeable<'a>(call: Call<'_, 'a>) -> Eval<&'a Collection<'a>> {
    match this(call)? {
        collection if collection.is_temporary == call.vm.is_probing() => {
            call.vm.before_change(call.this, call.arguments).map(|()| collection)
        }
        _ => Err(Failure::unsupported("a listener that changes a Set or a Map")),
    }
}

fn insert<'a>(call: Call<'_, 'a>, value: Value<'a>) -> Eval<Value<'a>> {
    changeable(call)?.put(call.vm, call.argument(0), value).map(|()| call.this)
}

fn delete(call: Call<'_, '_>) -> Eval<bool> {
    let collection = changeable(call)?;
    let position = collection.positions.borrow_mut().remove(&call.argument(0));
    Ok(position.inspect(|&position| collection.entries.cells()[position].set(None)).is_some())
}

fn for_each(call: Call<'_, '_>) -> Eval<()> {
    let (collection, callback) = (this(call)?, call.callback(0)?);
    let mut entries = (0..).map_while(|position| collection.entries.get(position)).flatten();
    entries.try_for_each(|(key, value)| {
        call.vm.call(callback, call.argument(1), &[value, key, call.this]).map(drop)
    })
}
