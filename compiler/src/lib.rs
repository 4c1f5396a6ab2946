//! A Vue 3 template compiler whose code lacks the faults of Vue 3.5.48's, and is otherwise the same.
//! [`Options::exact`] gives Vue's own bytes.
//!
//! ```
//! use blocktree_compiler::{Arena, Options, compile};
//!
//! let output = compile(&Arena::new(), "<p>{{ greeting }}</p>", &Options::default());
//! assert!(output.diagnostics.is_empty());
//! assert!(output.code.contains("_toDisplayString(_ctx.greeting)"));
//! ```
//!
//! [`compile`] is three stages, each of which can be called alone:
//!
//! | Stage | Gives | Described in |
//! |---|---|---|
//! | [`parse()`] | the template AST | [`ast`], [`expression`] |
//! | [`transform()`] | the render IR | [`ir`]; plugins in [`mod@transform`] |
//! | [`generate()`] | JavaScript | [`Output`] |
//!
//! [`sfc::read`] takes the template out of a `.vue` file, and [`script::analyze`] reads its scripts.
//! The crate reads no files and has no global state, and no input makes it panic: see [`limits`].

/// Defines a function that tells whether its argument is one of some words.
macro_rules! word_set {
    ($(#[$meta:meta])* $visibility:vis fn $name:ident: $($word:literal)+) => {
        $(#[$meta])*
        #[inline]
        $visibility fn $name(word: &str) -> bool {
            #[inline(never)]
            fn is_listed(word: &str) -> bool {
                matches!(word, $($word)|+)
            }
            const FILTER: $crate::names::WordFilter = $crate::names::WordFilter::of(&[$($word),+]);
            FILTER.may_hold(word) && is_listed(word)
        }
    };
}

mod arena;
pub mod ast;
mod diagnostic;
pub mod expression;
mod generate;
pub mod ir;
pub mod limits;
mod names;
mod options;
mod parse;
pub mod script;
mod search;
pub mod sfc;
pub mod shared;
mod source_map;
mod span;
pub mod transform;

pub use arena::{Arena, List};
pub use diagnostic::{Code, Diagnostic, Severity};
pub use generate::{Output, generate};
pub use options::*;
pub use parse::{Token, TokenKind, parse, tokenize};
pub use source_map::{Mapping, SourceFile};
pub use span::{Span, line_columns};
pub use transform::transform;

/// Compiles a template to its render function.
///
/// The output borrows nothing, so one arena serves any number of templates:
///
/// ```
/// use blocktree_compiler::{Arena, Options, compile};
///
/// let (mut arena, options) = (Arena::new(), Options { ssr: true, ..Options::default() });
/// for template in ["<p>one</p>", "<p>two</p>"] {
///     assert!(compile(&arena, template, &options).code.contains("function ssrRender"));
///     arena.reset();
/// }
/// ```
pub fn compile(arena: &Arena, source: &str, options: &Options) -> Output {
    generate(&transform(arena, parse(arena, source, options), options), options)
}
