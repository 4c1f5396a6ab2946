//! Tracks which component read which value, and queues it when that changes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr;

use bumpalo::Bump;

use super::Instance;
use crate::js::{List, Value};

/// The renders that read something.
#[derive(Default)]
pub(crate) struct Dep<'a> {
    readers: List<'a, (&'a Instance<'a>, u32)>,
    /// The number of the last render that read it.
    last_read: Cell<u64>,
}

impl<'a> Dep<'a> {
    /// The mounted components whose latest render read it.
    pub fn readers(&self) -> impl Iterator<Item = &'a Instance<'a>> + use<'a> {
        let is_current = |(reader, version): &(&Instance, u32)| {
            reader.version.get() == *version && !reader.is_unmounted.get()
        };
        self.readers.iter().filter(is_current).map(|(reader, _)| reader)
    }
}

/// A key of the state, or a prop.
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

pub(crate) struct Reactivity<'a> {
    arena: &'a Bump,
    state: &'a [Signal<'a>],
    /// The component that is rendering. In a slot, that is the caller.
    pub active: Cell<Option<&'a Instance<'a>>>,
    /// The number of that render, from 1.
    render: Cell<u64>,
    /// The components to render again, by uid, so that parents go first.
    queue: RefCell<BTreeMap<u32, &'a Instance<'a>>>,
    instances: Cell<u32>,
}

impl<'a> Reactivity<'a> {
    pub fn new(arena: &'a Bump, state_keys: usize) -> Self {
        let state = arena.alloc_slice_fill_default(state_keys);
        Self {
            arena,
            state,
            active: Cell::new(None),
            render: Cell::new(0),
            queue: RefCell::default(),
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

    pub fn next_uid(&self) -> u32 {
        self.instances.replace(self.instances.get() + 1)
    }

    /// What is read from now on is read by `instance`.
    pub fn begin_render(&self, instance: &'a Instance<'a>) {
        self.active.set(Some(instance));
        self.render.set(self.render.get() + 1);
    }

    pub fn track(&self, dep: &Dep<'a>) {
        if dep.last_read.get() != self.render.get() {
            self.add_reader(dep);
        }
    }

    fn add_reader(&self, dep: &Dep<'a>) {
        let Some(active) = self.active.get() else { return };
        dep.last_read.set(self.render.get());
        let reader = (active, active.version.get());
        match dep.readers.cells().last() {
            Some(last) if ptr::eq(last.get().0, active) => last.set(reader),
            _ => dep.readers.push(self.arena, reader),
        }
    }

    /// Tracks something of `owner` that changes only just before `owner` renders, and so matters only to others.
    pub fn track_foreign(&self, dep: &Dep<'a>, owner: &Instance<'a>) {
        if self.active.get().is_some_and(|active| !ptr::eq(active, owner)) {
            self.track(dep);
        }
    }

    pub fn trigger(&self, dep: &Dep<'a>) {
        dep.readers().for_each(|reader| self.queue(reader));
        dep.readers.truncate(0);
        dep.last_read.set(0);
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

    /// The next queued component that its parent has not rendered or unmounted meanwhile.
    pub fn next_job(&self) -> Option<&'a Instance<'a>> {
        let mut queue = self.queue.borrow_mut();
        std::iter::from_fn(|| queue.pop_first())
            .map(|(_, instance)| instance)
            .find(|instance| instance.is_dirty.get() && !instance.is_unmounted.get())
    }
}
