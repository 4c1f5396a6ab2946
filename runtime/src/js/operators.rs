//! Unary and binary operators.

use std::cmp::Ordering;

use blocktree_compiler::shared::operators;

use super::convert::Hint;
use super::{Value, Vm, builtins};
use crate::Eval;
use crate::program::{BinaryOperator, LogicalOperator, UnaryOperator};

impl<'a> Vm<'a> {
    /// Any unary operator on a value. `delete` on something that is no property does nothing.
    pub(super) fn unary(&self, operator: UnaryOperator, value: Value<'a>) -> Eval<Value<'a>> {
        Ok(match operator {
            UnaryOperator::LogicalNot => Value::from(!value.is_truthy()),
            UnaryOperator::Typeof => self.string(value.type_of()),
            UnaryOperator::Void => Value::Undefined,
            _ => match operators::unary(operator) {
                Some(apply) => Value::from(apply(self.to_number(value)?)),
                None => Value::from(true),
            },
        })
    }

    pub(super) fn binary(
        &self,
        operator: BinaryOperator,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Eval<Value<'a>> {
        use BinaryOperator as Op;
        match operator {
            Op::StrictEquality => Ok(Value::from(left.strict_equals(right))),
            Op::StrictInequality => Ok(Value::from(!left.strict_equals(right))),
            Op::Equality => self.loose_equals(left, right).map(Value::from),
            Op::Inequality => self.loose_equals(left, right).map(|equal| Value::from(!equal)),
            Op::Addition => self.add(left, right),
            Op::In => self.has_property(right, left).map(Value::from),
            _ if let Some(holds) = operators::comparison(operator) => {
                Ok(Value::from(self.compare(left, right)?.is_some_and(holds)))
            }
            _ if let Some(apply) = operators::arithmetic(operator) => {
                Ok(Value::from(apply(self.to_number(left)?, self.to_number(right)?)))
            }
            _ => builtins::instance_of(left, right).map(Value::from),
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
