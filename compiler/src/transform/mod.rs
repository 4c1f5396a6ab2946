//! From the template AST to the render IR.

/// A plugin that sees every node.
pub trait NodeTransform: Send + Sync {}

/// A plugin that compiles one directive.
pub trait DirectiveTransform: Send + Sync {}

/// What transforms have found out about an element.
#[derive(Debug, Default)]
pub(crate) struct Analysis<'a>(std::marker::PhantomData<&'a ()>);
