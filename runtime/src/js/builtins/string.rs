//! `String`.

use blocktree_compiler::shared::is_js_whitespace;

use super::call::{index_or_minus_one, range_error};
use super::{Call, Members, intl, regexp, replace, utf16};
use crate::js::{Native, Value, to_int32};
use crate::{Eval, Failure};

pub(super) static STRING: Native =
    native!("String", |call| if call.arguments.is_empty() { Ok("") } else { call.text(0) });

pub(super) static STATICS: Members = Members {
    owner: "String",
    methods: &[native!("fromCharCode", from_char_code), native!("fromCodePoint", from_code_point)],
    constants: &[],
    unsupported: "raw",
};

pub(super) static PROTOTYPE: Members = Members {
    owner: "String.prototype",
    methods: &[
        native!("toUpperCase", |call| call.string(&this(call)?.to_uppercase())),
        native!("toLowerCase", |call| call.string(&this(call)?.to_lowercase())),
        native!("toLocaleUpperCase", |call| call.string(&in_any_locale(call)?.to_uppercase())),
        native!("toLocaleLowerCase", |call| call.string(&in_any_locale(call)?.to_lowercase())),
        native!("toLocaleString", this),
        native!("localeCompare", |call| intl::delegate(
            call,
            ["Collator", "compare"],
            call.arguments_from(1),
            &[call.this, call.argument(0)]
        )),
        native!("normalize", normalize),
        native!("includes", |call| Ok(tail(call)?.contains(needle(call)?))),
        native!("startsWith", |call| Ok(tail(call)?.starts_with(needle(call)?))),
        native!("endsWith", ends_with),
        native!("indexOf", index_of),
        native!("lastIndexOf", last_index_of),
        native!("slice", |call| utf16::slice(this(call)?, call.range(0, length(call)?)?)),
        native!("substring", substring),
        native!("substr", substr),
        native!("at", at),
        native!("charAt", |call| Ok(
            utf16::unit(call.vm, this(call)?, position(call)?)?.unwrap_or_default()
        )),
        native!("charCodeAt", |call| Ok(this(call)?
            .encode_utf16()
            .nth(position(call)?)
            .map_or(f64::NAN, f64::from))),
        native!("codePointAt", code_point_at),
        native!("trim", |call| Ok(this(call)?.trim_matches(is_js_whitespace))),
        native!("trimStart", |call| Ok(this(call)?.trim_start_matches(is_js_whitespace))),
        native!("trimEnd", |call| Ok(this(call)?.trim_end_matches(is_js_whitespace))),
        native!("trimLeft", |call| Ok(this(call)?.trim_start_matches(is_js_whitespace))),
        native!("trimRight", |call| Ok(this(call)?.trim_end_matches(is_js_whitespace))),
        native!("padStart", |call| call.vm.concat(&[padding(call)?, this(call)?])),
        native!("padEnd", |call| call.vm.concat(&[this(call)?, padding(call)?])),
        native!("repeat", repeat),
        native!("concat", concat),
        native!("split", replace::split),
        native!("replace", |call| replace::replace(call, false)),
        native!("replaceAll", |call| replace::replace(call, true)),
        native!("match", regexp::string_match),
        native!("matchAll", regexp::string_match_all),
        native!("search", regexp::string_search),
        native!("toString", this),
    ],
    constants: &[],
    unsupported: "anchor big blink bold fixed fontcolor fontsize isWellFormed italics link \
        small strike sub sup toWellFormed",
};

pub(super) fn this<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let text = call.this.as_str().ok_or_else(|| call.wrong_receiver())?;
    call.vm.check_string_length(text.len()).map(|()| text)
}

/// The receiver, unless its case is asked for in one of the four languages that have rules of their own.
fn in_any_locale<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    match call.text_or(0, "")?.to_ascii_lowercase().split(['-', ',']).next() {
        Some("az" | "el" | "lt" | "tr") => Err(Failure::unsupported("the case of this language")),
        _ => this(call),
    }
}

fn normalize<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    match (this(call)?, call.text_or(0, "NFC")?) {
        (text, "NFC" | "NFD" | "NFKC" | "NFKD") if text.is_ascii() => Ok(text),
        _ => Err(Failure::unsupported("`normalize` beyond ASCII")),
    }
}

fn length(call: Call<'_, '_>) -> Eval<usize> {
    utf16::length(call.vm, this(call)?)
}

