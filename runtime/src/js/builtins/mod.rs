//! The objects and methods that JavaScript provides.
//!
//! Each file lists what it implements, and names the rest, so that a missing method is `unsupported`
//! and only a name that JavaScript lacks too is `undefined`.

/// A [`Native`] function, from its name and a closure that takes a [`Call`].
macro_rules! native {
    ($name:literal, $body:expr) => {
        $crate::js::Native {
            name: $name,
            call: Some(|vm, this, arguments| {
                $crate::js::builtins::Call { vm, this, arguments }.run($body)
            }),
        }
    };
}

mod array;
mod call;
mod collection;
mod function;
mod global;
mod intl;
mod json;
mod math;
mod number;
mod object;
mod regexp;
mod replace;
mod sort;
mod string;
mod utf16;

use self::call::{Call, ToValue};
pub use self::collection::Collection;
pub(crate) use self::collection::CollectionKind;
pub(super) use self::global::global;
pub use self::global::is_host_global;
pub(crate) use self::json::display_json;
pub(crate) use self::number::parse_float;
pub use self::regexp::RegExp;
pub(super) use self::regexp::{CompiledRegExps, regexp};
use super::object::array_index;
use super::{Native, Value, Vm, same_text};
use crate::{Eval, Failure};

/// The members of a prototype or of a namespace.
struct Members {
    /// How a message writes what stands before a member's name.
    owner: &'static str,
    methods: &'static [Native],
    constants: &'static [(&'static str, f64)],
    /// What JavaScript has besides, with spaces between the names.
    unsupported: &'static str,
}

impl Members {
    fn find<'a>(&self, name: &str) -> Eval<Option<Value<'a>>> {
        if let Some(method) = self.methods.iter().find(|method| same_text(method.name, name)) {
            return Ok(Some(Value::Native(method)));
        }
        // Most names that get here are missing properties of the user's objects, and fail the first test.
        if self.unsupported.contains(name)
            && self.unsupported.split_ascii_whitespace().any(|known| known == name)
        {
            return Err(Failure::unsupported(format_args!("`{}.{name}`", self.owner)));
        }
        Ok(self
            .constants
            .iter()
            .find(|&&(known, _)| known == name)
            .map(|&(_, number)| Value::from(number)))
    }
}

/// A property that `receiver` inherits, or has by nature: a method, a string's length or index, `Math.PI`.
pub(super) fn property<'a>(vm: &Vm<'a>, receiver: Value<'a>, name: &'a str) -> Eval<Value<'a>> {
    let found = match receiver {
        _ if name == "constructor" => Some(Value::Native(class_of(receiver)?)),
        Value::String(text) if name == "length" => Some(utf16::length(vm, text)?.into()),
        Value::String(text) if let Some(index) = array_index(name) => {
            Some(utf16::unit(vm, text, index)?.to_value(vm))
        }
        Value::String(_) => string::PROTOTYPE.find(name)?,
        Value::Number(_) => number::PROTOTYPE.find(name)?,
        Value::Array(array) => {
            array::PROTOTYPE.find(name)?.or_else(|| array.traits().properties?.own(name))
        }
        Value::RegExp(regexp) => regexp.property(vm, name)?,
        Value::Collection(collection) => collection.property(name)?,
        Value::Native(native) if let Some(member) = global::member(native, name)? => Some(member),
        _ if receiver.is_function() => function::PROTOTYPE.find(name)?,
        _ => None,
    };
    Ok(if found.is_some() { found } else { object::PROTOTYPE.find(name)? }.unwrap_or_default())
}

fn class_of(value: Value<'_>) -> Eval<&'static Native> {
    Ok(match value {
        Value::Boolean(_) => &global::BOOLEAN,
        Value::Number(_) => &number::NUMBER,
        Value::String(_) => &string::STRING,
        Value::Array(_) => &array::ARRAY,
        Value::Object(_) | Value::VNode(_) | Value::Component(_) => &object::OBJECT,
        Value::RegExp(_) => &regexp::REGEXP,
        Value::Collection(Collection { kind: CollectionKind::Set, .. }) => &collection::SET,
        Value::Collection(Collection { kind: CollectionKind::Map, .. }) => &collection::MAP,
        _ => return Err(Failure::unsupported(format_args!("the constructor of {value:?}"))),
    })
}

/// `new native(...arguments)`.
pub(super) fn construct<'a>(
    vm: &Vm<'a>,
    native: &'static Native,
    arguments: &[Value<'a>],
) -> Eval<Value<'a>> {
    let source = arguments.first().copied().unwrap_or_default();
    match native.name {
        "Array" | "Object" | "RegExp" => {
            vm.call(Value::Native(native), Value::Undefined, arguments)
        }
        "Set" => collection::construct(vm, CollectionKind::Set, source),
        "Map" => collection::construct(vm, CollectionKind::Map, source),
        "Boolean" | "Number" | "String" => {
            Err(Failure::unsupported(format_args!("`new {}`", native.name)))
        }
        name => Err(Failure::type_error(format_args!("{name} is not a constructor"))),
    }
}

/// `value instanceof class`.
pub(super) fn instance_of<'a>(value: Value<'a>, class: Value<'a>) -> Eval<bool> {
    match class {
        _ if !class.is_function() => {
            Err(Failure::type_error("Right-hand side of 'instanceof' is not callable"))
        }
        Value::Native(_) if value.is_primitive() => Ok(false),
        Value::Native(Native { name: "Object", .. }) => Ok(true),
        Value::Native(class) => Ok(class_of(value).is_ok_and(|own| std::ptr::eq(own, class))),
        // No function of a template or of a scenario makes instances.
        _ => Ok(false),
    }
}
