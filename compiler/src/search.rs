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

#[inline(always)]
fn is_whitespace(chunk: u8x16) -> u8x16 {
    equal(chunk, b' ') | within(chunk, b'\t', b'\n') | within(chunk, b'\x0c', b'\r')
}

#[inline(always)]
fn is_letter_or_digit(chunk: u8x16) -> u8x16 {
    within(chunk | u8x16::splat(0x20), b'a', b'z') | within(chunk, b'0', b'9')
}

/// The offset of the first byte that is one of `wanted`.
#[inline(always)]
pub(crate) fn find_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> Option<usize> {
    find(bytes, |chunk| any_of(chunk, wanted))
}

#[inline(always)]
fn any_of<const N: usize>(chunk: u8x16, bytes: [u8; N]) -> u8x16 {
    bytes.into_iter().fold(u8x16::ZERO, |found, byte| found | equal(chunk, byte))
}

/// Whether `text` has this ASCII character.
#[inline]
pub(crate) fn holds(text: &str, byte: u8) -> bool {
    find_any(text.as_bytes(), [byte]).is_some()
}

/// How many bytes come before the first whitespace or one of `ends`.
#[inline(always)]
pub(crate) fn length_before_space<const N: usize>(bytes: &[u8], ends: [u8; N]) -> usize {
    find(bytes, |chunk| is_whitespace(chunk) | any_of(chunk, ends)).unwrap_or(bytes.len())
}

/// The offset of the first `quote`, backslash or control character.
#[inline]
pub(crate) fn end_of_plain_string(bytes: &[u8], quote: u8) -> Option<usize> {
    find(bytes, |chunk| equal(chunk, quote) | equal(chunk, b'\\') | within(chunk, 0, 0x1f))
}

/// The offset of the first byte from `at` on that is no whitespace.
#[inline]
pub(crate) fn after_whitespace(bytes: &[u8], at: usize) -> usize {
    match bytes.get(at..) {
        None | Some([(b'!'..), ..]) => at,
        Some([b' ', (b'!'..), ..]) => at + 1,
        Some(rest) => at + find(rest, |chunk| !is_whitespace(chunk)).unwrap_or(rest.len()),
    }
}

/// How many letters, digits and `signs` the bytes start with.
#[inline(always)]
pub(crate) fn word_length<const N: usize>(bytes: &[u8], signs: [u8; N]) -> usize {
    find(bytes, |chunk| !(is_letter_or_digit(chunk) | any_of(chunk, signs))).unwrap_or(bytes.len())
}

/// How many letters, digits, `_` and `$` the bytes start with.
#[inline]
pub(crate) fn ascii_name_length(bytes: &[u8]) -> usize {
    word_length(bytes, *b"_$")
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
                let is_end = is_html_whitespace(byte) || byte == b'>';
                assert_eq!(length_before_space(&among(b'a'), *b">"), end(!is_end));
                assert_eq!(after_whitespace(&among(b' '), 0), end(is_html_whitespace(byte)));
                assert_eq!(word_length(&among(b'a'), *b"_"), end(is_word_byte(byte)));
                assert_eq!(
                    ascii_name_length(&among(b'a')),
                    end(is_word_byte(byte) || byte == b'$')
                );
                assert_eq!(end_of_plain_string(&among(b'a'), b'\''), (!is_plain).then_some(place));
            }
        }
    }
}
