//! JavaScript values, with the tests on them that run no code.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ptr;

use super::{Array, Collection, CollectionKind, Function, Native, Object, RegExp};
use crate::component::{Definition, Instance};
use crate::program::Helper;
use crate::vnode::VNode;

/// A string behind a thin reference, which keeps a [`Value`] to two words.
pub type Text<'a> = &'a &'a str;

/// A JavaScript value.
#[derive(Clone, Copy, Default)]
// The tag and each payload are one word that is no float, so a value is passed in two registers. Through memory, it
// is read whole right after its halves were written, which stalls the processor.
#[repr(u64)]
pub enum Value<'a> {
    /// `undefined`.
    #[default]
    Undefined,
    /// `null`.
    Null,
    /// A boolean.
    Boolean(&'static bool),
    /// A number.
    Number(Float),
    /// A string. It is held as UTF-8, so it has no lone surrogate.
    String(Text<'a>),
    /// An array.
    Array(&'a Array<'a>),
    /// A plain object.
    Object(&'a Object<'a>),
    /// A function that a template, the caller or Vue made.
    Function(&'a Function<'a>),
    /// A function or a namespace that JavaScript provides.
    Native(&'static Native),
    /// A regular expression.
    RegExp(&'a RegExp<'a>),
    /// A set, a map or an iterator.
    Collection(&'a Collection<'a>),
    /// A vnode.
    VNode(&'a VNode<'a>),
    /// A component, as `resolveComponent` gives it.
    Component(&'a Definition<'a>),
    /// A component's public instance.
    Instance(&'a Instance<'a>),
    /// An export of Vue that is no function, such as `Fragment` or `vShow`.
    Symbol(&'a Helper),
    /// A custom directive, by name.
    Directive(Text<'a>),
    /// Something from outside that a listener is given, such as `$event`, by the path that led to it.
    /// Any property of it and any call of it gives another such value.
    Opaque(Text<'a>),
}

const _: () = assert!(size_of::<Value>() <= 16);

/// A number, held as its bits.
#[derive(Clone, Copy)]
pub struct Float(u64);

impl Float {
    /// The number.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

macro_rules! value_from {
    ($($source:ty => $convert:expr),* $(,)?) => {$(
        impl<'a> From<$source> for Value<'a> {
            fn from(source: $source) -> Self {
                $convert(source)
            }
        }
    )*};
}

value_from! {
    () => |()| Self::Undefined,
    bool => |boolean| Self::Boolean(if boolean { &true } else { &false }),
    f64 => |number: f64| Self::Number(Float(number.to_bits())),
    usize => |count| Self::from(count as f64),
    &'a Array<'a> => Self::Array,
    &'a Object<'a> => Self::Object,
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, Into::into)
    }
}

impl<'a> Value<'a> {
    /// Whether a condition takes the value as true.
    pub fn is_truthy(self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Boolean(boolean) => *boolean,
            Self::Number(number) => number.get() != 0.0 && !number.get().is_nan(),
            Self::String(text) => !text.is_empty(),
            _ => true,
        }
    }

    /// Whether it is `null` or `undefined`.
    pub fn is_nullish(self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// Whether it is neither an object nor a function.
    pub fn is_primitive(self) -> bool {
        matches!(
            self,
            Self::Undefined | Self::Null | Self::Boolean(_) | Self::Number(_) | Self::String(_)
        )
    }

    /// Whether `typeof` gives `"function"`.
    pub fn is_function(self) -> bool {
        match self {
            Self::Function(_) | Self::Opaque(_) => true,
            Self::Native(native) => native.call.is_some(),
            _ => false,
        }
    }

    /// Whether it is an object and no function: Vue's `isObject`.
    pub fn is_object(self) -> bool {
        !self.is_primitive() && !self.is_function()
    }

    /// `typeof`.
    pub fn type_of(self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            _ if self.is_function() => "function",
            _ => "object",
        }
    }

    /// `===`.
    pub fn strict_equals(self, other: Self) -> bool {
        if discriminant(&self) != discriminant(&other) {
            return false;
        }
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Undefined | Self::Null, _) => true,
            (Self::String(a), Self::String(b)) => ptr::eq(a, b) || same_text(a, b),
            (Self::Object(a), Self::Object(b)) => ptr::eq(a, b),
            (Self::Function(a), Self::Function(b)) => ptr::eq(a, b),
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            _ => self.is_identical(other),
        }
    }

    /// `===` for the rarer types. Both values have the same one.
    fn is_identical(self, other: Self) -> bool {
        match (self, other) {
            (Self::Directive(a), Self::Directive(b)) | (Self::Opaque(a), Self::Opaque(b)) => a == b,
            (Self::Symbol(a), Self::Symbol(b)) => a == b,
            _ => self.address() == other.address(),
        }
    }

    /// `Object.is`.
    pub fn same_value(self, other: Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => {
                a.0 == b.0 || (a.get().is_nan() && b.get().is_nan())
            }
            _ => self.strict_equals(other),
        }
    }

    /// The number, if it is one.
    pub fn as_number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number.get()) } else { None }
    }

    /// The plain object, if it is one.
    pub fn as_object(self) -> Option<&'a Object<'a>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The array, if it is one.
    pub fn as_array(self) -> Option<&'a Array<'a>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// The `Set`, if it is one.
    pub fn as_set(self) -> Option<&'a Collection<'a>> {
        if let Self::Collection(set @ Collection { kind: CollectionKind::Set, .. }) = self {
            Some(set)
        } else {
            None
        }
    }

    /// The string, if it is one.
    pub fn as_str(self) -> Option<&'a str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The vnode, if it is one.
    pub fn as_vnode(self) -> Option<&'a VNode<'a>> {
        if let Self::VNode(vnode) = self { Some(vnode) } else { None }
    }

    fn address(self) -> Option<*const ()> {
        Some(match self {
            Self::Array(array) => ptr::from_ref(array).cast(),
            Self::Object(object) => ptr::from_ref(object).cast(),
            Self::Function(function) => ptr::from_ref(function).cast(),
            Self::Native(native) => ptr::from_ref(native).cast(),
            Self::RegExp(regexp) => ptr::from_ref(regexp).cast(),
            Self::Collection(collection) => ptr::from_ref(collection).cast(),
            Self::VNode(vnode) => ptr::from_ref(vnode).cast(),
            Self::Component(definition) => ptr::from_ref(definition).cast(),
            Self::Instance(instance) => ptr::from_ref(instance).cast(),
            _ => return None,
        })
    }
}

