//! One call of a built-in function, with the conversions that its arguments go through.

use crate::js::{Array, Value, Vm};
use crate::{Eval, Failure};

#[derive(Clone, Copy)]
pub(super) struct Call<'c, 'a> {
    pub vm: &'c Vm<'a>,
    pub this: Value<'a>,
    pub arguments: &'c [Value<'a>],
}

impl<'c, 'a> Call<'c, 'a> {
    pub fn run<T: ToValue<'a>>(self, body: impl FnOnce(Self) -> Eval<T>) -> Eval<Value<'a>> {
        Ok(body(self)?.to_value(self.vm))
    }

    pub fn argument(self, index: usize) -> Value<'a> {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    /// An argument, unless it is missing or `undefined`.
    pub fn given(self, index: usize) -> Option<Value<'a>> {
        self.arguments.get(index).copied().filter(|value| !matches!(value, Value::Undefined))
    }

    pub fn arguments_from(self, index: usize) -> &'c [Value<'a>] {
        self.arguments.get(index..).unwrap_or_default()
    }

    pub fn text(self, index: usize) -> Eval<&'a str> {
        self.vm.to_string(self.argument(index))
    }

    pub fn text_or(self, index: usize, default: &'a str) -> Eval<&'a str> {
        self.given(index).map_or(Ok(default), |value| self.vm.to_string(value))
    }

    pub fn number(self, index: usize) -> Eval<f64> {
        self.vm.to_number(self.argument(index))
    }

    /// An argument without its fraction. `NaN` is 0, and infinity is the greatest integer.
    pub fn integer(self, index: usize) -> Eval<i64> {
        Ok(self.number(index)? as i64)
    }

    /// A position within `0..=length`, or `default` if there is none.
    pub fn clamped(self, index: usize, length: usize, default: usize) -> Eval<usize> {
        self.given(index).map_or(Ok(default), |_| Ok((self.number(index)? as usize).min(length)))
    }

    /// As [`Call::clamped`], but a negative position counts from the end.
    pub fn relative(self, index: usize, length: usize, default: usize) -> Eval<usize> {
        match self.integer(index)? {
            back @ ..0 => Ok(length.saturating_sub(back.unsigned_abs() as usize)),
            _ => self.clamped(index, length, default),
        }
    }

    /// The range that two relative positions give, as for `slice`.
    pub fn range(self, index: usize, length: usize) -> Eval<std::ops::Range<usize>> {
        let start = self.relative(index, length, 0)?;
        Ok(start..self.relative(index + 1, length, length)?.max(start))
    }

    /// The item that the first argument of `at` or `with` points to.
    pub fn item_index(self, length: usize) -> Eval<Option<usize>> {
        let index = self.integer(0)?;
        let index = if index < 0 { index + length as i64 } else { index };
        Ok(usize::try_from(index).ok().filter(|&index| index < length))
    }

    pub fn callback(self, index: usize) -> Eval<Value<'a>> {
        match self.argument(index) {
            function if function.is_function() => Ok(function),
            other => Err(Failure::type_error(format_args!("{other:?} is not a function"))),
        }
    }

    /// What a method gives when it is called on something that it was not taken from.
    pub fn wrong_receiver(self) -> Box<Failure> {
        if self.this.is_nullish() {
            Failure::type_error("a method was called on null or undefined")
        } else {
            Failure::unsupported(format_args!("a borrowed method on {:?}", self.this))
        }
    }

    /// A new array.
    pub fn array(self, items: impl IntoIterator<Item = impl ToValue<'a>>) -> Eval<&'a Array<'a>> {
        let array = self.vm.array(&[]);
        items.into_iter().try_for_each(|item| self.push(array, item.to_value(self.vm)))?;
        Ok(array)
    }

    pub fn push(self, array: &Array<'a>, item: Value<'a>) -> Eval<()> {
        if array.len() >= crate::limits::ARRAY_LENGTH {
            self.vm.check_array_length(array.len() + 1)?;
        }
        array.push(self.vm.arena, item);
        self.vm.spend(1)
    }

    pub fn pair(self, first: impl Into<Value<'a>>, second: Value<'a>) -> Value<'a> {
        self.vm.array(&[first.into(), second]).into()
    }

    /// A new string.
    pub fn string(self, text: &str) -> Eval<&'a str> {
        self.vm.check_string_length(text.len())?;
        Ok(self.vm.arena.alloc_str(text))
    }
}

/// What a built-in function may give. A string needs the arena to become a value.
pub(super) trait ToValue<'a> {
    fn to_value(self, vm: &Vm<'a>) -> Value<'a>;
}

impl<'a, T: Into<Value<'a>>> ToValue<'a> for T {
    fn to_value(self, _: &Vm<'a>) -> Value<'a> {
        self.into()
    }
}

impl<'a> ToValue<'a> for &'a str {
    fn to_value(self, vm: &Vm<'a>) -> Value<'a> {
        vm.string(self)
    }
}

impl<'a> ToValue<'a> for Option<&'a str> {
    fn to_value(self, vm: &Vm<'a>) -> Value<'a> {
        self.map(|text| vm.string(text)).into()
    }
}

/// What `indexOf` and its like give.
pub(super) fn index_or_minus_one(index: Option<usize>) -> f64 {
    index.map_or(-1.0, |index| index as f64)
}

pub(super) fn range_error(message: &str) -> Box<Failure> {
    Failure::throw("RangeError", message)
}
