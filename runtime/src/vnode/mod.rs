//! Virtual nodes.

mod view;

use std::cell::Cell;

use bumpalo::Bump;

use crate::NodeId;
use crate::component::{Definition, Instance};
use crate::js::{Array, AsName, Function, Key, List, Object, Roles, Text, Value, same_text};
use crate::program::{Helper, Site};
use crate::renderer::{SuspenseBoundary, TeleportState, TransitionHooks};
use crate::{Eval, Failure};

/// A virtual node. Vue's names are kept for its fields.
#[derive(Clone)]
pub struct VNode<'a> {
    pub(crate) kind: VNodeType<'a>,
    /// `null` if it has none.
    pub(crate) key: Cell<Value<'a>>,
    pub(crate) props: Cell<Option<&'a Object<'a>>>,
    pub(crate) children: Cell<Children<'a>>,
    pub(crate) dynamic_children: Cell<Option<&'a Block<'a>>>,
    pub(crate) patch_flag: Cell<PatchFlag>,
    pub(crate) el: Cell<Option<NodeId>>,
    pub(crate) anchor: Cell<Option<NodeId>>,
    pub(crate) component: Cell<Option<&'a Instance<'a>>>,
    pub(crate) site: &'a Site<'a>,
    /// The component whose template made it.
    pub(crate) ctx: Option<&'a Instance<'a>>,
    pub(crate) extras: Cell<Option<&'a Extras<'a>>>,
}

const _: () = assert!(size_of::<VNode>() <= 112);

/// The type of a vnode.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "these are Vue's names")]
pub enum VNodeType<'a> {
    Element(Text<'a>),
    Text,
    Comment,
    Static,
    Fragment,
    Teleport,
    Suspense,
    Component(&'a Definition<'a>),
    Functional(&'a Function<'a>),
    /// An object that has only `render`.
    Options(&'a Object<'a>),
    /// A number, `true` or an array given as the type. Vue keeps such a vnode and renders nothing for it.
    Invalid(&'a Value<'a>),
}

#[derive(Clone, Copy)]
pub(crate) enum Children<'a> {
    None,
    /// An empty string that was not normalised, and so does not count as text.
    Blank,
    Text(Text<'a>),
    Array(&'a Array<'a>),
    Slots(&'a Object<'a>),
}

/// A block's dynamic children.
#[derive(Default)]
pub(crate) struct Block<'a> {
    pub vnodes: List<'a, &'a VNode<'a>>,
    /// Whether it holds `v-once` content, which is missing from the list.
    pub has_once: Cell<bool>,
}

/// The fields that few vnodes use. A change copies them, so clones can share them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras<'a> {
    pub reference: Option<Value<'a>>,
    pub directives: Option<&'a [DirectiveBinding<'a>]>,
    pub memo: Option<&'a Array<'a>>,
    pub cache_index: Option<u32>,
    pub label: Option<u32>,
    pub transition: Option<&'a TransitionHooks<'a>>,
    pub teleport: Option<&'a TeleportState>,
    pub suspense: Option<&'a SuspenseBoundary<'a>>,
    pub suspense_content: Option<&'a VNode<'a>>,
    /// The boundary that shows this vnode as its branch.
    pub branch_of: Option<&'a SuspenseBoundary<'a>>,
    pub should_keep_alive: bool,
    pub kept_alive: bool,
}

/// One directive on one vnode.
#[derive(Clone)]
pub struct DirectiveBinding<'a> {
    /// The directive.
    pub dir: Value<'a>,
    /// Its value.
    pub value: Value<'a>,
    /// Its value before this update.
    pub old_value: Cell<Value<'a>>,
    /// Its argument.
    pub arg: Value<'a>,
    /// Its modifiers, as an object or `undefined`.
    pub modifiers: Value<'a>,
}

/// The moments at which a directive is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the hooks of Vue's directives")]
pub enum DirectiveHook {
    Created,
    BeforeMount,
    Mounted,
    BeforeUpdate,
    Updated,
    BeforeUnmount,
    Unmounted,
}

/// A patch flag as Vue's number. It may be any number, since another compiler may have made it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct PatchFlag(pub i32);

pub(crate) use blocktree_compiler::ir::PatchFlags as Flags;

impl PatchFlag {
    /// Static content from the cache.
    pub const CACHED: Self = Self(-1);
    /// No hint holds for the vnode's children.
    pub const BAIL: Self = Self(-2);

    /// Just these flags.
    pub fn of(flags: Flags) -> Self {
        Self(flags.bits().into())
    }

    /// Whether it is a set of flags that includes any of `flags`.
    pub fn has(self, flags: Flags) -> bool {
        self.0 > 0 && self.has_bits(flags)
    }

    /// Vue's bare `flag & flags`, which the negative values mostly pass.
    pub fn has_bits(self, flags: Flags) -> bool {
        self.0 & Self::of(flags).0 != 0
    }

    pub(crate) fn with(self, flags: Flags) -> Self {
        Self(self.0 | Self::of(flags).0)
    }
}

