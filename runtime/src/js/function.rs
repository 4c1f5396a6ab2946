//! Functions and the frames that they run in.

use std::cell::Cell;

use bumpalo::Bump;

use super::{Array, Object, Value, Vm};
use crate::Eval;
use crate::component::Instance;
use crate::program::{FunctionCode, Local};

/// A function that a template, the caller or Vue made.
pub struct Function<'a> {
    pub(crate) kind: FunctionKind<'a>,
    /// The last guard that was put around it. Vue reuses guards, so a listener keeps its identity.
    pub(crate) guarded: Cell<Option<&'a Function<'a>>>,
}

pub(crate) enum FunctionKind<'a> {
    Closure(&'a FunctionCode<'a>, &'a Frame<'a>),
    /// What `withCtx` makes.
    Slot(SlotFunction<'a>),
    /// A conditional slot, which puts its branch's key on its content.
    KeyedSlot(&'a [Value<'a>; 2]),
    /// A slot made from children that are no function.
    Constant(&'a Array<'a>),
    /// What `withModifiers` and `withKeys` make.
    Guarded(&'a Guard<'a>),
    /// What `bind` makes: the function, its `this`, then its first arguments.
    Bound(&'a [Value<'a>]),
    /// A component's `$emit`.
    Emit(&'a Instance<'a>),
    Host(&'a dyn HostFunction<'a>),
    /// What `$ref` and its like give. It is no function, and lives only until a declaration unwraps it.
    Ref(&'a (crate::component::VariableKind<'a>, Value<'a>)),
}

/// A function that the caller supplies.
pub trait HostFunction<'a> {
    /// What it is as text.
    fn name(&self) -> &'a str;
    /// Its own properties.
    fn properties(&self) -> &'a Object<'a>;
    /// Calls it, with or without `new`.
    fn call(&self, vm: &Vm<'a>, arguments: &[Value<'a>]) -> Eval<Value<'a>>;
}

impl<'a> Function<'a> {
    /// The function that `host` implements.
    pub fn new(arena: &'a Bump, host: impl HostFunction<'a> + 'a) -> &'a Self {
        arena.alloc(Self { kind: FunctionKind::Host(arena.alloc(host)), guarded: None.into() })
    }
}

pub(crate) struct SlotFunction<'a> {
    pub render: &'a Function<'a>,
    pub owner: &'a Instance<'a>,
    /// Whether the compiler wrapped it. Otherwise Vue did, and normalises what it returns.
    pub is_compiled: bool,
    /// Whether its blocks collect dynamic children. They do only while an outlet calls it.
    pub tracks_blocks: Cell<bool>,
}

pub(crate) struct Guard<'a> {
    /// Whether the names are keys. Otherwise they are modifiers such as `stop`.
    pub on_keys: bool,
    pub names: &'a str,
    pub handler: Value<'a>,
    /// The guard that was put around the same handler before this one.
    pub earlier: Option<&'a Function<'a>>,
}

/// A function or a namespace that JavaScript provides.
pub struct Native {
    /// Its name.
    pub name: &'static str,
    /// Takes `this` and the arguments. A namespace such as `Math` has none.
    pub call: Option<NativeCall>,
}

type NativeCall = for<'a> fn(&Vm<'a>, Value<'a>, &[Value<'a>]) -> Eval<Value<'a>>;

/// The variables of one call.
pub(crate) struct Frame<'a> {
    pub slots: &'a [Cell<Value<'a>>],
    pub parent: Option<&'a Frame<'a>>,
    /// `_ctx`. The module's own code has none.
    pub instance: Option<&'a Instance<'a>>,
}

impl<'a> Frame<'a> {
    pub fn local(&self, local: Local) -> &'a Cell<Value<'a>> {
        let mut frame = self;
        for _ in 0..local.depth {
            frame = frame.parent.expect("lowering counts only frames that exist");
        }
        &frame.slots[local.slot as usize]
    }
}
