//! The plain JavaScript that [repairs](super::Repair) are made of. Vue's own code has none.

use super::Expr;
use crate::List;

/// The name of the render cache. A [`Js::Function`] with this parameter gives its body a cache of its own.
pub const CACHE: &str = "_cache";

/// A piece of JavaScript. A variable is read by an [`Expr::User`] of its name.
#[derive(Debug)]
pub enum Js<'a> {
    /// `_cache`
    Cache,
    /// `callee(arguments)`
    Call(Expr<'a>, List<'a, Expr<'a>>),
    /// `(name => body)`
    Function(&'a str, Expr<'a>),
    /// `name = value`
    Assign(&'a str, Expr<'a>),
}
