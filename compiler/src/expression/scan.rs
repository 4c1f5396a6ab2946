//! Lists the identifiers of everyday code in one pass, with no tree.
//!
//! Printing needs no more than that list, and oxc takes several times as long to give it. The
//! scanner accepts a small part of JavaScript that means the same in TypeScript: names, member
//! accesses, calls, plain literals, the common operators, short arrow functions and flat
//! destructuring. It never reports an error. On anything else it gives up, and oxc decides.

use smallvec::SmallVec;

use super::syntax::is_reserved;
use super::{Form, Goal, Identifier, Role, Write};
use crate::search::{after_whitespace, ascii_name_length, end_of_plain_string};
use crate::shared::is_globally_allowed;
use crate::{Arena, Span};

/// Within these bounds no limit of [`guard_javascript`](crate::limits::guard_javascript) is near.
const MAX_BYTES: usize = 4096;
const MAX_DEPTH: u8 = 24;
const MAX_LOCALS: usize = 16;

/// The identifiers and the form of `text`, if it is code of the everyday kind.
pub(super) fn scan<'a>(
    text: &'a str,
    goal: Goal,
    arena: &'a Arena,
) -> Option<(&'a [Identifier<'a>], Form)> {
    let mut scanner = Scanner {
        text,
        at: 0,
        next: 0,
        found: SmallVec::new(),
        locals: SmallVec::new(),
        arena,
        depth: 0,
        has_less_than: false,
        has_variable: false,
    };
    scanner.advance(0);
    let shape = match goal {
        Goal::Expression if text.len() <= MAX_BYTES => scanner.value()?,
        Goal::Params if scanner.next == b'{' => {
            scanner.list(b'}', Scanner::binding_property).map(|()| Shape::Other)?
        }
        _ => return None,
    };
    // Without a variable it may be constant, which depends on roles that are not worked out here.
    let is_plain = scanner.has_variable || scanner.found.is_empty() || goal == Goal::Params;
    let form = match shape {
        Shape::Name | Shape::Member | Shape::OptionalMember => Form::Member,
        Shape::Bracketed => return None,
        Shape::Function => Form::Function,
        Shape::Other => Form::Other,
    };
    (is_plain && scanner.at == text.len()).then(|| (arena.clone_slice(&scanner.found), form))
}

/// What the outermost node of some code is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Name,
    Member,
    OptionalMember,
    /// A name or a member access in round brackets.
    Bracketed,
    Function,
    Other,
}

