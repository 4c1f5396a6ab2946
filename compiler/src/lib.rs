//! A Vue 3 template compiler that prints the same JavaScript as Vue 3.5.48.

#![expect(dead_code, reason = "the parser and the transforms use the rest")]

/// Defines a function that tells whether its argument is one of some words.
macro_rules! word_set {
    ($(#[$meta:meta])* $visibility:vis fn $name:ident: $($word:literal)+) => {
        $(#[$meta])*
        $visibility fn $name(word: &str) -> bool {
            matches!(word, $($word)|+)
        }
    };
}

mod arena;
pub mod ast;
mod diagnostic;
pub mod expression;
pub mod ir;
pub mod limits;
mod names;
mod options;
pub mod shared;
mod span;
pub mod transform;

pub use arena::{Arena, List};
pub use diagnostic::{Code, Diagnostic, Severity};
pub use options::*;
pub use span::Span;
