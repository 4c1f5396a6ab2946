//! All that running a template's code needs, apart from the DOM.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::builtins::CompiledRegExps;
use super::object::Entry;
use super::pool::Pool;
use super::probe::Probe;
use super::{Array, Function, FunctionKind, Key, Object, ObjectKind, Text, Value};
use crate::app::App;
use crate::component::{Instance, Reactivity};
use crate::helpers::{BlockStack, Keeper};
use crate::stack::{self, Stack};
use crate::vnode::VNode;
use crate::{Counters, Eval, Failure, Incident, IncidentKind, Location, NodeId, limits};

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
    budget: Budget,
}

/// What the current update has used of its [`limits`].
#[derive(Default)]
struct Budget {
    /// The steps so far are `granted - left`. The limits are tested whenever none is left.
    granted: Cell<usize>,
    left: Cell<usize>,
    depth: Cell<usize>,
    vnodes_before: Cell<u64>,
    memory_before: Cell<usize>,
}

impl Budget {
    /// Notes the steps so far, and grants more up to the next multiple of 64.
    fn grant_after(&self, steps: usize) {
        self.granted.set(steps | 63);
        self.left.set((steps | 63) - steps);
    }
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

    pub(crate) fn reset_budget(&self) {
        self.budget.grant_after(0);
        self.budget.vnodes_before.set(self.counters.created.get());
        self.budget.memory_before.set(self.memory_used());
    }

    /// The room that is left in the arena does not count, since it depends on what earlier inputs needed.
    fn memory_used(&self) -> usize {
        self.arena.allocated_bytes() - self.arena.chunk_capacity()
    }

    /// Counts `steps` of work, and refuses once the update is over a limit.
    #[inline(always)]
    pub(crate) fn spend(&self, steps: usize) -> Eval<()> {
        let Some(left) = self.budget.left.get().checked_sub(steps) else {
            return self.spend_and_check(steps);
        };
        self.budget.left.set(left);
        Ok(())
    }

    #[cold]
    fn spend_and_check(&self, more: usize) -> Eval<()> {
        let steps = (self.budget.granted.get() - self.budget.left.get()).saturating_add(more);
        self.budget.grant_after(steps);
        if steps > limits::STEPS {
            Err(Failure::limit(
                limits::STEPS,
                "steps in one update (calls, rounds of loops, pieces of text)",
            ))
        } else if self.counters.created.get() - self.budget.vnodes_before.get()
            > self.app.vnode_limit.get() as u64
        {
            Err(Failure::limit(self.app.vnode_limit.get(), "vnodes in one update"))
        } else if self.memory_used().saturating_sub(self.budget.memory_before.get())
            > limits::MEMORY
        {
            Err(Failure::limit(limits::MEMORY >> 20, "MiB of memory for one update"))
        } else {
            Ok(())
        }
    }

    /// Runs one level of a recursion whose depth the template controls.
    #[inline]
    pub(crate) fn nested<T>(&self, work: impl FnOnce() -> Eval<T>) -> Eval<T> {
        let depth = self.enter()?;
        let result = if self.stack.is_low() { self.deeper(work) } else { work() };
        self.leave(depth);
        result
    }

    /// Counts one more level of such a recursion, and gives what [`Vm::leave`] needs.
    #[inline(always)]
    pub(super) fn enter(&self) -> Eval<usize> {
        let depth = self.budget.depth.get();
        if depth >= limits::CALL_DEPTH {
            return Err(Failure::limit(limits::CALL_DEPTH, "nested calls or values"));
        }
        self.spend(1)?;
        self.budget.depth.set(depth + 1);
        Ok(depth)
    }

    #[inline(always)]
    pub(super) fn leave(&self, depth: usize) {
        self.budget.depth.set(depth);
    }

    /// Runs a level of a recursion for which the stack is low.
    #[inline(always)]
    pub(crate) fn deeper<T>(&self, level: impl FnOnce() -> T) -> T {
        stack::extend(self, |vm| &vm.stack, |_| level())
    }

    /// Refuses a string of `length` bytes before it is built.
    #[inline]
    pub(crate) fn check_string_length(&self, length: usize) -> Eval<()> {
        if length > limits::STRING_LENGTH {
            return Err(Failure::limit(limits::STRING_LENGTH >> 20, "MiB in one string"));
        }
        self.spend(length >> 8)
    }

    /// Counts a text that goes on the page. It is not copied, but the page's HTML grows by it each time.
    #[inline]
    pub(crate) fn spend_on_text(&self, text: &str) -> Eval<()> {
        if text.len() < 64 { Ok(()) } else { self.spend(text.len() / 16) }
    }

    /// Refuses an array of `length` items before it is built.
    pub(crate) fn check_array_length(&self, length: usize) -> Eval<()> {
        if length > limits::ARRAY_LENGTH {
            return Err(Failure::limit(limits::ARRAY_LENGTH, "items in one list"));
        }
        self.spend(length >> 3)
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
