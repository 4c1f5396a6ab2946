//! Searches through the few bytes of a name or an indentation, which end before memchr pays off.
//! They take sixteen bytes at a time, so that the processor need not guess where a loop ends.

use wide::{bytemuck, u8x16, u32x4};

/// The offset of the first byte that `test` picks.
#[inline(always)]
fn find(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let first_hit = |chunk| {
        let hits = test(chunk).to_bitmask();
        (hits != 0).then_some(hits.trailing_zeros() as usize)
    };
    let mut rest = bytes;
    while let Some((&chunk, later)) = rest.split_first_chunk() {
        if let Some(lane) = first_hit(u8x16::from_array(chunk)) {
            return Some(bytes.len() - rest.len() + lane);
        }
        rest = later;
    }
    let start = bytes.len() - rest.len();
    let Some(last) = bytes.len().checked_sub(4) else {
        let last = bytes.len().checked_sub(1)?;
        let word = u32::from_le_bytes([0, 1, 2, 3].map(|lane| bytes[last.min(lane)]));
        return first_hit(bytemuck::cast(u32x4::splat(word)));
    };
    // The words that would reach past the end overlap the one before.
    let offset = |word: usize| last.min(start + word * 4);
    let word = |word| bytes[offset(word)..].first_chunk().map_or(0, |&it| u32::from_ne_bytes(it));
    let lane = first_hit(bytemuck::cast([word(0), word(1), word(2), word(3)]))?;
    Some(offset(lane / 4) + lane % 4)
}

#[inline(always)]
fn equal(chunk: u8x16, byte: u8) -> u8x16 {
    chunk.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn within(chunk: u8x16, first: u8, last: u8) -> u8x16 {
    let shifted = chunk - u8x16::splat(first);
    shifted.min(u8x16::splat(last - first)).simd_eq(shifted)
}

/// The offset of the first `quote`.
#[inline]
pub(crate) fn find_quote(bytes: &[u8], quote: u8) -> Option<usize> {
    find(bytes, |chunk| equal(chunk, quote))
}

/// The offset of the first `quote`, backslash or control character.
#[inline]
pub(crate) fn end_of_plain_string(bytes: &[u8], quote: u8) -> Option<usize> {
    find(bytes, |chunk| equal(chunk, quote) | equal(chunk, b'\\') | within(chunk, 0, 0x1f))
}

/// The offset of the first byte from `at` on that is no whitespace.
#[inline]
pub(crate) fn after_whitespace(bytes: &[u8], at: usize) -> usize {
    let Some(rest @ [..=b' ', ..]) = bytes.get(at..) else { return at };
    let is_space = |it| equal(it, b' ') | within(it, b'\t', b'\n') | within(it, b'\x0c', b'\r');
    at + find(rest, |chunk| !is_space(chunk)).unwrap_or(rest.len())
}

#[inline(always)]
fn is_word(chunk: u8x16) -> u8x16 {
    within(chunk | u8x16::splat(0x20), b'a', b'z') | within(chunk, b'0', b'9') | equal(chunk, b'_')
}

/// How many letters, digits and `_` the bytes start with.
pub(crate) fn word_length(bytes: &[u8]) -> usize {
    find(bytes, |chunk| !is_word(chunk)).unwrap_or(bytes.len())
}

/// How many letters, digits, `_` and `$` the bytes start with.
#[inline]
pub(crate) fn ascii_name_length(bytes: &[u8]) -> usize {
    find(bytes, |chunk| !(is_word(chunk) | equal(chunk, b'$'))).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::{is_html_whitespace, is_word_byte};

    #[test]
    fn each_byte_is_found_at_each_place_of_each_length() {
        for (length, byte) in (0..40).flat_map(|length| (0..=255).map(move |it| (length, it))) {
            for place in 0..length {
                let among = |filler| {
                    Vec::from_iter((0..length).map(|it| if it == place { byte } else { filler }))
                };
                let end = |goes_on| if goes_on { length } else { place };
                let is_plain = byte >= b' ' && !b"'\\".contains(&byte);
                assert_eq!(after_whitespace(&among(b' '), 0), end(is_html_whitespace(byte)));
                assert_eq!(word_length(&among(b'a')), end(is_word_byte(byte)));
                assert_eq!(
                    ascii_name_length(&among(b'a')),
                    end(is_word_byte(byte) || byte == b'$')
                );
                assert_eq!(end_of_plain_string(&among(b'a'), b'\''), (!is_plain).then_some(place));
            }
        }
    }
}
