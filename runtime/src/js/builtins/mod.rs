//! The objects and methods that JavaScript provides.

use super::{Native, Value, Vm};
use crate::{Eval, Failure};

/// The global of this name, or `None` if JavaScript has none.
pub(super) fn global<'a>(name: &str) -> Eval<Option<Value<'a>>> {
    match name {
        "undefined" => Ok(Some(Value::Undefined)),
        "NaN" => Ok(Some(Value::Number(f64::NAN))),
        "Infinity" => Ok(Some(Value::Number(f64::INFINITY))),
        _ => Err(Failure::unsupported(format_args!("`{name}`"))),
    }
}

/// A property that `receiver` inherits, or has by nature: a method, a string's length or index, `Math.PI`.
pub(super) fn property<'a>(_: &Vm<'a>, receiver: Value<'a>, name: &'a str) -> Eval<Value<'a>> {
    match receiver {
        Value::Object(_) => Ok(Value::Undefined),
        _ => Err(Failure::unsupported(format_args!("the property `{name}`"))),
    }
}

/// `new native(...arguments)`.
pub(super) fn construct<'a>(_: &Vm<'a>, native: &Native, _: &[Value<'a>]) -> Eval<Value<'a>> {
    Err(Failure::unsupported(format_args!("`new {}`", native.name)))
}

/// A regular expression literal.
pub(super) fn regexp<'a>(_: &Vm<'a>, _: &'a str, _: &'a str) -> Eval<Value<'a>> {
    Err(Failure::unsupported("a regular expression"))
}

/// `value instanceof class`.
pub(super) fn instance_of<'a>(_: Value<'a>, _: Value<'a>) -> Eval<bool> {
    Err(Failure::unsupported("`instanceof`"))
}

/// Vue's `toDisplayString` for an array or an object: indented JSON.
pub(crate) fn display_json<'a>(_: &Vm<'a>, _: Value<'a>) -> Eval<&'a str> {
    Err(Failure::unsupported("an object as text"))
}
