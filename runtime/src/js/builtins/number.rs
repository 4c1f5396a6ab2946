//! `Number`, and reading and writing numbers.

use blocktree_compiler::shared::is_js_whitespace;

use super::call::range_error;
use super::{Call, Members, intl};
use crate::js::convert::string_to_number;
use crate::js::{Native, to_int32};
use crate::{Eval, Failure};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(super) static NUMBER: Native =
    native!("Number", |call| if call.arguments.is_empty() { Ok(0.0) } else { call.number(0) });

pub(super) static STATICS: Members = Members {
    owner: "Number",
    methods: &[
        native!("isNaN", |call| is_number(call, f64::is_nan)),
        native!("isFinite", |call| is_number(call, f64::is_finite)),
        native!("isInteger", |call| is_number(call, |x| x.fract() == 0.0)),
        native!("isSafeInteger", |call| is_number(call, is_safe_integer)),
        native!("parseFloat", |call| call.text(0).map(parse_float)),
        native!("parseInt", |call| Ok(parse_int(call.text(0)?, to_int32(call.number(1)?)))),
    ],
    constants: &[
        ("EPSILON", f64::EPSILON),
        ("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
        ("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
        ("MAX_VALUE", f64::MAX),
        ("MIN_VALUE", f64::from_bits(1)),
        ("NaN", f64::NAN),
        ("POSITIVE_INFINITY", f64::INFINITY),
        ("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    ],
    unsupported: "",
};

pub(super) static PROTOTYPE: Members = Members {
    owner: "Number.prototype",
    methods: &[
        native!("toFixed", to_fixed),
        native!("toString", to_string),
        native!("toLocaleString", |call| intl::delegate(
            call,
            ["NumberFormat", "format"],
            call.arguments,
            &[call.this]
        )),
        native!("toPrecision", to_precision),
        native!("toExponential", to_exponential),
    ],
    constants: &[],
    unsupported: "",
};

fn this(call: Call<'_, '_>) -> Eval<f64> {
    call.this.as_number().ok_or_else(|| call.wrong_receiver())
}

fn is_number(call: Call<'_, '_>, test: fn(f64) -> bool) -> Eval<bool> {
    Ok(call.argument(0).as_number().is_some_and(test))
}

fn is_safe_integer(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER
}

/// `parseFloat`: the longest start of `text` that is a decimal number.
pub(crate) fn parse_float(text: &str) -> f64 {
    let text = text.trim_start_matches(is_js_whitespace);
    let unsigned = |text| str::strip_prefix(text, ['+', '-']).unwrap_or(text);
    let after_digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let rest = unsigned(text).strip_prefix("Infinity").unwrap_or_else(|| {
        let rest = after_digits(unsigned(text));
        let rest = rest.strip_prefix('.').map_or(rest, after_digits);
        let exponent = rest.strip_prefix(['e', 'E']).map(unsigned);
        exponent
            .filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
            .map_or(rest, after_digits)
    });
    if rest.len() == text.len() {
        f64::NAN
    } else {
        string_to_number(&text[..text.len() - rest.len()])
    }
}

fn parse_int(text: &str, radix: i32) -> f64 {
    let text = text.trim_start_matches(is_js_whitespace);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let hexadecimal = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"));
    let (digits, radix) = match (radix, hexadecimal) {
        (0 | 16, Some(digits)) => (digits, 16),
        (0, None) => (unsigned, 10),
        (2..=36, _) => (unsigned, radix as u32),
        _ => return f64::NAN,
    };
    let digits = digits.split(|c: char| !c.is_digit(radix)).next().unwrap_or_default();
    let magnitude = match u128::from_str_radix(digits, radix) {
        Ok(exact) => exact as f64,
        Err(_) if radix == 10 || digits.is_empty() => digits.parse().unwrap_or(f64::NAN),
        Err(_) => digits
            .chars()
            .flat_map(|c| c.to_digit(radix))
            .fold(0.0, |sum, d| sum * f64::from(radix) + f64::from(d)),
    };
    if text.starts_with('-') { -magnitude } else { magnitude }
}

/// The first argument as a number of digits, from `least` to 100.
fn digit_count(call: Call<'_, '_>, least: i64) -> Eval<usize> {
    match call.integer(0)? {
        count if (least..=100).contains(&count) => Ok(count as usize),
        _ => Err(range_error("the number of digits is out of range")),
    }
}

fn to_fixed<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    call.string(ryu_js::Buffer::new().format_to_fixed(this(call)?, digit_count(call, 0)? as u8))
}

fn to_string<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let (number, radix) = (this(call)?, call.given(0).map_or(Ok(10), |_| call.integer(0))?);
    match radix {
        ..2 | 37.. => Err(range_error("toString() radix must be between 2 and 36")),
        _ if radix == 10 || !number.is_finite() => Ok(call.vm.number_to_string(number)),
        // A half is one digit in an even base.
        _ if is_safe_integer(number)
            || (number.fract().abs() == 0.5 && number.abs() < 1e9 && radix % 2 == 0) =>
        {
            let quotients = std::iter::successors(Some(number.abs() as i64), |rest| {
                Some(rest / radix).filter(|&q| q > 0)
            });
            let mut digits = Vec::from_iter(
                quotients.flat_map(|rest| char::from_digit((rest % radix) as u32, 36)),
            );
            digits.extend((number < 0.0).then_some('-'));
            digits.reverse();
            let half = char::from_digit(radix as u32 / 2, 36).filter(|_| number.fract() != 0.0);
            digits.extend(half.into_iter().flat_map(|half| ['.', half]));
            call.string(&String::from_iter(digits))
        }
        _ => Err(Failure::unsupported("a fraction in a base other than 10")),
    }
}

fn to_precision<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let number = this(call)?;
    if call.given(0).is_none() || !number.is_finite() {
        return Ok(call.vm.number_to_string(number));
    }
    let decimal = Decimal::rounded(number, digit_count(call, 1)?);
    let Decimal { sign, digits, exponent } = &decimal;
    call.string(&match *exponent {
        -6..0 => format!("{sign}0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        0.. if (*exponent as usize) < digits.len() => {
            decimal.with_point_after(*exponent as usize + 1)
        }
        _ => decimal.exponential(),
    })
}

fn to_exponential<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let number = this(call)?;
    call.string(&match call.given(0) {
        _ if !number.is_finite() => return Ok(call.vm.number_to_string(number)),
        Some(_) => Decimal::rounded(number, digit_count(call, 0)? + 1).exponential(),
        None => Decimal::read(number, &format!("{:e}", number.abs())).exponential(),
    })
}