impl<'a> VNodeType<'a> {
    /// The type as a template sees it.
    pub fn value(self) -> Value<'a> {
        match self {
            Self::Element(tag) => Value::String(tag),
            Self::Text => Value::Symbol(&Helper::CreateTextVNode),
            Self::Comment => Value::Symbol(&Helper::CreateCommentVNode),
            Self::Static => Value::Symbol(&Helper::CreateStaticVNode),
            Self::Fragment => Value::Symbol(&Helper::Fragment),
            Self::Teleport => Value::Symbol(&Helper::Teleport),
            Self::Suspense => Value::Symbol(&Helper::Suspense),
            Self::Component(definition) => Value::Component(definition),
            Self::Functional(function) => Value::Function(function),
            Self::Options(options) => Value::Object(options),
            Self::Invalid(value) => *value,
        }
    }

    fn equals(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Element(a), Self::Element(b)) => same_text(a, b),
            (Self::Component(a), Self::Component(b)) => std::ptr::eq(a, b),
            (Self::Options(a), Self::Options(b)) => std::ptr::eq(a, b),
            (Self::Functional(a), Self::Functional(b)) => std::ptr::eq(a, b),
            (Self::Invalid(a), Self::Invalid(b)) => a.strict_equals(*b),
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        }
    }

    /// Whether it is a component, with state or without.
    pub fn is_component(self) -> bool {
        matches!(self, Self::Component(_) | Self::Functional(_) | Self::Options(_))
    }

    /// Whether it is an element.
    pub fn is_element(self) -> bool {
        matches!(self, Self::Element(_))
    }

    /// Whether it is a comment.
    pub fn is_comment(self) -> bool {
        matches!(self, Self::Comment)
    }

    /// Whether it is a fragment.
    pub fn is_fragment(self) -> bool {
        matches!(self, Self::Fragment)
    }
}

impl<'a> Children<'a> {
    /// A string as the element helpers take it.
    pub fn from_text(text: Text<'a>) -> Self {
        if text.is_empty() { Self::Blank } else { Self::Text(text) }
    }

    pub fn value(self) -> Value<'a> {
        match self {
            Self::None => Value::Null,
            Self::Blank => Value::String(&""),
            Self::Text(text) => Value::String(text),
            Self::Array(array) => Value::Array(array),
            Self::Slots(slots) => Value::Object(slots),
        }
    }

    /// The text, or else an empty string.
    pub fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text(_))
    }
}

impl<'a> VNode<'a> {
    /// Vue's `isSameVNodeType`: whether one can be patched into the other.
    pub fn is_same_type(&self, other: &Self) -> bool {
        self.kind.equals(&other.kind) && self.key.get().strict_equals(other.key.get())
    }

    /// Whether it cannot be in use elsewhere: it has not been mounted, and is not static content from the cache.
    pub(crate) fn is_new(&self) -> bool {
        self.el.get().is_none() && self.patch_flag.get() != PatchFlag::CACHED
    }

    /// Whether the children are `===`.
    pub(crate) fn has_same_children(&self, other: &Self) -> bool {
        self.children.get().value().strict_equals(other.children.get().value())
    }

    /// Its children if they are text, or else an empty string.
    pub fn text(&self) -> &'a str {
        self.children.get().text()
    }

    pub(crate) fn has_key(&self) -> bool {
        !self.key.get().is_nullish()
    }

    /// One of its props, or `undefined`.
    pub fn prop<'n>(&self, name: impl AsName<'n>) -> Value<'a> {
        self.props.get().map_or(Value::Undefined, |props| props.get(name))
    }

    /// Like [`VNode::prop`], for a key that is likely to stand at `position`.
    pub(crate) fn prop_at(&self, key: &Key<'_>, position: u32) -> Value<'a> {
        let Some(props) = self.props.get() else { return Value::Undefined };
        props.own_at(key, position).unwrap_or_default()
    }

    /// Its props, if one of them may have one of `roles`.
    pub fn props_with(&self, roles: Roles) -> Option<&'a Object<'a>> {
        self.props.get().filter(|props| props.may_have(roles))
    }

    /// One of the [`Extras`].
    pub(crate) fn extra<T: Default>(&self, read: impl FnOnce(&'a Extras<'a>) -> T) -> T {
        self.extras.get().map(read).unwrap_or_default()
    }

    pub(crate) fn change_extras(&self, arena: &'a Bump, change: impl FnOnce(&mut Extras<'a>)) {
        let extras = arena.alloc(self.extras.get().copied().unwrap_or_default());
        change(extras);
        self.extras.set(Some(extras));
    }

    /// Stands for the DOM of `old`, which stays as it is.
    pub(crate) fn take_over(&'a self, old: &'a Self) {
        self.props.set(old.props.get());
        self.children.set(old.children.get());
        self.el.set(old.innermost().el());
        self.anchor.set(old.anchor.get());
        self.extras.set(old.extras.get());
        self.component.set(old.component.get());
        old.component().inspect(|instance| instance.vnode.set(self));
        old.extra(|extras| extras.suspense).inspect(|suspense| suspense.vnode.set(self));
    }

    /// A property, for a template that looks into a vnode.
    pub(crate) fn property(&self, name: &str) -> Eval<Value<'a>> {
        Ok(match name {
            "type" => self.kind.value(),
            "key" => self.key.get(),
            "el" => self.el.get().map_or(Value::Null, |_| Value::Opaque(&"el")),
            "memo" => self.extra(|extras| extras.memo).map_or(Value::Undefined, Value::Array),
            "props" => self.props.get().map_or(Value::Null, Value::Object),
            "children" => self.children.get().value(),
            _ => {
                return Err(Failure::unsupported(format_args!("the property `{name}` of a vnode")));
            }
        })
    }
}