struct Scanner<'a> {
    text: &'a str,
    /// The start of the next token.
    at: usize,
    /// Its first byte, or 0 at the end.
    next: u8,
    found: SmallVec<[Identifier<'a>; 32]>,
    /// The parameters that are in scope.
    locals: SmallVec<[&'a str; MAX_LOCALS]>,
    arena: &'a Arena,
    depth: u8,
    /// A later `>` could make type arguments of it.
    has_less_than: bool,
    has_variable: bool,
}

word_set! {
    /// Whether the word has rules of its own in some places.
    fn is_special: "arguments" "async" "await" "let" "require" "yield"
}

impl<'a> Scanner<'a> {
    /// Steps over `length` bytes, and over the whitespace after them.
    #[inline(always)]
    fn advance(&mut self, length: usize) {
        self.at += length;
        self.next = self.byte(0);
        if self.next <= b' ' {
            self.at = after_whitespace(self.text.as_bytes(), self.at);
            self.next = self.byte(0);
        }
    }

    #[inline(always)]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    fn eat(&mut self, token: &[u8]) -> bool {
        let is_next = self.next == token[0] && (token.len() == 1 || self.rest().starts_with(token));
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(&[byte]).then_some(())
    }

    /// An expression or an arrow function. In a conditional, `(a) : b => c` could have a type.
    fn value(&mut self) -> Option<Shape> {
        let (found, before) = (self.found.len(), (self.at, self.depth, self.has_variable));
        let shape = self.expression();
        if shape.is_some() && self.next != b'=' {
            return shape;
        }
        (self.at, self.depth, self.has_variable) = before;
        self.found.truncate(found);
        self.advance(0);
        self.arrow_function()
    }

    fn arrow_function(&mut self) -> Option<Shape> {
        let outer = self.locals.len();
        match self.next {
            b'(' => self.list(b')', |this| this.binding(Role::empty()))?,
            _ => self.binding(Role::empty())?,
        }
        let is_on_same_line =
            self.text[..self.at].trim_end_matches(' ').ends_with(|it: char| it > ' ');
        self.depth += 1;
        (is_on_same_line && self.eat(b"=>") && self.next != b'{').then(|| self.value())??;
        self.depth -= 1;
        self.locals.truncate(outer);
        Some(Shape::Function)
    }

    /// Declares the next word. A name that is declared already could be an error.
    fn binding(&mut self, role: Role) -> Option<()> {
        let (start, name) = (self.at, self.word()?);
        let is_free = self.locals.len() < MAX_LOCALS && !self.locals.contains(&name);
        self.locals.push(name);
        (is_free && !is_reserved(name) && !is_special(name))
            .then(|| self.push(name, start, role))?
    }

    /// `name` or `key: name`.
    fn binding_property(&mut self) -> Option<()> {
        let start = self.at;
        self.word()?;
        if !self.eat(b":") {
            self.at = start;
        }
        self.binding(Role::PARAMETER)
    }

    fn expression(&mut self) -> Option<Shape> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        let mut shape = self.operand()?;
        if self.next == b'=' && !matches!(self.byte(1), b'=' | b'>') {
            self.assignment(shape)?;
            shape = Shape::Other;
        }
        // `??` cannot stand beside `&&` or `||` without brackets.
        let (mut coalesces, mut is_logical) = (false, false);
        loop {
            let length = match (self.next, self.byte(1)) {
                (b'=' | b'!', b'=') => 2 + usize::from(self.byte(2) == b'='),
                (b'<', b'=') => 2,
                (b'&', b'&') | (b'|', b'|') if !coalesces => {
                    is_logical = true;
                    2
                }
                (b'?', b'?') if !is_logical => {
                    coalesces = true;
                    2
                }
                (b'>', second) if !self.has_less_than => 1 + usize::from(second == b'='),
                (b'<', _) if !self.has_less_than => {
                    self.has_less_than = true;
                    1
                }
                (sign @ (b'+' | b'-' | b'*' | b'/' | b'%'), second) if second != sign => 1,
                (b'i', b'n') if self.byte(2) == b' ' && self.text[..self.at].ends_with(' ') => 2,
                _ => break,
            };
            self.advance(length);
            self.operand()?;
            shape = Shape::Other;
        }
        if self.eat(b"?") {
            self.expression()?;
            self.expect(b':')?;
            self.expression()?;
            shape = Shape::Other;
        }
        self.depth -= 1;
        Some(shape)
    }

    /// Reads from the `=` on.
    fn assignment(&mut self, target: Shape) -> Option<()> {
        let name_index = self.found.len().checked_sub(1)?;
        self.advance(1);
        // The right side of a write is noted without the brackets around it.
        let (start, is_unbracketed) = (self.at, self.next != b'(');
        self.expression()?;
        if target == Shape::Name && is_unbracketed {
            let right = Span::new(start, self.text[..self.at].trim_ascii_end().len());
            self.found[name_index]
                .write
                .set(Some(self.arena.alloc(Write::Assign { operator: "=", right })));
            return Some(());
        }
        (target == Shape::Member).then_some(())
    }

    fn operand(&mut self) -> Option<Shape> {
        let mut shape = self.primary()?;
        let mut member = Shape::Member;
        loop {
            if self.eat(b"?.") {
                member = Shape::OptionalMember;
                if !matches!(self.next, b'(' | b'[') {
                    shape = self.property().map(|()| member)?;
                    continue;
                }
            }
            shape = match self.next {
                b'.' => {
                    self.advance(1);
                    self.property().map(|()| member)?
                }
                b'[' => self.bracketed(b']').map(|_| member)?,
                b'(' => self.list(b')', Self::item).map(|()| Shape::Other)?,
                _ => return Some(shape),
            };
        }
    }

    /// The operand of a prefix operator that has just been read.
    fn prefixed(&mut self) -> Option<()> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        self.operand()?;
        self.depth -= 1;
        Some(())
    }

    #[inline(always)]
    fn primary(&mut self) -> Option<Shape> {
        match self.byte(0) {
            b'(' if self.bracketed(b')')? != Shape::Other => return Some(Shape::Bracketed),
            b'(' => {}
            b'[' => self.list(b']', Self::item)?,
            b'{' => self.list(b'}', Self::object_property)?,
            quote @ (b'\'' | b'"') => self.string(quote)?,
            b'`' => self.template()?,
            b'0'..=b'9' => self.number()?,
            // In a script, `<!--` starts a comment, and no `--` gets past here.
            sign @ (b'!' | b'-' | b'+') if sign == b'!' || self.byte(1) != sign => {
                self.advance(1);
                self.prefixed()?;
            }
            _ => match (self.at, self.word()?) {
                (start, name) if !is_reserved(name) => {
                    return self.variable(name, start, Role::empty()).map(|()| Shape::Name);
                }
                (_, "true" | "false" | "null" | "this") => {}
                (_, "typeof" | "void") => self.prefixed()?,
                _ => return None,
            },
        }
        Some(Shape::Other)
    }

    #[inline(always)]
    fn word(&mut self) -> Option<&'a str> {
        let length = ascii_name_length(self.rest());
        let word = self.text.get(self.at..self.at + length)?;
        let is_name = length > 0 && !word.as_bytes()[0].is_ascii_digit();
        self.advance(length);
        is_name.then_some(word)
    }

    #[inline(always)]
    fn push(&mut self, name: &'a str, start: usize, role: Role) -> Option<()> {
        self.found.push(Identifier::new(name, start, start + name.len(), role));
        (!name.starts_with("_filter_")).then_some(())
    }

    #[inline(always)]
    fn variable(&mut self, name: &'a str, start: usize, mut role: Role) -> Option<()> {
        self.has_variable = self.has_variable || !is_globally_allowed(name);
        role.set(Role::LOCAL, self.locals.contains(&name));
        (!is_special(name)).then(|| self.push(name, start, role | Role::REFERENCE))?
    }

    fn property(&mut self) -> Option<()> {
        let (start, name) = (self.at, self.word()?);
        self.push(name, start, Role::CALL_OR_MEMBER)
    }

    fn bracketed(&mut self, close: u8) -> Option<Shape> {
        self.advance(1);
        let shape = self.expression()?;
        self.expect(close).map(|()| shape)
    }

    fn list(&mut self, close: u8, item: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        self.advance(1);
        while self.next != close {
            item(self)?;
            if !self.eat(b",") {
                break;
            }
        }
        self.expect(close)
    }

    /// An argument or an element, perhaps spread.
    fn item(&mut self) -> Option<()> {
        self.eat(b"...");
        self.value().map(drop)
    }

    fn object_property(&mut self) -> Option<()> {
        match (self.next, self.byte(1)) {
            (b'.', b'.') => return self.item(),
            (b'[', _) => drop(self.bracketed(b']')?),
            // A second `__proto__` is an error.
            (b'_' | b'\'' | b'"', b'_') => return None,
            (quote @ (b'\'' | b'"'), _) => self.string(quote)?,
            _ => {
                let (start, name) = (self.at, self.word()?);
                if self.next != b':' {
                    return (!is_reserved(name))
                        .then(|| self.variable(name, start, Role::SHORTHAND))?;
                }
            }
        }
        self.expect(b':')?;
        self.value().map(drop)
    }

    /// Skips a string with no escape and no line break.
    fn string(&mut self, quote: u8) -> Option<()> {
        let content = &self.rest()[1..];
        let length = end_of_plain_string(content, quote)?;
        (content[length] == quote).then(|| self.advance(length + 2))
    }

    fn template(&mut self) -> Option<()> {
        loop {
            self.at += 1;
            match self.rest() {
                [] | [b'\\', ..] => return None,
                [b'$', b'{', ..] => {
                    self.advance(2);
                    self.expression().filter(|_| self.next == b'}')?;
                }
                [b'`', ..] => break,
                _ => {}
            }
        }
        self.advance(1);
        Some(())
    }

    /// Skips a decimal number. A letter after it is no operator, so the caller gives up there.
    fn number(&mut self) -> Option<()> {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
        self.advance(length);
        let is_octal = matches!(rest, [b'0', b'0'..=b'9', ..]);
        (!is_octal && rest[..length].iter().filter(|&&byte| byte == b'.').count() < 2).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::expression::Expression;

    const TOKENS: &str = "a b c a b . . ?. ( ) ( ) [ ] { } , , : ? = == === ! - + * / < > >= && || ?? \
        ... 1 0 01 1. 's' `t` `${ }` true Math undefined typeof void in as => => () (a) ++ <!-- // /* _ __proto__";

    fn code() -> impl Strategy<Value = String> {
        let tokens: Vec<_> = TOKENS.split_whitespace().chain([" ", " ", " in ", "\n"]).collect();
        prop::collection::vec(prop::sample::select(tokens), 1..8).prop_map(|tokens| tokens.concat())
    }

    fn summary(identifiers: &[Identifier<'_>]) -> Vec<String> {
        let describe = |it: &Identifier<'_>| {
            format!(
                "{} {} {} {:?} {:?}",
                it.name,
                it.start,
                it.end,
                it.role - Role::CALL_OR_MEMBER,
                it.write
            )
        };
        identifiers.iter().map(describe).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_it_accepts_oxc_reads_the_same_way(code in code()) {
            let arena = Arena::new();
            let pattern = format!("{{{code}}}");
            for (code, goal) in [(&code, Goal::Expression), (&pattern, Goal::Params)] {
                let Some((identifiers, form)) = scan(code, goal, &arena) else { continue };
                let mut parsed = Expression::new(&arena, code, Span::default(), goal);
                prop_assert_eq!(parsed.read_with_oxc(), Ok(()));
                prop_assert_eq!((summary(identifiers), form), (summary(parsed.identifiers), parsed.form));
            }
        }
    }

    #[test]
    fn it_accepts_everyday_code() {
        for code in [
            "a.b?.c",
            "f(a, [1, ...b])",
            "{ a, 'b': !c || d > 1 }",
            "a = `x${b}` ? -1 : c[d]",
            "(a, b) => typeof a?.[b] in c(d => d)",
        ] {
            assert!(scan(code, Goal::Expression, &Arena::new()).is_some(), "{code}");
        }
    }
}