/// A number as `d.ddd` times a power of ten.
struct Decimal {
    sign: &'static str,
    digits: String,
    exponent: i32,
}

impl Decimal {
    fn read(number: f64, scientific: &str) -> Self {
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let sign = if number < 0.0 { "-" } else { "" };
        Self {
            sign,
            digits: mantissa.replace('.', ""),
            exponent: exponent.parse().unwrap_or_default(),
        }
    }

    /// JavaScript rounds a tie up, and Rust to even. So this starts from all the digits that a double can have.
    fn rounded(number: f64, count: usize) -> Self {
        let mut decimal = Self::read(number, &format!("{:.767e}", number.abs()));
        let dropped = decimal.digits.split_off(count);
        if dropped.as_str() >= "5" {
            let kept = decimal.digits.trim_end_matches('9').len();
            decimal.digits.truncate(kept);
            let last = decimal.digits.pop().unwrap_or('0');
            decimal.digits.push(char::from(last as u8 + 1));
            decimal.digits = format!("{:0<count$}", decimal.digits);
            decimal.exponent += i32::from(kept == 0);
        }
        decimal
    }

    fn with_point_after(&self, count: usize) -> String {
        let (whole, fraction) = self.digits.split_at(count);
        [self.sign, whole, if fraction.is_empty() { "" } else { "." }, fraction].concat()
    }

    fn exponential(&self) -> String {
        format!("{}e{:+}", self.with_point_after(1), self.exponent)
    }
}
