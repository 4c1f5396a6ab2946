//! The pieces that the lexer cuts a template into.

use crate::Span;

/// One piece of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// All of it.
    pub span: Span,
    /// What is left without its brackets, quotes or delimiters.
    pub inner: Span,
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Text, which may hold entities.
    Text,
    /// Text in which `&` means itself.
    RawText,
    /// `{{ expression }}`
    Interpolation,
    /// `<name`
    StartTag,
    /// The name of an attribute or directive, with any argument and modifiers.
    AttributeName,
    /// What follows an `=`.
    AttributeValue,
    /// `>`
    TagEnd,
    /// `/>`
    SelfClosingEnd,
    /// `</name>`
    EndTag,
    /// The end of the template, inside a tag.
    CutTag,
    /// `<!-- text -->`
    Comment,
    /// `<![CDATA[ text ]]>`
    Cdata,
    /// `<!DOCTYPE html>`, or other markup that renders nothing.
    Declaration,
    /// `<?xml ... ?>`
    Instruction,
}
