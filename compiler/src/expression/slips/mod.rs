//! The broken code that Babel lets through and oxc refuses. Vue compiles it without a word.
//!
//! Where oxc stops, an edit that keeps all offsets takes the slip out. The edit counts only if the
//! tree then has it in a place where Babel allows that slip.

mod places;

use oxc_ast::{AstKind, ast as js};
use oxc_span::GetSpan;

use super::parser::{Refusal, in_text};
use super::{Expression, Form, Goal, Identifier, Syntax, collect};
use crate::Span;
use crate::shared::is_simple_identifier;

/// Each edit, and each guess at the end of a type, costs a parse.
const MAX_TRIES: usize = 4;

/// One edit of the text.
struct Edit {
    slip: Slip,
    place: Span,
    is_allowed: bool,
    /// What Babel holds as part of a type, so that Vue sees no identifier in it.
    unseen: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    /// `{ a<T> }`, `a<T> in b`, `a<T> < b` and `<T>a => b`. The types are blanked.
    Types,
    /// `(a: T = b)`. The annotation is blanked.
    Annotation,
    /// `(-a: T = b)`. What stands before the annotation becomes one name.
    AnnotatedOperand,
    /// `f(a) = b` and `f(a)++`. The call becomes a member access.
    CallTarget,
    /// `a?.< b`. The `?.` is blanked.
    Chain,
    /// `let` as a name at the start of a statement. It is renamed.
    Let,
}

/// The identifiers and the form of code that oxc has refused at `stop`, if Babel reads it.
pub(super) fn read<'a>(
    broken: &Expression<'a>,
    mut stop: Span,
) -> Option<(&'a [Identifier<'a>], Form)> {
    let mut mender = Mender {
        written: broken.text,
        code: broken.clone(),
        edits: Vec::new(),
        parents: Vec::new(),
    };
    while mender.edits.len() < MAX_TRIES {
        mender.edit(stop)?;
        let code = mender.code.clone();
        let read = code.parse(|syntax| {
            syntax.visit(&mut mender);
            Ok((collect::identifiers(&code, syntax)?, syntax.form()))
        });
        match read {
            Ok((found, form)) => return Some((mender.as_vue_sees(found)?, form)),
            Err(Refusal::Syntax(_, next)) => stop = next,
            Err(Refusal::Limit(_)) => break,
        }
    }
    None
}

struct Mender<'a> {
    written: &'a str,
    /// The code after the edits.
    code: Expression<'a>,
    edits: Vec<Edit>,
    /// The nodes around the one that is visited.
    parents: Vec<AstKind<'a>>,
}

impl<'a> Mender<'a> {
    /// Takes out the slip that would explain a stop at `stop`.
    fn edit(&mut self, stop: Span) -> Option<()> {
        let text = self.code.text;
        let at = text.floor_char_boundary(stop.range().start);
        let follows = |edit: &Edit| edit.slip == Slip::Annotation && self.touch(stop, edit.place);
        let (slip, place, replacement) = if self.edits.iter().any(follows) {
            (Slip::AnnotatedOperand, stop, "_")
        } else if let Some((brackets, access)) = self.call_as_access(stop) {
            (Slip::CallTarget, brackets, access)
        } else if let Some(annotation) = self.annotation_near(at) {
            (Slip::Annotation, annotation, "")
        } else if let Some(types) = self.types_near(at) {
            (Slip::Types, types, "")
        } else if let Some(chain) =
            text.find("?.<").filter(|&it| it <= at && self.types_near(it + 2).is_none())
        {
            (Slip::Chain, Span::new(chain, chain + 2), "")
        } else {
            let (word, _) = text.rmatch_indices("let").find(|&(word, _)| word <= at)?;
            (Slip::Let, Span::new(word, word + 3), "$et")
        };
        let adjoins = |edit: &Edit| self.touch(edit.place, place) || self.touch(place, edit.place);
        if slip != Slip::AnnotatedOperand && self.edits.iter().any(adjoins) {
            return None;
        }
        let padding = " ".repeat(place.range().len().checked_sub(replacement.len())?);
        let (head, tail) = (text.get(..place.range().start)?, text.get(place.range().end..)?);
        self.code.text = self.code.arena.concat(&[head, replacement, &padding, tail]);
        self.edits.push(Edit { slip, place, is_allowed: false, unseen: place });
        Some(())
    }

