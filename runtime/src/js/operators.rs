//! Unary and binary operators.

use std::cmp::Ordering;

use super::convert::{Hint, to_int32};
use super::{Value, Vm, builtins};
use crate::Eval;
use crate::program::{BinaryOperator, LogicalOperator, UnaryOperator};

impl<'a> Vm<'a> {
    /// Any unary operator on a value. `delete` on something that is no property does nothing.
    pub(super) fn unary(&self, operator: UnaryOperator, value: Value<'a>) -> Eval<Value<'a>> {
        Ok(match operator {
            UnaryOperator::LogicalNot => Value::from(!value.is_truthy()),
            UnaryOperator::UnaryPlus => Value::from(self.to_number(value)?),
            UnaryOperator::UnaryNegation => Value::from(-self.to_number(value)?),
            UnaryOperator::BitwiseNot => Value::from(f64::from(!to_int32(self.to_number(value)?))),
            UnaryOperator::Typeof => self.string(value.type_of()),
            UnaryOperator::Void => Value::Undefined,
            UnaryOperator::Delete => Value::from(true),
        })
    }

    pub(super) fn binary(
        &self,
        operator: BinaryOperator,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Eval<Value<'a>> {
        use BinaryOperator as Op;
        let ordered = |accept: fn(Ordering) -> bool| {
            Ok(Value::from(self.compare(left, right)?.is_some_and(accept)))
        };
        let float = |apply: fn(f64, f64) -> f64| {
            Ok(Value::from(apply(self.to_number(left)?, self.to_number(right)?)))
        };
        match operator {
            Op::StrictEquality => Ok(Value::from(left.strict_equals(right))),
            Op::StrictInequality => Ok(Value::from(!left.strict_equals(right))),
            Op::Equality => self.loose_equals(left, right).map(Value::from),
            Op::Inequality => self.loose_equals(left, right).map(|equal| Value::from(!equal)),
            Op::LessThan => ordered(Ordering::is_lt),
            Op::LessEqualThan => ordered(Ordering::is_le),
            Op::GreaterThan => ordered(Ordering::is_gt),
            Op::GreaterEqualThan => ordered(Ordering::is_ge),
            Op::Addition => self.add(left, right),
            Op::Subtraction => float(|a, b| a - b),
            Op::Multiplication => float(|a, b| a * b),
            Op::Division => float(|a, b| a / b),
            Op::Remainder => float(remainder),
            Op::Exponential => float(power),
            Op::ShiftLeft => float(|a, b| to_int32(a).wrapping_shl(to_int32(b) as u32).into()),
            Op::ShiftRight => float(|a, b| to_int32(a).wrapping_shr(to_int32(b) as u32).into()),
            Op::ShiftRightZeroFill => {
                float(|a, b| (to_int32(a) as u32).wrapping_shr(to_int32(b) as u32).into())
            }
            Op::BitwiseOR => float(|a, b| (to_int32(a) | to_int32(b)).into()),
            Op::BitwiseXOR => float(|a, b| (to_int32(a) ^ to_int32(b)).into()),
            Op::BitwiseAnd => float(|a, b| (to_int32(a) & to_int32(b)).into()),
            Op::In => self.has_property(right, left).map(Value::from),
            Op::Instanceof => builtins::instance_of(left, right).map(Value::from),
        }
    }

    fn add(&self, left: Value<'a>, right: Value<'a>) -> Eval<Value<'a>> {
        match (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?) {
            (left @ Value::String(_), right) | (left, right @ Value::String(_)) => {
                Ok(self.string(self.concat(&[self.to_string(left)?, self.to_string(right)?])?))
            }
            (left, right) => Ok(Value::from(self.to_number(left)? + self.to_number(right)?)),
        }
    }

    fn compare(&self, left: Value<'a>, right: Value<'a>) -> Eval<Option<Ordering>> {
        Ok(
            match (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?)
            {
                (Value::String(a), Value::String(b)) => {
                    Some(a.encode_utf16().cmp(b.encode_utf16()))
                }
                (a, b) => self.to_number(a)?.partial_cmp(&self.to_number(b)?),
            },
        )
    }

    /// `==`.
    fn loose_equals(&self, left: Value<'a>, right: Value<'a>) -> Eval<bool> {
        Ok(match (left, right) {
            _ if left.is_nullish() || right.is_nullish() => left.is_nullish() && right.is_nullish(),
            _ if !left.is_primitive() && !right.is_primitive() => left.strict_equals(right),
            (object, other) | (other, object) if !object.is_primitive() => {
                self.loose_equals(self.to_primitive(object, Hint::Number)?, other)?
            }
            (Value::String(a), Value::String(b)) => a == b,
            _ => self.to_number(left)? == self.to_number(right)?,
        })
    }
}

/// Whether a logical operator's result is its left side.
pub(super) fn short_circuits(operator: LogicalOperator, left: Value<'_>) -> bool {
    match operator {
        LogicalOperator::And => !left.is_truthy(),
        LogicalOperator::Or => left.is_truthy(),
        LogicalOperator::Coalesce => !left.is_nullish(),
    }
}

/// `%`. That of floats is a loop, which counts and indices do not need.
fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (a, b) = (dividend as u32, divisor as u32);
    if a > 0 && b > 0 && f64::from(a) == dividend && f64::from(b) == divisor {
        f64::from(a % b)
    } else {
        dividend % divisor
    }
}

/// `**`, which differs from IEEE's `pow` for a base of 1 or -1.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}
