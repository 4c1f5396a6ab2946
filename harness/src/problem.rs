//! Why a scenario could not be played or judged.

use blocktree_compiler::Diagnostic;
use blocktree_runtime::{Failure, FailureKind, Location};

/// Something that stopped a check. It is no finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Its kind.
    pub kind: ProblemKind,
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub hint: Option<&'static str>,
    /// Where.
    pub location: Option<Location>,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// A template does not compile. This is Vue's name for the error.
    Compile(&'static str),
    /// Another compiler cannot be used at all.
    Compiler,
    /// Another compiler has answered that it does not support the template.
    Declined,
    /// A template throws.
    Throws,
    /// A limit was passed.
    Limit,
    /// The simulator cannot tell what happens.
    Unsupported,
}

impl ProblemKind {
    /// The name that messages and JSON give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compile(code) => code,
            Self::Compiler => "compiler",
            Self::Throws => "throws",
            Self::Limit => "limit",
            Self::Unsupported | Self::Declined => "unsupported",
        }
    }
}

impl Problem {
    pub(crate) fn from_diagnostic(diagnostic: &Diagnostic, template: u32) -> Self {
        Self {
            kind: ProblemKind::Compile(diagnostic.code.name()),
            message: diagnostic.message.to_string(),
            hint: diagnostic.hint,
            location: Some(Location {
                template,
                start: diagnostic.span.start,
                end: diagnostic.span.end,
            }),
        }
    }
}

impl From<Box<Failure>> for Problem {
    fn from(failure: Box<Failure>) -> Self {
        let kind = match failure.kind {
            FailureKind::Throw | FailureKind::Syntax | FailureKind::LostNode => ProblemKind::Throws,
            FailureKind::Unsupported | FailureKind::ChangesState => ProblemKind::Unsupported,
            FailureKind::Limit => ProblemKind::Limit,
        };
        Self { kind, message: failure.message, hint: None, location: failure.location }
    }
}
