//! The string methods that take either a string or a regular expression.

use super::regexp::Found;
use super::{Call, ToValue, string, utf16};
use crate::js::{Array, Value, to_int32};
use crate::{Eval, Failure};

pub(super) fn split<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let text = string::this(call)?;
    let limit = call.given(1).map_or(Ok(-1), |_| call.number(1).map(to_int32))? as u32 as usize;
    let parts = match call.argument(0) {
        Value::Undefined => call.array([text])?,
        Value::RegExp(regexp) => split_at(call, text, regexp.find_all(call.vm, text)?)?,
        _ => match call.text(0)? {
            "" => call.array(call.vm.code_units(text)?)?,
            separator => call.array(text.split(separator))?,
        },
    };
    parts.truncate(limit);
    Ok(parts)
}

fn split_at<'a>(
    call: Call<'_, 'a>,
    text: &'a str,
    separators: Vec<Found<'a>>,
) -> Eval<&'a Array<'a>> {
    let parts = call.vm.array(&[]);
    if text.is_empty() && !separators.is_empty() {
        return Ok(parts);
    }
    let mut start = 0;
    for Found { range, captures, .. } in separators {
        if range.end > start && range.start < text.len() {
            call.push(parts, call.vm.string(&text[start..range.start]))?;
            captures
                .into_iter()
                .try_for_each(|capture| call.push(parts, capture.to_value(call.vm)))?;
            start = range.end;
        }
    }
    call.push(parts, call.vm.string(&text[start..])).map(|()| parts)
}

pub(super) fn replace<'a>(call: Call<'_, 'a>, all: bool) -> Eval<&'a str> {
    let text = string::this(call)?;
    let matches = match call.argument(0) {
        Value::RegExp(regexp) if regexp.is_global() => regexp.find_all(call.vm, text)?,
        Value::RegExp(_) if all => {
            return Err(Failure::type_error("replaceAll needs a global regular expression"));
        }
        Value::RegExp(regexp) => Vec::from_iter(regexp.find_next(call.vm, text)?),
        _ => {
            let needle = call.text(0)?;
            if all && needle.is_empty() {
                utf16::require_single_units(text)?;
            }
            let found = text.match_indices(needle).take(if all { usize::MAX } else { 1 });
            let plain =
                |(start, _)| Found { range: start..start + needle.len(), ..Found::default() };
            found.map(|found| call.vm.spend(8).map(|()| plain(found))).collect::<Eval<_>>()?
        }
    };
    let mut parts = Vec::new();
    let mut start = 0;
    for found in matches {
        parts.push(&text[start..found.range.start]);
        if call.argument(1).is_function() {
            parts.push(call_replacer(call, text, &found)?);
        } else {
            expand(call, text, &found, &mut parts)?;
        }
        start = found.range.end;
    }
    parts.push(&text[start..]);
    call.vm.concat(&parts)
}

fn call_replacer<'a>(call: Call<'_, 'a>, text: &'a str, found: &Found<'a>) -> Eval<&'a str> {
    let mut arguments = Vec::from_iter(found.texts(text).map(|text| text.to_value(call.vm)));
    arguments.extend([
        Value::from(utf16::length(call.vm, &text[..found.range.start])?),
        call.vm.string(text),
    ]);
    arguments.extend(found.groups.map(Value::Object));
    call.vm.to_string(call.vm.call(call.argument(1), Value::Undefined, &arguments)?)
}

/// Appends the replacement text, with `$1`, `$&` and their like filled in.
fn expand<'a>(
    call: Call<'_, 'a>,
    text: &'a str,
    found: &Found<'a>,
    parts: &mut Vec<&'a str>,
) -> Eval<()> {
    let mut rest = call.text(1)?;
    let capture = |digits: &str| {
        let index =
            digits.parse::<usize>().ok().filter(|_| !digits.starts_with('+'))?.checked_sub(1)?;
        Some((found.captures.get(index)?.unwrap_or_default(), digits.len()))
    };
    while let Some((before, after)) = rest.split_once('$') {
        call.vm.spend(1)?;
        let (inserted, length) = match (after.bytes().next(), found.groups) {
            (Some(b'$'), _) => ("$", 1),
            (Some(b'&'), _) => (&text[found.range.clone()], 1),
            (Some(b'`'), _) => (&text[..found.range.start], 1),
            (Some(b'\''), _) => (&text[found.range.end..], 1),
            (Some(b'<'), Some(groups)) if let Some(end) = after.find('>') => {
                (groups.get(&after[1..end]).as_str().unwrap_or_default(), end + 1)
            }
            _ => after
                .get(..2)
                .and_then(capture)
                .or_else(|| capture(after.get(..1)?))
                .unwrap_or(("$", 0)),
        };
        parts.extend([before, inserted]);
        rest = &after[length..];
    }
    parts.push(rest);
    Ok(())
}
