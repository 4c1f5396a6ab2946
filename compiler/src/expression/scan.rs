//! Lists the identifiers of everyday expressions in one pass, with no tree.
//!
//! Printing needs no more than that list, and oxc takes several times as long to give it. The
//! scanner accepts a small part of JavaScript that means the same in TypeScript: names, member
//! accesses, calls, plain literals and the common operators. It never reports an error. On anything
//! else it gives up, and oxc decides.

use smallvec::SmallVec;

use super::syntax::is_reserved;
use super::{Form, Identifier, Role, Write};
use crate::shared::is_globally_allowed;
use crate::{Arena, Span};

/// Within these bounds no limit of [`guard_javascript`](crate::limits::guard_javascript) is near.
const MAX_BYTES: usize = 4096;
const MAX_DEPTH: u8 = 24;

/// The identifiers and the form of `text`, if it is an expression of the everyday kind.
pub(super) fn scan<'a>(text: &'a str, arena: &'a Arena) -> Option<(&'a [Identifier<'a>], Form)> {
    let found = SmallVec::new();
    let mut scanner = Scanner { text, at: 0, found, arena, depth: 0, has_less_than: false };
    let shape = (text.len() <= MAX_BYTES).then(|| scanner.expression())??;
    // Without a variable it may be constant, which depends on roles that are not worked out here.
    let is_variable =
        |it: &Identifier<'_>| it.role.contains(Role::REFERENCE) && !is_globally_allowed(it.name);
    let is_plain = scanner.found.is_empty() || scanner.found.iter().any(is_variable);
    let form = match shape {
        Shape::Name | Shape::Member | Shape::OptionalMember => Form::Member,
        Shape::Bracketed => return None,
        Shape::Other => Form::Other,
    };
    (is_plain && scanner.at == text.len())
        .then(|| (arena.list(scanner.found.iter().cloned()).into_bump_slice(), form))
}

/// What the outermost node of some code is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Name,
    Member,
    OptionalMember,
    /// A name or a member access in round brackets.
    Bracketed,
    Other,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    found: SmallVec<[Identifier<'a>; 32]>,
    arena: &'a Arena,
    depth: u8,
    /// A later `>` could make type arguments of it.
    has_less_than: bool,
}

word_set! {
    /// Whether the word has rules of its own in some places.
    fn is_special: "arguments" "async" "await" "let" "require" "yield"
}

