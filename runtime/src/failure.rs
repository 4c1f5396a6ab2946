//! Why a page stopped.

use crate::{Location, NodeId};

/// The result of anything that runs a template's code.
pub type Eval<T> = Result<T, Box<Failure>>;

/// Why a page stopped, and where.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What kind of stop it is.
    pub kind: FailureKind,
    /// What happened.
    pub message: String,
    /// The innermost expression or vnode at work.
    pub location: Option<Location>,
    /// The DOM node of the innermost vnode at work that has one, or else its container.
    pub node: Option<NodeId>,
    /// The places of the vnodes that were being patched or unmounted, from the inside out.
    pub trail: Vec<Location>,
}

/// The kinds of [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// JavaScript or the DOM throws here.
    Throw,
    /// The compiled code does not parse.
    Syntax,
    /// The renderer needs the DOM node of a vnode that has none, so Vue throws.
    LostNode,
    /// A render changes the state, so that each further one may give another page.
    ChangesState,
    /// The simulator cannot tell what happens.
    Unsupported,
    /// One of the [`limits`](crate::limits) was passed.
    Limit,
}

impl Failure {
    #[cold]
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            message: message.into(),
            location: None,
            node: None,
            trail: Vec::new(),
        })
    }

    /// An exception of a class such as `TypeError`.
    #[cold]
    pub(crate) fn throw(class: &str, message: impl std::fmt::Display) -> Box<Self> {
        Self::new(FailureKind::Throw, format!("{class}: {message}"))
    }

    #[cold]
    pub(crate) fn type_error(message: impl std::fmt::Display) -> Box<Self> {
        Self::throw("TypeError", message)
    }

    /// `what` is a noun phrase, such as "a class expression".
    #[cold]
    pub(crate) fn unsupported(what: impl std::fmt::Display) -> Box<Self> {
        Self::new(FailureKind::Unsupported, format!("cannot simulate {what}"))
    }

    #[cold]
    pub(crate) fn limit(limit: usize, unit: &str) -> Box<Self> {
        Self::new(FailureKind::Limit, format!("over the limit of {limit} {unit}"))
    }

    /// Sets the location, unless a closer one is known.
    #[cold]
    pub(crate) fn locate(&mut self, location: Location) {
        if location != Location::NOWHERE {
            self.location.get_or_insert(location);
        }
    }

    /// The same failure, located.
    #[cold]
    pub(crate) fn at(mut self: Box<Self>, location: Location) -> Box<Self> {
        self.locate(location);
        self
    }

    /// Takes note of a vnode that was at work, by its place and its node.
    #[cold]
    pub(crate) fn within(
        mut self: Box<Self>,
        location: Location,
        node: Option<NodeId>,
    ) -> Box<Self> {
        self.node = self.node.or(node);
        self.trail.push(location);
        self.at(location)
    }

    /// Whether real Vue stops here too.
    pub fn is_exception(&self) -> bool {
        matches!(self.kind, FailureKind::Throw | FailureKind::Syntax | FailureKind::LostNode)
    }
}
