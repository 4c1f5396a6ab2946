//! All that running a template's code needs, apart from the DOM.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bumpalo::Bump;

use super::budget::Budget;
use super::builtins::CompiledRegExps;
use super::object::Entry;
use super::pool::Pool;
use super::probe::Probe;
use super::{Array, Function, FunctionKind, Key, Object, ObjectKind, Text, Value};
use crate::app::App;
use crate::component::{Instance, Reactivity, Subscriber};
use crate::helpers::BlockStack;
use crate::renderer::Renderer;
use crate::stack::Stack;
use crate::{Cache, Counters, Eval, Location, Observer, PageOptions};

/// The JavaScript side of one page.
pub struct Vm<'a> {
    pub(crate) arena: &'a Bump,
    pub(crate) app: &'a App<'a>,
    pub(crate) blocks: BlockStack<'a>,
    pub(crate) reactivity: Reactivity<'a>,
    pub(crate) observer: Option<Rc<dyn Observer<'a> + 'a>>,
    pub(crate) cache: Option<Rc<dyn Cache<'a> + 'a>>,
    pub(crate) ignores_hooks: bool,
    pub(crate) owns_state: bool,
    pub(crate) global_properties: &'a [(&'a str, Value<'a>)],
    pub(crate) has_donors: bool,
    pub(crate) donors: RefCell<std::vec::IntoIter<&'a Instance<'a>>>,
    /// Present while code runs that may wait for an update.
    pub(crate) renderer: Cell<Option<Box<Renderer<'a>>>>,
    /// Whether the running code is a script's, or a listener that is really called.
    pub(crate) is_acting: Cell<bool>,
    /// The place of the latest assignment or call.
    pub(crate) writer: Cell<Location>,
    /// Whether the event that is being dispatched has left its target, and whether it is to go no further.
    pub(crate) is_bubbling: Cell<bool>,
    pub(crate) is_propagation_stopped: Cell<bool>,
    /// The component whose template is running. In a slot, that is the slot's owner.
    pub(crate) rendering: Cell<Option<&'a Instance<'a>>>,
    /// Present while a listener is being tried.
    pub(crate) probe: RefCell<Option<Probe<'a>>>,
    pub(crate) counters: Counters<Cell<u64>>,
    pub(super) regexps: CompiledRegExps<'a>,
    pub(crate) stack: Stack,
    values: Pool<'a, Value<'a>>,
    entries: Pool<'a, Entry<'a>>,
    buffer: Cell<String>,
    pub(super) budget: Budget,
}

impl<'a> Vm<'a> {
    pub(crate) fn new(arena: &'a Bump, app: &'a App<'a>, options: PageOptions<'a>) -> Self {
        Self {
            arena,
            app,
            blocks: BlockStack::new(options.cache.is_some()),
            reactivity: Reactivity::new(arena, app.state_key_count()),
            observer: options.observer,
            cache: options.cache,
            ignores_hooks: options.ignores_hooks,
            owns_state: options.owns_state,
            global_properties: options.global_properties,
            has_donors: !options.donors.is_empty(),
            donors: options.donors.into_iter().into(),
            renderer: Cell::new(None),
            is_acting: Cell::new(false),
            writer: Cell::new(Location::NOWHERE),
            is_bubbling: Cell::new(false),
            is_propagation_stopped: Cell::new(false),
            rendering: Cell::new(None),
            probe: RefCell::new(None),
            counters: Counters::default(),
            regexps: RefCell::default(),
            stack: Stack::default(),
            values: Pool::new(Value::Undefined),
            entries: Pool::new((Key::EMPTY, Value::Undefined)),
            buffer: Cell::default(),
            budget: Budget::default(),
        }
    }

    /// Where its values live.
    pub fn arena(&self) -> &'a Bump {
        self.arena
    }

    /// The work done so far.
    pub fn counters(&self) -> Counters {
        self.counters.read()
    }

    /// The component that is rendering. In a slot, that is the one that calls it.
    pub fn active_instance(&self) -> Option<&'a Instance<'a>> {
        if let Some(Subscriber::Render(instance)) = self.reactivity.active() {
            Some(instance)
        } else {
            None
        }
    }

    /// Whether a new block would collect its dynamic children.
    pub fn is_tracking_blocks(&self) -> bool {
        self.blocks.is_tracking()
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
    pub fn with_buffer<T>(&self, work: impl FnOnce(&mut String) -> T) -> T {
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
    pub(crate) fn text(&self, text: &'a str) -> Text<'a> {
        self.arena.alloc(text)
    }

    /// `text` as a value.
    pub fn string(&self, text: &'a str) -> Value<'a> {
        Value::String(self.text(text))
    }

    /// Room for values, each of which is `undefined`.
    pub(crate) fn new_values(&self, count: usize) -> &'a [Cell<Value<'a>>] {
        self.values.take(self.arena, count)
    }

    /// Room for the properties of an object.
    pub(super) fn new_entries(&self, count: usize) -> &'a [Cell<Entry<'a>>] {
        self.entries.take(self.arena, count)
    }

    pub(crate) fn array(&self, items: &[Value<'a>]) -> &'a Array<'a> {
        let cells = self.new_values(items.len());
        cells.iter().zip(items).for_each(|(cell, &item)| cell.set(item));
        Array::new(self.arena, cells)
    }

    pub(crate) fn copy_array(&self, array: &Array<'a>) -> &'a Array<'a> {
        Array::new(self.arena, self.arena.alloc_slice_clone(array.cells()))
    }

    /// A new, empty object.
    pub fn object(&self) -> &'a Object<'a> {
        self.arena.alloc_with(Object::default)
    }

    pub(crate) fn object_of_kind(&self, kind: ObjectKind) -> &'a Object<'a> {
        let object = self.object();
        object.kind.set(kind);
        object
    }

    pub(crate) fn function(&self, kind: FunctionKind<'a>) -> Value<'a> {
        Value::Function(self.arena.alloc_with(|| Function { kind, guarded: Cell::new(None) }))
    }
}
