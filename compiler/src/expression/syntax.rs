//! The tree of an expression.

use oxc_ast::ast as js;

use super::Form;

/// The tree of an [`Expression`](super::Expression).
///
/// Offsets in an oxc tree lie one after those of the text: use [`access_at`](super::Expression::access_at) and
/// [`span_at`](super::Expression::span_at). The tree may hold TypeScript, as Vue accepts that everywhere.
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

impl<'a> Syntax<'a> {
    pub(super) fn form(self) -> Form {
        use js::Expression as Js;
        let (tree, can_be_member) = match self {
            Self::Expression(tree) => (tree, true),
            Self::Statements(program) => match program.body.first() {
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
}

word_set! {
    /// Whether the word cannot name a variable in a script.
    pub(super) fn is_reserved:
    "break" "case" "catch" "class" "const" "continue" "debugger" "default" "delete" "do" "else"
    "enum" "export" "extends" "false" "finally" "for" "function" "if" "import" "in" "instanceof"
    "new" "null" "return" "super" "switch" "this" "throw" "true" "try" "typeof" "var" "void"
    "while" "with"
}
