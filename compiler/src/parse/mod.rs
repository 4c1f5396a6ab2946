//! From text to the template AST.

mod attribute;
mod children;
mod element;
mod entities;
mod for_expression;
mod lexer;
mod raw_text;
mod token;
mod whitespace;

pub use token::{Token, TokenKind};

use smallvec::SmallVec;

use self::children::Child;
use self::element::OpenElement;
use self::lexer::Lexer;
use crate::ast::{Interpolation, Namespace, Node, Prop, Root, Text};
use crate::expression::{Expression, Goal};
use crate::limits::{BYTES_PER_NODE, Exceeded, MAX_NODES, MAX_SOURCE_BYTES};
use crate::names::NameMap;
use crate::{Arena, Code, Diagnostic, List, Options, Span};

/// Parses a template. Whatever the text, the result is a tree, with the errors beside it.
///
/// ```
/// use blocktree_compiler::{Arena, Code, Options, parse};
///
/// let (arena, options) = (Arena::new(), Options::default());
/// let root = parse(&arena, "<p>one<b>two</p>", &options);
/// assert_eq!(root.children[0].as_element().unwrap().tag, "p");
/// assert_eq!(root.diagnostics[0].code, Code::MissingEndTag);
/// ```
pub fn parse<'a>(arena: &'a Arena, source: &'a str, options: &'a Options) -> Root<'a> {
    let mut parser = Parser::new(arena, source, options);
    parser.has_entities = entities::holds_entity(source);
    parser.run()
}

/// The tokens that [`parse`] reads, with what it finds wrong.
pub fn tokenize(arena: &Arena, source: &str, options: &Options) -> (Vec<Token>, Vec<Diagnostic>) {
    let mut parser = Parser::new(arena, source, options);
    parser.lexer.log = Some(Vec::new());
    let diagnostics = parser.run().diagnostics;
    (parser.lexer.log.unwrap_or_default(), diagnostics)
}

/// What stands between the tags of a top-level element of a `.vue` file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BlockContent {
    pub span: Span,
    pub is_v_pre: bool,
}

/// Parses a `.vue` file into its top-level elements, and gives the content of each as well.
/// If it `skims`, they get no children, and the errors in their children's attributes are missed.
pub(crate) fn parse_blocks<'a>(
    arena: &'a Arena,
    source: &'a str,
    options: &'a Options,
    skims: bool,
) -> (Root<'a>, Vec<BlockContent>) {
    let mut parser = Parser::new(arena, source, options);
    (parser.block_contents, parser.skims) = (Some(Vec::new()), skims);
    (parser.run(), parser.block_contents.unwrap_or_default())
}

struct Parser<'a> {
    arena: &'a Arena,
    options: &'a Options,
    lexer: Lexer<'a>,
    open: List<'a, OpenElement<'a>>,
    /// The children so far of the root and of each open element, one after the other. A long list
    /// goes to the heap, because an arena would keep each copy that it grew through.
    nodes: SmallVec<[Child<'a>; 256]>,
    /// The pieces of the text node that is being read, and their span.
    text: (List<'a, &'a str>, Span),
    /// The attributes so far of the start tag that is being read, and their names as written.
    props: List<'a, Prop<'a>>,
    prop_names: NameMap<'a, ()>,
    /// How many elements were open when `v-pre` was met.
    v_pre_depth: Option<usize>,
    /// It may have any. Few templates do, and the others need no text searched again.
    has_entities: bool,
    open_pre_tags: u32,
    /// The elements that are closed now had no end tag.
    is_past_end: bool,
    /// In SVG and MathML no element holds raw text.
    in_foreign_content: bool,
    /// For a `.vue` file, the content of each top-level element so far.
    block_contents: Option<Vec<BlockContent>>,
    /// Inside those, only what decides where they end is read.
    skims: bool,
    /// What counts towards [`MAX_NODES`] so far.
    node_count: usize,
}

impl<'a> Parser<'a> {
    fn new(arena: &'a Arena, source: &'a str, options: &'a Options) -> Self {
        let mut lexer = Lexer::new(source, (&options.delimiters.0, &options.delimiters.1));
        lexer.in_v_pre = options.v_pre;
        Self {
            arena,
            options,
            lexer,
            open: arena.list_with_capacity(16),
            nodes: SmallVec::new(),
            text: (arena.list_with_capacity(4), Span::default()),
            props: arena.list_with_capacity(16),
            prop_names: NameMap::new(arena),
            v_pre_depth: options.v_pre.then_some(usize::MAX),
            has_entities: true,
            open_pre_tags: 0,
            is_past_end: false,
            in_foreign_content: options.namespace != Namespace::Html,
            block_contents: None,
            skims: false,
            node_count: 0,
        }
    }

