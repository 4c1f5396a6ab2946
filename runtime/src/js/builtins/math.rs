//! `Math`. JavaScript leaves the last digit of `sin` and its like to the engine. `libm` gives the same on any machine.

use std::f64::consts;

use super::{Call, Members};
use crate::js::{Native, Value, to_int32};
use crate::{Eval, Failure};
use blocktree_compiler::shared::operators::power;

pub(super) static MATH: Native = Native { name: "Math", call: None };

macro_rules! unary {
    ($name:literal, $function:expr) => {
        native!($name, |call| call.number(0).map($function))
    };
}

pub(super) static STATICS: Members = Members {
    owner: "Math",
    methods: &[
        native!("max", |call| extreme(call, f64::NEG_INFINITY, |a, b| a.total_cmp(&b).is_gt())),
        native!("min", |call| extreme(call, f64::INFINITY, |a, b| a.total_cmp(&b).is_lt())),
        unary!("round", round),
        unary!("floor", f64::floor),
        unary!("ceil", f64::ceil),
        unary!("trunc", f64::trunc),
        unary!("abs", f64::abs),
        unary!("sign", |x| if x == 0.0 { x } else { x.signum() }),
        unary!("sqrt", f64::sqrt),
        unary!("fround", |x| f64::from(x as f32)),
        unary!("clz32", |x| f64::from(to_int32(x).leading_zeros())),
        unary!("sin", libm::sin),
        unary!("cos", libm::cos),
        unary!("tan", libm::tan),
        unary!("asin", libm::asin),
        unary!("acos", libm::acos),
        unary!("atan", libm::atan),
        unary!("exp", libm::exp),
        unary!("log", libm::log),
        unary!("log2", libm::log2),
        unary!("log10", libm::log10),
        unary!("log1p", libm::log1p),
        unary!("expm1", libm::expm1),
        unary!("cbrt", libm::cbrt),
        unary!("sinh", libm::sinh),
        unary!("cosh", libm::cosh),
        unary!("tanh", libm::tanh),
        native!("hypot", |call| (0..call.arguments.len())
            .try_fold(0.0, |length, index| Ok(libm::hypot(length, call.number(index)?)))),
        native!("random", |call| match call.vm.global("Math.random")? {
            Some(random) => call.vm.call(random, Value::Undefined, &[]),
            None => Err(Failure::unsupported("`Math.random`")),
        }),
        native!("atan2", |call| Ok(libm::atan2(call.number(0)?, call.number(1)?))),
        native!("pow", |call| Ok(power(call.number(0)?, call.number(1)?))),
        native!("imul", |call| Ok(f64::from(
            to_int32(call.number(0)?).wrapping_mul(to_int32(call.number(1)?))
        ))),
    ],
    constants: &[
        ("PI", consts::PI),
        ("E", consts::E),
        ("LN2", consts::LN_2),
        ("LN10", consts::LN_10),
        ("LOG2E", consts::LOG2_E),
        ("LOG10E", consts::LOG10_E),
        ("SQRT2", consts::SQRT_2),
        ("SQRT1_2", consts::FRAC_1_SQRT_2),
    ],
    unsupported: "acosh asinh atanh f16round",
};

/// A half goes towards positive infinity.
fn round(x: f64) -> f64 {
    if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() }
}

fn extreme(call: Call<'_, '_>, start: f64, beats: fn(f64, f64) -> bool) -> Eval<f64> {
    (0..call.arguments.len()).try_fold(start, |best, index| {
        let next = call.number(index)?;
        Ok(if next.is_nan() || (!best.is_nan() && beats(next, best)) { next } else { best })
    })
}