/// Up to this many bytes, [`same_text`] calls nothing.
const SHORT_TEXT: usize = 16;

/// `a == b`. Most equal strings come from the same literal, and most others are too short to be worth a call of `memcmp`.
pub fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.as_ptr() == b.as_ptr() || same_bytes(a.as_bytes(), b.as_bytes()))
}

/// Compares two slices of one length, in pieces that may overlap.
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        0 => true,
        length @ 1..4 => {
            a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]
        }
        4..8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        8..=SHORT_TEXT => {
            a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk()
        }
        _ => a == b,
    }
}

/// Values are equal as the keys of a `Map` are: like `===`, but `NaN` equals itself.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Number(a), Self::Number(b)) => a == b || (a.get().is_nan() && b.get().is_nan()),
            (a, b) => a.strict_equals(b),
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            // Adding zero makes -0 into 0. Whole numbers differ only in their high bits, which hash badly.
            Self::Number(number) if !number.get().is_nan() => {
                (number.get() + 0.0).to_bits().swap_bytes().hash(state)
            }
            Self::Boolean(boolean) => boolean.hash(state),
            Self::String(text) | Self::Directive(text) | Self::Opaque(text) => text.hash(state),
            _ => self.address().hash(state),
        }
    }
}

impl std::fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&super::describe(*self))
    }
}