impl<'a> Scanner<'a> {
    /// Skips whitespace, and gives what follows.
    fn rest(&mut self) -> &'a [u8] {
        let rest = self.text.as_bytes()[self.at..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.rest().first() == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    fn expression(&mut self) -> Option<Shape> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        let mut shape = self.operand()?;
        if let [b'=', next, ..] = self.rest()
            && !matches!(next, b'=' | b'>')
        {
            self.assignment(shape)?;
            shape = Shape::Other;
        }
        // `??` cannot stand beside `&&` or `||` without brackets.
        let (mut coalesces, mut is_logical) = (false, false);
        loop {
            self.at += match self.rest() {
                [b'=' | b'!', b'=', b'=', ..] => 3,
                [b'=' | b'!' | b'<', b'=', ..] => 2,
                [b'&', b'&', ..] | [b'|', b'|', ..] if !coalesces => {
                    is_logical = true;
                    2
                }
                [b'?', b'?', ..] if !is_logical => {
                    coalesces = true;
                    2
                }
                [b'>', b'=', ..] if !self.has_less_than => 2,
                [b'>', ..] if !self.has_less_than => 1,
                [b'<', ..] if !self.has_less_than => {
                    self.has_less_than = true;
                    1
                }
                [sign @ (b'+' | b'-' | b'*' | b'/' | b'%'), next, ..] if next != sign => 1,
                _ => break,
            };
            self.operand()?;
            shape = Shape::Other;
        }
        if self.eat(b'?') {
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
        self.at += 1;
        // The right side of a write is noted without the brackets around it.
        let is_unbracketed = self.rest().first() != Some(&b'(');
        let start = self.at;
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
        let start = self.at;
        let mut has_prefix = false;
        while let [b'!', ..] | [b'-' | b'+', b'(' | b'0'..=b'9' | b'a'..=b'z', ..] = self.rest() {
            // In a script, `<!--` starts a comment.
            has_prefix = (self.at > start || !self.has_less_than).then_some(true)?;
            self.at += 1;
        }
        let mut shape = self.primary()?;
        let mut member = Shape::Member;
        loop {
            shape = match self.rest() {
                [b'?', b'.', ..] => {
                    (self.at, member) = (self.at + 2, Shape::OptionalMember);
                    self.property().map(|()| member)?
                }
                [b'.', ..] => {
                    self.at += 1;
                    self.property().map(|()| member)?
                }
                [b'[', ..] => self.bracketed(b']').map(|_| member)?,
                [b'(', ..] => self.list(b')', Self::item).map(|()| Shape::Other)?,
                _ => return Some(if has_prefix { Shape::Other } else { shape }),
            };
        }
    }

    fn primary(&mut self) -> Option<Shape> {
        match *self.rest().first()? {
            b'(' if self.bracketed(b')')? != Shape::Other => return Some(Shape::Bracketed),
            b'(' => {}
            b'[' => self.list(b']', Self::item)?,
            b'{' => self.list(b'}', Self::object_property)?,
            quote @ (b'\'' | b'"') => self.string(quote)?,
            b'`' => self.template()?,
            b'0'..=b'9' => self.number()?,
            _ => match self.word()? {
                "true" | "false" | "null" | "this" => {}
                name => return self.variable(name, Role::empty()).map(|()| Shape::Name),
            },
        }
        Some(Shape::Other)
    }

    fn word(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let length =
            rest.iter().take_while(|&&byte| crate::shared::is_ascii_name_byte(byte)).count();
        self.at += length;
        (length > 0 && !rest[0].is_ascii_digit()).then(|| &self.text[self.at - length..self.at])
    }

    /// Notes the word that has just been read.
    fn push(&mut self, name: &'a str, role: Role) -> Option<()> {
        self.found.push(Identifier::new(name, self.at - name.len(), self.at, role));
        (!name.starts_with("_filter_")).then_some(())
    }

    fn variable(&mut self, name: &'a str, role: Role) -> Option<()> {
        if is_reserved(name) || is_special(name) {
            return None;
        }
        self.push(name, role | Role::REFERENCE)
    }

    fn property(&mut self) -> Option<()> {
        let name = self.word()?;
        self.push(name, Role::CALL_OR_MEMBER)
    }

    fn bracketed(&mut self, close: u8) -> Option<Shape> {
        self.at += 1;
        let shape = self.expression()?;
        self.expect(close).map(|()| shape)
    }

    fn list(&mut self, close: u8, item: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        while !self.eat(close) {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
        Some(())
    }

    /// An argument or an element, perhaps spread.
    fn item(&mut self) -> Option<()> {
        self.at += if self.rest().starts_with(b"...") { 3 } else { 0 };
        self.expression().map(drop)
    }

    fn object_property(&mut self) -> Option<()> {
        match self.rest() {
            [b'.', b'.', b'.', ..] => return self.item(),
            [b'[', ..] => drop(self.bracketed(b']')?),
            // A second `__proto__` is an error.
            [b'_', b'_', ..] | [b'\'' | b'"', b'_', ..] => return None,
            [quote @ (b'\'' | b'"'), ..] => self.string(*quote)?,
            _ => {
                let name = self.word()?;
                if !self.text.as_bytes()[self.at..].trim_ascii_start().starts_with(b":") {
                    return self.variable(name, Role::SHORTHAND);
                }
            }
        }
        self.expect(b':')?;
        self.expression().map(drop)
    }

    /// Skips a string with no escape and no line break.
    fn string(&mut self, quote: u8) -> Option<()> {
        let content = &self.text.as_bytes()[self.at + 1..];
        let length = content
            .iter()
            .position(|&byte| byte == quote || matches!(byte, b'\\' | b'\n' | b'\r'))?;
        self.at += length + 2;
        (content[length] == quote).then_some(())
    }

    fn template(&mut self) -> Option<()> {
        self.at += 1;
        loop {
            match self.text.as_bytes()[self.at..] {
                [] | [b'\\', ..] => return None,
                [b'$', b'{', ..] => {
                    self.at += 1;
                    self.bracketed(b'}')?;
                }
                [byte, ..] => {
                    self.at += 1;
                    if byte == b'`' {
                        return Some(());
                    }
                }
            }
        }
    }

    /// Skips a decimal number. A letter after it is no operator, so the caller gives up there.
    fn number(&mut self) -> Option<()> {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
        self.at += length;
        let is_octal = matches!(rest, [b'0', b'0'..=b'9', ..]);
        (!is_octal && rest[..length].iter().filter(|&&byte| byte == b'.').count() < 2).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::expression::{Expression, Goal};

    const TOKENS: &str = "a b c a b . . ?. ( ) ( ) [ ] { } , , : ? = == === ! - + * / < > >= && || ?? \
        ... 1 0 01 1. 's' `t` `${ }` true Math undefined typeof in as => ++ <!-- // /* _ __proto__";

    fn code() -> impl Strategy<Value = String> {
        let tokens: Vec<_> = TOKENS.split_whitespace().chain([" ", "\n"]).collect();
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
            if let Some((identifiers, form)) = scan(&code, &arena) {
                let mut parsed = Expression::new(&arena, &code, Span::default(), Goal::Expression);
                prop_assert_eq!(parsed.read_with_oxc(), Ok(()));
                prop_assert_eq!((summary(identifiers), form), (summary(parsed.identifiers), parsed.form));
            }
        }
    }

    #[test]
    fn it_accepts_everyday_code() {
        for code in
            ["a.b?.c", "f(a, [1, ...b])", "{ a, 'b': !c || d > 1 }", "a = `x${b}` ? -1 : c[d]"]
        {
            assert!(scan(code, &Arena::new()).is_some(), "{code}");
        }
    }
}
