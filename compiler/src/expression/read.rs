//! Reads an expression: with the scanner if it is everyday code, and else with oxc.

use std::cell::Cell;

use super::parser::{Refusal, TREE_OFFSET};
use super::scan::scan;
use super::syntax::is_reserved;
use super::{Access, Dialect, Expression, Form, Goal, Identifier, Role, State, Syntax, collect};
use crate::shared::is_simple_identifier;
use crate::{Code, Diagnostic, Span};

impl<'a> Expression<'a> {
    /// The tree. It is parsed at most once.
    pub fn syntax(&self) -> Syntax<'a> {
        if let Some(&syntax) = self.syntax.get() {
            return syntax;
        }
        let syntax = match self.state {
            _ if self.is_blank() => Syntax::Blank,
            State::Invalid => Syntax::Invalid,
            _ if self.is_path() => Syntax::Path(self.text),
            _ => self.parse(Ok).unwrap_or(Syntax::Invalid),
        };
        self.syntax.set(Some(self.arena.alloc(syntax)));
        syntax
    }

    /// Where the value of the first name of a [`Syntax::Path`] comes from.
    pub fn path_access(&self) -> Access {
        self.access_at(TREE_OFFSET)
    }

    /// Where the value of the identifier that starts at this offset of the tree comes from.
    pub fn access_at(&self, tree_offset: u32) -> Access {
        let found =
            self.identifiers.binary_search_by_key(&tree_offset, |id| id.start + TREE_OFFSET);
        found.map_or(Access::Unchanged, |index| self.identifiers[index].access())
    }

    /// The place in the template of a node of the tree.
    pub fn span_at(&self, tree_span: oxc_span::Span) -> Span {
        let in_text = |offset: u32| offset.saturating_sub(TREE_OFFSET).min(self.text.len() as u32);
        self.span_of(in_text(tree_span.start), in_text(tree_span.end))
    }

    /// The code of a node of the tree.
    pub fn text_at(&self, tree_span: oxc_span::Span) -> Option<&'a str> {
        let start = tree_span.start.checked_sub(TREE_OFFSET)?;
        self.text.get(start as usize..(tree_span.end - TREE_OFFSET) as usize)
    }

    /// A node of the tree as an expression of its own, whose names mean what they do here.
    pub(crate) fn part(&self, tree_span: oxc_span::Span) -> Option<&'a Self> {
        let (text, start) = (self.text_at(tree_span)?, tree_span.start - TREE_OFFSET);
        let inside = self
            .identifiers
            .iter()
            .filter(|it| start <= it.start && it.end <= start + text.len() as u32);
        let identifiers = inside.map(|it| Identifier {
            start: it.start - start,
            end: it.end - start,
            write: Cell::new(None),
            ..it.clone()
        });
        Some(self.arena.alloc(Self {
            text,
            span: self.span_at(tree_span),
            identifiers: self.arena.list(identifiers).into_bump_slice(),
            syntax: Cell::new(None),
            ..self.clone()
        }))
    }

    fn is_path(&self) -> bool {
        let mut names = self.text.split('.');
        let is_variable = |name| match self.path_access() {
            Access::Unchanged => is_ascii_name(name) && !is_reserved(name),
            _ => is_simple_identifier(name),
        };
        names.next().is_some_and(is_variable)
            && names.all(|name| self.goal == Goal::Expression && is_ascii_name(name))
    }

    /// Checks the code and lists its identifiers.
    pub(crate) fn read(&mut self) -> Result<(), Diagnostic> {
        if self.state != State::Unread || self.is_blank() {
            return Ok(());
        }
        if is_simple_identifier(self.text) {
            self.read_as_word();
            return Ok(());
        }
        if self.dialect == Dialect::Script
            && let Some((identifiers, form)) = scan(self.text, self.goal, self.arena)
        {
            (self.identifiers, self.form, self.state) = (identifiers, form, State::Parsed);
            return Ok(());
        }
        self.read_with_oxc()
    }

    pub(super) fn read_with_oxc(&mut self) -> Result<(), Diagnostic> {
        self.state = State::Invalid;
        let read = self.parse(|syntax| {
            let identifiers = collect::identifiers(self, syntax)?;
            self.syntax.set(Some(self.arena.alloc(syntax)));
            Ok((identifiers, syntax.form()))
        });
        (self.identifiers, self.form) = read.map_err(|refusal| match refusal {
            Refusal::Limit(limit) => Diagnostic::exceeded(limit, self.span),
            Refusal::Syntax(reason) => {
                Diagnostic::new(Code::InvalidExpression, self.span).with_detail(reason)
            }
        })?;
        self.state = State::Parsed;
        Ok(())
    }

    pub(crate) fn read_as_word(&mut self) {
        let role = if self.goal == Goal::Params { Role::PARAMETER } else { Role::REFERENCE };
        self.identifiers = self.arena.alloc([Identifier::new(self.text, 0, self.text.len(), role)]);
        let is_variable =
            self.is_identifier_name() && !is_reserved(self.text) && self.text != "undefined";
        self.form = if is_variable { Form::Member } else { Form::Other };
        self.state = State::Word;
    }

    /// Whether a word is one for JavaScript too. Vue also lets through emoji and the like.
    pub(crate) fn is_identifier_name(&self) -> bool {
        self.text.is_ascii() || oxc_syntax::identifier::is_identifier_name(self.text)
    }

    /// The form of the outermost node, also where nothing has read the code.
    pub(crate) fn form(&self) -> Form {
        if matches!(self.state, State::Word | State::Parsed) {
            return self.form;
        }
        // Vue puts no brackets around it here, so it may end in a line comment.
        let text = if is_simple_identifier(self.text) {
            self.text
        } else {
            self.arena.concat(&[self.text, "\n"])
        };
        let mut alone = Self::new(self.arena, text, self.span, Goal::Expression);
        alone.read().map_or(Form::Other, |()| alone.form)
    }
}

fn is_ascii_name(text: &str) -> bool {
    text.is_ascii() && is_simple_identifier(text)
}
