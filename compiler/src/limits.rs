//! The bounds within which time, memory and stack stay proportional to the input.
//!
//! They lie far above anything that people write. Past one, the compiler reports
//! [`Code::LimitExceeded`](crate::Code::LimitExceeded) at once and prints no code.

use std::fmt;

/// The most bytes in a template or a `.vue` file.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;
/// The most elements, attributes and interpolations in one template, which keeps its memory under 1 GB.
pub const MAX_NODES: usize = 750_000;
/// This many bytes of a directive or an interpolation count as one more of [`MAX_NODES`].
pub const BYTES_PER_NODE: usize = 8;
/// The most elements inside one another, which is also the limit of browsers' HTML parsers.
pub const MAX_ELEMENT_DEPTH: usize = 512;
/// The most bytes in one expression.
pub const MAX_EXPRESSION_BYTES: usize = 1 << 20;
/// The most bytes in a script, or in a file that it imports.
pub const MAX_SCRIPT_BYTES: usize = 8 << 20;

/// The most steps in working out one type. Past it, or past [`MAX_TYPE_DEPTH`], the rest of the type
/// is unknown.
pub const MAX_TYPE_STEPS: usize = 1 << 20;

/// The most types inside one another, counting each name that is followed.
pub const MAX_TYPE_DEPTH: usize = 200;

/// The most brackets inside one another in one expression.
pub const MAX_BRACKET_DEPTH: usize = 256;
/// The most tokens in one chain of operators, together with the chains around it.
pub const MAX_EXPRESSION_DEPTH: usize = 8192;
/// The most `<` that may be open at once, each of which could begin TypeScript type arguments.
pub const MAX_OPEN_ANGLES: usize = 128;
/// The most brackets inside one another that each follow an open `<`. The parser tries each one
/// both ways, so every level doubles its work.
pub const MAX_GENERIC_DEPTH: usize = 8;
/// The most assignments inside one another to `let` bindings of an inlined `<script setup>`. The
/// code holds the right side of each twice.
pub const MAX_LET_ASSIGNMENT_DEPTH: usize = 8;
/// The most `v-model` on one form element. A component may have any number.
pub const MAX_MODELS_ON_ELEMENT: usize = 64;
/// The most errors and warnings for one template.
pub const MAX_DIAGNOSTICS: usize = 1000;
/// Server code holds a slot's content once more for each component around it. In all, it may repeat
/// this many bytes of the template, and [`SERVER_COPY_FACTOR`] times the template's size.
pub const SERVER_COPY_ALLOWANCE: usize = 8 << 20;
/// See [`SERVER_COPY_ALLOWANCE`].
pub const SERVER_COPY_FACTOR: usize = 4;
/// The longest `v-if` chain in which each branch is indented further than the last, as Vue does it.
/// That takes quadratic space, so a longer chain is printed flat. It is not refused.
pub const MAX_INDENTED_BRANCHES: usize = 2048;

/// A limit that some input went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exceeded {
    /// What there is too much of, such as "nested elements".
    pub what: &'static str,
    /// How much is allowed.
    pub limit: usize,
}

impl Exceeded {
    pub(crate) const fn check(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count > limit { Err(Self { what, limit }) } else { Ok(()) }
    }
}

impl fmt::Display for Exceeded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "past the limit of {} {}", self.limit, self.what)
    }
}

impl std::error::Error for Exceeded {}

/// Runs one level of a recursion, on a new piece of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

/// Screens JavaScript, then runs `parse` with enough stack for oxc to parse and to walk it.
///
/// oxc has no limit of its own, and a stack overflow ends the process. `max_brackets` is
/// [`MAX_BRACKET_DEPTH`] for an expression; a compiled render function needs more.
///
/// # Errors
///
/// Names the limit that `code` is past, without running `parse`.
pub fn guard_javascript<T>(
    code: &str,
    max_brackets: usize,
    parse: impl FnOnce() -> T,
) -> Result<T, Exceeded> {
    let stack = stack_for(code, max_brackets)?;
    Ok(stacker::maybe_grow(stack, stack, parse))
}

/// The bytes of stack that oxc may need to parse `code` and to walk its tree.
pub(crate) fn stack_for(code: &str, max_brackets: usize) -> Result<usize, Exceeded> {
    const TOO_SHORT_TO_MATTER: usize = 32;
    let levels = match code.len() {
        length @ ..=TOO_SHORT_TO_MATTER => length,
        _ => Screen::default().measure(code.as_bytes(), max_brackets)?,
    };
    Ok((levels.min(1 << 16) + 16) * (8 << 10))
}

/// What is open at one point of the code.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Tokens so far in this chain and in those around it.
    depth: usize,
    /// The depth that a comma or semicolon goes back to.
    floor: usize,
    /// `<` that no `>` has closed.
    angles: usize,
    /// Those of `angles` that lie outside the innermost bracket.
    outer_angles: usize,
    generics: usize,
    is_substitution: bool,
}

/// Finds an upper bound for the depth of the tree, without parsing.
#[derive(Default)]
struct Screen {
    level: Level,
    outer: smallvec::SmallVec<[Level; 8]>,
}