    fn run(&mut self) -> Root<'a> {
        let source = self.lexer.source;
        self.check_limit(source.len(), MAX_SOURCE_BYTES, "bytes", Span::default());
        while !self.lexer.diagnostics.is_past_limit() {
            if let Some(span) = self.lexer.indentation().filter(|_| !self.skims) {
                self.push_blank(span);
            }
            match self.lexer.content() {
                Some(tag @ Token { kind: TokenKind::StartTag, .. }) => self.start_tag(tag),
                Some(tag @ Token { kind: TokenKind::EndTag, .. }) => self.end_tag(tag),
                Some(token) => self.content(token),
                None => break,
            }
        }
        self.is_past_end = true;
        while let Some(span) = self.open.last().map(|open| open.element.span) {
            self.close_element(Span::at(source.len()));
            self.report(Code::MissingEndTag, span);
        }
        let mut children = self.take_children(0, true);
        if self.lexer.diagnostics.is_past_limit() {
            children.clear();
        }
        Root { children, source, diagnostics: std::mem::take(&mut self.lexer.diagnostics.0) }
    }

    fn content(&mut self, token: Token) {
        let text = self.slice(token.inner);
        let is_html = || self.namespace() == Namespace::Html;
        match token.kind {
            TokenKind::Text | TokenKind::RawText | TokenKind::Interpolation if self.skims => {}
            TokenKind::Text => self.push_text(self.decode_text(text), token.span),
            TokenKind::RawText => self.push_text(text, token.inner),
            TokenKind::Interpolation => self.interpolation(token),
            TokenKind::Comment if self.options.comments.unwrap_or(self.options.development) => {
                // Vue reckons with `<!--` and `-->` even around a bogus comment such as `</3>`.
                let (source, inner) = (self.lexer.source, token.inner.range());
                let ends = [inner.start.saturating_sub(4), inner.end + 3];
                let [start, end] = ends.map(|offset| source.floor_char_boundary(offset));
                let span = Span::new(
                    start,
                    if self.slice(token.span).starts_with("</") {
                        end
                    } else {
                        token.span.range().end
                    },
                );
                self.push_node(Node::Comment(self.arena.alloc(Text { content: text, span })));
            }
            TokenKind::Cdata if is_html() => self.report(Code::CdataInHtmlContent, token.span),
            TokenKind::Cdata => self.push_text(text, token.inner),
            TokenKind::Instruction if is_html() => {
                let mark = token.inner.range().start - 1;
                self.lexer.error(Code::UnexpectedQuestionMarkInsteadOfTagName, mark);
            }
            _ => {}
        }
        if token.inner.end as usize == self.lexer.source.len() {
            self.report_unclosed_section(token);
        }
    }

    fn report_unclosed_section(&mut self, token: Token) {
        let code = match token.kind {
            TokenKind::Comment | TokenKind::Cdata | TokenKind::Declaration => {
                match self.slice(token.span).as_bytes() {
                    [b'<', b'!', b'-', ..] => Code::EofInComment,
                    [b'<', b'!', b'[', ..] => Code::EofInCdata,
                    _ => return,
                }
            }
            _ => return,
        };
        self.lexer.error(code, self.lexer.source.len());
    }

    fn interpolation(&mut self, token: Token) {
        let padded = self.slice(token.inner);
        self.count_node(padded.len(), token.span);
        let code = padded.trim_ascii();
        let start = token.inner.range().end - padded.trim_ascii_start().len();
        let span = Span::new(start, start + code.len());
        let expression = self.expression(self.decode_text(code), span, Goal::Expression);
        let interpolation = self.arena.alloc(Interpolation { expression, span: token.span });
        self.push_node(Node::Interpolation(interpolation));
    }

    /// An expression, which is checked now if its identifiers will be prefixed.
    fn expression(&mut self, code: &'a str, span: Span, goal: Goal) -> &'a Expression<'a> {
        let expression = self.arena.alloc(Expression::new(self.arena, code, span, goal));
        let written = self.lexer.source.as_bytes().get(span.range());
        expression.is_as_written = written.is_some_and(|it| std::ptr::eq(it, code.as_bytes()));
        if self.options.prefixes()
            && (self.block_contents.is_none() || self.open.is_empty())
            && let Err(error) = expression.read()
        {
            self.lexer.diagnostics.push(error);
        }
        expression
    }

    /// The namespace of the innermost open element.
    fn namespace(&self) -> Namespace {
        self.open.last().map_or(self.options.namespace, |open| open.element.namespace)
    }

    #[inline]
    fn slice(&self, span: Span) -> &'a str {
        &self.lexer.source[span.range()]
    }

    fn report(&mut self, code: Code, span: Span) {
        self.lexer.diagnostics.report(code, span);
    }

    /// Tells whether a Vue 2 behaviour is kept, and warns of it in development.
    fn uses_compat(&mut self, behavior: crate::Compat, span: Span) -> bool {
        self.lexer.diagnostics.uses_compat(self.options, behavior, span)
    }

    fn count_node(&mut self, code_length: usize, span: Span) {
        self.node_count += 1 + code_length / BYTES_PER_NODE;
        self.check_limit(self.node_count, MAX_NODES, "nodes", span);
    }

    fn check_limit(&mut self, count: usize, limit: usize, what: &'static str, span: Span) {
        if let Err(limit) = Exceeded::check(count, limit, what) {
            self.lexer.diagnostics.push(Diagnostic::exceeded(limit, span));
        }
    }
}
