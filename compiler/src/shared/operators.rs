//! JavaScript's operators on numbers. The caller converts the operands, since that depends on its values.

use std::cmp::Ordering;

use oxc_syntax::operator::{BinaryOperator, UnaryOperator};

/// What `+`, `-` or `~` does to a number.
#[inline]
pub fn unary(operator: UnaryOperator) -> Option<fn(f64) -> f64> {
    Some(match operator {
        UnaryOperator::UnaryPlus => |a| a,
        UnaryOperator::UnaryNegation => |a| -a,
        UnaryOperator::BitwiseNot => |a| (!to_int32(a)).into(),
        _ => return None,
    })
}

/// What an arithmetic or bitwise operator does to two numbers.
#[inline]
pub fn arithmetic(operator: BinaryOperator) -> Option<fn(f64, f64) -> f64> {
    use BinaryOperator as Op;
    Some(match operator {
        Op::Addition => |a, b| a + b,
        Op::Subtraction => |a, b| a - b,
        Op::Multiplication => |a, b| a * b,
        Op::Division => |a, b| a / b,
        Op::Remainder => remainder,
        Op::Exponential => power,
        Op::ShiftLeft => |a, b| to_int32(a).wrapping_shl(to_int32(b) as u32).into(),
        Op::ShiftRight => |a, b| to_int32(a).wrapping_shr(to_int32(b) as u32).into(),
        Op::ShiftRightZeroFill => {
            |a, b| (to_int32(a) as u32).wrapping_shr(to_int32(b) as u32).into()
        }
        Op::BitwiseOR => |a, b| (to_int32(a) | to_int32(b)).into(),
        Op::BitwiseXOR => |a, b| (to_int32(a) ^ to_int32(b)).into(),
        Op::BitwiseAnd => |a, b| (to_int32(a) & to_int32(b)).into(),
        _ => return None,
    })
}

/// The orders for which `<`, `<=`, `>` or `>=` holds.
#[inline]
pub fn comparison(operator: BinaryOperator) -> Option<fn(Ordering) -> bool> {
    Some(match operator {
        BinaryOperator::LessThan => Ordering::is_lt,
        BinaryOperator::LessEqualThan => Ordering::is_le,
        BinaryOperator::GreaterThan => Ordering::is_gt,
        BinaryOperator::GreaterEqualThan => Ordering::is_ge,
        _ => return None,
    })
}

/// The number as a bitwise operator sees it.
pub fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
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
pub fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}