impl Screen {
    fn measure(mut self, code: &[u8], max_brackets: usize) -> Result<usize, Exceeded> {
        let mut deepest = 0;
        let mut after_operand = false;
        let (mut at, mut previous) = (0, 0..0);
        while let Some(&byte) = code.get(at) {
            let start = at;
            at += 1;
            match (byte, code.get(at)) {
                (b' ' | b'\t'..=b'\r', _) => continue,
                (b'/', Some(&second @ (b'/' | b'*'))) => {
                    at = comment_end(code, at + 1, second);
                    continue;
                }
                (b'/', _) => {
                    // Only a parser can tell a pattern from a division. In case this guess hides
                    // some nesting, every byte gets a level of stack.
                    deepest = code.len();
                    at = if after_operand { at } else { quoted_end(code, at, b'/') };
                }
                (b'"' | b'\'', _) => at = quoted_end(code, at, byte),
                (b'`', _) => at = self.template(code, at),
                (b'(' | b'[' | b'{', _) => self.open(false),
                (b')' | b']' | b'}', _) => {
                    let resumes_template = self.level.is_substitution;
                    self.level = self.outer.pop().unwrap_or(self.level);
                    at = if resumes_template { self.template(code, at) } else { at };
                }
                (b',', _) => self.level.depth = self.level.floor,
                (b';', _) => self.end_statement(),
                (b'<', Some(b'/')) if code.get(at + 1).is_some_and(|it| !b"/*".contains(it)) => {
                    // The end tag of JSX, unless it is a comparison with a pattern.
                    deepest = code.len();
                    self.level.angles += 1;
                    at += 1;
                }
                (b'=', Some(b'>')) | (b'<', Some(b'=')) => at += 1,
                (b'&', Some(b'&')) | (b'|', Some(b'|')) | (b'=', Some(b'=')) => {
                    self.level.angles = self.level.outer_angles;
                    at += 1;
                }
                (b'<', _) => self.level.angles += 1,
                (b'>', _) if self.level.angles > self.level.outer_angles => self.level.angles -= 1,
                _ if is_word_byte(byte) => {
                    at += code[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                    // An `else` nests although a semicolon stands before it.
                    self.level.floor += usize::from(&code[start..at] == b"else");
                    if after_operand
                        && code[previous.end..start].contains(&b'\n')
                        && !continues(&code[previous.clone()])
                        && !continues(&code[start..at])
                    {
                        // So does a label after the head of an `if` or a loop.
                        let is_label = code[at..].trim_ascii_start().starts_with(b":");
                        self.level.floor += usize::from(is_label && code[previous.start] == b')');
                        self.end_statement();
                    }
                }
                _ => {}
            }
            after_operand = is_word_byte(byte) || b")]}\"'`".contains(&byte);
            previous = start..at.min(code.len());
            self.level.depth += 1;
            self.check(max_brackets)?;
            deepest = deepest.max(self.level.depth + 4 * (self.outer.len() + self.level.angles));
        }
        Ok(deepest)
    }

    const fn end_statement(&mut self) {
        (self.level.depth, self.level.angles) = (self.level.floor, self.level.outer_angles);
    }

    fn check(&self, max_brackets: usize) -> Result<(), Exceeded> {
        let Level { depth, angles, generics, .. } = self.level;
        Exceeded::check(self.outer.len(), max_brackets, "nested brackets in an expression")?;
        Exceeded::check(depth, MAX_EXPRESSION_DEPTH, "chained tokens in an expression")?;
        Exceeded::check(angles, MAX_OPEN_ANGLES, "open `<` in an expression")?;
        Exceeded::check(generics, MAX_GENERIC_DEPTH, "nested generics in an expression")
    }

    fn open(&mut self, is_substitution: bool) {
        let outer = self.level;
        self.outer.push(outer);
        self.level = Level {
            floor: outer.depth,
            outer_angles: outer.angles,
            generics: outer.generics + usize::from(outer.angles > outer.outer_angles),
            is_substitution,
            ..outer
        };
    }

    /// Skips the text of a template literal, up to its end or into its next `${`.
    fn template(&mut self, code: &[u8], mut at: usize) -> usize {
        while let Some(&byte) = code.get(at) {
            at += 1;
            match byte {
                b'\\' => at += 1,
                b'`' => break,
                b'$' if code.get(at) == Some(&b'{') => {
                    self.open(true);
                    return at + 1;
                }
                _ => {}
            }
        }
        at
    }
}

/// Whether a line break beside this word may leave the statement open.
fn continues(word: &[u8]) -> bool {
    word_set! {
        fn is_listed:
            "abstract" "as" "async" "await" "delete" "do" "else" "extends" "for" "if" "in" "infer"
            "instanceof" "is" "keyof" "new" "of" "readonly" "satisfies" "typeof" "unique" "void"
            "while" "with" "yield"
    }
    str::from_utf8(word).is_ok_and(is_listed)
}

const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The offset after the `quote` that ends a string or a pattern. No line break can be inside.
fn quoted_end(code: &[u8], mut at: usize, quote: u8) -> usize {
    while let Some(&byte) = code.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == quote || byte == b'\n' {
            break;
        }
    }
    at
}

/// The offset after the comment whose text starts at `at`, and whose second byte is `kind`.
fn comment_end(code: &[u8], at: usize, kind: u8) -> usize {
    let rest = &code[at..];
    let length = match kind {
        b'*' => memchr::memmem::find(rest, b"*/").map(|end| end + 2),
        // U+2028 and U+2029 end a line too.
        _ => rest
            .windows(3)
            .position(|w| matches!(w, [b'\n' | b'\r', ..] | [0xe2, 0x80, 0xa8 | 0xa9])),
    };
    at + length.unwrap_or(rest.len())
}
