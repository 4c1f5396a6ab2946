//! JavaScript counts in UTF-16 units, while strings are held as UTF-8.

use std::ops::Range;

use crate::js::Vm;
use crate::{Eval, Failure};

pub(super) fn length(vm: &Vm<'_>, text: &str) -> Eval<usize> {
    vm.check_string_length(text.len())?;
    Ok(if text.is_ascii() { text.len() } else { text.encode_utf16().count() })
}

/// The byte at which unit `index` starts, or the end of `text`.
pub(super) fn offset(text: &str, index: usize) -> Eval<usize> {
    if text.as_bytes().get(..index).is_some_and(<[u8]>::is_ascii) {
        return Ok(index);
    }
    let mut units = 0;
    for (offset, c) in text.char_indices() {
        if units == index {
            return Ok(offset);
        }
        units += c.len_utf16();
        if units > index {
            return Err(half_pair());
        }
    }
    Ok(text.len())
}

pub(super) fn slice(text: &str, units: Range<usize>) -> Eval<&str> {
    if units.is_empty() {
        Ok("")
    } else {
        Ok(&text[offset(text, units.start)?..offset(text, units.end)?])
    }
}

/// `text[index]`.
pub(super) fn unit<'a>(vm: &Vm<'a>, text: &'a str, index: usize) -> Eval<Option<&'a str>> {
    vm.check_string_length(index.min(text.len()))?;
    Ok(Some(slice(text, index..index.saturating_add(1))?).filter(|unit| !unit.is_empty()))
}

/// Refuses a text that an operation on single units would cut into lone surrogates.
pub(super) fn require_single_units(text: &str) -> Eval<()> {
    if text.bytes().any(|byte| byte >= 0xf0) { Err(half_pair()) } else { Ok(()) }
}

pub(super) fn half_pair() -> Box<Failure> {
    Failure::unsupported("half of a surrogate pair")
}