    /// What `read` finds in the tree of other code, if that parses.
    fn probe<T>(&self, code: &[&str], read: impl FnOnce(Syntax<'a>) -> Option<T>) -> Option<T> {
        let arena = self.code.arena;
        let mut probe =
            Expression::new(arena, arena.concat(code), self.code.span, Goal::Expression);
        probe.dialect = self.code.dialect;
        probe.parse(|syntax| collect::identifiers(&probe, syntax).map(|_| read(syntax))).ok()?
    }

    /// The round brackets of the call at `place`, and square ones to put there.
    fn call_as_access(&self, place: Span) -> Option<(Span, &'a str)> {
        let text = self.code.text.get(place.range()).filter(|it| it.ends_with(')'))?;
        let callee_end = self.probe(&[text], |syntax| match syntax {
            Syntax::Expression(js::Expression::CallExpression(call)) => {
                let last = call.type_arguments.as_ref().map_or(call.callee.span(), |it| it.span);
                Some(in_text(last).range().end)
            }
            _ => None,
        })?;
        let open = callee_end + text[callee_end..].find('(')?;
        let access = match &text[open + 1..text.len() - 1] {
            arguments if arguments.trim().is_empty() => "._",
            arguments => self.code.arena.concat(&["[", arguments, "]"]),
        };
        Some((Span::new(open, text.len()).shifted(place.start), access))
    }

    /// The annotation of an assignment's target that starts at `stop`. After `(name:`, oxc stops
    /// only where it misses the arrow.
    fn annotation_near(&self, stop: usize) -> Option<Span> {
        let text = self.code.text;
        let is_first_in_brackets = |&colon: &usize| {
            let name = text[..colon].rsplit('(').next().unwrap_or_default();
            colon == stop || (colon < stop && is_simple_identifier(name.trim()))
        };
        let colon = text
            .rmatch_indices(':')
            .map(|it| it.0)
            .filter(|&at| at <= stop)
            .take(MAX_TRIES)
            .find(is_first_in_brackets)?;
        let rest = &text[colon + 1..];
        let before_operator =
            |(at, _)| rest[..at].trim_end_matches(['+', '-', '*', '/', '%']).trim_end();
        let is_cast = |syntax| {
            matches!(syntax, Syntax::Expression(js::Expression::TSAsExpression(_))).then_some(())
        };
        let mut types = rest.match_indices('=').take(MAX_TRIES).map(before_operator);
        let found = types.find(|it| self.probe(&["_ as ", it], is_cast).is_some())?;
        Some(Span::new(colon, colon + 1 + found.len()))
    }

    /// The types in angle brackets that start at `stop`, or else the last ones before it.
    fn types_near(&self, stop: usize) -> Option<Span> {
        let text = self.code.text;
        let mut starts = text.match_indices('<').map(|it| it.0).filter(|&at| at <= stop).rev();
        starts.by_ref().take(MAX_TRIES).find_map(|start| {
            let mut ends = text[start..].match_indices('>').map(|it| start + it.0 + 1);
            let are_types =
                |&end: &usize| self.probe(&["_", &text[start..end], "()"], Some).is_some();
            ends.by_ref().take(MAX_TRIES).find(are_types).map(|end| Span::new(start, end))
        })
    }

    /// Whether only whitespace and closing brackets lie between two places.
    fn touch(&self, first: Span, second: Span) -> bool {
        let between = self.code.text.get(first.end as usize..second.start as usize);
        between.is_some_and(|it| it.chars().all(|it| it.is_whitespace() || it == ')' || it == ']'))
    }

    /// The identifiers of the code as it was written, unless Babel refuses one of the slips.
    fn as_vue_sees(&self, found: &[Identifier<'a>]) -> Option<&'a [Identifier<'a>]> {
        let is_seen = |it: &&Identifier<'a>| {
            !self.edits.iter().any(|edit| (edit.unseen.start..edit.unseen.end).contains(&it.start))
        };
        let as_written = |it: &Identifier<'a>| {
            let name = Span { start: it.start, end: it.end };
            let mut annotations = self.edits.iter().filter(|edit| edit.slip == Slip::Annotation);
            let own = annotations.find(|edit| self.touch(name, edit.place));
            let is_let = self.edits.iter().any(|edit| edit.slip == Slip::Let && edit.place == name);
            Identifier {
                name: if is_let { "let" } else { it.name },
                end: own.map_or(it.end, |edit| edit.place.end),
                ..it.clone()
            }
        };
        let identifiers = found.iter().filter(is_seen).map(as_written);
        let are_allowed = self.edits.iter().all(|edit| edit.is_allowed);
        are_allowed.then(|| self.code.arena.list(identifiers).into_bump_slice())
    }
}
