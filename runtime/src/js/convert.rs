//! JavaScript's conversions between types.

use blocktree_compiler::shared::js_trim;

use super::{FunctionKind, Text, Value, Vm};
use crate::{Eval, Failure};

/// Which primitive an object is asked for first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    String,
    Number,
}

impl<'a> Vm<'a> {
    /// `String(value)`.
    pub(crate) fn to_string(&self, value: Value<'a>) -> Eval<&'a str> {
        if let Value::String(text) = value { Ok(text) } else { self.other_to_string(value) }
    }

    /// `String(value)`, for a string that goes into a value or a vnode.
    pub(crate) fn to_text(&self, value: Value<'a>) -> Eval<Text<'a>> {
        match value {
            Value::String(text) => Ok(text),
            _ => Ok(self.text(self.other_to_string(value)?)),
        }
    }

    fn other_to_string(&self, value: Value<'a>) -> Eval<&'a str> {
        Ok(match value {
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Boolean(true) => "true",
            Value::Boolean(false) => "false",
            Value::Number(number) => self.number_to_string(number.get()),
            _ => return self.to_string(self.to_primitive(value, Hint::String)?),
        })
    }

    pub(crate) fn number_to_string(&self, number: f64) -> &'a str {
        let whole = number as i32;
        if f64::from(whole) == number {
            self.arena.alloc_str(itoa::Buffer::new().format(whole))
        } else {
            self.arena.alloc_str(ryu_js::Buffer::new().format(number))
        }
    }

    /// `Number(value)`.
    pub(crate) fn to_number(&self, value: Value<'a>) -> Eval<f64> {
        value.as_number().map_or_else(|| self.other_to_number(value), Ok)
    }

    fn other_to_number(&self, value: Value<'a>) -> Eval<f64> {
        Ok(match value {
            Value::Undefined => f64::NAN,
            Value::Null => 0.0,
            Value::Boolean(&boolean) => f64::from(u8::from(boolean)),
            Value::String(text) => string_to_number(text),
            _ => return self.to_number(self.to_primitive(value, Hint::Number)?),
        })
    }

    pub(crate) fn to_primitive(&self, value: Value<'a>, hint: Hint) -> Eval<Value<'a>> {
        if value.is_primitive() { Ok(value) } else { self.object_to_primitive(value, hint) }
    }

    fn object_to_primitive(&self, value: Value<'a>, hint: Hint) -> Eval<Value<'a>> {
        match value {
            Value::Array(array) => Ok(self.string(self.join(array.iter(), ",")?)),
            Value::Object(object) => {
                let order = if hint == Hint::String {
                    ["toString", "valueOf"]
                } else {
                    ["valueOf", "toString"]
                };
                for name in order {
                    match object.own(name) {
                        None if name == "toString" => return Ok(Value::String(&"[object Object]")),
                        Some(method) if method.is_function() => {
                            match self.call(method, value, &[])? {
                                result if result.is_primitive() => return Ok(result),
                                _ => {}
                            }
                        }
                        _ => {}
                    }
                }
                Err(Failure::type_error("Cannot convert object to primitive value"))
            }
            Value::Opaque(path) => Ok(Value::String(path)),
            Value::RegExp(regexp) => Ok(self.string(regexp.text(self)?)),
            Value::Collection(collection) => Ok(self.string(collection.text()?)),
            Value::Function(function) if let FunctionKind::Host(function) = function.kind => {
                Ok(self.string(function.name()))
            }
            _ if value.is_function() => Err(Failure::unsupported("the source text of a function")),
            Value::VNode(_) | Value::Component(_) => Ok(Value::String(&"[object Object]")),
            _ => Err(Failure::unsupported("one of Vue's own objects as text")),
        }
    }

    /// `Array.prototype.join`.
    pub(crate) fn join(
        &self,
        items: impl Iterator<Item = Value<'a>>,
        separator: &'a str,
    ) -> Eval<&'a str> {
        let mut parts = smallvec::SmallVec::<[&str; 8]>::new();
        for (index, item) in items.enumerate() {
            parts.extend((index > 0).then_some(separator));
            if !item.is_nullish() {
                parts.push(self.nested(|| self.to_string(item))?);
            }
        }
        self.concat(&parts)
    }
}

pub(crate) fn string_to_number(text: &str) -> f64 {
    let text = js_trim(text);
    let radix = match text.as_bytes() {
        [] => return 0.0,
        [b'0', b'x' | b'X', _, ..] => 16,
        [b'0', b'o' | b'O', _, ..] => 8,
        [b'0', b'b' | b'B', _, ..] => 2,
        _ => {
            // Rust also reads `inf` and `nan`, in any case.
            let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
            let is_word = unsigned.starts_with(char::is_alphabetic) && unsigned != "Infinity";
            return if is_word { f64::NAN } else { text.parse().unwrap_or(f64::NAN) };
        }
    };
    let digit = |c: char| c.to_digit(radix).map_or(f64::NAN, f64::from);
    text[2..].chars().fold(0.0, |sum, c| sum * f64::from(radix) + digit(c))
}
