//! Searches through the few bytes of a name or an indentation, which end before memchr pays off.
//! They take eight bytes at a time as one number.

use crate::shared::{is_html_whitespace, is_word_byte};

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Has a bit in the first byte of `word` that is less than `limit`, and in none before it.
const fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(repeated(limit)) & !word & repeated(0x80)
}

/// The same for the first byte that is `byte`.
const fn equal(word: u64, byte: u8) -> u64 {
    below(word ^ repeated(byte), 1)
}

/// The offset of the first byte in which `test` leaves a bit. It must not pick a space.
#[inline(always)]
fn find(bytes: &[u8], test: impl Fn(u64) -> u64) -> Option<usize> {
    let find_in = |start: usize, word: u64| {
        Some(test(word))
            .filter(|&hits| hits != 0)
            .map(|it| start + it.trailing_zeros() as usize / 8)
    };
    let Some(&last) = bytes.last_chunk() else {
        return find_in(
            0,
            bytes.iter().rfold(repeated(b' '), |word, &byte| word << 8 | u64::from(byte)),
        );
    };
    let mut chunks = bytes.as_chunks().0.iter().enumerate();
    let found = chunks.find_map(|(index, &chunk)| find_in(index * 8, u64::from_le_bytes(chunk)));
    found.or_else(|| find_in(bytes.len() - 8, u64::from_le_bytes(last)))
}

/// The offset of the first `quote`.
#[inline]
pub(crate) fn find_quote(bytes: &[u8], quote: u8) -> Option<usize> {
    find(bytes, |word| equal(word, quote))
}

/// The offset of the first `quote`, backslash or control character.
#[inline]
pub(crate) fn end_of_plain_string(bytes: &[u8], quote: u8) -> Option<usize> {
    find(bytes, |word| equal(word, quote) | equal(word, b'\\') | below(word, b' '))
}

/// The offset of the first byte from `at` on that is no whitespace.
#[inline]
pub(crate) fn after_whitespace(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && is_html_whitespace(byte)) {
        at += 1;
        if let Some(&chunk) = bytes[at..].first_chunk() {
            at += (u64::from_le_bytes(chunk) ^ repeated(b' ')).trailing_zeros() as usize / 8;
        }
    }
    at
}

/// For each byte, whether it is a letter, a digit or `_`, or else `also`.
const fn word_bytes(also: u8) -> [bool; 256] {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 0x80 {
        table[byte as usize] = is_word_byte(byte) || byte == also;
        byte += 1;
    }
    table
}

/// How many letters, digits and `_` the bytes start with.
pub(crate) fn word_length(bytes: &[u8]) -> usize {
    run_length(bytes, &const { word_bytes(b'_') })
}

/// How many letters, digits, `_` and `$` the bytes start with.
#[inline]
pub(crate) fn ascii_name_length(bytes: &[u8]) -> usize {
    run_length(bytes, &const { word_bytes(b'$') })
}

#[inline(always)]
fn run_length(bytes: &[u8], is_in_run: &[bool; 256]) -> usize {
    let is_end = |&byte: &u8| !is_in_run[byte as usize];
    // A chunk of fixed length is searched without a test for the end at each byte.
    let (chunks, tail) = bytes.as_chunks::<4>();
    for (index, chunk) in chunks.iter().enumerate() {
        if let Some(length) = chunk.iter().position(is_end) {
            return index * 4 + length;
        }
    }
    tail.iter().position(is_end).map_or(bytes.len(), |length| chunks.len() * 4 + length)
}
