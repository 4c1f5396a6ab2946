//! Sets of characters, and which characters count as equal. A character is a code point or half of a surrogate pair.

use blocktree_compiler::shared::is_js_whitespace;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use smallvec::{SmallVec, smallvec};

pub(super) enum Set {
    Range(u32, u32),
    Table(ClassUnicode),
    Space,
    LineEnd,
    Word(Case),
    Any(Vec<Set>),
    Not(Box<Set>),
}

impl Set {
    pub fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(self.into()) } else { self }
    }

    pub fn contains(&self, code: u32) -> bool {
        match self {
            Self::Range(first, last) => (*first..=*last).contains(&code),
            Self::Table(table) => {
                let index = table.ranges().partition_point(|range| u32::from(range.end()) < code);
                table.ranges().get(index).is_some_and(|range| u32::from(range.start()) <= code)
            }
            Self::Space => char::from_u32(code).is_some_and(is_js_whitespace),
            Self::LineEnd => matches!(code, 0x0a | 0x0d | 0x2028 | 0x2029),
            // The long s and the kelvin sign fold to s and k.
            Self::Word(Case::Folded) if matches!(code, 0x17f | 0x212a) => true,
            Self::Word(_) => {
                u8::try_from(code).is_ok_and(|c| c.is_ascii_alphanumeric() || c == b'_')
            }
            Self::Any(members) => members.iter().any(|member| member.contains(code)),
            Self::Not(set) => !set.contains(code),
        }
    }
}

/// What the flag `i` compares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Exact,
    /// Without the flag `u` or `v`: the upper case, but nothing else equals a letter of ASCII.
    Upper,
    /// With one of them: Unicode's simple case folding.
    Folded,
}

impl Case {
    /// The characters that count as `code`.
    pub fn equals(self, code: u32) -> SmallVec<[u32; 4]> {
        let Some(c) = char::from_u32(code).filter(|_| self != Self::Exact) else {
            return smallvec![code];
        };
        if c.is_ascii() && self == Self::Upper {
            return smallvec![c.to_ascii_lowercase().into(), c.to_ascii_uppercase().into()];
        }
        let mut folded = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
        folded.case_fold_simple();
        let all = folded.iter().flat_map(|range| range.start()..=range.end());
        all.filter(|&other| self == Self::Folded || upper(other) == upper(c))
            .map(u32::from)
            .collect()
    }
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    upper.next().filter(|first| upper.len() == 0 && first.is_ascii() == c.is_ascii()).unwrap_or(c)
}
