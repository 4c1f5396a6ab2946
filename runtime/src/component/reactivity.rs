//! Tracks which render, computed value or watcher read which value, and queues it when that changes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ptr;

use bumpalo::Bump;

use super::Instance;
use super::effect::Effect;
use crate::js::{List, Value};

/// Something that runs again when what it read changes.
#[derive(Clone, Copy)]
pub(crate) enum Subscriber<'a> {
    Render(&'a Instance<'a>),
    Effect(&'a Effect<'a>),
}

impl Subscriber<'_> {
    /// Counts its runs. A dependency holds only until the next one.
    fn version(self) -> Option<u32> {
        let (instance, version) = match self {
            Self::Render(instance) => (instance, &instance.version),
            Self::Effect(effect) => (effect.instance, &effect.version),
        };
        (!instance.is_unmounted.get()).then(|| version.get())
    }

    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Render(a), Self::Render(b)) => ptr::eq(a, b),
            (Self::Effect(a), Self::Effect(b)) => ptr::eq(a, b),
            _ => false,
        }
    }
}

/// Those that read something.
#[derive(Default)]
pub(crate) struct Dep<'a> {
    readers: List<'a, (Subscriber<'a>, u32)>,
    /// The number of the last run that read it.
    last_read: Cell<u64>,
}

impl<'a> Dep<'a> {
    /// Those whose latest run read it.
    pub fn readers(&self) -> impl Iterator<Item = Subscriber<'a>> + use<'a> {
        let current = self.readers.iter().filter(|(it, version)| it.version() == Some(*version));
        current.map(|(reader, _)| reader)
    }
}

/// A key of the state, a prop, or a variable of a script.
#[derive(Default)]
pub(crate) struct Signal<'a> {
    pub value: Cell<Value<'a>>,
    pub dep: Dep<'a>,
}

impl<'a> Signal<'a> {
    pub fn peek(&self) -> Value<'a> {
        self.value.get()
    }
}

/// Knows who is reading.
pub(crate) struct Tracker<'a> {
    arena: &'a Bump,
    /// With the number of its run, from 1.
    active: Cell<Option<(Subscriber<'a>, u64)>>,
    runs: Cell<u64>,
}

impl<'a> Tracker<'a> {
    fn track(&self, dep: &Dep<'a>) {
        if let Some((active, run)) = self.active.get()
            && dep.last_read.replace(run) != run
        {
            let reader = (active, active.version().unwrap_or_default());
            match dep.readers.cells().last() {
                Some(last) if last.get().0.is(active) => last.set(reader),
                _ => dep.readers.push(self.arena, reader),
            }
        }
    }
}

/// What `reactive` adds to an object, an array or a collection. All its keys count as one.
pub(crate) struct Proxy<'a> {
    tracker: &'a Tracker<'a>,
    pub dep: Dep<'a>,
}

impl Proxy<'_> {
    pub fn track(&self) {
        self.tracker.track(&self.dep);
    }
}

pub(crate) struct Reactivity<'a> {
    tracker: &'a Tracker<'a>,
    state: &'a [Signal<'a>],
    /// The components to render again, by uid, so that parents go first.
    queue: RefCell<BTreeMap<u32, &'a Instance<'a>>>,
    /// The computed values, watchers and hooks that are due.
    effects: RefCell<VecDeque<&'a Effect<'a>>>,
    instances: Cell<u32>,
}

impl<'a> Reactivity<'a> {
    pub fn new(arena: &'a Bump, state_keys: usize) -> Self {
        Self {
            tracker: arena.alloc(Tracker { arena, active: Cell::new(None), runs: Cell::new(0) }),
            state: arena.alloc_slice_fill_default(state_keys),
            queue: RefCell::default(),
            effects: RefCell::default(),
            instances: Cell::new(0),
        }
    }

    pub fn state(&self, slot: usize) -> &'a Signal<'a> {
        &self.state[slot]
    }

    /// Whether `value` is that of a key of the state which no render has read.
    pub fn is_unread_state(&self, value: Value<'a>) -> bool {
        let mut holders = self.state.iter().filter(|signal| signal.peek() == value).peekable();
        holders.peek().is_some() && holders.all(|signal| signal.dep.readers().next().is_none())
    }

    /// Whether this page has made it, and not one of its donors.
    pub fn owns(&self, proxy: &Proxy<'a>) -> bool {
        ptr::eq(proxy.tracker, self.tracker)
    }

    pub fn next_uid(&self) -> u32 {
        self.instances.replace(self.instances.get() + 1)
    }

