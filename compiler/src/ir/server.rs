//! The statements and strings of an `ssrRender` function. Client programs hold none of these.

use super::{Expr, Key, RuntimeDirective};
use crate::List;
use crate::expression::Expression;

/// A piece of server code.
#[derive(Debug)]
pub enum Code<'a> {
    /// Fixed JavaScript, such as the name `_push`.
    Verbatim(&'a str),
    /// Pieces that are printed one after the other.
    Joined(List<'a, Expr<'a>>),
    /// `callee(arguments)`, for a function that is no helper. With no callee it is a sequence.
    Call(&'static str, List<'a, Expr<'a>>),
    /// The expression that gives a computed key.
    Key(Key<'a>),
    /// The parameters of a loop.
    Aliases([Option<&'a Expression<'a>>; 3]),
    /// `_ssrGetDirectiveProps(_ctx, directive, value, argument, modifiers)`
    DirectiveProps(RuntimeDirective<'a>),
    /// A template literal, in which each [`Part::Value`] is a `${}`.
    Template(List<'a, Part<'a>>),
    /// `test ? consequent : alternate`
    Ternary {
        /// The test, the consequent and the alternate.
        operands: [Expr<'a>; 3],
        /// Each operand has a line of its own.
        multiline: bool,
    },
    /// Statements, one on each line.
    Block(List<'a, Expr<'a>>),
    /// `if (a) { x } else if (b) { y } else { otherwise }`
    If {
        /// Each test, with its statements.
        branches: List<'a, (Expr<'a>, Expr<'a>)>,
        /// The statements of the `else`.
        otherwise: Option<Expr<'a>>,
    },
    /// `(params) => { body }`
    Function {
        /// The parameters.
        params: List<'a, Expr<'a>>,
        /// The statements.
        body: Expr<'a>,
    },
    /// `_withCtx((params, _push, _parent, _scopeId) => { body })`
    SlotFunction {
        /// The slot props.
        params: Option<&'a Expression<'a>>,
        /// The statements.
        body: Expr<'a>,
        /// As [`SlotFunction::is_non_scoped`](super::SlotFunction::is_non_scoped).
        is_non_scoped: bool,
    },
}

/// A piece of a template literal.
#[derive(Debug)]
pub enum Part<'a> {
    /// Markup.
    Markup(&'a str),
    /// `${value}`
    Value(Expr<'a>),
}