/// The first argument as an index. A negative one lies outside every string.
fn position(call: Call<'_, '_>) -> Eval<usize> {
    Ok(usize::try_from(call.integer(0)?).unwrap_or(usize::MAX / 2))
}

fn needle<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    if let Value::RegExp(_) = call.argument(0) {
        return Err(Failure::type_error("the text to look for must not be a regular expression"));
    }
    call.text(0)
}

/// The receiver, from the position in the second argument on.
fn tail<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let text = this(call)?;
    Ok(&text[utf16::offset(text, call.clamped(1, text.len(), 0)?)?..])
}

fn ends_with(call: Call<'_, '_>) -> Eval<bool> {
    let length = length(call)?;
    Ok(utf16::slice(this(call)?, 0..call.clamped(1, length, length)?)?.ends_with(needle(call)?))
}

fn index_of(call: Call<'_, '_>) -> Eval<f64> {
    let (text, tail) = (this(call)?, tail(call)?);
    unit_index(call, tail.find(call.text(0)?).map(|found| text.len() - tail.len() + found))
}

fn last_index_of(call: Call<'_, '_>) -> Eval<f64> {
    let (text, needle, last) = (this(call)?, call.text(0)?, call.number(1)?);
    let last = if last.is_nan() { text.len() } else { utf16::offset(text, last as usize)? };
    unit_index(call, text[..text.floor_char_boundary(last + needle.len())].rfind(needle))
}

/// What `indexOf` gives for something found at a byte of the receiver.
pub(super) fn unit_index(call: Call<'_, '_>, offset: Option<usize>) -> Eval<f64> {
    let text = this(call)?;
    offset.map(|offset| utf16::length(call.vm, &text[..offset])).transpose().map(index_or_minus_one)
}

fn substring<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let length = length(call)?;
    let (a, b) = (call.clamped(0, length, 0)?, call.clamped(1, length, length)?);
    utf16::slice(this(call)?, a.min(b)..a.max(b))
}

fn substr<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let length = length(call)?;
    let start = call.relative(0, length, 0)?;
    utf16::slice(this(call)?, start..start + call.clamped(1, length, length)?)
}

fn at<'a>(call: Call<'_, 'a>) -> Eval<Option<&'a str>> {
    call.item_index(length(call)?)?
        .map_or(Ok(None), |index| utf16::unit(call.vm, this(call)?, index))
}

fn code_point_at(call: Call<'_, '_>) -> Eval<Option<f64>> {
    let decoded = char::decode_utf16(this(call)?.encode_utf16().skip(position(call)?)).next();
    Ok(decoded
        .map(|c| c.map_or_else(|lone| lone.unpaired_surrogate().into(), |c| u32::from(c).into())))
}

fn padding<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let missing = (call.number(0)? as usize).saturating_sub(length(call)?);
    let filler = call.text_or(1, " ")?;
    if missing == 0 || filler.is_empty() {
        return Ok("");
    }
    utf16::slice(
        repeated(call, filler, missing.div_ceil(utf16::length(call.vm, filler)?))?,
        0..missing,
    )
}

fn repeat<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    match call.number(0)? {
        count if count <= -1.0 || count.is_infinite() => Err(range_error("Invalid count value")),
        count => repeated(call, this(call)?, count as usize),
    }
}

fn repeated<'a>(call: Call<'_, 'a>, text: &str, count: usize) -> Eval<&'a str> {
    call.vm.check_string_length(text.len().saturating_mul(count))?;
    call.string(&text.repeat(count))
}

fn concat<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let parts = [call.this]
        .into_iter()
        .chain(call.arguments.iter().copied())
        .map(|part| call.vm.to_string(part));
    this(call).and_then(|_| call.vm.concat(&parts.collect::<Eval<Vec<_>>>()?))
}

fn from_char_code<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let units = (0..call.arguments.len()).map(|index| Ok(to_int32(call.number(index)?) as u16));
    call.string(
        &String::from_utf16(&units.collect::<Eval<Vec<_>>>()?).map_err(|_| utf16::half_pair())?,
    )
}

fn from_code_point<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let chars = (0..call.arguments.len()).map(|index| match call.number(index)? {
        code if f64::from(code as u32) != code || code as u32 > char::MAX.into() => {
            Err(range_error("Invalid code point"))
        }
        code => char::from_u32(code as u32).ok_or_else(utf16::half_pair),
    });
    call.string(&chars.collect::<Eval<String>>()?)
}
