//! Reading an expression, and its tree.

use std::cell::Cell;

use oxc_ast::ast as js;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::scan::scan;
use super::{Access, Dialect, Expression, Form, Goal, Identifier, Role, State, collect};
use crate::limits::{Exceeded, MAX_BRACKET_DEPTH, MAX_EXPRESSION_BYTES, guard_javascript};
use crate::shared::is_simple_identifier;
use crate::{Code, Diagnostic, Span};

/// The tree of an [`Expression`].
///
/// Offsets in an oxc tree lie one after those of the text: use [`Expression::access_at`] and
/// [`Expression::span_at`]. The tree may hold TypeScript, as Vue accepts that everywhere.
#[derive(Clone, Copy, Debug)]
pub enum Syntax<'a> {
    /// A name or a dotted path, which needs no parser: split the text at its dots. The first name
    /// is a variable, and as a parameter the text is one name.
    Path(&'a str),
    /// An expression.
    Expression(&'a js::Expression<'a>),
    /// The statements of a listener.
    Statements(&'a js::Program<'a>),
    /// A list of parameters.
    Params(&'a js::FormalParameters<'a>),
    /// Only whitespace, which Vue prints as it is.
    Blank,
    /// It does not parse.
    Invalid,
}

/// How far the text is shifted in what oxc reads, by the bracket or space before it.
pub(super) const TREE_OFFSET: u32 = 1;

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
        if self.goal == Goal::Expression
            && self.dialect == Dialect::Script
            && let Some((identifiers, form)) = scan(self.text, self.arena)
        {
            (self.identifiers, self.form, self.state) = (identifiers, form, State::Parsed);
            return Ok(());
        }
        self.read_with_oxc()
    }

    pub(super) fn read_with_oxc(&mut self) -> Result<(), Diagnostic> {
        self.state = State::Invalid;
        let (syntax, identifiers) =
            self.parse(|syntax| Ok((syntax, collect::identifiers(self, syntax)?)))?;
        self.syntax.set(Some(self.arena.alloc(syntax)));
        self.identifiers = identifiers;
        self.form = form_of(syntax);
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

    /// Parses the text inside the brackets that Vue puts around it, and hands the tree to `then`
    /// while there is stack enough to walk it.
    fn parse<T>(
        &self,
        then: impl FnOnce(Syntax<'a>) -> Result<T, String>,
    ) -> Result<T, Diagnostic> {
        let run = || match self.dialect {
            // oxc takes a few comparisons for type arguments, where Babel does not.
            Dialect::Script => self
                .run_oxc(SourceType::ts().with_script(true))
                .or_else(|error| self.run_oxc(SourceType::script()).map_err(|_| error)),
            Dialect::Module { is_ts: true } => self.run_oxc(SourceType::ts().with_module(true)),
            Dialect::Module { is_ts: false } => self.run_oxc(SourceType::mjs()),
        };
        Exceeded::check(self.text.len(), MAX_EXPRESSION_BYTES, "bytes in an expression")
            .and_then(|()| guard_javascript(self.text, MAX_BRACKET_DEPTH, || then(run()?)))
            .map_err(|limit| Diagnostic::exceeded(limit, self.span))?
            .map_err(|reason| {
                Diagnostic::new(Code::InvalidExpression, self.span).with_detail(reason)
            })
    }

    fn run_oxc(&self, dialect: SourceType) -> Result<Syntax<'a>, String> {
        let arena = self.arena;
        let code = arena.concat(&match self.goal {
            Goal::Expression => ["(", self.text, ")"],
            Goal::Statements => [" ", self.text, " "],
            Goal::Params => ["(", self.text, ")=>{}"],
        });
        let options = ParseOptions { enable_ident_hashes: false, ..ParseOptions::default() };
        let parser = Parser::new(&arena.javascript, code, dialect).with_options(options);
        if self.goal == Goal::Statements {
            let parsed = parser.parse();
            return match parsed.diagnostics.into_iter().next() {
                Some(error) => Err(error.message.to_string()),
                None => Ok(Syntax::Statements(arena.alloc(parsed.program))),
            };
        }
        let tree = parser.parse_expression().map_err(|errors| {
            errors.into_iter().next().map(|error| error.message.to_string()).unwrap_or_default()
        })?;
        Ok(match (&*arena.alloc(tree), self.goal) {
            (js::Expression::ArrowFunctionExpression(arrow), Goal::Params) => {
                Syntax::Params(&arrow.params)
            }
            (js::Expression::ParenthesizedExpression(ours), _) => {
                Syntax::Expression(&ours.expression)
            }
            (unbalanced, _) => Syntax::Expression(unbalanced),
        })
    }
}

impl<'a> Identifier<'a> {
    pub(super) const fn new(name: &'a str, start: usize, end: usize, role: Role) -> Self {
        let (start, end) = (start as u32, end as u32);
        Self {
            name,
            start,
            end,
            role,
            access: Cell::new(Access::Unchanged),
            write: Cell::new(None),
        }
    }
}

fn form_of(syntax: Syntax<'_>) -> Form {
    use js::Expression as Js;
    let (tree, can_be_member) = match syntax {
        Syntax::Expression(tree) => (tree, true),
        Syntax::Statements(program) => match program.body.first() {
            Some(js::Statement::ExpressionStatement(first)) => (&first.expression, false),
            _ => return Form::Other,
        },
        _ => return Form::Other,
    };
    let is_member = match tree.get_inner_expression() {
        Js::ArrowFunctionExpression(_) | Js::FunctionExpression(_) => return Form::Function,
        Js::Identifier(identifier) => identifier.name != "undefined",
        Js::ChainExpression(chain) => match &chain.expression {
            js::ChainElement::CallExpression(_) => false,
            js::ChainElement::TSNonNullExpression(asserted) => {
                asserted.expression.get_inner_expression().is_member_expression()
            }
            _ => true,
        },
        other => other.is_member_expression(),
    };
    if is_member && can_be_member { Form::Member } else { Form::Other }
}

fn is_ascii_name(text: &str) -> bool {
    text.is_ascii() && is_simple_identifier(text)
}

word_set! {
    /// Whether the word cannot name a variable in a script.
    pub(super) fn is_reserved:
    "break" "case" "catch" "class" "const" "continue" "debugger" "default" "delete" "do" "else"
    "enum" "export" "extends" "false" "finally" "for" "function" "if" "import" "in" "instanceof"
    "new" "null" "return" "super" "switch" "this" "throw" "true" "try" "typeof" "var" "void"
    "while" "with"
}
