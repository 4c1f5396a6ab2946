//! Props objects, their keys, and listeners.

use super::Expr;
use crate::expression::Expression;
use crate::{List, Span};

/// `{ key: value }`
#[derive(Debug)]
pub struct Object<'a> {
    /// The properties, in order.
    pub properties: List<'a, Property<'a>>,
}

/// One `key: value`.
#[derive(Debug)]
pub struct Property<'a> {
    /// The name.
    pub key: Key<'a>,
    /// The value.
    pub value: Expr<'a>,
    /// The attribute that it comes from, or the element for a generated key.
    pub span: Span,
}

/// The name of a property or of a slot.
#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    /// A name that is known now.
    Static(&'a str),
    /// `[name]`, for `#[name]` and `v-model:[name]`.
    Computed(&'a Expression<'a>),
    /// `["onUpdate:" + name]`, for `v-model:[name]`.
    Update(&'a Expression<'a>),
    /// `[name + "Modifiers"]`, for `v-model:[name].modifier`.
    Modifiers(&'a Expression<'a>),
    /// For `:[name]`.
    Bind(&'a BindKey<'a>),
    /// For `@[name]`.
    On(&'a OnKey<'a>),
}

impl<'a> Key<'a> {
    /// The name, where it is known now.
    pub const fn as_static(self) -> Option<&'a str> {
        match self {
            Self::Static(name) => Some(name),
            _ => None,
        }
    }
}

/// `name || ""`, followed by each step that is switched on, in the order of the fields.
#[derive(Clone, Copy, Debug)]
pub struct BindKey<'a> {
    /// What stands in the brackets.
    pub name: &'a Expression<'a>,
    /// `_camelize(key)`
    pub camel: bool,
    /// `"." + key`
    pub prop: bool,
    /// `"^" + key`
    pub attr: bool,
}

/// `_toHandlerKey(name)`, followed by each step that is switched on, in the order of the fields.
#[derive(Clone, Copy, Debug)]
pub struct OnKey<'a> {
    /// What stands in the brackets.
    pub name: &'a Expression<'a>,
    /// `key === "onClick" ? "onContextmenu" : key`
    pub right: bool,
    /// `key === "onClick" ? "onMouseup" : key`
    pub middle: bool,
    /// `key + suffix`, such as `OnceCapture`, unless it is empty.
    pub suffix: &'a str,
}

/// A function that the compiler writes for `v-on` or `v-model`.
#[derive(Clone, Copy, Debug)]
pub enum Handler<'a> {
    /// `() => {}`, for a listener that has only modifiers.
    Empty,
    /// `$event => (code)`, or `$event => {code}` where the code holds a `;`.
    Inline(&'a Expression<'a>),
    /// `(...args) => (method && method(...args))`, which reads the method on each call.
    Forward(&'a Expression<'a>),
    /// `$event => ((target) = $event)`
    Assign(&'a Expression<'a>),
    /// `$event => ((name).value = $event)`, for a ref of an inlined `<script setup>`.
    AssignRef(&'a Expression<'a>),
    /// `$event => (_isRef(name) ? (name).value = $event : null)`
    AssignMaybeRef(&'a Expression<'a>),
    /// `$event => (_isRef(name) ? (name).value = $event : name = $event)`
    AssignLet(&'a Expression<'a>),
}
