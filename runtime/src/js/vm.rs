//! All that running a template's code needs, apart from the DOM.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::builtins::CompiledRegExps;
use super::object::Entry;
use super::pool::Pool;
use super::probe::Probe;
use super::{Array, Function, FunctionKind, Key, Object, ObjectKind, Text, Value};
use crate::app::App;
use crate::component::{Instance, Reactivity};
use crate::helpers::{BlockStack, Keeper};
use crate::stack::Stack;
use crate::vnode::VNode;
use crate::{Counters, Eval, Incident, IncidentKind, Location, NodeId};

/// The JavaScript side of one page.
pub struct Vm<'a> {
    pub(crate) arena: &'a Bump,
    pub(crate) app: &'a App<'a>,
    pub(crate) blocks: BlockStack<'a>,
    pub(crate) reactivity: Reactivity<'a>,
    pub(crate) keeper: Keeper<'a>,
    /// The component whose template is running. In a slot, that is the slot's owner.
    pub(crate) rendering: Cell<Option<&'a Instance<'a>>>,
    /// Present while a listener is being tried.
    pub(crate) probe: RefCell<Option<Probe<'a>>>,
    pub(crate) counters: Counters<Cell<u64>>,
    /// Whether incidents are recorded.
    pub(crate) observes: bool,
    /// The item that each row of a `v-for` was rendered for. Only a page that is traced has this.
    pub(crate) row_items: Option<RefCell<FxHashMap<*const VNode<'a>, Value<'a>>>>,
    pub(crate) incidents: RefCell<Vec<Incident>>,
    /// The number of the state that is being rendered.
    pub(crate) step: Cell<u32>,
    pub(super) regexps: CompiledRegExps<'a>,
    pub(crate) stack: Stack,
    values: Pool<'a, Value<'a>>,
    entries: Pool<'a, Entry<'a>>,
    buffer: Cell<String>,
    pub(super) budget: Budget,
}

impl<'a> Vm<'a> {
    pub(crate) fn new(
        arena: &'a Bump,
        app: &'a App<'a>,
        keeper: Keeper<'a>,
        observes: bool,
    ) -> Self {
        Self {
            arena,
            app,
            blocks: BlockStack::default(),
            reactivity: Reactivity::new(arena, app.state_key_count()),
            keeper,
            observes,
            row_items: None,
            rendering: Cell::new(None),
            probe: RefCell::new(None),
            counters: Counters::default(),
            incidents: RefCell::default(),
            step: Cell::new(0),
            regexps: RefCell::default(),
            stack: Stack::default(),
            values: Pool::new(Value::Undefined),
            entries: Pool::new((Key::EMPTY, Value::Undefined)),
            buffer: Cell::default(),
            budget: Budget::default(),
        }
    }

    #[cold]
    pub(crate) fn report(&self, kind: IncidentKind, location: Location, node: Option<NodeId>) {
        if !self.observes {
            return;
        }
        self.incidents.borrow_mut().push(Incident { kind, location, node, step: self.step.get() });
    }

    /// The strings joined.
    pub(crate) fn concat(&self, parts: &[&'a str]) -> Eval<&'a str> {
        let (mut length, mut last) = (0, "");
        for part in parts.iter().filter(|part| !part.is_empty()) {
            (length, last) = (length + part.len(), part);
        }
        if length == last.len() {
            return Ok(last);
        }
        self.check_string_length(length)?;
        let mut text = bumpalo::collections::String::with_capacity_in(length, self.arena);
        parts.iter().for_each(|part| text.push_str(part));
        Ok(text.into_bump_str())
    }

    /// Lends an empty string that keeps its memory from call to call.
    pub(super) fn with_buffer<T>(&self, work: impl FnOnce(&mut String) -> T) -> T {
        let mut buffer = self.buffer.take();
        buffer.clear();
        let result = work(&mut buffer);
        self.buffer.set(buffer);
        result
    }

    /// A string that lives as long as the page, copied only if it must be.
    pub(crate) fn keep(&self, text: std::borrow::Cow<'a, str>) -> &'a str {
        match text {
            std::borrow::Cow::Borrowed(text) => text,
            std::borrow::Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    /// Puts `text` behind the reference that values and vnodes hold.
    #[inline(always)]
    pub(crate) fn text(&self, text: &'a str) -> Text<'a> {
        self.arena.alloc(text)
    }

    #[inline]
    pub(crate) fn string(&self, text: &'a str) -> Value<'a> {
        Value::String(self.text(text))
    }

    /// Room for values, each of which is `undefined`.
    #[inline(always)]
    pub(crate) fn new_values(&self, count: usize) -> &'a [Cell<Value<'a>>] {
        self.values.take(self.arena, count)
    }

    /// Room for the properties of an object.
    #[inline(always)]
    pub(super) fn new_entries(&self, count: usize) -> &'a [Cell<Entry<'a>>] {
        self.entries.take(self.arena, count)
    }

    #[inline]
    pub(crate) fn array(&self, items: &[Value<'a>]) -> &'a Array<'a> {
        let cells = self.new_values(items.len());
        cells.iter().zip(items).for_each(|(cell, &item)| cell.set(item));
        Array::new(self.arena, cells)
    }

    pub(crate) fn copy_array(&self, array: &Array<'a>) -> &'a Array<'a> {
        Array::new(self.arena, self.arena.alloc_slice_clone(array.cells()))
    }

    #[inline]
    pub(crate) fn object(&self) -> &'a Object<'a> {
        self.arena.alloc_with(Object::default)
    }

    pub(crate) fn object_of_kind(&self, kind: ObjectKind) -> &'a Object<'a> {
        let object = self.object();
        object.kind.set(kind);
        object
    }

    #[inline(always)]
    pub(crate) fn function(&self, kind: FunctionKind<'a>) -> Value<'a> {
        Value::Function(self.arena.alloc_with(|| Function { kind, guarded: Cell::new(None) }))
    }
}