    pub fn active(&self) -> Option<Subscriber<'a>> {
        self.tracker.active.get().map(|(active, _)| active)
    }

    /// What is read from now on is read by `reader`. The result is for [`Self::end_run`].
    pub fn begin_run(&self, reader: Option<Subscriber<'a>>) -> Option<(Subscriber<'a>, u64)> {
        let Tracker { active, runs, .. } = self.tracker;
        runs.set(runs.get() + 1);
        active.replace(reader.map(|reader| (reader, runs.get())))
    }

    pub fn end_run(&self, outer: Option<(Subscriber<'a>, u64)>) {
        self.tracker.active.set(outer);
    }

    pub fn track(&self, dep: &Dep<'a>) {
        self.tracker.track(dep);
    }

    /// Tracks something of `owner` that changes only just before `owner` renders, and so matters only to others.
    pub fn track_foreign(&self, dep: &Dep<'a>, owner: &'a Instance<'a>) {
        if self.active().is_some_and(|active| !active.is(Subscriber::Render(owner))) {
            self.track(dep);
        }
    }

    /// Makes `value` reactive, with all that it holds.
    pub fn make_reactive(&self, value: Value<'a>) {
        let (arena, mut pending) = (self.tracker.arena, vec![value]);
        while let Some(value) = pending.pop() {
            let proxy = || &*arena.alloc(Proxy { tracker: self.tracker, dep: Dep::default() });
            if !value.is_primitive() && value.proxy().is_none() && value.set_proxy(arena, proxy) {
                let outer = self.begin_run(None);
                value.for_each_part(|part| pending.push(part));
                self.end_run(outer);
            }
        }
    }

    /// Reads all that lies inside `value`, so that the running code follows it.
    pub fn traverse(&self, value: Value<'a>) {
        let (mut pending, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
        while let Some(value) = pending.pop() {
            value.for_each_part(|part| pending.extend(seen.insert(part).then_some(part)));
        }
    }

    pub fn trigger(&self, dep: &Dep<'a>) {
        let is_other = |reader: &Subscriber<'a>| self.active().is_none_or(|it| !it.is(*reader));
        dep.readers().filter(is_other).for_each(|reader| match reader {
            Subscriber::Render(instance) => self.queue(instance),
            Subscriber::Effect(effect) => self.queue_effect(effect),
        });
        if self.active().is_none() {
            dep.readers.truncate(0);
            dep.last_read.set(0);
        }
    }

    pub fn write(&self, signal: &Signal<'a>, value: Value<'a>) {
        if !signal.value.replace(value).same_value(value) {
            self.trigger(&signal.dep);
        }
    }

    pub fn queue(&self, instance: &'a Instance<'a>) {
        if !instance.is_dirty.replace(true) {
            self.queue.borrow_mut().insert(instance.uid, instance);
        }
    }

    /// A computed value takes those with it that are computed from it. Its other readers wait to see if it changes.
    pub fn queue_effect(&self, effect: &'a Effect<'a>) {
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem(effect, 1);
        while let Some(effect) = pending.pop() {
            if !effect.is_dirty.replace(true) {
                self.effects.borrow_mut().push_back(effect);
                pending.extend(effect.result.dep.readers().filter_map(|reader| match reader {
                    Subscriber::Effect(reader) if reader.is_computed() => Some(reader),
                    _ => None,
                }));
            }
        }
    }

    pub fn next_effect(&self, is_wanted: impl Fn(&Effect<'a>) -> bool) -> Option<&'a Effect<'a>> {
        let mut effects = self.effects.borrow_mut();
        let position = effects.iter().position(|effect| is_wanted(effect))?;
        effects.remove(position)
    }

    pub fn has_effects(&self) -> bool {
        !self.effects.borrow().is_empty()
    }

    /// The next queued component that its parent has not rendered or unmounted meanwhile.
    pub fn next_job(&self) -> Option<&'a Instance<'a>> {
        let mut queue = self.queue.borrow_mut();
        std::iter::from_fn(|| queue.pop_first())
            .map(|(_, instance)| instance)
            .find(|instance| instance.is_dirty.get() && !instance.is_unmounted.get())
    }
}

impl<'a> Value<'a> {
    pub(crate) fn proxy(self) -> Option<&'a Proxy<'a>> {
        match self {
            Self::Object(object) => object.proxy(),
            Self::Array(array) => array.traits().proxy,
            Self::Collection(collection) => collection.proxy.get(),
            _ => None,
        }
    }

    /// Tells whether it is of a kind that can be reactive.
    fn set_proxy(self, arena: &'a Bump, proxy: impl FnOnce() -> &'a Proxy<'a>) -> bool {
        match self {
            Self::Object(object) if !object.is_vues() => object.set_proxy(arena, proxy()),
            Self::Array(array) => array.change_traits(arena, |it| it.proxy = Some(proxy())),
            Self::Collection(collection) => collection.proxy.set(Some(proxy())),
            _ => return false,
        }
        true
    }

    /// Visits the values that it holds.
    pub(crate) fn for_each_part(self, visit: impl FnMut(Self)) {
        match self {
            Self::Object(object) => object.iter().map(|(_, part)| part).for_each(visit),
            Self::Array(array) => array.iter().for_each(visit),
            Self::Collection(collection) => collection.entries().map(|it| it.1).for_each(visit),
            _ => {}
        }
    }
}
