//! Limits that keep any template from hanging or exhausting memory. They lie above what people write.

/// Steps in one update: function calls, rounds of loops, and pieces of long texts.
pub const STEPS: usize = 10_000_000;
/// Vnodes created in one update.
pub const VNODES: usize = 1_000_000;
/// Items in one array or `v-for`.
pub const ARRAY_LENGTH: usize = 1_000_000;
/// Bytes in one string.
pub const STRING_LENGTH: usize = 32 << 20;
/// Nested function calls, and nested values in a conversion.
pub const CALL_DEPTH: usize = 5_000;
/// Bytes in one regular expression.
pub const REGEXP_LENGTH: usize = 4096;
/// Nested elements in the HTML of a `v-html` or of stringified static content.
pub const HTML_DEPTH: usize = 2048;
/// DOM nodes created on one page.
pub const DOM_NODES: usize = 4_000_000;
/// Nested components.
pub const COMPONENT_DEPTH: usize = 500;
/// Updates in a row that watchers or hooks bring on.
pub const RECURSIVE_UPDATES: usize = 100;

/// Bytes in the arena, which holds all that the pages in it have ever rendered.
pub const MEMORY: usize = 512 << 20;

pub(crate) use blocktree_compiler::limits::with_stack;
