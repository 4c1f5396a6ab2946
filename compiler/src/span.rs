//! Places in source text.

use std::fmt;
use std::ops::Range;

/// A range of byte offsets into the template. Both ends lie on character boundaries.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The span of `start..end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The empty span at `offset`.
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The offsets, for slicing the source.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.start) }
    }

    /// The same place in a file whose template begins at `offset`.
    pub const fn shifted(self, offset: u32) -> Self {
        Self { start: self.start + offset, end: self.end + offset }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}..{}", self.start, self.end)
    }
}

/// The line and the UTF-16 column of each offset, both from 0, in one pass over `text`.
/// Only `\n` ends a line, as in Vue.
pub fn line_columns(text: &str, offsets: impl Iterator<Item = usize>) -> Vec<(u32, u32)> {
    let mut sorted: Vec<_> =
        offsets.map(|offset| text.floor_char_boundary(offset)).zip(0..).collect();
    sorted.sort();
    let mut positions = vec![(0, 0); sorted.len()];
    let (mut reached, mut line, mut column) = (0, 0, 0);
    for (offset, index) in sorted {
        let mut passed = &text[reached..offset];
        if let Some((lines, last)) = passed.rsplit_once('\n') {
            line += memchr::memchr_iter(b'\n', lines.as_bytes()).count() as u32 + 1;
            (column, passed) = (0, last);
        }
        column +=
            if passed.is_ascii() { passed.len() } else { passed.encode_utf16().count() } as u32;
        (reached, positions[index]) = (offset, (line, column));
    }
    positions
}
