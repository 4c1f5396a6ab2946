//! What came of each file, as plain data. The command's `--json` prints these types as they are.
//!
//! ```
//! use blocktree::input::Kind;
//! use blocktree::subject::{ReadOptions, Subject};
//! use blocktree::{Checker, Verdict};
//!
//! let text = r#"<template><p v-if="paid" :key="1">settled</p><p v-else>due</p></template>"#;
//! let subject = Subject::new("Invoice.vue".into(), text.into(), Kind::Vue, &ReadOptions::default());
//! let result = Checker::default().check_file(&subject);
//! assert_eq!(result.verdict, Verdict::Mismatch);
//! assert_eq!(result.findings[0].diagnostic.column, Some(11));
//! ```

mod check;
mod run;
mod stats;

use serde::Serialize;

pub use self::check::{CheckResult, FindingResult, UncheckedResult};
pub use self::run::{RunResult, Step};
pub use self::stats::{AdviceResult, StatsResult, WorkResult};
use crate::Problem;
use crate::message::{Message, Position, Severity};
use crate::subject::Subject;

/// The commands whose results a [`Policy`](crate::policy::Policy) applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// It gives a [`CheckResult`].
    Check,
    /// It gives a [`StatsResult`].
    Stats,
}

/// A result that holds diagnostics.
pub trait FileResult: Serialize {
    /// The command that gives it.
    const COMMAND: Command;

    /// Its diagnostics, in order.
    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic>;

    /// Shows `keep` each of those in that order. It may change their severity.
    fn retain(&mut self, keep: impl FnMut(&mut Diagnostic) -> bool);

    /// Takes out the advice that is not worth a developer's time.
    fn leave_out_minor(&mut self) {}

    /// How many [`retain`](Self::retain) has taken out.
    fn accepted(&self) -> usize;

    /// Whether the work reached its end.
    fn is_whole(&self) -> bool;

    /// Adds a problem.
    fn add_problem(&mut self, problem: ProblemResult);
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// What findings, advice and problems have in common: a [`Message`], with lines and columns.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// Its title and its notes, in one line.
    pub message: String,
    /// The line of its first label in the file that was given.
    pub line: Option<usize>,
    /// The column of that label.
    pub column: Option<usize>,
    /// The places that it is about. The first is the one to change.
    pub labels: Vec<LabelResult>,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// What it was made from, for those who show the source.
    #[serde(skip)]
    pub original: Message,
}

/// A span in some file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LabelResult {
    /// The file.
    pub path: String,
    /// Where it starts. See [`Position`].
    pub line: usize,
    /// The column in which it starts.
    pub column: usize,
    /// The line in which it ends.
    pub end_line: usize,
    /// The column after its end.
    pub end_column: usize,
    /// Its part in the matter, or nothing.
    pub caption: String,
}

/// Something that kept the work on a file from its end.
#[derive(Clone, Debug, Serialize)]
pub struct ProblemResult {
    /// The name of its kind.
    pub code: Option<String>,
    /// What and where.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl Diagnostic {
    /// Makes it an error or a warning.
    pub fn set_severity(&mut self, severity: Severity) {
        (self.severity, self.original.severity) = (severity, severity);
    }
    /// Places a message about `subject`.
    pub fn new(message: Message, subject: &Subject) -> Self {
        let labels = Vec::from_iter(message.labels.iter().map(|label| {
            let (path, text) = label.file_or(&subject.path, &subject.text);
            let [start, end] =
                [label.range.start, label.range.end].map(|it| Position::of(text, it));
            LabelResult {
                path: path.into(),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
                caption: label.caption.clone(),
            }
        }));
        let own = labels.iter().find(|label| label.path == subject.path);
        Self {
            severity: message.severity,
            message: message.in_one_line(),
            line: own.map(|it| it.line),
            column: own.map(|it| it.column),
            labels,
            help: message.help.clone(),
            original: message,
        }
    }
}

impl ProblemResult {
    /// Places a message about `subject`.
    pub fn new(message: Message, subject: &Subject) -> Self {
        Self { code: message.code.clone(), diagnostic: Diagnostic::new(message, subject) }
    }

    /// Why the file could not be read, or else `problems`.
    fn all(problems: &[Problem], subject: &Subject) -> Vec<Self> {
        let message = |problem: &Problem| Message {
            code: Some(problem.kind.name().into()),
            labels: Vec::from_iter(problem.location.and_then(|it| subject.label(it))),
            help: problem.hint.map(Into::into),
            ..Message::error(&problem.message)
        };
        let unread = subject.content.as_ref().err().into_iter().flatten().cloned();
        unread.chain(problems.iter().map(message)).map(|it| Self::new(it, subject)).collect()
    }
}
